/* cl_intel_unified_shared_memory, and the promises that a launch makes of pointer arguments. */
#include "api/extension.h"

#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

enum {
  ITEMS = 1000,
  BYTES = ITEMS * sizeof(cl_int)
};

static void *host_block(size_t bytes) {
  return CREATE(EXTENSION(clHostMemAllocINTEL), test_context(), NULL, bytes, 0);
}

static void *device_block(size_t bytes) {
  return CREATE(EXTENSION(clDeviceMemAllocINTEL), test_context(), test_device(), NULL, bytes, 0);
}

static void free_block(void *block) {
  assert_success(EXTENSION(clMemBlockingFreeINTEL)(test_context(), block));
}

static void set_pointer(cl_kernel kernel, cl_uint index, const void *pointer) {
  assert_success(EXTENSION(clSetKernelArgMemPointerINTEL)(kernel, index, pointer));
}

static void allow_indirect_access(cl_kernel kernel) {
  for (cl_uint name = CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL;
       name <= CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL; name++)
    assert_success(clSetKernelExecInfo(kernel, name, sizeof(cl_bool), &(cl_bool){CL_TRUE}));
}

#define assert_about(pointer, type, name, expected)                                                \
  assert_answer(type, expected, EXTENSION(clGetMemAllocInfoINTEL), test_context(), pointer,        \
                CL_MEM_ALLOC_##name##_INTEL)

static void expect_unknown(const void *pointer) {
  assert_about(pointer, cl_uint, TYPE, CL_MEM_TYPE_UNKNOWN_INTEL);
  assert_about(pointer, void *, BASE_PTR, NULL);
  assert_about(pointer, size_t, SIZE, 0);
}

TEST(the_device_has_every_capability) {
  for (cl_uint name = CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL;
       name <= CL_DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL; name++)
    assert_answer(cl_bitfield, 15, clGetDeviceInfo, test_device(), name);
}

TEST(a_pointer_tells_of_its_block) {
  const cl_mem_properties_intel placed[] = {CL_MEM_ALLOC_FLAGS_INTEL,
                                            CL_MEM_ALLOC_INITIAL_PLACEMENT_HOST_INTEL, 0};
  char *host = host_block(100);
  char *device = device_block(3 << 20);
  char *shared = CREATE(EXTENSION(clSharedMemAllocINTEL), test_context(), NULL, placed, 1, 4096);
  char *svm = not_null(clSVMAlloc(test_context(), 0, 100, 0));
  assert_int_equal((uintptr_t)host % 128 + (uintptr_t)shared % 4096, 0);
  assert_about(host + 99, cl_uint, TYPE, CL_MEM_TYPE_HOST_INTEL);
  assert_about(host + 99, void *, BASE_PTR, host);
  assert_about(host, void *, DEVICE, NULL);
  assert_about(device, cl_uint, TYPE, CL_MEM_TYPE_DEVICE_INTEL);
  assert_about(device + 5, size_t, SIZE, 3 << 20);
  assert_about(device, void *, DEVICE, test_device());
  assert_about(shared, cl_uint, TYPE, CL_MEM_TYPE_SHARED_INTEL);
  assert_about(shared, cl_bitfield, FLAGS, placed[1]);
  expect_unknown(host + 100);
  expect_unknown(placed);
  expect_unknown(svm);
  expect_unknown(NULL);

  assert_status(EXTENSION(clMemFreeINTEL)(test_context(), svm), CL_INVALID_VALUE);
  assert_status(EXTENSION(clMemFreeINTEL)(test_context(), host + 1), CL_INVALID_VALUE);
  clSVMFree(test_context(), host);
  clSVMFree(test_context(), svm);
  assert_success(EXTENSION(clMemFreeINTEL)(test_context(), host));
  assert_status(EXTENSION(clMemFreeINTEL)(test_context(), host), CL_INVALID_VALUE);
  expect_unknown(host);
  free_block(device);
  free_block(shared);
  free_block(NULL);
}

TEST(bad_allocations_are_refused) {
  cl_context context = test_context();
  const cl_mem_properties_intel lists[][5] = {
      {CL_MEM_ALLOC_SIZE_INTEL, 1},
      {CL_MEM_ALLOC_FLAGS_INTEL, 8},
      {CL_MEM_ALLOC_FLAGS_INTEL, 6},
      {CL_MEM_ALLOC_FLAGS_INTEL, 0, CL_MEM_ALLOC_FLAGS_INTEL, 0},
  };
  for (size_t index = 0; index < TEST_COUNT(lists); index++)
    assert_refused(CL_INVALID_PROPERTY, EXTENSION(clSharedMemAllocINTEL), context, NULL,
                   lists[index], 4, 0);
  const cl_mem_properties_intel placed[] = {CL_MEM_ALLOC_FLAGS_INTEL, 2, 0};
  assert_refused(CL_INVALID_PROPERTY, EXTENSION(clHostMemAllocINTEL), context, placed, 4, 0);
  assert_refused(CL_INVALID_CONTEXT, EXTENSION(clHostMemAllocINTEL), NULL, NULL, 4, 0);
  assert_refused(CL_INVALID_VALUE, EXTENSION(clHostMemAllocINTEL), context, NULL, 4, 24);
  assert_refused(CL_INVALID_BUFFER_SIZE, EXTENSION(clHostMemAllocINTEL), context, NULL, 0, 0);
  assert_refused(CL_INVALID_BUFFER_SIZE, EXTENSION(clHostMemAllocINTEL), context, NULL, SIZE_MAX,
                 0);
  assert_refused(CL_INVALID_DEVICE, EXTENSION(clDeviceMemAllocINTEL), context, NULL, NULL, 4, 0);
}

static void expect_type(cl_event event, cl_command_type type) {
  assert_success(clWaitForEvents(1, &event));
  assert_answer(cl_command_type, type, clGetEventInfo, event, CL_EVENT_COMMAND_TYPE);
  assert_success(clReleaseEvent(event));
}

TEST(fills_copies_and_hints) {
  cl_command_queue queue = test_queue();
  cl_int *block = device_block(BYTES);
  cl_int result[ITEMS];
  cl_event event = NULL;
  assert_success(
      EXTENSION(clEnqueueMemFillINTEL)(queue, block, (cl_int[]){3, 4}, 8, BYTES, 0, NULL, &event));
  expect_type(event, CL_COMMAND_MEMFILL_INTEL);
  assert_success(EXTENSION(clEnqueueMemsetINTEL)(queue, block + 1, 0x301, 4, NO_EVENTS));
  assert_success(EXTENSION(clEnqueueMigrateMemINTEL)(queue, block, BYTES, 0, 0, NULL, &event));
  expect_type(event, CL_COMMAND_MIGRATEMEM_INTEL);
  assert_success(EXTENSION(clEnqueueMemAdviseINTEL)(queue, block, BYTES, 0, 0, NULL, &event));
  expect_type(event, CL_COMMAND_MEMADVISE_INTEL);
  assert_success(
      EXTENSION(clEnqueueMemcpyINTEL)(queue, CL_TRUE, result, block, BYTES, 0, NULL, &event));
  for (int item = 0; item < ITEMS; item++)
    assert_int_equal(result[item], item == 1 ? 0x01010101 : 3 + item % 2);
  expect_type(event, CL_COMMAND_MEMCPY_INTEL);

  assert_status(EXTENSION(clEnqueueMemcpyINTEL)(queue, 0, block, block + 1, 8, NO_EVENTS),
                CL_MEM_COPY_OVERLAP);
  assert_status(EXTENSION(clEnqueueMemcpyINTEL)(queue, 0, block + 1, result, BYTES, NO_EVENTS),
                CL_INVALID_VALUE);
  assert_status(EXTENSION(clEnqueueMemFillINTEL)(queue, block + 1, result, 8, 8, NO_EVENTS),
                CL_INVALID_VALUE);
  assert_status(EXTENSION(clEnqueueMemAdviseINTEL)(queue, block, 4, 9, NO_EVENTS),
                CL_INVALID_VALUE);
  free_block(block);
}

/* `last` is given as the end of its block, and reaches back into what `out` points to. */
TEST(a_kernel_follows_pointers_and_ends) {
  cl_kernel kernel =
      test_kernel("typedef struct { global int *next; } node;\n"
                  "kernel void test(global int *out, global node *n, global int *end, int size) {\n"
                  "  int i = get_global_id(0);\n"
                  "  out[i] = 1;\n"
                  "  end[i - size] += n->next[i];\n"
                  "  out[i] *= 2;\n"
                  "}\n",
                  "-cl-std=CL3.0");
  cl_int *out = host_block(BYTES);
  cl_int *next = host_block(BYTES);
  cl_int **node = (cl_int **)host_block(sizeof *node);
  *node = next;
  for (int item = 0; item < ITEMS; item++)
    next[item] = item;
  set_pointer(kernel, 0, out);
  set_pointer(kernel, 1, (void *)node);
  set_pointer(kernel, 2, out + ITEMS);
  assert_success(clSetKernelArg(kernel, 3, sizeof(cl_int), &(cl_int){ITEMS}));
  assert_status(EXTENSION(clSetKernelArgMemPointerINTEL)(kernel, 3, out), CL_INVALID_ARG_VALUE);
  assert_success(
      clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL, sizeof next, (void *)&next));
  test_launch(kernel, ITEMS, 0);
  for (int item = 0; item < ITEMS; item++)
    assert_int_equal(out[item], 2 * (item + 1));
  free_block(out);
  free_block(next);
  free_block((void *)node);
  assert_success(clReleaseKernel(kernel));
}

/* Each variant is a shared object of its own. */
static int count_mappings(void) {
  FILE *maps = not_null(fopen("/proc/self/maps", "re"));
  int count = 0;
  for (char line[4096]; fgets(line, sizeof line, maps);)
    count += strstr(line, " r-xp ") != NULL;
  fclose(maps);
  return count;
}

TEST(blocks_run_the_code_of_buffers) {
  cl_kernel kernel = test_kernel("kernel void test(global int *out, global int *in, int shift) {\n"
                                 "  int i = get_global_id(0) + shift;\n"
                                 "  out[i] = in[i] + 1;\n"
                                 "}\n",
                                 NULL);
  cl_mem buffers[] = {test_buffer(BYTES, NULL), test_buffer(BYTES, NULL)};
  TEST_ARGUMENTS(kernel, TEST_BUFFER(buffers[0]), TEST_BUFFER(buffers[1]), TEST_VALUE(cl_int, 0));
  test_launch(kernel, ITEMS, 0);
  int before = count_mappings();
  cl_int *out = host_block(BYTES);
  cl_int *in = not_null(clSVMAlloc(test_context(), CL_MEM_SVM_FINE_GRAIN_BUFFER, BYTES, 0));
  for (int item = 0; item < ITEMS; item++)
    in[item] = item;
  set_pointer(kernel, 0, out + 500);
  assert_success(clSetKernelArgSVMPointer(kernel, 1, in + 500));
  assert_success(clSetKernelArg(kernel, 2, sizeof(cl_int), &(cl_int){-500}));
  allow_indirect_access(kernel);
  test_launch(kernel, ITEMS, 0);
  for (int item = 0; item < ITEMS; item++)
    assert_int_equal(out[item], item + 1);
  assert_int_equal(count_mappings(), before);

  static cl_int system_memory[ITEMS];
  set_pointer(kernel, 0, system_memory + 500);
  test_launch(kernel, ITEMS, 0);
  assert_memory_equal(system_memory, out, BYTES);
  assert_true(count_mappings() > before);
  free_block(out);
  clSVMFree(test_context(), in);
  assert_success(clReleaseMemObject(buffers[0]) | clReleaseMemObject(buffers[1]));
  assert_success(clReleaseKernel(kernel));
}

/* Only the pages that are touched take memory. */
TEST(an_index_wraps_round_in_a_large_block) {
  const size_t bytes = ((size_t)1 << 32) + 64;
  char *block = EXTENSION(clHostMemAllocINTEL)(test_context(), NULL, bytes, 0, NULL);
  if (!block)
    skip();
  cl_kernel kernel = test_kernel("kernel void test(global char *out, uint first) {\n"
                                 "  out[first + (uint)get_global_id(0)] = 7;\n"
                                 "}\n",
                                 NULL);
  set_pointer(kernel, 0, block);
  assert_success(clSetKernelArg(kernel, 1, sizeof(cl_uint), &(cl_uint){UINT32_MAX - 4}));
  test_launch(kernel, 64, 64);
  for (cl_uint item = 0; item < 64; item++)
    assert_int_equal(block[(cl_uint)(UINT32_MAX - 4 + item)], 7);
  free_block(block);
  assert_success(clReleaseKernel(kernel));
}

static void *open_gate_later(void *gate) {
  usleep(20000);
  assert_success(clSetUserEventStatus(gate, CL_COMPLETE));
  return NULL;
}

TEST(a_blocking_free_waits_for_its_users_alone) {
  cl_kernel kernel = test_kernel("kernel void test(global int *out, ulong in) {\n"
                                 "  *out = *(global int *)in;\n"
                                 "}\n",
                                 NULL);
  cl_command_queue queue = new_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  for (int is_indirect = 0; is_indirect < 2; is_indirect++) {
    cl_int *used = host_block(4 << 20);
    cl_int *unused = host_block(BYTES);
    cl_int *out = host_block(BYTES);
    cl_event gate = CREATE(clCreateUserEvent, test_context());
    used[9] = 42;
    *out = 0;
    if (is_indirect) {
      free_block(unused);
      set_pointer(kernel, 0, out);
      assert_success(clSetKernelArg(kernel, 1, sizeof(cl_ulong), &(cl_ulong){(uintptr_t)&used[9]}));
      allow_indirect_access(kernel);
      assert_success(
          clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){1}, NULL, 1, &gate, NULL));
    } else {
      assert_success(EXTENSION(clEnqueueMemcpyINTEL)(queue, 0, out, &used[9], 4, 1, &gate, NULL));
      free_block(unused);
    }
    pthread_t opener;
    assert_int_equal(pthread_create(&opener, NULL, open_gate_later, gate), 0);
    free_block(used);
    assert_int_equal(*out, 42);
    pthread_join(opener, NULL);
    free_block(out);
    assert_success(clReleaseEvent(gate));
  }
  assert_success(clReleaseCommandQueue(queue));
  assert_success(clReleaseKernel(kernel));
}

static void free_staging(cl_event event, cl_int status, void *block) {
  assert_int_equal(status, CL_COMPLETE);
  free_block(block);
  assert_success(clReleaseEvent(event));
}

/* As DPC++ fills with a pattern of an odd size. The last copy needs the host to go on. */
TEST(a_callback_frees_without_waiting) {
  cl_int *staging = host_block(BYTES);
  cl_int first = 0;
  cl_int second = 0;
  *staging = 42;
  cl_event gates[] = {CREATE(clCreateUserEvent, test_context()),
                      CREATE(clCreateUserEvent, test_context())};
  cl_event copied = NULL;
  assert_success(
      EXTENSION(clEnqueueMemcpyINTEL)(test_queue(), 0, &first, staging, 4, 1, gates, &copied));
  assert_success(
      EXTENSION(clEnqueueMemcpyINTEL)(test_queue(), 0, &second, staging, 4, 1, gates + 1, NULL));
  assert_success(clSetEventCallback(copied, CL_COMPLETE, free_staging, staging));
  for (int index = 0; index < 2; index++)
    assert_success(clSetUserEventStatus(gates[index], CL_COMPLETE) | clReleaseEvent(gates[index]));
  assert_success(clFinish(test_queue()));
  assert_int_equal(first, 42);
  assert_int_equal(second, 42);
  expect_unknown(staging);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_device_has_every_capability),
      cmocka_unit_test(a_pointer_tells_of_its_block),
      cmocka_unit_test(bad_allocations_are_refused),
      cmocka_unit_test(fills_copies_and_hints),
      cmocka_unit_test(a_kernel_follows_pointers_and_ends),
      cmocka_unit_test(blocks_run_the_code_of_buffers),
      cmocka_unit_test(an_index_wraps_round_in_a_large_block),
      cmocka_unit_test(a_blocking_free_waits_for_its_users_alone),
      cmocka_unit_test(a_callback_frees_without_waiting),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
