/* Conversions to and from the bits of a half, in integer arithmetic that every target has. */
#ifndef WEIR_HALF_H
#define WEIR_HALF_H

#include "real.h"

enum {
  HALF_FRACTION_BITS = 10,
  HALF_BIAS = 15,
  HALF_SMALLEST_NORMAL = 0x400,
  HALF_INFINITY = 0x7c00,
  HALF_QUIET_NAN = 0x7e00,
  HALF_SIGN = 0x8000,
};

SHARED float from_half(uint bits) {
  int magnitude = bits & (HALF_SIGN - 1);
  int moved = magnitude << (FRACTION_BITS(float) - HALF_FRACTION_BITS);
  int rebias = (EXPONENT_BIAS(float) - HALF_BIAS) << FRACTION_BITS(float);
  int normal = moved + (magnitude >= HALF_INFINITY ? 2 * rebias : rebias);
  int result = magnitude < HALF_SMALLEST_NORMAL ? bits_of(magnitude * 0x1p-24f) : normal;
  return BIT_CAST(float, result | (bits & HALF_SIGN) << 16);
}

/* The significand's leading bit, and any carry from rounding, add to the exponent's field. */
#define TO_HALF(T)                                                                                 \
  SHARED ushort to_half(T x, enum rounding rounding) {                                             \
    typedef SIGNED(T) word;                                                                        \
    word magnitude = bits_of(MAGNITUDE(x)), leading = (word)1 << FRACTION_BITS(T);                 \
    word significand = magnitude < leading ? magnitude : (magnitude & (leading - 1)) | leading;    \
    word exponent = (magnitude >> FRACTION_BITS(T)) - (EXPONENT_BIAS(T) - HALF_BIAS + 1);          \
    word shift = FRACTION_BITS(T) - HALF_FRACTION_BITS +                                           \
                 CLAMPED(-exponent, (word)0, (word)(HALF_FRACTION_BITS + 2));                      \
    word dropped = ((word)1 << shift) - 1;                                                         \
    bool negative = bits_of(x) < 0;                                                                \
    bool outward = rounding == (negative ? DOWNWARD : UPWARD);                                     \
    word push = rounding == TO_NEAREST ? (dropped >> 1) + (significand >> shift & 1)               \
                : outward              ? dropped                                                   \
                                       : 0;                                                        \
    int bits =                                                                                     \
        (GREATER(exponent, (word)0) << HALF_FRACTION_BITS) + ((significand + push) >> shift);      \
    bool may_overflow = rounding == TO_NEAREST || outward || is_infinite(x);                       \
    bits = is_nan(x) ? HALF_QUIET_NAN : LESSER(bits, HALF_INFINITY - !may_overflow);               \
    return bits | (negative ? HALF_SIGN : 0);                                                      \
  }

TO_HALF(float)
TO_HALF(double)

#endif
