/* Programs and kernel objects. */
#include "api/common.h"

static const char STORE[] = "kernel void test(global int *restrict out, const int value) {\n"
                            "  *out = value + OFFSET;\n"
                            "}\n";

static void expect_stored(cl_program program, cl_int value, cl_int expected) {
  cl_kernel kernel = test_kernel_of(program, "test");
  cl_mem out = test_buffer(sizeof value, NULL);
  TEST_ARGUMENTS(kernel, TEST_BUFFER(out), TEST_VALUE(cl_int, value));
  test_launch(kernel, 1, 0);
  assert_int_equal(first_int(out), expected);
  assert_success(clReleaseMemObject(out));
  assert_success(clReleaseKernel(kernel));
}

TEST(a_failed_build_has_a_log_and_can_be_repeated) {
  cl_program program = test_source(STORE);
  assert_status(clBuildProgram(program, 0, NULL, "", NULL, NULL), CL_BUILD_PROGRAM_FAILURE);
  char *log = test_build_log(program);
  assert_non_null(strstr(log, ":2:18: error"));
  free(log);
  assert_refused(CL_INVALID_PROGRAM_EXECUTABLE, clCreateKernel, program, "test");
  assert_success(clBuildProgram(program, 0, NULL, "-DOFFSET=1", NULL, NULL));
  assert_text_answer("-DOFFSET=1", clGetProgramBuildInfo, program, test_device(),
                     CL_PROGRAM_BUILD_OPTIONS);
  assert_refused(CL_INVALID_KERNEL_NAME, clCreateKernel, program, "tset");
  expect_stored(program, 1, 2);
  assert_success(clReleaseProgram(program));
}

TEST(a_waiting_launch_keeps_its_code_through_a_new_build) {
  cl_program program = test_program(STORE, "-DOFFSET=1");
  cl_kernel kernel = test_kernel_of(program, "test");
  cl_mem out = test_buffer(sizeof(cl_int), NULL);
  cl_event gate = CREATE(clCreateUserEvent, test_context());
  TEST_ARGUMENTS(kernel, TEST_BUFFER(out), TEST_VALUE(cl_int, 10));
  assert_success(clEnqueueTask(test_queue(), kernel, 1, &gate, NULL));
  TEST_ARGUMENTS(kernel, TEST_BUFFER(out), TEST_VALUE(cl_int, 20));
  assert_status(clBuildProgram(program, 0, NULL, "-DOFFSET=2", NULL, NULL), CL_INVALID_OPERATION);
  assert_success(clReleaseKernel(kernel));
  assert_success(clBuildProgram(program, 0, NULL, "-DOFFSET=2", NULL, NULL));
  assert_success(clSetUserEventStatus(gate, CL_COMPLETE));
  assert_int_equal(first_int(out), 11);
  expect_stored(program, 10, 12);
  assert_success(clReleaseEvent(gate));
  assert_success(clReleaseMemObject(out));
  assert_success(clReleaseProgram(program));
}

TEST(a_binary_loads_again_unless_it_is_damaged) {
  cl_program program = test_program(STORE, "-DOFFSET=1");
  size_t size = 0;
  assert_success(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
  unsigned char *bytes = not_null(malloc(size));
  assert_success(
      clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof bytes, (void *)&bytes, NULL));
  assert_success(clReleaseProgram(program));
  cl_device_id device = test_device();
  const unsigned char *binary = bytes;
  program = CREATE(clCreateProgramWithBinary, test_context(), 1, &device, &size, &binary, NULL);
  expect_stored(program, 2, 3);
  assert_success(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
  expect_stored(program, 4, 5);
  assert_success(clReleaseProgram(program));
  bytes[size / 2] ^= 1;
  cl_int status = CL_SUCCESS;
  assert_refused(CL_INVALID_BINARY, clCreateProgramWithBinary, test_context(), 1, &device, &size,
                 &binary, &status);
  assert_status(status, CL_INVALID_BINARY);
  free(bytes);
}

TEST(objects_link_with_libraries_and_embedded_headers) {
  cl_program header = test_source("int twice(int x);\n");
  cl_program parts[] = {
      test_source("#include \"a b/twice.h\"\n"
                  "kernel void test(global int *out, int value) { *out = twice(value); }\n"),
      test_source("int twice(int x) { return 2 * x; }\n")};
  const char *name = "a b/twice.h";
  for (int index = 0; index < 2; index++)
    assert_success(clCompileProgram(parts[index], 0, NULL, NULL, 1, &header, &name, NULL, NULL));
  cl_int error = CL_SUCCESS;
  cl_program lacking = clLinkProgram(test_context(), 0, NULL, NULL, 1, parts, NULL, NULL, &error);
  assert_status(error, CL_LINK_PROGRAM_FAILURE);
  char *log = test_build_log(lacking);
  assert_non_null(strstr(log, "twice"));
  free(log);
  cl_program library =
      CREATE(clLinkProgram, test_context(), 0, NULL, "-create-library", 1, &parts[1], NULL, NULL);
  assert_answer(cl_program_binary_type, CL_PROGRAM_BINARY_TYPE_LIBRARY, clGetProgramBuildInfo,
                library, test_device(), CL_PROGRAM_BINARY_TYPE);
  const cl_program inputs[] = {parts[0], library};
  cl_program whole = CREATE(clLinkProgram, test_context(), 0, NULL, NULL, 2, inputs, NULL, NULL);
  expect_stored(whole, 21, 42);
  const cl_program all[] = {header, parts[0], parts[1], lacking, library, whole};
  for (size_t index = 0; index < TEST_COUNT(all); index++)
    assert_success(clReleaseProgram(all[index]));
}

TEST(arguments_are_described_and_checked) {
  cl_kernel kernel = test_kernel(STORE, "-DOFFSET=1");
  assert_status(clGetKernelArgInfo(kernel, 0, CL_KERNEL_ARG_NAME, 0, NULL, NULL),
                CL_KERNEL_ARG_INFO_NOT_AVAILABLE);
  assert_success(clReleaseKernel(kernel));
  kernel = test_kernel(STORE, "-DOFFSET=1 -cl-kernel-arg-info");
  assert_text_answer("value", clGetKernelArgInfo, kernel, 1, CL_KERNEL_ARG_NAME);
  assert_text_answer("int*", clGetKernelArgInfo, kernel, 0, CL_KERNEL_ARG_TYPE_NAME);
  assert_status(clSetKernelArg(kernel, 2, 4, &(cl_int){0}), CL_INVALID_ARG_INDEX);
  assert_status(clSetKernelArg(kernel, 1, 8, &(cl_long){0}), CL_INVALID_ARG_SIZE);
  assert_status(clSetKernelArg(kernel, 1, 4, NULL), CL_INVALID_ARG_VALUE);
  assert_status(clSetKernelArg(kernel, 0, sizeof(cl_mem), (void *)&kernel), CL_INVALID_MEM_OBJECT);
  assert_status(clEnqueueTask(test_queue(), kernel, NO_EVENTS), CL_INVALID_KERNEL_ARGS);
  assert_success(clReleaseKernel(kernel));
}

TEST(a_released_argument_is_an_error_even_when_its_slot_is_reused) {
  enum {
    OTHERS = 2100
  };
  cl_kernel kernel = test_kernel(STORE, "-DOFFSET=1");
  cl_mem out = test_buffer(sizeof(cl_int), NULL);
  TEST_ARGUMENTS(kernel, TEST_BUFFER(out), TEST_VALUE(cl_int, 0));
  assert_success(clReleaseMemObject(out));
  bool was_reused = false;
  for (int round = 0; round < OTHERS; round++) {
    cl_mem other = CREATE(clCreateBuffer, test_context(), 0, 4, NULL);
    was_reused |= other == out;
    assert_status(clEnqueueTask(test_queue(), kernel, NO_EVENTS), CL_INVALID_MEM_OBJECT);
    assert_success(clReleaseMemObject(other));
  }
  assert_true(was_reused);
  assert_success(clReleaseKernel(kernel));
}

TEST(a_clone_starts_with_the_arguments_and_then_has_its_own) {
  cl_kernel kernel = test_kernel(STORE, "-DOFFSET=1");
  cl_mem out = test_buffer(sizeof(cl_int), NULL);
  TEST_ARGUMENTS(kernel, TEST_BUFFER(out), TEST_VALUE(cl_int, 6));
  cl_kernel clone = CREATE(clCloneKernel, kernel);
  TEST_ARGUMENTS(kernel, TEST_BUFFER(out), TEST_VALUE(cl_int, 0));
  assert_success(clReleaseKernel(kernel));
  test_launch(clone, 1, 1);
  assert_int_equal(first_int(out), 7);
  assert_success(clReleaseMemObject(out));
  assert_success(clReleaseKernel(clone));
}

TEST(sub_group_queries_follow_the_required_size) {
  cl_kernel kernel = test_kernel(
      "__attribute__((intel_reqd_sub_group_size(32))) kernel void test(void) {}", "-cl-std=CL3.0");
  const size_t local_size[] = {10, 7};
  assert_answer(size_t, 32, clGetKernelSubGroupInfo, kernel, NULL,
                CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, sizeof local_size, local_size);
  assert_answer(size_t, 3, clGetKernelSubGroupInfo, kernel, NULL,
                CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, sizeof local_size, local_size);
  assert_answer(size_t, 96, clGetKernelSubGroupInfo, kernel, NULL,
                CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, sizeof(size_t), &(size_t){3});
  assert_success(clReleaseKernel(kernel));
}

TEST(intels_functions_in_rows_of_eight_get_sub_groups_of_eight) {
  const char *source = "__attribute__((reqd_work_group_size(8, 4, 1)))\n"
                       "kernel void test(global int *out) {\n"
                       "  out[get_local_linear_id()] = SHUFFLE((int)get_local_id(1), 3);\n"
                       "}\n";
  const size_t size[] = {8, 4};
  for (int is_intels = 0; is_intels < 2; is_intels++) {
    cl_kernel kernel =
        test_kernel(source, is_intels ? "-cl-std=CL3.0 -DSHUFFLE=intel_sub_group_shuffle"
                                      : "-cl-std=CL3.0 -DSHUFFLE=sub_group_shuffle");
    int items = is_intels ? 8 : 16;
    assert_answer(size_t, items, clGetKernelSubGroupInfo, kernel, NULL,
                  CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, sizeof size, size);
    cl_int got[32];
    cl_mem out = test_buffer(sizeof got, NULL);
    TEST_ARGUMENTS(kernel, TEST_BUFFER(out));
    test_launch_range(kernel, 2, NULL, size, size);
    test_read(out, got, sizeof got);
    for (int item = 0; item < 32; item++)
      assert_int_equal(got[item], item / items * items / 8);
    assert_success(clReleaseMemObject(out));
    assert_success(clReleaseKernel(kernel));
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(intels_functions_in_rows_of_eight_get_sub_groups_of_eight),
      cmocka_unit_test(a_failed_build_has_a_log_and_can_be_repeated),
      cmocka_unit_test(a_waiting_launch_keeps_its_code_through_a_new_build),
      cmocka_unit_test(a_binary_loads_again_unless_it_is_damaged),
      cmocka_unit_test(objects_link_with_libraries_and_embedded_headers),
      cmocka_unit_test(arguments_are_described_and_checked),
      cmocka_unit_test(a_released_argument_is_an_error_even_when_its_slot_is_reused),
      cmocka_unit_test(a_clone_starts_with_the_arguments_and_then_has_its_own),
      cmocka_unit_test(sub_group_queries_follow_the_required_size),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
