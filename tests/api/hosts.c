/* What real hosts do around the driver: fork, cancel threads, close descriptors and end oddly. */
#include "api/common.h"
#include "format/old_glibc.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* Builds and runs a kernel of its own for each number. It stays loaded. */
static void expect_to_store(int number) {
  char source[64];
  snprintf(source, sizeof source, "kernel void test(global int *out) { *out = %d; }", number);
  cl_kernel kernel = test_kernel(source, "");
  cl_mem out = test_buffer(sizeof number, NULL);
  TEST_ARGUMENTS(kernel, TEST_BUFFER(out));
  test_launch(kernel, 1, 1);
  assert_int_equal(first_int(out), number);
}

static void stall(cl_event event, cl_int status, void *stage) {
  (void)event;
  (void)status;
  *(atomic_int *)stage = 1;
  while (*(atomic_int *)stage == 1)
    usleep(100);
}

static void do_nothing(void *unused) {
  (void)unused;
}

static cl_command_queue inherited;

static void use_inherited_queue(void) {
  assert_success(clEnqueueBarrier(inherited));
  assert_success(clFinish(inherited));
}

/* The callback keeps the worker where it is for a moment after any command has ended. */
TEST_IN_CHILD(a_queue_works_in_a_child_forked_just_as_its_command_ended) {
  for (int is_in_order = 0; is_in_order < 2; is_in_order++) {
    inherited = new_queue(is_in_order ? 0 : CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_event gate = CREATE(clCreateUserEvent, test_context());
    cl_event event = NULL;
    atomic_int stage = 0;
    assert_success(
        clEnqueueNativeKernel(inherited, do_nothing, NULL, 0, 0, NULL, NULL, 1, &gate, &event));
    assert_success(clSetEventCallback(event, CL_COMPLETE, stall, &stage));
    assert_success(clSetUserEventStatus(gate, CL_COMPLETE));
    while (stage == 0)
      usleep(100);
    assert_success(clWaitForEvents(1, &event));
    test_silent_child(use_inherited_queue);
    stage = 2;
    assert_success(clFinish(inherited));
  }
}

TEST_IN_CHILD(the_host_may_close_its_descriptors) {
  setenv("WEIR_CACHE_DIR", "/dev/null", 1);
  expect_to_store(1);
  closefrom(3);
  expect_to_store(2);
  closefrom(3);
  int own[8];
  for (size_t index = 0; index < TEST_COUNT(own); index += 2)
    assert_int_equal(socketpair(AF_UNIX, SOCK_STREAM, 0, own + index), 0);
  expect_to_store(3);
  assert_success(clUnloadCompiler());
  for (size_t index = 0; index < TEST_COUNT(own); index++) {
    assert_int_equal(recv(own[index], &(char){0}, 1, MSG_DONTWAIT), -1);
    assert_int_equal(errno, EAGAIN);
  }
}

static void *build_when_cancelled(void *has_built) {
  pthread_cancel(pthread_self());
  run_sample(test_device());
  *(bool *)has_built = true;
  pthread_testcancel();
  return NULL;
}

TEST_IN_CHILD(a_thread_is_cancelled_only_outside_the_drivers_calls) {
  setenv("WEIR_CACHE_DIR", "/dev/null", 1);
  test_device();
  bool has_built = false;
  pthread_t thread;
  void *result = NULL;
  assert_int_equal(pthread_create(&thread, NULL, build_when_cancelled, &has_built), 0);
  assert_int_equal(pthread_join(thread, &result), 0);
  assert_true(has_built && result == PTHREAD_CANCELED);
  run_sample(test_device());
}

/* A subreaper inherits orphans as process 1 does. */
TEST_IN_NATIVE_CHILD(an_idle_server_and_idle_workers_go_away_and_come_back) {
  setenv("WEIR_CACHE_DIR", "/dev/null", 1);
  assert_int_equal(prctl(PR_SET_CHILD_SUBREAPER, 1), 0);
  run_sample(test_device());
  assert_true(wait(NULL) > 0);
  assert_int_equal(wait(NULL), -1);
  while (!test_is_sanitized() && test_process_status("Threads:") > 1)
    usleep(1000);
  run_sample(test_device());
}

TEST_IN_CHILD(main_may_end_with_pthread_exit) {
  if (test_is_sanitized())
    return; /* A sanitizer's own threads stay, and it would report the test's objects. */
  run_sample(test_device());
  pthread_exit(NULL);
}

TEST_IN_NATIVE_CHILD(buffers_take_little_more_than_their_size) {
  static const size_t kilobytes[] = {1024, 1300, 2048, 3100};
  for (size_t kind = 0; kind < TEST_COUNT(kilobytes) && !test_is_sanitized(); kind++) {
    enum {
      COUNT = 24
    };
    size_t bytes = kilobytes[kind] << 10;
    long before = test_process_status("RssAnon:");
    for (int index = 0; index < COUNT; index++) {
      cl_mem buffer = CREATE(clCreateBuffer, test_context(), 0, bytes, NULL);
      assert_success(clEnqueueFillBuffer(test_queue(), buffer, "x", 1, 0, bytes, NO_EVENTS));
    }
    assert_success(clFinish(test_queue()));
    assert_in_range(test_process_status("RssAnon:") - before, 0, COUNT * kilobytes[kind] * 11 / 10);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_queue_works_in_a_child_forked_just_as_its_command_ended),
      cmocka_unit_test(the_host_may_close_its_descriptors),
      cmocka_unit_test(a_thread_is_cancelled_only_outside_the_drivers_calls),
      cmocka_unit_test(an_idle_server_and_idle_workers_go_away_and_come_back),
      cmocka_unit_test(main_may_end_with_pthread_exit),
      cmocka_unit_test(buffers_take_little_more_than_their_size),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
