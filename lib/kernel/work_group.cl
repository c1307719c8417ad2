/* The work-group collectives.
 *
 * Sub-groups fold their own values in registers and leave one total each in the exchange memory,
 * where the first work-item folds those. The order of a sum thus depends on no method. Each
 * collective ends with a barrier, so that the next may overwrite what it read. */
#ifndef T
#include "fold.h"
#include "sub_group.h"

#define SLOTS ((local T *)__weir_exchange())

static inline __attribute__((always_inline, convergent)) void synchronise(void) {
  __weir_barrier(CLK_LOCAL_MEM_FENCE);
}

#define FOLDS(operation)                                                                           \
  COLLECTIVE T sub_group_reduce_##operation(T x);                                                  \
  COLLECTIVE T sub_group_scan_inclusive_##operation(T x);                                          \
                                                                                                   \
  /* Takes each sub-group's total from its last work-item, and gives the fold of the first `count` \
   * of them. */                                                                                   \
  static COLLECTIVE __attribute__((noinline)) T fold_totals_##operation(T total, uint count) {     \
    if (__weir_sub_group_local_id() == sub_group_items() - 1)                                      \
      SLOTS[__weir_sub_group_id() + 1] = total;                                                    \
    synchronise();                                                                                 \
    if (__weir_local_linear_id() == 0) {                                                           \
      T running = SLOTS[1];                                                                        \
      SLOTS[0] = IDENTITY_##operation;                                                             \
      for (uint i = 2; i <= sub_groups_of(group_items()); i++)                                     \
        SLOTS[i] = running = FOLD_##operation(running, SLOTS[i]);                                  \
    }                                                                                              \
    synchronise();                                                                                 \
    T result = SLOTS[count];                                                                       \
    synchronise();                                                                                 \
    return result;                                                                                 \
  }                                                                                                \
  COLLECTIVE T work_group_reduce_##operation(T x) {                                                \
    return fold_totals_##operation(sub_group_reduce_##operation(x), sub_groups_of(group_items())); \
  }                                                                                                \
  COLLECTIVE T work_group_scan_inclusive_##operation(T x) {                                        \
    T own = sub_group_scan_inclusive_##operation(x);                                               \
    return FOLD_##operation(fold_totals_##operation(own, __weir_sub_group_id()), own);             \
  }                                                                                                \
  COLLECTIVE T work_group_scan_exclusive_##operation(T x) {                                        \
    T own = sub_group_scan_inclusive_##operation(x);                                               \
    T previous = sub_group_shuffle_up(own, 1);                                                     \
    T before = fold_totals_##operation(own, __weir_sub_group_id());                                \
    return __weir_sub_group_local_id() == 0 ? before : FOLD_##operation(before, previous);         \
  }

#define TEMPLATE "work_group.cl"
#include "each/word.h"

#define ON_PREDICATES(operation) LOGICAL_FOLDS(work_group, operation)

FOR_BITWISE_FOLDS(ON_PREDICATES)

COLLECTIVE int work_group_any(int predicate) {
  return work_group_reduce_max(predicate != 0);
}

COLLECTIVE int work_group_all(int predicate) {
  return work_group_reduce_min(predicate != 0);
}

#else

COLLECTIVE T sub_group_shuffle_up(T x, uint delta);

FOR_FOLDS(FOLDS)

COLLECTIVE T work_group_broadcast(T value, size_t x, size_t y, size_t z) {
  if (__weir_local_id(0) == x && __weir_local_id(1) == y && __weir_local_id(2) == z)
    SLOTS[0] = value;
  synchronise();
  T result = SLOTS[0];
  synchronise();
  return result;
}

COLLECTIVE T work_group_broadcast(T value, size_t x, size_t y) {
  return work_group_broadcast(value, x, y, 0);
}

COLLECTIVE T work_group_broadcast(T value, size_t x) {
  return work_group_broadcast(value, x, 0, 0);
}

#endif
