/* The floating-point formats, and the operations on them that are one instruction. */
#ifndef WEIR_REAL_H
#define WEIR_REAL_H

#include "builtin.h"

/* One of two constants, by the type. It does not compile for half. */
#define BY_PRECISION(type, for_float, for_double)                                                  \
  (_Generic((type)0, float: true, double: false) ? (for_float) : (for_double))
#define FRACTION_BITS(type) _Generic((type)0, half: 10, float: 23, double: 52)
#define EXPONENT_BIAS(type) _Generic((type)0, half: 15, float: 127, double: 1023)
#define SMALLEST_NORMAL(type) _Generic((type)0, half: HALF_MIN, float: FLT_MIN, double: DBL_MIN)
#define LARGEST_FINITE(type) ((type)BY_PRECISION(type, FLT_MAX, DBL_MAX))

/* A half as a float, in which a function of several steps rounds it only once. Others stay. */
#define WIDE_TYPE(type) __typeof__((type)0 + 0.0f)
#define WIDE(x) ((WIDE_TYPE(__typeof__(x)))(x))

enum rounding {
  TO_NEAREST,
  TO_ZERO,
  UPWARD,
  DOWNWARD
};

/* X(argument, suffix, rounding) for each suffix of a function that rounds. */
#define FOR_ROUNDINGS(X, argument, usual)                                                          \
  X(argument, , usual)                                                                             \
  X(argument, _rte, TO_NEAREST)                                                                    \
  X(argument, _rtz, TO_ZERO) X(argument, _rtp, UPWARD) X(argument, _rtn, DOWNWARD)

#define MAGNITUDE(x) __builtin_elementwise_abs(x)
#define WITH_SIGN(magnitude, sign) __builtin_elementwise_copysign(magnitude, sign)
#define FLOOR(x) __builtin_elementwise_floor(x)
#define TRUNCATED(x) __builtin_elementwise_trunc(x)
#define NEAREST(x) __builtin_elementwise_rint(x)
#define SQUARE_ROOT(x) __builtin_elementwise_sqrt(x)

/* A subnormal float or double is normal once its exponent is raised by this. */
enum {
  SUBNORMAL_SHIFT = 54
};

#define REAL_HELPERS(T)                                                                            \
  HELPER SIGNED(T) bits_of(T x) {                                                                  \
    return BIT_CAST(SIGNED(T), x);                                                                 \
  }                                                                                                \
  HELPER bool is_nan(T x) {                                                                        \
    return x != x;                                                                                 \
  }                                                                                                \
  HELPER bool is_infinite(T x) {                                                                   \
    return MAGNITUDE(x) == (T)INFINITY;                                                            \
  }                                                                                                \
  HELPER bool is_finite(T x) {                                                                     \
    return MAGNITUDE(x) < (T)INFINITY;                                                             \
  }                                                                                                \
  /* a * b + c, fused or not as the compiler decides for the target. */                            \
  HELPER T multiply_add(T a, T b, T c) {                                                           \
    _Pragma("OPENCL FP_CONTRACT ON") return a * b + c;                                             \
  }                                                                                                \
  /* Whether x has a significand and an exponent. */                                               \
  HELPER bool is_ordinary(T x) {                                                                   \
    return is_finite(x) && x != 0;                                                                 \
  }

#define EXPONENT_HELPERS(T)                                                                        \
  /* For an exponent in the normal range. */                                                       \
  HELPER T JOIN(two_to_, T)(int exponent) {                                                        \
    return BIT_CAST(T, (SIGNED(T))(exponent + EXPONENT_BIAS(T)) << FRACTION_BITS(T));              \
  }                                                                                                \
  /* x * 2^exponent with one rounding, for x near 1 and up to twice the normal range. */           \
  HELPER T scaled(T x, int exponent) {                                                             \
    int first = exponent >> 1;                                                                     \
    return x * JOIN(two_to_, T)(first) * JOIN(two_to_, T)(exponent - first);                       \
  }                                                                                                \
  /* A finite x other than 0 is significand_of(x) * 2^exponent_of(x), with the first in [1, 2). */ \
  HELPER T made_normal(T x) {                                                                      \
    return MAGNITUDE(x) < SMALLEST_NORMAL(T) ? x * (T)(1L << SUBNORMAL_SHIFT) : x;                 \
  }                                                                                                \
  HELPER int exponent_of(T x) {                                                                    \
    int field = (int)(bits_of(MAGNITUDE(made_normal(x))) >> FRACTION_BITS(T));                     \
    return field - EXPONENT_BIAS(T) - (MAGNITUDE(x) < SMALLEST_NORMAL(T) ? SUBNORMAL_SHIFT : 0);   \
  }                                                                                                \
  HELPER T significand_of(T x) {                                                                   \
    return BIT_CAST(T, (bits_of(made_normal(x)) & ~bits_of((T)INFINITY)) | bits_of((T)1));         \
  }

REAL_HELPERS(half)
REAL_HELPERS(float)
REAL_HELPERS(double)
EXPONENT_HELPERS(float)
EXPONENT_HELPERS(double)

#endif
