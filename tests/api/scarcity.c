/* Weir under a limit on address space, as `ulimit -v` sets it. Each test has a fresh process. */
#include "api/common.h"

#include <sys/resource.h>
#include <unistd.h>

static void leave_kilobytes(long kilobytes) {
  struct rlimit limit;
  getrlimit(RLIMIT_AS, &limit);
  limit.rlim_cur = (rlim_t)(test_process_status("VmSize:") + kilobytes) * 1024;
  assert_int_equal(setrlimit(RLIMIT_AS, &limit), 0);
}

TEST_IN_NATIVE_CHILD(without_memory_calls_fail_and_the_context_goes_on) {
  if (test_is_sanitized())
    return;
  cl_kernel kernel = test_kernel("kernel void test(global int *out, int at) {\n"
                                 "  int big[1 << 14];\n"
                                 "  big[at] = 7;\n"
                                 "  barrier(CLK_LOCAL_MEM_FENCE);\n"
                                 "  *out = big[at + get_group_id(0)];\n"
                                 "}\n",
                                 "");
  cl_mem out = test_buffer(sizeof(cl_int), NULL);
  TEST_ARGUMENTS(kernel, TEST_BUFFER(out), TEST_VALUE(cl_int, 3));
  /* The compile server must not inherit the limit. */
  test_launch(kernel, 1, 1);
  leave_kilobytes(24 << 10);
  assert_refused(CL_MEM_OBJECT_ALLOCATION_FAILURE, clCreateBuffer, test_context(), 0, 32 << 20,
                 NULL);
  assert_refused(CL_INVALID_BUFFER_SIZE, clCreateBuffer, test_context(), 0, SIZE_MAX / 2, NULL);
  assert_null(clSVMAlloc(test_context(), 0, 32 << 20, 0));
  assert_success(enqueue_items(test_queue(), kernel, 4096, 4096, NULL));
  assert_status(clFinish(test_queue()), CL_OUT_OF_RESOURCES);
  test_launch(kernel, 1, 1);
  assert_int_equal(first_int(out), 7);
}

TEST_IN_CHILD(the_limits_of_a_launch_need_no_memory_to_hold) {
  cl_kernel kernel = test_kernel("kernel void test(global int *out, local int *tile) {\n"
                                 "  volatile int big[1 << 18];\n"
                                 "  big[*out] = *tile = 7;\n"
                                 "  *out = big[*out] + printf(\"%16777216d\\n\", 0);\n"
                                 "}\n",
                                 "");
  cl_mem out = test_buffer(sizeof(cl_int), &(cl_int){0});
  TEST_ARGUMENTS(kernel, TEST_BUFFER(out), TEST_LOCAL(4));
  test_launch(kernel, 1, 1);
  if (!test_is_sanitized())
    leave_kilobytes(24 << 10);
  assert_status(enqueue_items(test_queue(), kernel, 4096, 4096, NULL), CL_OUT_OF_RESOURCES);
  TEST_ARGUMENTS(kernel, TEST_BUFFER(out), TEST_LOCAL(1 << 30));
  assert_status(enqueue_items(test_queue(), kernel, 1, 1, NULL), CL_OUT_OF_RESOURCES);
  TEST_ARGUMENTS(kernel, TEST_BUFFER(out), TEST_LOCAL(4));
  test_launch(kernel, 1, 1);
  /* printf gave -1, and printed nothing. */
  assert_int_equal(first_int(out), 6);
}

TEST_IN_NATIVE_CHILD(commands_run_even_if_no_worker_can_start) {
  if (test_is_sanitized())
    return;
  cl_mem buffer = CREATE(clCreateBuffer, test_context(), 0, 8 << 20, NULL);
  cl_command_queue queue = test_queue();
  assert_success(clGetDeviceInfo(test_device(), CL_DEVICE_NAME, 0, NULL, NULL));
  leave_kilobytes(4 << 10);
  for (cl_int round = 0; round < 4; round++) {
    cl_event event = NULL;
    assert_success(clEnqueueFillBuffer(queue, buffer, &round, 4, 0, 8 << 20, 0, NULL, &event));
    while (status_of(event) != CL_COMPLETE)
      usleep(100);
    assert_int_equal(first_int(buffer), round);
  }
  assert_int_equal(test_process_status("Threads:"), 1);
}

enum {
  WORKER_STACK_KILOBYTES = 8 << 10
};

/* What the next child has left. */
static long spare_kilobytes;

static void examine_the_machine_with_a_full_heap(void) {
  cl_device_id device = test_device();
  void *volatile spare = malloc((size_t)spare_kilobytes << 10);
  leave_kilobytes(0);
  static void *volatile fillers;
  for (void **block; (block = malloc(sizeof *block)); fillers = block)
    *block = fillers;
  free(spare);
  cl_int error = clGetDeviceInfo(device, CL_DEVICE_NAME, 0, NULL, NULL);
  assert_true(error == CL_SUCCESS || error == CL_OUT_OF_HOST_MEMORY);
}

static void start_a_worker_in_the_last_of_the_memory(void) {
  cl_mem buffer = CREATE(clCreateBuffer, test_context(), 0, 1 << 20, NULL);
  cl_command_queue queue = test_queue();
  assert_success(clGetDeviceInfo(test_device(), CL_DEVICE_NAME, 0, NULL, NULL));
  leave_kilobytes(WORKER_STACK_KILOBYTES + spare_kilobytes);
  cl_event event = NULL;
  assert_success(clEnqueueFillBuffer(queue, buffer, "", 1, 0, 1 << 20, 0, NULL, &event));
  while (status_of(event) > CL_COMPLETE)
    usleep(100);
}

/* hwloc, and the C library in a new thread, crash if an allocation fails. */
TEST(libraries_are_not_called_with_too_little_memory) {
  test_skip_if_emulated();
  for (spare_kilobytes = 1; spare_kilobytes < 32 && !test_is_sanitized(); spare_kilobytes++) {
    test_silent_child(examine_the_machine_with_a_full_heap);
    test_silent_child(start_a_worker_in_the_last_of_the_memory);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(without_memory_calls_fail_and_the_context_goes_on),
      cmocka_unit_test(the_limits_of_a_launch_need_no_memory_to_hold),
      cmocka_unit_test(commands_run_even_if_no_worker_can_start),
      cmocka_unit_test(libraries_are_not_called_with_too_little_memory),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
