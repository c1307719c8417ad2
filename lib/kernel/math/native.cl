/* The native_ and half_ functions: the same code, short enough to inline.
 *
 * The polynomials are minimax fits of the relative error on the reduced range. */
#include "real.h"

#define POLYNOMIAL(x, ...)                                                                         \
  ({                                                                                               \
    const float coefficients[] = {__VA_ARGS__};                                                    \
    float sum = coefficients[0];                                                                   \
    UNROLLED for (uint i = 1; i < sizeof coefficients / sizeof(float); i++) sum =                  \
        multiply_add(sum, x, coefficients[i]);                                                     \
    sum;                                                                                           \
  })

/* Adding one of these rounds to a whole number, which the sum's low bits then hold. */
#define FLOAT_ROUNDER 0x1.8p23f
#define DOUBLE_ROUNDER 0x1.8p52

HELPER float quick_exp2(float x) {
  x = x < -160 ? -160 : x;
  x = x > 160 ? 160 : x;
  float shifted = x + FLOAT_ROUNDER;
  float f = x - (shifted - FLOAT_ROUNDER);
  float power =
      POLYNOMIAL(f, 0.00132647269f, 0.00967151266f, 0.0555073374f, 0.240222421f, 0.693146978f, 1);
  return scaled(power, bits_of(shifted) - bits_of(FLOAT_ROUNDER));
}

HELPER float quick_log2(float x) {
  int bits = bits_of(made_normal(x));
  int exponent = (bits - bits_of(M_SQRT1_2_F)) >> FRACTION_BITS(float);
  float f = as_float(bits - (exponent << FRACTION_BITS(float))) - 1;
  float slope = POLYNOMIAL(f, -0.145811516f, 0.234042296f, -0.248876889f, 0.28709871f,
                           -0.360239639f, 0.480923242f, -0.721352788f, 1.44269496f);
  float result = multiply_add(slope, f, (float)(exponent - (x < FLT_MIN ? SUBNORMAL_SHIFT : 0)));
  return x == 0 ? -INFINITY : x < 0 ? NAN : x < INFINITY ? result : x;
}

/* sin(x + phase * pi). Reducing in double keeps the relative error small beside the zeros. */
HELPER float quick_sine(float x, double phase) {
  /* Floats this large lie many turns apart. They count as 0, which keeps the result in range. */
  x = MAGNITUDE(x) < 0x1p30f ? x : x * 0;
  double shifted = multiply_add((double)x, M_1_PI, phase) + DOUBLE_ROUNDER;
  double half_turns = shifted - DOUBLE_ROUNDER - phase;
  /* Pi in two parts, the first short enough for an exact product. */
  double coarse = multiply_add(half_turns, -0x1.921fb54p1, (double)x);
  float r = multiply_add(half_turns, -0x1.10b4611a62633p-29, coarse);
  float s = r * r;
  float sine =
      r * POLYNOMIAL(s, 2.60563111e-06f, -0.00019809539f, 0.00833306543f, -0.166666595f, 1);
  sine = sine > 1 ? 1 : sine;
  sine = sine < -1 ? -1 : sine;
  return as_float(bits_of(sine) ^ (int)bits_of(shifted) << 31);
}

#define QUICK(name, parameters, result)                                                            \
  BUILTIN float native_##name parameters {                                                         \
    return result;                                                                                 \
  }                                                                                                \
  BUILTIN float half_##name parameters {                                                           \
    return result;                                                                                 \
  }

QUICK(divide, (float x, float y), x / y)
QUICK(recip, (float x), 1 / x)
QUICK(sqrt, (float x), SQUARE_ROOT(x))
QUICK(rsqrt, (float x), 1 / SQUARE_ROOT(x))
QUICK(exp2, (float x), quick_exp2(x))
QUICK(exp, (float x), quick_exp2(x *M_LOG2E_F))
QUICK(exp10, (float x), quick_exp2(x *(float)(M_LN10 / M_LN2)))
QUICK(log2, (float x), quick_log2(x))
QUICK(log, (float x), quick_log2(x) * M_LN2_F)
QUICK(log10, (float x), quick_log2(x) * (float)(M_LN2 / M_LN10))
QUICK(powr, (float x, float y), quick_exp2(y *quick_log2(x)))
QUICK(sin, (float x), quick_sine(x, 0))
QUICK(cos, (float x), quick_sine(x, 0.5))
QUICK(tan, (float x), quick_sine(x, 0) / quick_sine(x, 0.5))
