/* The atomic functions of OpenCL C 1.x, under both their names.
 *
 * They promise no order, but kernels build locks from them, so the global ones keep order. */
#include "builtin.h"

#define ORDER_global __ATOMIC_SEQ_CST
#define ORDER_local __ATOMIC_RELAXED

#define UPDATE(name, operation, type, space)                                                       \
  BUILTIN type name(volatile space type *p, type operand) {                                        \
    return operation((space type *)p, operand, ORDER_##space);                                     \
  }

#define ATOMICS(prefix, type, space)                                                               \
  UPDATE(prefix##add, __atomic_fetch_add, type, space)                                             \
  UPDATE(prefix##sub, __atomic_fetch_sub, type, space)                                             \
  UPDATE(prefix##min, __atomic_fetch_min, type, space)                                             \
  UPDATE(prefix##max, __atomic_fetch_max, type, space)                                             \
  UPDATE(prefix##and, __atomic_fetch_and, type, space)                                             \
  UPDATE(prefix## or, __atomic_fetch_or, type, space)                                              \
  UPDATE(prefix## xor, __atomic_fetch_xor, type, space)                                            \
  UPDATE(prefix##xchg, __atomic_exchange_n, type, space)                                           \
  BUILTIN type prefix##inc(volatile space type *p) {                                               \
    return prefix##add(p, (type)1);                                                                \
  }                                                                                                \
  BUILTIN type prefix##dec(volatile space type *p) {                                               \
    return prefix##sub(p, (type)1);                                                                \
  }                                                                                                \
  BUILTIN type prefix##cmpxchg(volatile space type *p, type expected, type desired) {              \
    __atomic_compare_exchange_n((space type *)p, &expected, desired, false, ORDER_##space,         \
                                ORDER_##space);                                                    \
    return expected;                                                                               \
  }

#define ATOMICS_IN(space)                                                                          \
  ATOMICS(atomic_, int, space)                                                                     \
  ATOMICS(atomic_, uint, space)                                                                    \
  ATOMICS(atom_, int, space)                                                                       \
  ATOMICS(atom_, uint, space)                                                                      \
  ATOMICS(atom_, long, space)                                                                      \
  ATOMICS(atom_, ulong, space)                                                                     \
  BUILTIN float atomic_xchg(volatile space float *p, float value) {                                \
    return as_float(atomic_xchg((volatile space int *)p, as_int(value)));                          \
  }

ATOMICS_IN(global)
ATOMICS_IN(local)
