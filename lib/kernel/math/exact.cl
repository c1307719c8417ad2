/* The math functions whose results are exact or correctly rounded. */
#ifndef T
#include "real.h"

#define INSTRUCTION(name, operation)                                                               \
  BUILTIN T name(T x) {                                                                            \
    return __builtin_elementwise_##operation(x);                                                   \
  }

#define SPLITS(space)                                                                              \
  BUILTIN T fract(T x, space T *whole) {                                                           \
    T fraction = x - FLOOR(x);                                                                     \
    T below_one = FROM_BITS(T, bits_of((T)1) - 1);                                                 \
    *whole = FLOOR(x);                                                                             \
    return x == 0 || is_infinite(x) ? WITH_SIGN((T)0, x)                                           \
           : fraction > below_one   ? below_one                                                    \
                                    : fraction;                                                    \
  }                                                                                                \
  BUILTIN T modf(T x, space T *whole) {                                                            \
    *whole = TRUNCATED(x);                                                                         \
    return WITH_SIGN(is_infinite(x) ? 0 : x - TRUNCATED(x), x);                                    \
  }                                                                                                \
  BUILTIN T frexp(T x, space int *exponent) {                                                      \
    *exponent = is_ordinary(x) ? exponent_of(WIDE(x)) + 1 : 0;                                     \
    return is_ordinary(x) ? significand_of(WIDE(x)) / 2 : x;                                       \
  }

#define TEMPLATE "math/exact.cl"
#include "each/any_real.h"
#else

INSTRUCTION(fabs, abs)
INSTRUCTION(ceil, ceil)
INSTRUCTION(floor, floor)
INSTRUCTION(trunc, trunc)
INSTRUCTION(rint, rint)
INSTRUCTION(round, round)
INSTRUCTION(sqrt, sqrt)

FOR_WRITABLE_SPACES(SPLITS)

BUILTIN T copysign(T x, T y) {
  return WITH_SIGN(x, y);
}

BUILTIN T fma(T a, T b, T c) {
  return __builtin_elementwise_fma(a, b, c);
}

BUILTIN T mad(T a, T b, T c) {
  return multiply_add(a, b, c);
}

BUILTIN T fmin(T x, T y) {
  return LESSER(x, y);
}

BUILTIN T fmax(T x, T y) {
  return GREATER(x, y);
}

BUILTIN T minmag(T x, T y) {
  return MAGNITUDE(x) < MAGNITUDE(y) ? x : MAGNITUDE(y) < MAGNITUDE(x) ? y : LESSER(x, y);
}

BUILTIN T maxmag(T x, T y) {
  return MAGNITUDE(x) > MAGNITUDE(y) ? x : MAGNITUDE(y) > MAGNITUDE(x) ? y : GREATER(x, y);
}

BUILTIN T fdim(T x, T y) {
  return x <= y ? 0 : x - y;
}

BUILTIN T nan(UNSIGNED(T) code) {
  UNSIGNED(T) quiet = (UNSIGNED(T))1 << (FRACTION_BITS(T) - 1);
  return FROM_BITS(T, bits_of((T)INFINITY) | quiet | (code & (quiet - 1)));
}

BUILTIN T nextafter(T x, T toward) {
  T neighbour = FROM_BITS(T, bits_of(x) + ((x < toward) == (x > 0) ? 1 : -1));
  T least = WITH_SIGN(FROM_BITS(T, 1), toward);
  T result = x == toward ? toward : x == 0 ? least : neighbour;
  return __builtin_isunordered(x, toward) ? x + toward : result;
}

BUILTIN int ilogb(T x) {
  int exponent = exponent_of(WIDE(x));
  return x == 0 ? FP_ILOGB0 : is_nan(x) ? FP_ILOGBNAN : is_infinite(x) ? INT_MAX : exponent;
}

BUILTIN T logb(T x) {
  return x == 0 ? -INFINITY : is_finite(x) ? (T)exponent_of(WIDE(x)) : MAGNITUDE(x);
}

BUILTIN T ldexp(T x, int count) {
  int limit = EXPONENT_BIAS(T) + FRACTION_BITS(T) + 2;
  int exponent = exponent_of(WIDE(x)) + CLAMPED(count, -2 * limit, 2 * limit);
  return is_ordinary(x) ? scaled(significand_of(WIDE(x)), CLAMPED(exponent, -limit, limit)) : x;
}

#endif
