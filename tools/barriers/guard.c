/* Maps a buffer's pages between two that cannot be touched. */
#include "guard.h"

#include <err.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

void *guarded_copy(struct mapping *mapping, enum guard guard, const void *bytes, size_t size) {
  size_t page = (size_t)sysconf(_SC_PAGESIZE);
  size_t usable = (size + page - 1) / page * page;
  mapping->size = usable + (2 * page);
  mapping->start = mmap(NULL, mapping->size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping->start == MAP_FAILED ||
      mprotect(mapping->start + page, usable, PROT_READ | PROT_WRITE) != 0)
    err(2, "mapping a buffer");
  return memcpy(mapping->start + page + (guard == GUARD_AFTER ? usable - size : 0), bytes, size);
}

void free_mapping(struct mapping *mapping) {
  if (mapping->start)
    munmap(mapping->start, mapping->size);
  *mapping = (struct mapping){0};
}
