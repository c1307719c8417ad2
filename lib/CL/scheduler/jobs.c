/* Posts, and how their work is divided. */
#include "scheduler/jobs.h"

#include "locks.h"
#include "waiting.h"

#include <stdlib.h>

enum {
  /* Another thread pays off for each such share of the work. */
  THREAD_SHARE_NS = 4000,
  /* A claim costs about a cache miss, so it should yield this much work. */
  CLAIM_NS = 1500,
  /* A claim takes this part of what is left in a range: long runs first, fine balance last. */
  CLAIM_DIVISOR = 4,
};

static uint64_t smaller(uint64_t a, uint64_t b) {
  return a < b ? a : b;
}

static uint64_t bit_of(const struct weir_board *board, const struct weir_post *post) {
  return UINT64_C(1) << (post - board->posts);
}

bool weir_board_init(struct weir_board *board, unsigned unit_count) {
  struct weir_range *ranges =
      aligned_alloc(WEIR_CACHE_LINE, sizeof *ranges * unit_count * WEIR_POSTS);
  if (!ranges)
    return false;
  board->unit_count = unit_count;
  for (size_t index = 0; index < WEIR_POSTS; index++)
    board->posts[index].ranges = ranges + index * unit_count;
  return true;
}

static struct weir_post *take_post(struct weir_board *board) {
  uint64_t taken = atomic_load(&board->taken);
  while (~taken) {
    int index = __builtin_ctzll(~taken);
    if (atomic_compare_exchange_weak(&board->taken, &taken, taken | UINT64_C(1) << index))
      return &board->posts[index];
  }
  return NULL;
}

/* A sub-device made before a fork may name units that the child lacks. */
static struct weir_unit_range units_of(const struct weir_board *board,
                                       const struct weir_work *work) {
  if (work->units.count && work->units.first + work->units.count <= board->unit_count)
    return work->units;
  return (struct weir_unit_range){0, board->unit_count};
}

static void open_post(struct weir_board *board, struct weir_post *post, struct weir_work *work) {
  struct weir_unit_range units = units_of(board, work);
  uint64_t grains = (work->iterations - 1) / work->grain + 1;
  uint64_t width = smaller(smaller(units.count, grains), work->expected_ns / THREAD_SHARE_NS + 1);
  uint64_t start = 0;
  for (uint64_t index = 0; index < width; index++) {
    atomic_store_explicit(&post->ranges[index].next, start, memory_order_relaxed);
    start += grains / width + (index < grains % width);
    post->ranges[index].end = start;
  }
  post->work = work;
  post->least_claim = width == 1 ? grains : grains / (work->expected_ns / CLAIM_NS + 1) + 1;
  struct weir_audience *audience = &post->audience;
  atomic_store_explicit(&audience->first_unit, units.first, memory_order_relaxed);
  atomic_store_explicit(&audience->end_unit, units.first + units.count, memory_order_relaxed);
  atomic_store_explicit(&audience->width, (unsigned)width, memory_order_relaxed);
  atomic_store_explicit(&audience->owner, work->owner, memory_order_relaxed);
  atomic_store_explicit(&post->members, 1, memory_order_release);
  atomic_fetch_or(&board->open, bit_of(board, post));
}

static void post_backlog(struct weir_board *board, struct weir_post **opened) {
  weir_lock(WEIR_LOCK_POOL);
  struct weir_work *work = atomic_load(&board->backlog);
  *opened = work ? take_post(board) : NULL;
  if (*opened)
    atomic_store(&board->backlog, work->next);
  weir_unlock(WEIR_LOCK_POOL);
  if (*opened)
    open_post(board, *opened, work);
}

struct weir_post *weir_board_post(struct weir_board *board, struct weir_work *work) {
  struct weir_post *post = NULL;
  if (work) {
    post = atomic_load(&board->backlog) ? NULL : take_post(board);
    if (post) {
      open_post(board, post, work);
      return post;
    }
    work->next = NULL;
    weir_lock(WEIR_LOCK_POOL);
    if (atomic_load(&board->backlog))
      board->backlog_end->next = work;
    else
      atomic_store(&board->backlog, work);
    board->backlog_end = work;
    weir_unlock(WEIR_LOCK_POOL);
  }
  if (atomic_load(&board->backlog))
    post_backlog(board, &post);
  return post;
}

bool weir_post_is_for(const struct weir_post *post, unsigned unit, const void *owner) {
  const struct weir_audience *audience = &post->audience;
  return unit >= atomic_load(&audience->first_unit) && unit < atomic_load(&audience->end_unit) &&
         (!owner || owner == atomic_load(&audience->owner));
}

uint64_t weir_board_offers(struct weir_board *board, unsigned unit, const void *owner) {
  uint64_t offers = 0;
  for (uint64_t open = atomic_load(&board->open); open; open &= open - 1) {
    int index = __builtin_ctzll(open);
    if (weir_post_is_for(&board->posts[index], unit, owner))
      offers |= UINT64_C(1) << index;
  }
  return offers;
}

bool weir_board_join(struct weir_post *post) {
  unsigned members = atomic_load(&post->members);
  while (members)
    if (atomic_compare_exchange_weak(&post->members, &members, members + 1))
      return true;
  return false;
}

/* Once the last grain is claimed, other threads must stop coming. */
static void close_post(struct weir_board *board, struct weir_post *post) {
  uint64_t bit = bit_of(board, post);
  if ((atomic_load(&board->open) & bit) && (atomic_fetch_and(&board->open, ~bit) & bit))
    atomic_fetch_sub(&post->members, 1);
}

static bool all_claimed(const struct weir_post *post, unsigned width) {
  for (unsigned index = 0; index < width; index++)
    if (atomic_load(&post->ranges[index].next) < post->ranges[index].end)
      return false;
  return true;
}

static bool claim(const struct weir_post *post, struct weir_range *range, uint64_t *first,
                  uint64_t *end) {
  *first = atomic_load_explicit(&range->next, memory_order_relaxed);
  do {
    if (*first >= range->end)
      return false;
    uint64_t left = range->end - *first;
    uint64_t share = left / CLAIM_DIVISOR;
    *end = *first + smaller(share > post->least_claim ? share : post->least_claim, left);
  } while (!atomic_compare_exchange_weak(&range->next, first, *end));
  return true;
}

void weir_board_work(struct weir_board *board, struct weir_post *post, unsigned unit) {
  struct weir_work *work = post->work;
  unsigned width = atomic_load(&post->audience.width);
  unsigned home = unit - atomic_load(&post->audience.first_unit);
  uint64_t started = 0;
  for (unsigned step = 0; step < width; step++) {
    struct weir_range *range = &post->ranges[(home + step) % width];
    uint64_t first = 0;
    uint64_t end = 0;
    while (claim(post, range, &first, &end)) {
      if (end == range->end && all_claimed(post, width))
        close_post(board, post);
      if (!started)
        started = weir_now_ns();
      work->run(work, first * work->grain, smaller(end * work->grain, work->iterations));
    }
  }
  close_post(board, post);
  if (started)
    atomic_fetch_add_explicit(&work->busy_ns, weir_now_ns() - started, memory_order_relaxed);
}

struct weir_work *weir_board_leave(struct weir_board *board, struct weir_post *post) {
  if (atomic_fetch_sub(&post->members, 1) != 1)
    return NULL;
  struct weir_work *work = post->work;
  atomic_fetch_and(&board->taken, ~bit_of(board, post));
  return work;
}
