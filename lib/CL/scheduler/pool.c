/* Which threads are woken for a job, and which job a thread runs next. */
#include "scheduler/pool.h"

#include "cancellation.h"
#include "locks.h"
#include "scheduler/thread.h"
#include "scheduler/worker.h"
#include "waiting.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>

enum {
  /* A thread wakes at most this many workers, and those wake the rest. */
  FAN_OUT = 4,
  SLICE_NS = 1000000,
  /* A job that is still open this long after its start can use every thread. */
  OVERDUE_NS = 200000,
};

/* A thread that runs jobs for a unit. */
struct runner {
  struct weir_worker *worker;
  const struct weir_wait *wait; /* NULL for a thread that runs all jobs */
  bool runs_any_job;            /* and not only those that the wait depends on */
  /* Owners take turns, a slice each. */
  struct weir_slice slice;
  const void *owner;
  unsigned last_job;
  bool ran_large_job;
};

enum outcome {
  NO_JOB,
  RAN,
  PREEMPTED,
};

static struct weir_pool *_Atomic current;
/* The worker that this thread is, or helps in the place of. */
static _Thread_local struct weir_worker *own_worker;

static struct weir_pool *create_pool(void) {
  const struct weir_topology *topology = weir_topology();
  if (!topology)
    return NULL;
  size_t size = sizeof(struct weir_pool) + topology->unit_count * sizeof(struct weir_worker);
  struct weir_pool *pool = aligned_alloc(WEIR_CACHE_LINE, size);
  if (!pool)
    return NULL;
  memset(pool, 0, size);
  if (!weir_jobs_init(&pool->jobs, topology->unit_count)) {
    free(pool);
    return NULL;
  }
  pool->topology = topology;
  pool->reserved = WEIR_NO_UNIT;
  for (unsigned unit = 0; unit < topology->unit_count; unit++) {
    pool->workers[unit] = (struct weir_worker){.futex = WEIR_NO_THREAD, .unit = unit, .pool = pool};
    for (int cpu = 0; cpu < CPU_SETSIZE; cpu++)
      if (CPU_ISSET(cpu, &topology->units[unit].cpus))
        pool->unit_of_cpu[cpu] = (uint16_t)unit;
  }
  return pool;
}

static struct weir_pool *get_pool(void) {
  if (!atomic_load(&current)) {
    weir_lock(WEIR_LOCK_POOL);
    if (!atomic_load(&current))
      atomic_store(&current, create_pool());
    weir_unlock(WEIR_LOCK_POOL);
  }
  return atomic_load(&current);
}

void weir_forget_pool(void) {
  atomic_store(&current, NULL);
  own_worker = NULL;
}

__attribute__((destructor)) static void settle_pool(void) {
  if (atomic_load(&current))
    weir_settle_workers(atomic_load(&current));
}

static struct weir_worker *worker_here(struct weir_pool *pool) {
  if (own_worker)
    return own_worker;
  return &pool->workers[pool->unit_of_cpu[(unsigned)sched_getcpu() % CPU_SETSIZE]];
}

static enum outcome run_next_job(struct runner *runner);

/* The jobs of a worker that cannot have a thread are run by the thread that needs it. */
static void stand_in(struct weir_worker *worker) {
  static _Thread_local bool is_standing_in;
  weir_change_state(worker, WEIR_SEARCHING, WEIR_IDLE);
  if (is_standing_in)
    return;
  WEIR_DEFER_CANCELLATION();
  is_standing_in = true;
  struct runner runner = {.worker = worker};
  while (run_next_job(&runner) != NO_JOB)
    continue;
  is_standing_in = false;
}

static bool wake(struct weir_worker *worker) {
  if (!weir_change_state(worker, WEIR_IDLE, WEIR_SEARCHING))
    return false;
  if (!weir_unpark(worker))
    stand_in(worker);
  return true;
}

/* Sees to it that `wanted` workers come to a job, or enough of them to wake the rest. */
static void wake_workers(struct weir_pool *pool, const struct weir_job *job, int wanted) {
  unsigned first = atomic_load(&job->first_unit);
  unsigned end = atomic_load(&job->end_unit);
  for (unsigned unit = first; unit < end && wanted > 0; unit++)
    wanted -= atomic_load(&pool->workers[unit].state) == WEIR_SEARCHING;
  wanted = wanted < FAN_OUT ? wanted : FAN_OUT;
  int reserved = atomic_load(&pool->reserved);
  for (unsigned unit = first; unit < end && wanted > 0; unit++)
    if ((int)unit != reserved && atomic_load(&pool->workers[unit].state) == WEIR_IDLE)
      wanted -= wake(&pool->workers[unit]);
}

/* Has an idle worker, on another CPU if possible, look in on the job soon. A busy one will look
 * when its slice ends. */
static void set_watchdog(struct weir_pool *pool, const struct weir_job *job) {
  unsigned first = atomic_load(&job->first_unit);
  unsigned end = atomic_load(&job->end_unit);
  unsigned unit = worker_here(pool)->unit;
  for (unsigned tried = first; tried < end; tried++) {
    unit = unit >= first && unit + 1 < end ? unit + 1 : first;
    struct weir_worker *worker = &pool->workers[unit];
    if (atomic_load(&worker->state) < WEIR_RUNNING) {
      if (!weir_start_polling(worker))
        wake(worker);
      return;
    }
  }
}

/* Finds threads for some jobs, given as bits. */
static void wake_for_jobs(struct weir_pool *pool, uint64_t jobs, bool is_urgent) {
  for (; jobs; jobs &= jobs - 1) {
    const struct weir_job *job = &pool->jobs.table[__builtin_ctzll(jobs)];
    int demand = (int)atomic_load(&job->demand);
    int missing = demand - ((int)atomic_load(&job->members) - 1);
    if (demand || is_urgent)
      wake_workers(pool, job, missing > 0 ? missing : 1);
    else
      set_watchdog(pool, job);
  }
}

static void wake_if_needed(struct weir_worker *worker) {
  if (weir_jobs_for(&worker->pool->jobs, worker->unit, NULL))
    wake(worker);
}

static void cancel_reservation(struct weir_pool *pool) {
  int reserved = atomic_exchange(&pool->reserved, WEIR_NO_UNIT);
  if (reserved != WEIR_NO_UNIT)
    wake_if_needed(&pool->workers[reserved]);
}

/* Keeps the unit for the calling application thread. */
static void reserve(struct weir_worker *worker) {
  struct weir_pool *pool = worker->pool;
  if (atomic_load(&pool->reserved) != (int)worker->unit) {
    int before = atomic_exchange(&pool->reserved, (int)worker->unit);
    if (before != WEIR_NO_UNIT && before != (int)worker->unit)
      wake_if_needed(&pool->workers[before]);
  }
  weir_change_state(worker, WEIR_SEARCHING, WEIR_IDLE);
  if (!weir_start_polling(worker))
    cancel_reservation(pool);
}

/* A job that has fewer threads than it could use may turn out longer than was expected. */
static void review_demand(struct weir_pool *pool, struct weir_job *job, uint64_t now) {
  unsigned demand = atomic_load(&job->demand);
  if (job->parallelism == 1 || demand >= job->parallelism)
    return;
  uint64_t started = atomic_load_explicit(&job->started_ns, memory_order_relaxed);
  if (!started)
    atomic_store_explicit(&job->started_ns, now, memory_order_relaxed);
  if (started && now > started + OVERDUE_NS) {
    atomic_store(&job->demand, job->parallelism);
    wake_workers(pool, job, (int)job->parallelism - ((int)atomic_load(&job->members) - 1));
  } else {
    set_watchdog(pool, job);
  }
}

/* For a member of the job. */
static bool may_run(const struct runner *runner, const struct weir_job *job) {
  const struct weir_wait *wait = runner->wait;
  if (!weir_job_is_for(job, runner->worker->unit, NULL))
    return false;
  if (!wait || atomic_load(wait->status) <= 0)
    return !wait;
  return runner->runs_any_job || job->work->owner == wait->work->owner ||
         wait->precedes(job->work, wait->work);
}

static enum outcome run_job(struct runner *runner, unsigned index) {
  struct weir_pool *pool = runner->worker->pool;
  struct weir_job *job = &pool->jobs.table[index];
  struct weir_slice *slice = &runner->slice;
  /* Whoever opened other jobs may have counted on this thread. */
  wake_for_jobs(pool, atomic_load(&pool->jobs.open) & ~(UINT64_C(1) << index), false);
  slice->now_ns = weir_now_ns();
  if (job->work->owner != runner->owner || slice->now_ns >= slice->end_ns)
    slice->end_ns = slice->now_ns + SLICE_NS;
  runner->owner = job->work->owner;
  runner->last_job = index;
  review_demand(pool, job, slice->now_ns);
  runner->ran_large_job |= atomic_load(&job->demand) > 0;
  return weir_run_job(&pool->jobs, job, runner->worker->unit, slice) ? RAN : PREEMPTED;
}

static enum outcome try_job(struct runner *runner, unsigned index) {
  struct weir_pool *pool = runner->worker->pool;
  struct weir_job *job = &pool->jobs.table[index];
  if (!weir_join_job(job))
    return NO_JOB;
  enum outcome outcome = may_run(runner, job) ? run_job(runner, index) : NO_JOB;
  struct weir_work *done = weir_leave_job(&pool->jobs, job);
  if (!done)
    return outcome;
  if (weir_open_job(&pool->jobs, NULL))
    wake_for_jobs(pool, atomic_load(&pool->jobs.open), false);
  done->finish(done);
  return outcome == NO_JOB ? RAN : outcome;
}

/* The same owner's while its slice lasts, and otherwise round-robin. */
static enum outcome run_next_job(struct runner *runner) {
  struct weir_jobs *jobs = &runner->worker->pool->jobs;
  unsigned unit = runner->worker->unit;
  uint64_t untried = weir_jobs_for(jobs, unit, NULL);
  bool keeps_turn = (untried & (untried - 1)) && runner->slice.now_ns < runner->slice.end_ns;
  uint64_t owners = keeps_turn ? weir_jobs_for(jobs, unit, runner->owner) : 0;
  enum outcome outcome = NO_JOB;
  while (untried && outcome == NO_JOB) {
    uint64_t preferred = untried & owners ? owners : ~UINT64_C(1) << runner->last_job;
    unsigned index = (unsigned)__builtin_ctzll(untried & preferred ? untried & preferred : untried);
    untried &= ~(UINT64_C(1) << index);
    outcome = try_job(runner, index);
  }
  return outcome;
}

bool weir_run_jobs(struct weir_worker *worker, bool was_parked) {
  own_worker = worker;
  if (was_parked)
    wake_for_jobs(worker->pool, weir_jobs_for(&worker->pool->jobs, worker->unit, NULL), false);
  struct runner runner = {.worker = worker};
  while (run_next_job(&runner) != NO_JOB)
    continue;
  return runner.ran_large_job;
}

bool weir_pool_submit(struct weir_work *work) {
  struct weir_pool *pool = get_pool();
  if (!pool)
    return false;
  const struct weir_job *job = weir_open_job(&pool->jobs, work);
  if (!job)
    return true;
  /* A thread with a unit comes to the job itself, or finds others when it turns elsewhere. */
  bool comes = own_worker && weir_job_is_for(job, own_worker->unit, NULL);
  int demand = (int)atomic_load(&job->demand);
  if (demand && !own_worker)
    reserve(worker_here(pool));
  if (demand)
    wake_workers(pool, job, demand - comes);
  else
    set_watchdog(pool, job);
  return true;
}

/* Returns whether the wait is over. It gives up when the unit is needed for other work. */
static bool help_for(struct weir_worker *worker, const struct weir_wait *wait) {
  struct runner runner = {.worker = worker, .wait = wait};
  uint64_t deadline = 0;
  while (atomic_load(wait->status) > 0) {
    uint64_t open = weir_jobs_for(&worker->pool->jobs, worker->unit, NULL);
    enum outcome outcome = open ? run_next_job(&runner) : NO_JOB;
    if (outcome == RAN) {
      deadline = 0;
      continue;
    }
    uint64_t now = weir_now_ns();
    deadline = deadline ? deadline : now + WEIR_SPIN_NS;
    bool others_wait =
        open && (weir_jobs_for(&worker->pool->jobs, worker->unit, NULL) &
                 ~weir_jobs_for(&worker->pool->jobs, worker->unit, wait->work->owner));
    if (outcome == PREEMPTED || others_wait || now > deadline)
      return atomic_load(wait->status) <= 0;
    weir_relax();
  }
  return true;
}

void weir_pool_help(const struct weir_wait *wait) {
  struct weir_pool *pool = atomic_load(&current);
  if (!pool)
    return;
  WEIR_DEFER_CANCELLATION();
  if (own_worker) {
    /* A callback or a native kernel waits. Its unit may be the only one, so it does any job. */
    struct runner runner = {.worker = own_worker, .wait = wait, .runs_any_job = true};
    while (atomic_load(wait->status) > 0 && run_next_job(&runner) != NO_JOB)
      continue;
    if (atomic_load(wait->status) > 0)
      wake_for_jobs(pool, atomic_load(&pool->jobs.open), true);
    return;
  }
  struct weir_worker *worker = worker_here(pool);
  bool is_over = false;
  if (weir_stack_is_deep() && (weir_change_state(worker, WEIR_IDLE, WEIR_LENT) ||
                               weir_change_state(worker, WEIR_SEARCHING, WEIR_LENT))) {
    own_worker = worker;
    is_over = help_for(worker, wait);
    own_worker = NULL;
    atomic_store(&worker->state, WEIR_IDLE);
  } else {
    atomic_store(&worker->must_yield, true);
  }
  if (!is_over)
    cancel_reservation(pool);
  else if (atomic_load(&pool->jobs.open))
    reserve(worker);
  wake_for_jobs(pool, atomic_load(&pool->jobs.open), !is_over);
}

void weir_pool_flush(bool is_urgent) {
  struct weir_pool *pool = atomic_load(&current);
  if (!pool)
    return;
  for (uint64_t open = atomic_load(&pool->jobs.open); open; open &= open - 1) {
    const struct weir_job *job = &pool->jobs.table[__builtin_ctzll(open)];
    bool is_small = !atomic_load(&job->demand);
    if (is_small && !is_urgent)
      continue;
    /* Where other workers share the job, the reserved unit can wait for its next poll. */
    if (atomic_load(&job->end_unit) - atomic_load(&job->first_unit) == 1)
      cancel_reservation(pool);
    if (is_small && atomic_load(&job->members) == 1)
      wake_workers(pool, job, 1);
  }
}
