/* Powers and roots. */
#ifndef T
#include "math/exponential.h"
#include "math/logarithm.h"
#include "math/power.h"

BUILTIN double exp2(double x);
BUILTIN double log2(double x);
BUILTIN double pow(double x, double y);

/* 2^(y * log2(x)) for x >= 0. In double it is good to a twentieth of a float's ulp, so a power that
 * a float can hold is exact. The logarithm is a series in z = f / (2 + f). */
HELPER float positive_power(float x, float y) {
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

HELPER double top_half(double x) {
  return as_double(bits_of(x) & -(1L << 27));
}

/* a * b - product, where that is the rounded a * b. Unfused, it is Dekker's sum. */
HELPER double product_error(double a, double b, double product) {
  double a_low = a - top_half(a), b_low = b - top_half(b);
  double sum = top_half(a) * top_half(b) - product + top_half(a) * b_low + a_low * top_half(b) +
               a_low * b_low;
  return pick(is_fused(), multiply_add(a, b, -product), sum);
}

/* Adds a term that is no larger than *sum, and returns what rounding lost. */
HELPER double accumulate(private double *sum, double term) {
  double before = *sum;
  *sum = before + term;
  return before - *sum + term;
}

/* ln(x) to 63 bits, as the result plus *low. The series is 2z + 2/3 z^3 + ..., and its first two
 * terms are each a pair of doubles. */
HELPER double long_log(double x, private double *low) {
  double exponent, f = split(x, &exponent);
  double inverse = 1 / (2 + f), z = f * inverse, s = z * z, cube = s * z;
  double z_low = (multiply_add(z, -2.0, f) - z * f - product_error(z, f, z * f)) * inverse;
  double cube_low = multiply_add(product_error(z, z, s), z, product_error(s, z, cube));
  double second = cube * (2.0 / 3);
  double second_low = multiply_add(cube_low, 2.0 / 3, product_error(cube, 2.0 / 3, second));
  double tail =
      POLYNOMIAL(s, 0.13196053397688362, 0.13256848435707047, 0.1538675595775516,
                 0.18181784398521417, 0.22222222519539098, 0.2857142857010193, 0.4000000000000225);
  double rest = cube * multiply_add(s, tail, 0x1.5555555555555p-55);
  /* The series' slope is 2 / (1 - s). */
  double slope = 2 * multiply_add(s, s + 1, 1.0);
  double small = multiply_add(z_low, slope, multiply_add(exponent, LN2_LOW(double), second_low));
  double sum = exponent * LN2_HIGH(double);
  small += accumulate(&sum, 2 * z);
  small += accumulate(&sum, second);
  *low = accumulate(&sum, small + rest);
  return sum;
}

/* e^(y * ln(x)) for x >= 0 and |y| <= 2^70. Only the last sum rounds by more than a fraction of an
 * ulp, so here too a power that the format holds is exact. */
HELPER double positive_power(double x, double y) {
  double low, high = long_log(x, &low);
  double unbounded = y * pick(x == 0, (double)-INFINITY, pick(x < INFINITY, high, x));
  double excess = within(multiply_add(y, low, product_error(y, high, y * high)), -0.5, 0.5);
  double product = within(unbounded, -750.0, 750.0);
  double shifted = multiply_add(product, M_LOG2E, SCALING_ROUNDER(double));
  double n = shifted - SCALING_ROUNDER(double), r = multiply_add(n, -LN2_HIGH(double), product);
  double r_low = multiply_add(n, -LN2_LOW(double), excess), curve = r * r * exp_tail(r);
  double power = 1, lost = accumulate(&power, r);
  return times_two_to(power + (multiply_add(power + curve, r_low, lost) + curve), shifted);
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

/* With x = m * 2^(q * n + r), the root is 2^q * 2^((r + log2(m)) / n). The second exponent is
 * small, so its rounding error is too. */
HELPER double positive_root(double x, int n) {
  double exponent = exponent_of(x);
  double whole = TRUNCATED(exponent / n);
  double rest = (exponent - whole * n + log2(significand_of(x))) / n;
  double limit = (x == 0) == (n > 0) ? 0 : INFINITY;
  return is_ordinary(x) ? scaled(exp2(rest), (int)whole) : limit;
}

BUILTIN double pown(double x, int n) {
  return pow(x, (double)n);
}

/* From an estimate of 14 bits, one step leaves about 1 ulp, and needs no divider. */
ROUTINE(float, rsqrt_full, float x) {
  return pick(has_math_steps(), refined_rsqrt(x), 1 / SQUARE_ROOT(x));
}

BUILTIN float rsqrt(float x) {
  return rsqrt_full(x);
}

BUILTIN double rsqrt(double x) {
  return 1 / SQUARE_ROOT(x);
}

#define TEMPLATE "math/power.cl"
#include "each/real.h"
#else

/* A step of Newton's method, which doubles the root's correct bits. */
HELPER T better_cube_root(T root, T x) {
  T square = root * root;
  return root - multiply_add(square, root, -x) / (3 * square);
}

/* With x = (1 + f) * 2^(3q + k), and k within 1 of 0. The first guess has 15 bits. */
ROUTINE(T, cbrt_full, T x) {
  T exponent, f = split(MAGNITUDE(x), &exponent), rounder = ROUNDER(T) + EXPONENT_BIAS(T);
  T shifted = multiply_add(exponent, (T)(1.0 / 3), rounder);
  T k = multiply_add(shifted - rounder, (T)-3, exponent);
  T reduced = (1 + f) * with_exponent(word_of(k + rounder));
  T guess = POLYNOMIAL(f, -0.037050895f, 0.06574185f, -0.11155412f, 0.3332197f, 1.0000043f) *
            POLYNOMIAL(k, 0.026810788f, 0.23311026f, 1);
  T root = better_cube_root(guess, reduced);
  root = pick(sizeof(T) == 4, root, better_cube_root(root, reduced));
  return pick(is_ordinary(x), WITH_SIGN(root * with_exponent(word_of(shifted)), x), x);
}

BUILTIN_FROM(cbrt, full)

BUILTIN T hypot(T x, T y) {
  return hypot_u35(x, y);
}

ROUTINE(T, pow_full, T x, T y) {
  return signed_power(x, y, positive_power(MAGNITUDE(x), finite_exponent(y)));
}

/* Kernels often write small powers this way, and then the tests fold. */
BUILTIN T pow(T x, T y) {
  double square = (double)x * x;
  if ((y == 2) | (y == 3) | (y == 4))
    return square * pick(y == 2, 1.0, pick(y == 3, (double)x, square));
  return pow_full(x, y);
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
