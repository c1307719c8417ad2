/* Whichever dimension gives the lanes, and whether or not a vector spans rows, each work-item runs
 * once and with its own ids. Memory lies along y here, which draws the lanes that way. */
#include "support/support.h"

#include <stdio.h>
#include <stdlib.h>

enum {
  /* Words after each column, which no work-item may write. */
  MARGIN = 3,
  START = 7,
};

struct range {
  size_t global[3], local[3], offset[3];
};

/* A body, and what it adds to a work-item's word beside the code of its global id. */
struct body {
  const char *text;
  cl_uint (*adds)(const struct range *range, const size_t at[3]);
};

static const char TEMPLATE[] = "#define CODE(f) (uint)(f(0) + 1000 * f(1) + 1000000 * f(2))\n"
                               "#define AT(d) (int)(get_global_id(d) - get_global_offset(d))\n"
                               "kernel void test(global uint *out, int pitch, int width) {\n"
                               "  uint v = CODE(get_global_id);\n"
                               "  %s\n"
                               "  out[(AT(2) * width + AT(0)) * pitch + AT(1)] += v;\n"
                               "}\n";

static cl_uint code_of(const size_t id[3]) {
  return (cl_uint)(id[0] + 1000 * id[1] + 1000000 * id[2]);
}

struct item {
  size_t group[3], local[3], size[3];
};

static struct item item_at(const struct range *range, const size_t at[3]) {
  struct item item;
  for (int d = 0; d < 3; d++) {
    item.group[d] = at[d] / range->local[d];
    item.local[d] = at[d] % range->local[d];
    size_t left = range->global[d] - item.group[d] * range->local[d];
    item.size[d] = left < range->local[d] ? left : range->local[d];
  }
  return item;
}

static cl_uint nothing(const struct range *range, const size_t at[3]) {
  (void)range, (void)at;
  return 0;
}

static cl_uint group_ids(const struct range *range, const size_t at[3]) {
  struct item item = item_at(range, at);
  return 3 * code_of(item.local) + 5 * code_of(item.group) + 7 * code_of(item.size);
}

static cl_uint opposite_item(const struct range *range, const size_t at[3]) {
  struct item item = item_at(range, at);
  size_t other[3];
  for (int d = 0; d < 3; d++)
    other[d] = range->offset[d] + at[d] + item.size[d] - 1 - 2 * item.local[d];
  return (item.local[0] + item.local[1]) % 3 ? 3 * code_of(other) : 0;
}

static const struct body blind = {"", nothing};
static const struct body with_ids = {
    "v += 3 * CODE(get_local_id) + 5 * CODE(get_group_id) + 7 * CODE(get_local_size);", group_ids};
static const struct body with_barrier = {
    "local uint t[256];\n"
    "int x = get_local_id(0), y = get_local_id(1), z = get_local_id(2);\n"
    "int w = get_local_size(0), h = get_local_size(1), me = (z * w + x) * h + y;\n"
    "t[me] = v;\n"
    "barrier(CLK_LOCAL_MEM_FENCE);\n"
    "if ((x + y) % 3) v += 3 * t[w * h * get_local_size(2) - 1 - me];",
    opposite_item};

static cl_kernel kernel_with(const struct body *body) {
  char *source = NULL;
  assert_true(asprintf(&source, TEMPLATE, body->text) > 0);
  cl_kernel kernel = test_kernel(source, "-cl-std=CL3.0");
  free(source);
  return kernel;
}

static void check_range(cl_kernel kernel, const struct body *body, const struct range *range) {
  const size_t *global = range->global;
  size_t pitch = global[1] + MARGIN;
  size_t words = global[2] * global[0] * pitch;
  cl_uint *result = test_malloc(words * sizeof *result);
  for (size_t i = 0; i < words; i++)
    result[i] = START;
  cl_mem out = test_buffer(words * sizeof *result, result);
  TEST_ARGUMENTS(kernel, TEST_BUFFER(out), TEST_VALUE(cl_int, (cl_int)pitch),
                 TEST_VALUE(cl_int, (cl_int)global[0]));
  test_launch_range(kernel, global[2] > 1 ? 3 : 2, range->offset, global,
                    range->local[0] ? range->local : NULL);
  test_read(out, result, words * sizeof *result);
  for (size_t i = 0; i < words; i++) {
    size_t at[3] = {i / pitch % global[0], i % pitch, i / pitch / global[0]};
    cl_uint expected = START;
    if (at[1] < global[1])
      expected += code_of(at) + code_of(range->offset) + body->adds(range, at);
    if (result[i] != expected)
      fail_msg("%zu x %zu x %zu in groups of %zu x %zu x %zu: (%zu, %zu, %zu) has %u, not %u",
               global[0], global[1], global[2], range->local[0], range->local[1], range->local[2],
               at[0], at[1], at[2], result[i], expected);
  }
  assert_success(clReleaseMemObject(out));
  test_free(result);
}

static void check_ranges(const struct body *body, const struct range *ranges, size_t count) {
  cl_kernel kernel = kernel_with(body);
  for (size_t i = 0; i < count; i++)
    check_range(kernel, body, &ranges[i]);
  assert_success(clReleaseKernel(kernel));
}

TEST(the_driver_chooses_the_groups) {
  static const struct range ranges[] = {
      {.global = {64, 64, 1}},
      {.global = {37, 101, 1}, .offset = {5, 9, 0}},
      {.global = {1, 997, 1}, .offset = {0, 3, 0}},
      {.global = {3, 4099, 1}},
      {.global = {301, 17, 1}, .offset = {1, 0, 0}},
      {.global = {50, 3, 1}},
      {.global = {5, 33, 7}, .offset = {2, 4, 6}},
  };
  check_ranges(&blind, ranges, TEST_COUNT(ranges));
}

/* The last groups of all but the first are short. */
static const struct range given[] = {
    {{32, 64, 1}, {4, 32, 1}, {0}},      {{37, 101, 1}, {4, 32, 1}, {5, 9, 0}},
    {{3, 70, 1}, {1, 64, 1}, {0, 1, 0}}, {{40, 5, 1}, {16, 2, 1}, {7, 0, 0}},
    {{5, 33, 7}, {2, 16, 3}, {2, 4, 6}},
};

TEST(given_groups_that_the_kernel_cannot_see) {
  check_ranges(&blind, given, TEST_COUNT(given));
}

TEST(given_groups_that_it_sees) {
  check_ranges(&with_ids, given, TEST_COUNT(given));
}

TEST(given_groups_with_a_barrier) {
  check_ranges(&with_barrier, given, TEST_COUNT(given));
}

/* Each shape has a kernel to itself, so that it gets code for its own size. */
static void check_short_rows(const struct body *body) {
  static const struct range ranges[] = {
      {{12, 8, 1}, {4, 4, 1}, {0}},
      {{6, 16, 1}, {2, 8, 1}, {3, 1, 0}},
      {{28, 9, 1}, {14, 3, 1}, {0}},
      {{9, 10, 4}, {3, 5, 2}, {1, 2, 3}},
  };
  for (size_t i = 0; i < TEST_COUNT(ranges); i++)
    check_ranges(body, &ranges[i], 1);
}

TEST(rows_shorter_than_a_vector) {
  check_short_rows(&with_ids);
}

TEST(rows_shorter_than_a_vector_with_a_barrier) {
  check_short_rows(&with_barrier);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_driver_chooses_the_groups),
      cmocka_unit_test(given_groups_that_the_kernel_cannot_see),
      cmocka_unit_test(given_groups_that_it_sees),
      cmocka_unit_test(given_groups_with_a_barrier),
      cmocka_unit_test(rows_shorter_than_a_vector),
      cmocka_unit_test(rows_shorter_than_a_vector_with_a_barrier),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
