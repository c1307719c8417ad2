/* The sample that shows whether a process can still build and run kernels. */
#include "api/common.h"

enum {
  ITEMS = 1 << 14,
  GROUP = 64
};

void run_sample(cl_device_id device) {
  const char *source = "kernel void mirror(global int *out, local int *tile) {\n"
                       "  tile[get_local_id(0)] = get_global_id(0);\n"
                       "  barrier(CLK_LOCAL_MEM_FENCE);\n"
                       "  out[get_global_id(0)] = tile[get_local_size(0) - 1 - get_local_id(0)];\n"
                       "}\n";
  cl_context context = new_context(device);
  cl_command_queue queue = CREATE(clCreateCommandQueue, context, device, 0);
  cl_program program = CREATE(clCreateProgramWithSource, context, 1, &source, NULL);
  assert_success(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
  cl_kernel kernel = test_kernel_of(program, "mirror");
  cl_int *result = not_null(calloc(ITEMS, sizeof *result));
  cl_mem out = CREATE(clCreateBuffer, context, CL_MEM_USE_HOST_PTR, ITEMS * sizeof *result, result);
  TEST_ARGUMENTS(kernel, TEST_BUFFER(out), TEST_LOCAL(GROUP * sizeof *result));
  assert_success(enqueue_items(queue, kernel, ITEMS, GROUP, NULL));
  assert_success(clFinish(queue));
  for (int item = 0; item < ITEMS; item++)
    assert_int_equal(result[item], item ^ (GROUP - 1));
  assert_success(clReleaseMemObject(out));
  assert_success(clReleaseKernel(kernel));
  assert_success(clReleaseProgram(program));
  assert_success(clReleaseCommandQueue(queue));
  assert_success(clReleaseContext(context));
  free(result);
}
