/* The operations that collectives fold with, and their identities. */
#ifndef WEIR_FOLD_H
#define WEIR_FOLD_H

#include "builtin.h"

#define FOLD_add(a, b) ((T)((a) + (b)))
#define FOLD_min(a, b) LESSER(a, b)
#define FOLD_max(a, b) GREATER(a, b)

#define IDENTITY_add ((T)0)
#define IDENTITY_min                                                                               \
  (IS_REAL(T) ? (T) __builtin_choose_expr(IS_REAL(T), INFINITY, 0)                                 \
              : (T)(IS_SIGNED(T) ? LARGEST(SIGNED(T)) : LARGEST(UNSIGNED(T))))
#define IDENTITY_max ((T)(IS_REAL(T) ? -IDENTITY_min : IS_SIGNED(T) ? -IDENTITY_min - 1 : 0))

#define FOR_FOLDS(X) X(add) X(min) X(max)

#endif
