/* Helpers for CMocka tests that run on Weir. */
#include "support/support.h"

#include <stdlib.h>
#include <string.h>

static struct {
  cl_platform_id platform;
  cl_device_id device;
  cl_context context;
  cl_command_queue queue;
} weir;

void test_check_status(cl_int status, cl_int expected, const char *call, const char *file,
                       int line) {
  if (status == expected)
    return;
  print_error("%s gave %d, not %d\n", call, status, expected);
  _fail(file, line);
}

cl_platform_id test_platform(void) {
  if (!weir.platform) {
    cl_platform_id first = NULL;
    char name[64];
    assert_success(clGetPlatformIDs(1, &first, NULL));
    assert_success(clGetPlatformInfo(first, CL_PLATFORM_NAME, sizeof name, name, NULL));
    assert_string_equal(name, "Weir");
    weir.platform = first;
  }
  return weir.platform;
}

cl_device_id test_device(void) {
  if (!weir.device)
    assert_success(clGetDeviceIDs(test_platform(), CL_DEVICE_TYPE_DEFAULT, 1, &weir.device, NULL));
  return weir.device;
}

cl_context test_context(void) {
  cl_int error = CL_SUCCESS;
  if (!weir.context)
    weir.context = clCreateContext(NULL, 1, &(cl_device_id){test_device()}, NULL, NULL, &error);
  assert_success(error);
  return weir.context;
}

cl_command_queue test_queue(void) {
  cl_int error = CL_SUCCESS;
  if (!weir.queue)
    weir.queue = clCreateCommandQueueWithProperties(test_context(), test_device(), NULL, &error);
  assert_success(error);
  return weir.queue;
}

cl_program test_source(const char *source) {
  cl_int error = CL_SUCCESS;
  cl_program program = clCreateProgramWithSource(test_context(), 1, &source, NULL, &error);
  assert_success(error);
  return program;
}

char *test_build_log(cl_program program) {
  size_t size = 0;
  assert_success(
      clGetProgramBuildInfo(program, test_device(), CL_PROGRAM_BUILD_LOG, 0, NULL, &size));
  char *log = malloc(size);
  assert_non_null(log);
  assert_success(
      clGetProgramBuildInfo(program, test_device(), CL_PROGRAM_BUILD_LOG, size, log, NULL));
  return log;
}

cl_program test_program(const char *source, const char *options) {
  cl_program program = test_source(source);
  cl_int built = clBuildProgram(program, 0, NULL, options, NULL, NULL);
  if (built != CL_SUCCESS) {
    char *log = test_build_log(program);
    print_error("%s\n", log);
    free(log);
  }
  assert_success(built);
  return program;
}

cl_kernel test_kernel_of(cl_program program, const char *name) {
  cl_int error = CL_SUCCESS;
  cl_kernel kernel = clCreateKernel(program, name, &error);
  assert_success(error);
  return kernel;
}

cl_kernel test_kernel(const char *source, const char *options) {
  cl_program program = test_program(source, options);
  cl_kernel kernel = test_kernel_of(program, "test");
  assert_success(clReleaseProgram(program));
  return kernel;
}

cl_mem test_buffer(size_t bytes, const void *contents) {
  cl_int error = CL_SUCCESS;
  cl_mem_flags flags = CL_MEM_READ_WRITE | (contents ? CL_MEM_COPY_HOST_PTR : 0);
  cl_mem buffer = clCreateBuffer(test_context(), flags, bytes, (void *)contents, &error);
  assert_success(error);
  if (!contents) {
    const cl_uchar byte = TEST_UNWRITTEN;
    assert_success(clEnqueueFillBuffer(test_queue(), buffer, &byte, 1, 0, bytes, 0, NULL, NULL));
    assert_success(clFinish(test_queue()));
  }
  return buffer;
}

void test_read(cl_mem buffer, void *contents, size_t bytes) {
  assert_success(
      clEnqueueReadBuffer(test_queue(), buffer, CL_TRUE, 0, bytes, contents, 0, NULL, NULL));
}

void test_set_arguments(cl_kernel kernel, const struct test_argument *arguments, size_t count) {
  for (cl_uint index = 0; index < count; index++)
    assert_success(clSetKernelArg(kernel, index, arguments[index].size, arguments[index].value));
}

void test_launch_range(cl_kernel kernel, cl_uint dimensions, const size_t *offset,
                       const size_t *global_size, const size_t *local_size) {
  assert_success(clEnqueueNDRangeKernel(test_queue(), kernel, dimensions, offset, global_size,
                                        local_size, 0, NULL, NULL));
  assert_success(clFinish(test_queue()));
}

void test_launch(cl_kernel kernel, size_t global_size, size_t local_size) {
  test_launch_range(kernel, 1, NULL, &global_size, local_size ? &local_size : NULL);
}
