/* Powers and roots. */
#ifndef T
#include "math/logarithm.h"
#include "math/power.h"

/* 2^(y * log2(x)) for x >= 0. In double it is good to a twentieth of a float's ulp, so a power that
 * a float can hold is exact. The logarithm is a series in z = f / (2 + f). */
ROUTINE(float, pow_full, float x, float y) {
  float exponent;
  double f = split(x, &exponent);
  exponent = pick(x == 0, -INFINITY, pick(x < INFINITY, exponent, x));
  double z = f / (2 + f), s = z * z;
  double slope = POLYNOMIAL(s, 0.34072719164328813, 0.41167287608323994, 0.5770835823505204,
                            0.9617966733553317, 2.885390081790076);
  double product = within(y * multiply_add(z, slope, (double)exponent), -200.0, 200.0);
  double rounder = ROUNDER(double) + EXPONENT_BIAS(double), shifted = product + rounder;
  double r = product - (shifted - rounder);
  return POLYNOMIAL(r, 0.00015315269810827818, 0.001339914642964981, 0.009618493906265011,
                    0.05550332409390304, 0.24022648091644153, 0.6931472028599026, 1) *
         with_exponent(word_of(shifted));
}

HELPER float general_power(float x, float y) {
  return signed_power(x, y, pow_full(MAGNITUDE(x), y));
}

/* SLEEF's overflows a millionth too early. */
HELPER double general_power(double x, double y) {
  double power = pow_u10(x, y);
  if (!is_infinite(power) || !is_ordinary(x))
    return power;
  double root = pow_u10(MAGNITUDE(x), y / 2);
  return y == 1 ? x : WITH_SIGN(root * root, power);
}

/* By squaring, in a precision that leaves a float's worth after 31 steps. */
BUILTIN float pown(float x, int n) {
  double result = 1, square = x;
  for (uint rest = n < 0 ? -n : n; rest; rest >>= 1) {
    result *= rest & 1 ? square : 1;
    square *= square;
  }
  return n < 0 ? 1 / result : result;
}

BUILTIN double pown(double x, int n) {
  return n == 2 ? x * x : general_power(x, (double)n);
}

/* With x = m * 2^(q * n + r), the root is 2^q * 2^((r + log2(m)) / n). The second exponent is
 * small, so its rounding error is too. */
HELPER double positive_root(double x, int n) {
  double exponent = exponent_of(x);
  double whole = TRUNCATED(exponent / n);
  double rest = (exponent - whole * n + log2_u10(significand_of(x))) / n;
  double limit = (x == 0) == (n > 0) ? 0 : INFINITY;
  return is_ordinary(x) ? scaled(exp2_u10(rest), (int)whole) : limit;
}

#define TEMPLATE "math/power.cl"
#include "each/real.h"
#else

BUILTIN_FROM(cbrt, u10)

BUILTIN T hypot(T x, T y) {
  return hypot_u35(x, y);
}

/* Kernels often square this way, and then the test folds. */
BUILTIN T pow(T x, T y) {
  return y == 2 ? x * x : general_power(x, y);
}

BUILTIN T powr(T x, T y) {
  bool undefined = x < 0 || __builtin_isunordered(x, y) || (y == 0 && !is_ordinary(x)) ||
                   (x == 1 && is_infinite(y));
  T power = pow(MAGNITUDE(x), y);
  return undefined ? NAN : power;
}

BUILTIN T rootn(T x, int n) {
  T root = positive_root(MAGNITUDE(x), n == 0 ? 1 : n);
  bool odd = n & 1;
  return n == 0 || is_nan(x) || (x < 0 && !odd) ? NAN : odd ? WITH_SIGN(root, x) : root;
}

#endif
