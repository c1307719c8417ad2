/* Private variables that are very large, volatile, or copies of an argument. */
#include "support/support.h"

#include <stdio.h>

enum {
  GROUPS = 5,
  TOUCHED = 6
};

/* A few words are touched, from the first pages to the last, so that the rest is never mapped. */
static void check_large_array(unsigned megabytes, const char *between) {
  static const char source[] =
      "kernel void test(global int *out, int count) {\n"
      "  int g = get_global_id(0), words[WORDS], step = (WORDS - 5) / (count - 1), sum = 0;\n"
      "  for (int i = 0; i < count; i++) words[step * i + g] = i + 10 * g;\n"
      "  BETWEEN;\n"
      "  for (int i = 0; i < count; i++) sum = 3 * sum + words[step * i + g];\n"
      "  out[g] = sum;\n"
      "}\n";
  char options[100];
  snprintf(options, sizeof options, "-DWORDS=%u -DBETWEEN=%s", megabytes * 250000, between);
  cl_kernel kernel = test_kernel(source, options);
  cl_int result[GROUPS];
  cl_mem out = test_buffer(sizeof result, NULL);
  TEST_ARGUMENTS(kernel, TEST_BUFFER(out), TEST_VALUE(cl_int, TOUCHED));
  test_launch(kernel, GROUPS, 1);
  test_read(out, result, sizeof result);
  for (int g = 0; g < GROUPS; g++) {
    int sum = 0;
    for (int i = 0; i < TOUCHED; i++)
      sum = 3 * sum + i + 10 * g;
    assert_int_equal(result[g], sum);
  }
  assert_success(clReleaseMemObject(out));
  assert_success(clReleaseKernel(kernel));
}

TEST(twenty_megabytes_in_a_group_of_one) {
  check_large_array(20, "");
  check_large_array(20, "barrier(CLK_LOCAL_MEM_FENCE)");
}

TEST(two_hundred_megabytes_in_a_group_of_one) {
  check_large_array(200, "");
  check_large_array(200, "barrier(CLK_LOCAL_MEM_FENCE)");
}

enum {
  ITEMS = 40,
  TERMS = 1024
};

/* Each term but the first is a quarter of the sum's last place, so a plain sum loses them all. */
static void check_compensated_sum(const char *options) {
  static const char source[] =
      "void add(float x, volatile float *sum, volatile float *lost) {\n"
      "  volatile float y = x - *lost, t = *sum + y, gained = t - *sum;\n"
      "  *lost = gained - y;\n"
      "  *sum = t;\n"
      "}\n"
      "kernel void test(global float *out, float first, float term, int count) {\n"
      "  volatile float sum = first + 2 * get_global_id(0), lost = 0;\n"
      "  for (int i = 0; i < count; i++) { add(term, &sum, &lost); BETWEEN; }\n"
      "  out[get_global_id(0)] = sum;\n"
      "}\n";
  cl_kernel kernel = test_kernel(source, options);
  cl_float result[ITEMS];
  cl_mem out = test_buffer(sizeof result, NULL);
  TEST_ARGUMENTS(kernel, TEST_BUFFER(out), TEST_VALUE(cl_float, 0x1p24F), TEST_VALUE(cl_float, .5F),
                 TEST_VALUE(cl_int, TERMS));
  test_launch(kernel, ITEMS, ITEMS / 2);
  test_read(out, result, sizeof result);
  for (int g = 0; g < ITEMS; g++)
    assert_int_equal((int)result[g], (1 << 24) + 2 * g + TERMS / 2);
  assert_success(clReleaseMemObject(out));
  assert_success(clReleaseKernel(kernel));
}

TEST(a_volatile_compensated_sum_survives_relaxed_math) {
  check_compensated_sum("-DBETWEEN=");
  check_compensated_sum("-DBETWEEN= -cl-fast-relaxed-math");
  check_compensated_sum("-DBETWEEN=barrier(CLK_LOCAL_MEM_FENCE) -cl-fast-relaxed-math");
}

TEST(each_copy_of_a_struct_argument_is_its_own) {
  static const char source[] =
      "typedef struct { int words[8]; } row;\n"
      "typedef struct { char pad; row rows[2]; } table;\n"
      "int pick(row r, int at) { return r.words[at]; }\n"
      "int second(table t, int at) { return pick(t.rows[1], at); }\n"
      "int spoil(table t, int at) { t.rows[1].words[at] = 0; return second(t, at / 2); }\n"
      "kernel void test(global int *out, table t) {\n"
      "  int g = get_global_id(0), at = g % 8;\n"
      "  table before = t;\n"
      "  CHANGE;\n"
      "  out[g] = spoil(t, at) + 10 * second(t, at) + 100 * second(before, at);\n"
      "}\n";
  const struct {
    cl_char pad;
    cl_int rows[2][8];
  } table = {.rows[1] = {1, 2, 3, 4, 5, 6, 7, 8}};
  for (int changes = 0; changes < 2; changes++) {
    cl_kernel kernel =
        test_kernel(source, changes ? "-DCHANGE=t.rows[1].words[at]=9" : "-DCHANGE=");
    cl_int result[ITEMS];
    cl_mem out = test_buffer(sizeof result, NULL);
    TEST_ARGUMENTS(kernel, TEST_BUFFER(out), ((struct test_argument){sizeof table, &table}));
    test_launch(kernel, ITEMS, ITEMS);
    test_read(out, result, sizeof result);
    for (int g = 0, at = 0; g < ITEMS; at = ++g % 8)
      assert_int_equal(result[g],
                       (at ? at / 2 + 1 : 0) + 10 * (changes ? 9 : at + 1) + 100 * (at + 1));
    assert_success(clReleaseMemObject(out));
    assert_success(clReleaseKernel(kernel));
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(twenty_megabytes_in_a_group_of_one),
      cmocka_unit_test(two_hundred_megabytes_in_a_group_of_one),
      cmocka_unit_test(a_volatile_compensated_sum_survives_relaxed_math),
      cmocka_unit_test(each_copy_of_a_struct_argument_is_its_own),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
