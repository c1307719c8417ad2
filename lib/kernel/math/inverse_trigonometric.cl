/* The inverses of the circular functions. */
#ifndef T
#include "math/routine.h"

/* (atan(t) - t) / t^3, from s = t^2, for t <= 1. */
HELPER float atan_tail(float s) {
  return POLYNOMIAL(s, 0.0029194842f, -0.016363345f, 0.04320487f, -0.075516656f, 0.1066577f,
                    -0.14211002f, 0.19993767f, -0.33333153f);
}

HELPER double atan_tail(double s) {
  double high = POLYNOMIAL(s, 1.3230722719453365e-05, -0.00015221797550760054,
                           0.0008315893161935889, -0.0028856882273491404, 0.007198026525954952,
                           -0.013902757796595649, 0.02198724454808043, -0.029905860835537302,
                           0.036643216265221275, -0.04219245543029649, 0.04722348791148965,
                           -0.05253526808593812, 0.058805297910302104, -0.06666404416399734,
                           0.07692279887545497, -0.09090907007636086, 0.11111111007330406);
  return POLYNOMIAL(s, high, -0.1428571428258764, 0.19999999999951742, -0.3333333333333307);
}

/* (asin(t) - t) / t^3, from s = t^2, for t <= 1/2. */
HELPER float asin_tail(float s) {
  return POLYNOMIAL(s, 0.04215808f, 0.024184862f, 0.045469142f, 0.074953094f, 0.16666752f);
}

HELPER double asin_tail(double s) {
  return POLYNOMIAL(s, 0.031914166460888516, -0.016226953467136828, 0.01952994374747743,
                    0.006527377520626794, 0.012169346205293738, 0.013885215542736692,
                    0.017359706718846256, 0.02237175792526232, 0.03038195914197181,
                    0.0446428568282133, 0.07500000000337144, 0.16666666666665408);
}

#define TEMPLATE "math/inverse_trigonometric.cl"
#include "each/real.h"
#else

/* quarters * pi / 2 + t + t^3 * tail, for 0, 1 or 2 quarters. */
HELPER T past_quarters(T quarters, T t, T cube, T tail) {
  T small = multiply_add(cube, tail, quarters * HALF_PI_LOW(T));
  return multiply_add(quarters, (T)M_PI_2, t) + small;
}

ROUTINE(T, atan_full, T x) {
  T a = MAGNITUDE(x);
  T t = pick(a > 1, -1 / a, a), s = t * t;
  return WITH_SIGN(past_quarters(pick(a > 1, (T)1, (T)0), t, t * s, atan_tail(s)), x);
}

ROUTINE(T, atan2_full, T y, T x) {
  T rise = MAGNITUDE(y), run = MAGNITUDE(x);
  bool is_steep = rise > run;
  T ratio = pick(is_steep, -run, rise) / pick(is_steep, rise, run);
  /* Two zeros and two infinities have no ratio. */
  T t = flipped(pick(rise == run, pick(rise == 0, (T)0, (T)1), ratio), word_of(x)), s = t * t;
  T quarters = pick(is_steep, (T)1, pick(bits_of(x) < 0, (T)2, (T)0));
  return WITH_SIGN(past_quarters(quarters, t, t * s, atan_tail(s)), y);
}

/* Above 1/2, asin(a) is pi / 2 - 2 asin(sqrt((1 - a) / 2)). This is the square of the argument. */
HELPER T folded_square(T a) {
  return pick(a > (T)0.5, multiply_add(a, (T)-0.5, (T)0.5), a * a);
}

ROUTINE(T, asin_full, T x) {
  T a = MAGNITUDE(x), s = folded_square(a);
  T t = pick(a > (T)0.5, -2 * SQUARE_ROOT(s), a);
  return WITH_SIGN(past_quarters(pick(a > (T)0.5, (T)1, (T)0), t, t * s, asin_tail(s)), x);
}

ROUTINE(T, acos_full, T x) {
  T a = MAGNITUDE(x), s = folded_square(a);
  T t = flipped(pick(a > (T)0.5, 2 * SQUARE_ROOT(s), -a), word_of(x));
  T quarters = pick(a > (T)0.5, pick(x < 0, (T)2, (T)0), (T)1);
  return past_quarters(quarters, t, t * s, asin_tail(s));
}

BUILTIN_FROM(asin, full)
BUILTIN_FROM(acos, full)
BUILTIN_FROM(atan, full)

BUILTIN T atan2(T y, T x) {
  return atan2_full(y, x);
}

BUILTIN T asinpi(T x) {
  return asin_full(x) / (T)M_PI;
}

BUILTIN T acospi(T x) {
  return acos_full(x) / (T)M_PI;
}

BUILTIN T atanpi(T x) {
  return atan_full(x) / (T)M_PI;
}

BUILTIN T atan2pi(T y, T x) {
  return atan2_full(y, x) / (T)M_PI;
}

#endif
