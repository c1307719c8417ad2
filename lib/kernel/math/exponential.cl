/* The exponentials, and the hyperbolic functions. */
#ifndef T
#include "math/exponential.h"

/* (2^r - 1 - r ln(2)) / r^2, for |r| <= 1/2. */
HELPER float exp2_tail(float r) {
  return POLYNOMIAL(r, 0.0001532646f, 0.0013390806f, 0.009618506f, 0.0555036f, 0.24022648f);
}

HELPER double exp2_tail(double r) {
  return POLYNOMIAL(r, 4.438301538355348e-10, 7.073175292904111e-09, 1.0178162816842226e-07,
                    1.321543911949673e-06, 1.5252733629727813e-05, 0.00015403530448602763,
                    0.0013333558146548302, 0.009618129107601806, 0.05550410866482172,
                    0.24022650695910108);
}

#define TEMPLATE "math/exponential.cl"
#include "each/real.h"
#else

ROUTINE(T, exp_full, T x) {
  T limit = BY_PRECISION(T, 105, 750);
  x = within(x, -limit, limit);
  T shifted = multiply_add(x, (T)M_LOG2E, SCALING_ROUNDER(T));
  T r = less_multiple_of_ln2(x, shifted - SCALING_ROUNDER(T));
  return one_plus_times_two_to(expm1_near_zero(r), shifted);
}

ROUTINE(T, exp2_full, T x) {
  T limit = BY_PRECISION(T, 152, 1080);
  x = within(x, -limit, limit);
  T shifted = x + SCALING_ROUNDER(T);
  T r = x - (shifted - SCALING_ROUNDER(T));
  return one_plus_times_two_to(r * multiply_add(r, exp2_tail(r), (T)M_LN2), shifted);
}

ROUTINE(T, exp10_full, T x) {
  T limit = BY_PRECISION(T, 46, 325);
  x = within(x, -limit, limit);
  T shifted = multiply_add(x, (T)(M_LN10 / M_LN2), SCALING_ROUNDER(T));
  T n = shifted - SCALING_ROUNDER(T);
  T r = multiply_add(n, -LOG10_2_LOW(T), multiply_add(n, -LOG10_2_HIGH(T), x));
  T ln10_low = BY_PRECISION(T, -0x1.12aabap-25, -0x1.f48ad494ea3e9p-53);
  T head = r * (T)M_LN10;
  T tail = multiply_add(head * head, exp_tail(head), r * ln10_low);
  return one_plus_times_two_to(multiply_add(r, (T)M_LN10, tail), shifted);
}

/* Half the result is scaled, since 2^n may overflow where e^x does not. */
ROUTINE(T, expm1_full, T x) {
  T bounded = within(x, (T)-40, (T)BY_PRECISION(T, 89, 710));
  T rounder = ROUNDER(T) + EXPONENT_BIAS(T) - 1,
    shifted = multiply_add(bounded, (T)M_LOG2E, rounder);
  T r = less_multiple_of_ln2(bounded, shifted - rounder), scale = with_exponent(word_of(shifted));
  T result = 2 * multiply_add(expm1_near_zero(r), scale, scale - (T)0.5);
  return pick(MAGNITUDE(x) < (T)0x1p-60, x, result);
}

ROUTINE(T, tanh_full, T x) {
  T less_one = moderate_expm1(2 * at_most(MAGNITUDE(x), (T)BY_PRECISION(T, 10, 20)));
  return WITH_SIGN(less_one / (less_one + 2), x);
}

BUILTIN_FROM(exp, full)
BUILTIN_FROM(exp2, full)
BUILTIN_FROM(exp10, full)
BUILTIN_FROM(expm1, full)
BUILTIN_FROM(tanh, full)

HELPER bool nears_overflow(T x) {
  return MAGNITUDE(x) > BY_PRECISION(T, 88, 709);
}

/* e^|x| / 2 */
HELPER T half_exponential(T x) {
  return exp_full(MAGNITUDE(x) - 1) * (T)(M_E / 2);
}

BUILTIN T sinh(T x) {
  return nears_overflow(x) ? WITH_SIGN(half_exponential(x), x) : sinh_u10(x);
}

BUILTIN T cosh(T x) {
  return nears_overflow(x) ? half_exponential(x) : cosh_u10(x);
}

#endif
