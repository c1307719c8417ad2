/* Removes the least recently used entries. Files that the cache did not write are left alone. */
#include "cache/trim.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
  KEY_DIGITS = 32
};

struct entry {
  const char *name;
  struct timespec used;
  uint64_t size;
};

static int is_entry(const struct dirent *file) {
  size_t length = strlen(file->d_name);
  return strspn(file->d_name, "0123456789abcdef") == KEY_DIGITS &&
         (length == KEY_DIGITS || length == KEY_DIGITS + strlen(".XXXXXX"));
}

static uint64_t in_blocks(off_t bytes) {
  return ((uint64_t)bytes + WEIR_DISK_BLOCK_BYTES - 1) & -(uint64_t)WEIR_DISK_BLOCK_BYTES;
}

/* Returns the size of the files in a folder of source, and removes them if asked to. */
static uint64_t visit_source(int shard, const char *name, bool removes) {
  int folder = openat(shard, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  if (folder < 0)
    return 0;
  struct dirent **files = NULL;
  uint64_t size = 0;
  for (int i = scandirat(folder, ".", &files, NULL, NULL); i-- > 0; free(files[i])) {
    struct stat status;
    if (fstatat(folder, files[i]->d_name, &status, 0) != 0 || !S_ISREG(status.st_mode))
      continue;
    size += in_blocks(status.st_size);
    if (removes)
      unlinkat(folder, files[i]->d_name, 0);
  }
  free(files);
  close(folder);
  return size;
}

static bool is_source(const char *name) {
  return strcmp(name + KEY_DIGITS, WEIR_SOURCE_SUFFIX) == 0;
}

static int newest_first(const void *a, const void *b) {
  struct timespec left = ((const struct entry *)a)->used;
  struct timespec right = ((const struct entry *)b)->used;
  if (left.tv_sec != right.tv_sec)
    return left.tv_sec < right.tv_sec ? 1 : -1;
  return (left.tv_nsec < right.tv_nsec) - (left.tv_nsec > right.tv_nsec);
}

static void keep_newest(int folder, struct dirent **files, size_t count, uint64_t limit) {
  struct entry *entries = calloc(count, sizeof *entries);
  if (!entries)
    return;
  for (size_t i = 0; i < count; i++) {
    struct stat status = {0};
    fstatat(folder, files[i]->d_name, &status, AT_SYMLINK_NOFOLLOW);
    entries[i] = (struct entry){files[i]->d_name, status.st_mtim, in_blocks(status.st_size)};
    if (S_ISDIR(status.st_mode) && is_source(entries[i].name))
      entries[i].size += visit_source(folder, entries[i].name, false);
  }
  qsort(entries, count, sizeof *entries, newest_first);
  uint64_t total = 0;
  for (size_t i = 0; i < count; i++) {
    total += entries[i].size;
    if (i > 0 && total > limit && unlinkat(folder, entries[i].name, 0) != 0 &&
        is_source(entries[i].name)) {
      visit_source(folder, entries[i].name, true);
      unlinkat(folder, entries[i].name, AT_REMOVEDIR);
    }
  }
  free(entries);
}

void weir_trim_shard(const char *path, uint64_t limit) {
  int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (folder < 0)
    return;
  struct dirent **files = NULL;
  int count = scandirat(folder, ".", &files, is_entry, NULL);
  if (count > 0)
    keep_newest(folder, files, (size_t)count, limit - limit / 8);
  for (int i = 0; i < count; i++)
    free(files[i]);
  free(files);
  close(folder);
}
