/* The atomic functions of OpenCL C 2.0 and 3.0. A processor's atomics reach every scope.
 *
 * Orders have the values of Clang's __ATOMIC_ constants, and the choice among them folds away when
 * the order is a constant. Floating-point objects are moved and compared as their bits. */
#ifndef T
#include "builtin.h"

#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable

#define FOR_SHARED_SPACES(X) X(global) X(local) X(generic)
#define UNWRAP(...) __VA_ARGS__

/* Defines NAME and the two forms of NAME_explicit. The body follows. */
#define ORDERED(result, name, parameters, arguments)                                               \
  BUILTIN result name##_explicit(UNWRAP parameters, memory_order order);                           \
  BUILTIN result name(UNWRAP parameters) {                                                         \
    return name##_explicit(UNWRAP arguments, memory_order_seq_cst);                                \
  }                                                                                                \
  BUILTIN result name##_explicit(UNWRAP parameters, memory_order order, memory_scope scope) {      \
    return name##_explicit(UNWRAP arguments, order);                                               \
  }                                                                                                \
  BUILTIN result name##_explicit(UNWRAP parameters, memory_order order)

#define FETCH(operation, type, operand_type, space)                                                \
  ORDERED(type, atomic_fetch_##operation, (volatile space atomic_##type * p, operand_type x),      \
          (p, x)) {                                                                                \
    return __atomic_fetch_##operation((space type *)p, (type)x, order);                            \
  }

#define FETCHES(type, space)                                                                       \
  FETCH(add, type, type, space)                                                                    \
  FETCH(sub, type, type, space)                                                                    \
  FETCH(min, type, type, space)                                                                    \
  FETCH(max, type, type, space)                                                                    \
  IF_INTEGER(type, FETCH(or, type, type, space) FETCH(xor, type, type, space)                      \
                       FETCH(and, type, type, space))
#define FETCHES_OF_T(space) FETCHES(T, space)

/* These add a ptrdiff_t to an atomic_uintptr_t. */
#define POINTER_OPERATIONS(space) FETCH(add, ulong, long, space) FETCH(sub, ulong, long, space)

FOR_SHARED_SPACES(POINTER_OPERATIONS)

#define FLAG_OPERATIONS(space)                                                                     \
  ORDERED(bool, atomic_flag_test_and_set, (volatile space atomic_flag * p), (p)) {                 \
    return __atomic_exchange_n((space int *)p, 1, order);                                          \
  }                                                                                                \
  ORDERED(void, atomic_flag_clear, (volatile space atomic_flag * p), (p)) {                        \
    __atomic_store_n((space int *)p, 0, order);                                                    \
  }

FOR_SHARED_SPACES(FLAG_OPERATIONS)

#define OBJECT(space) volatile space JOIN(atomic_, T) *
#define WORD SIGNED(T)

#define ACCESSES(space)                                                                            \
  BUILTIN void atomic_init(OBJECT(space) p, T value) {                                             \
    *(space T *)p = value;                                                                         \
  }                                                                                                \
  ORDERED(T, atomic_load, (OBJECT(space) p), (p)) {                                                \
    return BIT_CAST(T, __atomic_load_n((space WORD *)p, order));                                   \
  }                                                                                                \
  ORDERED(void, atomic_store, (OBJECT(space) p, T value), (p, value)) {                            \
    __atomic_store_n((space WORD *)p, BIT_CAST(WORD, value), order);                               \
  }                                                                                                \
  ORDERED(T, atomic_exchange, (OBJECT(space) p, T value), (p, value)) {                            \
    return BIT_CAST(T, __atomic_exchange_n((space WORD *)p, BIT_CAST(WORD, value), order));        \
  }

#define COMPARE_EXCHANGE(name, space, expected_space)                                              \
  BUILTIN bool name##_explicit(OBJECT(space) p, expected_space T *expected, T desired,             \
                               memory_order success, memory_order failure) {                       \
    WORD wanted = BIT_CAST(WORD, *expected), replacement = BIT_CAST(WORD, desired);                \
    WORD found = compare_exchange((space WORD *)p, wanted, replacement,                            \
                                  success == memory_order_relaxed && failure == success);          \
    if (found != wanted)                                                                           \
      *expected = BIT_CAST(T, found);                                                              \
    return found == wanted;                                                                        \
  }                                                                                                \
  BUILTIN bool name##_explicit(OBJECT(space) p, expected_space T *expected, T desired,             \
                               memory_order success, memory_order failure, memory_scope scope) {   \
    return name##_explicit(p, expected, desired, success, failure);                                \
  }                                                                                                \
  BUILTIN bool name(OBJECT(space) p, expected_space T *expected, T desired) {                      \
    return name##_explicit(p, expected, desired, memory_order_seq_cst, memory_order_seq_cst);      \
  }

#define COMPARE_EXCHANGES(space, expected_space)                                                   \
  COMPARE_EXCHANGE(atomic_compare_exchange_strong, space, expected_space)                          \
  COMPARE_EXCHANGE(atomic_compare_exchange_weak, space, expected_space)

#define COMPARE_EXCHANGE_WORD(word, space)                                                         \
  HELPER word compare_exchange(space word *p, word wanted, word desired, bool relaxed) {           \
    if (relaxed)                                                                                   \
      __atomic_compare_exchange_n(p, &wanted, desired, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED); \
    else                                                                                           \
      __atomic_compare_exchange_n(p, &wanted, desired, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST); \
    return wanted;                                                                                 \
  }
#define COMPARE_EXCHANGE_WORDS(space)                                                              \
  COMPARE_EXCHANGE_WORD(short, space)                                                              \
  COMPARE_EXCHANGE_WORD(int, space) COMPARE_EXCHANGE_WORD(long, space)

FOR_SHARED_SPACES(COMPARE_EXCHANGE_WORDS)

#define TEMPLATE "c11_atomic.cl"
#include "each/word.h"

/* Clang's table of built-ins gives the stored value the atomic type. */
#define MISDECLARED_STORE(name, space, order, ...)                                                 \
  BUILTIN void name(volatile space atomic_half *p, atomic_half value, ##__VA_ARGS__) {             \
    __atomic_store_n((space short *)p, *(private short *)&value, order);                           \
  }
#define MISDECLARED_STORES(space)                                                                  \
  MISDECLARED_STORE(atomic_store, space, memory_order_seq_cst)                                     \
  MISDECLARED_STORE(atomic_store_explicit, space, order, memory_order order)                       \
  MISDECLARED_STORE(atomic_store_explicit, space, order, memory_order order, memory_scope scope)

FOR_SHARED_SPACES(MISDECLARED_STORES)

#else

FOR_SHARED_SPACES(ACCESSES)
FOR_SHARED_SPACES(FETCHES_OF_T)
COMPARE_EXCHANGES(generic, generic)
COMPARE_EXCHANGES(global, private)
COMPARE_EXCHANGES(global, global)
COMPARE_EXCHANGES(global, local)
COMPARE_EXCHANGES(local, private)
COMPARE_EXCHANGES(local, global)
COMPARE_EXCHANGES(local, local)

#endif
