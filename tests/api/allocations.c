/* Each allocation that a round of calls makes on the application's thread fails in turn. The call
 * must then succeed or name the cause, and succeed when it is made again. */
#include "api/extension.h"

#include <errno.h>

/* How many of this thread's allocations come before the one that fails, or a negative number. */
static _Thread_local long successes_left = -1;

/* A sanitizer has an allocator of its own. */
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)

static bool is_refused(void) {
  if (successes_left < 0 || successes_left-- > 0)
    return false;
  errno = ENOMEM;
  return true;
}

void *real_malloc(size_t size) __asm__("__libc_malloc");
void *real_calloc(size_t count, size_t size) __asm__("__libc_calloc");
void *real_realloc(void *block, size_t size) __asm__("__libc_realloc");
void *real_aligned_alloc(size_t alignment, size_t size) __asm__("__libc_memalign");

#pragma GCC visibility push(default)
/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */

void *malloc(size_t size) {
  return is_refused() ? NULL : real_malloc(size);
}

void *calloc(size_t count, size_t size) {
  return is_refused() ? NULL : real_calloc(count, size);
}

void *realloc(void *block, size_t size) {
  return is_refused() ? NULL : real_realloc(block, size);
}

void *aligned_alloc(size_t alignment, size_t size) {
  return is_refused() ? NULL : real_aligned_alloc(alignment, size);
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
#pragma GCC visibility pop
#endif

static int failed_calls;

/* Whether a call must be made again. Only one in a round may fail. */
static bool lacked_memory(cl_int error, int failed_before) {
  if (error == CL_SUCCESS)
    return false;
  if (error != CL_MEM_OBJECT_ALLOCATION_FAILURE && error != CL_OUT_OF_RESOURCES)
    assert_status(error, CL_OUT_OF_HOST_MEMORY);
  assert_true(successes_left < 0);
  assert_int_equal(failed_calls++, failed_before);
  return true;
}

#define INSIST(call)                                                                               \
  while (lacked_memory(call, failed_before))                                                       \
  continue
#define OBTAIN(object, function, ...) INSIST(((object) = function(__VA_ARGS__, &error), error))

static cl_int launch_and_read(cl_command_queue queue, cl_kernel kernel, cl_mem out, cl_int *value) {
  cl_event event = NULL;
  cl_int error = enqueue_items(queue, kernel, 1, 1, &event);
  if (error != CL_SUCCESS)
    return error;
  error = clEnqueueReadBuffer(queue, out, CL_TRUE, 0, sizeof *value, value, 1, &event, NULL);
  assert_success(clReleaseEvent(event));
  return error;
}

static void ignore_context(cl_context context, void *unused) {
  (void)context;
  (void)unused;
}

static void use_each_kind_of_object(cl_device_id device, cl_int number) {
  const char *source = "kernel void test(global int *out, int value) { *out = value; }";
  int failed_before = failed_calls;
  cl_int error = CL_SUCCESS;
  cl_context context = NULL;
  cl_command_queue queue = NULL;
  cl_program object = NULL;
  cl_program program = NULL;
  cl_kernel kernel = NULL;
  cl_mem out = NULL;
  cl_event gate = NULL;
  cl_int *mapped = NULL;
  cl_int value = -1;
  OBTAIN(context, clCreateContext, NULL, 1, &device, NULL, NULL);
  INSIST(clSetContextDestructorCallback(context, ignore_context, NULL));
  OBTAIN(queue, clCreateCommandQueue, context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  OBTAIN(object, clCreateProgramWithSource, context, 1, &source, NULL);
  INSIST(clCompileProgram(object, 0, NULL, NULL, 0, NULL, NULL, NULL, NULL));
  OBTAIN(program, clLinkProgram, context, 0, NULL, NULL, 1, &object, NULL, NULL);
  OBTAIN(kernel, clCreateKernel, program, "test");
  OBTAIN(out, clCreateBuffer, context, 0, sizeof value, NULL);
  OBTAIN(gate, clCreateUserEvent, context);
  TEST_ARGUMENTS(kernel, TEST_BUFFER(out), TEST_VALUE(cl_int, number));
  INSIST(clEnqueueBarrierWithWaitList(queue, 1, &gate, NULL));
  assert_success(clSetUserEventStatus(gate, CL_COMPLETE));
  INSIST(launch_and_read(queue, kernel, out, &value));
  assert_int_equal(value, number);
  OBTAIN(mapped, clEnqueueMapBuffer, queue, out, CL_TRUE, CL_MAP_READ, 0, sizeof value, NO_EVENTS);
  INSIST(clEnqueueUnmapMemObject(queue, out, mapped, NO_EVENTS));
  INSIST(clFinish(queue));
  assert_success(clReleaseEvent(gate));
  assert_success(clReleaseMemObject(out));
  assert_success(clReleaseKernel(kernel));
  assert_success(clReleaseProgram(program));
  assert_success(clReleaseProgram(object));
  assert_success(clReleaseCommandQueue(queue));
  assert_success(clReleaseContext(context));
}

/* A step that could not run shows in clFinish. */
static cl_int run_buffer(cl_command_queue queue, cl_command_buffer_khr buffer) {
  cl_event event = NULL;
  cl_int error = EXTENSION(clEnqueueCommandBufferKHR)(0, NULL, buffer, 0, NULL, &event);
  if (error == CL_SUCCESS)
    assert_success(clReleaseEvent(event));
  return error == CL_SUCCESS ? clFinish(queue) : error;
}

static void use_a_command_buffer_and_usm(cl_device_id device, cl_int number) {
  static cl_kernel kernel;
  if (!kernel) {
    long left = successes_left;
    successes_left = -1;
    kernel = test_kernel("kernel void test(global int *out) { out[1] = out[0]; }", NULL);
    successes_left = left;
  }
  int failed_before = failed_calls;
  cl_int error = CL_SUCCESS;
  cl_context context = test_context();
  for (cl_bitfield kind = 0; kind <= CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE; kind++) {
    const cl_properties flags[] = {CL_COMMAND_BUFFER_FLAGS_KHR, CL_COMMAND_BUFFER_MUTABLE_KHR, 0};
    cl_command_queue queue = NULL;
    cl_command_buffer_khr buffer = NULL;
    cl_int *block = NULL;
    cl_event gate = NULL;
    cl_sync_point_khr filled = 0;
    OBTAIN(queue, clCreateCommandQueue, context, device, kind);
    OBTAIN(block, EXTENSION(clHostMemAllocINTEL), context, NULL, 8, 0);
    OBTAIN(buffer, EXTENSION(clCreateCommandBufferKHR), 1, &queue, flags);
    struct weir_dispatch_config config = {
        .num_svm_args = 1, .arg_svm_list = &(cl_mutable_dispatch_arg_khr){0, 0, block}};
    INSIST(EXTENSION(clCommandSVMMemFillKHR)(buffer, NULL, NULL, block, &number, 4, 4, 0, NULL,
                                             &filled, NULL));
    INSIST(EXTENSION(clCommandNDRangeKernelKHR)(buffer, NULL, NULL, kernel, 1, NULL, &(size_t){1},
                                                NULL, 1, &filled, NULL, &config.command));
    assert_success(EXTENSION(clFinalizeCommandBufferKHR)(buffer));
    INSIST(
        EXTENSION(clUpdateMutableCommandsKHR)(buffer, 1, &(cl_uint){0}, &(const void *){&config}));
    INSIST(run_buffer(queue, buffer));
    assert_int_equal(block[1], number);
    OBTAIN(gate, clCreateUserEvent, context);
    INSIST(EXTENSION(clEnqueueCommandBufferKHR)(0, NULL, buffer, 1, &gate, NULL));
    INSIST(EXTENSION(clMemFreeINTEL)(context, block));
    assert_success(clSetUserEventStatus(gate, CL_COMPLETE) | clReleaseEvent(gate));
    INSIST(clFinish(queue));
    assert_success(EXTENSION(clReleaseCommandBufferKHR)(buffer) | clReleaseCommandQueue(queue));
  }
}

static void fail_each_allocation(void (*use)(cl_device_id device, cl_int number)) {
  if (test_is_sanitized())
    return;
  cl_device_id device = test_device();
  /* hwloc does not check all of its own allocations, so it looks at the machine beforehand. */
  assert_success(clGetDeviceInfo(device, CL_DEVICE_NAME, 0, NULL, NULL));
  for (cl_int round = 0; successes_left < 0; round++) {
    successes_left = round;
    use(device, round);
  }
  successes_left = -1;
  assert_true(failed_calls > 20);
}

TEST_IN_CHILD(with_the_cache) {
  fail_each_allocation(use_each_kind_of_object);
}

TEST_IN_CHILD(with_the_compile_server_alone) {
  setenv("WEIR_CACHE_DIR", "/dev/null", 1);
  fail_each_allocation(use_each_kind_of_object);
}

TEST_IN_CHILD(in_a_command_buffer) {
  fail_each_allocation(use_a_command_buffer_and_usm);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(with_the_cache),
      cmocka_unit_test(with_the_compile_server_alone),
      cmocka_unit_test(in_a_command_buffer),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
