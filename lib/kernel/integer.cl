/* The integer functions. */
#ifndef T
#include "builtin.h"

#define U UNSIGNED(T)

/* The functions that need a whole product, for a type that has a wider one. */
#define WIDENING(type, wide)                                                                       \
  BUILTIN type mul_hi(type x, type y) {                                                            \
    return (wide)x * (wide)y >> BITS(type);                                                        \
  }                                                                                                \
  BUILTIN type mad_sat(type x, type y, type z) {                                                   \
    return CLAMPED((wide)((wide)x * (wide)y + z), (wide)SMALLEST(type), (wide)LARGEST(type));      \
  }                                                                                                \
  BUILTIN wide upsample(type high, UNSIGNED(type) low) {                                           \
    return (wide)high << BITS(type) | low;                                                         \
  }

WIDENING(char, short)
WIDENING(uchar, ushort)
WIDENING(short, int)
WIDENING(ushort, uint)
WIDENING(int, long)
WIDENING(uint, ulong)

/* LLVM makes one product of 128 bits of this. */
BUILTIN ulong mul_hi(ulong x, ulong y) {
  ulong x_low = (uint)x, x_high = x >> 32;
  ulong y_low = (uint)y, y_high = y >> 32;
  ulong middle = x_high * y_low + (x_low * y_low >> 32);
  ulong other_middle = x_low * y_high + (uint)middle;
  return x_high * y_high + (middle >> 32) + (other_middle >> 32);
}

BUILTIN long mul_hi(long x, long y) {
  return mul_hi((ulong)x, (ulong)y) - (x < 0 ? y : 0) - (y < 0 ? x : 0);
}

BUILTIN ulong mad_sat(ulong x, ulong y, ulong z) {
  return mul_hi(x, y) ? ULONG_MAX : __builtin_elementwise_add_sat(x * y, z);
}

BUILTIN long mad_sat(long x, long y, long z) {
  long low = x * y + z;
  long high = mul_hi(x, y) + (z >> 63) + ((ulong)low < (ulong)z);
  return high == low >> 63 ? low : (high >> 63) ^ LONG_MAX;
}

#define FAST_PRODUCTS(type)                                                                        \
  BUILTIN type mul24(type x, type y) {                                                             \
    return x * y;                                                                                  \
  }                                                                                                \
  BUILTIN type mad24(type x, type y, type z) {                                                     \
    return x * y + z;                                                                              \
  }

FAST_PRODUCTS(int)
FAST_PRODUCTS(uint)

#define TEMPLATE "integer.cl"
#include "each/integer.h"
#else

BUILTIN U abs(T x) {
  return x < 0 ? -x : x;
}

BUILTIN U abs_diff(T x, T y) {
  return GREATER(x, y) - LESSER(x, y);
}

BUILTIN T add_sat(T x, T y) {
  return __builtin_elementwise_add_sat(x, y);
}

BUILTIN T sub_sat(T x, T y) {
  return __builtin_elementwise_sub_sat(x, y);
}

BUILTIN T hadd(T x, T y) {
  return (x & y) + ((x ^ y) >> 1);
}

BUILTIN T rhadd(T x, T y) {
  return (x | y) - ((x ^ y) >> 1);
}

BUILTIN T min(T x, T y) {
  return LESSER(x, y);
}

BUILTIN T max(T x, T y) {
  return GREATER(x, y);
}

BUILTIN T clamp(T x, T low, T high) {
  return CLAMPED(x, low, high);
}

BUILTIN T clz(T x) {
  return __builtin_clzg((U)x, BITS(T));
}

BUILTIN T ctz(T x) {
  return __builtin_ctzg((U)x, BITS(T));
}

BUILTIN T popcount(T x) {
  return __builtin_elementwise_popcount(x);
}

BUILTIN T rotate(T x, T count) {
  return __builtin_elementwise_fshl(x, x, count);
}

BUILTIN T mad_hi(T x, T y, T z) {
  return mul_hi(x, y) + z;
}

#endif
