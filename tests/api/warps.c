/* The settings that make warps run in step, and what the checker then says. */
#include "api/common.h"

#include <stdio.h>

enum {
  ITEMS = 128
};

/* A scan inside each run of WIDTH work-items, with no barrier. */
static const char SCAN[] = "kernel void test(global int *out, volatile global int *spare) {\n"
                           "  local int tile[128];\n"
                           "  int me = get_local_id(1) * get_local_size(0) + get_local_id(0);\n"
                           "  SUMS[me] = 1;\n"
                           "  for (int step = 1; step < WIDTH; step *= 2)\n"
                           "    if (me % WIDTH >= step) SUMS[me] += SUMS[me - step];\n"
                           "  out[me] = SUMS[me];\n"
                           "}\n";

static int width;
static const char *memory;

static void scan(void) {
  char options[64];
  snprintf(options, sizeof options, "-DWIDTH=%d -DSUMS=%s", width, memory);
  cl_kernel kernel = test_kernel(SCAN, options);
  cl_int sums[ITEMS];
  cl_mem out = test_buffer(sizeof sums, NULL);
  TEST_ARGUMENTS(kernel, TEST_BUFFER(out), TEST_BUFFER(test_buffer(sizeof sums, NULL)));
  const size_t sizes[][2] = {{ITEMS, 1}, {8, ITEMS / 8}};
  for (size_t shape = 0; shape < TEST_COUNT(sizes); shape++) {
    test_launch_range(kernel, 2, NULL, sizes[shape], sizes[shape]);
    test_read(out, sums, sizeof sums);
    for (int item = 0; item < ITEMS; item++)
      if (sums[item] != item % width + 1)
        puts("wrong");
  }
}

/* What a fresh process prints, for the caller to free. */
static char *scan_with(const char *device, const char *warp, const char *checks) {
  setenv("WEIR_DEVICE", device, 1);
  setenv("WEIR_WARP", warp, 1);
  setenv("WEIR_CHECK", checks, 1);
  return test_in_child(scan);
}

static void expect_silence(char *output) {
  assert_string_equal(output, "");
  free(output);
}

TEST(a_gpu_and_the_setting_each_give_warps) {
  static const char *const methods[] = {"loops", "replicate", "simd"};
  memory = "tile";
  for (size_t method = 0; method < TEST_COUNT(methods); method++) {
    setenv("WEIR_METHOD", methods[method], 1);
    width = 32;
    expect_silence(scan_with("gpu", "", ""));
    width = 64;
    expect_silence(scan_with("cpu", "64", ""));
  }
}

TEST(the_checker_reports_such_code_unless_the_warp_is_given) {
  for (int is_local = 0; is_local < 2; is_local++) {
    memory = is_local ? "tile" : "spare";
    width = 32;
    char *output = scan_with("gpu", "", "all");
    assert_non_null(strstr(output, "race"));
    assert_null(strstr(output, "wrong"));
    free(output);
    expect_silence(scan_with("gpu", "32", "all"));
    width = 64;
    output = scan_with("cpu", "32", "all");
    assert_non_null(strstr(output, "race"));
    free(output);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_gpu_and_the_setting_each_give_warps),
      cmocka_unit_test(the_checker_reports_such_code_unless_the_warp_is_given),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
