/* The checker with the kinds of argument and program that only the API can make. */
#include "support/process.h"

#include <stdlib.h>
#include <string.h>

static const char copy_source[] =
    "kernel void test(global int *to, global const int *from, int shift) {\n"
    "  int i = get_global_id(0);\n"
    "  to[i] = from[i + shift] + 1;\n"
    "}\n";

/* Asserts that the scenario has exactly one finding, with these words. */
static void assert_finding(void (*scenario)(void), const char *words) {
  char *output = test_in_child(scenario);
  const char *first = strstr(output, "in kernel 'test', ");
  if (!first || strstr(first + 1, "in kernel 'test', ") || !strstr(output, words))
    fail_msg("expected one finding with '%s', and got:\n%s", words, output);
  free(output);
}

#define FINDING(name, words)                                                                       \
  static void name##_scenario(void);                                                               \
  TEST(name) {                                                                                     \
    assert_finding(name##_scenario, words);                                                        \
  }                                                                                                \
  static void name##_scenario(void)

static void copy(cl_kernel kernel, cl_mem to, cl_mem from, cl_int shift, size_t count) {
  TEST_ARGUMENTS(kernel, TEST_BUFFER(to), TEST_BUFFER(from), TEST_VALUE(cl_int, shift));
  test_launch(kernel, count, 0);
}

static cl_mem part_of(cl_mem whole, size_t origin, size_t size) {
  cl_int status = CL_SUCCESS;
  cl_mem part = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                  &(cl_buffer_region){origin, size}, &status);
  assert_success(status);
  return part;
}

FINDING(one_buffer_passed_twice, "reads global from[1]") {
  cl_mem buffer = test_buffer(64, NULL);
  cl_kernel kernel = test_kernel(copy_source, "");
  copy(kernel, buffer, buffer, 0, 8);
  copy(kernel, buffer, buffer, 1, 8);
}

FINDING(overlapping_sub_buffers, "race: ") {
  cl_mem whole = test_buffer(512, NULL);
  cl_kernel kernel = test_kernel(copy_source, "");
  copy(kernel, part_of(whole, 128, 256), part_of(whole, 0, 256), 0, 32);
  copy(kernel, part_of(whole, 128, 256), part_of(whole, 0, 256), 0, 33);
}

FINDING(a_sub_buffer_has_its_own_bounds, "writes global to[32], past the end of its 32") {
  cl_int values[64];
  cl_mem whole = test_buffer(sizeof values, (cl_int[64]){0});
  copy(test_kernel(copy_source, ""), part_of(whole, 0, 128), test_buffer(256, (cl_int[64]){0}), 0,
       33);
  test_read(whole, values, sizeof values);
  assert_int_equal(values[31], 1);
  assert_int_equal(values[32], 0);
}

FINDING(a_null_argument, "but from is a null pointer") {
  copy(test_kernel(copy_source, ""), test_buffer(4, NULL), NULL, 0, 1);
}

FINDING(an_svm_pointer_may_reach_its_whole_block, "reads global from[-9], before the start") {
  cl_int *block = clSVMAlloc(test_context(), CL_MEM_READ_WRITE, 64, 0);
  cl_kernel kernel = test_kernel(copy_source, "");
  cl_int on_the_stack = 0;
  assert_success(clSetKernelArgSVMPointer(kernel, 0, &on_the_stack));
  assert_success(clSetKernelArgSVMPointer(kernel, 1, block + 8));
  for (cl_int shift = -8; shift >= -9; shift--) {
    assert_success(clSetKernelArg(kernel, 2, sizeof shift, &shift));
    test_launch(kernel, 1, 1);
  }
  assert_int_equal(on_the_stack, 1);
}

FINDING(a_stored_binary_shows_its_source, "    3 |   to[i] = from[i + shift] + 1;") {
  cl_program built = test_program(copy_source, "");
  size_t size = 0;
  assert_success(clGetProgramInfo(built, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
  unsigned char *binary = malloc(size);
  assert_success(clGetProgramInfo(built, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL));
  cl_program loaded = clCreateProgramWithBinary(test_context(), 1, &(cl_device_id){test_device()},
                                                &size, (const unsigned char **)&binary, NULL, NULL);
  free(binary);
  assert_success(clBuildProgram(loaded, 0, NULL, "", NULL, NULL));
  copy(test_kernel_of(loaded, "test"), test_buffer(4, NULL), test_buffer(4, NULL), 1, 1);
}

TEST_IN_CHILD(images_are_silent_also_at_their_borders) {
  cl_kernel kernel = test_kernel(
      "constant sampler_t smooth = CLK_ADDRESS_CLAMP | CLK_FILTER_LINEAR;\n"
      "kernel void test(read_only image2d_t from, write_only image2d_t to) {\n"
      "  int i = get_global_id(0);\n"
      "  write_imagef(to, (int2)(i % 3, i / 3), read_imagef(from, smooth, (float2)(i - 3)));\n"
      "}\n",
      "");
  cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 3, .image_height = 3};
  cl_image_format format = {CL_R, CL_UNORM_INT8};
  cl_mem images[2];
  for (size_t i = 0; i < TEST_COUNT(images); i++)
    images[i] =
        clCreateImage(test_context(), CL_MEM_COPY_HOST_PTR, &format, &shape, (char[9]){0}, NULL);
  TEST_ARGUMENTS(kernel, TEST_BUFFER(images[0]), TEST_BUFFER(images[1]));
  test_launch(kernel, 9, 0);
}

TEST_IN_CHILD(a_request_for_a_gpu_finds_the_device) {
  cl_device_id device = NULL;
  assert_success(clGetDeviceIDs(test_platform(), CL_DEVICE_TYPE_GPU, 1, &device, NULL));
  assert_ptr_equal(device, test_device());
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(one_buffer_passed_twice),
      cmocka_unit_test(overlapping_sub_buffers),
      cmocka_unit_test(a_sub_buffer_has_its_own_bounds),
      cmocka_unit_test(a_null_argument),
      cmocka_unit_test(an_svm_pointer_may_reach_its_whole_block),
      cmocka_unit_test(a_stored_binary_shows_its_source),
      cmocka_unit_test(images_are_silent_also_at_their_borders),
      cmocka_unit_test(a_request_for_a_gpu_finds_the_device),
  };
  setenv("WEIR_CHECK", "all", 1);
  return cmocka_run_group_tests(tests, NULL, NULL);
}
