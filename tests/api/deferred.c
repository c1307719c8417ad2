/* First launches are enqueued while their code is still being generated. Whatever way the
 * application takes to a result, it gets there. */
#include "api/common.h"
#include "format/old_glibc.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

static cl_mem digits;

/* Appends a digit to the buffer's number, by way of local memory of both kinds. */
static cl_kernel new_kernel(int digit) {
  char source[512];
  snprintf(source, sizeof source,
           "kernel void append%d(global int *out, local int *given) {\n"
           "  local int own[64];\n"
           "  int me = get_local_id(0);\n"
           "  own[me] = %d - me, given[me] = me;\n"
           "  barrier(CLK_LOCAL_MEM_FENCE);\n"
           "  if (me == 0) *out = *out * 10 + own[5] + given[5];\n"
           "}",
           digit, digit);
  char name[16];
  snprintf(name, sizeof name, "append%d", digit);
  cl_program program = test_program(source, "");
  cl_kernel kernel = test_kernel_of(program, name);
  assert_success(clReleaseProgram(program));
  TEST_ARGUMENTS(kernel, TEST_BUFFER(digits), TEST_LOCAL(64 * sizeof(cl_int)));
  return kernel;
}

/* The application keeps neither the program nor the kernel. */
static cl_event append(cl_command_queue queue, int digit) {
  cl_kernel kernel = new_kernel(digit);
  cl_event event = NULL;
  assert_success(enqueue_items(queue, kernel, 64, 64, &event));
  assert_success(clReleaseKernel(kernel));
  return event;
}

static bool is_loaded(int digit) {
  char name[32], line[512];
  snprintf(name, sizeof name, "weir:append%d", digit);
  FILE *maps = not_null(fopen("/proc/self/maps", "r"));
  bool found = false;
  while (fgets(line, sizeof line, maps))
    found |= strstr(line, name) != NULL;
  fclose(maps);
  return found;
}

/* Its program stays, and so its code. */
static bool is_deferred(cl_command_queue queue, int digit, cl_event *event) {
  assert_success(enqueue_items(queue, new_kernel(digit), 64, 64, event));
  return !is_loaded(digit);
}

static void start(void) {
  setenv("WEIR_CACHE_DIR", "/dev/null", 1);
  setenv("WEIR_THREADS", "2", 0);
  digits = test_buffer(sizeof(cl_int), &(cl_int){0});
  assert_false(is_deferred(test_queue(), 1, NULL));
  assert_success(clFinish(test_queue()));
}

static void await_flag(const atomic_int *flag, int value) {
  while (*flag != value)
    usleep(100);
}

TEST_IN_NATIVE_CHILD(more_kernels_than_servers_run_in_their_order) {
  setenv("WEIR_THREADS", "8", 1);
  start();
  for (int digit = 2; digit <= 9; digit++)
    append(test_queue(), digit);
  assert_int_equal(first_int(digits), 123456789);
}

TEST_IN_NATIVE_CHILD(copies_and_fills_wait_behind_and_a_flush_starts_all) {
  start();
  cl_mem copy = test_buffer(2 * sizeof(cl_int), NULL);
  assert_true(is_deferred(test_queue(), 2, NULL));
  assert_success(clEnqueueCopyBuffer(test_queue(), digits, copy, 0, 0, sizeof(cl_int), NO_EVENTS));
  assert_success(clEnqueueFillBuffer(test_queue(), digits, &(cl_int){7}, sizeof(cl_int), 0,
                                     sizeof(cl_int), NO_EVENTS));
  assert_false(is_loaded(2));
  assert_success(clFlush(test_queue()));
  assert_true(is_loaded(2));
  assert_int_equal(first_int(copy), 12);
  assert_int_equal(first_int(digits), 7);
}

TEST_IN_NATIVE_CHILD(a_second_launch_finds_the_code_of_the_first) {
  start();
  cl_kernel kernel = new_kernel(2);
  assert_success(enqueue_items(test_queue(), kernel, 64, 64, NULL));
  assert_false(is_loaded(2));
  assert_success(enqueue_items(test_queue(), kernel, 32, 32, NULL));
  assert_true(is_loaded(2));
  assert_int_equal(first_int(digits), 122);
}

TEST_IN_NATIVE_CHILD(only_a_few_commands_pile_up) {
  start();
  cl_mem copy = test_buffer(sizeof(cl_int), NULL);
  assert_true(is_deferred(test_queue(), 2, NULL));
  for (int count = 0; count < 100; count++)
    assert_success(clEnqueueCopyBuffer(test_queue(), digits, copy, 0, 0, 1, NO_EVENTS));
  assert_true(is_loaded(2));
}

static void raise_flag(cl_event event, cl_int status, void *flag) {
  *(atomic_int *)flag = event && status == CL_COMPLETE;
}

static void note_release(cl_mem memory, void *flag) {
  *(atomic_int *)flag = memory != NULL;
}

TEST_IN_NATIVE_CHILD(no_flush_is_needed) {
  start();
  cl_event event = NULL;
  assert_true(is_deferred(test_queue(), 2, &event));
  while (status_of(event) != CL_COMPLETE)
    usleep(100);

  static atomic_int called, read, released;
  assert_true(is_deferred(test_queue(), 3, &event));
  assert_success(clSetEventCallback(event, CL_COMPLETE, raise_flag, &called));
  await_flag(&called, 1);

  assert_true(is_deferred(test_queue(), 4, NULL));
  assert_success(
      clEnqueueReadBuffer(test_queue(), digits, CL_FALSE, 0, sizeof read, &read, NO_EVENTS));
  assert_true(is_loaded(4));
  assert_success(clFinish(test_queue()));
  assert_int_equal(read, 1234);

  cl_command_queue brief = new_queue(0);
  assert_true(is_deferred(brief, 5, NULL));
  assert_success(clRetainCommandQueue(brief));
  assert_success(clReleaseCommandQueue(brief));
  assert_false(is_loaded(5));
  assert_success(clReleaseCommandQueue(brief));
  assert_true(is_loaded(5));
  digits = test_buffer(sizeof(cl_int), &(cl_int){0});

  assert_true(is_deferred(test_queue(), 6, NULL));
  assert_success(clSetMemObjectDestructorCallback(digits, note_release, &released));
  assert_success(clReleaseMemObject(digits));
  await_flag(&released, 1);
}

TEST_IN_NATIVE_CHILD(a_launch_that_the_host_can_watch_is_not_deferred) {
  start();
  assert_false(is_deferred(new_queue(CL_QUEUE_PROFILING_ENABLE), 2, &(cl_event){NULL}));
  static cl_int own;
  digits = CREATE(clCreateBuffer, test_context(), CL_MEM_USE_HOST_PTR, sizeof own, &own);
  assert_false(is_deferred(test_queue(), 3, NULL));
  digits = test_buffer(sizeof own, &(cl_int){0});
  CREATE(clEnqueueMapBuffer, test_queue(), digits, CL_TRUE, CL_MAP_READ, 0, sizeof own, NO_EVENTS);
  assert_false(is_deferred(test_queue(), 4, NULL));
}

TEST_IN_NATIVE_CHILD(a_kernel_that_finds_its_own_way_to_the_host_is_not_deferred) {
  start();
  static atomic_int flag;
  cl_kernel kernel = test_kernel("typedef struct { global atomic_int *flag; } holder;\n"
                                 "kernel void test(holder h) { atomic_store(h.flag, 1); }",
                                 "-cl-std=CL3.0");
  TEST_ARGUMENTS(kernel, TEST_VALUE(cl_ulong, (uintptr_t)&flag));
  assert_success(enqueue_items(test_queue(), kernel, 1, 1, NULL));
  await_flag(&flag, 1);
}

static void *finish_own_queue(void *event) {
  cl_command_queue queue = new_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  assert_success(
      clEnqueueMarkerWithWaitList(queue, event != NULL, event ? (cl_event *)&event : NULL, NULL));
  assert_success(clFinish(queue));
  return NULL;
}

static void *finish_shared_queue(void *queue) {
  assert_success(clFinish(queue));
  return NULL;
}

static void on_another_thread(void *(*function)(void *), void *argument) {
  pthread_t thread;
  assert_int_equal(pthread_create(&thread, NULL, function, argument), 0);
  assert_int_equal(pthread_join(thread, NULL), 0);
}

TEST_IN_NATIVE_CHILD(another_thread_waits_only_for_the_code_that_it_needs) {
  start();
  cl_event event = NULL;
  assert_true(is_deferred(test_queue(), 2, &event));
  on_another_thread(finish_own_queue, NULL);
  assert_false(is_loaded(2));
  on_another_thread(finish_own_queue, event);
  cl_command_queue unordered = new_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  assert_true(is_deferred(unordered, 3, NULL));
  on_another_thread(finish_shared_queue, unordered);
  assert_int_equal(first_int(digits), 123);
}

static void expect_twelve(void) {
  assert_int_equal(first_int(digits), 12);
}

TEST_IN_NATIVE_CHILD(the_code_is_made_again_if_its_server_is_lost) {
  start();
  assert_true(is_deferred(test_queue(), 2, NULL));
  test_silent_child(expect_twelve);
  closefrom(3);
  expect_twelve();
}

TEST_IN_NATIVE_CHILD(the_call_still_refuses_what_cannot_run) {
  start();
  /* What it declares just fits, but not with the value that it carries across the barrier. */
  const char *source = "kernel void test(global int *out) {\n"
                       "  int table[65536];\n"
                       "  int carried = table[out[0]] = out[get_global_id(0)];\n"
                       "  barrier(CLK_GLOBAL_MEM_FENCE);\n"
                       "  out[get_global_id(0)] = carried + table[out[0]];\n"
                       "}";
  for (int round = 0; round < 5; round++) {
    cl_kernel kernel = test_kernel(source, "");
    TEST_ARGUMENTS(kernel, TEST_BUFFER(digits));
    assert_status(enqueue_items(test_queue(), kernel, 4096, 4096, NULL), CL_OUT_OF_RESOURCES);
  }
  assert_true(is_deferred(test_queue(), 2, NULL));
  expect_twelve();
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(more_kernels_than_servers_run_in_their_order),
      cmocka_unit_test(copies_and_fills_wait_behind_and_a_flush_starts_all),
      cmocka_unit_test(a_second_launch_finds_the_code_of_the_first),
      cmocka_unit_test(only_a_few_commands_pile_up),
      cmocka_unit_test(no_flush_is_needed),
      cmocka_unit_test(a_launch_that_the_host_can_watch_is_not_deferred),
      cmocka_unit_test(a_kernel_that_finds_its_own_way_to_the_host_is_not_deferred),
      cmocka_unit_test(another_thread_waits_only_for_the_code_that_it_needs),
      cmocka_unit_test(the_code_is_made_again_if_its_server_is_lost),
      cmocka_unit_test(the_call_still_refuses_what_cannot_run),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
