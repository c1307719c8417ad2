/* Blocks that are freed together. */
#include "format/owner.h"

#include <stdlib.h>

void *weir_owner_adopt(struct weir_owner *owner, void *block) {
  if (!block)
    return NULL;
  if (owner->count == owner->capacity) {
    size_t capacity = 2 * owner->capacity + 8;
    void **blocks = reallocarray(owner->blocks, capacity, sizeof *blocks);
    if (!blocks) {
      free(block);
      return NULL;
    }
    owner->blocks = blocks;
    owner->capacity = capacity;
  }
  owner->blocks[owner->count++] = block;
  return block;
}

void weir_owner_release(struct weir_owner *owner) {
  for (size_t i = 0; i < owner->count; i++)
    free(owner->blocks[i]);
  free(owner->blocks);
  *owner = (struct weir_owner){0};
}
