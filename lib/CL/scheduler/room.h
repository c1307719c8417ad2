/* A look ahead, before calling code that crashes if one of its allocations fails. */
#ifndef WEIR_ROOM_H
#define WEIR_ROOM_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/mman.h>

/* Whether the process could map this much more just now. It touches no page. */
static inline bool weir_has_room(size_t bytes) {
  void *trial = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return trial != MAP_FAILED && munmap(trial, bytes) == 0;
}

#endif
