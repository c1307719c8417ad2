/* The two ways in which an access is checked: in full, or by what its site has cached. */
#ifndef WEIR_ACCESS_H
#define WEIR_ACCESS_H

#include "check/footprint.h"
#include "check/values.h"

/* An object where it lies. `base` is what index 0 means. */
struct weir_referent {
  uint32_t object;
  uint64_t start, bytes, base;
  struct weir_shadow *shadow; /* NULL for memory that no two work-items write */
};

/* Where a pointer comes from, as checked code tells it. */
struct weir_provenance {
  uint32_t object;
  uint64_t base;
};

/* access.c. Gives the address to use. */
uint64_t weir_check_access(struct weir_inspection *inspection, const struct weir_touch *touch,
                           struct weir_provenance provenance, struct weir_transit *transit);
/* Records the access, and notes a fault if it races. */
bool weir_races(struct weir_inspection *inspection, const struct weir_referent *target,
                const struct weir_touch *touch);

/* site_cache.c */
void weir_open_site_caches(struct weir_inspection *inspection);
/* After an access that lies in the target and has no fault. */
void weir_fill_site_cache(struct weir_inspection *inspection, const struct weir_range *range,
                          struct weir_provenance provenance, const struct weir_referent *target);
/* Before the footprint is closed. */
void weir_close_site_caches(struct weir_inspection *inspection);

#endif
