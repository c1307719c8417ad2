/* The table of jobs: work that is ready, from which threads claim chunks without a lock.
 *
 * A job is cut into one partition for each thread. A compute unit starts on the same partition at
 * every launch, and then steals from the others. Jobs are never freed, so a thread may look at one
 * that is just ending. tests/models/jobs.pml checks the memory orders. */
#ifndef WEIR_JOBS_H
#define WEIR_JOBS_H

#include "scheduler/pool.h"

enum {
  WEIR_JOBS = 64,
  WEIR_CACHE_LINE = 64
};

/* In grains. */
struct weir_partition {
  _Alignas(WEIR_CACHE_LINE) _Atomic uint64_t next;
  uint64_t end;
};

struct weir_job {
  /* The threads that have joined, and one more while the job is open. */
  _Alignas(WEIR_CACHE_LINE) atomic_uint members;
  /* These may be read without joining, as hints. */
  atomic_uint first_unit;
  atomic_uint end_unit;
  atomic_uint demand; /* the threads that are worth waking: 0 for small work */
  const void *_Atomic owner;
  /* These are for members. */
  struct weir_work *work;
  _Atomic uint64_t started_ns;
  uint64_t least_chunk;
  unsigned parallelism; /* the most threads that it could use */
  unsigned partition_count;
  struct weir_partition *partitions;
};

struct weir_jobs {
  /* A bit for each job that has grains left to claim. Idle threads spin on this. */
  _Alignas(WEIR_CACHE_LINE) _Atomic uint64_t open;
  _Alignas(WEIR_CACHE_LINE) _Atomic uint64_t taken;
  unsigned unit_count;
  /* Work that found no free job, the oldest first. It changes under WEIR_LOCK_POOL. */
  struct weir_work *_Atomic backlog;
  struct weir_work *backlog_end;
  struct weir_job table[WEIR_JOBS];
};

bool weir_jobs_init(struct weir_jobs *jobs, unsigned unit_count);

/* Opens a job for the oldest work that lacks one, `work` (which may be NULL) being the newest.
 * Returns the job, or NULL if it opened none. */
struct weir_job *weir_open_job(struct weir_jobs *jobs, struct weir_work *work);

/* The open jobs that are for this unit and, unless it is NULL, this owner, as bits. */
uint64_t weir_jobs_for(struct weir_jobs *jobs, unsigned unit, const void *owner);
bool weir_job_is_for(const struct weir_job *job, unsigned unit, const void *owner);

/* While a thread is a member of a job, its work stays there and does not finish. */
bool weir_join_job(struct weir_job *job);

/* A thread's time slice. Once it is over, the thread turns to another job if there is one. */
struct weir_slice {
  uint64_t now_ns; /* the thread's last look at the clock */
  uint64_t end_ns;
};

/* Runs chunks until none is left to claim. Returns false if it was preempted first. */
bool weir_run_job(struct weir_jobs *jobs, struct weir_job *job, unsigned unit,
                  struct weir_slice *slice);

/* Returns the work if the caller was its last member, and so must finish it. The job is then free
 * for work from the backlog. */
struct weir_work *weir_leave_job(struct weir_jobs *jobs, struct weir_job *job);

#endif
