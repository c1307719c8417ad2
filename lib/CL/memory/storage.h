/* The memory behind buffers, images and SVM allocations. */
#ifndef WEIR_STORAGE_H
#define WEIR_STORAGE_H

#include <stddef.h>

struct weir_storage {
  char *data;
  /* The mapping that holds a large block, or NULL. */
  char *mapping;
  size_t mapped_bytes;
};

/* Its data is NULL if there is no memory. `alignment` is a power of two, at most a page. */
struct weir_storage weir_allocate_storage(size_t bytes, size_t alignment);
void weir_free_storage(struct weir_storage storage);

#endif
