/* The functions of C's library that Clang's __builtin_ functions call, on top of OpenCL C's.
 *
 * A name ends in a letter for the result and for each parameter: float, double, int, long or
 * pointer. lib/llvmopencl/library/c_library.c finds it by those. */
#ifndef T
#include "builtin.h"

#define LETTER_float f
#define LETTER_double d
#define R JOIN(LETTER_, T)
#define NAME(name, result, parameters) JOIN3(__c_##name##_, result, parameters)
#define PURE __attribute__((const))

#define UNARY_AS(name, builtin)                                                                    \
  BUILTIN PURE T builtin(T);                                                                       \
  T NAME(name, R, R)(T x) {                                                                        \
    return builtin(x);                                                                             \
  }
#define UNARY(name) UNARY_AS(name, name)

#define BINARY(name)                                                                               \
  BUILTIN PURE T name(T, T);                                                                       \
  T NAME(name, R, JOIN(R, R))(T x, T y) {                                                          \
    return name(x, y);                                                                             \
  }

#define WITH_INTEGER(name, builtin)                                                                \
  BUILTIN PURE T builtin(T, int);                                                                  \
  T NAME(name, R, JOIN(R, i))(T x, int n) {                                                        \
    return builtin(x, n);                                                                          \
  }

#define ROUNDED(name, builtin)                                                                     \
  long NAME(name, l, R)(T x) {                                                                     \
    return (long)builtin(x);                                                                       \
  }

int __c_memcmp_ippl(const uchar *left, const uchar *right, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (left[i] != right[i])
      return left[i] - right[i];
  return 0;
}

size_t __c_strlen_lp(const char *text) {
  size_t length = 0;
  while (text[length])
    length++;
  return length;
}

#define TEMPLATE "c_library.cl"
#include "each/real.h"
#else

UNARY(acos) UNARY(acosh) UNARY(asin) UNARY(asinh) UNARY(atan) UNARY(atanh) UNARY(cbrt) UNARY(ceil)
UNARY(cos) UNARY(cosh) UNARY(erf) UNARY(erfc) UNARY(exp) UNARY(exp10) UNARY(exp2) UNARY(expm1)
UNARY(fabs) UNARY(floor) UNARY(lgamma) UNARY(log) UNARY(log10) UNARY(log1p) UNARY(log2) UNARY(logb)
UNARY(rint) UNARY(round) UNARY(sin) UNARY(sinh) UNARY(sqrt) UNARY(tan) UNARY(tanh) UNARY(tgamma)
UNARY(trunc) UNARY_AS(nearbyint, rint)

BINARY(atan2) BINARY(copysign) BINARY(fdim) BINARY(fmax) BINARY(fmin) BINARY(fmod) BINARY(hypot)
BINARY(nextafter) BINARY(pow) BINARY(remainder)

WITH_INTEGER(ldexp, ldexp) WITH_INTEGER(scalbn, ldexp) WITH_INTEGER(powi, pown)

ROUNDED(lrint, rint) ROUNDED(llrint, rint) ROUNDED(lround, round) ROUNDED(llround, round)

BUILTIN PURE int ilogb(T);
BUILTIN T remquo(T, T, int *);

int NAME(ilogb, i, R)(T x) {
  return ilogb(x);
}

T NAME(scalbln, R, JOIN(R, l))(T x, long n) {
  return ldexp(x, (int)CLAMPED(n, (long)INT_MIN, (long)INT_MAX));
}

T NAME(remquo, R, JOIN3(R, R, p))(T x, T y, int *quotient) {
  return remquo(x, y, quotient);
}

/* A complex number is passed by its address. */
T NAME(cabs, R, p)(const T *z) {
  return hypot(z[0], z[1]);
}

T NAME(carg, R, p)(const T *z) {
  return atan2(z[1], z[0]);
}

#endif
