/* What the routines built on an exponential share: x = n + r in some base, the power of r by a
 * polynomial, and the scaling by 2^n. */
#ifndef T
#include "math/routine.h"

/* As ROUNDER, but the low bits hold n plus two biases, for times_two_to. */
#define SCALING_ROUNDER(type) (ROUNDER(type) + 2 * EXPONENT_BIAS(type))

/* (e^r - 1 - r) / r^2, for |r| <= ln(2) / 2. */
HELPER float exp_tail(float r) {
  float s = r * r;
  return POLYNOMIAL(s, 0.0013819825f, multiply_add(r, 0.008368687f, 0.041668277f),
                    multiply_add(r, 0.16666521f, 0.49999994f));
}

HELPER double exp_tail(double r) {
  return POLYNOMIAL(r, 2.5042025744563886e-08, 2.7631206401467997e-07, 2.7557483320377155e-06,
                    2.4801490929051285e-05, 0.00019841269592875708, 0.0013888888945211668,
                    0.008333333333464381, 0.041666666666525805, 0.16666666666666455,
                    0.5000000000000011);
}

#define TEMPLATE "math/exponential.h"
#include "each/real.h"
#undef TEMPLATE
#else

HELPER T expm1_near_zero(T r) {
  return multiply_add(r * r, exp_tail(r), r);
}

HELPER T less_multiple_of_ln2(T x, T n) {
  return multiply_add(n, -LN2_LOW(T), multiply_add(n, -LN2_HIGH(T), x));
}

/* e^x - 1 with no cancellation, where e^x is a normal number. */
HELPER T moderate_expm1(T x) {
  T rounder = ROUNDER(T) + EXPONENT_BIAS(T), shifted = multiply_add(x, (T)M_LOG2E, rounder);
  T r = less_multiple_of_ln2(x, shifted - rounder), scale = with_exponent(word_of(shifted));
  return multiply_add(expm1_near_zero(r), scale, scale - 1);
}

/* x * 2^n, given n + SCALING_ROUNDER. In two steps, it overflows and underflows as it should. */
HELPER T times_two_to(T x, T shifted) {
  UNSIGNED(T) first = word_of(shifted) >> 1;
  return x * with_exponent(first) * with_exponent(word_of(shifted) - first);
}

/* The same for 1 + x. The first step shares an operation with the sum. */
HELPER T one_plus_times_two_to(T x, T shifted) {
  UNSIGNED(T) first = word_of(shifted) >> 1;
  return pick(has_math_steps(), scale_step(1 + x, shifted - SCALING_ROUNDER(T)),
              multiply_add(x, with_exponent(first), with_exponent(first)) *
                  with_exponent(word_of(shifted) - first));
}

#endif
