/* The operations that collectives fold with, and their identities. */
#ifndef WEIR_FOLD_H
#define WEIR_FOLD_H

#include "builtin.h"

#define FOLD_add(a, b) ((T)((a) + (b)))
#define FOLD_mul(a, b) ((T)((a) * (b)))
#define FOLD_min(a, b) LESSER(a, b)
#define FOLD_max(a, b) GREATER(a, b)
#define FOLD_and(a, b) ((T)((a) & (b)))
#define FOLD_or(a, b) ((T)((a) | (b)))
#define FOLD_xor(a, b) ((T)((a) ^ (b)))

#define IDENTITY_add ((T)0)
#define IDENTITY_mul ((T)1)
#define IDENTITY_min                                                                               \
  (IS_REAL(T) ? (T) __builtin_choose_expr(IS_REAL(T), INFINITY, 0)                                 \
              : (T)(IS_SIGNED(T) ? LARGEST(SIGNED(T)) : LARGEST(UNSIGNED(T))))
#define IDENTITY_max ((T)(IS_REAL(T) ? -IDENTITY_min : IS_SIGNED(T) ? -IDENTITY_min - 1 : 0))
#define IDENTITY_and ((T)~0)
#define IDENTITY_or ((T)0)
#define IDENTITY_xor ((T)0)

#define FOR_BITWISE_FOLDS(X) X(and) X(or) X(xor)
/* Those that T has. */
#define FOR_FOLDS(X) X(add) X(mul) X(min) X(max) IF_INTEGER(T, FOR_BITWISE_FOLDS(X))

/* Defines PREFIX_logical_and, or, xor by the bitwise fold of zeros and ones. */
#define LOGICAL(prefix, operation)                                                                 \
  COLLECTIVE int prefix##_logical_##operation(int predicate) {                                     \
    return prefix##_##operation(predicate != 0) & 1;                                               \
  }
#define LOGICAL_FOLDS(prefix, operation)                                                           \
  LOGICAL(prefix##_reduce, operation)                                                              \
  LOGICAL(prefix##_scan_inclusive, operation) LOGICAL(prefix##_scan_exclusive, operation)

#endif
