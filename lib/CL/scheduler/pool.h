/* The pool: a work-stealing scheduler for parallel loops.
 *
 * Each compute unit has a worker, started when needed. An application thread that waits borrows the
 * unit of the CPU that it is on and helps, while that unit's worker sleeps. So no more threads run
 * than there are units, and the data of a unit's partition stays in one CPU's cache. */
#ifndef WEIR_POOL_H
#define WEIR_POOL_H

#include "scheduler/topology.h"

#include <stdatomic.h>
#include <stdint.h>

/* Work that takes less than this is not worth waking a thread for. */
enum {
  WEIR_SMALL_WORK_NS = 8000
};
#define WEIR_UNKNOWN_NS UINT64_MAX

/* A loop whose iterations may run in any order and at the same time. */
struct weir_work {
  uint64_t iterations;
  /* Every chunk starts at a multiple of this. */
  uint64_t grain;
  /* What one thread is expected to need for all iterations. It may be far off. */
  uint64_t expected_ns;
  struct weir_unit_range units;
  /* A thread that waits for work of an owner needs all of that owner's that runs meanwhile. */
  const void *owner;
  void (*run)(struct weir_work *work, uint64_t first, uint64_t end);
  /* Called once, after the last iteration. */
  void (*finish)(struct weir_work *work);
  /* The time that threads have spent in `run`. */
  _Atomic uint64_t busy_ns;
  struct weir_work *next;
};

/* Sees to it that `work` runs, with or without the caller's help. Small work wakes no thread: it is
 * left for whoever waits for it, or for a worker that finds it within a millisecond or so. Fails,
 * and calls nothing, if there is no memory for a pool. */
bool weir_pool_submit(struct weir_work *work);

/* A wait for `work`, which is over once *status is 0 or less. */
struct weir_wait {
  const struct weir_work *work;
  const atomic_int *status;
  /* True only if `later` cannot finish before `running` has. */
  bool (*precedes)(const struct weir_work *running, const struct weir_work *later);
};

/* Helps with the work that the wait depends on, and with no other, which might be waiting for the
 * caller. If it returns before the wait is over, the workers have taken over. */
void weir_pool_help(const struct weir_wait *wait);

/* Says that the caller does not mean to help soon. If it is urgent, small work starts now too. */
void weir_pool_flush(bool is_urgent);

/* For a forked child, with WEIR_LOCK_POOL held. */
void weir_forget_pool(void);

#endif
