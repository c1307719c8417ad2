#include "facts.h"

FACTS(integers_saturate) {
  CHECK(convert_uchar_sat(CHAR(-1)) == 0 && convert_char_sat(UCHAR(200)) == 127);
  CHECK(convert_ulong_sat(INT(-1)) == 0 && convert_long_sat(ULONG(ULONG_MAX)) == LONG_MAX);
  CHECK(convert_short_sat(LONG(LONG_MIN)) == SHRT_MIN && convert_long_sat(CHAR(-7)) == -7);
  CHECK(all(convert_uchar3_sat((int3)(INT(-1), INT(7), INT(256))) == (uchar3)(0, 7, 255)));
}

FACTS(floats_saturate) {
  CHECK(convert_int_sat(FLOAT(NAN)) == 0 && convert_uchar_sat(DOUBLE(NAN)) == 0);
  CHECK(convert_int_sat(FLOAT(0x1p31f)) == INT_MAX && convert_int_sat(FLOAT(-3e9f)) == INT_MIN);
  CHECK(convert_int_sat(FLOAT(0x1.fffffep30f)) == 0x7fffff80);
  CHECK(convert_uint_sat_rtp(DOUBLE(4294967294.5)) == UINT_MAX);
  CHECK(convert_ulong_sat(FLOAT(INFINITY)) == ULONG_MAX && convert_ulong_sat(DOUBLE(-1)) == 0);
}

FACTS(floats_round_to_integers) {
  CHECK(convert_int(FLOAT(-2.9f)) == -2 && convert_int_rtn(FLOAT(-2.1f)) == -3);
  CHECK(convert_int_rte(FLOAT(2.5f)) == 2 && convert_long_rte(DOUBLE(3.5)) == 4);
  CHECK(all(convert_short2_rtp((float2)(FLOAT(0.1f), FLOAT(-0.9f))) == (short2)(1, 0)));
}

FACTS(integers_round_to_floats) {
  CHECK(convert_float_rtz(INT(INT_MAX)) == 0x1.fffffep30f);
  CHECK(convert_float_rtp(INT(INT_MAX)) == 0x1p31f);
  CHECK(convert_float_rtn(INT(-16777217)) == -16777218.0f);
  CHECK(convert_float_rtp(INT(-16777219)) == -16777218.0f);
  CHECK(convert_float_rtn(ULONG(ULONG_MAX)) == 0x1.fffffep63f);
  CHECK(convert_double_rtp(LONG((1L << 53) + 1)) == 0x1p53 + 2);
}

FACTS(doubles_round_to_floats) {
  CHECK(convert_float_rtz(DOUBLE(1e300)) == FLT_MAX && isinf(convert_float_rtp(DOUBLE(1e300))));
  CHECK(convert_float_rtn(DOUBLE(-1e-300)) == -0x1p-149f);
  CHECK(SAME_FLOAT(convert_float_rtp(DOUBLE(-1e-300)), -0.0f));
  CHECK(isnan(convert_float_rtn(DOUBLE(NAN))));
}

#define STORED(store, value) (store(value, 0, OWN(half)), *OWN(ushort))
#define LOADED(bits) (*OWN(ushort) = USHORT(bits), vload_half(0, OWN(half)))

FACTS(halves_load) {
  CHECK(LOADED(0x3c00) == 1 && LOADED(0x7bff) == 65504 && LOADED(0x8001) == -0x1p-24f);
  CHECK(LOADED(0xfc00) == -INFINITY && isnan(LOADED(0x7c01)));
  CHECK(SAME_FLOAT(LOADED(0x8000), -0.0f));
}

FACTS(halves_round) {
  CHECK(STORED(vstore_half, FLOAT(2049)) == 0x6800 && STORED(vstore_half, FLOAT(2051)) == 0x6802);
  CHECK(STORED(vstore_half, DOUBLE(2049.0000001)) == 0x6801);
  CHECK(STORED(vstore_half, FLOAT(65520)) == 0x7c00);
  CHECK(STORED(vstore_half, FLOAT(0x1p-25f)) == 0 && STORED(vstore_half, FLOAT(0x1.1p-25f)) == 1);
  CHECK(STORED(vstore_half_rtz, FLOAT(1e30f)) == 0x7bff);
  CHECK(STORED(vstore_half_rtz, FLOAT(INFINITY)) == 0x7c00);
  CHECK(STORED(vstore_half_rtp, DOUBLE(1e-310)) == 1 && STORED(vstore_half_rtp, FLOAT(0)) == 0);
  CHECK(STORED(vstore_half_rtn, FLOAT(-1e30f)) == 0xfc00);
  CHECK((STORED(vstore_half, FLOAT(NAN)) & 0x7fff) > 0x7c00);
}
