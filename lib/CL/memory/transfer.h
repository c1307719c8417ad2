/* Copies and fills of boxes of bytes. Every read, write, copy and fill comes down to these. */
#ifndef WEIR_TRANSFER_H
#define WEIR_TRANSFER_H

#include "memory/memory.h"

enum {
  WEIR_MAX_PATTERN_BYTES = 128
};

/* Where a box lies. */
struct weir_place {
  char *start;
  size_t row_pitch;
  size_t slice_pitch;
  cl_mem memory; /* kept alive for the command; NULL for the application's memory */
};

struct weir_box {
  size_t row_bytes;
  size_t rows;
  size_t slices;
};

static inline struct weir_box weir_line(size_t bytes) {
  return (struct weir_box){bytes, 1, 1};
}

/* Whether a box has a byte in common at the two places. */
bool weir_places_overlap(struct weir_place one, struct weir_place other, struct weir_box box);

void weir_copy_now(struct weir_place to, struct weir_place from, struct weir_box box);
cl_int weir_enqueue_copy(const struct weir_submission *submission, struct weir_place to,
                         struct weir_place from, struct weir_box box);

/* Checks a fill of `size` bytes at `start`, which is an offset or an address. */
cl_int weir_check_pattern(const void *pattern, size_t pattern_bytes, uintptr_t start, size_t size);
/* The pattern's size is a power of two that divides the box's rows. */
cl_int weir_enqueue_fill(const struct weir_submission *submission, struct weir_place to,
                         const void *pattern, size_t pattern_bytes, struct weir_box box);

/* A copy or fill that has been checked, and can be enqueued any number of times. */
struct weir_saved_transfer {
  struct weir_place to;
  struct weir_place from;
  struct weir_box box;
  size_t pattern_bytes; /* 0 for a copy */
  char pattern[WEIR_MAX_PATTERN_BYTES];
};

cl_int weir_enqueue_saved(const struct weir_submission *submission,
                          const struct weir_saved_transfer *saved);

#endif
