/* Host memory beside a guard page, so that an access just outside a buffer faults. */
#ifndef BARRIERS_GUARD_H
#define BARRIERS_GUARD_H

#include <stddef.h>

enum guard {
  NO_GUARD,
  GUARD_BEFORE,
  GUARD_AFTER
};

struct mapping {
  char *start;
  size_t size;
};

/* Returns a copy of `bytes`, which lasts until free_mapping. */
void *guarded_copy(struct mapping *mapping, enum guard guard, const void *bytes, size_t size);
void free_mapping(struct mapping *mapping);

#endif
