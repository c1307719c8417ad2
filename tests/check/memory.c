/* What the checker knows of memory objects: which bytes have been written, their flags, and the
 * ends of images. Each scenario runs once as it should, in silence, and once with its fault. */
#include "finding.h"

static bool is_faulty;

#define FAULT(name, words)                                                                         \
  static void name##_scenario(void);                                                               \
  TEST(name) {                                                                                     \
    is_faulty = false;                                                                             \
    test_silent_child(name##_scenario);                                                            \
    is_faulty = true;                                                                              \
    assert_finding(name##_scenario, words);                                                        \
  }                                                                                                \
  static void name##_scenario(void)

enum {
  COUNT = 64,
  BYTES = COUNT * sizeof(cl_int),
  ROW_BYTES = 8 * sizeof(cl_int),
};

static const cl_int zeros[COUNT];
static const size_t corner[3];

static cl_mem fresh(cl_mem_flags flags) {
  cl_int status = CL_SUCCESS;
  cl_mem buffer = clCreateBuffer(test_context(), flags, BYTES, NULL, &status);
  assert_success(status);
  return buffer;
}

static cl_kernel adder(void) {
  return test_kernel("kernel void test(global int *to, global const int *from) {\n"
                     "  to[get_global_id(0)] = from[get_global_id(0)] + 1;\n"
                     "}\n",
                     "");
}

static void add(cl_mem to, cl_mem from, size_t count) {
  cl_kernel kernel = adder();
  TEST_ARGUMENTS(kernel, TEST_BUFFER(to), TEST_BUFFER(from));
  test_launch(kernel, count, 0);
}

static void use(cl_mem from) {
  add(fresh(0), from, COUNT);
}

static void use_address(void *from) {
  cl_kernel kernel = adder();
  TEST_ARGUMENTS(kernel, TEST_BUFFER(fresh(0)));
  assert_success(clSetKernelArgSVMPointer(kernel, 1, from));
  test_launch(kernel, COUNT, 0);
}

static cl_mem with_first(size_t bytes, cl_mem_flags flags) {
  cl_mem buffer = fresh(flags);
  assert_success(clEnqueueWriteBuffer(test_queue(), buffer, true, 0, bytes, zeros, 0, NULL, NULL));
  return buffer;
}

FAULT(a_write_counts_elements_for_bytes, "reads global from[16], which nothing has written") {
  use(with_first(is_faulty ? COUNT : BYTES, 0));
}

FAULT(a_fill_starts_late, "reads global from[0]") {
  cl_mem buffer = fresh(0);
  size_t start = is_faulty ? 4 : 0;
  assert_success(
      clEnqueueFillBuffer(test_queue(), buffer, zeros, 4, start, BYTES - start, 0, NULL, NULL));
  use(buffer);
}

FAULT(a_rectangle_leaves_a_column, "reads global from[7], which nothing has written (8 times)") {
  cl_mem buffer = fresh(0);
  const size_t region[3] = {is_faulty ? ROW_BYTES - 4 : ROW_BYTES, 8, 1};
  assert_success(clEnqueueWriteBufferRect(test_queue(), buffer, true, corner, corner, region,
                                          ROW_BYTES, 0, 0, 0, zeros, 0, NULL, NULL));
  use(buffer);
}

FAULT(a_copy_carries_what_is_unwritten, "reads global from[63]") {
  cl_mem buffer = test_buffer(BYTES, zeros);
  assert_success(clEnqueueCopyBuffer(test_queue(), with_first(is_faulty ? BYTES - 1 : BYTES, 0),
                                     buffer, 0, 0, BYTES, 0, NULL, NULL));
  use(buffer);
}

FAULT(an_earlier_launch_is_too_short, "reads global from[60]") {
  cl_mem between = fresh(0);
  add(between, test_buffer(BYTES, zeros), is_faulty ? 60 : COUNT);
  use(between);
}

FAULT(only_the_first_kernel_of_a_chain_is_at_fault, "reads global from[3]") {
  cl_mem between = fresh(0);
  cl_kernel kernel = test_kernel("kernel void test(global int *to, global const int *from) {\n"
                                 "  to[get_global_id(0)] = 2 * from[3];\n"
                                 "}\n",
                                 "");
  TEST_ARGUMENTS(kernel, TEST_BUFFER(between), TEST_BUFFER(with_first(is_faulty ? 12 : 16, 0)));
  test_launch(kernel, COUNT, 0);
  use(between);
}

FAULT(a_sub_buffer_writes_its_part, "reads global from[0]") {
  cl_mem whole = is_faulty ? fresh(0) : with_first(BYTES / 2, 0);
  cl_mem part = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                  &(cl_buffer_region){BYTES / 2, BYTES / 2}, NULL);
  add(part, test_buffer(BYTES, zeros), COUNT / 2);
  use(whole);
}

FAULT(a_new_buffer_has_nothing_of_a_released_one, "reads global from[0]") {
  assert_success(clReleaseMemObject(with_first(BYTES, 0)));
  static cl_int own[COUNT];
  use(is_faulty ? fresh(0) : clCreateBuffer(test_context(), CL_MEM_USE_HOST_PTR, BYTES, own, NULL));
}

static cl_mem through_map(cl_map_flags flags, size_t bytes) {
  cl_mem buffer = fresh(CL_MEM_ALLOC_HOST_PTR);
  void *view = clEnqueueMapBuffer(test_queue(), buffer, true, flags, 0, BYTES, 0, NULL, NULL, NULL);
  assert_non_null(view);
  memset(view, 0, bytes);
  assert_success(clEnqueueUnmapMemObject(test_queue(), buffer, view, 0, NULL, NULL));
  return buffer;
}

FAULT(the_host_fills_too_little_of_a_map, "reads global from[63]") {
  use(through_map(CL_MAP_WRITE_INVALIDATE_REGION, is_faulty ? BYTES - 4 : BYTES));
}

FAULT(a_map_for_reading_writes_nothing, "reads global from[0]") {
  use(is_faulty ? through_map(CL_MAP_READ, 0) : through_map(CL_MAP_READ | CL_MAP_WRITE, BYTES));
}

/* Whatever marks unwritten memory, the host may happen to write it. */
TEST_IN_CHILD(a_word_that_the_host_does_not_change_is_written) {
  cl_int *block = clSVMAlloc(test_context(), CL_MEM_SVM_FINE_GRAIN_BUFFER, BYTES, 0);
  cl_int before = block[9];
  memset(block, 0, BYTES);
  block[9] = before;
  use_address(block);
}

FAULT(the_host_fills_too_little_of_svm, "reads global from[16]") {
  void *block = clSVMAlloc(test_context(), CL_MEM_SVM_FINE_GRAIN_BUFFER, BYTES, 0);
  memset(block, 0, is_faulty ? COUNT : BYTES);
  use_address(block);
}

FAULT(svm_is_written_through_a_stored_pointer, "reads global from[63]") {
  void *block = clSVMAlloc(test_context(), 0, BYTES, 0);
  cl_kernel kernel = test_kernel("kernel void test(ulong address) {\n"
                                 "  ((global uint *)address)[get_global_id(0)] = 0xa7b3a9b5;\n"
                                 "}\n",
                                 "");
  TEST_ARGUMENTS(kernel, TEST_VALUE(cl_ulong, (uintptr_t)block));
  test_launch(kernel, COUNT - is_faulty, 0);
  use_address(block);
}

/* Through a pointer that is no argument, as a struct of SYCL's holds them. */
static cl_kernel reaching(void *block, const char *options) {
  cl_kernel kernel = test_kernel("struct view { global int *data; };\n"
                                 "kernel void test(struct view view) {\n"
                                 "  view.data[INDEX] = get_global_id(0);\n"
                                 "}\n",
                                 options);
  TEST_ARGUMENTS(kernel, TEST_VALUE(void *, block));
  assert_success(
      clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof block, (void *)&block));
  return kernel;
}

FAULT(a_stored_pointer_is_held_to_its_allocation,
      "writes byte 256 of an SVM or USM allocation, which has 256 bytes") {
  void *block = clSVMAlloc(test_context(), 0, BYTES, 0);
  test_launch(reaching(block, "-cl-std=CL2.0 -DINDEX=get_global_id(0)"), COUNT + is_faulty, 0);
}

FAULT(work_items_race_through_a_stored_pointer, "writes byte 0 of an SVM or USM allocation") {
  void *block = clSVMAlloc(test_context(), 0, BYTES, 0);
  test_launch(reaching(block, "-cl-std=CL2.0 -DINDEX=get_global_id(0)%64"), COUNT + is_faulty, 0);
}

FAULT(commands_race_through_a_stored_pointer, "writes bytes 8 to 11 of an SVM or USM allocation") {
  cl_int *block = clSVMAlloc(test_context(), 0, BYTES, 0);
  cl_command_queue other = clCreateCommandQueue(test_context(), test_device(), 0, NULL);
  assert_success(clEnqueueSVMMemFill(other, block + 2, zeros, 4, 4, 0, NULL, NULL));
  test_launch(reaching(block, "-cl-std=CL2.0 -DINDEX=get_global_id(0)"), 2 + is_faulty, 0);
  assert_success(clFinish(other));
}

static void clear_natively(void *arguments) {
  memset(*(void **)arguments, 0, is_faulty ? BYTES / 2 : BYTES);
}

FAULT(a_native_kernel_writes_half, "reads global from[32]") {
  cl_mem buffer = fresh(0);
  const void *place = (void *)&buffer;
  assert_success(clEnqueueNativeKernel(test_queue(), clear_natively, (void *)&buffer,
                                       sizeof(cl_mem), 1, &buffer, &place, 0, NULL, NULL));
  use(buffer);
}

FAULT(a_counter_is_never_cleared, "atomically updates global count[0], which nothing") {
  cl_kernel kernel = test_kernel("kernel void test(global int *count) { atomic_inc(count); }", "");
  TEST_ARGUMENTS(kernel, TEST_BUFFER(is_faulty ? fresh(0) : with_first(4, 0)));
  test_launch(kernel, COUNT, 0);
}

FAULT(a_stored_struct_keeps_its_holes, "reads global from[3]") {
  cl_mem lists = fresh(0);
  cl_kernel kernel = test_kernel("struct list { int count, values[3]; };\n"
                                 "kernel void test(global struct list *to) {\n"
                                 "  struct list list;\n"
                                 "  for (list.count = 0; list.count < 2; list.count++)\n"
                                 "    list.values[list.count] = 7;\n"
                                 "  *to = list;\n"
                                 "}\n",
                                 "");
  TEST_ARGUMENTS(kernel, TEST_BUFFER(lists));
  test_launch(kernel, 1, 1);
  add(fresh(0), lists, 3 + is_faulty);
}

FAULT(a_kernel_writes_its_input, "writes global to[0], which was created with CL_MEM_READ_ONLY") {
  add(fresh(is_faulty ? CL_MEM_READ_ONLY : CL_MEM_WRITE_ONLY), with_first(BYTES, CL_MEM_READ_ONLY),
      COUNT);
}

FAULT(a_kernel_reads_its_output, "reads global from[0], which was created with CL_MEM_WRITE_ONLY") {
  use(is_faulty ? fresh(CL_MEM_WRITE_ONLY) : with_first(BYTES, CL_MEM_READ_WRITE));
}

FAULT(svm_has_flags_too, "CL_MEM_WRITE_ONLY") {
  void *block =
      clSVMAlloc(test_context(), is_faulty ? CL_MEM_WRITE_ONLY : CL_MEM_READ_ONLY, BYTES, 0);
  assert_success(clEnqueueSVMMemcpy(test_queue(), true, block, zeros, BYTES, 0, NULL, NULL));
  use_address(block);
}

TEST_IN_CHILD(to_write_a_component_is_no_read) {
  cl_kernel kernel = test_kernel("kernel void test(global float4 *to, global float3 *points) {\n"
                                 "  to[0].y = 1, to[1].xw = 2, to[2].hi.x = 3;\n"
                                 "  points[0].z = 4, points[1].xy = 5, points[2] = 6;\n"
                                 "}\n",
                                 "");
  TEST_ARGUMENTS(kernel, TEST_BUFFER(fresh(CL_MEM_WRITE_ONLY)),
                 TEST_BUFFER(fresh(CL_MEM_WRITE_ONLY)));
  test_launch(kernel, 1, 1);
}

/* Of 8 x 8 pixels, or 8 layers of 8. */
static cl_mem fresh_image(cl_mem_object_type type) {
  cl_image_desc shape = {type, 8, 8, .image_array_size = 8};
  cl_int status = CL_SUCCESS;
  cl_mem image = clCreateImage(test_context(), 0, &(cl_image_format){CL_RGBA, CL_UNORM_INT8},
                               &shape, NULL, &status);
  assert_success(status);
  return image;
}

static void use_image(cl_mem image) {
  cl_kernel kernel =
      test_kernel("kernel void test(read_only image2d_t from, write_only image2d_t to) {\n"
                  "  int2 at = (int2)(get_global_id(0) % 8, get_global_id(0) / 8);\n"
                  "  write_imagef(to, at, read_imagef(from, at));\n"
                  "}\n",
                  "");
  TEST_ARGUMENTS(kernel, TEST_BUFFER(image), TEST_BUFFER(fresh_image(CL_MEM_OBJECT_IMAGE2D)));
  test_launch(kernel, COUNT, 0);
}

FAULT(an_image_lacks_a_row, "reads pixel (0,7) of from, which nothing has written") {
  cl_mem image = fresh_image(CL_MEM_OBJECT_IMAGE2D);
  assert_success(clEnqueueWriteImage(test_queue(), image, true, corner,
                                     (size_t[]){8, 8 - is_faulty, 1}, 0, 0, zeros, 0, NULL, NULL));
  use_image(image);
}

FAULT(a_map_of_an_image_lacks_a_column, "reads pixel (7,0) of from") {
  cl_mem image = fresh_image(CL_MEM_OBJECT_IMAGE2D);
  size_t pitch = 0;
  size_t width = 8 - is_faulty;
  char *view = clEnqueueMapImage(test_queue(), image, true, CL_MAP_WRITE, corner,
                                 (size_t[]){width, 8, 1}, &pitch, NULL, 0, NULL, NULL, NULL);
  assert_non_null(view);
  for (size_t row = 0; row < 8; row++)
    memset(view + row * pitch, 1, 4 * width);
  assert_success(clEnqueueUnmapMemObject(test_queue(), image, view, 0, NULL, NULL));
  use_image(image);
}

FAULT(a_wide_pixel_is_followed_word_by_word,
      ":4:11: uninit: in kernel 'test', work-item 0 of group 0 reads pixel (1) of from") {
  cl_mem buffer = with_first(is_faulty ? 28 : 32, 0);
  cl_image_desc shape = {CL_MEM_OBJECT_IMAGE1D_BUFFER, 2, .buffer = buffer};
  cl_mem image =
      clCreateImage(test_context(), 0, &(cl_image_format){CL_RGBA, CL_FLOAT}, &shape, NULL, NULL);
  cl_kernel kernel =
      test_kernel("kernel void test(read_only image1d_buffer_t from, global float *to) {\n"
                  "  for (int x = 0; x < 2; x++)\n"
                  "    to[x] = read_imagef(from, x).z;\n"
                  "  to[2] = read_imagef(from, 1).w;\n"
                  "}\n",
                  "");
  TEST_ARGUMENTS(kernel, TEST_BUFFER(image), TEST_BUFFER(fresh(0)));
  test_launch(kernel, 1, 1);
}

static void paint(cl_mem_object_type type, const char *options, cl_int x, cl_int y) {
  cl_kernel kernel = test_kernel("kernel void test(write_only TYPE to, int x, int y) {\n"
                                 "  write_imagef(to, AT, (float4)1);\n"
                                 "}\n",
                                 options);
  TEST_ARGUMENTS(kernel, TEST_BUFFER(fresh_image(type)), TEST_VALUE(cl_int, x),
                 TEST_VALUE(cl_int, y));
  test_launch(kernel, 1, 1);
}

FAULT(a_write_beside_an_image, "writes pixel (8,2) of to, outside its 8 x 8") {
  paint(CL_MEM_OBJECT_IMAGE2D, "-DTYPE=image2d_t -DAT=(int2)(x,y)", 7 + is_faulty, 2);
}

FAULT(a_write_above_an_image, "writes pixel (3,-1) of to") {
  paint(CL_MEM_OBJECT_IMAGE2D, "-DTYPE=image2d_t -DAT=(int2)(x,y)", 3, -is_faulty);
}

FAULT(a_write_past_the_last_row_of_an_array, "writes pixel (1,8) of to, outside its 8 x 8") {
  paint(CL_MEM_OBJECT_IMAGE1D_ARRAY, "-DTYPE=image1d_array_t -DAT=(int2)(x,y)", 1, 7 + is_faulty);
}

FAULT(a_write_past_the_last_layer, "writes pixel (1,1,8) of to, outside its 8 x 8 x 8") {
  paint(CL_MEM_OBJECT_IMAGE2D_ARRAY, "-DTYPE=image2d_array_t -DAT=(int4)(x,x,y,99)", 1,
        7 + is_faulty);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_write_counts_elements_for_bytes),
      cmocka_unit_test(a_fill_starts_late),
      cmocka_unit_test(a_rectangle_leaves_a_column),
      cmocka_unit_test(a_copy_carries_what_is_unwritten),
      cmocka_unit_test(an_earlier_launch_is_too_short),
      cmocka_unit_test(only_the_first_kernel_of_a_chain_is_at_fault),
      cmocka_unit_test(a_sub_buffer_writes_its_part),
      cmocka_unit_test(a_new_buffer_has_nothing_of_a_released_one),
      cmocka_unit_test(the_host_fills_too_little_of_a_map),
      cmocka_unit_test(a_map_for_reading_writes_nothing),
      cmocka_unit_test(a_word_that_the_host_does_not_change_is_written),
      cmocka_unit_test(the_host_fills_too_little_of_svm),
      cmocka_unit_test(svm_is_written_through_a_stored_pointer),
      cmocka_unit_test(a_stored_pointer_is_held_to_its_allocation),
      cmocka_unit_test(work_items_race_through_a_stored_pointer),
      cmocka_unit_test(commands_race_through_a_stored_pointer),
      cmocka_unit_test(a_native_kernel_writes_half),
      cmocka_unit_test(a_counter_is_never_cleared),
      cmocka_unit_test(a_stored_struct_keeps_its_holes),
      cmocka_unit_test(a_kernel_writes_its_input),
      cmocka_unit_test(a_kernel_reads_its_output),
      cmocka_unit_test(svm_has_flags_too),
      cmocka_unit_test(to_write_a_component_is_no_read),
      cmocka_unit_test(an_image_lacks_a_row),
      cmocka_unit_test(a_map_of_an_image_lacks_a_column),
      cmocka_unit_test(a_wide_pixel_is_followed_word_by_word),
      cmocka_unit_test(a_write_beside_an_image),
      cmocka_unit_test(a_write_above_an_image),
      cmocka_unit_test(a_write_past_the_last_row_of_an_array),
      cmocka_unit_test(a_write_past_the_last_layer),
  };
  setenv("WEIR_CHECK", "all", 1);
  return cmocka_run_group_tests(tests, NULL, NULL);
}
