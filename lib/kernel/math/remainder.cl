/* fmod, remainder and remquo: exact for all operands, which SLEEF's are not. Floats go by way of
 * double, which holds their results exactly. */
#ifndef T
#include "math/routine.h"

/* A step of the long division yields this many bits, so that its digit fits an int. */
enum {
  DIGIT_BITS = 29,
  QUOTIENT_MASK = 0x7f
};

HELPER long integer_significand(double x) {
  return (bits_of(significand_of(x)) & ((1L << 52) - 1)) | 1L << 52;
}

/* For magnitudes: x - n * y with the largest whole n that leaves it positive, and n's low bits. */
SHARED double divide(double x, double y, private uint *quotient) {
  *quotient = 0;
  if (!(x >= y && y > 0 && is_finite(x)))
    return x < y ? x : NAN;
  long rest = integer_significand(x), divisor = integer_significand(y);
  double inverse = 1 / MAGNITUDE(significand_of(y));
  int bits_left = exponent_of(x) - exponent_of(y);
  uint digits = 0;
  do {
    int bits = LESSER(bits_left, (int)DIGIT_BITS);
    /* The nearest digit is right or one too large. Only the low bits of the product matter. */
    int digit = (int)((double)rest * two_to_double(bits - 52) * inverse + 0.5);
    rest = (rest << bits) - digit * divisor;
    digits = (digits << bits) + digit - (rest < 0);
    rest += rest < 0 ? divisor : 0;
    bits_left -= bits;
  } while (bits_left > 0);
  *quotient = digits;
  return scaled((double)rest * 0x1p-52, exponent_of(y));
}

HELPER double divide_to_nearest(double x, double y, private int *quotient) {
  uint digits;
  double divisor = MAGNITUDE(y);
  double rest = divide(MAGNITUDE(x), divisor, &digits);
  bool beyond_half = 2 * rest > divisor || (2 * rest == divisor && (digits & 1));
  beyond_half = beyond_half && is_finite(y);
  int low_bits = (digits + beyond_half) & QUOTIENT_MASK;
  *quotient = (bits_of(x) ^ bits_of(y)) < 0 ? -low_bits : low_bits;
  return (beyond_half ? rest - divisor : rest) * WITH_SIGN(1.0, x);
}

/* x less y times their truncated ratio, with one rounding. */
ROUTINE(float, quick_rest, float x, float y) {
  float n = (int)(x / y);
  return pick(is_fused(), multiply_add(-n, y, x), (float)(x - (double)n * y));
}

HELPER double quick_rest(double x, double y) {
  return __builtin_elementwise_fma((double)-(int)(x / y), y, x);
}

#define REMQUO(space)                                                                              \
  BUILTIN T remquo(T x, T y, space int *quotient) {                                                \
    int low_bits;                                                                                  \
    T result = divide_to_nearest(x, y, &low_bits);                                                 \
    *quotient = low_bits;                                                                          \
    return result;                                                                                 \
  }

#define TEMPLATE "math/remainder.cl"
#include "each/real.h"
#else

/* Where the quotient is small, its rounded value is right or one too large, and what is left of x
 * has no more bits than y. */
BUILTIN T fmod(T x, T y) {
  T a = MAGNITUDE(x), b = MAGNITUDE(y);
  uint quotient;
  if (!(a < b * (T)0x1p23 && is_finite(y)))
    return WITH_SIGN((T)divide(a, b, &quotient), x);
  T rest = quick_rest(a, b);
  return WITH_SIGN(rest < 0 ? rest + b : rest, x);
}

BUILTIN T remainder(T x, T y) {
  int quotient;
  return divide_to_nearest(x, y, &quotient);
}

FOR_WRITABLE_SPACES(REMQUO)

#endif
