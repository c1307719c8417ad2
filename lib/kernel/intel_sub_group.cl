/* The shuffles of cl_intel_subgroups, and its names for the collectives of narrow integers. */
#ifndef T
#include "sub_group.h"

#define TEMPLATE "intel_sub_group.cl"
#include "each/scalar.h"

#define ALIAS(type, name)                                                                          \
  COLLECTIVE type name(type x);                                                                    \
  COLLECTIVE type intel_##name(type x) {                                                           \
    return name(x);                                                                                \
  }

#define FOLDS(type, operation)                                                                     \
  ALIAS(type, sub_group_reduce_##operation)                                                        \
  ALIAS(type, sub_group_scan_inclusive_##operation)                                                \
  ALIAS(type, sub_group_scan_exclusive_##operation)

#define NARROW_COLLECTIVES(type)                                                                   \
  COLLECTIVE type intel_sub_group_broadcast(type x, uint from) {                                   \
    return sub_group_shuffle(x, from);                                                             \
  }                                                                                                \
  FOLDS(type, add) FOLDS(type, min) FOLDS(type, max)

NARROW_COLLECTIVES(char)
NARROW_COLLECTIVES(uchar)
NARROW_COLLECTIVES(short)
NARROW_COLLECTIVES(ushort)

#else

COLLECTIVE T sub_group_shuffle(T x, uint from);

COLLECTIVE T intel_sub_group_shuffle(T x, uint from) {
  return sub_group_shuffle(x, from);
}

COLLECTIVE T intel_sub_group_shuffle_xor(T x, uint mask) {
  return sub_group_shuffle(x, LANE ^ mask);
}

COLLECTIVE T intel_sub_group_shuffle_down(T current, T next, uint delta) {
  uint from = LANE + delta;
  T within = sub_group_shuffle(current, from), beyond = sub_group_shuffle(next, from);
  return from < __weir_max_sub_group_size() ? within : beyond;
}

COLLECTIVE T intel_sub_group_shuffle_up(T previous, T current, uint delta) {
  uint from = LANE - delta;
  T within = sub_group_shuffle(current, from), beyond = sub_group_shuffle(previous, from);
  return from < __weir_max_sub_group_size() ? within : beyond;
}

#endif
