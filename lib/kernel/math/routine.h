/* Routines: the math functions that Weir computes itself.
 *
 * A call of a routine stays one operation until the kernel is vectorised. The compiler then copies
 * the routine's body at the width that the call has (lib/llvmopencl/library/routines.c), so a body
 * must be one block of scalar arithmetic: it chooses with pick(), and never branches.
 *
 * The polynomials are minimax fits of the error of the whole function, relative unless a comment
 * says otherwise, on the reduced range. They were found by Remez's exchange or by Lawson's
 * iteration; the low coefficients were rounded one at a time, and the rest fitted again. */
#ifndef WEIR_ROUTINE_H
#define WEIR_ROUTINE_H

#include "math/sleef.h"

/* Starts the definition of a routine. Callers know it as `name`, which has one underscore. */
#define ROUTINE(type, name, ...) ROUTINE_OF_TYPE(type, name, __VA_ARGS__)
#define ROUTINE_OF_TYPE(type, name, ...)                                                           \
  MATH_CALL(name, type, __VA_ARGS__)                                                               \
  type __weir_routine_##name##_##type(__VA_ARGS__)

/* Whether multiply_add rounds only once. The compiler drops the side of a pick that it rules out.
 */
__attribute__((const)) bool is_fused(void) __asm__("__weir_is_fused");

/* Whether scale_step() exists, and rsqrt_estimate() has 14 bits for every number. */
__attribute__((const)) bool has_math_steps(void) __asm__("__weir_has_math_steps");

/* 1 / sqrt(x) to 11 bits or more, and exact for zeros and infinity. A subnormal may count as 0. */
__attribute__((const)) float rsqrt_estimate(float x) __asm__("__weir_rsqrt_estimate");

/* Highest coefficient first. A long one is two chains, of the odd and of the even powers. */
#define POLYNOMIAL(x, ...)                                                                         \
  ({                                                                                               \
    const __typeof__(x) terms[] = {__VA_ARGS__};                                                   \
    const uint count = sizeof terms / sizeof *terms, chains = count > 8 ? 2 : 1;                   \
    __typeof__(x) step = chains == 2 ? (x) * (x) : (x), sums[] = {terms[0], terms[1]};             \
    UNROLLED for (uint i = chains; i < count; i++) sums[i % chains] =                              \
        multiply_add(sums[i % chains], step, terms[i]);                                            \
    chains == 2 ? multiply_add(sums[count % 2], x, sums[1 - count % 2]) : sums[0];                 \
  })

/* Adding this rounds to a whole number, which the sum's low bits then hold. */
#define ROUNDER(type) ((type)BY_PRECISION(type, 0x1.8p23, 0x1.8p52))

/* Constants in two parts. The product of the first and an exponent is exact. */
#define LN2_HIGH(type) ((type)BY_PRECISION(type, 0x1.62e4p-1, 0x1.62e42fefa4p-1))
#define LN2_LOW(type) ((type)BY_PRECISION(type, 0x1.7f7d1cp-20, -0x1.8432a1b0e2634p-43))
#define LOG10_2_HIGH(type) ((type)BY_PRECISION(type, 0x1.344p-2, 0x1.34413509f8p-2))
#define LOG10_2_LOW(type) ((type)BY_PRECISION(type, 0x1.3509f8p-18, -0x1.80433b83b532ap-44))

/* What rounding takes from pi / 2. */
#define HALF_PI_LOW(type) ((type)BY_PRECISION(type, -0x1.777a5cp-25, 0x1.1a62633145c07p-54))

#define ROUTINE_HELPERS(T)                                                                         \
  /* As pick, but `rare`, a call of SLEEF, is made only if a lane needs it. Nothing may follow. */ \
  __attribute__((overloadable, const)) T rarely(bool condition, T rare,                            \
                                                T usual) __asm__("__weir_rarely_" #T);             \
  /* Opaque, so that it stays the test that a blend makes for nothing. */                          \
  __attribute__((overloadable, const)) bool has_top_bit(UNSIGNED(T) word) __asm__(                 \
      "__weir_has_top_bit_" #T);                                                                   \
  /* x * 2^n, for a whole n. */                                                                    \
  __attribute__((overloadable, const)) T scale_step(T x, T n) __asm__("__weir_scale_step_" #T);    \
  HELPER T pick(bool condition, T if_true, T if_false) {                                           \
    return condition ? if_true : if_false;                                                         \
  }                                                                                                \
  /* These let a NaN through. */                                                                   \
  HELPER T at_most(T x, T limit) {                                                                 \
    return pick(x > limit, limit, x);                                                              \
  }                                                                                                \
  HELPER T within(T x, T low, T high) {                                                            \
    return at_most(pick(x < low, low, x), high);                                                   \
  }                                                                                                \
  HELPER UNSIGNED(T) word_of(T x) {                                                                \
    return BIT_CAST(UNSIGNED(T), x);                                                               \
  }                                                                                                \
  /* Negates x if the top bit of `sign` is set. */                                                 \
  HELPER T flipped(T x, UNSIGNED(T) sign) {                                                        \
    return BIT_CAST(T, word_of(x) ^ (sign & word_of((T) - 0.0)));                                  \
  }                                                                                                \
  /* The power of two whose biased exponent is in the low bits. */                                 \
  HELPER T with_exponent(UNSIGNED(T) biased) {                                                     \
    return BIT_CAST(T, biased << FRACTION_BITS(T));                                                \
  }

ROUTINE_HELPERS(float)
ROUTINE_HELPERS(double)

#endif
