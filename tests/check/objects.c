/* The checker with the kinds of argument and program that only the API can make. */
#include "finding.h"

static const char copy_source[] =
    "kernel void test(global int *to, global const int *from, int shift) {\n"
    "  int i = get_global_id(0);\n"
    "  to[i] = from[i + shift] + 1;\n"
    "}\n";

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
  memset(block, 0, 64);
  assert_success(clSetKernelArgSVMPointer(kernel, 0, &on_the_stack));
  assert_success(clSetKernelArgSVMPointer(kernel, 1, block + 8));
  for (cl_int shift = -8; shift >= -9; shift--) {
    assert_success(clSetKernelArg(kernel, 2, sizeof shift, &shift));
    test_launch(kernel, 1, 1);
  }
  assert_int_equal(on_the_stack, 1);
}

static const char follow_source[] = "kernel void test(global int *out, ulong address) {\n"
                                    "  *out = *(global int *)address + 1;\n"
                                    "}\n";

static cl_int follow(const cl_int *pointer) {
  cl_kernel kernel = test_kernel(follow_source, "");
  cl_int result = 0;
  cl_mem out = test_buffer(sizeof result, NULL);
  TEST_ARGUMENTS(kernel, TEST_BUFFER(out), TEST_VALUE(cl_ulong, (uintptr_t)pointer));
  test_launch(kernel, 1, 1);
  test_read(out, &result, sizeof result);
  return result;
}

FINDING(a_pointer_may_lead_to_any_memory_that_exists, "address 0x2000, outside every object") {
  assert_int_equal(follow(&(cl_int){41}), 42);
  assert_int_equal(follow((const cl_int *)0x2000), 1);
}

static void count_in_system_memory(const char *options) {
  cl_kernel kernel = test_kernel("kernel void test(global int *out, global atomic_int *done) {\n"
                                 "  out[get_global_id(0)] = 1;\n"
                                 "  if (atomic_fetch_add_explicit(done, 1, ORDER) == 1)\n"
                                 "    out[2] = out[0] + out[1];\n"
                                 "}\n",
                                 options);
  cl_int done = 0;
  TEST_ARGUMENTS(kernel, TEST_BUFFER(test_buffer(3 * sizeof done, NULL)));
  assert_success(clSetKernelArgSVMPointer(kernel, 1, &done));
  test_launch(kernel, 2, 1);
  assert_int_equal(done, 2);
}

TEST_IN_CHILD(atomics_in_system_memory_order_a_buffer) {
  count_in_system_memory("-cl-std=CL3.0 -DORDER=memory_order_acq_rel");
}

FINDING(relaxed_atomics_in_system_memory_order_nothing, "reads global out[0]") {
  count_in_system_memory("-cl-std=CL3.0 -DORDER=memory_order_relaxed");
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

static cl_mem image_of(cl_image_desc shape, cl_channel_order order) {
  cl_int status = CL_SUCCESS;
  cl_mem image =
      clCreateImage(test_context(), CL_MEM_COPY_HOST_PTR, &(cl_image_format){order, CL_UNORM_INT8},
                    &shape, (char[256]){0}, &status);
  assert_success(status);
  return image;
}

static const cl_image_desc square = {
    .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 3, .image_height = 3};

static void read_anothers_pixel(const char *options) {
  cl_kernel kernel =
      test_kernel("kernel void test(read_write image2d_t picture, global float4 *out) {\n"
                  "  int i = get_global_id(0);\n"
                  "  write_imagef(picture, (int2)(i % 3, i / 3), (float4)1);\n"
                  "  work_group_barrier(FENCE);\n"
                  "  out[i] = read_imagef(picture, (int2)(1, 2));\n"
                  "}\n",
                  options);
  TEST_ARGUMENTS(kernel, TEST_BUFFER(image_of(square, CL_RGBA)),
                 TEST_BUFFER(test_buffer(9 * sizeof(cl_float4), NULL)));
  test_launch(kernel, 9, 9);
}

TEST_IN_CHILD(a_barrier_orders_an_image) {
  read_anothers_pixel("-cl-std=CL3.0 -DFENCE=CLK_IMAGE_MEM_FENCE");
  read_anothers_pixel("-cl-std=CL3.0 -DFENCE=CLK_GLOBAL_MEM_FENCE");
}

FINDING(a_local_fence_orders_no_image, "reads pixel (1,2) of picture") {
  read_anothers_pixel("-cl-std=CL3.0 -DFENCE=CLK_LOCAL_MEM_FENCE");
}

FINDING(two_writers_of_one_pixel, "writes pixel (2,1,3) of layers") {
  cl_kernel kernel =
      test_kernel("kernel void test(write_only image2d_array_t layers) {\n"
                  "  write_imagef(layers, (int4)(2, 1, 3, 0), (float4)get_global_id(0));\n"
                  "}\n",
                  "");
  cl_image_desc shape = square;
  shape.image_type = CL_MEM_OBJECT_IMAGE2D_ARRAY;
  shape.image_array_size = 4;
  TEST_ARGUMENTS(kernel, TEST_BUFFER(image_of(shape, CL_RG)));
  test_launch(kernel, 2, 1);
}

TEST_IN_CHILD(images_are_silent_also_at_their_borders) {
  cl_kernel kernel = test_kernel(
      "constant sampler_t smooth = CLK_ADDRESS_CLAMP | CLK_FILTER_LINEAR;\n"
      "kernel void test(read_only image2d_t from, write_only image2d_t to) {\n"
      "  int i = get_global_id(0);\n"
      "  write_imagef(to, (int2)(i % 3, i / 3), read_imagef(from, smooth, (float2)(i - 3)));\n"
      "}\n",
      "");
  TEST_ARGUMENTS(kernel, TEST_BUFFER(image_of(square, CL_R)), TEST_BUFFER(image_of(square, CL_R)));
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
      cmocka_unit_test(a_pointer_may_lead_to_any_memory_that_exists),
      cmocka_unit_test(atomics_in_system_memory_order_a_buffer),
      cmocka_unit_test(relaxed_atomics_in_system_memory_order_nothing),
      cmocka_unit_test(a_stored_binary_shows_its_source),
      cmocka_unit_test(a_barrier_orders_an_image),
      cmocka_unit_test(a_local_fence_orders_no_image),
      cmocka_unit_test(two_writers_of_one_pixel),
      cmocka_unit_test(images_are_silent_also_at_their_borders),
      cmocka_unit_test(a_request_for_a_gpu_finds_the_device),
  };
  setenv("WEIR_CHECK", "all", 1);
  return cmocka_run_group_tests(tests, NULL, NULL);
}
