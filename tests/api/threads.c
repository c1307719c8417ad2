/* Many host threads on shared objects, and memory over many launches and builds. */
#include "api/common.h"

#include <pthread.h>
#include <stdatomic.h>

enum {
  THREADS = 16,
  ROUNDS = 60,
  ITEMS = 1 << 15,
  QUEUES = 3
};

static const char ADD[] = "kernel void test(global int *sums) {\n"
                          "  atomic_inc(&sums[get_global_id(0)]);\n"
                          "}\n";

static struct {
  cl_command_queue queues[QUEUES];
  cl_program program;
  cl_kernel kernel;
  cl_mem sums;
  cl_event gate;
  atomic_int callbacks;
  atomic_int failures;
} shared;

/* CMocka's assertions belong to the main thread. */
static void expect(bool holds) {
  shared.failures += !holds;
}

static void count_callback(cl_event event, cl_int status, void *unused) {
  (void)event;
  (void)unused;
  shared.callbacks += status == CL_COMPLETE;
}

static void launch_once(size_t turn) {
  cl_command_queue queue = shared.queues[turn % QUEUES];
  cl_kernel own = clCreateKernel(shared.program, "test", NULL);
  expect(!clSetKernelArg(own, 0, sizeof(cl_mem), (void *)&shared.sums));
  size_t items = turn % 2 ? ITEMS : 64;
  size_t group = (size_t)16 << turn % 3;
  cl_event launched = NULL;
  expect(!clEnqueueNDRangeKernel(queue, turn % 5 ? own : shared.kernel, 1, NULL, &items, &group, 1,
                                 &shared.gate, &launched));
  expect(!clReleaseKernel(own));
  expect(!clSetEventCallback(launched, CL_COMPLETE, count_callback, NULL));
  expect(!clEnqueueBarrierWithWaitList(shared.queues[(turn + 1) % QUEUES], 1, &launched, NULL));
  if (turn % 4 == 0)
    expect(!clWaitForEvents(1, &launched));
  if (turn % 7 == 0)
    expect(!clFinish(queue));
  expect(!clReleaseEvent(launched));
}

static void copy_once(size_t turn) {
  cl_command_queue queue = shared.queues[turn % 2];
  cl_mem buffer = clCreateBuffer(test_context(), 0, 1 << 20, NULL, NULL);
  size_t got = 0;
  expect(!clEnqueueFillBuffer(queue, buffer, &turn, sizeof turn, 0, 1 << 20, NO_EVENTS));
  expect(!clEnqueueReadBuffer(queue, buffer, CL_TRUE, 1 << 19, sizeof got, &got, NO_EVENTS));
  expect(got == turn && !clReleaseMemObject(buffer));
}

static void *use_everything(void *number) {
  const char *source = ADD;
  cl_program program = clCreateProgramWithSource(test_context(), 1, &source, NULL, NULL);
  expect(!clBuildProgram(program, 0, NULL, "", NULL, NULL) && !clReleaseProgram(program));
  for (size_t round = 0; round < ROUNDS; round++) {
    expect(!clRetainMemObject(shared.sums));
    launch_once(*(size_t *)number + round);
    copy_once(*(size_t *)number + round);
    expect(!clReleaseMemObject(shared.sums));
  }
  return NULL;
}

TEST(sixteen_threads_share_queues_events_programs_and_buffers) {
  static cl_int sums[ITEMS];
  for (int index = 0; index < QUEUES; index++)
    shared.queues[index] = new_queue(index == 2 ? CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0);
  shared.program = test_program(ADD, "");
  shared.kernel = test_kernel_of(shared.program, "test");
  shared.sums = test_buffer(sizeof sums, sums);
  shared.gate = CREATE(clCreateUserEvent, test_context());
  TEST_ARGUMENTS(shared.kernel, TEST_BUFFER(shared.sums));
  pthread_t threads[THREADS];
  size_t numbers[THREADS];
  for (size_t index = 0; index < THREADS; index++) {
    numbers[index] = index;
    assert_int_equal(pthread_create(&threads[index], NULL, use_everything, &numbers[index]), 0);
  }
  assert_success(clSetUserEventStatus(shared.gate, CL_COMPLETE));
  for (size_t index = 0; index < THREADS; index++)
    pthread_join(threads[index], NULL);
  for (int index = 0; index < QUEUES; index++)
    assert_success(clFinish(shared.queues[index]));
  assert_int_equal(shared.failures, 0);
  assert_int_equal(shared.callbacks, THREADS * ROUNDS);
  test_read(shared.sums, sums, sizeof sums);
  for (int item = 0; item < ITEMS; item++)
    assert_int_equal(sums[item], item < 64 ? THREADS * ROUNDS : THREADS * ROUNDS / 2);
}

/* The first tenth of the rounds fills the quarantines and the allocator's caches. */
static void expect_flat_memory(void (*one_round)(void *), void *argument, int rounds) {
  enum {
    SLACK_KB = 1024
  };
  rounds /= test_is_sanitized() ? 20 : 1;
  long settled = 0;
  for (int round = 0; round < rounds; round++) {
    if (round == rounds / 10)
      settled = test_process_status("RssAnon:");
    one_round(argument);
  }
  if (!test_is_sanitized())
    assert_in_range(test_process_status("RssAnon:"), 0, settled + SLACK_KB);
}

static void launch_a_hundred(void *kernel) {
  for (int launch = 0; launch < 100; launch++) {
    cl_event event = NULL;
    assert_success(enqueue_items(test_queue(), kernel, 1, 1, &event));
    assert_success(clReleaseEvent(event));
  }
  assert_success(clFinish(test_queue()));
}

TEST(a_million_launches_leave_memory_flat) {
  cl_kernel kernel = test_kernel(ADD, "");
  cl_mem sum = test_buffer(sizeof(cl_int), &(cl_int){0});
  TEST_ARGUMENTS(kernel, TEST_BUFFER(sum));
  expect_flat_memory(launch_a_hundred, kernel, 10000);
  assert_int_equal(first_int(sum), test_is_sanitized() ? 50000 : 1000000);
  assert_success(clReleaseMemObject(sum));
  assert_success(clReleaseKernel(kernel));
}

static void create_build_release(void *device) {
  run_sample(device);
}

TEST(a_thousand_builds_leave_memory_flat) {
  test_skip_if_emulated();
  expect_flat_memory(create_build_release, test_device(), 1100);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(sixteen_threads_share_queues_events_programs_and_buffers),
      cmocka_unit_test(a_million_launches_leave_memory_flat),
      cmocka_unit_test(a_thousand_builds_leave_memory_flat),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
