/* The process-wide locks. They are all held across fork, so that a child finds what they guard
 * whole. A thread that takes two takes them in this order, and none is held over a callback. */
#ifndef WEIR_LOCKS_H
#define WEIR_LOCKS_H

enum weir_lock {
  WEIR_LOCK_QUEUES,
  WEIR_LOCK_POOL,
  WEIR_LOCK_TOPOLOGY,
  WEIR_LOCK_CALLBACKS,
  WEIR_LOCK_STORAGE,
  WEIR_LOCK_SLOTS,
  WEIR_LOCK_AUDIT,
  WEIR_LOCK_ORIGINS,
  WEIR_LOCK_FINDINGS,
  WEIR_LOCK_WEIRCC,
  WEIR_LOCK_PROFILE,
  WEIR_LOCK_COUNT,
};

void weir_lock(enum weir_lock lock);
void weir_unlock(enum weir_lock lock);

#endif
