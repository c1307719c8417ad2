/* Runs a program's constructors once. The front end puts these round them, in every kernel. */
#include "builtin.h"

enum {
  WAITING,
  RUNNING,
  DONE
};

/* Whether this work-item must run them. The group that does has a thread, so waiting is safe. */
int __begin_construction(global int *state) {
  int expected = WAITING;
  if (__weir_local_linear_id() != 0 || __atomic_load_n(state, __ATOMIC_ACQUIRE) == DONE)
    return false;
  if (__atomic_compare_exchange_n(state, &expected, RUNNING, false, __ATOMIC_ACQUIRE,
                                  __ATOMIC_ACQUIRE))
    return true;
  while (__atomic_load_n(state, __ATOMIC_ACQUIRE) != DONE)
    continue;
  return false;
}

__attribute__((convergent)) void __end_construction(global int *state, int has_run) {
  if (has_run)
    __atomic_store_n(state, DONE, __ATOMIC_RELEASE);
  __weir_barrier(CLK_GLOBAL_MEM_FENCE);
}
