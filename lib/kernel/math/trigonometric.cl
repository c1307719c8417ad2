/* The circular functions.
 *
 * The sine, cosine and tangent all reduce x to r = x - n * pi / 2, and take both the sine and the
 * cosine of r. Where a kernel wants two of them for one angle, that work is then done once. */
#ifndef T
#include "math/routine.h"

/* (sin(r) - r) / r^3 and cos(r), from s = r^2, for |r| a little past pi / 4. */
HELPER float sine_tail(float s) {
  return POLYNOMIAL(s, -0.00019506676f, 0.008332101f, -0.16666654f);
}

HELPER double sine_tail(double s) {
  return POLYNOMIAL(s, 1.5895432752217164e-10, -2.505073438210494e-08, 2.755731353848332e-06,
                    -0.00019841269829358484, 0.00833333333332184, -0.1666666666666663);
}

HELPER float cosine_near_zero(float s) {
  return POLYNOMIAL(s, 2.4411866e-05f, -0.0013887129f, 0.04166664f, -0.5f, 1);
}

HELPER double cosine_near_zero(double s) {
  return POLYNOMIAL(s, -1.135862615442541e-11, 2.0875703315583736e-09, -2.755731420432664e-07,
                    2.4801587288969075e-05, -0.0013888888888873312, 0.041666666666666595, -0.5, 1);
}

/* x - n * pi / 2 with no fused operation. Each part of pi but the last has 33 bits. */
HELPER float unfused_reduction(float x, float n) {
  return x - n * 0x1.921fb544p0 - n * 0x1.0b4611a626331p-34;
}

HELPER double unfused_reduction(double x, double n) {
  return x - n * 0x1.921fb544p0 - n * 0x1.0b4611a6p-34 - n * 0x1.3198a2ep-69 -
         n * 0x1.b839a252049c1p-104;
}

#define SINCOS(space)                                                                              \
  BUILTIN T sincos(T x, space T *cosine) {                                                         \
    *cosine = cos(x);                                                                              \
    return sin(x);                                                                                 \
  }

#define TEMPLATE "math/trigonometric.cl"
#include "each/real.h"
#else

/* Past this the reduction is not accurate enough, and SLEEF takes over. */
HELPER bool is_many_turns(T x) {
  return MAGNITUDE(x) > (T)BY_PRECISION(T, 0x1p18, 0x1p20);
}

/* Gives the sine and cosine of r, and returns a word that ends with n. The three parts of pi / 2
 * are rounded down, and the cube has 0 added, so that -0 keeps its sign. */
HELPER UNSIGNED(T) reduce(T x, private T *sine, private T *cosine) {
  T shifted = multiply_add(x, (T)M_2_PI, ROUNDER(T)), n = shifted - ROUNDER(T);
  T coarse = multiply_add(n, (T)-BY_PRECISION(T, 0x1.921fb4p0, M_PI_2), x);
  coarse = multiply_add(n, (T)-BY_PRECISION(T, 0x1.4442dp-24, 0x1.1a62633145c06p-54), coarse);
  T r = multiply_add(n, (T)-BY_PRECISION(T, 0x1.846988p-48, 0x1.c1cd129024e08p-107), coarse);
  r = pick(is_fused(), r, unfused_reduction(x, n));
  /* The square need not wait for the last part. */
  T root = pick(is_fused(), coarse, r), s = root * root;
  *sine = multiply_add(multiply_add(r, s, (T)0), sine_tail(s), r);
  *cosine = cosine_near_zero(s);
  return word_of(shifted);
}

/* The sine or cosine n quarter turns on, from its value and its value one quarter on. */
HELPER T quarters_on(UNSIGNED(T) n, T value, T next) {
  return flipped(pick(has_top_bit(n << (BITS(T) - 1)), next, value), n << (BITS(T) - 2));
}

ROUTINE(T, sin_full, T x) {
  T sine, cosine;
  UNSIGNED(T) n = reduce(x, &sine, &cosine);
  return rarely(is_many_turns(x), sin_u35(x), quarters_on(n, sine, cosine));
}

ROUTINE(T, cos_full, T x) {
  T sine, cosine;
  UNSIGNED(T) n = reduce(x, &sine, &cosine);
  return rarely(is_many_turns(x), cos_u35(x), quarters_on(n, cosine, -sine));
}

ROUTINE(T, tan_full, T x) {
  T sine, cosine;
  bool is_odd = has_top_bit(reduce(x, &sine, &cosine) << (BITS(T) - 1));
  return rarely(is_many_turns(x), tan_u35(x),
                pick(is_odd, cosine, sine) / pick(is_odd, -sine, cosine));
}

BUILTIN_FROM(sin, full)
BUILTIN_FROM(cos, full)
BUILTIN_FROM(tan, full)

FOR_WRITABLE_SPACES(SINCOS)

/* As reduce, for the angle |x| * pi. Taking away whole turns, and then quarters, is exact. */
HELPER UNSIGNED(T) reduce_half_turns(T x, private T *sine, private T *cosine) {
  T a = MAGNITUDE(x), even = BY_PRECISION(T, 0x1p24, 0x1p53);
  T rest = a - pick(a < even, a + even - even, a);
  T shifted = multiply_add(rest, (T)2, ROUNDER(T));
  T r = multiply_add(shifted - ROUNDER(T), (T)-0.5, rest), angle = r * (T)M_PI, s = angle * angle;
  *sine =
      multiply_add(r, (T)M_PI, angle * multiply_add(s, sine_tail(s), HALF_PI_LOW(T) / (T)M_PI_2));
  *cosine = cosine_near_zero(s);
  return word_of(shifted);
}

/* The specification fixes the signs of the zeros. */
ROUTINE(T, sinpi_full, T x) {
  T sine, cosine;
  UNSIGNED(T) n = reduce_half_turns(x, &sine, &cosine);
  return flipped(quarters_on(n, sine, cosine) + 0, word_of(x));
}

ROUTINE(T, cospi_full, T x) {
  T sine, cosine;
  UNSIGNED(T) n = reduce_half_turns(x, &sine, &cosine);
  return quarters_on(n, cosine, -sine) + 0;
}

BUILTIN_FROM(sinpi, full)
BUILTIN_FROM(cospi, full)

BUILTIN T tanpi(T x) {
  return sinpi(x) / cospi(x);
}

#endif
