/* cl_khr_command_buffer and cl_khr_command_buffer_mutable_dispatch. */
#include "api/extension.h"

#include <pthread.h>

#define INTO(buffer) (buffer), NULL, NULL
#define NO_POINTS 0, NULL, NULL, NULL
#define AFTER(count, points, own) (count), (points), (own), NULL

enum {
  ITEMS = 4096,
  OUT_OF_ORDER = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE
};

/* Its loop keeps it from running inside the call that enqueues it. */
static cl_kernel push;

static cl_command_buffer_khr new_buffer(cl_command_queue queue, cl_bitfield flags) {
  const cl_properties properties[] = {CL_COMMAND_BUFFER_FLAGS_KHR, flags, 0};
  return CREATE(EXTENSION(clCreateCommandBufferKHR), 1, &queue, properties);
}

static void finalize(cl_command_buffer_khr buffer) {
  assert_success(EXTENSION(clFinalizeCommandBufferKHR)(buffer));
}

static void release(cl_command_buffer_khr buffer) {
  assert_success(EXTENSION(clReleaseCommandBufferKHR)(buffer));
}

static cl_int enqueue(cl_command_buffer_khr buffer, const cl_event *gate, cl_event *event) {
  return EXTENSION(clEnqueueCommandBufferKHR)(0, NULL, buffer, gate != NULL, gate, event);
}

static void expect_state(cl_command_buffer_khr buffer, cl_uint state) {
  assert_answer(cl_uint, state, EXTENSION(clGetCommandBufferInfoKHR), buffer,
                CL_COMMAND_BUFFER_STATE_KHR);
}

/* Appends a decimal digit to each of the first `items` numbers. */
static cl_mutable_command_khr record_push(cl_command_buffer_khr buffer, cl_mem numbers,
                                          cl_int digit, size_t items, cl_sync_point_khr after,
                                          cl_sync_point_khr *own) {
  cl_mutable_command_khr command = NULL;
  TEST_ARGUMENTS(push, TEST_BUFFER(numbers), TEST_VALUE(cl_int, digit));
  assert_success(EXTENSION(clCommandNDRangeKernelKHR)(
      INTO(buffer), push, 1, NULL, &items, NULL, after != 0, after ? &after : NULL, own, &command));
  return command;
}

static cl_mem zeros(void) {
  static const cl_int none[ITEMS];
  return test_buffer(sizeof none, none);
}

static void expect_all(cl_mem numbers, size_t first, size_t end, cl_int expected) {
  static cl_int values[ITEMS];
  test_read(numbers, values, sizeof values);
  for (size_t item = first; item < end; item++)
    assert_int_equal(values[item], expected);
}

static cl_int update(cl_command_buffer_khr buffer, cl_uint count,
                     const struct weir_dispatch_config *configs) {
  const cl_uint types[2] = {CL_STRUCTURE_TYPE_MUTABLE_DISPATCH_CONFIG_KHR,
                            CL_STRUCTURE_TYPE_MUTABLE_DISPATCH_CONFIG_KHR};
  const void *list[] = {configs, configs + 1};
  return EXTENSION(clUpdateMutableCommandsKHR)(buffer, count, types, list);
}

/* Two chains, a barrier, and a step after it, recorded for each kind of queue and run on each. */
TEST(steps_keep_their_order_on_any_queue) {
  for (cl_bitfield kinds = 0; kinds < 4; kinds++) {
    cl_command_queue recorded = new_queue(kinds & 1 ? OUT_OF_ORDER : 0);
    cl_command_queue queue = new_queue(kinds & 2 ? OUT_OF_ORDER : 0);
    cl_command_buffer_khr buffer = new_buffer(recorded, 0);
    cl_mem numbers[] = {zeros(), zeros()};
    cl_sync_point_khr points[2] = {0};
    for (cl_int digit = 1; digit <= 4; digit++)
      record_push(buffer, numbers[digit % 2], digit, ITEMS, kinds & 1 ? points[digit % 2] : 0,
                  &points[digit % 2]);
    assert_success(EXTENSION(clCommandBarrierWithWaitListKHR)(INTO(buffer), NO_POINTS));
    assert_success(EXTENSION(clCommandCopyBufferKHR)(INTO(buffer), numbers[0], numbers[1], 0, 0,
                                                     400, NO_POINTS));
    record_push(buffer, numbers[0], 5, 0, 0, NULL);
    finalize(buffer);
    assert_success(clReleaseCommandQueue(recorded));
    cl_event events[2];
    assert_success(EXTENSION(clEnqueueCommandBufferKHR)(1, &queue, buffer, 0, NULL, events));
    assert_success(EXTENSION(clEnqueueCommandBufferKHR)(1, &queue, buffer, 1, events, events + 1));
    release(buffer);
    assert_success(clWaitForEvents(1, events + 1));
    assert_answer(cl_uint, CL_COMMAND_COMMAND_BUFFER_KHR, clGetEventInfo, events[0],
                  CL_EVENT_COMMAND_TYPE);
    expect_all(numbers[0], 0, ITEMS, 2424);
    expect_all(numbers[1], 0, 100, 2424);
    expect_all(numbers[1], 100, ITEMS, 1313);
    for (int index = 0; index < 2; index++)
      assert_success(clReleaseEvent(events[index]) | clReleaseMemObject(numbers[index]));
    assert_success(clReleaseCommandQueue(queue));
  }
}

/* A pattern passes through every kind of copy, and the objects between are released at once. */
TEST(copies_and_fills_keep_their_objects) {
  const cl_image_format format = {CL_R, CL_SIGNED_INT32};
  cl_mem images[] = {CREATE(clCreateImage2D, test_context(), 0, &format, 4, 2, 0, NULL),
                     CREATE(clCreateImage2D, test_context(), 0, &format, 4, 2, 0, NULL)};
  cl_mem between = zeros();
  cl_mem out = zeros();
  const size_t origin[3] = {0};
  const size_t whole[] = {4, 2, 1};
  const size_t row[] = {4, 1, 1};
  cl_int pattern[4] = {7};
  cl_int host[4] = {0};
  cl_command_buffer_khr buffer = new_buffer(test_queue(), 0);
  assert_success(
      EXTENSION(clCommandFillImageKHR)(INTO(buffer), images[0], pattern, origin, whole, NO_POINTS));
  pattern[0] = 8;
  assert_success(
      EXTENSION(clCommandFillBufferKHR)(INTO(buffer), between, pattern, 4, 0, 16, NO_POINTS));
  assert_success(EXTENSION(clCommandCopyBufferToImageKHR)(INTO(buffer), between, images[0], 0,
                                                          origin, row, NO_POINTS));
  assert_success(EXTENSION(clCommandCopyImageKHR)(INTO(buffer), images[0], images[1], origin,
                                                  origin, whole, NO_POINTS));
  assert_success(EXTENSION(clCommandCopyImageToBufferKHR)(INTO(buffer), images[1], between, origin,
                                                          whole, 0, NO_POINTS));
  assert_success(EXTENSION(clCommandCopyBufferRectKHR)(
      INTO(buffer), between, out, origin, origin, (size_t[]){8, 2, 1}, 16, 0, 8, 0, NO_POINTS));
  assert_success(EXTENSION(clCommandSVMMemFillKHR)(INTO(buffer), host, pattern, 4, 8, NO_POINTS));
  assert_success(EXTENSION(clCommandSVMMemcpyKHR)(INTO(buffer), host + 3, host, 4, NO_POINTS));
  assert_success(clReleaseMemObject(images[0]) | clReleaseMemObject(images[1]) |
                 clReleaseMemObject(between));
  pattern[0] = 9;
  finalize(buffer);
  expect_all(out, 0, ITEMS, 0);
  assert_success(enqueue(buffer, NULL, NULL));
  expect_all(out, 0, 2, 8);
  expect_all(out, 2, 4, 7);
  expect_all(out, 4, ITEMS, 0);
  assert_memory_equal(host, ((cl_int[]){8, 8, 0, 8}), sizeof host);
  release(buffer);
  assert_success(clReleaseMemObject(out));
}

TEST(a_failed_wait_or_a_refused_enqueue_runs_no_step) {
  for (cl_bitfield kind = 0; kind <= OUT_OF_ORDER; kind += OUT_OF_ORDER) {
    cl_command_queue queue = new_queue(kind);
    cl_command_buffer_khr buffer = new_buffer(queue, 0);
    cl_mem numbers[] = {zeros(), zeros()};
    record_push(buffer, numbers[0], 1, ITEMS, 0, NULL);
    record_push(buffer, numbers[1], 2, ITEMS, 0, NULL);
    finalize(buffer);
    cl_event gate = CREATE(clCreateUserEvent, test_context());
    cl_event event = NULL;
    assert_success(enqueue(buffer, &gate, &event));
    assert_success(clSetUserEventStatus(gate, -1));
    assert_status(clWaitForEvents(1, &event), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    assert_success(clReleaseEvent(event) | clReleaseEvent(gate) | clReleaseMemObject(numbers[1]));
    event = NULL;
    assert_status(enqueue(buffer, NULL, &event), CL_INVALID_MEM_OBJECT);
    assert_null(event);
    assert_success(clFinish(queue));
    expect_all(numbers[0], 0, ITEMS, 0);
    release(buffer);
    assert_success(clReleaseMemObject(numbers[0]) | clReleaseCommandQueue(queue));
  }
}

TEST(an_update_changes_only_later_enqueues_and_is_whole_or_nothing) {
  cl_command_buffer_khr buffer = new_buffer(test_queue(), CL_COMMAND_BUFFER_MUTABLE_KHR);
  cl_mem numbers = zeros();
  cl_mutable_command_khr command = record_push(buffer, numbers, 1, ITEMS, 0, NULL);
  struct weir_dispatch_config configs[] = {
      {.command = command,
       .num_args = 1,
       .arg_list = &(cl_mutable_dispatch_arg_khr){1, 4, &(cl_int){2}},
       .global_work_offset = &(size_t){10},
       .global_work_size = &(size_t){20}},
      {.command = command,
       .num_args = 1,
       .arg_list = &(cl_mutable_dispatch_arg_khr){1, 2, &(cl_int){3}}},
  };
  assert_status(update(buffer, 1, configs), CL_INVALID_OPERATION);
  finalize(buffer);
  assert_status(update(buffer, 2, configs), CL_INVALID_ARG_SIZE);
  cl_event gate = CREATE(clCreateUserEvent, test_context());
  assert_success(enqueue(buffer, &gate, NULL));
  assert_success(update(buffer, 1, configs));
  assert_answer(size_t, 20, EXTENSION(clGetMutableCommandInfoKHR), command,
                CL_MUTABLE_DISPATCH_GLOBAL_WORK_SIZE_KHR);
  assert_answer(void *, push, EXTENSION(clGetMutableCommandInfoKHR), command,
                CL_MUTABLE_DISPATCH_KERNEL_KHR);
  configs[1] = (struct weir_dispatch_config){.command = command, .local_work_size = &(size_t){3}};
  assert_status(update(buffer, 1, configs + 1), CL_INVALID_WORK_GROUP_SIZE);
  assert_success(enqueue(buffer, NULL, NULL));
  assert_success(clSetUserEventStatus(gate, CL_COMPLETE) | clReleaseEvent(gate));
  expect_all(numbers, 0, 10, 1);
  expect_all(numbers, 10, 30, 12);
  expect_all(numbers, 30, ITEMS, 1);
  release(buffer);
  assert_status(
      EXTENSION(clGetMutableCommandInfoKHR)(command, CL_MUTABLE_DISPATCH_KERNEL_KHR, 0, NULL, NULL),
      CL_INVALID_MUTABLE_COMMAND_KHR);
  assert_success(clReleaseMemObject(numbers));
}

TEST(arguments_may_come_after_finalizing) {
  cl_kernel kernel = test_kernel("kernel void test(global int *out) { *out = 5; }", NULL);
  cl_command_buffer_khr fixed = new_buffer(test_queue(), 0);
  cl_command_buffer_khr buffer = new_buffer(test_queue(), CL_COMMAND_BUFFER_MUTABLE_KHR);
  cl_int out = 0;
  struct weir_dispatch_config config = {.num_svm_args = 1,
                                        .arg_svm_list = &(cl_mutable_dispatch_arg_khr){0, 0, &out}};
  const size_t one = 1;
  assert_status(
      EXTENSION(clCommandNDRangeKernelKHR)(INTO(fixed), kernel, 1, NULL, &one, NULL, NO_POINTS),
      CL_INVALID_KERNEL_ARGS);
  assert_success(EXTENSION(clCommandNDRangeKernelKHR)(INTO(buffer), kernel, 1, NULL, &one, NULL, 0,
                                                      NULL, NULL, &config.command));
  assert_success(clReleaseKernel(kernel));
  expect_state(buffer, CL_COMMAND_BUFFER_STATE_RECORDING_KHR);
  finalize(buffer);
  expect_state(buffer, CL_COMMAND_BUFFER_STATE_FINALIZED_KHR);
  assert_status(enqueue(buffer, NULL, NULL), CL_INVALID_OPERATION);
  assert_success(update(buffer, 1, &config));
  expect_state(buffer, CL_COMMAND_BUFFER_STATE_EXECUTABLE_KHR);
  assert_success(enqueue(buffer, NULL, NULL));
  assert_success(clFinish(test_queue()));
  assert_int_equal(out, 5);
  release(fixed);
  release(buffer);
}

TEST(calls_are_checked_and_an_empty_buffer_runs) {
  cl_command_queue queue = new_queue(CL_QUEUE_PROFILING_ENABLE);
  const cl_properties twice[] = {CL_COMMAND_BUFFER_FLAGS_KHR, 0, CL_COMMAND_BUFFER_FLAGS_KHR, 0, 0};
  assert_refused(CL_INVALID_VALUE, EXTENSION(clCreateCommandBufferKHR), 1, &queue, twice);
  cl_command_buffer_khr buffer = new_buffer(queue, 0);
  cl_mem numbers = zeros();
  assert_status(
      EXTENSION(clCommandBarrierWithWaitListKHR)(INTO(buffer), AFTER(1, &(cl_uint){1}, NULL)),
      CL_INVALID_SYNC_POINT_WAIT_LIST_KHR);
  assert_status(EXTENSION(clCommandBarrierWithWaitListKHR)(buffer, queue, NULL, NO_POINTS),
                CL_INVALID_COMMAND_QUEUE);
  assert_status(
      EXTENSION(clCommandCopyBufferKHR)(INTO(buffer), numbers, numbers, 0, 4, 8, NO_POINTS),
      CL_MEM_COPY_OVERLAP);
  assert_status(enqueue(buffer, NULL, NULL), CL_INVALID_OPERATION);
  finalize(buffer);
  assert_status(EXTENSION(clFinalizeCommandBufferKHR)(buffer), CL_INVALID_OPERATION);
  assert_status(EXTENSION(clCommandBarrierWithWaitListKHR)(INTO(buffer), NO_POINTS),
                CL_INVALID_OPERATION);
  cl_event event = NULL;
  assert_success(enqueue(buffer, NULL, &event));
  assert_success(clWaitForEvents(1, &event));
  cl_ulong earlier = 1;
  for (cl_uint name = CL_PROFILING_COMMAND_QUEUED; name <= CL_PROFILING_COMMAND_END; name++) {
    cl_ulong time = 0;
    assert_success(clGetEventProfilingInfo(event, name, sizeof time, &time, NULL));
    assert_true(time >= earlier);
    earlier = time;
  }
  release(buffer);
  assert_status(enqueue(buffer, NULL, NULL), CL_INVALID_COMMAND_BUFFER_KHR);
  assert_success(clReleaseEvent(event) | clReleaseMemObject(numbers) |
                 clReleaseCommandQueue(queue));
}

enum {
  ROUNDS = 2000
};

static void *enqueue_often(void *buffer) {
  __typeof__(clEnqueueCommandBufferKHR) *enqueue_buffer = EXTENSION(clEnqueueCommandBufferKHR);
  for (int round = 0; round < ROUNDS; round++)
    assert_success(enqueue_buffer(0, NULL, buffer, NO_EVENTS));
  return NULL;
}

/* Each buffer adds 1 by way of a scratch word that they share. */
TEST(no_other_threads_command_comes_between_the_steps) {
  cl_kernel kernel = test_kernel("kernel void test(global int *words) { words[1]++; }", NULL);
  cl_mem words = zeros();
  TEST_ARGUMENTS(kernel, TEST_BUFFER(words));
  cl_command_buffer_khr buffers[2];
  pthread_t threads[2];
  for (int index = 0; index < 2; index++) {
    cl_command_buffer_khr buffer = buffers[index] = new_buffer(test_queue(), 0);
    assert_success(
        EXTENSION(clCommandCopyBufferKHR)(INTO(buffer), words, words, 0, 4, 4, NO_POINTS));
    assert_success(EXTENSION(clCommandNDRangeKernelKHR)(INTO(buffer), kernel, 1, NULL, &(size_t){1},
                                                        NULL, NO_POINTS));
    assert_success(
        EXTENSION(clCommandCopyBufferKHR)(INTO(buffer), words, words, 4, 0, 4, NO_POINTS));
    finalize(buffer);
    assert_int_equal(pthread_create(&threads[index], NULL, enqueue_often, buffer), 0);
  }
  for (int index = 0; index < 2; index++) {
    pthread_join(threads[index], NULL);
    release(buffers[index]);
  }
  assert_int_equal(first_int(words), 2 * ROUNDS);
  assert_success(clReleaseMemObject(words) | clReleaseKernel(kernel));
}

static int build_kernel(void **state __attribute__((unused))) {
  push = test_kernel("kernel void test(global int *numbers, int digit) {\n"
                     "  numbers[get_global_id(0)] *= 10;\n"
                     "  while (digit--)\n"
                     "    numbers[get_global_id(0)]++;\n"
                     "}\n",
                     NULL);
  return 0;
}

static int release_kernel(void **state __attribute__((unused))) {
  return clReleaseKernel(push);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(steps_keep_their_order_on_any_queue),
      cmocka_unit_test(copies_and_fills_keep_their_objects),
      cmocka_unit_test(a_failed_wait_or_a_refused_enqueue_runs_no_step),
      cmocka_unit_test(an_update_changes_only_later_enqueues_and_is_whole_or_nothing),
      cmocka_unit_test(arguments_may_come_after_finalizing),
      cmocka_unit_test(calls_are_checked_and_an_empty_buffer_runs),
      cmocka_unit_test(no_other_threads_command_comes_between_the_steps),
  };
  return cmocka_run_group_tests(tests, build_kernel, release_kernel);
}
