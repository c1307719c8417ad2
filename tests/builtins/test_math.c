/* Math functions against the C library's long double ones. The bounds are the specification's, or
 * those of docs/builtins.md where it promises more.
 *
 * Each result is also computed as a vector's component and must have the same bits. The digests in
 * the output let methods.sh compare bits across methods and numbers of lanes. */
#include "support/support.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
  SAMPLES = 8192,
  GROUP = 16,
  TEXT_BYTES = 1024
};

struct function {
  const char *call; /* of x and y */
  long double (*unary)(long double);
  long double (*binary)(long double, long double);
  double ulps;
  bool float_only;
  /* If not 0, larger arguments are not tried. */
  double domain;
  bool normal_only;
  /* An error this small passes, however many ulp it is. */
  double absolute;
  const char *options;
};

struct precision {
  const char *name;
  int digits;
  int min_exponent;
  int max_exponent;
};

static const struct precision precisions[] = {{"float", FLT_MANT_DIG, FLT_MIN_EXP, FLT_MAX_EXP},
                                              {"double", DBL_MANT_DIG, DBL_MIN_EXP, DBL_MAX_EXP}};

static long double sinpi_reference(long double x) {
  long double rest = remainderl(x, 2);
  if (rest == truncl(rest))
    return copysignl(0, x);
  return sinl(M_PIl * (fabsl(rest) > 0.5L ? copysignl(1, rest) - rest : rest));
}

static long double cospi_reference(long double x) {
  return sinl(M_PIl * (0.5L - fabsl(remainderl(x, 2))));
}

static long double atan2pi_reference(long double y, long double x) {
  return atan2l(y, x) / M_PIl;
}

static long double rsqrt_reference(long double x) {
  return 1 / sqrtl(x);
}

static long double seventh_root(long double x) {
  return copysignl(powl(fabsl(x), 1.0L / 7), x);
}

static long double cube(long double x) {
  return powl(x, 3);
}

static long double inverse_fifth_power(long double x) {
  return powl(x, -5);
}

#define UNARY(name, bound) {.call = #name "(x)", .unary = name##l, .ulps = (bound)}
#define BINARY(name, bound) {.call = #name "(x, y)", .binary = name##l, .ulps = (bound)}
#define OTHER(text, reference, bound) {.call = (text), .unary = (reference), .ulps = (bound)}
#define QUICK(text, reference, bound, ...)                                                         \
  {.call = (text), .unary = (reference), .ulps = (bound), .float_only = true, __VA_ARGS__}
#define HALF(name, limit) QUICK("half_" #name "(x)", name##l, 8192, .domain = (limit))
#define RELAXED(name, bound, ...)                                                                  \
  QUICK("(" #name "(x))", name##l, bound, .options = "-cl-fast-relaxed-math", __VA_ARGS__)

static struct function functions[] = {
    UNARY(acos, 1.5),
    UNARY(acosh, 4),
    UNARY(asin, 2.5),
    UNARY(asinh, 4),
    UNARY(atan, 2),
    UNARY(atanh, 5),
    UNARY(cbrt, 1),
    UNARY(cos, 3.5),
    UNARY(cosh, 4),
    UNARY(erf, 3.5),
    UNARY(erfc, 8),
    UNARY(exp, 1.5),
    UNARY(exp2, 1.5),
    UNARY(exp10, 1.5),
    UNARY(expm1, 2.5),
    UNARY(log, 1),
    UNARY(log2, 2),
    UNARY(log10, 2.5),
    UNARY(log1p, 1.5),
    UNARY(logb, 0),
    UNARY(round, 0),
    UNARY(sin, 3.5),
    UNARY(sinh, 4),
    UNARY(sqrt, 0.5),
    UNARY(tan, 5),
    UNARY(tanh, 3),
    UNARY(tgamma, 16),
    BINARY(atan2, 2.5),
    BINARY(fmod, 0),
    BINARY(hypot, 4),
    BINARY(pow, 2),
    BINARY(remainder, 0),
    OTHER("sinpi(x)", sinpi_reference, 2.5),
    OTHER("cospi(x)", cospi_reference, 2.5),
    OTHER("rsqrt(x)", rsqrt_reference, 1.5),
    OTHER("rootn(x, 7)", seventh_root, 16),
    OTHER("pow(x, 3)", cube, 1.5),
    OTHER("pown(x, -5)", inverse_fifth_power, 16),
    {.call = "atan2pi(x, y)", .binary = atan2pi_reference, .ulps = 6},
    HALF(exp, 0),
    HALF(log, 0),
    HALF(sin, 65536),
    HALF(cos, 65536),
    QUICK("native_exp(x)", expl, 16, .domain = 8),
    QUICK("native_log(x)", logl, 6, .normal_only = true),
    QUICK("native_rsqrt(x)", rsqrt_reference, 5, .normal_only = true),
    RELAXED(exp, 3, .domain = 0.5),
    RELAXED(exp2, 3, .absolute = 0),
    RELAXED(log, 3, .absolute = 0x1p-21),
    RELAXED(sin, 0, .domain = 100, .absolute = 2e-7),
    RELAXED(cos, 0, .domain = 100, .absolute = 2e-7),
    {.call = "(pow(x, y))",
     .binary = powl,
     .ulps = 512,
     .float_only = true,
     .options = "-cl-fast-relaxed-math"},
};

/* The edges of the formats, of the functions' ranges, and of SLEEF's. */
static const double edges[] = {0,
                               0.5,
                               1,
                               2,
                               3,
                               M_PI,
                               M_PI_2,
                               35,
                               88.7,
                               89.4,
                               104,
                               171,
                               709.7,
                               710.4,
                               745,
                               1e20,
                               1e160,
                               FLT_MAX,
                               FLT_MIN,
                               FLT_TRUE_MIN,
                               DBL_MAX,
                               DBL_MIN,
                               DBL_TRUE_MIN,
                               INFINITY,
                               NAN,
                               0x1.27fffap+5,
                               0x1.5a0000588bb98p+7};

enum {
  EDGES = 2 * TEST_COUNT(edges)
};

static double edge(size_t index) {
  return index % 2 ? -edges[index / 2] : edges[index / 2];
}

static double random_size(int span, unsigned short seed[3]) {
  double significand = 2 * erand48(seed) - 1 + erand48(seed) * 0x1p-48;
  return ldexp(significand, (int)(nrand48(seed) % (2 * span + 1)) - span);
}

/* Of moderate size, from the whole format, or beside a place where functions have zeros and poles:
 * a whole number, or a multiple of pi / 2. */
static double random_value(const struct precision *precision, unsigned short seed[3]) {
  double nearly_one = 1 + ldexp(erand48(seed) - 0.5, -(int)(nrand48(seed) % precision->digits));
  switch (nrand48(seed) % 5) {
  case 0:
    return random_size(precision->max_exponent, seed);
  case 1:
    return round(400 * erand48(seed) - 200) * nearly_one;
  case 2:
    return round(random_size(22, seed)) * M_PI_2 * nearly_one;
  default:
    return random_size(10, seed);
  }
}

static void choose_operands(const struct function *function, const struct precision *precision,
                            double *x, double *y) {
  unsigned short seed[3] = {1, 2, 3};
  for (size_t i = 0; i < SAMPLES; i++) {
    bool at_edge = i < (function->binary ? EDGES * EDGES : EDGES);
    x[i] = at_edge ? edge(i % EDGES) : random_value(precision, seed);
    y[i] = at_edge ? edge(i / EDGES) : random_value(precision, seed);
    if (function->domain > 0)
      x[i] = fmod(x[i], function->domain);
    if (function->normal_only && fabs(x[i]) < FLT_MIN)
      x[i] = 0;
    if (precision->digits == FLT_MANT_DIG) {
      x[i] = (float)x[i];
      y[i] = (float)y[i];
    }
  }
}

/* An infinity counts as the first value past the format. */
static long double error_in_ulps(const struct precision *precision, double result,
                                 long double exact) {
  if (isnan(result) || isnan(exact))
    return isnan(result) && isnan(exact) ? 0 : INFINITY;
  if (exact == 0 && result == 0 && !signbit(exact) != !signbit(result))
    return INFINITY;
  long double limit = ldexpl(1, precision->max_exponent);
  exact = fminl(fmaxl(exact, -limit), limit);
  int exponent = precision->min_exponent;
  if (fabsl(exact) >= ldexpl(1, exponent))
    frexpl(fminl(fabsl(exact), nextafterl(limit, 0)), &exponent);
  return ldexpl(fabsl(fminl(fmaxl(result, -limit), limit) - exact), precision->digits - exponent);
}

static void evaluate(const struct function *function, const struct precision *precision,
                     const double *x, const double *y, double (*results)[2]) {
  char source[TEXT_BYTES], options[TEXT_BYTES];
  snprintf(
      source, sizeof source,
      "kernel void test(global double *xs, global double *ys, global double2 *results) {\n"
      "  int i = get_global_id(0);\n"
      "  { T x = xs[i], y = ys[i]; results[i].x = %s; }\n"
      "  { V x = (V)(xs[i], xs[i ^ 1]), y = (V)(ys[i], ys[i ^ 1]); results[i ^ 1].y = %s.y; }\n"
      "}\n",
      function->call, function->call);
  snprintf(options, sizeof options, "-DT=%s -DV=%s2 %s", precision->name, precision->name,
           function->options ? function->options : "");
  cl_kernel kernel = test_kernel(source, options);
  cl_mem buffers[] = {test_buffer(SAMPLES * sizeof *x, x), test_buffer(SAMPLES * sizeof *y, y),
                      test_buffer(SAMPLES * sizeof *results, NULL)};
  TEST_ARGUMENTS(kernel, TEST_BUFFER(buffers[0]), TEST_BUFFER(buffers[1]), TEST_BUFFER(buffers[2]));
  test_launch(kernel, SAMPLES, GROUP);
  test_read(buffers[2], results, SAMPLES * sizeof *results);
  for (size_t i = 0; i < TEST_COUNT(buffers); i++)
    assert_success(clReleaseMemObject(buffers[i]));
  assert_success(clReleaseKernel(kernel));
}

/* OpenCL leaves a NaN's sign and payload open. */
static uint64_t bits_of(double value) {
  uint64_t bits;
  memcpy(&bits, &value, sizeof bits);
  return isnan(value) ? UINT64_MAX : bits;
}

static void check_precision(const struct function *function, const struct precision *precision) {
  static double x[SAMPLES], y[SAMPLES], results[SAMPLES][2];
  choose_operands(function, precision, x, y);
  evaluate(function, precision, x, y, results);
  uint64_t digest = 0;
  for (size_t i = 0; i < SAMPLES; i++) {
    long double exact = function->unary ? function->unary(x[i]) : function->binary(x[i], y[i]);
    long double error = error_in_ulps(precision, results[i][0], exact);
    if (error > function->ulps && !(fabsl(results[i][0] - exact) < function->absolute))
      fail_msg("%s %s at %a, %a gives %a, not %La: %Lg ulp", precision->name, function->call, x[i],
               y[i], results[i][0], exact, error);
    assert_int_equal(bits_of(results[i][0]), bits_of(results[i][1]));
    digest = digest * 31 + bits_of(results[i][0]);
  }
  printf("# digest of %s %s: %llx\n", precision->name, function->call, (unsigned long long)digest);
}

static void check_function(void **state) {
  const struct function *function = *state;
  for (size_t i = 0; i < (function->float_only ? 1 : TEST_COUNT(precisions)); i++)
    check_precision(function, &precisions[i]);
}

/* Runs a kernel `test` on floats, in place. */
static void run_on(const char *source, const char *options, float values[GROUP]) {
  cl_kernel kernel = test_kernel(source, options);
  cl_mem buffer = test_buffer(GROUP * sizeof *values, values);
  TEST_ARGUMENTS(kernel, TEST_BUFFER(buffer));
  test_launch(kernel, GROUP, GROUP);
  test_read(buffer, values, GROUP * sizeof *values);
  assert_success(clReleaseMemObject(buffer));
  assert_success(clReleaseKernel(kernel));
}

/* Written out, the calls pass the budget for inlining; unoptimised, none is inlined. */
static void calls_out_of_line_give_the_same_bits(void **state) {
  (void)state;
  static const char source[] = "#define STEP x = 1e6f * sin(x) * exp(cos(x) - 1);\n"
                               "#define FOUR(steps) steps steps steps steps\n"
                               "kernel void test(global float *p) {\n"
                               "  float x = p[get_global_id(0)];\n"
                               "  STEPS\n"
                               "  p[get_global_id(0)] = x;\n"
                               "}\n";
  static const char *const ways[] = {"-D \"STEPS=for (int i = 0; i < 64; i++) STEP\"",
                                     "-D STEPS=FOUR(FOUR(FOUR(STEP)))",
                                     "-D STEPS=FOUR(FOUR(FOUR(STEP))) -cl-opt-disable"};
  float values[TEST_COUNT(ways)][GROUP];
  for (size_t way = 0; way < TEST_COUNT(ways); way++) {
    for (int i = 0; i < GROUP; i++)
      values[way][i] = (float)i + 1;
    run_on(source, ways[way], values[way]);
    assert_true(isnormal(values[way][0]));
    assert_memory_equal(values[way], values[0], sizeof *values);
  }
}

static void relaxed_math_still_removes_a_nan(void **state) {
  (void)state;
  static const char source[] =
      "kernel void test(global float *p) {\n"
      "  p += get_global_id(0);\n"
      "  float x = *p, zero = x + 1;\n"
      "  *p = clamp(log2(x), 1.f, 2.f) + fmin(fmax(sqrt(x), 1.f), 2.f) + fmax(1.f, zero / zero) +\n"
      "       max(log(x), 1.f) + min(pow(x, 0.5f), 1.f) + maxmag(1.f, acos(2 * x)) + "
      "isnan(sqrt(x));\n"
      "}\n";
  float values[GROUP];
  for (int i = 0; i < GROUP; i++)
    values[i] = -1;
  run_on(source, "-cl-fast-relaxed-math", values);
  for (int i = 0; i < GROUP; i++)
    assert_true(values[i] == 7);
}

int main(void) {
  struct CMUnitTest tests[TEST_COUNT(functions) + 2] = {
      [TEST_COUNT(functions)] = cmocka_unit_test(calls_out_of_line_give_the_same_bits),
      cmocka_unit_test(relaxed_math_still_removes_a_nan)};
  for (size_t i = 0; i < TEST_COUNT(functions); i++)
    tests[i] = (struct CMUnitTest){
        .name = functions[i].call, .test_func = check_function, .initial_state = &functions[i]};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
