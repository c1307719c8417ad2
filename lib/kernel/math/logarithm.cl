/* The logarithms, and the inverse hyperbolic functions. */
#ifndef T
#include "math/logarithm.h"

/* (2 atanh(z) - 2z) / z^3, from s = z^2, for |z| <= 3 - sqrt(8). */
HELPER float atanh_tail(float s) {
  return POLYNOMIAL(s, 0.29870808f, 0.39977583f, 0.66666776f);
}

HELPER double atanh_tail(double s) {
  return POLYNOMIAL(s, 0.14795614230221432, 0.15314087115628702, 0.18183562757437113,
                    0.22222198606770757, 0.2857142874201431, 0.3999999999941668,
                    0.6666666666666734);
}

#define TEMPLATE "math/logarithm.cl"
#include "each/real.h"
#else

/* ln(1 + f) - f + addend. With z = f / (2 + f), the logarithm is 2 atanh(z), and 2z is f - zf. */
HELPER T log_tail(T f, T addend) {
  T z = f / (2 + f), s = z * z;
  return multiply_add(z, multiply_add(s, atanh_tail(s), -f), addend);
}

/* ln(1 + f) * (high + low) + addend */
HELPER T scaled_log(T f, T high, T low, T addend) {
  T tail = multiply_add(log_tail(f, (T)-0.0), high, multiply_add(f, low, addend));
  return multiply_add(f, high, tail);
}

ROUTINE(T, log_full, T x) {
  T exponent, f = split(x, &exponent);
  T part = f + log_tail(f, exponent * LN2_LOW(T));
  return logarithm_or(x, multiply_add(exponent, LN2_HIGH(T), part));
}

ROUTINE(T, log2_full, T x) {
  T exponent, f = split(x, &exponent);
  T low = BY_PRECISION(T, 0x1.4ae0cp-26, 0x1.777d0ffda0d24p-56);
  return logarithm_or(x, exponent + scaled_log(f, (T)M_LOG2E, low, (T)-0.0));
}

ROUTINE(T, log10_full, T x) {
  T exponent, f = split(x, &exponent);
  T low = BY_PRECISION(T, -0x1.5b235ep-27, 0x1.95355baaafad3p-57);
  T part = scaled_log(f, (T)M_LOG10E, low, exponent * LOG10_2_LOW(T));
  return logarithm_or(x, multiply_add(exponent, LOG10_2_HIGH(T), part));
}

/* The logarithm of the rounded sum, corrected by the slope for what the sum lost. */
ROUTINE(T, log1p_full, T x) {
  T sum = 1 + x, exponent, f = split_normal(sum, &exponent);
  T part = f + log_tail(f, multiply_add(exponent, LN2_LOW(T), (x - (sum - 1)) / sum));
  return pick(x == 0, x, logarithm_or(sum, multiply_add(exponent, LN2_HIGH(T), part)));
}

BUILTIN_FROM(log, full)
BUILTIN_FROM(log1p, full)
BUILTIN_FROM(log2, full)
BUILTIN_FROM(log10, full)
BUILTIN_FROM(atanh, u10)

/* Beside such a value's square, 1 is nothing. */
HELPER bool is_huge(T x) {
  return x > (T)0x1p60f;
}

BUILTIN T asinh(T x) {
  return is_huge(MAGNITUDE(x)) ? WITH_SIGN(log_full(MAGNITUDE(x)) + (T)M_LN2, x) : asinh_u10(x);
}

BUILTIN T acosh(T x) {
  return is_huge(x) ? log_full(x) + (T)M_LN2 : acosh_u10(x);
}

#endif
