/* The driver's settings. Each test has a fresh process. */
#include "api/common.h"

static void expect_output(void (*scenario)(void), const char *expected) {
  char *output = test_in_child(scenario);
  assert_string_equal(output, expected);
  free(output);
}

static void read_past_the_end(void) {
  char bytes[8];
  assert_status(
      clEnqueueReadBuffer(test_queue(), test_buffer(4, NULL), CL_TRUE, 2, 4, bytes, NO_EVENTS),
      CL_INVALID_VALUE);
}

static void read_past_the_end_with_debug(void) {
  setenv("WEIR_DEBUG", "1", 1);
  read_past_the_end();
}

TEST(a_failed_call_prints_one_line_only_if_asked) {
  unsetenv("WEIR_DEBUG");
  expect_output(read_past_the_end, "");
  expect_output(read_past_the_end_with_debug,
                "weir: clEnqueueReadBuffer: CL_INVALID_VALUE: "
                "4 bytes at offset 2 do not fit into a buffer of 4\n");
}

static void build_with_a_warning_and_an_error(void) {
  setenv("WEIR_DEBUG", "1", 1);
  assert_status(
      clBuildProgram(test_source("#warning first\n#error second\n"), 0, NULL, "", NULL, NULL),
      CL_BUILD_PROGRAM_FAILURE);
}

TEST(a_failed_build_is_explained_by_its_first_error) {
  expect_output(build_with_a_warning_and_an_error,
                "weir: clBuildProgram: the build failed: program.cl:2:2: error: second\n");
}

static void run_with_nonsense(void) {
  setenv("WEIR_METHOD", "fast", 1);
  setenv("WEIR_THREADS", "-3", 1);
  setenv("WEIR_DEVICE", "fpga", 1);
  setenv("WEIR_WARP", "16", 1);
  run_sample(test_device());
}

TEST(nonsense_is_named_and_the_default_holds) {
  expect_output(run_with_nonsense,
                "weir: ignoring WEIR_METHOD=fast: expected simd, replicate or loops\n"
                "weir: ignoring WEIR_THREADS=-3: expected a number from 1 to 4096\n"
                "weir: ignoring WEIR_DEVICE=fpga: expected cpu or gpu\n"
                "weir: ignoring WEIR_WARP=16: expected 32 or 64\n");
}

TEST_IN_CHILD(the_thread_count_is_read_once) {
  setenv("WEIR_THREADS", "7", 1);
  test_context();
  setenv("WEIR_THREADS", "3", 1);
  assert_answer(cl_uint, 7, clGetDeviceInfo, test_device(), CL_DEVICE_MAX_COMPUTE_UNITS);
  run_sample(test_device());
}

TEST_IN_CHILD(one_thread_is_enough) {
  setenv("WEIR_THREADS", "1", 1);
  run_sample(test_device());
}

static void make_calls_that_the_specification_refuses(void) {
  cl_kernel kernel = test_kernel("kernel void test(global int *out, sampler_t sampler) {\n"
                                 "  volatile int large[40000];\n"
                                 "  if (out) *out = large[*out];\n"
                                 "}\n",
                                 "");
  cl_sampler foreign = CREATE(clCreateSampler, new_context(test_device()), CL_FALSE,
                              CL_ADDRESS_NONE, CL_FILTER_NEAREST);
  TEST_ARGUMENTS(kernel, TEST_BUFFER(NULL), {sizeof(cl_sampler), (void *)&foreign});
  test_launch(kernel, 4096, 4096);
  cl_mem buffer = test_buffer(16, NULL);
  static const size_t starts[] = {0, 8, 7};
  for (size_t map = 0; map < TEST_COUNT(starts); map++)
    CREATE(clEnqueueMapBuffer, test_queue(), buffer, CL_TRUE, CL_MAP_WRITE, starts[map], 8,
           NO_EVENTS);
  const size_t origin[3] = {0};
  const size_t region[] = {2, 1, 2};
  char bytes[4];
  assert_success(clEnqueueReadBufferRect(test_queue(), buffer, CL_TRUE, origin, origin, region, 2,
                                         5, 0, 0, bytes, NO_EVENTS));
}

static void make_them_with_debug(void) {
  setenv("WEIR_DEBUG", "1", 1);
  make_calls_that_the_specification_refuses();
}

TEST(calls_that_are_only_tolerated_are_named_if_asked) {
  unsetenv("WEIR_DEBUG");
  expect_output(make_calls_that_the_specification_refuses, "");
  expect_output(make_them_with_debug,
                "weir: clSetKernelArg: accepted, but should be CL_INVALID_CONTEXT: "
                "the sampler is of another context than the kernel\n"
                "weir: clEnqueueNDRangeKernel: accepted, but should be CL_INVALID_WORK_GROUP_SIZE: "
                "a group of 4096 work-items is above CL_KERNEL_WORK_GROUP_SIZE\n"
                "weir: clEnqueueMapBuffer: accepted, but should be CL_INVALID_OPERATION: "
                "the region overlaps one that is mapped for writing\n"
                "weir: clEnqueueReadBufferRect: accepted, but should be CL_INVALID_VALUE: "
                "a slice pitch of 5 is no multiple of the row pitch\n");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_failed_call_prints_one_line_only_if_asked),
      cmocka_unit_test(a_failed_build_is_explained_by_its_first_error),
      cmocka_unit_test(nonsense_is_named_and_the_default_holds),
      cmocka_unit_test(the_thread_count_is_read_once),
      cmocka_unit_test(one_thread_is_enough),
      cmocka_unit_test(calls_that_are_only_tolerated_are_named_if_asked),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
