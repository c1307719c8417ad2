/* Shorthands for the tests of the API. */
#ifndef WEIR_TESTS_API_COMMON_H
#define WEIR_TESTS_API_COMMON_H

#include "support/process.h"

#include <stdlib.h>
#include <string.h>

#define NO_EVENTS 0, NULL, NULL

/* Checks the size and the value of an integer or pointer answer. The rest is the call up to its
 * param_name. */
#define assert_answer(type, expected, function, ...)                                               \
  do {                                                                                             \
    type answer = 0;                                                                               \
    size_t answer_size = 0;                                                                        \
    assert_success(function(__VA_ARGS__, sizeof(type), (void *)&answer, &answer_size));            \
    assert_int_equal(answer_size, sizeof(type));                                                   \
    assert_int_equal((uintptr_t)answer, (uintptr_t)(expected));                                    \
  } while (0)

#define assert_text_answer(expected, function, ...)                                                \
  do {                                                                                             \
    char answer[256];                                                                              \
    assert_success(function(__VA_ARGS__, sizeof answer, answer, NULL));                            \
    assert_string_equal(answer, expected);                                                         \
  } while (0)

/* For a call that returns an object. The rest is the call without its errcode_ret. */
#define assert_refused(expected, function, ...)                                                    \
  do {                                                                                             \
    cl_int refusal = CL_SUCCESS;                                                                   \
    assert_null(function(__VA_ARGS__, &refusal));                                                  \
    assert_status(refusal, expected);                                                              \
  } while (0)

static inline void *not_null(void *object) {
  assert_non_null(object);
  return object;
}

/* The object that a call returns, which must not fail. */
#define CREATE(function, ...) not_null(function(__VA_ARGS__, NULL))

static inline cl_context new_context(cl_device_id device) {
  return CREATE(clCreateContext, NULL, 1, &device, NULL, NULL);
}

static inline cl_command_queue new_queue(cl_command_queue_properties properties) {
  return CREATE(clCreateCommandQueue, test_context(), test_device(), properties);
}

static inline cl_int status_of(cl_event event) {
  cl_int status = 0;
  assert_success(
      clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL));
  return status;
}

static inline cl_int first_int(cl_mem buffer) {
  cl_int value = 0;
  test_read(buffer, &value, sizeof value);
  return value;
}

static inline cl_int enqueue_items(cl_command_queue queue, cl_kernel kernel, size_t global_size,
                                   size_t local_size, cl_event *event) {
  return clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global_size,
                                local_size ? &local_size : NULL, 0, NULL, event);
}

/* Builds and runs a barrier kernel over many groups in a new context, and checks the result. */
void run_sample(cl_device_id device);

#endif
