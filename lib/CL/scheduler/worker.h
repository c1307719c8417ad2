/* Inside the pool: its compute units and their workers.
 *
 * No wake-up is lost: whoever opens a job then looks at the workers, and whoever gives up a unit or
 * stops searching then looks at the jobs. tests/models/workers.pml checks that. */
#ifndef WEIR_WORKER_H
#define WEIR_WORKER_H

#include "scheduler/jobs.h"

enum {
  WEIR_NO_UNIT = -1,
  WEIR_NO_THREAD = -1
};

enum weir_worker_state {
  WEIR_IDLE,      /* it is parked, or has no thread */
  WEIR_SEARCHING, /* it spins, or is waking */
  WEIR_RUNNING,
  WEIR_LENT, /* an application thread helps in its place */
};

struct weir_worker {
  _Alignas(WEIR_CACHE_LINE) atomic_int state;
  /* The thread parks on this count of wake-ups, which is WEIR_NO_THREAD if there is none. */
  atomic_int futex;
  /* While this is above 0, a parked worker wakes now and then to look for jobs. */
  atomic_int polls_left;
  /* An application thread waits on this unit's CPU, so the worker must not spin when it is done. */
  atomic_bool must_yield;
  unsigned unit;
  struct weir_pool *pool;
};

struct weir_pool {
  struct weir_jobs jobs;
  const struct weir_topology *topology;
  /* The unit that is kept for an application thread, which will most likely wait next. Its worker
   * is not woken, but polls. */
  atomic_int reserved;
  atomic_int starting; /* threads that were created and do not run yet */
  atomic_bool is_exiting;
  uint16_t unit_of_cpu[CPU_SETSIZE];
  struct weir_worker workers[];
};

static inline bool weir_change_state(struct weir_worker *worker, int from,
                                     enum weir_worker_state to) {
  return atomic_compare_exchange_strong(&worker->state, &from, to);
}

/* worker.c. Both fail if the worker has no thread and none can be started. */

/* Makes the worker look at its state. */
bool weir_unpark(struct weir_worker *worker);
/* Makes the worker poll for a while. This is a system call only if it did not already. */
bool weir_start_polling(struct weir_worker *worker);
/* At exit: starts no more threads, and waits for those that are starting. */
void weir_settle_workers(struct weir_pool *pool);

/* pool.c. Runs jobs until there is none for the worker, which first wakes the next few if it was
 * parked. Returns whether any job was more than small. */
bool weir_run_jobs(struct weir_worker *worker, bool was_parked);

#endif
