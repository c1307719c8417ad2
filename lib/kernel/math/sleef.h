/* The functions taken from SLEEF. sin_u35 is its sine with an error of at most 3.5 ulp; the
 * compiler binds it by its symbol, __weir_math_sin_u35_float. */
#ifndef WEIR_SLEEF_H
#define WEIR_SLEEF_H

#include "real.h"

#define MATH_CALL(name, type, ...)                                                                 \
  __attribute__((overloadable, const)) type name(__VA_ARGS__) __asm__("__weir_math_" #name         \
                                                                      "_" #type);
#define SLEEF_UNARY(name) MATH_CALL(name, float, float) MATH_CALL(name, double, double)
#define SLEEF_BINARY(name)                                                                         \
  MATH_CALL(name, float, float, float) MATH_CALL(name, double, double, double)

SLEEF_UNARY(acosh_u10)
SLEEF_UNARY(asinh_u10)
SLEEF_UNARY(atanh_u10)
SLEEF_UNARY(cos_u35)
SLEEF_UNARY(cosh_u10)
SLEEF_UNARY(erf_u10)
SLEEF_UNARY(exp2_u10)
SLEEF_UNARY(lgamma_u10)
SLEEF_UNARY(sin_u35)
SLEEF_UNARY(sinh_u10)
SLEEF_UNARY(tan_u35)
SLEEF_UNARY(tgamma_u10)
SLEEF_BINARY(hypot_u35)

/* A built-in of type T that is one of these, or a routine, as it stands. */
#define BUILTIN_FROM(name, accuracy)                                                               \
  BUILTIN T name(T x) {                                                                            \
    return name##_##accuracy(x);                                                                   \
  }

#endif
