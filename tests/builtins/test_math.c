/* Math functions against the C library's long double ones, within the specification's bounds.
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
  SAMPLES = 4096,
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

static long double inverse_fifth_power(long double x) {
  return powl(x, -5);
}

#define UNARY(name, bound) {.call = #name "(x)", .unary = name##l, .ulps = (bound)}
#define BINARY(name, bound) {.call = #name "(x, y)", .binary = name##l, .ulps = (bound)}
#define OTHER(text, reference, bound) {.call = (text), .unary = (reference), .ulps = (bound)}
#define HALF(name, limit) {"half_" #name "(x)", name##l, NULL, 8192, true, limit}

static struct function functions[] = {
    UNARY(acos, 4),
    UNARY(acosh, 4),
    UNARY(asin, 4),
    UNARY(asinh, 4),
    UNARY(atan, 1),
    UNARY(atanh, 5),
    UNARY(cbrt, 2),
    UNARY(cos, 4),
    UNARY(cosh, 4),
    UNARY(erf, 16),
    UNARY(erfc, 16),
    UNARY(exp, 3),
    UNARY(exp2, 3),
    UNARY(exp10, 3),
    UNARY(expm1, 3),
    UNARY(log, 3),
    UNARY(log2, 3),
    UNARY(log10, 3),
    UNARY(log1p, 2),
    UNARY(logb, 0),
    UNARY(round, 0),
    UNARY(sin, 4),
    UNARY(sinh, 4),
    UNARY(sqrt, 0.5),
    UNARY(tan, 5),
    UNARY(tanh, 5),
    UNARY(tgamma, 16),
    BINARY(atan2, 6),
    BINARY(fmod, 0),
    BINARY(hypot, 4),
    BINARY(pow, 16),
    BINARY(remainder, 0),
    OTHER("sinpi(x)", sinpi_reference, 4),
    OTHER("cospi(x)", cospi_reference, 4),
    OTHER("rsqrt(x)", rsqrt_reference, 2),
    OTHER("rootn(x, 7)", seventh_root, 16),
    OTHER("pown(x, -5)", inverse_fifth_power, 16),
    {.call = "atan2pi(x, y)", .binary = atan2pi_reference, .ulps = 6},
    HALF(exp, 0),
    HALF(log, 0),
    HALF(sin, 65536),
    HALF(cos, 65536),
};

/* The edges of the formats, of the functions' ranges, and of SLEEF's. */
static const double edges[] = {
    0,       0.5,          1,        2,       3,       M_PI,         M_PI_2,
    35,      88.7,         89.4,     104,     171,     709.7,        710.4,
    745,     1e20,         1e160,    FLT_MAX, FLT_MIN, FLT_TRUE_MIN, DBL_MAX,
    DBL_MIN, DBL_TRUE_MIN, INFINITY, NAN};

enum {
  EDGES = 2 * TEST_COUNT(edges)
};

static double edge(size_t index) {
  return index % 2 ? -edges[index / 2] : edges[index / 2];
}

/* Half are of moderate size, and half from the whole format. */
static double random_value(const struct precision *precision, unsigned short seed[3]) {
  int span = nrand48(seed) % 2 ? 10 : precision->max_exponent;
  double significand = 2 * erand48(seed) - 1 + erand48(seed) * 0x1p-48;
  return ldexp(significand, (int)(nrand48(seed) % (2 * span + 1)) - span);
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
  snprintf(options, sizeof options, "-DT=%s -DV=%s2", precision->name, precision->name);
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
    if (error > function->ulps)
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

int main(void) {
  struct CMUnitTest tests[TEST_COUNT(functions)];
  for (size_t i = 0; i < TEST_COUNT(functions); i++)
    tests[i] = (struct CMUnitTest){
        .name = functions[i].call, .test_func = check_function, .initial_state = &functions[i]};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
