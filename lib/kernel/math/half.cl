/* The functions of halves that are those of floats, rounded once. An error of 16 ulp in a float is
 * 1/512 ulp of a half, and a float holds every exact result. */
#include "builtin.h"

#define PURE __attribute__((const))

#define UNARY(name)                                                                                \
  BUILTIN PURE float name(float);                                                                  \
  BUILTIN half name(half x) {                                                                      \
    return name((float)x);                                                                         \
  }

#define BINARY(name)                                                                               \
  BUILTIN PURE float name(float, float);                                                           \
  BUILTIN half name(half x, half y) {                                                              \
    return name((float)x, (float)y);                                                               \
  }

#define WITH_INTEGER(name)                                                                         \
  BUILTIN PURE float name(float, int);                                                             \
  BUILTIN half name(half x, int n) {                                                               \
    return name((float)x, n);                                                                      \
  }

UNARY(acos) UNARY(acosh) UNARY(acospi) UNARY(asin) UNARY(asinh) UNARY(asinpi) UNARY(atan)
UNARY(atanh) UNARY(atanpi) UNARY(cbrt) UNARY(cos) UNARY(cosh) UNARY(cospi) UNARY(erf) UNARY(erfc)
UNARY(exp) UNARY(exp10) UNARY(exp2) UNARY(expm1) UNARY(lgamma) UNARY(log) UNARY(log10) UNARY(log1p)
UNARY(log2) UNARY(rsqrt) UNARY(sin) UNARY(sinh) UNARY(sinpi) UNARY(tan) UNARY(tanh) UNARY(tanpi)
UNARY(tgamma)

BINARY(atan2) BINARY(atan2pi) BINARY(fmod) BINARY(hypot) BINARY(pow) BINARY(powr) BINARY(remainder)

WITH_INTEGER(pown) WITH_INTEGER(rootn)

#define WITH_SECOND_RESULT(space)                                                                  \
  BUILTIN float lgamma_r(float, space int *);                                                      \
  BUILTIN float remquo(float, float, space int *);                                                 \
  BUILTIN half lgamma_r(half x, space int *sign) {                                                 \
    return lgamma_r((float)x, sign);                                                               \
  }                                                                                                \
  BUILTIN half remquo(half x, half y, space int *quotient) {                                       \
    return remquo((float)x, (float)y, quotient);                                                   \
  }                                                                                                \
  BUILTIN half sincos(half x, space half *cosine) {                                                \
    *cosine = cos(x);                                                                              \
    return sin(x);                                                                                 \
  }

FOR_WRITABLE_SPACES(WITH_SECOND_RESULT)
