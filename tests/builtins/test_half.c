/* Operations on every half, against the C library's on doubles and the conversions of
 * <CL/cl_half.h>. With the argument `arithmetic` it leaves out the math functions that only wrap
 * those of floats. */
#include "support/support.h"

#include <CL/cl_half.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
  HALVES = 1 << 16,
  GROUP = 16,
  MAX_OPERATIONS = 24
};

/* x is each half in turn, and y and z are others. f, d and n lie on or beside the ties between x
 * and the next half, or between integers that are halves. */
struct operands {
  double x, y, z, f, d, n;
};

/* Given a sign, Debian's header shifts it out of an int. */
static double widened(unsigned bits) {
  return copysign(cl_half_to_float((cl_half)(bits & 0x7fff)), bits & 0x8000 ? -1 : 1);
}

static double rounded(double value, cl_half_rounding_mode mode) {
  return widened(cl_half_from_double(value, mode));
}

static struct operands operands_of(unsigned i) {
  struct operands o = {.x = widened(i), .y = widened(i * 40503 + 7), .z = widened(i * 9973 + 1)};
  double tie = isinf(widened(i + 1)) ? copysign(65520, o.x) : (o.x + widened(i + 1)) / 2;
  int side = (int)(i / 2 % 3) - 1;
  o.f = isinf(o.x) ? o.x : (float)(tie + tie * side * 0x1p-23);
  o.d = i % 251 ? tie + tie * side * 0x1p-52 : ldexp(o.y, (int)(i % 600) - 300);
  o.n = i % 251 ? (int)i * 2 - HALVES + side : (int)(i * 2654435761U);
  return o;
}

static double sinpi_of(double x) {
  double rest = remainder(x, 2);
  return rest == trunc(rest) ? copysign(0, x) : sin(M_PI * rest);
}

static double cospi_of(double x) {
  return sin(M_PI * (0.5 - fabs(remainder(x, 2))));
}

static double next_half(double x, double toward) {
  if (isnan(x) || isnan(toward) || x == toward)
    return x == toward ? toward : NAN;
  return rounded(nextafter(x, toward), x < toward ? CL_HALF_RTP : CL_HALF_RTN);
}

static double fraction(double x) {
  return isinf(x) || x == 0 ? copysign(0, x) : isnan(x) ? x : fmin(x - floor(x), 0x1.ffcp-1);
}

static double saturated(double x, double least, double most) {
  return isnan(x) ? 0 : fmin(fmax(x, least), most) + 0.0;
}

/* X(in OpenCL C, in C) for results that are correctly rounded. */
#define ARITHMETIC(X)                                                                              \
  X(x + y, o.x + o.y)                                                                              \
  X(x - y, o.x - o.y)                                                                              \
  X((x * y), (o.x * o.y))                                                                          \
  X(x / y, o.x / o.y)                                                                              \
  X(-x, -o.x)                                                                                      \
  X(fma(x, y, z), fma(o.x, o.y, o.z))                                                              \
  X(sqrt(x), sqrt(o.x))                                                                            \
  X(floor(x), floor(o.x))                                                                          \
  X(round(x), round(o.x))                                                                          \
  X(rint(x), rint(o.x))                                                                            \
  X(copysign(x, y), copysign(o.x, o.y))                                                            \
  X(x < y ? z : x, o.x < o.y ? o.z : o.x)                                                          \
  X(((half3)(y, z, x) * (half3)(x, y, z)).z, (o.x * o.z))

#define CONVERSIONS(X)                                                                             \
  X(f, o.f)                                                                                        \
  X(d, o.d)                                                                                        \
  X(n, o.n)                                                                                        \
  X(convert_half((ulong)abs(n) << 8), fabs(o.n) * 256)                                             \
  X(convert_half_rtz(f), rounded(o.f, CL_HALF_RTZ))                                                \
  X(convert_half_rtp(d), rounded(o.d, CL_HALF_RTP))                                                \
  X(convert_half4_rtn((int4)n).w, rounded(o.n, CL_HALF_RTN))                                       \
  X(convert_char_sat_rte(x), saturated(rint(o.x), -128, 127))                                      \
  X(convert_uint_sat_rtp(x), saturated(ceil(o.x), 0, UINT32_MAX))                                  \
  X(convert_long2_sat((half2)x).y >> 48, isinf(o.x) ? copysign(32768, o.x) : 0 - (o.x <= -1))      \
  X(convert_double(x) * 3, o.x * 3)

#define EXACT(X)                                                                                   \
  X(fmod(x, y), fmod(o.x, o.y))                                                                    \
  X(__builtin_fmodf16(x, y), fmod(o.x, o.y))                                                       \
  X(remainder(x, y), remainder(o.x, o.y))                                                          \
  X(fdim(x, y), fdim(o.x, o.y))                                                                    \
  X(fmax(x, 2), fmax(o.x, 2))                                                                      \
  X(nextafter(x, y), next_half(o.x, o.y))                                                          \
  X(ldexp(x, n % 50), ldexp(o.x, (int)o.n % 50))                                                   \
  X(logb(x), logb(o.x))                                                                            \
  X(frexp(x, &e), frexp(o.x, &(int){0}))                                                           \
  X(fract(x, &h), fraction(o.x))                                                                   \
  X(modf(x, &h), modf(o.x, &(double){0}))                                                          \
  X(isnormal(x), isfinite(o.x) && fabs(o.x) >= 0x1p-14)                                            \
  X(signbit((half2)x).y, signbit(o.x) ? -1 : 0)

/* These may be a little over half an ulp away. */
#define SAME_NAME(X, name) X(name(x), name(o.x))
#define CIRCULAR(X)                                                                                \
  SAME_NAME(X, sin)                                                                                \
  SAME_NAME(X, cos)                                                                                \
  SAME_NAME(X, tan)                                                                                \
  SAME_NAME(X, asin)                                                                               \
  SAME_NAME(X, acos)                                                                               \
  SAME_NAME(X, atan)                                                                               \
  X((sincos(x, &h), h), cos(o.x))                                                                  \
  X(sinpi(x), sinpi_of(o.x))                                                                       \
  X(cospi(x), cospi_of(o.x))                                                                       \
  X(atan2(x, y), atan2(o.x, o.y))                                                                  \
  X(degrees(x), o.x * 180 / M_PI)                                                                  \
  X(radians(x), o.x / 180 * M_PI)                                                                  \
  X(hypot(x, y), hypot(o.x, o.y))                                                                  \
  X(length((half2)(x, y)), sqrt((o.x * o.x) + (o.y * o.y)))

#define EXPONENTIAL(X)                                                                             \
  SAME_NAME(X, exp)                                                                                \
  SAME_NAME(X, exp2)                                                                               \
  SAME_NAME(X, exp10)                                                                              \
  SAME_NAME(X, expm1)                                                                              \
  SAME_NAME(X, log)                                                                                \
  SAME_NAME(X, log2)                                                                               \
  SAME_NAME(X, log10)                                                                              \
  SAME_NAME(X, log1p)                                                                              \
  SAME_NAME(X, sinh)                                                                               \
  SAME_NAME(X, cosh)                                                                               \
  SAME_NAME(X, tanh)                                                                               \
  SAME_NAME(X, asinh)                                                                              \
  SAME_NAME(X, acosh)                                                                              \
  SAME_NAME(X, atanh)                                                                              \
  SAME_NAME(X, cbrt)                                                                               \
  SAME_NAME(X, erf)                                                                                \
  SAME_NAME(X, erfc)                                                                               \
  SAME_NAME(X, tgamma)                                                                             \
  X(rsqrt(x), 1 / sqrt(o.x))                                                                       \
  X(pow(x, y), pow(o.x, o.y))                                                                      \
  X(pown(x, -3), pow(o.x, -3))

struct family {
  const char *expressions[MAX_OPERATIONS];
  void (*evaluate)(struct operands o, double *exact);
  /* By how much of itself a result may be off before it is rounded. */
  double slack;
};

#define TEXT(device, host) #device,
#define VALUE(device, host) *exact++ = (host);
#define FAMILY(name, LIST, slack)                                                                  \
  static void evaluate_##name(struct operands o, double *exact) {                                  \
    LIST(VALUE)                                                                                    \
  }                                                                                                \
  static struct family name = {{LIST(TEXT)}, evaluate_##name, slack}

FAMILY(arithmetic, ARITHMETIC, 0);
FAMILY(conversions, CONVERSIONS, 0);
FAMILY(exact_math, EXACT, 0);
FAMILY(circular, CIRCULAR, 0x1p-19);
FAMILY(exponential, EXPONENTIAL, 0x1p-19);

static cl_kernel kernel_for(const struct family *family) {
  char *source = NULL;
  size_t size;
  FILE *text = open_memstream(&source, &size);
  assert_non_null(text);
  fputs("kernel void test(global double *all, global half *out) {\n"
        "  int i = get_global_id(0), e;\n"
        "  all += 6 * i;\n"
        "  half x = as_half((ushort)i), y = all[1], z = all[2], h;\n"
        "  float f = all[3];\n"
        "  double d = all[4];\n"
        "  int n = all[5];\n",
        text);
  for (int k = 0; family->expressions[k]; k++)
    fprintf(text, "  out[%d + i] = %s;\n", k * HALVES, family->expressions[k]);
  fputs("}\n", text);
  fclose(text);
  cl_kernel kernel = test_kernel(source, "");
  free(source);
  return kernel;
}

static bool rounds_to(double exact, cl_half bits) {
  return isnan(exact) ? isnan(widened(bits)) : cl_half_from_double(exact, CL_HALF_RTE) == bits;
}

static void check_family(void **state) {
  const struct family *family = *state;
  static struct operands operands[HALVES];
  static cl_half results[MAX_OPERATIONS][HALVES];
  for (unsigned i = 0; i < HALVES; i++)
    operands[i] = operands_of(i);
  cl_kernel kernel = kernel_for(family);
  cl_mem in = test_buffer(sizeof operands, operands), out = test_buffer(sizeof results, NULL);
  TEST_ARGUMENTS(kernel, TEST_BUFFER(in), TEST_BUFFER(out));
  test_launch(kernel, HALVES, GROUP);
  test_read(out, results, sizeof results);
  for (unsigned i = 0; i < HALVES; i++) {
    double exact[MAX_OPERATIONS];
    family->evaluate(operands[i], exact);
    for (int k = 0; family->expressions[k]; k++)
      if (!rounds_to(exact[k] * (1 + family->slack), results[k][i]) &&
          !rounds_to(exact[k] * (1 - family->slack), results[k][i]))
        fail_msg("%s gives %a, not %a, for half 0x%x", family->expressions[k],
                 widened(results[k][i]), exact[k], i);
  }
  assert_success(clReleaseMemObject(in));
  assert_success(clReleaseMemObject(out));
  assert_success(clReleaseKernel(kernel));
}

TEST(halves_are_arguments) {
  cl_kernel kernel = test_kernel("kernel void test(half a, global half *out, half3 b) {\n"
                                 "  out[get_global_id(0)] = a * b.z + b.x;\n"
                                 "}\n",
                                 "");
  cl_half results[GROUP];
  cl_mem out = test_buffer(sizeof results, NULL);
  TEST_ARGUMENTS(kernel, TEST_VALUE(cl_half, 0x4000), TEST_BUFFER(out),
                 TEST_VALUE(cl_ushort3, {0x3800, 0, 0x4200}));
  test_launch(kernel, GROUP, 0);
  test_read(out, results, sizeof results);
  assert_true(widened(results[GROUP - 1]) == 6.5);
  assert_success(clReleaseMemObject(out));
  assert_success(clReleaseKernel(kernel));
}

#define FAMILY_TEST(family) {.name = #family, .test_func = check_family, .initial_state = &(family)}

int main(int argc, char **argv) {
  const struct CMUnitTest basic[] = {FAMILY_TEST(arithmetic), FAMILY_TEST(conversions)};
  const struct CMUnitTest all[] = {
      FAMILY_TEST(arithmetic), FAMILY_TEST(conversions), FAMILY_TEST(exact_math),
      FAMILY_TEST(circular),   FAMILY_TEST(exponential), cmocka_unit_test(halves_are_arguments)};
  if (argc > 1 && strcmp(argv[1], "arithmetic") == 0)
    return cmocka_run_group_tests(basic, NULL, NULL);
  return cmocka_run_group_tests(all, NULL, NULL);
}
