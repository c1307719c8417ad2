/* The quicker forms: native_ and half_ functions, and those that relaxed math selects.
 *
 * lib/llvmopencl/library/relaxed.c turns a call of NAME into one of __weir_relaxed_NAME. */
#include "math/exponential.h"
#include "math/logarithm.h"
#include "math/power.h"

BUILTIN float sin(float x);
BUILTIN float cos(float x);
BUILTIN float tan(float x);

/* 2^r - 1 for |r| <= 1/2, to 2.5 ulp of the power. */
HELPER float quick_exp2m1(float r) {
  return r * POLYNOMIAL(r, 0.0013269405f, 0.009671294f, 0.055507112f, 0.24022247f, 0.693147f);
}

HELPER float quick_exp2(float x) {
  x = within(x, -152.0f, 152.0f);
  float shifted = x + SCALING_ROUNDER(float);
  return one_plus_times_two_to(quick_exp2m1(x - (shifted - SCALING_ROUNDER(float))), shifted);
}

/* Within 3 ulp, but for an absolute error of 2^-22 between 1/2 and 2. */
HELPER float quick_log2(float x) {
  float exponent, f = split(x, &exponent);
  float z = f / (2 + f), s = z * z;
  float slope = POLYNOMIAL(s, 0.4797717f, 0.57460475f, 0.96182185f, 2.88539f);
  return logarithm_or(x, multiply_add(z, slope, exponent));
}

ROUTINE(float, exp2_relaxed, float x) {
  return quick_exp2(x);
}

ROUTINE(float, log2_relaxed, float x) {
  return quick_log2(x);
}

ROUTINE(float, pow_relaxed, float x, float y) {
  return signed_power(x, y, quick_exp2(finite_exponent(y) * quick_log2(MAGNITUDE(x))));
}

/* Scales in one step, by 2^(n - 1), so what is below 2^-125.5 becomes 0. */
ROUTINE(float, exp2_native, float x) {
  x = within(x, -126.0f, 129.0f);
  float rounder = ROUNDER(float) + EXPONENT_BIAS(float) - 1, shifted = x + rounder;
  return multiply_add(quick_exp2m1(x - (shifted - rounder)), 2.0f, 2.0f) *
         with_exponent(word_of(shifted));
}

/* A subnormal counts as 0. */
ROUTINE(float, log2_native, float x) {
  float exponent, f = split_normal(x, &exponent);
  float slope = POLYNOMIAL(f, -0.145811516f, 0.234042296f, -0.248876889f, 0.28709871f,
                           -0.360239639f, 0.480923242f, -0.721352788f, 1.44269496f);
  float result = pick(x < INFINITY, multiply_add(slope, f, exponent), x);
  return pick(x < 0, as_float(-1), pick(x < FLT_MIN, -INFINITY, result));
}

/* Returns x - n * pi, and the sign that n gives the sine and the cosine. */
HELPER float less_half_turns(float x, private uint *sign) {
  float shifted = multiply_add(x, M_1_PI_F, ROUNDER(float)), n = shifted - ROUNDER(float);
  *sign = word_of(shifted) << 31;
  /* Unfused, the first part of pi must be short enough for an exact product. */
  float high = pick(is_fused(), M_PI_F, 0x1.92p1f);
  float low = pick(is_fused(), 2 * HALF_PI_LOW(float), (float)(M_PI - 0x1.92p1));
  return multiply_add(n, -low, multiply_add(n, -high, x));
}

/* These two bound the absolute error, and stay within [-1, 1] however large x is. */
ROUTINE(float, sin_native, float x) {
  uint sign;
  float r = less_half_turns(x, &sign), s = r * r;
  float slope = POLYNOMIAL(s, 2.60563111e-06f, -0.00019809539f, 0.00833306543f, -0.166666595f, 1);
  return flipped(within(r * slope, -1.0f, 1.0f), sign);
}

ROUTINE(float, cos_native, float x) {
  uint sign;
  float r = less_half_turns(x, &sign), s = r * r;
  float cosine = POLYNOMIAL(s, 2.3189019e-05f, -0.0013855709f, 0.041663963f, -0.4999993f, 1);
  return flipped(within(cosine, -1.0f, 1.0f), sign);
}

ROUTINE(float, rsqrt_native, float x) {
  return refined_rsqrt(x);
}

#define LOG2_10 ((float)(M_LN10 / M_LN2))
#define LOG10_2 ((float)(M_LN2 / M_LN10))

#define QUICK(name, parameters, for_native, for_half)                                              \
  BUILTIN float native_##name parameters {                                                         \
    return for_native;                                                                             \
  }                                                                                                \
  BUILTIN float half_##name parameters {                                                           \
    return for_half;                                                                               \
  }

/* clang-format off */
QUICK(divide, (float x, float y), x / y, x / y)
QUICK(recip, (float x), 1 / x, 1 / x)
QUICK(sqrt, (float x), SQUARE_ROOT(x), SQUARE_ROOT(x))
QUICK(rsqrt, (float x), rsqrt_native(x), 1 / SQUARE_ROOT(x))
QUICK(exp2, (float x), exp2_native(x), exp2_relaxed(x))
QUICK(exp, (float x), exp2_native(x * M_LOG2E_F), exp2_relaxed(x * M_LOG2E_F))
QUICK(exp10, (float x), exp2_native(x * LOG2_10), exp2_relaxed(x * LOG2_10))
QUICK(log2, (float x), log2_native(x), log2_relaxed(x))
QUICK(log, (float x), log2_native(x) * M_LN2_F, log2_relaxed(x) * M_LN2_F)
QUICK(log10, (float x), log2_native(x) * LOG10_2, log2_relaxed(x) * LOG10_2)
QUICK(powr, (float x, float y), exp2_native(y * log2_native(x)), exp2_relaxed(y * log2_relaxed(x)))
QUICK(sin, (float x), sin_native(x), sin(x))
QUICK(cos, (float x), cos_native(x), cos(x))
QUICK(tan, (float x), sin_native(x) / cos_native(x), tan(x))
/* clang-format on */

BUILTIN float __weir_relaxed_exp(float x) {
  return half_exp(x);
}

BUILTIN float __weir_relaxed_exp2(float x) {
  return half_exp2(x);
}

BUILTIN float __weir_relaxed_log(float x) {
  return half_log(x);
}

BUILTIN float __weir_relaxed_log2(float x) {
  return half_log2(x);
}

BUILTIN float __weir_relaxed_sin(float x) {
  return sin_native(x);
}

BUILTIN float __weir_relaxed_cos(float x) {
  return cos_native(x);
}

#define RELAXED_SINCOS(space)                                                                      \
  BUILTIN float __weir_relaxed_sincos(float x, space float *cosine) {                              \
    *cosine = cos_native(x);                                                                       \
    return sin_native(x);                                                                          \
  }

FOR_WRITABLE_SPACES(RELAXED_SINCOS)

BUILTIN float __weir_relaxed_pow(float x, float y) {
  return y == 2 ? x * x : pow_relaxed(x, y);
}

BUILTIN float __weir_relaxed_powr(float x, float y) {
  return half_powr(x, y);
}
