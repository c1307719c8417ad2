#include "facts.h"

FACTS(truth_is_one_in_scalars_and_all_ones_in_vectors) {
  CHECK(isless(FLOAT(1), FLOAT(2)) == 1);
  CHECK(all(isless((float2)(FLOAT(1), FLOAT(NAN)), (float2)(2)) == (int2)(-1, 0)));
  CHECK(all(isnan((double3)(DOUBLE(NAN), 1, INFINITY)) == (long3)(-1, 0, 0)));
  CHECK(isnotequal(FLOAT(NAN), FLOAT(NAN)) && !islessgreater(FLOAT(NAN), FLOAT(1)));
  CHECK(signbit(DOUBLE(-0.0)) == 1 && !isnormal(FLOAT(FLT_MIN / 2)) && isnormal(FLOAT(-FLT_MIN)));
}

FACTS(select_tests_the_top_bit_of_components_alone) {
  CHECK(select(INT(1), INT(2), INT(1)) == 2);
  CHECK(all(select((float2)(1), (float2)(2), (uint2)(UINT(1), UINT(1u << 31))) == (float2)(1, 2)));
  CHECK(bitselect(FLOAT(3), FLOAT(-1), FLOAT(-0.0f)) == -3);
  CHECK(any((char3)(CHAR(1), CHAR(2), CHAR(-1))) && !all((char3)(CHAR(-1), CHAR(2), CHAR(-1))));
  CHECK(!any(INT(1)));
}

FACTS(shuffles_use_the_low_bits_of_the_mask) {
  short4 x = (short4)(10, 11, 12, SHORT(13)), y = x + (short)10;
  CHECK(all(shuffle(x, (ushort2)(USHORT(7), USHORT(1))) == (short2)(13, 11)));
  CHECK(all(shuffle2(x, y, (ushort2)(USHORT(7), USHORT(9))) == (short2)(23, 11)));
  CHECK(shuffle(x, (ushort8)(ITEM)).s7 == 10 + ITEM % 4);
}
