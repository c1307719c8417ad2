/* The circular functions and their inverses. */
#ifndef T
#include "math/sleef.h"

#define SINCOS(space)                                                                              \
  BUILTIN T sincos(T x, space T *cosine) {                                                         \
    *cosine = cos(x);                                                                              \
    return sin(x);                                                                                 \
  }

#define TEMPLATE "math/trigonometric.cl"
#include "each/real.h"
#else

FROM_SLEEF(sin, u35)
FROM_SLEEF(cos, u35)
FROM_SLEEF(tan, u35)
FROM_SLEEF(asin, u35)
FROM_SLEEF(acos, u35)
/* The quicker one is 2 ulp out in places, which comparisons with numpy trip on. */
FROM_SLEEF(atan, u10)

FOR_WRITABLE_SPACES(SINCOS)

BUILTIN T atan2(T y, T x) {
  return atan2_u35(y, x);
}

/* The division adds an error of its own, so these start from the more accurate functions. */
BUILTIN T asinpi(T x) {
  return asin_u10(x) / (T)M_PI;
}

BUILTIN T acospi(T x) {
  return acos_u10(x) / (T)M_PI;
}

BUILTIN T atanpi(T x) {
  return atan_u10(x) / (T)M_PI;
}

BUILTIN T atan2pi(T y, T x) {
  return atan2_u10(y, x) / (T)M_PI;
}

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
