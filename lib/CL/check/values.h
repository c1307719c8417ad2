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

/* These three do nothing unless a check needs values. False if there is no memory. */
bool weir_open_values(struct weir_inspection *inspection, void *local_memory);
/* For each group. */
void weir_start_values(struct weir_inspection *inspection);
void weir_close_values(struct weir_inspection *inspection);

void weir_start_variable(struct weir_inspection *inspection, uint32_t object, uint64_t address);
/* Before the access happens. */
void weir_follow_access(struct weir_inspection *inspection, const struct weir_range *range,
                        struct weir_transit *transit);
/* Notes a fault, unless the origin is WEIR_DEFINED or WEIR_REPORTED. */
void weir_use_value(struct weir_inspection *inspection, uint32_t origin, uint32_t site,
                    uint32_t item, enum weir_sink sink);

#endif
