/* What the routines built on a logarithm share: x = 2^exponent * (1 + f), with 1 + f between
 * sqrt(1/2) and sqrt(2). */
#ifndef T
#include "math/routine.h"

HELPER float exponent_field(uint word) {
  return (int)(word >> FRACTION_BITS(float));
}

/* Only AVX-512 and NEON convert vectors of long. */
HELPER double exponent_field(ulong word) {
  return as_double(word >> FRACTION_BITS(double) | word_of(0x1p52)) - 0x1p52;
}

#define TEMPLATE "math/logarithm.h"
#include "each/real.h"
#undef TEMPLATE
#else

/* Returns f, for a positive normal x. */
HELPER T split_normal(T x, private T *exponent) {
  UNSIGNED(T) least = word_of((T)M_SQRT1_2), fraction = word_of(SMALLEST_NORMAL(T)) - 1;
  UNSIGNED(T) carried = word_of(x) + (word_of((T)1) - least);
  *exponent = exponent_field(carried) - EXPONENT_BIAS(T);
  return BIT_CAST(T, (carried & fraction) + least) - 1;
}

/* The logarithm of 0, infinity, NaN or a negative number, and otherwise `usual`. */
HELPER T logarithm_or(T x, T usual) {
  T result = pick(x < (T)INFINITY, usual, x);
  return pick(x < 0, BIT_CAST(T, (SIGNED(T)) - 1), pick(x == 0, (T)-INFINITY, result));
}

/* Returns f, for any positive finite x. */
HELPER T split(T x, private T *exponent) {
  T f = split_normal(pick(x < SMALLEST_NORMAL(T), x * (T)(1L << SUBNORMAL_SHIFT), x), exponent);
  *exponent -= pick(x < SMALLEST_NORMAL(T), (T)SUBNORMAL_SHIFT, (T)0);
  return f;
}

#endif
