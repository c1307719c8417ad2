#include "facts.h"

FACTS(saturation) {
  CHECK(add_sat(CHAR(100), CHAR(100)) == 127);
  CHECK(add_sat(UCHAR(200), UCHAR(100)) == 255);
  CHECK(sub_sat(SHORT(-30000), SHORT(30000)) == SHRT_MIN);
  CHECK(sub_sat(ULONG(1), ULONG(2)) == 0);
  CHECK(mad_sat(CHAR(-128), CHAR(-128), CHAR(-128)) == 127);
  CHECK(mad_sat(USHORT(65535), USHORT(65535), USHORT(65535)) == 65535);
  CHECK(mad_sat(INT(65536), INT(32768), INT(-1)) == INT_MAX);
  CHECK(mad_sat(LONG(1L << 62), LONG(2), LONG(-5)) == LONG_MAX - 4);
  CHECK(mad_sat(LONG(LONG_MIN), LONG(1), LONG(-1)) == LONG_MIN);
  CHECK(mad_sat(LONG(LONG_MIN), LONG(-3), LONG(LONG_MIN)) == LONG_MAX);
  CHECK(mad_sat(ULONG(1L << 32), ULONG(1L << 32), ULONG(0)) == ULONG_MAX);
}

FACTS(products) {
  CHECK(mul_hi(CHAR(-128), CHAR(127)) == -64);
  CHECK(mul_hi(UINT(UINT_MAX), UINT(UINT_MAX)) == UINT_MAX - 1);
  CHECK(mul_hi(ULONG(ULONG_MAX), ULONG(ULONG_MAX)) == ULONG_MAX - 1);
  CHECK(mul_hi(LONG(LONG_MIN), LONG(3)) == -2);
  CHECK(mad_hi(INT(1 << 30), INT(8), INT(5)) == 7);
  CHECK(mad24(INT(-4000), INT(4000), INT(1)) == -15999999);
  CHECK(upsample(CHAR(-2), UCHAR(0x80)) == -384);
}

FACTS(differences_and_means) {
  CHECK(abs(INT(INT_MIN)) == 0x80000000u);
  CHECK(abs_diff(CHAR(-128), CHAR(127)) == 255);
  CHECK(abs_diff(LONG(LONG_MAX), LONG(LONG_MIN)) == ULONG_MAX);
  CHECK(hadd(INT(INT_MAX), INT(INT_MAX - 1)) == INT_MAX - 1);
  CHECK(rhadd(INT(-3), INT(0)) == -1);
  CHECK(rhadd(ULONG(ULONG_MAX), ULONG(ULONG_MAX - 1)) == ULONG_MAX);
}

FACTS(bits) {
  CHECK(clz(CHAR(0)) == 8 && clz(CHAR(-1)) == 0 && clz(LONG(1)) == 63);
  CHECK(ctz(SHORT(0)) == 16 && ctz(UINT(48)) == 4);
  CHECK(popcount(CHAR(-1)) == 8);
  CHECK(rotate(UCHAR(0x81), UCHAR(9)) == 3);
  CHECK(rotate(INT(1), INT(-1)) == INT_MIN);
}

FACTS(vectors_mix_with_scalars) {
  int3 v = (int3)(INT(-5), INT(2), INT(9));
  CHECK(all(clamp(v, INT(0), INT(4)) == (int3)(0, 2, 4)));
  CHECK(all(max(v, INT(3)) == (int3)(3, 3, 9)));
  CHECK(all(abs(v) == (uint3)(5, 2, 9)));
  CHECK(all(upsample(v, (uint3)(1)) == (long3)((-5L << 32) + 1, (2L << 32) + 1, (9L << 32) + 1)));
}

FACTS(bit_fields_and_dot_products) {
  CHECK(bitfield_insert(UINT(0x1234), 0xffu, 4, 4) == 0x12f4);
  CHECK(bitfield_insert(LONG(1), -7L, 0, UINT(64)) == -7 && bitfield_insert(1, 0, UINT(32), 0) == 1);
  CHECK(bitfield_extract_signed(UCHAR(0xe4), 4, 3) == -2 && !bitfield_extract_signed(-1, 3, UINT(0)));
  CHECK(bitfield_extract_unsigned((short2)SHORT(-1), 9, 7).y == 127);
  CHECK(bit_reverse(CHAR(3)) == -64 && bit_reverse((ulong3)ULONG(2)).z == 1UL << 62);
  CHECK(dot((uchar4)(UCHAR(255), 1, 2, 3), (char4)(-128, 4, 5, 6)) == -32608);
  CHECK(dot_acc_sat((uchar4)UCHAR(2), (uchar4)3, UINT_MAX - 23) == UINT_MAX);
  CHECK(dot_4x8packed_su_int(UINT(0xff000002), 0xff000003) == -249);
  CHECK(dot_acc_sat_4x8packed_ss_int(UINT(0x80), 1, INT_MIN + 5) == INT_MIN);
}
