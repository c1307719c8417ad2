/* printf, from a kernel to the standard output. */
#include "support/support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
  ITEMS = 16,
  TEXT_BYTES = 2048
};

/* The kernel takes one buffer, in which each work-item leaves what printf returned. */
static void capture(const char *source, char text[TEXT_BYTES], cl_int returned[ITEMS]) {
  cl_kernel kernel = test_kernel(source, "-w");
  cl_mem out = test_buffer(ITEMS * sizeof *returned, NULL);
  TEST_ARGUMENTS(kernel, TEST_BUFFER(out));

  fflush(stdout);
  int file = memfd_create("output", 0), saved = dup(STDOUT_FILENO);
  if (file < 0 || saved < 0)
    abort();
  assert_int_equal(dup2(file, STDOUT_FILENO), STDOUT_FILENO);
  test_launch(kernel, ITEMS, ITEMS);
  assert_int_equal(dup2(saved, STDOUT_FILENO), STDOUT_FILENO);
  memset(text, 0, TEXT_BYTES);
  assert_true(pread(file, text, TEXT_BYTES - 1, 0) >= 0);
  close(saved);
  close(file);

  test_read(out, returned, ITEMS * sizeof *returned);
  assert_success(clReleaseMemObject(out));
  assert_success(clReleaseKernel(kernel));
}

TEST(active_lanes_print_their_own_values) {
  char text[TEXT_BYTES];
  cl_int returned[ITEMS];
  capture("kernel void test(global int *out) {\n"
          "  int i = get_global_id(0);\n"
          "  if (i % 8 == 3)\n"
          "    out[i] = printf(\"%s %v3hhd %.1f %v2lg\\n\", i < 8 ? \"low\" : \"high\",\n"
          "                    (char3)(i, -1, 0), i / 2.0f, (double2)(i, 1e100));\n"
          "}\n",
          text, returned);
  assert_string_equal(text, "low 3,-1,0 1.5 3,1e+100\nhigh 11,-1,0 5.5 11,1e+100\n");
  assert_int_equal(returned[3], 0);
}

TEST(halves_and_the_lengths_of_sizes_are_printed) {
  char text[TEXT_BYTES];
  cl_int returned[ITEMS];
  capture("kernel void test(global int *out) {\n"
          "  size_t i = get_global_id(0);\n"
          "  if (i == 1)\n"
          "    printf(\"%g %v2hg %td %zx\", (half)i / 4, (half2)(i, -3), (ptrdiff_t)-i, i << 40);\n"
          "}\n",
          text, returned);
  assert_string_equal(text, "0.25 1,-3 -1 10000000000");
}

TEST(a_format_that_does_not_suit_prints_what_it_can) {
  char text[TEXT_BYTES];
  cl_int returned[ITEMS];
  capture("kernel void test(global int *out) { out[get_global_id(0)] = printf(\"a%s\", 1); }", text,
          returned);
  assert_string_equal(text, "a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1");
  assert_int_equal(returned[ITEMS - 1], -1);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(active_lanes_print_their_own_values),
      cmocka_unit_test(halves_and_the_lengths_of_sizes_are_printed),
      cmocka_unit_test(a_format_that_does_not_suit_prints_what_it_can),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
