/* Buffers, sub-buffers, transfers, mapping and SVM. */
#include "api/common.h"

enum {
  LARGE = (5 << 20) + 12
};

static unsigned char *counting_bytes(size_t size) {
  unsigned char *bytes = not_null(malloc(size));
  for (size_t index = 0; index < size; index++)
    bytes[index] = (unsigned char)(index % 251);
  return bytes;
}

static cl_mem part_of(cl_mem buffer, size_t origin, size_t size) {
  cl_buffer_region region = {origin, size};
  return CREATE(clCreateSubBuffer, buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &region);
}

TEST(creation_is_checked) {
  int word = 0;
  cl_context context = test_context();
  assert_refused(CL_INVALID_BUFFER_SIZE, clCreateBuffer, context, 0, 0, NULL);
  assert_refused(CL_INVALID_BUFFER_SIZE, clCreateBuffer, context, 0, SIZE_MAX, NULL);
  assert_refused(CL_INVALID_HOST_PTR, clCreateBuffer, context, 0, 4, &word);
  assert_refused(CL_INVALID_HOST_PTR, clCreateBuffer, context, CL_MEM_USE_HOST_PTR, 4, NULL);
  assert_refused(CL_INVALID_VALUE, clCreateBuffer, context, CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, 4,
                 NULL);
}

TEST(a_small_new_buffer_holds_zeros) {
  static const char zeros[4000];
  char got[sizeof zeros];
  for (int round = 0; round < 20; round++) {
    assert_success(clReleaseMemObject(test_buffer(sizeof got, NULL)));
    cl_mem buffer = CREATE(clCreateBuffer, test_context(), 0, sizeof got, NULL);
    test_read(buffer, got, sizeof got);
    assert_memory_equal(got, zeros, sizeof got);
    assert_success(clReleaseMemObject(buffer));
  }
}

TEST(a_large_copy_moves_exactly_its_range) {
  unsigned char *sent = counting_bytes(LARGE);
  unsigned char *got = not_null(malloc(LARGE));
  cl_mem from = test_buffer(LARGE, sent);
  cl_mem to = test_buffer(LARGE, NULL);
  assert_success(clEnqueueCopyBuffer(test_queue(), from, to, 5, 1, LARGE - 5, NO_EVENTS));
  test_read(to, got, LARGE);
  assert_int_equal(got[0], TEST_UNWRITTEN);
  assert_memory_equal(got + 1, sent + 5, LARGE - 5);
  assert_int_equal(got[LARGE - 4], TEST_UNWRITTEN);
  assert_success(clReleaseMemObject(from));
  assert_success(clReleaseMemObject(to));
  free(sent);
  free(got);
}

TEST(a_large_fill_repeats_patterns_of_every_size) {
  enum {
    SIZE = 3 * 65536 + 128
  };
  unsigned char *pattern = counting_bytes(128);
  unsigned char *got = not_null(malloc(SIZE + 256));
  cl_mem buffer = test_buffer(SIZE + 256, NULL);
  for (size_t bytes = 1; bytes <= 128; bytes *= 2) {
    assert_success(clEnqueueFillBuffer(test_queue(), buffer, pattern, bytes, 128, SIZE, NO_EVENTS));
    test_read(buffer, got, SIZE + 256);
    for (size_t at = 0; at < SIZE + 256; at++)
      assert_int_equal(got[at], at < 128 || at >= SIZE + 128 ? TEST_UNWRITTEN : at % bytes);
  }
  assert_status(clEnqueueFillBuffer(test_queue(), buffer, pattern, 3, 0, 6, NO_EVENTS),
                CL_INVALID_VALUE);
  assert_success(clReleaseMemObject(buffer));
  free(pattern);
  free(got);
}

TEST(a_range_past_the_end_is_an_error_even_if_it_wraps) {
  char bytes[16];
  cl_mem buffer = test_buffer(sizeof bytes, NULL);
  assert_status(clEnqueueReadBuffer(test_queue(), buffer, CL_TRUE, 1, 16, bytes, NO_EVENTS),
                CL_INVALID_VALUE);
  assert_status(clEnqueueWriteBuffer(test_queue(), buffer, CL_TRUE, SIZE_MAX, 2, bytes, NO_EVENTS),
                CL_INVALID_VALUE);
  const size_t far[] = {0, SIZE_MAX / 4 + 1, 0};
  const size_t zero[] = {0, 0, 0};
  const size_t region[] = {4, 1, 1};
  assert_status(clEnqueueReadBufferRect(test_queue(), buffer, CL_TRUE, far, zero, region, 4, 0, 0,
                                        0, bytes, NO_EVENTS),
                CL_INVALID_VALUE);
  assert_success(clReleaseMemObject(buffer));
}

TEST(a_rect_follows_its_pitches) {
  unsigned char *sent = counting_bytes(200);
  cl_mem buffer = test_buffer(200, sent);
  unsigned char got[8];
  const size_t origin[] = {1, 2, 1};
  const size_t zero[] = {0, 0, 0};
  const size_t region[] = {2, 2, 2};
  assert_success(clEnqueueReadBufferRect(test_queue(), buffer, CL_TRUE, origin, zero, region, 10,
                                         50, 0, 0, got, NO_EVENTS));
  const unsigned char expected[] = {71, 72, 81, 82, 121, 122, 131, 132};
  assert_memory_equal(got, expected, sizeof got);
  assert_success(clReleaseMemObject(buffer));
  free(sent);
}

TEST(only_copies_that_share_a_byte_overlap) {
  cl_mem buffer = test_buffer(1024, NULL);
  cl_mem part = part_of(buffer, 128, 256);
  cl_command_queue queue = test_queue();
  assert_status(clEnqueueCopyBuffer(queue, buffer, part, 0, 0, 129, NO_EVENTS),
                CL_MEM_COPY_OVERLAP);
  assert_success(clEnqueueCopyBuffer(queue, buffer, part, 0, 0, 128, NO_EVENTS));
  const size_t left[] = {0, 0, 0};
  const size_t beside[] = {4, 1, 0};
  const size_t across[] = {3, 7, 0};
  const size_t region[] = {4, 8, 1};
  assert_success(
      clEnqueueCopyBufferRect(queue, buffer, buffer, left, beside, region, 8, 0, 8, 0, NO_EVENTS));
  assert_status(
      clEnqueueCopyBufferRect(queue, buffer, buffer, left, across, region, 8, 0, 8, 0, NO_EVENTS),
      CL_MEM_COPY_OVERLAP);
  assert_success(clReleaseMemObject(part));
  assert_success(clReleaseMemObject(buffer));
}

static void count_call(cl_mem memory, void *calls) {
  (void)memory;
  ++*(int *)calls;
}

TEST(a_sub_buffer_views_its_parent_and_keeps_it) {
  int calls = 0;
  unsigned char *sent = counting_bytes(512);
  cl_mem buffer = test_buffer(512, sent);
  assert_success(clSetMemObjectDestructorCallback(buffer, count_call, &calls));
  assert_refused(CL_MISALIGNED_SUB_BUFFER_OFFSET, clCreateSubBuffer, buffer, 0,
                 CL_BUFFER_CREATE_TYPE_REGION, (&(cl_buffer_region){4, 4}));
  cl_mem part = part_of(buffer, 128, 64);
  assert_success(clReleaseMemObject(buffer));
  unsigned char got[64];
  test_read(part, got, sizeof got);
  assert_memory_equal(got, sent + 128, sizeof got);
  assert_int_equal(calls, 0);
  assert_success(clReleaseMemObject(part));
  assert_int_equal(calls, 1);
  free(sent);
}

TEST(mapping_gives_the_host_pointer_itself) {
  char bytes[64];
  cl_mem buffer = CREATE(clCreateBuffer, test_context(),
                         CL_MEM_USE_HOST_PTR | CL_MEM_HOST_READ_ONLY, sizeof bytes, bytes);
  cl_command_queue queue = test_queue();
  assert_refused(CL_INVALID_OPERATION, clEnqueueMapBuffer, queue, buffer, CL_TRUE, CL_MAP_WRITE, 0,
                 8, NO_EVENTS);
  void *mapped = CREATE(clEnqueueMapBuffer, queue, buffer, CL_TRUE, CL_MAP_READ, 8, 8, NO_EVENTS);
  assert_ptr_equal(mapped, bytes + 8);
  assert_answer(cl_uint, 1, clGetMemObjectInfo, buffer, CL_MEM_MAP_COUNT);
  assert_status(clEnqueueUnmapMemObject(queue, buffer, bytes, NO_EVENTS), CL_INVALID_VALUE);
  assert_success(clEnqueueUnmapMemObject(queue, buffer, mapped, NO_EVENTS));
  assert_status(clEnqueueUnmapMemObject(queue, buffer, mapped, NO_EVENTS), CL_INVALID_VALUE);
  assert_success(clReleaseMemObject(buffer));
}

/* malloc and numpy align to 16 bytes, whatever vector type a kernel reads their memory as. */
TEST(a_host_pointer_needs_no_more_alignment_than_malloc_gives) {
  enum {
    COUNT = 64 * 16
  };
  static _Alignas(128) float memory[4 + COUNT];
  float *values = memory + 4;
  for (int index = 0; index < COUNT; index++)
    values[index] = (float)index;
  cl_mem buffer =
      CREATE(clCreateBuffer, test_context(), CL_MEM_USE_HOST_PTR, COUNT * sizeof *values, values);
  cl_kernel kernel =
      test_kernel("kernel void test(global float16 *data) { data[get_global_id(0)] *= 2; }", "");
  TEST_ARGUMENTS(kernel, TEST_BUFFER(buffer));
  test_launch(kernel, COUNT / 16, 1);
  test_launch(kernel, COUNT / 16, 32);
  for (int index = 0; index < COUNT; index++)
    assert_int_equal(values[index], 4 * index);
  assert_success(clReleaseKernel(kernel));
  assert_success(clReleaseMemObject(buffer));
}

TEST(large_buffers_start_on_pages_of_different_colours) {
  cl_mem buffers[2];
  uintptr_t starts[2];
  for (int index = 0; index < 2; index++) {
    buffers[index] = CREATE(clCreateBuffer, test_context(), 0, 8 << 20, NULL);
    starts[index] = (uintptr_t)CREATE(clEnqueueMapBuffer, test_queue(), buffers[index], CL_TRUE,
                                      CL_MAP_READ, 0, 1, NO_EVENTS);
    assert_int_equal(starts[index] % 4096, 0);
  }
  assert_int_not_equal(starts[0] % 65536, starts[1] % 65536);
  assert_success(clReleaseMemObject(buffers[0]));
  assert_success(clReleaseMemObject(buffers[1]));
}

TEST(svm_blocks_know_their_ends) {
  cl_context context = test_context();
  assert_null(clSVMAlloc(context, CL_MEM_SVM_ATOMICS, 64, 0));
  assert_null(clSVMAlloc(context, 0, 64, 3));
  char *block = not_null(clSVMAlloc(context, CL_MEM_SVM_FINE_GRAIN_BUFFER, 64, 1024));
  assert_int_equal((uintptr_t)block % 1024, 0);
  assert_success(clEnqueueSVMMemFill(test_queue(), block, "ab", 2, 64, NO_EVENTS));
  char got[65] = {0};
  assert_status(clEnqueueSVMMemcpy(test_queue(), CL_TRUE, got, block + 61, 4, NO_EVENTS),
                CL_INVALID_VALUE);
  assert_success(clEnqueueSVMMemcpy(test_queue(), CL_TRUE, got, block + 61, 3, NO_EVENTS));
  assert_string_equal(got, "bab");
  assert_refused(CL_INVALID_BUFFER_SIZE, clCreateBuffer, context, CL_MEM_USE_HOST_PTR, 65, block);
  cl_mem buffer = CREATE(clCreateBuffer, context, CL_MEM_USE_HOST_PTR, 64, block);
  assert_answer(cl_bool, CL_TRUE, clGetMemObjectInfo, buffer, CL_MEM_USES_SVM_POINTER);
  assert_success(clReleaseMemObject(buffer));
  assert_success(clEnqueueSVMFree(test_queue(), 1, &(void *){block}, NULL, NULL, NO_EVENTS));
  assert_success(clFinish(test_queue()));
}

TEST(a_kernel_follows_pointers_through_ordinary_memory) {
  struct node {
    struct node *next;
    cl_long value;
  } last = {NULL, 5}, first = {&last, 37};
  cl_kernel kernel = test_kernel("struct node { global struct node *next; long value; };\n"
                                 "kernel void test(global struct node *list) {\n"
                                 "  list->value += list->next->value;\n"
                                 "}\n",
                                 "-cl-std=CL3.0");
  assert_success(clSetKernelArgSVMPointer(kernel, 0, &first));
  test_launch(kernel, 1, 1);
  assert_int_equal(first.value, 42);
  assert_success(clReleaseKernel(kernel));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(creation_is_checked),
      cmocka_unit_test(a_small_new_buffer_holds_zeros),
      cmocka_unit_test(a_large_copy_moves_exactly_its_range),
      cmocka_unit_test(a_large_fill_repeats_patterns_of_every_size),
      cmocka_unit_test(a_range_past_the_end_is_an_error_even_if_it_wraps),
      cmocka_unit_test(a_rect_follows_its_pitches),
      cmocka_unit_test(only_copies_that_share_a_byte_overlap),
      cmocka_unit_test(a_sub_buffer_views_its_parent_and_keeps_it),
      cmocka_unit_test(mapping_gives_the_host_pointer_itself),
      cmocka_unit_test(a_host_pointer_needs_no_more_alignment_than_malloc_gives),
      cmocka_unit_test(large_buffers_start_on_pages_of_different_colours),
      cmocka_unit_test(svm_blocks_know_their_ends),
      cmocka_unit_test(a_kernel_follows_pointers_through_ordinary_memory),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
