/* Sparse vector clocks over chains of commands. In a chain each command follows the one before, so
 * the newest command that a clock has of a chain stands for all the older ones. */
#ifndef WEIR_CLOCK_H
#define WEIR_CLOCK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A command, by its chain and the tick at which it was enqueued. */
struct weir_epoch {
  size_t chain;
  uint64_t tick;
};

/* A zeroed one is empty. The epochs are sorted by chain. */
struct weir_clock {
  struct weir_epoch *epochs;
  size_t count;
};

bool weir_clock_covers(const struct weir_clock *clock, struct weir_epoch epoch);

/* Adds `other`, and leaves out the epochs that are obsolete. False if there is no memory. */
bool weir_join_clock(struct weir_clock *clock, const struct weir_clock *other,
                     bool (*is_obsolete)(struct weir_epoch epoch));

void weir_clear_clock(struct weir_clock *clock);

#endif
