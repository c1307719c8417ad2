/* Weir runs on glibc 2.28, which clusters have. This stands in for what came later. */
#ifndef WEIR_OLD_GLIBC_H
#define WEIR_OLD_GLIBC_H

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#if !__GLIBC_PREREQ(2, 32)
#define strerrordesc_np strerror
#endif

#if !__GLIBC_PREREQ(2, 34)
static inline void closefrom(int first) {
  DIR *folder = opendir("/proc/self/fd");
  if (!folder)
    abort();
  for (const struct dirent *entry; (entry = readdir(folder));) {
    int number = (int)strtol(entry->d_name, NULL, 10);
    if (number >= first && number != dirfd(folder))
      close(number);
  }
  closedir(folder);
}

/* The child must call closefrom itself. */
#define posix_spawn_file_actions_addclosefrom_np(actions, first) 0
#endif

#endif
