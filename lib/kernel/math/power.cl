/* Powers and roots. */
#ifndef T
#include "math/sleef.h"

/* Quicker than SLEEF's, which carries the same precision in pairs of floats. */
HELPER float general_power(float x, float y) {
  double exponent = log2_u35((double)MAGNITUDE(x)) * y;
  float power = exp2_u35(y == 0 || MAGNITUDE(x) == 1 ? 0 : exponent);
  bool whole = TRUNCATED(y) == y, odd = whole && TRUNCATED(y / 2) * 2 != y;
  return x < 0 && is_finite(x) && !whole ? NAN : odd ? WITH_SIGN(power, x) : power;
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

FROM_SLEEF(cbrt, u10)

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
