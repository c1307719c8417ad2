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

/* Gives the sine and cosine of r, for |x|, and returns a word that ends with n. */
HELPER UNSIGNED(T) reduce(T x, private T *sine, private T *cosine) {
  T a = MAGNITUDE(x);
  T shifted = multiply_add(a, (T)M_2_PI, ROUNDER(T)), n = shifted - ROUNDER(T);
  T r = multiply_add(n, -HALF_PI_LOW(T), multiply_add(n, (T)-M_PI_2, a));
  r = multiply_add(n, (T)BY_PRECISION(T, 0x1.ee59dap-50, 0x1.f1976b7ed8fbcp-110), r);
  r = pick(is_fused(), r, unfused_reduction(a, n));
  T s = r * r;
  *sine = multiply_add(r * s, sine_tail(s), r);
  *cosine = cosine_near_zero(s);
  return word_of(shifted);
}

ROUTINE(T, sin_full, T x) {
  T sine, cosine;
  UNSIGNED(T) n = reduce(x, &sine, &cosine);
  T result = flipped(pick(n & 1, cosine, sine), n << (BITS(T) - 2) ^ word_of(x));
  return rarely(is_many_turns(x), sin_u35(x), result);
}

ROUTINE(T, cos_full, T x) {
  T sine, cosine;
  UNSIGNED(T) n = reduce(x, &sine, &cosine);
  T result = flipped(pick(n & 1, -sine, cosine), n << (BITS(T) - 2));
  return rarely(is_many_turns(x), cos_u35(x), result);
}

ROUTINE(T, tan_full, T x) {
  T sine, cosine;
  UNSIGNED(T) n = reduce(x, &sine, &cosine);
  T ratio = pick(n & 1, cosine, sine) / pick(n & 1, -sine, cosine);
  return rarely(is_many_turns(x), tan_u35(x), flipped(ratio, word_of(x)));
}

BUILTIN_FROM(sin, full)
BUILTIN_FROM(cos, full)
BUILTIN_FROM(tan, full)

FOR_WRITABLE_SPACES(SINCOS)

/* Exactly x less its whole turns, since SLEEF's sinpi and cospi have a limited range. */
HELPER T within_turn(T x) {
  return x - 2 * NEAREST(x / 2);
}

/* The specification fixes the signs of the zeros. */
BUILTIN T sinpi(T x) {
  T sine = sinpi_u05(within_turn(x));
  return sine == 0 ? WITH_SIGN((T)0, x) : sine;
}

BUILTIN T cospi(T x) {
  return cospi_u05(within_turn(x)) + 0;
}

BUILTIN T tanpi(T x) {
  return sinpi(x) / cospi(x);
}

#endif
