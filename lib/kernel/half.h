/* Conversions to and from the bits of a half. Those that round to nearest are casts, which the
 * compiler fits to the target; the others are integer arithmetic. */
#ifndef WEIR_HALF_H
#define WEIR_HALF_H

#include "real.h"

enum {
  HALF_INFINITY = 0x7c00,
  HALF_QUIET_NAN = 0x7e00,
  HALF_SIGN = 0x8000,
};

HELPER float from_half(ushort bits) {
  return BIT_CAST(half, bits);
}

#define CASTS(n, ...)                                                                              \
  HELPER float##n widened(half##n v) {                                                             \
    return __builtin_convertvector(v, float##n);                                                   \
  }                                                                                                \
  HELPER half##n narrowed(float##n v) {                                                            \
    return __builtin_convertvector(v, half##n);                                                    \
  }

FOR_WIDTHS(CASTS)

/* The significand's leading bit, and any carry from rounding, add to the exponent's field. */
#define TO_HALF(T)                                                                                 \
  SHARED ushort directed_half(T x, enum rounding rounding) {                                       \
    typedef SIGNED(T) word;                                                                        \
    word magnitude = bits_of(MAGNITUDE(x)), leading = (word)1 << FRACTION_BITS(T);                 \
    word significand = magnitude < leading ? magnitude : (magnitude & (leading - 1)) | leading;    \
    word rebias = EXPONENT_BIAS(T) - EXPONENT_BIAS(half) + 1;                                      \
    word exponent = (magnitude >> FRACTION_BITS(T)) - rebias;                                      \
    word shift = FRACTION_BITS(T) - FRACTION_BITS(half) +                                          \
                 CLAMPED(-exponent, (word)0, (word)(FRACTION_BITS(half) + 2));                     \
    word dropped = ((word)1 << shift) - 1;                                                         \
    bool negative = bits_of(x) < 0;                                                                \
    bool outward = rounding == (negative ? DOWNWARD : UPWARD);                                     \
    word push = outward ? dropped : 0;                                                             \
    int bits =                                                                                     \
        (GREATER(exponent, (word)0) << FRACTION_BITS(half)) + ((significand + push) >> shift);     \
    bool may_overflow = outward || is_infinite(x);                                                 \
    bits = is_nan(x) ? HALF_QUIET_NAN : LESSER(bits, HALF_INFINITY - !may_overflow);               \
    return bits | (negative ? HALF_SIGN : 0);                                                      \
  }                                                                                                \
  HELPER ushort to_half(T x, enum rounding rounding) {                                             \
    return rounding == TO_NEAREST ? BIT_CAST(ushort, (half)x) : directed_half(x, rounding);        \
  }

TO_HALF(float)
TO_HALF(double)

#endif
