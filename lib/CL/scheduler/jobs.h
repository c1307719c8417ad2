/* The board: where work is posted, and threads claim parts of it, without a lock.
 *
 * A post divides its work into one range per thread. A unit starts on the same range at every
 * launch, and then helps with the others. Posts are never freed, so a thread may look at one that
 * is just being taken down. */
#ifndef WEIR_BOARD_H
#define WEIR_BOARD_H

#include "scheduler/pool.h"

enum {
  WEIR_POSTS = 64,
  WEIR_CACHE_LINE = 64
};

/* In grains. */
struct weir_range {
  _Alignas(WEIR_CACHE_LINE) _Atomic uint64_t next;
  uint64_t end;
};

/* Which threads a post is for. These may be read without joining, as a hint. */
struct weir_audience {
  atomic_uint first_unit;
  atomic_uint end_unit;
  atomic_uint width; /* how many threads the work can keep busy */
  const void *_Atomic owner;
};

struct weir_post {
  /* The threads that have joined, and one more while the post is open. */
  _Alignas(WEIR_CACHE_LINE) atomic_uint members;
  struct weir_audience audience;
  struct weir_work *work;
  uint64_t least_claim;
  struct weir_range *ranges;
};

struct weir_board {
  /* A bit for each post that has grains left to claim. Idle threads spin on this. */
  _Alignas(WEIR_CACHE_LINE) _Atomic uint64_t open;
  _Alignas(WEIR_CACHE_LINE) _Atomic uint64_t taken;
  unsigned unit_count;
  /* Work that found no free post, the oldest first. It changes under WEIR_LOCK_POOL. */
  struct weir_work *_Atomic backlog;
  struct weir_work *backlog_end;
  struct weir_post posts[WEIR_POSTS];
};

bool weir_board_init(struct weir_board *board, unsigned unit_count);

/* Opens a post for the oldest work that lacks one, `work` (which may be NULL) being the newest.
 * Returns the post, or NULL if it opened none. */
struct weir_post *weir_board_post(struct weir_board *board, struct weir_work *work);

/* The open posts that are for this unit and, unless it is NULL, this owner, as bits. */
uint64_t weir_board_offers(struct weir_board *board, unsigned unit, const void *owner);

/* While a thread is a member of a post, its work stays there and does not finish. */
bool weir_board_join(struct weir_post *post);
bool weir_post_is_for(const struct weir_post *post, unsigned unit, const void *owner);
/* Runs grains until none is left to claim. */
void weir_board_work(struct weir_board *board, struct weir_post *post, unsigned unit);
/* Returns the work if the caller was its last member, and so must finish it. The post is then free
 * for work from the backlog. */
struct weir_work *weir_board_leave(struct weir_board *board, struct weir_post *post);

#endif
