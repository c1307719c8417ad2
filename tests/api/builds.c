/* Each device of a program has its own build, binary and program-scope variables. */
#include "api/common.h"

enum {
  PARTS = 2,
  ROOT = PARTS,
  DEVICES
};

static const char SOURCE[] = "global int sum;\n"
                             "kernel void test(global int *out) { *out = sum += STEP; }\n"
                             "kernel void other(TYPE x) {}\n";
static const char *const OPTIONS[] = {"-cl-std=CL3.0 -DSTEP=1 -DTYPE=int",
                                      "-cl-std=CL3.0 -DSTEP=10 -DTYPE=float"};

static cl_device_id devices[DEVICES];
static cl_context context;

static int open_devices(void **state) {
  (void)state;
  setenv("WEIR_THREADS", "2", 1);
  devices[ROOT] = test_device();
  const cl_device_partition_property equally[] = {CL_DEVICE_PARTITION_EQUALLY, 1, 0};
  assert_success(clCreateSubDevices(devices[ROOT], equally, PARTS, devices, NULL));
  context = CREATE(clCreateContext, NULL, DEVICES, devices, NULL, NULL);
  return 0;
}

static cl_program new_program(void) {
  return CREATE(clCreateProgramWithSource, context, 1, &(const char *){SOURCE}, NULL);
}

/* What the kernel stores, or the launch's error. */
static cl_int run_on(cl_program program, int device) {
  cl_command_queue queue = CREATE(clCreateCommandQueue, context, devices[device], 0);
  cl_kernel kernel = test_kernel_of(program, "test");
  cl_mem out = CREATE(clCreateBuffer, context, 0, sizeof(cl_int), NULL);
  TEST_ARGUMENTS(kernel, TEST_BUFFER(out));
  cl_int result = clEnqueueTask(queue, kernel, NO_EVENTS);
  if (result == CL_SUCCESS)
    assert_success(clEnqueueReadBuffer(queue, out, CL_TRUE, 0, sizeof result, &result, NO_EVENTS));
  assert_success(clReleaseMemObject(out));
  assert_success(clReleaseKernel(kernel));
  assert_success(clReleaseCommandQueue(queue));
  return result;
}

static void expect_both_steps(cl_program program) {
  assert_int_equal(run_on(program, 0), 1);
  assert_int_equal(run_on(program, 1), 10);
  assert_success(clReleaseProgram(program));
}

static cl_program build_each_part(void) {
  cl_program program = new_program();
  for (int part = 0; part < PARTS; part++)
    assert_success(clBuildProgram(program, 1, &devices[part], OPTIONS[part], NULL, NULL));
  return program;
}

TEST(a_build_is_for_the_devices_that_it_names) {
  cl_program program = new_program();
  assert_success(clBuildProgram(program, 1, &devices[0], OPTIONS[0], NULL, NULL));
  assert_answer(cl_build_status, CL_BUILD_NONE, clGetProgramBuildInfo, program, devices[1],
                CL_PROGRAM_BUILD_STATUS);
  assert_int_equal(run_on(program, 1), CL_INVALID_PROGRAM_EXECUTABLE);
  assert_status(clBuildProgram(program, 1, &devices[1], "", NULL, NULL), CL_BUILD_PROGRAM_FAILURE);
  assert_text_answer(OPTIONS[0], clGetProgramBuildInfo, program, devices[0],
                     CL_PROGRAM_BUILD_OPTIONS);
  assert_text_answer("", clGetProgramBuildInfo, program, devices[0], CL_PROGRAM_BUILD_LOG);
  assert_success(clBuildProgram(program, 1, &devices[1], OPTIONS[1], NULL, NULL));
  expect_both_steps(program);
}

TEST(sub_devices_use_their_parents_code_with_variables_of_their_own) {
  cl_program program = new_program();
  assert_success(clBuildProgram(program, 1, &devices[ROOT], OPTIONS[0], NULL, NULL));
  assert_answer(cl_build_status, CL_BUILD_SUCCESS, clGetProgramBuildInfo, program, devices[0],
                CL_PROGRAM_BUILD_STATUS);
  for (int round = 1; round <= 2; round++)
    for (int device = 0; device < DEVICES; device++)
      assert_int_equal(run_on(program, device), round);
  assert_success(clReleaseProgram(program));
}

TEST(each_device_has_its_own_binary) {
  cl_program program = build_each_part();
  size_t sizes[DEVICES];
  assert_success(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof sizes, sizes, NULL));
  assert_int_equal(sizes[ROOT], 0);
  unsigned char *binaries[DEVICES] = {not_null(malloc(sizes[0])), not_null(malloc(sizes[1]))};
  assert_success(
      clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binaries, (void *)binaries, NULL));
  assert_success(clReleaseProgram(program));
  program = CREATE(clCreateProgramWithBinary, context, PARTS, devices, sizes,
                   (const unsigned char **)binaries, NULL);
  assert_success(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
  expect_both_steps(program);
  free(binaries[0]);
  free(binaries[1]);
}

TEST(each_device_links_its_own_objects) {
  cl_program object = new_program();
  for (int part = 0; part < PARTS; part++)
    assert_success(
        clCompileProgram(object, 1, &devices[part], OPTIONS[part], 0, NULL, NULL, NULL, NULL));
  cl_program program = CREATE(clLinkProgram, context, 0, NULL, NULL, 1, &object, NULL, NULL);
  assert_int_equal(run_on(program, ROOT), CL_INVALID_PROGRAM_EXECUTABLE);
  expect_both_steps(program);
  assert_success(clReleaseProgram(object));
}

TEST(a_kernel_needs_the_same_arguments_on_all_devices) {
  cl_program program = build_each_part();
  assert_refused(CL_INVALID_KERNEL_DEFINITION, clCreateKernel, program, "other");
  cl_kernel kernel = NULL;
  assert_success(clCreateKernelsInProgram(program, 1, &kernel, NULL));
  assert_text_answer("test", clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME);
  assert_success(clReleaseKernel(kernel));
  assert_success(clReleaseProgram(program));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_build_is_for_the_devices_that_it_names),
      cmocka_unit_test(sub_devices_use_their_parents_code_with_variables_of_their_own),
      cmocka_unit_test(each_device_has_its_own_binary),
      cmocka_unit_test(each_device_links_its_own_objects),
      cmocka_unit_test(a_kernel_needs_the_same_arguments_on_all_devices),
  };
  return cmocka_run_group_tests(tests, open_devices, NULL);
}
