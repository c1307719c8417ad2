/* Sub-groups: queries, votes, shuffles, reductions and scans. */
#ifndef T
#include "fold.h"
#include "sub_group.h"

BUILTIN uint get_sub_group_size(void) {
  return sub_group_items();
}

BUILTIN uint get_max_sub_group_size(void) {
  return __weir_max_sub_group_size();
}

BUILTIN uint get_num_sub_groups(void) {
  return sub_groups_of(group_items());
}

BUILTIN uint get_enqueued_num_sub_groups(void) {
  return sub_groups_of(__weir_enqueued_local_size(0) * __weir_enqueued_local_size(1) *
                       __weir_enqueued_local_size(2));
}

BUILTIN uint get_sub_group_id(void) {
  return __weir_sub_group_id();
}

BUILTIN uint get_sub_group_local_id(void) {
  return __weir_sub_group_local_id();
}

COLLECTIVE void sub_group_barrier(cl_mem_fence_flags flags) {
  __weir_sub_group_barrier(flags);
}

COLLECTIVE void sub_group_barrier(cl_mem_fence_flags flags, memory_scope scope) {
  fence_for_scope(flags, scope, __ATOMIC_RELEASE);
  __weir_sub_group_barrier(flags);
  fence_for_scope(flags, scope, __ATOMIC_ACQUIRE);
}

COLLECTIVE int sub_group_any(int predicate) {
  return __weir_ballot(predicate) != 0;
}

COLLECTIVE int sub_group_all(int predicate) {
  return __weir_ballot(!predicate) == 0;
}

/* In a short sub-group only the first work-item's tree is whole, so all take its result. */
#define FOLDS(operation)                                                                           \
  COLLECTIVE T sub_group_reduce_##operation(T x) {                                                 \
    FOR_DOUBLING_STEPS(step) {                                                                     \
      T folded = FOLD_##operation(x, sub_group_shuffle(x, LANE ^ step));                           \
      x = sub_groups_are_full() || (LANE ^ step) < sub_group_items() ? folded : x;                 \
    }                                                                                              \
    return sub_group_shuffle(x, 0);                                                                \
  }                                                                                                \
  COLLECTIVE T sub_group_scan_inclusive_##operation(T x) {                                         \
    FOR_DOUBLING_STEPS(step) {                                                                     \
      T folded = FOLD_##operation(sub_group_shuffle_up(x, step), x);                               \
      x = LANE >= step ? folded : x;                                                               \
    }                                                                                              \
    return x;                                                                                      \
  }                                                                                                \
  COLLECTIVE T sub_group_scan_exclusive_##operation(T x) {                                         \
    T before = sub_group_shuffle_up(sub_group_scan_inclusive_##operation(x), 1);                   \
    return LANE == 0 ? IDENTITY_##operation : before;                                              \
  }

#define TEMPLATE "sub_group.cl"
#include "each/scalar.h"
#else

COLLECTIVE T sub_group_shuffle(T x, uint from) {
  UNSIGNED(T) bits = BIT_CAST(UNSIGNED(T), x);
  bits = sizeof(T) == 8 ? __weir_shuffle_64(bits, from) : __weir_shuffle_32(bits, from);
  return BIT_CAST(T, bits);
}

COLLECTIVE T sub_group_broadcast(T x, uint from) {
  return sub_group_shuffle(x, from);
}

COLLECTIVE T sub_group_non_uniform_broadcast(T x, uint from) {
  return sub_group_shuffle(x, from);
}

COLLECTIVE T sub_group_broadcast_first(T x) {
  return sub_group_shuffle(x, __builtin_ctzg(__weir_ballot(1), 0));
}

COLLECTIVE T sub_group_shuffle_xor(T x, uint mask) {
  return sub_group_shuffle(x, LANE ^ mask);
}

COLLECTIVE T sub_group_shuffle_up(T x, uint delta) {
  return sub_group_shuffle(x, LANE - delta);
}

COLLECTIVE T sub_group_shuffle_down(T x, uint delta) {
  return sub_group_shuffle(x, LANE + delta);
}

COLLECTIVE T sub_group_rotate(T x, int delta) {
  return sub_group_shuffle(x, LANE + delta);
}

COLLECTIVE T sub_group_clustered_rotate(T x, int delta, uint cluster) {
  return sub_group_shuffle(x, (LANE & -cluster) | ((LANE + delta) & (cluster - 1)));
}

FOR_FOLDS(FOLDS)

#endif
