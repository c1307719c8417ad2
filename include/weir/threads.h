/* Running a kernel that was compiled ahead of time on the threads of the caller's pool. Every
 * header that weircc writes holds a copy of this file. It is valid C99 and C++, with GCC's atomics.
 */
#ifndef WEIR_THREADS_H
#define WEIR_THREADS_H

#include <weir/range.h>

struct weir_thread_pool {
  /* The number of threads that may work on one launch. */
  unsigned count;
  /* Calls work(job) up to `count` times, on any threads, at once or in turn, and returns when all
   * those calls have. A call takes work-groups until none is left. */
  void (*run)(void *context, unsigned count, void (*work)(void *job), void *job);
  void *context;
};

/* What the threads of one launch share. */
struct weir_shared_launch {
  const struct weir_code *code;
  const struct weir_launch *launch;
  uint64_t threads;
  uint64_t next;
  int error;
};

/* Guided self-scheduling: claims shrink as the work runs out, but always fill a vector. Returns the
 * number of groups claimed. */
static inline uint64_t weir_claim_groups(struct weir_shared_launch *shared, uint64_t *first) {
  uint64_t groups = weir_launch_groups(shared->launch);
  uint64_t width = shared->launch->local_size[0];
  uint64_t least = (shared->code->items_at_once + width - 1) / width;
  *first = __atomic_load_n(&shared->next, __ATOMIC_RELAXED);
  while (*first < groups) {
    uint64_t left = groups - *first;
    uint64_t count = weir_align_up(left / (2 * shared->threads) + 1, least);
    count = count < left ? count : left;
    if (__atomic_compare_exchange_n(&shared->next, first, *first + count, 1, __ATOMIC_RELAXED,
                                    __ATOMIC_RELAXED))
      return count;
  }
  return 0;
}

/* A thread that gets no memory leaves its part to the others. */
static inline void weir_work_on_launch(void *job) {
  struct weir_shared_launch *shared = (struct weir_shared_launch *)job;
  void *scratch = malloc(weir_launch_scratch(shared->launch));
  for (uint64_t first, count; scratch && (count = weir_claim_groups(shared, &first)) != 0;) {
    int error = weir_launch_range(shared->code, shared->launch, scratch, first, first + count);
    if (error)
      __atomic_store_n(&shared->error, error, __ATOMIC_RELAXED);
  }
  free(scratch);
}

static inline int weir_launch_shared(const struct weir_code *code, const struct weir_launch *launch,
                                     const struct weir_thread_pool *pool) {
  uint64_t groups = weir_launch_groups(launch);
  if (!pool || !pool->run || pool->count == 0)
    return EINVAL;
  struct weir_shared_launch shared = {code, launch, pool->count < groups ? pool->count : groups, 0,
                                      0};
  if (shared.threads > 1)
    pool->run(pool->context, (unsigned)shared.threads, weir_work_on_launch, &shared);
  if (shared.next < groups)
    weir_work_on_launch(&shared);
  return shared.next < groups ? ENOMEM : shared.error;
}

#endif
