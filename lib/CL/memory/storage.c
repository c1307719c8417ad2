/* Small blocks come from malloc. Large ones are mapped on huge pages, and a few are kept after use:
 * array libraries free and allocate a temporary for every operation, and new pages must be zeroed.
 */
#include "memory/storage.h"

#include "audit/audit.h"
#include "locks.h"
#include "memory/defined.h"

#include <malloc.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum {
  PAGE = 4096,
  HUGE_PAGE = 2 << 20,
  PAGE_ALIGNED_BYTES = 64 << 10,
  MAPPED_BYTES = 1 << 20,
  /* Within huge pages, blocks start at different pages, or their streams would meet in the same
   * sets of the outer caches. */
  COLOURS = 16,
  COLOUR_STEP = 5,
  WASTE_DIVISOR = 16,
  KEPT_BLOCKS = 8,
  KEPT_BYTES = 128 << 20,
};

/* The oldest first. */
static struct weir_storage kept[KEPT_BLOCKS];
static size_t kept_count;
static size_t kept_bytes;

static size_t round_up(size_t bytes, size_t multiple) {
  return (bytes + multiple - 1) / multiple * multiple;
}

/* With the lock held. */
static struct weir_storage take_kept(size_t index) {
  struct weir_storage storage = kept[index];
  kept_count--;
  memmove(&kept[index], &kept[index + 1], (kept_count - index) * sizeof storage);
  kept_bytes -= storage.mapped_bytes;
  return storage;
}

/* With the lock held. */
static void unmap_kept_above(size_t blocks, size_t bytes) {
  while (kept_count > blocks || kept_bytes > bytes) {
    struct weir_storage oldest = take_kept(0);
    munmap(oldest.mapping, oldest.mapped_bytes);
  }
}

static char *map_aligned(size_t bytes) {
  char *start =
      mmap(NULL, bytes + HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED)
    return NULL;
  size_t head = round_up((uintptr_t)start, HUGE_PAGE) - (uintptr_t)start;
  if (head)
    munmap(start, head);
  munmap(start + head + bytes, HUGE_PAGE - head);
  return start + head;
}

static struct weir_storage map_storage(size_t bytes, size_t mapped_bytes) {
  static atomic_uint blocks;
  char *mapping = map_aligned(mapped_bytes);
  if (!mapping) {
    weir_lock(WEIR_LOCK_STORAGE);
    unmap_kept_above(0, 0);
    weir_unlock(WEIR_LOCK_STORAGE);
    mapping = map_aligned(mapped_bytes);
  }
  if (!mapping)
    return (struct weir_storage){0};
  /* A tail stays on small pages, unless a huge one would waste little. */
  size_t huge_bytes = (bytes + bytes / WASTE_DIVISOR) / HUGE_PAGE * HUGE_PAGE;
  huge_bytes = huge_bytes < mapped_bytes ? huge_bytes : mapped_bytes;
  madvise(mapping, huge_bytes, MADV_HUGEPAGE);
  madvise(mapping + huge_bytes, mapped_bytes - huge_bytes, MADV_NOHUGEPAGE);
  size_t colour = atomic_fetch_add(&blocks, COLOUR_STEP) % COLOURS;
  return (struct weir_storage){mapping + colour * PAGE, mapping, mapped_bytes};
}

static struct weir_storage allocate(size_t bytes, size_t alignment) {
  struct weir_storage storage = {0};
  if (bytes < MAPPED_BYTES) {
    alignment = bytes >= PAGE_ALIGNED_BYTES ? PAGE : alignment;
    storage.data = aligned_alloc(alignment, round_up(bytes, alignment));
    /* Programs read counters and tables that they never set, since a GPU's new memory is zero. */
    if (storage.data && bytes < PAGE_ALIGNED_BYTES)
      memset(storage.data, 0, bytes);
    return storage;
  }
  size_t mapped_bytes = round_up(bytes + (size_t)COLOURS * PAGE, HUGE_PAGE);
  weir_lock(WEIR_LOCK_STORAGE);
  for (size_t index = kept_count; index-- > 0 && !storage.data;)
    if (kept[index].mapped_bytes == mapped_bytes)
      storage = take_kept(index);
  weir_unlock(WEIR_LOCK_STORAGE);
  return storage.data ? storage : map_storage(bytes, mapped_bytes);
}

struct weir_storage weir_allocate_storage(size_t bytes, size_t alignment) {
  struct weir_storage storage = allocate(bytes, alignment);
  if (!storage.data || weir_start_written_map(storage.data, bytes))
    return storage;
  weir_free_storage(storage);
  return (struct weir_storage){0};
}

void weir_free_storage(struct weir_storage storage) {
  weir_end_written_map(storage.data);
  weir_audit_forget(storage.mapping ? storage.mapping : storage.data,
                    storage.mapping ? storage.mapped_bytes : malloc_usable_size(storage.data));
  if (!storage.mapping) {
    free(storage.data);
  } else if (storage.mapped_bytes > KEPT_BYTES / 2) {
    munmap(storage.mapping, storage.mapped_bytes);
  } else {
    weir_lock(WEIR_LOCK_STORAGE);
    unmap_kept_above(KEPT_BLOCKS - 1, KEPT_BYTES - storage.mapped_bytes);
    kept[kept_count++] = storage;
    kept_bytes += storage.mapped_bytes;
    weir_unlock(WEIR_LOCK_STORAGE);
  }
}
