/* The gamma function and its logarithm. */
#ifndef T
#include "math/sleef.h"

#define LGAMMA_R(space)                                                                            \
  BUILTIN T lgamma_r(T x, space int *sign) {                                                       \
    *sign = sign_of_gamma(x);                                                                      \
    return lgamma(x);                                                                              \
  }

#define TEMPLATE "math/gamma.cl"
#include "each/real.h"
#else

BUILTIN_FROM(lgamma, u10)

/* It is 0 at the poles. */
HELPER int sign_of_gamma(T x) {
  T whole = FLOOR(x);
  return x > 0 ? 1 : x == whole ? 0 : FLOOR(whole / 2) * 2 == whole ? 1 : -1;
}

/* Far below zero, SLEEF's passes through subnormals and loses the digits that a pole brings back.
 * Legendre's duplication formula halves the argument, exactly. */
BUILTIN T tgamma(T x) {
  if (!(x < BY_PRECISION(T, -30, -160)))
    return tgamma_u10(x);
  if (x < BY_PRECISION(T, -50, -200))
    return sign_of_gamma(x) ? sign_of_gamma(x) * (T)0 : NAN;
  T halves = tgamma_u10(x / 2) * (T)(M_2_SQRTPI / 4) * tgamma_u10((x + 1) / 2);
  return halves * exp2_u10(x);
}

FOR_WRITABLE_SPACES(LGAMMA_R)

#endif
