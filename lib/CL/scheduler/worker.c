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
  /* After a longer pause than this, the time to wake is not worth saving. */
  MAX_EXPECTED_PAUSE_NS = 10000000,
  /* The next pause may be shorter or longer than the last by this part of it. */
  PAUSE_SPREAD = 16,
  /* A timer goes off late by the kernel's slack, and by the time to wake. */
  ALARM_LEAD_NS = 100000,
};

enum wake_up {
  WOKEN,
  FOUND_BY_POLLING,
  ALARMED,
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

/* A program that works on the host between launches tends to pause for as long as it last did. So
 * a worker sets an alarm, once, and spins round the time at which the next launch is due. */
struct rhythm {
  uint64_t idle_since; /* the end of the last large job */
  uint64_t pause;      /* the last that was spent parked */
  uint64_t alarm;      /* or 0 */
};

static uint64_t margin_of(const struct rhythm *rhythm) {
  return rhythm->pause / PAUSE_SPREAD + ALARM_LEAD_NS;
}

static void become_idle(struct rhythm *rhythm) {
  bool is_expected = rhythm->pause > WEIR_SPIN_NS && rhythm->pause < MAX_EXPECTED_PAUSE_NS;
  rhythm->idle_since = weir_now_ns();
  rhythm->alarm = is_expected ? rhythm->idle_since + rhythm->pause - margin_of(rhythm) : 0;
}

/* The reserved unit's CPU is the application's. */
static bool answer_alarm(struct weir_worker *worker) {
  return atomic_load(&worker->pool->reserved) != (int)worker->unit &&
         weir_change_state(worker, WEIR_IDLE, WEIR_SEARCHING);
}

static enum wake_up park(struct weir_worker *worker, uint64_t alarm) {
  for (;;) {
    int seen = atomic_load(&worker->futex);
    int state = atomic_load(&worker->state);
    if (state == WEIR_SEARCHING)
      return WOKEN;
    uint64_t now = alarm ? weir_now_ns() : 0;
    if (alarm && now >= alarm && answer_alarm(worker))
      return ALARMED;
    alarm = now < alarm ? alarm : 0;
    bool polls = atomic_load(&worker->polls_left) > 0;
    struct timespec limit = {.tv_sec = IDLE_SECONDS};
    if (polls)
      limit = (struct timespec){.tv_nsec = state == WEIR_LENT ? LENT_POLL_NS : POLL_NS};
    if (alarm && (!polls || alarm - now < (uint64_t)limit.tv_nsec))
      limit = (struct timespec){.tv_nsec = (long)(alarm - now)};
    weir_sleep_on(&worker->futex, seen, &limit);
    if (!polls && !alarm && atomic_compare_exchange_strong(&worker->futex, &seen, WEIR_NO_THREAD))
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
  struct rhythm rhythm = {0};
  for (enum wake_up reason; (reason = park(worker, rhythm.alarm)) != TIMED_OUT;) {
    uint64_t deadline = reason == WOKEN ? weir_now_ns() + WEIR_SPIN_NS : 0;
    if (reason == ALARMED)
      deadline = rhythm.idle_since + rhythm.pause + margin_of(&rhythm);
    rhythm.alarm = 0;
    for (bool is_first = true; search(worker, deadline); is_first = false) {
      uint64_t pause = is_first ? weir_now_ns() - rhythm.idle_since : rhythm.pause;
      if (weir_run_jobs(worker, is_first)) {
        rhythm.pause = pause;
        become_idle(&rhythm);
        deadline = rhythm.idle_since + WEIR_SPIN_NS;
      }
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
