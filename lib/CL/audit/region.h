/* Sets of bytes that a command touches in one way. */
#ifndef WEIR_REGION_H
#define WEIR_REGION_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The addresses from `start` up to `end`. */
struct weir_span {
  uintptr_t start, end;
};

#define WEIR_ALL_MEMORY ((struct weir_span){0, UINTPTR_MAX})

enum weir_use {
  WEIR_USE_READS = 0,
  WEIR_USE_WRITES = 1,
  WEIR_USE_ATOMIC = 2,
  /* The host's side of a transfer, which may well be a mapped pointer. */
  WEIR_USE_HOST = 4,
};

/* What a report calls the memory: `noun`, then the number unless it is 0. */
struct weir_label {
  const char *noun;
  uint32_t number;
  uintptr_t origin; /* the address of its byte 0 */
};

/* With `use` and `label` set and the rest zeroed, it is empty. */
struct weir_region {
  struct weir_span hull;
  /* NULL if it has all of its hull. Otherwise a bit for each byte from first_word * 64 on. */
  uint64_t *bits;
  uintptr_t first_word;
  unsigned use; /* enum weir_use */
  struct weir_label label;
};

static inline bool weir_spans_overlap(struct weir_span one, struct weir_span other) {
  return one.start < other.end && other.start < one.end;
}

static inline void weir_widen_span(struct weir_span *span, struct weir_span more) {
  if (!span->end || more.start < span->start)
    span->start = more.start;
  if (more.end > span->end)
    span->end = more.end;
}

/* All that is ever added to one region must lie in one same `limit`. False if there is no memory.
 */
bool weir_add_to_region(struct weir_region *region, struct weir_span span, struct weir_span limit);
/* After the last addition: gives back the bits that are not needed. */
void weir_trim_region(struct weir_region *region);

bool weir_regions_are_equal(const struct weir_region *one, const struct weir_region *other);
/* Whether the two uses of their bytes need an order. If so, gives the first run of common bytes. */
bool weir_regions_conflict(const struct weir_region *one, const struct weir_region *other,
                           struct weir_span *common);

#endif
