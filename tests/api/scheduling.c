/* Who runs a launch, and when. A launch on the wrong thread, or on too few, never ends. */
#include "api/common.h"

#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

enum {
  GROUP = 64,
  SHORT_LAUNCHES = 200
};

/* Teaches the driver that the kernel takes no time. */
static void launch_often(cl_kernel kernel, size_t items, size_t group) {
  for (int launch = 0; launch < SHORT_LAUNCHES; launch++)
    test_launch(kernel, items, group);
}

static cl_mem buffer_over(void *memory, size_t bytes) {
  return CREATE(clCreateBuffer, test_context(), CL_MEM_USE_HOST_PTR, bytes, memory);
}

static void expect_meeting_after_short_launches(bool waits) {
  enum {
    THREADS = 4
  };
  static atomic_int arrived;
  cl_kernel kernel = test_kernel("kernel void test(volatile global int *arrived, int expected) {\n"
                                 "  if (expected && get_local_id(0) == 0) {\n"
                                 "    atomic_inc(arrived);\n"
                                 "    while (atomic_or(arrived, 0) < expected) {}\n"
                                 "  }\n"
                                 "}\n",
                                 "");
  TEST_ARGUMENTS(kernel, TEST_BUFFER(buffer_over(&arrived, sizeof arrived)), TEST_VALUE(cl_int, 0));
  launch_often(kernel, (size_t)THREADS * GROUP, GROUP);
  assert_success(clSetKernelArg(kernel, 1, sizeof(cl_int), &(cl_int){THREADS + 1}));
  assert_success(enqueue_items(test_queue(), kernel, (size_t)THREADS * GROUP, GROUP, NULL));
  arrived++;
  while (!waits && arrived <= THREADS)
    usleep(100);
  assert_success(clFinish(test_queue()));
  assert_int_equal(arrived, THREADS + 1);
}

TEST_IN_CHILD(a_launch_that_was_taken_for_small_gets_all_threads) {
  setenv("WEIR_THREADS", "4", 1);
  expect_meeting_after_short_launches(true);
}

TEST_IN_CHILD(it_gets_them_with_no_call_from_the_application_too) {
  setenv("WEIR_THREADS", "4", 1);
  expect_meeting_after_short_launches(false);
}

static void expect_to_wait_for_host(const char *source, cl_mem buffer, atomic_int *flag) {
  cl_kernel kernel = test_kernel(source, "");
  TEST_ARGUMENTS(kernel, TEST_BUFFER(buffer));
  *flag = 1;
  launch_often(kernel, 1, 1);
  *flag = 0;
  cl_event event = NULL;
  assert_success(enqueue_items(test_queue(), kernel, 1, 1, &event));
  /* A wait for something else must not take the kernel on either. */
  cl_command_queue other = new_queue(0);
  cl_mem large = CREATE(clCreateBuffer, test_context(), 0, 1 << 20, NULL);
  assert_success(clEnqueueFillBuffer(other, large, "", 1, 0, 1 << 20, NO_EVENTS));
  assert_success(clFinish(other));
  assert_true(status_of(event) > CL_COMPLETE);
  *flag = 1;
  assert_success(clWaitForEvents(1, &event));
}

TEST_IN_CHILD(a_small_kernel_may_wait_for_the_host) {
  setenv("WEIR_THREADS", "2", 1);
  const char *direct = "kernel void test(volatile global int *flag) { while (!*flag) {} }";
  const char *indirect =
      "kernel void test(global ulong *address) { while (!*(volatile global int *)*address) {} }";
  static atomic_int own;
  atomic_int *svm = not_null(clSVMAlloc(
      test_context(), CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS, sizeof *svm, 0));
  expect_to_wait_for_host(direct, buffer_over(&own, sizeof own), &own);
  expect_to_wait_for_host(direct, buffer_over(svm, sizeof *svm), svm);
  expect_to_wait_for_host(
      "void poll(volatile global int *flag) { again: if (!*flag) goto again; }\n"
      "kernel void test(volatile global int *flag) { poll(flag); }",
      buffer_over(&own, sizeof own), &own);
  expect_to_wait_for_host("int poll(volatile global int *flag) { return *flag ? 0 : poll(flag); }\n"
                          "kernel void test(volatile global int *flag) { poll(flag); }",
                          buffer_over(&own, sizeof own), &own);
  expect_to_wait_for_host(indirect, test_buffer(sizeof svm, (void *)&svm), svm);
}

static void *finish_queue(void *queue) {
  clFinish(queue);
  return NULL;
}

/* The long launch counts its groups, and has no more to do once the short one has run. */
static void expect_a_turn(bool is_helped) {
  enum {
    GROUPS = 1 << 16
  };
  static atomic_int state[2];
  cl_program program = test_program("kernel void count(volatile global int *state) {\n"
                                    "  if (get_local_id(0) != 0 || state[0]) return;\n"
                                    "  for (int i = 0; i < 100000 && !state[0]; i++) {}\n"
                                    "  atomic_inc(state + 1);\n"
                                    "}\n"
                                    "kernel void stop(volatile global int *state) { *state = 1; }",
                                    "");
  cl_kernel count = test_kernel_of(program, "count");
  cl_kernel stop = test_kernel_of(program, "stop");
  cl_mem buffer = buffer_over(state, sizeof state);
  TEST_ARGUMENTS(count, TEST_BUFFER(buffer));
  TEST_ARGUMENTS(stop, TEST_BUFFER(buffer));
  test_launch(stop, 1, 1);
  state[0] = 0;
  cl_command_queue other = new_queue(0);
  cl_event gate = CREATE(clCreateUserEvent, test_context());
  assert_success(clEnqueueMarkerWithWaitList(test_queue(), 1, &gate, NULL));
  assert_success(enqueue_items(test_queue(), stop, 1, 1, NULL));
  assert_success(enqueue_items(other, count, (size_t)GROUPS * GROUP, GROUP, NULL));
  pthread_t helper;
  assert_true(!is_helped || pthread_create(&helper, NULL, finish_queue, other) == 0);
  while (state[1] < 64)
    usleep(100);
  assert_success(clSetUserEventStatus(gate, CL_COMPLETE));
  int before = state[1];
  assert_success(clFinish(test_queue()));
  assert_success(clFinish(other));
  assert_true(!is_helped || pthread_join(helper, NULL) == 0);
  assert_true(state[1] < GROUPS);
  assert_in_range(state[1] - before, 0, GROUPS / 16);
}

TEST_IN_CHILD(a_short_launch_gets_its_turn_beside_another_queues_long_one) {
  setenv("WEIR_THREADS", "2", 1);
  expect_a_turn(false);
}

TEST_IN_CHILD(a_thread_that_helps_gives_up_the_only_unit) {
  setenv("WEIR_THREADS", "1", 1);
  expect_a_turn(true);
}

TEST_IN_CHILD(a_few_items_with_no_loop_come_to_run_inside_the_enqueue) {
  static cl_int count;
  cl_kernel kernel = test_kernel("kernel void test(global int *count) { ++*count; }", "");
  TEST_ARGUMENTS(kernel, TEST_BUFFER(buffer_over(&count, sizeof count)));
  launch_often(kernel, 1, 1);
  int inside = 0;
  for (int launch = 1; launch <= SHORT_LAUNCHES; launch++) {
    assert_success(enqueue_items(test_queue(), kernel, 1, 1, NULL));
    inside += count == SHORT_LAUNCHES + launch;
    assert_success(clFinish(test_queue()));
  }
  assert_true(inside > SHORT_LAUNCHES / 2);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_launch_that_was_taken_for_small_gets_all_threads),
      cmocka_unit_test(it_gets_them_with_no_call_from_the_application_too),
      cmocka_unit_test(a_small_kernel_may_wait_for_the_host),
      cmocka_unit_test(a_short_launch_gets_its_turn_beside_another_queues_long_one),
      cmocka_unit_test(a_thread_that_helps_gives_up_the_only_unit),
      cmocka_unit_test(a_few_items_with_no_loop_come_to_run_inside_the_enqueue),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
