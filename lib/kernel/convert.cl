/* The explicit conversions, from T to every type. */
#ifndef T
#include "half.h"

#define FOR_INTEGERS(X) X(char) X(uchar) X(short) X(ushort) X(int) X(uint) X(long) X(ulong)

/* The first power of two that an integer type cannot hold. */
#define PAST_LARGEST(type) ((float)(LARGEST(type) / 2 + 1) * 2)

/* x as a whole number, but for a fraction that a cast drops. */
#define WHOLE(type)                                                                                \
  HELPER type whole(type x, enum rounding rounding) {                                              \
    return rounding == TO_NEAREST ? NEAREST(x)                                                     \
           : rounding == UPWARD   ? __builtin_elementwise_ceil(x)                                  \
           : rounding == DOWNWARD ? FLOOR(x)                                                       \
                                  : x;                                                             \
  }
#define ALREADY_WHOLE(type)                                                                        \
  HELPER type whole(type x, enum rounding rounding) {                                              \
    return x;                                                                                      \
  }

WHOLE(float)
WHOLE(double)
FOR_INTEGERS(ALREADY_WHOLE)

/* A half goes on as a float, whose range holds the integers' bounds. */
HELPER float whole(half x, enum rounding rounding) {
  return whole((float)x, rounding);
}

/* The types that hold a bound exactly can be clamped before the cast. */
#define SATURATE(to)                                                                               \
  HELPER to saturated_##to(T x) {                                                                  \
    if (IS_REAL(T)) {                                                                              \
      T low = x != x ? 0 : x > (T)SMALLEST(to) ? x : (T)SMALLEST(to);                              \
      if (sizeof(to) < sizeof(T))                                                                  \
        return (to)(low < (T)LARGEST(to) ? low : (T)LARGEST(to));                                  \
      return (double)x >= PAST_LARGEST(to) ? LARGEST(to) : (to)low;                                \
    }                                                                                              \
    typedef UNSIGNED(T) bits;                                                                      \
    ulong largest = LARGEST(bits) >> IS_SIGNED(T);                                                 \
    long smallest = IS_SIGNED(T) ? SMALLEST(SIGNED(T)) : 0;                                        \
    return (to)CLAMPED(x, (T)GREATER(smallest, (long)SMALLEST(to)),                                \
                       (T)LESSER(largest, (ulong)LARGEST(to)));                                    \
  }

#define TO_INTEGER_ROUNDED(to, suffix, rounding)                                                   \
  BUILTIN to convert_##to##suffix(T x) {                                                           \
    return (to)whole(x, rounding);                                                                 \
  }                                                                                                \
  BUILTIN to convert_##to##_sat##suffix(T x) {                                                     \
    return saturated_##to(whole(x, rounding));                                                     \
  }

#define TO_INTEGER(to) SATURATE(to) FOR_ROUNDINGS(TO_INTEGER_ROUNDED, to, TO_ZERO)

/* Rounds to nearest, converts back to see which way that went, and steps once if it was wrong. */
#define ROUND(to)                                                                                  \
  HELPER to rounded_##to(T x, enum rounding rounding) {                                            \
    to nearest = (to)x;                                                                            \
    if (rounding == TO_NEAREST || sizeof(T) < sizeof(to))                                          \
      return nearest;                                                                              \
    float past = IS_SIGNED(T) ? PAST_LARGEST(SIGNED(T)) : PAST_LARGEST(UNSIGNED(T));               \
    bool beyond = !IS_REAL(T) && nearest >= past;                                                  \
    T back = (T)(beyond ? 0 : nearest);                                                            \
    bool above = beyond || back > x, below = !beyond && back < x;                                  \
    bool negative = x < 0;                                                                         \
    bool up = rounding == UPWARD || (rounding == TO_ZERO && negative);                             \
    int step = (up ? below : above) ? (up == negative ? -1 : 1) : 0;                               \
    return BIT_CAST(to, bits_of(nearest) + step);                                                  \
  }

/* A float holds every integer that is within a half's range. */
#define ROUND_TO_HALF                                                                              \
  HELPER half rounded_half(T x, enum rounding rounding) {                                          \
    return BIT_CAST(half, to_half(WIDE(x), rounding));                                             \
  }

#define TO_REAL_ROUNDED(to, suffix, rounding)                                                      \
  BUILTIN to convert_##to##suffix(T x) {                                                           \
    return rounded_##to(x, rounding);                                                              \
  }

#define TO_REAL(to) ROUND(to) FOR_ROUNDINGS(TO_REAL_ROUNDED, to, TO_NEAREST)

#define TEMPLATE "convert.cl"
#include "each/scalar.h"
#else

FOR_INTEGERS(TO_INTEGER)
TO_REAL(float)
TO_REAL(double)
ROUND_TO_HALF FOR_ROUNDINGS(TO_REAL_ROUNDED, half, TO_NEAREST)

#endif
