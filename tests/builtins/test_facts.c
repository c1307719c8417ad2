/* Runs every kernel in facts/, in groups of whole vectors, in ragged two-dimensional ones and in
 * ones that are not uniform. With the argument `small` it uses one tiny size, for the method that
 * copies code per work-item. */
#include "support/support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
  MAX_ITEMS = 128,
  SCRATCH_WORDS = 64,
  MAX_KERNELS = 32,
  TEXT_BYTES = 4096
};

/* Two groups, one above the other, so that a group's linear global ids are consecutive. */
struct shape {
  size_t local[2];
  size_t rows;
};

static const struct shape usual_shapes[] = {{{64, 1}, 2}, {{7, 3}, 6}, {{5, 4}, 7}};
static const struct shape small_shapes[] = {{{2, 2}, 4}};
static const struct shape *shapes = usual_shapes;
static size_t shape_count = TEST_COUNT(usual_shapes);

static cl_mem zeroed_buffer(size_t bytes) {
  static const cl_ulong zeros[MAX_ITEMS * SCRATCH_WORDS];
  return test_buffer(bytes, zeros);
}

static void check_kernel(const char *file, cl_kernel kernel, const struct shape *shape) {
  const size_t *local = shape->local;
  cl_int failed[MAX_ITEMS], checked[MAX_ITEMS];
  cl_mem buffers[] = {zeroed_buffer(MAX_ITEMS * sizeof(cl_ulong)), zeroed_buffer(sizeof failed),
                      zeroed_buffer(sizeof checked),
                      zeroed_buffer(sizeof(cl_ulong) * MAX_ITEMS * SCRATCH_WORDS)};
  TEST_ARGUMENTS(kernel, TEST_BUFFER(buffers[0]), TEST_BUFFER(buffers[1]), TEST_BUFFER(buffers[2]),
                 TEST_BUFFER(buffers[3]));
  size_t global[] = {local[0], shape->rows};
  test_launch_range(kernel, 2, NULL, global, local);
  test_read(buffers[1], failed, sizeof failed);
  test_read(buffers[2], checked, sizeof checked);
  for (size_t item = 0; item < global[0] * global[1]; item++) {
    assert_true(checked[item] > 0);
    if (failed[item])
      fail_msg("%s:%d: false for work-item %zu in groups of %zux%zu", file, failed[item], item,
               local[0], local[1]);
  }
  for (size_t i = 0; i < TEST_COUNT(buffers); i++)
    assert_success(clReleaseMemObject(buffers[i]));
}

static void check_file(void **state) {
  const char *file = *state;
  char source[TEXT_BYTES], options[TEXT_BYTES];
  snprintf(source, sizeof source, "#include \"%s\"\n", file);
  snprintf(options, sizeof options, "-cl-std=CL3.0 -I \"%s/tests/builtins/facts\"",
           getenv("srcdir"));
  cl_program program = test_program(source, options);

  cl_kernel kernels[MAX_KERNELS];
  cl_uint count;
  assert_success(clCreateKernelsInProgram(program, MAX_KERNELS, kernels, &count));
  assert_true(count > 0);
  for (cl_uint i = 0; i < count; i++) {
    for (size_t shape = 0; shape < shape_count; shape++)
      check_kernel(file, kernels[i], &shapes[shape]);
    assert_success(clReleaseKernel(kernels[i]));
  }
  assert_success(clReleaseProgram(program));
}

#define FILE_TEST(file) {.name = (file), .test_func = check_file, .initial_state = (file)}

int main(int argc, char **argv) {
  if (argc > 1 && strcmp(argv[1], "small") == 0) {
    shapes = small_shapes;
    shape_count = TEST_COUNT(small_shapes);
  }
  const struct CMUnitTest tests[] = {
      FILE_TEST("atomic.cl"),    FILE_TEST("collective.cl"), FILE_TEST("conversion.cl"),
      FILE_TEST("integer.cl"),   FILE_TEST("memory.cl"),     FILE_TEST("real.cl"),
      FILE_TEST("selection.cl"), FILE_TEST("half.cl"),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
