/* Seats, workers and guests.
 *
 * An application thread that submits work will most likely wait for it next. So its seat is
 * reserved: that worker is not woken, but naps, and steps in if work is still open after a nap.
 *
 * No wake-up is lost: whoever opens a post then looks at the seats, and whoever frees a seat or
 * stops looking then looks at the posts. */
#include "scheduler/pool.h"

#include "locks.h"
#include "scheduler/board.h"
#include "scheduler/thread.h"
#include "scheduler/waiting.h"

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
  /* A worker stops napping when its seat has not been reserved anew for this many naps. */
  NAPS = 16,
  /* Exit waits at most this many naps for workers to start. */
  EXIT_NAPS = 1000,
};

enum seat_state {
  FREE,    /* its worker sleeps, naps or has not started */
  LOOKING, /* its worker spins, or is waking */
  WORKING,
  GUEST,
};

struct seat {
  _Alignas(WEIR_CACHE_LINE) atomic_int state;
  atomic_int bell; /* the worker sleeps on this */
  atomic_int naps_left;
  /* An application thread waits on this seat's CPU, so the worker must not spin when it is done. */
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
  uint16_t seat_of_cpu[CPU_SETSIZE];
  struct seat seats[];
};

static struct pool *_Atomic current;
/* The seat that this thread holds, as its worker or as a guest. */
static _Thread_local struct seat *own_seat;

static void *run_worker(void *argument);

static struct pool *create_pool(void) {
  const struct weir_topology *topology = weir_topology();
  if (!topology)
    return NULL;
  size_t size = sizeof(struct pool) + topology->seat_count * sizeof(struct seat);
  struct pool *pool = aligned_alloc(WEIR_CACHE_LINE, size);
  if (!pool)
    return NULL;
  memset(pool, 0, size);
  if (!weir_board_init(&pool->board, topology->seat_count)) {
    free(pool);
    return NULL;
  }
  pool->topology = topology;
  pool->reserved = NO_SEAT;
  for (unsigned index = 0; index < topology->seat_count; index++) {
    pool->seats[index].index = index;
    pool->seats[index].pool = pool;
    for (int cpu = 0; cpu < CPU_SETSIZE; cpu++)
      if (CPU_ISSET(cpu, &topology->seats[index].cpus))
        pool->seat_of_cpu[cpu] = (uint16_t)index;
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
  own_seat = NULL;
}

static struct seat *seat_here(struct pool *pool) {
  return &pool->seats[pool->seat_of_cpu[(unsigned)sched_getcpu() % CPU_SETSIZE]];
}

static bool change_state(struct seat *seat, int from, enum seat_state to) {
  return atomic_compare_exchange_strong(&seat->state, &from, to);
}

static bool start_worker(struct seat *seat) {
  struct pool *pool = seat->pool;
  atomic_fetch_add(&pool->starting, 1);
  if (!atomic_load(&pool->is_exiting) &&
      weir_start_thread(run_worker, seat, pool->topology, seat->index))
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

/* Makes the seat's worker look at its seat. Fails if no thread can be started for it. */
static bool ring(struct seat *seat) {
  if (atomic_load(&seat->started) || atomic_exchange(&seat->started, true)) {
    atomic_fetch_add(&seat->bell, 1);
    weir_wake_sleepers(&seat->bell);
    return true;
  }
  if (start_worker(seat))
    return true;
  atomic_store(&seat->started, false);
  return false;
}

/* Does one post's work, if there is any for this seat. A guest passes what it waits for. */
static bool serve(struct seat *seat, const void *owner, const atomic_int *status);

/* A seat that cannot have a worker is served by the thread that needs it. */
static void stand_in(struct seat *seat) {
  static _Thread_local bool standing_in;
  change_state(seat, LOOKING, FREE);
  if (standing_in)
    return;
  standing_in = true;
  while (serve(seat, NULL, NULL)) {
  }
  standing_in = false;
}

static bool wake(struct seat *seat) {
  if (!change_state(seat, FREE, LOOKING))
    return false;
  if (!ring(seat))
    stand_in(seat);
  return true;
}

/* Sees to it that `wanted` workers come to a post, or enough of them to fetch the rest. */
static void recruit(struct pool *pool, const struct weir_post *post, int wanted) {
  unsigned first = atomic_load(&post->audience.first_seat);
  unsigned end = atomic_load(&post->audience.end_seat);
  for (unsigned index = first; index < end && wanted > 0; index++)
    wanted -= atomic_load(&pool->seats[index].state) == LOOKING;
  wanted = wanted < FAN_OUT ? wanted : FAN_OUT;
  int reserved = atomic_load(&pool->reserved);
  for (unsigned index = first; index < end && wanted > 0; index++)
    if ((int)index != reserved && atomic_load(&pool->seats[index].state) == FREE)
      wanted -= wake(&pool->seats[index]);
}

static void recruit_for_posts(struct pool *pool, uint64_t posts) {
  for (; posts; posts &= posts - 1) {
    const struct weir_post *post = &pool->board.posts[__builtin_ctzll(posts)];
    int working = (int)atomic_load(&post->members) - 1;
    int missing = (int)atomic_load(&post->audience.width) - working;
    recruit(pool, post, missing > 0 ? missing : 1);
  }
}

static void wake_if_needed(struct seat *seat) {
  if (weir_board_offers(&seat->pool->board, seat->index, NULL))
    wake(seat);
}

static void cancel_reservation(struct pool *pool) {
  int reserved = atomic_exchange(&pool->reserved, NO_SEAT);
  if (reserved != NO_SEAT)
    wake_if_needed(&pool->seats[reserved]);
}

/* Keeps the seat for the calling application thread. */
static void reserve(struct seat *seat) {
  struct pool *pool = seat->pool;
  if (atomic_load(&pool->reserved) != (int)seat->index) {
    int before = atomic_exchange(&pool->reserved, (int)seat->index);
    if (before != NO_SEAT && before != (int)seat->index)
      wake_if_needed(&pool->seats[before]);
  }
  change_state(seat, LOOKING, FREE);
  if (atomic_exchange(&seat->naps_left, NAPS) <= 0 && !ring(seat)) {
    atomic_store(&seat->naps_left, 0);
    cancel_reservation(pool);
  }
}

/* Takes posts in turn, so that a busy queue cannot starve another. */
static unsigned next_post(struct seat *seat, uint64_t offers) {
  uint64_t later = offers & (~UINT64_C(1) << atomic_load(&seat->last_post));
  return (unsigned)__builtin_ctzll(later ? later : offers);
}

static bool serve(struct seat *seat, const void *owner, const atomic_int *status) {
  struct pool *pool = seat->pool;
  uint64_t offers = weir_board_offers(&pool->board, seat->index, owner);
  if (!offers)
    return false;
  unsigned index = next_post(seat, offers);
  struct weir_post *post = &pool->board.posts[index];
  if (!weir_board_join(post))
    return true;
  atomic_store_explicit(&seat->last_post, index, memory_order_relaxed);
  /* Whoever posted other work may have counted on this thread. */
  recruit_for_posts(pool, atomic_load(&pool->board.open) & ~(UINT64_C(1) << index));
  if (weir_post_is_for(post, seat->index, owner) && (!status || atomic_load(status) > 0))
    weir_board_work(&pool->board, post, seat->index);
  struct weir_work *done = weir_board_leave(&pool->board, post);
  if (done) {
    if (weir_board_post(&pool->board, NULL))
      recruit_for_posts(pool, atomic_load(&pool->board.open));
    done->finish(done);
  }
  return true;
}

/* Returns once the seat is LOOKING. */
static void doze(struct seat *seat) {
  struct pool *pool = seat->pool;
  for (;;) {
    int bell = atomic_load(&seat->bell);
    int state = atomic_load(&seat->state);
    if (state == LOOKING)
      return;
    const struct timespec nap = {.tv_nsec = state == GUEST ? LONG_NAP_NS : NAP_NS};
    bool napping = atomic_load(&seat->naps_left) > 0;
    weir_sleep_on(&seat->bell, bell, napping ? &nap : NULL);
    if (!napping || atomic_load(&seat->bell) != bell)
      continue;
    bool expired = atomic_fetch_sub(&seat->naps_left, 1) <= 1;
    int reserved = (int)seat->index;
    if (expired)
      atomic_compare_exchange_strong(&pool->reserved, &reserved, NO_SEAT);
    if (weir_board_offers(&pool->board, seat->index, NULL))
      change_state(seat, FREE, LOOKING);
  }
}

/* Spins until there is work. Fails if none comes, or if the seat is taken meanwhile. */
static bool look(struct seat *seat) {
  struct weir_board *board = &seat->pool->board;
  uint64_t deadline = weir_now_ns() + WEIR_SPIN_NS;
  while (atomic_load(&seat->state) == LOOKING) {
    if (weir_board_offers(board, seat->index, NULL))
      return change_state(seat, LOOKING, WORKING);
    if (atomic_load(&seat->wanted) || weir_now_ns() > deadline) {
      atomic_store(&seat->wanted, false);
      return change_state(seat, LOOKING, FREE) && weir_board_offers(board, seat->index, NULL) &&
             change_state(seat, FREE, WORKING);
    }
    weir_relax();
  }
  return false;
}

static void *run_worker(void *argument) {
  struct seat *seat = argument;
  struct pool *pool = seat->pool;
  own_seat = seat;
  atomic_fetch_sub(&pool->starting, 1);
  for (;;) {
    doze(seat);
    for (bool woken = true; look(seat); woken = false) {
      if (woken)
        recruit_for_posts(pool, weir_board_offers(&pool->board, seat->index, NULL));
      while (serve(seat, NULL, NULL)) {
      }
      atomic_store(&seat->state, LOOKING);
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
  if (!own_seat)
    reserve(seat_here(pool));
  /* A thread with a seat comes to the post itself, or recruits when it turns to something else. */
  bool comes = own_seat && weir_post_is_for(post, own_seat->index, NULL);
  recruit(pool, post, (int)atomic_load(&post->audience.width) - comes);
  return true;
}

/* Returns whether the wait is over. */
static bool work_as_guest(struct seat *seat, const void *owner, const atomic_int *status) {
  uint64_t deadline = 0;
  while (atomic_load(status) > 0) {
    if (serve(seat, owner, status)) {
      deadline = 0;
      continue;
    }
    uint64_t now = weir_now_ns();
    deadline = deadline ? deadline : now + WEIR_SPIN_NS;
    struct weir_board *board = &seat->pool->board;
    bool others_wait = weir_board_offers(board, seat->index, NULL) &&
                       !weir_board_offers(board, seat->index, owner);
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
  if (own_seat) {
    /* A callback or a native kernel waits. Its seat may be the only one, so it does what is open.
     */
    while (atomic_load(status) > 0 && serve(own_seat, NULL, status)) {
    }
    return;
  }
  struct seat *seat = seat_here(pool);
  bool over = false;
  if (weir_stack_is_deep() &&
      (change_state(seat, FREE, GUEST) || change_state(seat, LOOKING, GUEST))) {
    own_seat = seat;
    over = work_as_guest(seat, owner, status);
    own_seat = NULL;
    atomic_store(&seat->state, FREE);
  } else {
    atomic_store(&seat->wanted, true);
  }
  if (!over)
    cancel_reservation(pool);
  else if (atomic_load(&pool->board.open))
    reserve(seat);
  recruit_for_posts(pool, atomic_load(&pool->board.open));
}

void weir_pool_flush(void) {
  struct pool *pool = atomic_load(&current);
  if (!pool)
    return;
  /* Where other workers share the post, the reserved seat can wait for the end of its nap. */
  for (uint64_t open = atomic_load(&pool->board.open); open; open &= open - 1) {
    const struct weir_audience *audience = &pool->board.posts[__builtin_ctzll(open)].audience;
    if (atomic_load(&audience->end_seat) - atomic_load(&audience->first_seat) == 1)
      cancel_reservation(pool);
  }
}
