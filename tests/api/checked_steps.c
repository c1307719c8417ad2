/* The checker follows the steps of a command buffer. */
#include "api/extension.h"
#include "check/finding.h"

static void fill_and_launch(bool has_sync_point) {
  setenv("WEIR_CHECK", "race", true);
  cl_command_queue queue = new_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  cl_kernel kernel = test_kernel("kernel void test(global int *out) { ++*out; }", NULL);
  cl_mem out = test_buffer(sizeof(cl_int), &(cl_int){0});
  TEST_ARGUMENTS(kernel, TEST_BUFFER(out));
  cl_command_buffer_khr buffer = CREATE(EXTENSION(clCreateCommandBufferKHR), 1, &queue, NULL);
  cl_sync_point_khr filled = 0;
  assert_success(EXTENSION(clCommandFillBufferKHR)(buffer, NULL, NULL, out, &(cl_int){1}, 4, 0, 4,
                                                   0, NULL, &filled, NULL));
  assert_success(EXTENSION(clCommandNDRangeKernelKHR)(buffer, NULL, NULL, kernel, 1, NULL,
                                                      &(size_t){1}, NULL, has_sync_point,
                                                      has_sync_point ? &filled : NULL, NULL, NULL));
  assert_success(EXTENSION(clFinalizeCommandBufferKHR)(buffer));
  assert_success(EXTENSION(clEnqueueCommandBufferKHR)(0, NULL, buffer, NO_EVENTS));
  assert_success(clFinish(queue));
  assert_success(EXTENSION(clReleaseCommandBufferKHR)(buffer));
  assert_success(clReleaseMemObject(out) | clReleaseKernel(kernel) | clReleaseCommandQueue(queue));
}

FINDING(a_missing_sync_point_is_a_race, "no event or barrier orders the two") {
  fill_and_launch(false);
}

TEST_IN_CHILD(a_sync_point_orders_two_steps) {
  fill_and_launch(true);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_missing_sync_point_is_a_race),
      cmocka_unit_test(a_sync_point_orders_two_steps),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
