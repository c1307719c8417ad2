/* The driver's half of following undefined values. The other is lib/llvmopencl/check/. */
#ifndef WEIR_VALUES_H
#define WEIR_VALUES_H

#include "check/inspection.h"
#include "memory/defined.h"

/* The undefined bits of local or private memory. Where bits are set and the origin is WEIR_DEFINED,
 * nothing has been written. */
struct weir_masks {
  uint64_t start, bytes;
  uint8_t *bits;
  uint32_t *origins;
};

/* What one of WEIR_MEMORY_ORIGINS stands for. */
struct weir_undefined_read {
  uint32_t site, item, object;
  int64_t offset;
};

/* An access, once its object is known. */
struct weir_range {
  uint32_t site, item, object;
  bool is_reported; /* as another fault */
  bool is_skipped;
  uint64_t address, bytes;
  int64_t offset; /* as a fault's */
};

enum {
  WEIR_RECENT_MAPS = 16
};

struct weir_values {
  struct weir_masks local, private;
  struct weir_range source; /* of the copy that is under way */
  /* This group's, and by site the index of the last. */
  struct weir_undefined_read *reads;
  uint32_t read_count;
  uint32_t *last_read;
  /* For pointers into no argument. */
  struct weir_written_map *recent_maps[WEIR_RECENT_MAPS];
  unsigned maps_found;
  struct weir_written_map *argument_maps[];
};

/* A byte for each byte of an object, which is `defined` where that is. NULL if all always are. */
struct weir_states {
  uint8_t *bytes;
  uint8_t defined;
};

/* These two are on the path of every access, so the usual widths take no call. */
static inline bool weir_is_all(const uint8_t *bytes, uint8_t value, uint64_t count) {
  const uint64_t words[2] = {value * (UINT64_MAX / UINT8_MAX), value * (UINT64_MAX / UINT8_MAX)};
  if (count == 4)
    return memcmp(bytes, words, 4) == 0;
  if (count == 8 || count == 16)
    return memcmp(bytes, words, 8) == 0 && memcmp(bytes + count - 8, words, 8) == 0;
  return !count || (bytes[0] == value && (count == 1 || memcmp(bytes, bytes + 1, count - 1) == 0));
}

static inline void weir_set_all(uint8_t *bytes, uint8_t value, uint64_t count) {
  if (count == 4)
    memset(bytes, value, 4);
  else if (count == 8)
    memset(bytes, value, 8);
  else if (count == 16)
    memset(bytes, value, 16);
  else
    memset(bytes, value, count);
}

/* These three do nothing unless a check needs values. False if there is no memory. */
bool weir_open_values(struct weir_inspection *inspection, void *local_memory);
/* For each group. */
void weir_start_values(struct weir_inspection *inspection);
void weir_close_values(struct weir_inspection *inspection);

void weir_start_variable(struct weir_inspection *inspection, uint32_t object, uint64_t address);
/* For the object that the range lies in. False if only a part of it has states. */
bool weir_find_states(struct weir_inspection *inspection, const struct weir_range *range,
                      uint64_t start, uint64_t bytes, struct weir_states *states);
/* Before the access happens. */
void weir_follow_access(struct weir_inspection *inspection, const struct weir_range *range,
                        struct weir_transit *transit);
/* Notes a fault, unless the origin is WEIR_DEFINED or WEIR_REPORTED. */
void weir_use_value(struct weir_inspection *inspection, uint32_t origin, uint32_t site,
                    uint32_t item, enum weir_sink sink);

#endif
