/* The common functions. */
#ifndef T
#include "real.h"

#define TEMPLATE "common.cl"
#include "each/any_real.h"
#else

/* The result for a NaN is undefined, but programs count on max(x, 0) to remove one from x. */
BUILTIN T min(T x, T y) {
  return x <= y ? x : y;
}

BUILTIN T max(T x, T y) {
  return x >= y ? x : y;
}

BUILTIN T clamp(T x, T low, T high) {
  return CLAMPED(x, low, high);
}

BUILTIN T degrees(T angle) {
  return angle * (WIDE_TYPE(T))(180 / M_PI);
}

BUILTIN T radians(T angle) {
  return angle * (WIDE_TYPE(T))(M_PI / 180);
}

BUILTIN T mix(T x, T y, T share) {
  return multiply_add(WIDE(y) - x, WIDE(share), WIDE(x));
}

BUILTIN T step(T edge, T x) {
  return x < edge ? 0 : 1;
}

BUILTIN T smoothstep(T start, T end, T x) {
  typedef WIDE_TYPE(T) W;
  W t = CLAMPED(((W)x - start) / ((W)end - start), (W)0, (W)1);
  return t * t * multiply_add(t, (W)-2, (W)3);
}

BUILTIN T sign(T x) {
  return is_nan(x) ? 0 : x == 0 ? x : WITH_SIGN((T)1, x);
}

#endif
