/* Seats, workers and guests.
 *
 * An application thread that submits work will most likely wait for it next. So its unit is
 * reserved: that worker is not woken, but naps, and steps in if work is still open after a nap.
 *
 * No wake-up is lost: whoever opens a post then looks at the units, and whoever frees a unit or
 * stops looking then looks at the posts. */
#include "scheduler/pool.h"

#include "locks.h"
#include "scheduler/jobs.h"
#include "scheduler/thread.h"
#include "waiting.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>

enum {
  NO_SEAT = -1,
  /* A thread wakes at most this many workers, and those wake the rest. */
  FAN_OUT = 4,
  NAP_NS = 1000000,
  /* Each look interrupts a guest, so they are rarer while one is at work. */
  LONG_NAP_NS = 4000000,
  /* A worker stops napping when its unit has not been reserved anew for this many naps. */
  NAPS = 16,
  /* Exit waits at most this many naps for workers to start. */
  EXIT_NAPS = 1000,
};

enum unit_state {
  FREE,    /* its worker sleeps, naps or has not started */
  LOOKING, /* its worker spins, or is waking */
  WORKING,
  GUEST,
};

struct unit {
  _Alignas(WEIR_CACHE_LINE) atomic_int state;
  atomic_int bell; /* the worker sleeps on this */
  atomic_int naps_left;
  /* An application thread waits on this unit's CPU, so the worker must not spin when it is done. */
  atomic_bool wanted;
  atomic_bool started;
  unsigned index;
  atomic_uint last_post;
  struct pool *pool;
};

struct pool {
  struct weir_board board;
  const struct weir_topology *topology;
  atomic_int reserved;
  atomic_int starting; /* workers that were created and do not run yet */
  atomic_bool is_exiting;
  uint16_t unit_of_cpu[CPU_SETSIZE];
  struct unit units[];
};

static struct pool *_Atomic current;
/* The unit that this thread holds, as its worker or as a guest. */
static _Thread_local struct unit *own_unit;

static void *run_worker(void *argument);

static struct pool *create_pool(void) {
  const struct weir_topology *topology = weir_topology();
  if (!topology)
    return NULL;
  size_t size = sizeof(struct pool) + topology->unit_count * sizeof(struct unit);
  struct pool *pool = aligned_alloc(WEIR_CACHE_LINE, size);
  if (!pool)
    return NULL;
  memset(pool, 0, size);
  if (!weir_board_init(&pool->board, topology->unit_count)) {
    free(pool);
    return NULL;
  }
  pool->topology = topology;
  pool->reserved = NO_SEAT;
  for (unsigned index = 0; index < topology->unit_count; index++) {
    pool->units[index].index = index;
    pool->units[index].pool = pool;
    for (int cpu = 0; cpu < CPU_SETSIZE; cpu++)
      if (CPU_ISSET(cpu, &topology->units[index].cpus))
        pool->unit_of_cpu[cpu] = (uint16_t)index;
  }
  return pool;
}

static struct pool *get_pool(void) {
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
  own_unit = NULL;
}

static struct unit *unit_here(struct pool *pool) {
  return &pool->units[pool->unit_of_cpu[(unsigned)sched_getcpu() % CPU_SETSIZE]];
}

static bool change_state(struct unit *unit, int from, enum unit_state to) {
  return atomic_compare_exchange_strong(&unit->state, &from, to);
}

static bool start_worker(struct unit *unit) {
  struct pool *pool = unit->pool;
  atomic_fetch_add(&pool->starting, 1);
  if (!atomic_load(&pool->is_exiting) &&
      weir_start_thread(run_worker, unit, pool->topology, unit->index))
    return true;
  atomic_fetch_sub(&pool->starting, 1);
  return false;
}

/* No thread is half started when the process ends: a leak checker would report what the C library
 * has allocated for it. Waiting here and not in start_worker costs launches nothing, and also
 * covers the workers that other workers start. */
__attribute__((destructor)) static void settle_workers(void) {
  struct pool *pool = atomic_load(&current);
  if (!pool)
    return;
  atomic_store(&pool->is_exiting, true);
  for (int nap = 0; nap < EXIT_NAPS && atomic_load(&pool->starting) > 0; nap++)
    nanosleep(&(struct timespec){.tv_nsec = NAP_NS}, NULL);
}

/* Makes the unit's worker look at its unit. Fails if no thread can be started for it. */
static bool ring(struct unit *unit) {
  if (atomic_load(&unit->started) || atomic_exchange(&unit->started, true)) {
    atomic_fetch_add(&unit->bell, 1);
    weir_wake_sleepers(&unit->bell);
    return true;
  }
  if (start_worker(unit))
    return true;
  atomic_store(&unit->started, false);
  return false;
}

/* Does one post's work, if there is any for this unit. A guest passes what it waits for. */
static bool serve(struct unit *unit, const void *owner, const atomic_int *status);

/* A unit that cannot have a worker is served by the thread that needs it. */
static void stand_in(struct unit *unit) {
  static _Thread_local bool standing_in;
  change_state(unit, LOOKING, FREE);
  if (standing_in)
    return;
  standing_in = true;
  while (serve(unit, NULL, NULL)) {
  }
  standing_in = false;
}

static bool wake(struct unit *unit) {
  if (!change_state(unit, FREE, LOOKING))
    return false;
  if (!ring(unit))
    stand_in(unit);
  return true;
}

/* Sees to it that `wanted` workers come to a post, or enough of them to fetch the rest. */
static void recruit(struct pool *pool, const struct weir_post *post, int wanted) {
  unsigned first = atomic_load(&post->audience.first_unit);
  unsigned end = atomic_load(&post->audience.end_unit);
  for (unsigned index = first; index < end && wanted > 0; index++)
    wanted -= atomic_load(&pool->units[index].state) == LOOKING;
  wanted = wanted < FAN_OUT ? wanted : FAN_OUT;
  int reserved = atomic_load(&pool->reserved);
  for (unsigned index = first; index < end && wanted > 0; index++)
    if ((int)index != reserved && atomic_load(&pool->units[index].state) == FREE)
      wanted -= wake(&pool->units[index]);
}

static void recruit_for_posts(struct pool *pool, uint64_t posts) {
  for (; posts; posts &= posts - 1) {
    const struct weir_post *post = &pool->board.posts[__builtin_ctzll(posts)];
    int working = (int)atomic_load(&post->members) - 1;
    int missing = (int)atomic_load(&post->audience.width) - working;
    recruit(pool, post, missing > 0 ? missing : 1);
  }
}

static void wake_if_needed(struct unit *unit) {
  if (weir_board_offers(&unit->pool->board, unit->index, NULL))
    wake(unit);
}

static void cancel_reservation(struct pool *pool) {
  int reserved = atomic_exchange(&pool->reserved, NO_SEAT);
  if (reserved != NO_SEAT)
    wake_if_needed(&pool->units[reserved]);
}

/* Keeps the unit for the calling application thread. */
static void reserve(struct unit *unit) {
  struct pool *pool = unit->pool;
  if (atomic_load(&pool->reserved) != (int)unit->index) {
    int before = atomic_exchange(&pool->reserved, (int)unit->index);
    if (before != NO_SEAT && before != (int)unit->index)
      wake_if_needed(&pool->units[before]);
  }
  change_state(unit, LOOKING, FREE);
  if (atomic_exchange(&unit->naps_left, NAPS) <= 0 && !ring(unit)) {
    atomic_store(&unit->naps_left, 0);
    cancel_reservation(pool);
  }
}

/* Takes posts in turn, so that a busy queue cannot starve another. */
static unsigned next_post(struct unit *unit, uint64_t offers) {
  uint64_t later = offers & (~UINT64_C(1) << atomic_load(&unit->last_post));
  return (unsigned)__builtin_ctzll(later ? later : offers);
}

static bool serve(struct unit *unit, const void *owner, const atomic_int *status) {
  struct pool *pool = unit->pool;
  uint64_t offers = weir_board_offers(&pool->board, unit->index, owner);
  if (!offers)
    return false;
  unsigned index = next_post(unit, offers);
  struct weir_post *post = &pool->board.posts[index];
  if (!weir_board_join(post))
    return true;
  atomic_store_explicit(&unit->last_post, index, memory_order_relaxed);
  /* Whoever posted other work may have counted on this thread. */
  recruit_for_posts(pool, atomic_load(&pool->board.open) & ~(UINT64_C(1) << index));
  if (weir_post_is_for(post, unit->index, owner) && (!status || atomic_load(status) > 0))
    weir_board_work(&pool->board, post, unit->index);
  struct weir_work *done = weir_board_leave(&pool->board, post);
  if (done) {
    if (weir_board_post(&pool->board, NULL))
      recruit_for_posts(pool, atomic_load(&pool->board.open));
    done->finish(done);
  }
  return true;
}

/* Returns once the unit is LOOKING. */
static void doze(struct unit *unit) {
  struct pool *pool = unit->pool;
  for (;;) {
    int bell = atomic_load(&unit->bell);
    int state = atomic_load(&unit->state);
    if (state == LOOKING)
      return;
    const struct timespec nap = {.tv_nsec = state == GUEST ? LONG_NAP_NS : NAP_NS};
    bool napping = atomic_load(&unit->naps_left) > 0;
    weir_sleep_on(&unit->bell, bell, napping ? &nap : NULL);
    if (!napping || atomic_load(&unit->bell) != bell)
      continue;
    bool expired = atomic_fetch_sub(&unit->naps_left, 1) <= 1;
    int reserved = (int)unit->index;
    if (expired)
      atomic_compare_exchange_strong(&pool->reserved, &reserved, NO_SEAT);
    if (weir_board_offers(&pool->board, unit->index, NULL))
      change_state(unit, FREE, LOOKING);
  }
}

/* Spins until there is work. Fails if none comes, or if the unit is taken meanwhile. */
static bool look(struct unit *unit) {
  struct weir_board *board = &unit->pool->board;
  uint64_t deadline = weir_now_ns() + WEIR_SPIN_NS;
  while (atomic_load(&unit->state) == LOOKING) {
    if (weir_board_offers(board, unit->index, NULL))
      return change_state(unit, LOOKING, WORKING);
    if (atomic_load(&unit->wanted) || weir_now_ns() > deadline) {
      atomic_store(&unit->wanted, false);
      return change_state(unit, LOOKING, FREE) && weir_board_offers(board, unit->index, NULL) &&
             change_state(unit, FREE, WORKING);
    }
    weir_relax();
  }
  return false;
}

static void *run_worker(void *argument) {
  struct unit *unit = argument;
  struct pool *pool = unit->pool;
  own_unit = unit;
  atomic_fetch_sub(&pool->starting, 1);
  for (;;) {
    doze(unit);
    for (bool woken = true; look(unit); woken = false) {
      if (woken)
        recruit_for_posts(pool, weir_board_offers(&pool->board, unit->index, NULL));
      while (serve(unit, NULL, NULL)) {
      }
      atomic_store(&unit->state, LOOKING);
    }
  }
  return NULL;
}

bool weir_pool_submit(struct weir_work *work) {
  struct pool *pool = get_pool();
  if (!pool)
    return false;
  const struct weir_post *post = weir_board_post(&pool->board, work);
  if (!post)
    return true;
  if (!own_unit)
    reserve(unit_here(pool));
  /* A thread with a unit comes to the post itself, or recruits when it turns to something else. */
  bool comes = own_unit && weir_post_is_for(post, own_unit->index, NULL);
  recruit(pool, post, (int)atomic_load(&post->audience.width) - comes);
  return true;
}

/* Returns whether the wait is over. */
static bool work_as_guest(struct unit *unit, const void *owner, const atomic_int *status) {
  uint64_t deadline = 0;
  while (atomic_load(status) > 0) {
    if (serve(unit, owner, status)) {
      deadline = 0;
      continue;
    }
    uint64_t now = weir_now_ns();
    deadline = deadline ? deadline : now + WEIR_SPIN_NS;
    struct weir_board *board = &unit->pool->board;
    bool others_wait = weir_board_offers(board, unit->index, NULL) &&
                       !weir_board_offers(board, unit->index, owner);
    if (now > deadline || others_wait)
      return false;
    weir_relax();
  }
  return true;
}

void weir_pool_help(const void *owner, const atomic_int *status) {
  struct pool *pool = atomic_load(&current);
  if (!pool)
    return;
  if (own_unit) {
    /* A callback or a native kernel waits. Its unit may be the only one, so it does what is open.
     */
    while (atomic_load(status) > 0 && serve(own_unit, NULL, status)) {
    }
    return;
  }
  struct unit *unit = unit_here(pool);
  bool over = false;
  if (weir_stack_is_deep() &&
      (change_state(unit, FREE, GUEST) || change_state(unit, LOOKING, GUEST))) {
    own_unit = unit;
    over = work_as_guest(unit, owner, status);
    own_unit = NULL;
    atomic_store(&unit->state, FREE);
  } else {
    atomic_store(&unit->wanted, true);
  }
  if (!over)
    cancel_reservation(pool);
  else if (atomic_load(&pool->board.open))
    reserve(unit);
  recruit_for_posts(pool, atomic_load(&pool->board.open));
}

void weir_pool_flush(void) {
  struct pool *pool = atomic_load(&current);
  if (!pool)
    return;
  /* Where other workers share the post, the reserved unit can wait for the end of its nap. */
  for (uint64_t open = atomic_load(&pool->board.open); open; open &= open - 1) {
    const struct weir_audience *audience = &pool->board.posts[__builtin_ctzll(open)].audience;
    if (atomic_load(&audience->end_unit) - atomic_load(&audience->first_unit) == 1)
      cancel_reservation(pool);
  }
}
