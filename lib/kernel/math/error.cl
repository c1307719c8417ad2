/* The error functions. */
#ifndef T
#include "math/exponential.h"

/* erfc(x) * e^(x^2), from 0 to where erfc underflows. All terms are positive, so none cancels. */
HELPER float scaled_erfc(float x) {
  return POLYNOMIAL(x, 0.032554846f, 0.22815229f, 0.7294555f, 1.2364573f, 1) /
         POLYNOMIAL(x, 0.057701245f, 0.40441632f, 1.3213388f, 2.3978806f, 2.364837f, 1);
}

HELPER double scaled_erfc(double x) {
  return POLYNOMIAL(x, 6.226957815782292e-05, 0.0011852778731330654, 0.011044266605999794,
                    0.06517477455318092, 0.2664193292414234, 0.7796728443270786, 1.6337096698923275,
                    2.3732361983734696, 2.190247898115774, 1) /
         POLYNOMIAL(x, 0.00011036995360044202, 0.0021008503305773316, 0.01963063785634502,
                    0.11656970517312965, 0.4819485110341041, 1.4386432823332262, 3.12213421187145,
                    4.842273714137122, 5.117905842117703, 3.3186270652112775, 1);
}

/* 1 - e^(x * p(x)). Past 4 the fit is loose, but the result is 1. */
ROUTINE(float, erf_full, float x) {
  float a = at_most(MAGNITUDE(x), 5.0f);
  float p = POLYNOMIAL(a, -3.502826e-05f, 0.00034478732f, -0.0011643275f, -0.00030625873f,
                       0.01937856f, -0.10282902f, -0.63661516f, -1.1283792f);
  return WITH_SIGN(moderate_expm1(a * p), x);
}

BUILTIN float erf(float x) {
  return erf_full(x);
}

BUILTIN double erf(double x) {
  return erf_u10(x);
}

#define TEMPLATE "math/error.cl"
#include "each/real.h"
#else

/* n * -ln(2) - x^2, without rounding the square. Unfused, the square of x's top half is exact. */
HELPER T reduced_square(T x, T n) {
  T head = BIT_CAST(T, bits_of(x) & -((SIGNED(T))2 << FRACTION_BITS(T) / 2));
  T whole = n * -LN2_HIGH(T);
  T r = pick(is_fused(), multiply_add(-x, x, whole), whole - head * head - (x - head) * (x + head));
  return multiply_add(n, -LN2_LOW(T), r);
}

ROUTINE(T, erfc_full, T x) {
  T a = at_most(MAGNITUDE(x), (T)BY_PRECISION(T, 10.1, 27.3));
  T shifted = multiply_add(a * a, (T)-M_LOG2E, SCALING_ROUNDER(T));
  T r = reduced_square(a, shifted - SCALING_ROUNDER(T));
  T factor = scaled_erfc(a);
  T tail = times_two_to(multiply_add(expm1_near_zero(r), factor, factor), shifted);
  return pick(x < 0, 2 - tail, tail);
}

BUILTIN_FROM(erfc, full)

#endif
