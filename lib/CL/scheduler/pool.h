/* The pool: runs pieces of work on as many threads as each can use.
 *
 * Each unit has a worker, started when first needed. An application thread that waits takes the
 * unit of the CPU that it is on, as a guest, and that unit's worker sleeps meanwhile. So no more
 * threads run than there are units, and the data of a unit's range stays in one CPU's cache. */
#ifndef WEIR_POOL_H
#define WEIR_POOL_H

#include "scheduler/topology.h"

#include <stdatomic.h>
#include <stdint.h>

/* Work that takes less than this is not worth handing to another thread. */
enum {
  WEIR_SMALL_WORK_NS = 8000
};
#define WEIR_UNKNOWN_NS UINT64_MAX

/* Units 0 to `units` - 1, which may run in any order and at the same time. */
struct weir_work {
  uint64_t iterations;
  /* Every range starts at a multiple of this. */
  uint64_t grain;
  /* What one thread is expected to need for all units. */
  uint64_t expected_ns;
  struct weir_unit_range units;
  /* A guest helps only with work of the owner that it waits for. */
  const void *owner;
  void (*run)(struct weir_work *work, uint64_t first, uint64_t end);
  /* Called once, after the last unit. */
  void (*finish)(struct weir_work *work);
  /* The time that threads have spent in `run`. */
  _Atomic uint64_t busy_ns;
  struct weir_work *next;
};

/* Sees to it that `work` runs, with or without the caller's help. Fails, and calls nothing, if
 * there is no memory for a pool. */
bool weir_pool_submit(struct weir_work *work);

/* Helps with `owner`'s work until *status is 0 or less, or there has been none for a while. In that
 * case the workers take over, and the caller should sleep. */
void weir_pool_help(const void *owner, const atomic_int *status);

/* Says that the caller does not mean to help soon. */
void weir_pool_flush(void);

/* For a forked child, with WEIR_LOCK_POOL held. */
void weir_forget_pool(void);

#endif
