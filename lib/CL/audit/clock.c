/* Vector clocks as sorted arrays. */
#include "audit/clock.h"

#include <stdlib.h>

static int compare_chains(const void *left, const void *right) {
  const struct weir_epoch *one = left;
  const struct weir_epoch *other = right;
  return (one->chain > other->chain) - (one->chain < other->chain);
}

bool weir_clock_covers(const struct weir_clock *clock, struct weir_epoch epoch) {
  const struct weir_epoch *known =
      clock->count ? bsearch(&epoch, clock->epochs, clock->count, sizeof epoch, compare_chains)
                   : NULL;
  return known && known->tick >= epoch.tick;
}

bool weir_join_clock(struct weir_clock *clock, const struct weir_clock *other,
                     bool (*is_obsolete)(struct weir_epoch epoch)) {
  if (!other->count)
    return true;
  struct weir_epoch *joined = calloc(clock->count + other->count, sizeof *joined);
  if (!joined)
    return false;
  size_t count = 0;
  for (size_t mine = 0, theirs = 0; mine < clock->count || theirs < other->count;) {
    int order = mine == clock->count ? 1
                : theirs == other->count
                    ? -1
                    : compare_chains(&clock->epochs[mine], &other->epochs[theirs]);
    bool takes_mine = order ? order < 0 : clock->epochs[mine].tick > other->epochs[theirs].tick;
    joined[count] = takes_mine ? clock->epochs[mine] : other->epochs[theirs];
    count += !is_obsolete(joined[count]);
    mine += order <= 0;
    theirs += order >= 0;
  }
  free(clock->epochs);
  *clock = (struct weir_clock){joined, count};
  return true;
}

void weir_clear_clock(struct weir_clock *clock) {
  free(clock->epochs);
  *clock = (struct weir_clock){0};
}
