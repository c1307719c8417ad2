/* Exponentials, logarithms, the hyperbolic functions, and the error and gamma functions.
 *
 * Several of SLEEF's overflow before their results do. Those arguments take a branch of their own,
 * which a vector skips unless a lane needs it. */
#ifndef T
#include "math/sleef.h"

#define LGAMMA_R(space)                                                                            \
  BUILTIN T lgamma_r(T x, space int *sign) {                                                       \
    *sign = sign_of_gamma(x);                                                                      \
    return lgamma(x);                                                                              \
  }

#define TEMPLATE "math/exponential.cl"
#include "each/real.h"
#else

FROM_SLEEF(exp, u10)
FROM_SLEEF(exp2, u10)
FROM_SLEEF(exp10, u10)
FROM_SLEEF(expm1, u10)
FROM_SLEEF(log2, u10)
FROM_SLEEF(log10, u10)
FROM_SLEEF(tanh, u35)
FROM_SLEEF(atanh, u10)
FROM_SLEEF(erf, u10)
FROM_SLEEF(erfc, u15)
FROM_SLEEF(tgamma, u10)
FROM_SLEEF(lgamma, u10)

/* The bound is 3 ulp. Over all floats the quicker function's worst error is 2.85. */
BUILTIN T log(T x) {
  return sizeof(T) == sizeof(float) ? log_u35(x) : log_u10(x);
}

/* Beside such a value's square, 1 is nothing. */
HELPER bool is_huge(T x) {
  return x > (T)0x1p60f;
}

BUILTIN T log1p(T x) {
  return is_huge(x) ? log_u10(x) : log1p_u10(x);
}

BUILTIN T asinh(T x) {
  return is_huge(MAGNITUDE(x)) ? WITH_SIGN(log_u10(MAGNITUDE(x)) + (T)M_LN2, x) : asinh_u10(x);
}

BUILTIN T acosh(T x) {
  return is_huge(x) ? log_u10(x) + (T)M_LN2 : acosh_u10(x);
}

HELPER bool nears_overflow(T x) {
  return MAGNITUDE(x) > BY_PRECISION(T, 88, 709);
}

/* e^|x| / 2 */
HELPER T half_exponential(T x) {
  return exp_u10(MAGNITUDE(x) - 1) * (T)(M_E / 2);
}

BUILTIN T sinh(T x) {
  return nears_overflow(x) ? WITH_SIGN(half_exponential(x), x) : sinh_u10(x);
}

BUILTIN T cosh(T x) {
  return nears_overflow(x) ? half_exponential(x) : cosh_u10(x);
}

/* It is 0 at the poles. */
HELPER int sign_of_gamma(T x) {
  T whole = FLOOR(x);
  return x > 0 ? 1 : x == whole ? 0 : FLOOR(whole / 2) * 2 == whole ? 1 : -1;
}

FOR_WRITABLE_SPACES(LGAMMA_R)

#endif
