/* Platform, device and context; bad handles; features that are absent. */
#include "api/common.h"

#include <CL/cl_icd.h>

enum {
  QUARANTINE = 1024
};

TEST(no_dispatch_slot_is_null) {
  const cl_icd_dispatch *table = *(const cl_icd_dispatch **)test_platform();
  void *slots[sizeof *table / sizeof(void *)];
  memcpy((void *)slots, table, sizeof slots);
  for (size_t index = 0; index < TEST_COUNT(slots); index++)
    assert_non_null(slots[index]);
}

/* Every entry point takes integers and pointers, and at most this many. */
typedef void any_call(void *, size_t, size_t, size_t, size_t, size_t, size_t, size_t, size_t,
                      size_t, size_t, size_t, size_t, size_t);

/* Each gets each kind of handle first, and nothing but zeros after it. */
TEST_IN_CHILD(no_call_crashes_or_prints_on_a_callers_error) {
  const cl_image_format format = {CL_R, CL_FLOAT};
  cl_program program = test_program("kernel void test(global int *out) {}", "");
  void *handles[] = {
      NULL,
      test_platform(),
      test_device(),
      test_context(),
      test_queue(),
      program,
      test_kernel_of(program, "test"),
      test_buffer(4, NULL),
      CREATE(clCreateImage2D, test_context(), 0, &format, 1, 1, 0, NULL),
      CREATE(clCreateSampler, test_context(), CL_FALSE, CL_ADDRESS_NONE, CL_FILTER_NEAREST),
      CREATE(clCreateUserEvent, test_context()),
  };
  const cl_icd_dispatch *table = *(const cl_icd_dispatch **)test_platform();
  any_call *slots[sizeof *table / sizeof(void *)];
  memcpy((void *)slots, table, sizeof slots);
  /* In the table each retain comes before its release, so the handles stay alive. */
  for (size_t slot = 0; slot < TEST_COUNT(slots); slot++)
    for (size_t first = 0; first < TEST_COUNT(handles); first++)
      slots[slot](handles[first], 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
  assert_success(clFinish(test_queue()));
  run_sample(test_device());
}

TEST(the_only_device_is_a_cpu) {
  cl_uint count = 9;
  assert_success(clGetDeviceIDs(test_platform(), CL_DEVICE_TYPE_ALL, 0, NULL, &count));
  assert_int_equal(count, 1);
  assert_status(clGetDeviceIDs(test_platform(), CL_DEVICE_TYPE_GPU, 0, NULL, &count),
                CL_DEVICE_NOT_FOUND);
  assert_int_equal(count, 0);
  assert_status(clGetDeviceIDs(test_platform(), 0, 0, NULL, &count), CL_INVALID_DEVICE_TYPE);
  assert_answer(cl_platform_id, test_platform(), clGetDeviceInfo, test_device(),
                CL_DEVICE_PLATFORM);
}

TEST(a_query_needs_a_known_name_and_room) {
  char byte = 'x';
  assert_status(clGetDeviceInfo(test_device(), CL_DEVICE_NAME, 1, &byte, NULL), CL_INVALID_VALUE);
  assert_int_equal(byte, 'x');
  assert_status(clGetDeviceInfo(test_device(), 0x7777, 0, NULL, NULL), CL_INVALID_VALUE);
}

TEST(context_properties_are_checked_and_kept) {
  cl_context_properties list[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)test_platform(), 0, 0,
                                  0};
  cl_context context = CREATE(clCreateContextFromType, list, CL_DEVICE_TYPE_DEFAULT, NULL, NULL);
  cl_context_properties kept[3];
  assert_success(clGetContextInfo(context, CL_CONTEXT_PROPERTIES, sizeof kept, kept, NULL));
  assert_memory_equal(kept, list, sizeof kept);
  assert_success(clReleaseContext(context));
  memcpy(&list[2], &list[0], 2 * sizeof *list);
  assert_refused(CL_INVALID_PROPERTY, clCreateContextFromType, list, CL_DEVICE_TYPE_CPU, NULL,
                 NULL);
}

TEST(a_handle_of_another_kind_is_an_error) {
  cl_mem buffer = test_buffer(4, NULL);
  assert_status(clRetainContext((cl_context)buffer), CL_INVALID_CONTEXT);
  assert_status(clFinish((cl_command_queue)buffer), CL_INVALID_COMMAND_QUEUE);
  assert_status(clReleaseKernel((cl_kernel)buffer), CL_INVALID_KERNEL);
  assert_status(clRetainMemObject((cl_mem)test_queue()), CL_INVALID_MEM_OBJECT);
  assert_status(clEnqueueMarkerWithWaitList(test_queue(), 1, (cl_event *)&buffer, NULL),
                CL_INVALID_EVENT_WAIT_LIST);
  assert_status(clEnqueueReadBuffer(test_queue(), NULL, CL_TRUE, 0, 4, &(int){0}, NO_EVENTS),
                CL_INVALID_MEM_OBJECT);
  assert_success(clReleaseMemObject(buffer));
}

TEST(a_released_handle_stays_invalid_for_the_stated_time) {
  cl_mem released = test_buffer(4, NULL);
  assert_success(clReleaseMemObject(released));
  for (int round = 0; round < QUARANTINE; round++) {
    cl_mem other = CREATE(clCreateBuffer, test_context(), 0, 4, NULL);
    assert_status(clRetainMemObject(released), CL_INVALID_MEM_OBJECT);
    assert_success(clReleaseMemObject(other));
  }
}

static void note_context(cl_context context, void *order) {
  (void)context;
  int *digits = order;
  *digits = *digits * 10 + 1;
}

static void note_context_again(cl_context context, void *order) {
  (void)context;
  int *digits = order;
  *digits = *digits * 10 + 2;
}

TEST(a_context_lives_until_its_last_object_goes) {
  int order = 0;
  cl_context context = new_context(test_device());
  assert_success(clSetContextDestructorCallback(context, note_context, &order));
  assert_success(clSetContextDestructorCallback(context, note_context_again, &order));
  cl_mem buffer = CREATE(clCreateBuffer, context, 0, 4, NULL);
  assert_success(clReleaseContext(context));
  assert_status(clReleaseContext(context), CL_INVALID_CONTEXT);
  assert_answer(cl_context, context, clGetMemObjectInfo, buffer, CL_MEM_CONTEXT);
  assert_int_equal(order, 0);
  assert_success(clReleaseMemObject(buffer));
  assert_int_equal(order, 21);
}

TEST(objects_of_two_contexts_do_not_mix) {
  cl_context other = new_context(test_device());
  cl_mem buffer = CREATE(clCreateBuffer, other, 0, 4, NULL);
  cl_event event = CREATE(clCreateUserEvent, other);
  assert_status(clEnqueueReadBuffer(test_queue(), buffer, CL_TRUE, 0, 4, &(int){0}, NO_EVENTS),
                CL_INVALID_CONTEXT);
  assert_status(clEnqueueMarkerWithWaitList(test_queue(), 1, &event, NULL), CL_INVALID_CONTEXT);
  assert_success(clReleaseEvent(event));
  assert_success(clReleaseMemObject(buffer));
  assert_success(clReleaseContext(other));
}

TEST(absent_features_say_so) {
  assert_answer(cl_bool, CL_FALSE, clGetDeviceInfo, test_device(), CL_DEVICE_PIPE_SUPPORT);
  assert_refused(CL_INVALID_OPERATION, clCreatePipe, test_context(), 0, 4, 4, NULL);
  assert_refused(CL_INVALID_OPERATION, clCreateFromGLBuffer, test_context(), 0, 1);
  assert_status(clSetDefaultDeviceCommandQueue(test_context(), test_device(), test_queue()),
                CL_INVALID_OPERATION);
  const cl_queue_properties on_device[] = {
      CL_QUEUE_PROPERTIES, CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0};
  assert_refused(CL_INVALID_QUEUE_PROPERTIES, clCreateCommandQueueWithProperties, test_context(),
                 test_device(), on_device);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(no_dispatch_slot_is_null),
      cmocka_unit_test(no_call_crashes_or_prints_on_a_callers_error),
      cmocka_unit_test(the_only_device_is_a_cpu),
      cmocka_unit_test(a_query_needs_a_known_name_and_room),
      cmocka_unit_test(context_properties_are_checked_and_kept),
      cmocka_unit_test(a_handle_of_another_kind_is_an_error),
      cmocka_unit_test(a_released_handle_stays_invalid_for_the_stated_time),
      cmocka_unit_test(a_context_lives_until_its_last_object_goes),
      cmocka_unit_test(objects_of_two_contexts_do_not_mix),
      cmocka_unit_test(absent_features_say_so),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
