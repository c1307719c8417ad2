/* An owner frees many blocks at once, for structures of many small parts with one lifetime. */
#ifndef WEIR_OWNER_H
#define WEIR_OWNER_H

#include <stddef.h>

/* A zeroed one is empty. */
struct weir_owner {
  void **blocks;
  size_t count;
  size_t capacity;
};

/* Takes over a block from malloc and returns it. If `block` is NULL or memory runs out, it frees
 * the block and returns NULL. */
void *weir_owner_adopt(struct weir_owner *owner, void *block);

void weir_owner_release(struct weir_owner *owner);

#endif
