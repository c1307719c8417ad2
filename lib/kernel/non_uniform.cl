/* Votes, reductions and scans among the work-items of a sub-group that are there together. */
#ifndef T
#include "fold.h"
#include "sub_group.h"

COLLECTIVE int sub_group_elect(void) {
  return LANE == __builtin_ctzg(__weir_ballot(1), 0);
}

COLLECTIVE int sub_group_non_uniform_any(int predicate) {
  return __weir_ballot(predicate) != 0;
}

COLLECTIVE int sub_group_non_uniform_all(int predicate) {
  return __weir_ballot(!predicate) == 0;
}

/* It is -1 if there is none. */
HELPER int last_of(uint members) {
  return BITS(uint) - 1 - __builtin_clzg(members, BITS(uint));
}

HELPER int predecessor_among(uint members) {
  return last_of(members & ((1u << LANE) - 1));
}

HELPER uint own_cluster(uint size) {
  return UINT_MAX >> (LARGEST_SUB_GROUP - size) << (LANE & -size);
}

/* The scan is Wyllie's pointer jumping: each step doubles how many members back a link reaches.
 * A set of at most `most` members needs no more steps than that. */
#define FOLDS(operation)                                                                           \
  static COLLECTIVE __attribute__((noinline)) T scan_##operation(T x, uint members, uint most) {   \
    int link = predecessor_among(members);                                                         \
    FOR_DOUBLING_STEPS(step) {                                                                     \
      T folded = FOLD_##operation(sub_group_shuffle(x, link), x);                                  \
      int further = __weir_shuffle_32(link, link);                                                 \
      x = link >= 0 && step < most ? folded : x;                                                   \
      link = link >= 0 ? further : link;                                                           \
    }                                                                                              \
    return x;                                                                                      \
  }                                                                                                \
  COLLECTIVE T sub_group_non_uniform_scan_inclusive_##operation(T x) {                             \
    return scan_##operation(x, __weir_ballot(1), LARGEST_SUB_GROUP);                               \
  }                                                                                                \
  COLLECTIVE T sub_group_non_uniform_scan_exclusive_##operation(T x) {                             \
    uint members = __weir_ballot(1);                                                               \
    int link = predecessor_among(members);                                                         \
    T before = sub_group_shuffle(scan_##operation(x, members, LARGEST_SUB_GROUP), link);           \
    return link >= 0 ? before : IDENTITY_##operation;                                              \
  }                                                                                                \
  COLLECTIVE T sub_group_non_uniform_reduce_##operation(T x) {                                     \
    uint members = __weir_ballot(1);                                                               \
    return sub_group_shuffle(scan_##operation(x, members, LARGEST_SUB_GROUP), last_of(members));   \
  }                                                                                                \
  COLLECTIVE T sub_group_clustered_reduce_##operation(T x, uint size) {                            \
    uint members = __weir_ballot(1) & own_cluster(size);                                           \
    return sub_group_shuffle(scan_##operation(x, members, size), last_of(members));                \
  }

#define TEMPLATE "non_uniform.cl"
#include "each/scalar.h"

#define ON_PREDICATES(operation)                                                                   \
  LOGICAL_FOLDS(sub_group_non_uniform, operation)                                                  \
  COLLECTIVE int sub_group_clustered_reduce_logical_##operation(int predicate, uint size) {        \
    return sub_group_clustered_reduce_##operation(predicate != 0, size);                           \
  }

FOR_BITWISE_FOLDS(ON_PREDICATES)

#else

COLLECTIVE T sub_group_shuffle(T x, uint from);
COLLECTIVE T sub_group_broadcast_first(T x);

COLLECTIVE int sub_group_non_uniform_all_equal(T x) {
  return sub_group_non_uniform_all(x == sub_group_broadcast_first(x));
}

FOR_FOLDS(FOLDS)

#endif
