/* A descriptor that the driver keeps between calls. The application may close it meanwhile, as
 * daemons do, and get its number for a file of its own. */
#ifndef WEIR_DESCRIPTOR_H
#define WEIR_DESCRIPTOR_H

#include <stdbool.h>
#include <sys/stat.h>

/* A zeroed one is closed. */
struct weir_descriptor {
  int number;
  dev_t device;
  ino_t inode;
};

/* Passes a failure on as a closed descriptor. */
static inline struct weir_descriptor weir_keep_descriptor(int number) {
  struct stat status;
  if (number < 0 || fstat(number, &status) != 0)
    return (struct weir_descriptor){0};
  return (struct weir_descriptor){number, status.st_dev, status.st_ino};
}

static inline bool weir_is_still_open(struct weir_descriptor kept) {
  struct stat status;
  return kept.number && fstat(kept.number, &status) == 0 && status.st_dev == kept.device &&
         status.st_ino == kept.inode;
}

#endif
