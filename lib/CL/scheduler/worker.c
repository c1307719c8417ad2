/* The life of a worker's thread: it starts, searches, runs jobs, parks, and ends when long idle. */
#include "scheduler/worker.h"

#include "scheduler/thread.h"
#include "waiting.h"

enum {
  POLL_NS = 1000000,
  /* Each poll interrupts a thread that helps on the same CPU, so they are rarer then. */
  LENT_POLL_NS = 4000000,
  POLLS = 16,
  /* A process whose own threads have all ended lasts until the workers have. */
  IDLE_SECONDS = 2,
  /* Exit waits at most this many polls for threads to start. */
  EXIT_POLLS = 1000,
};

enum wake_up {
  WOKEN,
  FOUND_BY_POLLING,
  TIMED_OUT, /* the thread has given up its worker */
};

static bool has_jobs(struct weir_worker *worker) {
  return weir_jobs_for(&worker->pool->jobs, worker->unit, NULL) != 0;
}

static bool poll_jobs(struct weir_worker *worker) {
  int reserved = (int)worker->unit;
  if (atomic_fetch_sub(&worker->polls_left, 1) <= 1)
    atomic_compare_exchange_strong(&worker->pool->reserved, &reserved, WEIR_NO_UNIT);
  return has_jobs(worker) && weir_change_state(worker, WEIR_IDLE, WEIR_SEARCHING);
}

static enum wake_up park(struct weir_worker *worker) {
  for (;;) {
    int seen = atomic_load(&worker->futex);
    int state = atomic_load(&worker->state);
    if (state == WEIR_SEARCHING)
      return WOKEN;
    bool polls = atomic_load(&worker->polls_left) > 0;
    struct timespec limit = {.tv_sec = IDLE_SECONDS};
    if (polls)
      limit = (struct timespec){.tv_nsec = state == WEIR_LENT ? LENT_POLL_NS : POLL_NS};
    weir_sleep_on(&worker->futex, seen, &limit);
    if (!polls && atomic_compare_exchange_strong(&worker->futex, &seen, WEIR_NO_THREAD))
      return TIMED_OUT;
    if (polls && atomic_load(&worker->futex) == seen && poll_jobs(worker))
      return FOUND_BY_POLLING;
  }
}

/* Spins until there is a job. Fails if none comes, or if the unit is taken meanwhile. */
static bool search(struct weir_worker *worker, uint64_t deadline) {
  while (atomic_load(&worker->state) == WEIR_SEARCHING) {
    if (has_jobs(worker))
      return weir_change_state(worker, WEIR_SEARCHING, WEIR_RUNNING);
    if (atomic_load(&worker->must_yield) || weir_now_ns() > deadline) {
      atomic_store(&worker->must_yield, false);
      return weir_change_state(worker, WEIR_SEARCHING, WEIR_IDLE) && has_jobs(worker) &&
             weir_change_state(worker, WEIR_IDLE, WEIR_RUNNING);
    }
    weir_relax();
  }
  return false;
}

/* Small jobs earn no spinning, which would take the next from the thread that is about to wait for
 * it, and has its data in the cache. */
static void *run_worker(void *argument) {
  struct weir_worker *worker = argument;
  atomic_fetch_sub(&worker->pool->starting, 1);
  for (enum wake_up reason; (reason = park(worker)) != TIMED_OUT;) {
    uint64_t deadline = reason == WOKEN ? weir_now_ns() + WEIR_SPIN_NS : 0;
    for (bool is_first = true; search(worker, deadline); is_first = false) {
      if (weir_run_jobs(worker, is_first))
        deadline = weir_now_ns() + WEIR_SPIN_NS;
      atomic_store(&worker->state, WEIR_SEARCHING);
    }
  }
  return NULL;
}

static bool start_thread(struct weir_worker *worker) {
  struct weir_pool *pool = worker->pool;
  atomic_fetch_add(&pool->starting, 1);
  if (!atomic_load(&pool->is_exiting) &&
      weir_start_thread(run_worker, worker, pool->topology, worker->unit))
    return true;
  atomic_fetch_sub(&pool->starting, 1);
  atomic_store(&worker->futex, WEIR_NO_THREAD);
  return false;
}

bool weir_unpark(struct weir_worker *worker) {
  int seen = atomic_load(&worker->futex);
  while (!atomic_compare_exchange_weak(&worker->futex, &seen, seen == INT_MAX ? 0 : seen + 1))
    continue;
  if (seen == WEIR_NO_THREAD)
    return start_thread(worker);
  weir_wake_sleepers(&worker->futex);
  return true;
}

bool weir_start_polling(struct weir_worker *worker) {
  if (atomic_load(&worker->polls_left) == POLLS ||
      atomic_exchange(&worker->polls_left, POLLS) > 0 || weir_unpark(worker))
    return true;
  atomic_store(&worker->polls_left, 0);
  return false;
}

/* No thread is half started when the process ends: a leak checker would report what the C library
 * has allocated for it. Waiting here and not in start_thread costs launches nothing, and also
 * covers the workers that other workers start. */
void weir_settle_workers(struct weir_pool *pool) {
  atomic_store(&pool->is_exiting, true);
  for (int poll = 0; poll < EXIT_POLLS && atomic_load(&pool->starting) > 0; poll++)
    nanosleep(&(struct timespec){.tv_nsec = POLL_NS}, NULL);
}
