/* The dot products of four bytes, in a vector or packed in a word. */
#include "builtin.h"

#define DOTS(result, first, second, signs)                                                         \
  BUILTIN result dot(first##4 a, second##4 b) {                                                    \
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;                                          \
  }                                                                                                \
  BUILTIN result dot_acc_sat(first##4 a, second##4 b, result sum) {                                \
    return __builtin_elementwise_add_sat(dot(a, b), sum);                                          \
  }                                                                                                \
  BUILTIN result dot_4x8packed_##signs##_##result(uint a, uint b) {                                \
    result sum = 0;                                                                                \
    UNROLLED for (int shift = 0; shift < 32; shift += 8) sum +=                                    \
        (first)(a >> shift) * (second)(b >> shift);                                                \
    return sum;                                                                                    \
  }                                                                                                \
  BUILTIN result dot_acc_sat_4x8packed_##signs##_##result(uint a, uint b, result sum) {            \
    return __builtin_elementwise_add_sat(dot_4x8packed_##signs##_##result(a, b), sum);             \
  }

DOTS(uint, uchar, uchar, uu)
DOTS(int, char, char, ss)
DOTS(int, uchar, char, us)
DOTS(int, char, uchar, su)
