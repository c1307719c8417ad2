#include "facts.h"

#define NEAR(a, b) (fabs((a) / (b) - 1) < 1e-6f)

FACTS(common_functions) {
  CHECK(clamp(FLOAT(NAN), 1.0f, 2.0f) == 1 && fmin(FLOAT(NAN), FLOAT(3)) == 3);
  CHECK(SAME_FLOAT(sign(FLOAT(-0.0f)), -0.0f) && sign(FLOAT(NAN)) == 0 && sign(DOUBLE(-7)) == -1);
  CHECK(all(step(FLOAT(2), (float3)(1, 2, 3)) == (float3)(0, 1, 1)));
  CHECK(all(mix((float2)(0, 4), (float2)(8), FLOAT(0.25f)) == (float2)(2, 5)));
  CHECK(smoothstep(DOUBLE(0), DOUBLE(4), DOUBLE(1)) == 0.15625);
  CHECK(NEAR(degrees(FLOAT(M_PI_F)), 180));
  CHECK(fabs(half_cos(FLOAT(0x1.92cp53f))) <= 1 && !isnan(half_tan(FLOAT(0x1.a04p68f))));
  CHECK(fabs(native_sin(FLOAT(1e30f))) <= 1 && fabs(native_cos(FLOAT(-3e9f))) <= 1);
  CHECK(native_rsqrt(FLOAT(0)) == INFINITY && native_rsqrt(FLOAT(INFINITY)) == 0);
  CHECK(native_exp(FLOAT(-INFINITY)) == 0 && native_exp(FLOAT(89)) == INFINITY);
  CHECK(native_cos(FLOAT(0)) == 1 && native_exp(FLOAT(0)) == 1 && native_log(FLOAT(1)) == 0);
}

FACTS(lengths_neither_overflow_nor_vanish) {
  CHECK(length((float2)(FLOAT(0x3p120f), FLOAT(0x4p120f))) == 0x5p120f);
  CHECK(length((float2)(FLOAT(0x3p-149f), FLOAT(0x4p-149f))) == 0x5p-149f);
  CHECK(distance((double3)(DOUBLE(0x3p1000), 0, 1), (double3)(0, 0x4p1000, 1)) == 0x5p1000);
  CHECK(NEAR(normalize((float2)(FLOAT(0x3p-140f), FLOAT(0x4p-140f))).y, 0.8f));
  CHECK(normalize((float2)(FLOAT(0x1p65f), FLOAT(0x1p-80f))).y == 0x1p-145f);
  CHECK(all(normalize((float3)(FLOAT(-INFINITY), 1e30f, 0)) == (float3)(-1, 0, 0)));
  CHECK(all(normalize((float4)(FLOAT(0))) == 0) && all(fast_normalize((float2)(FLOAT(0))) == 0));
  CHECK(all(cross((float4)(FLOAT(1), 0, 0, 7), (float4)(0, 1, 0, 7)) == (float4)(0, 0, 1, 0)));
}

FACTS(zeros_and_poles_have_their_signs) {
  CHECK(SAME_FLOAT(sinpi(FLOAT(3)), 0) && SAME_DOUBLE(sinpi(DOUBLE(-1e300)), -0.0));
  CHECK(SAME_FLOAT(cospi(FLOAT(1.5f)), 0) && SAME_FLOAT(tanpi(FLOAT(1)), -0.0f));
  CHECK(tanpi(FLOAT(0.5f)) == INFINITY && tanpi(DOUBLE(1.5)) == -INFINITY);
  CHECK(rootn(FLOAT(-0.0f), INT(-3)) == -INFINITY && pown(FLOAT(-0.0f), INT(-3)) == -INFINITY);
  CHECK(SAME_FLOAT(max(FLOAT(-0.0f), FLOAT(0)), -0.0f) &&
        SAME_FLOAT(min(FLOAT(0), FLOAT(-0.0f)), 0));
  CHECK(SAME_FLOAT(fmod(FLOAT(-4), FLOAT(2)), -0.0f));
}

FACTS(powers_at_their_edges) {
  CHECK(pow(FLOAT(1), FLOAT(NAN)) == 1 && pown(DOUBLE(NAN), INT(0)) == 1);
  CHECK(isnan(powr(FLOAT(1), FLOAT(INFINITY))) && isnan(powr(FLOAT(0), FLOAT(0))));
  CHECK(isnan(powr(FLOAT(-2), FLOAT(2))) && isnan(rootn(DOUBLE(-8), INT(2))));
  CHECK(pown(FLOAT(-1), INT(INT_MAX)) == -1 && pown(FLOAT(2), INT(INT_MIN)) == 0);
  CHECK(NEAR(rootn(FLOAT(-27), INT(3)), -3));
  CHECK(pow(FLOAT(-10), FLOAT(3)) == -1000 && pow(FLOAT(81), FLOAT(0.25f)) == 3);
  CHECK(pown(DOUBLE(-DBL_MAX), INT(1)) == -DBL_MAX && isinf(pow(DOUBLE(2), DOUBLE(1024))));
  CHECK(NEAR(pow(DOUBLE(2), DOUBLE(1023.9999999)), DBL_MAX));
}

FACTS(results_that_a_format_holds_are_exact) {
  float power = 1;
  for (int i = 0; i <= 10; i++, power *= 10) {
    CHECK(log10(FLOAT(power)) == i && log10(DOUBLE(power)) == i &&
          pow(FLOAT(10), FLOAT(i)) == power);
    CHECK(exp10(FLOAT(i)) == power && exp10(DOUBLE(i)) == power);
  }
  for (int i = -99; i < 99; i++)
    CHECK(cbrt(FLOAT(i * i * i)) == i && cbrt(DOUBLE(i * i * i)) == i &&
          pow(DOUBLE(i), DOUBLE(7)) == (long)(i * i * i) * (i * i * i) * i);
  CHECK(log2(FLOAT(0x1p-149f)) == -149 && exp2(DOUBLE(-1074)) == 0x1p-1074);
  CHECK(exp(FLOAT(0)) == 1 && log(DOUBLE(1)) == 0 && erfc(FLOAT(0)) == 1 && erfc(DOUBLE(-7)) == 2);
  CHECK(erf(FLOAT(INFINITY)) == 1 && tanh(FLOAT(-INFINITY)) == -1 && tanh(DOUBLE(20)) == 1);
}

FACTS(second_results) {
  int whole;
  float real;
  CHECK(remquo(FLOAT(-7), FLOAT(2), &whole) == 1 && whole == -4);
  CHECK(remquo(DOUBLE(0x1p1000), DOUBLE(3), &whole) == 1 && whole == 0x55);
  CHECK(fract(FLOAT(-0x1p-40f), &real) == 0x1.fffffep-1f && real == -1);
  CHECK(SAME_FLOAT(modf(FLOAT(-INFINITY), &real), -0.0f) && real == -INFINITY);
  CHECK(lgamma_r(FLOAT(-0.5f), &whole) > 0 && whole == -1);
  CHECK(sincos(FLOAT(0), &real) == 0 && real == 1);
}

FACTS(exponents) {
  CHECK(ldexp(FLOAT(0x1p-149f), INT(276)) == 0x1p127f && ldexp(FLOAT(1), INT(INT_MIN)) == 0);
  CHECK(ldexp(DOUBLE(0x1.8p0), INT(-1075)) == 0x1p-1074);
  CHECK(ilogb(FLOAT(0x1p-149f)) == -149 && ilogb(DOUBLE(0)) == FP_ILOGB0);
  CHECK(nextafter(FLOAT(0), FLOAT(-1)) == -0x1p-149f && isnan(nan(UINT(0))));
}
