/* What the full and the quick powers share: the rules for signs and for 1, and a step of rsqrt. */
#ifndef T
#include "math/routine.h"

/* One step of Newton's method. It has no answer where the estimate is 0 or infinite. */
HELPER float refined_rsqrt(float x) {
  float estimate = rsqrt_estimate(x);
  float error = multiply_add(x * estimate, -estimate, 1.0f);
  return pick(error > -1, multiply_add(0.5f * estimate, error, estimate), estimate);
}

#define TEMPLATE "math/power.h"
#include "each/real.h"
#undef TEMPLATE
#else

/* An infinite exponent counts as this even number, whose product with log(1) is 0. */
HELPER T finite_exponent(T y) {
  return within(y, (T)-0x1p70f, (T)0x1p70f);
}

/* x^y, given e^(y * log|x|). */
HELPER T signed_power(T x, T y, T magnitude) {
  /* From here up every number is whole, and from twice this, even. */
  T least = BY_PRECISION(T, 0x1p23, 0x1p52), size = MAGNITUDE(y);
  T offset = pick(size < least, least, (T)0), rounded = size + offset;
  bool is_whole = rounded - offset == size;
  T odd = BIT_CAST(T, word_of(rounded) << (BITS(T) - 1));
  UNSIGNED(T) sign = word_of(x) & word_of(pick(is_whole & (size < 2 * least), odd, (T)0));
  T power = flipped(pick((y == 0) | (x == 1), (T)1, magnitude), sign);
  return pick((x < 0) & (x > (T)-INFINITY) & !is_whole, (T)NAN, power);
}

#endif
