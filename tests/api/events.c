/* The order of commands: queues, events, callbacks and failures. */
#include "api/common.h"

#include <stdatomic.h>
#include <unistd.h>

static cl_event new_gate(void) {
  return CREATE(clCreateUserEvent, test_context());
}

static cl_event write_after(cl_command_queue queue, cl_mem buffer, const cl_int *value,
                            cl_event gate) {
  cl_event event = NULL;
  assert_success(clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, sizeof *value, value,
                                      gate != NULL, gate ? &gate : NULL, &event));
  return event;
}

static void release_events(const cl_event *events, size_t count) {
  for (size_t index = 0; index < count; index++)
    assert_success(clReleaseEvent(events[index]));
}

#define RELEASE_EVENTS(...)                                                                        \
  release_events((cl_event[]){__VA_ARGS__}, TEST_COUNT(((cl_event[]){__VA_ARGS__})))

static const cl_int ONE = 1;
static const cl_int TWO = 2;

TEST(an_in_order_queue_holds_back_later_commands) {
  cl_mem buffer = test_buffer(sizeof ONE, NULL);
  cl_event gate = new_gate();
  cl_event first = write_after(test_queue(), buffer, &ONE, gate);
  cl_event second = write_after(test_queue(), buffer, &TWO, NULL);
  assert_true(status_of(second) >= CL_SUBMITTED);
  assert_success(clSetUserEventStatus(gate, CL_COMPLETE));
  assert_status(clSetUserEventStatus(gate, CL_COMPLETE), CL_INVALID_OPERATION);
  assert_int_equal(first_int(buffer), 2);
  RELEASE_EVENTS(gate, first, second);
  assert_success(clReleaseMemObject(buffer));
}

TEST(out_of_order_only_a_barrier_holds_back) {
  cl_command_queue queue = new_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  cl_mem buffer = test_buffer(sizeof ONE, NULL);
  cl_event gate = new_gate();
  cl_event held = write_after(queue, buffer, &ONE, gate);
  cl_event marker = NULL;
  assert_success(clEnqueueMarker(queue, &marker));
  cl_event passing = write_after(queue, buffer, &ONE, NULL);
  assert_success(clWaitForEvents(1, &passing));
  assert_success(clEnqueueBarrier(queue));
  cl_event behind = write_after(queue, buffer, &TWO, NULL);
  assert_true(status_of(marker) >= CL_SUBMITTED && status_of(behind) >= CL_SUBMITTED);
  assert_success(clSetUserEventStatus(gate, CL_COMPLETE));
  assert_success(clFinish(queue));
  assert_int_equal(status_of(marker), CL_COMPLETE);
  assert_int_equal(first_int(buffer), 2);
  RELEASE_EVENTS(gate, held, marker, passing, behind);
  assert_success(clReleaseMemObject(buffer));
  assert_success(clReleaseCommandQueue(queue));
}

TEST(a_failure_passes_along_wait_lists_and_the_queue_goes_on) {
  cl_mem buffer = test_buffer(sizeof ONE, &(cl_int){7});
  cl_event gate = new_gate();
  cl_event first = write_after(test_queue(), buffer, &ONE, gate);
  cl_event second = write_after(test_queue(), buffer, &TWO, first);
  assert_success(clSetUserEventStatus(gate, -99));
  assert_status(clWaitForEvents(1, &second), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  assert_true(status_of(first) < 0 && status_of(second) < 0);
  assert_status(
      clEnqueueReadBuffer(test_queue(), buffer, CL_TRUE, 0, 4, &(int){0}, 1, &second, NULL),
      CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  assert_int_equal(first_int(buffer), 7);
  RELEASE_EVENTS(gate, first, second);
  assert_success(clReleaseMemObject(buffer));
}

TEST(a_user_event_that_is_dropped_does_not_hang_its_queue) {
  cl_event gate = new_gate();
  cl_event marker = NULL;
  assert_success(clEnqueueMarkerWithWaitList(test_queue(), 1, &gate, &marker));
  RELEASE_EVENTS(gate);
  assert_success(clFinish(test_queue()));
  assert_true(status_of(marker) < 0);
  RELEASE_EVENTS(marker);
}

TEST(a_long_chain_needs_no_deep_stack) {
  cl_event gate = new_gate();
  assert_success(clEnqueueMarkerWithWaitList(test_queue(), 1, &gate, NULL));
  for (int link = 0; link < 200000; link++)
    assert_success(clEnqueueBarrier(test_queue()));
  assert_success(clSetUserEventStatus(gate, CL_COMPLETE));
  assert_success(clFinish(test_queue()));
  RELEASE_EVENTS(gate);
}

static void note_status(cl_event event, cl_int status, void *digits) {
  (void)event;
  *(atomic_int *)digits = *(atomic_int *)digits * 10 + status + 1;
}

TEST(callbacks_come_once_each_in_the_order_of_statuses) {
  atomic_int digits = 0;
  cl_mem buffer = test_buffer(sizeof ONE, NULL);
  cl_event gate = new_gate();
  cl_event write = write_after(test_queue(), buffer, &ONE, gate);
  for (cl_int status = CL_COMPLETE; status <= CL_SUBMITTED; status++)
    assert_success(clSetEventCallback(write, status, note_status, &digits));
  RELEASE_EVENTS(write);
  assert_success(clSetUserEventStatus(gate, CL_COMPLETE));
  assert_success(clFinish(test_queue()));
  assert_int_equal(digits, 321);
  assert_success(clSetEventCallback(gate, CL_COMPLETE, note_status, &digits));
  assert_int_equal(digits, 3211);
  RELEASE_EVENTS(gate);
  assert_success(clReleaseMemObject(buffer));
}

static void read_in_callback(cl_event event, cl_int status, void *buffer) {
  (void)event;
  cl_int value = status;
  clEnqueueReadBuffer(test_queue(), buffer, CL_TRUE, 0, sizeof value, &value, NO_EVENTS);
  value *= 10;
  clEnqueueWriteBuffer(test_queue(), buffer, CL_TRUE, 0, sizeof value, &value, NO_EVENTS);
}

TEST(a_callback_may_wait_for_its_own_queue) {
  cl_mem buffer = test_buffer(sizeof ONE, NULL);
  cl_event gate = new_gate();
  cl_event first = write_after(test_queue(), buffer, &ONE, gate);
  cl_event second = write_after(test_queue(), buffer, &TWO, NULL);
  assert_success(clSetEventCallback(first, CL_COMPLETE, read_in_callback, buffer));
  assert_success(clSetUserEventStatus(gate, CL_COMPLETE));
  assert_int_equal(first_int(buffer), 20);
  RELEASE_EVENTS(gate, first, second);
  assert_success(clReleaseMemObject(buffer));
}

struct relay {
  cl_mem buffer;
  atomic_int laps_left;
};

static void run_lap(cl_event event, cl_int status, void *argument) {
  (void)event;
  struct relay *relay = argument;
  if (status != CL_COMPLETE || --relay->laps_left == 0)
    return;
  cl_event next = write_after(test_queue(), relay->buffer, &ONE, NULL);
  assert_success(clSetEventCallback(next, CL_COMPLETE, run_lap, relay));
  RELEASE_EVENTS(next);
}

/* Each write is over before its callback is set. */
TEST(callbacks_that_set_the_next_need_no_deep_stack) {
  struct relay relay = {test_buffer(sizeof ONE, NULL), 200000};
  run_lap(NULL, CL_COMPLETE, &relay);
  assert_success(clFinish(test_queue()));
  assert_int_equal(relay.laps_left, 0);
  assert_success(clReleaseMemObject(relay.buffer));
}

struct addition {
  atomic_int *sum;
  int term;
};

static void add(void *arguments) {
  const struct addition *addition = arguments;
  *addition->sum += addition->term;
}

TEST(a_native_kernel_gets_the_memory_of_its_buffers) {
  cl_mem buffer = test_buffer(sizeof TWO, &TWO);
  struct addition addition = {NULL, 40};
  const void *place = (const void *)&addition.sum;
  assert_success(clEnqueueNativeKernel(test_queue(), add, &addition, sizeof addition, 1, &buffer,
                                       &place, NO_EVENTS));
  assert_int_equal(first_int(buffer), 42);
  assert_success(clReleaseMemObject(buffer));
}

TEST(commands_run_with_no_help_from_the_application) {
  cl_command_queue queue = new_queue(0);
  atomic_int sum = 0;
  for (int round = 1; round <= 20; round++) {
    struct addition addition = {&sum, 1};
    assert_success(
        clEnqueueNativeKernel(queue, add, &addition, sizeof addition, 0, NULL, NULL, NO_EVENTS));
    while (sum < round)
      usleep(round % 5 ? 100 : 30000);
  }
  assert_success(clReleaseCommandQueue(queue));
}

TEST(many_commands_may_become_ready_at_once) {
  enum {
    COMMANDS = 1000
  };
  cl_command_queue queue = new_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  cl_event gate = new_gate();
  atomic_int sum = 0;
  for (int term = 0; term < COMMANDS; term++) {
    struct addition addition = {&sum, term};
    assert_success(clEnqueueNativeKernel(queue, add, &addition, sizeof addition, 0, NULL, NULL, 1,
                                         &gate, NULL));
  }
  assert_success(clSetUserEventStatus(gate, CL_COMPLETE));
  assert_success(clFinish(queue));
  assert_int_equal(sum, COMMANDS * (COMMANDS - 1) / 2);
  RELEASE_EVENTS(gate);
  assert_success(clReleaseCommandQueue(queue));
}

TEST(profiled_times_lie_in_order_on_the_host_timer) {
  cl_command_queue queue = new_queue(CL_QUEUE_PROFILING_ENABLE);
  cl_mem buffer = test_buffer(sizeof ONE, NULL);
  cl_ulong earlier = 0;
  cl_ulong later = 0;
  assert_success(clGetHostTimer(test_device(), &earlier));
  cl_event timed = write_after(queue, buffer, &ONE, NULL);
  assert_success(clFinish(queue));
  for (cl_uint name = CL_PROFILING_COMMAND_QUEUED; name <= CL_PROFILING_COMMAND_COMPLETE; name++) {
    assert_success(clGetEventProfilingInfo(timed, name, sizeof later, &later, NULL));
    assert_true(earlier <= later);
    earlier = later;
  }
  assert_success(clGetHostTimer(test_device(), &later));
  assert_true(earlier <= later);
  cl_event untimed = write_after(test_queue(), buffer, &ONE, NULL);
  assert_status(
      clGetEventProfilingInfo(untimed, CL_PROFILING_COMMAND_END, sizeof later, &later, NULL),
      CL_PROFILING_INFO_NOT_AVAILABLE);
  RELEASE_EVENTS(timed, untimed);
  assert_success(clReleaseMemObject(buffer));
  assert_success(clReleaseCommandQueue(queue));
}

static void keep_status(cl_event event, cl_int status, void *kept) {
  (void)event;
  *(atomic_int *)kept = status;
}

TEST(a_user_event_that_is_dropped_with_a_callback_fails_its_waiters) {
  cl_event gate = new_gate();
  cl_event marker = NULL;
  atomic_int status = CL_QUEUED;
  assert_success(clSetEventCallback(gate, CL_COMPLETE, keep_status, &status));
  assert_success(clEnqueueMarkerWithWaitList(test_queue(), 1, &gate, &marker));
  assert_success(clRetainEvent(gate));
  RELEASE_EVENTS(gate);
  assert_int_equal(status, CL_QUEUED);
  RELEASE_EVENTS(gate);
  assert_true(status < 0 && status_of(marker) < 0);
  RELEASE_EVENTS(marker);
}

static void open_gate(cl_event event, cl_int status, void *gate) {
  (void)event;
  assert_success(clSetUserEventStatus(gate, status));
  assert_int_equal(status_of(gate), status);
}

TEST(callbacks_that_each_set_the_next_user_event_need_no_deep_stack) {
  enum {
    LINKS = 100000
  };
  static cl_event gates[LINKS];
  for (size_t link = 0; link < LINKS; link++)
    gates[link] = new_gate();
  for (size_t link = 1; link < LINKS; link++)
    assert_success(clSetEventCallback(gates[link - 1], CL_COMPLETE, open_gate, gates[link]));
  assert_success(clSetUserEventStatus(gates[0], CL_COMPLETE));
  assert_int_equal(status_of(gates[LINKS - 1]), CL_COMPLETE);
  release_events(gates, LINKS);
}

/* An event would keep its queue. */
TEST(a_blocking_call_that_fails_leaves_no_event) {
  cl_command_queue queue = new_queue(0);
  cl_mem buffer = test_buffer(sizeof ONE, NULL);
  cl_event gate = new_gate();
  cl_event event = NULL;
  assert_success(clSetUserEventStatus(gate, -1));
  assert_status(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 4, &(int){0}, 1, &gate, &event),
                CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  assert_null(event);
  assert_success(clReleaseCommandQueue(queue));
  assert_status(clFlush(queue), CL_INVALID_COMMAND_QUEUE);
  RELEASE_EVENTS(gate);
  assert_success(clReleaseMemObject(buffer));
}

static void note_destruction(cl_mem memory, void *count) {
  (void)memory;
  ++*(atomic_int *)count;
}

TEST(a_migration_keeps_its_objects) {
  cl_mem buffers[] = {test_buffer(4, NULL), test_buffer(4, NULL)};
  cl_event gate = new_gate();
  atomic_int destroyed = 0;
  assert_success(clEnqueueMigrateMemObjects(test_queue(), 2, buffers, 0, 1, &gate, NULL));
  for (size_t index = 0; index < TEST_COUNT(buffers); index++) {
    assert_success(clSetMemObjectDestructorCallback(buffers[index], note_destruction, &destroyed));
    assert_success(clReleaseMemObject(buffers[index]));
  }
  assert_int_equal(destroyed, 0);
  assert_success(clSetUserEventStatus(gate, CL_COMPLETE));
  assert_success(clFinish(test_queue()));
  assert_int_equal(destroyed, 2);
  RELEASE_EVENTS(gate);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(an_in_order_queue_holds_back_later_commands),
      cmocka_unit_test(out_of_order_only_a_barrier_holds_back),
      cmocka_unit_test(a_failure_passes_along_wait_lists_and_the_queue_goes_on),
      cmocka_unit_test(a_user_event_that_is_dropped_does_not_hang_its_queue),
      cmocka_unit_test(a_long_chain_needs_no_deep_stack),
      cmocka_unit_test(callbacks_come_once_each_in_the_order_of_statuses),
      cmocka_unit_test(a_callback_may_wait_for_its_own_queue),
      cmocka_unit_test(callbacks_that_set_the_next_need_no_deep_stack),
      cmocka_unit_test(a_native_kernel_gets_the_memory_of_its_buffers),
      cmocka_unit_test(commands_run_with_no_help_from_the_application),
      cmocka_unit_test(many_commands_may_become_ready_at_once),
      cmocka_unit_test(profiled_times_lie_in_order_on_the_host_timer),
      cmocka_unit_test(a_user_event_that_is_dropped_with_a_callback_fails_its_waiters),
      cmocka_unit_test(callbacks_that_each_set_the_next_user_event_need_no_deep_stack),
      cmocka_unit_test(a_blocking_call_that_fails_leaves_no_event),
      cmocka_unit_test(a_migration_keeps_its_objects),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
