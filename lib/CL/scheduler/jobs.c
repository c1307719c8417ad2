/* Jobs, and how they are divided: by guided self-scheduling within each partition (Polychronopoulos
 * and Kuck, 1987), with chunks that the clock keeps short enough for time slicing. */
#include "scheduler/jobs.h"

#include "locks.h"
#include "waiting.h"

#include <stdlib.h>

enum {
  /* Another thread pays off for each such share of the work. */
  THREAD_SHARE_NS = 4000,
  /* A claim costs about a cache miss, so it should yield this much work. */
  LEAST_CHUNK_NS = 1500,
  MOST_CHUNK_NS = 500000,
  /* A chunk is this part of what is left in a partition: long runs first, fine balance last. */
  CHUNK_DIVISOR = 4,
  /* The estimate may be far off, so a thread starts with one grain, and goes up by this factor. */
  CHUNK_GROWTH = 16,
};

static uint64_t smaller(uint64_t a, uint64_t b) {
  return a < b ? a : b;
}

static uint64_t bit_of(const struct weir_jobs *jobs, const struct weir_job *job) {
  return UINT64_C(1) << (job - jobs->table);
}

bool weir_jobs_init(struct weir_jobs *jobs, unsigned unit_count) {
  struct weir_partition *partitions =
      aligned_alloc(WEIR_CACHE_LINE, sizeof *partitions * unit_count * WEIR_JOBS);
  if (!partitions)
    return false;
  jobs->unit_count = unit_count;
  for (size_t index = 0; index < WEIR_JOBS; index++)
    jobs->table[index].partitions = partitions + index * unit_count;
  return true;
}

static struct weir_job *take_free_job(struct weir_jobs *jobs) {
  uint64_t taken = atomic_load(&jobs->taken);
  while (~taken) {
    int index = __builtin_ctzll(~taken);
    if (atomic_compare_exchange_weak(&jobs->taken, &taken, taken | UINT64_C(1) << index))
      return &jobs->table[index];
  }
  return NULL;
}

/* A sub-device made before a fork may name units that the child lacks. */
static struct weir_unit_range units_of(const struct weir_jobs *jobs, const struct weir_work *work) {
  if (work->units.count && work->units.first + work->units.count <= jobs->unit_count)
    return work->units;
  return (struct weir_unit_range){0, jobs->unit_count};
}

static void publish(struct weir_jobs *jobs, struct weir_job *job, struct weir_work *work) {
  struct weir_unit_range units = units_of(jobs, work);
  uint64_t grains = (work->iterations - 1) / work->grain + 1;
  bool is_small = work->expected_ns < WEIR_SMALL_WORK_NS;
  job->parallelism = (unsigned)smaller(units.count, grains);
  unsigned count =
      is_small ? 1 : (unsigned)smaller(job->parallelism, work->expected_ns / THREAD_SHARE_NS + 1);
  uint64_t start = 0;
  for (unsigned index = 0; index < count; index++) {
    atomic_store_explicit(&job->partitions[index].next, start, memory_order_relaxed);
    start += grains / count + (index < grains % count);
    job->partitions[index].end = start;
  }
  job->work = work;
  job->partition_count = count;
  job->least_chunk = grains / (work->expected_ns / LEAST_CHUNK_NS + 1) + 1;
  atomic_store_explicit(&job->started_ns, 0, memory_order_relaxed);
  atomic_store_explicit(&job->first_unit, units.first, memory_order_relaxed);
  atomic_store_explicit(&job->end_unit, units.first + units.count, memory_order_relaxed);
  atomic_store_explicit(&job->demand, is_small ? 0 : count, memory_order_relaxed);
  atomic_store_explicit(&job->owner, work->owner, memory_order_relaxed);
  atomic_store_explicit(&job->members, 1, memory_order_release);
  atomic_fetch_or(&jobs->open, bit_of(jobs, job));
}

static struct weir_job *open_from_backlog(struct weir_jobs *jobs) {
  weir_lock(WEIR_LOCK_POOL);
  struct weir_work *work = atomic_load(&jobs->backlog);
  struct weir_job *job = work ? take_free_job(jobs) : NULL;
  if (job)
    atomic_store(&jobs->backlog, work->next);
  weir_unlock(WEIR_LOCK_POOL);
  if (job)
    publish(jobs, job, work);
  return job;
}

struct weir_job *weir_open_job(struct weir_jobs *jobs, struct weir_work *work) {
  if (work) {
    struct weir_job *job = atomic_load(&jobs->backlog) ? NULL : take_free_job(jobs);
    if (job) {
      publish(jobs, job, work);
      return job;
    }
    work->next = NULL;
    weir_lock(WEIR_LOCK_POOL);
    if (atomic_load(&jobs->backlog))
      jobs->backlog_end->next = work;
    else
      atomic_store(&jobs->backlog, work);
    jobs->backlog_end = work;
    weir_unlock(WEIR_LOCK_POOL);
  }
  return atomic_load(&jobs->backlog) ? open_from_backlog(jobs) : NULL;
}

bool weir_job_is_for(const struct weir_job *job, unsigned unit, const void *owner) {
  return unit >= atomic_load(&job->first_unit) && unit < atomic_load(&job->end_unit) &&
         (!owner || owner == atomic_load(&job->owner));
}

uint64_t weir_jobs_for(struct weir_jobs *jobs, unsigned unit, const void *owner) {
  uint64_t found = 0;
  for (uint64_t open = atomic_load(&jobs->open); open; open &= open - 1) {
    int index = __builtin_ctzll(open);
    if (weir_job_is_for(&jobs->table[index], unit, owner))
      found |= UINT64_C(1) << index;
  }
  return found;
}

bool weir_join_job(struct weir_job *job) {
  unsigned members = atomic_load(&job->members);
  while (members)
    if (atomic_compare_exchange_weak(&job->members, &members, members + 1))
      return true;
  return false;
}

/* Once the last grain is claimed, other threads must stop coming. */
static void close_job(struct weir_jobs *jobs, struct weir_job *job) {
  uint64_t bit = bit_of(jobs, job);
  if ((atomic_load(&jobs->open) & bit) && (atomic_fetch_and(&jobs->open, ~bit) & bit))
    atomic_fetch_sub(&job->members, 1);
}

static bool all_claimed(const struct weir_job *job) {
  for (unsigned index = 0; index < job->partition_count; index++)
    if (atomic_load(&job->partitions[index].next) < job->partitions[index].end)
      return false;
  return true;
}

struct chunk {
  uint64_t first;
  uint64_t end;
};

static bool claim(const struct weir_job *job, struct weir_partition *partition, uint64_t most,
                  struct chunk *chunk) {
  chunk->first = atomic_load_explicit(&partition->next, memory_order_relaxed);
  do {
    if (chunk->first >= partition->end)
      return false;
    uint64_t left = partition->end - chunk->first;
    uint64_t share = left / CHUNK_DIVISOR;
    share = share > job->least_chunk ? share : job->least_chunk;
    chunk->end = chunk->first + smaller(smaller(share, most), left);
  } while (!atomic_compare_exchange_weak(&partition->next, &chunk->first, chunk->end));
  return true;
}

/* Returns the most grains that the next chunk may have. */
static uint64_t run_chunk(struct weir_work *work, struct chunk chunk, struct weir_slice *slice) {
  uint64_t started = slice->now_ns;
  work->run(work, chunk.first * work->grain, smaller(chunk.end * work->grain, work->iterations));
  slice->now_ns = weir_now_ns();
  uint64_t took = slice->now_ns - started;
  uint64_t grains = chunk.end - chunk.first;
  return took < MOST_CHUNK_NS / CHUNK_GROWTH ? grains * CHUNK_GROWTH
                                             : grains * MOST_CHUNK_NS / took + 1;
}

bool weir_run_job(struct weir_jobs *jobs, struct weir_job *job, unsigned unit,
                  struct weir_slice *slice) {
  unsigned home = unit - atomic_load(&job->first_unit);
  uint64_t started = slice->now_ns;
  uint64_t most = 1;
  bool is_preempted = false;
  for (unsigned step = 0; step < job->partition_count && !is_preempted; step++) {
    struct weir_partition *partition = &job->partitions[(home + step) % job->partition_count];
    struct chunk chunk;
    while (!is_preempted && claim(job, partition, most, &chunk)) {
      if (chunk.end == partition->end && all_claimed(job))
        close_job(jobs, job);
      most = run_chunk(job->work, chunk, slice);
      is_preempted =
          slice->now_ns >= slice->end_ns && (weir_jobs_for(jobs, unit, NULL) & ~bit_of(jobs, job));
    }
  }
  if (!is_preempted)
    close_job(jobs, job);
  atomic_fetch_add_explicit(&job->work->busy_ns, slice->now_ns - started, memory_order_relaxed);
  return !is_preempted;
}

struct weir_work *weir_leave_job(struct weir_jobs *jobs, struct weir_job *job) {
  if (atomic_fetch_sub(&job->members, 1) != 1)
    return NULL;
  struct weir_work *work = job->work;
  atomic_fetch_and(&jobs->taken, ~bit_of(jobs, job));
  return work;
}
