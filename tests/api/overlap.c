/* A launch whose buffers are disjoint gets code that keeps `out[i] += a[j]` in a register. These
 * tests launch one kernel on memory that overlaps, before and after memory that does not. */
#include "api/common.h"

enum {
  ITEMS = 48,
  ROW = 64,
  WORDS = ITEMS * ROW,
  /* A sub-buffer may start this many words into its parent. */
  ALIGNED = 32,
  ARENA_WORDS = 2 * WORDS + ALIGNED,
  ARENA_BYTES = ARENA_WORDS * sizeof(cl_uint),
};

/* Each work-item reads its own row twice, so it meets its own sum wherever that lies in the row,
 * and there is no race if `out` starts within a's first row. */
static const char SOURCE[] =
    "#define SUM(out) \\\n"
    "  for (uint j = 0, i = get_global_id(0) * n; j < 2 * n; j++) (out)[i] += a[i + j % n] ^ j;\n"
    "kernel void direct(global uint *out, global const uint *a, uint n) { SUM(out) }\n"
    "typedef struct { global uint *out; } holder;\n"
    "kernel void loaded(global holder *h, global const uint *a, uint n) {\n"
    "  global uint *out = h->out;\n"
    "  SUM(out)\n"
    "}\n";

/* Where the two arguments start in the arena, in words. */
struct layout {
  size_t out, a;
  unsigned items;
};

static const struct layout layouts[] = {
    {WORDS + ALIGNED, 0, ITEMS}, /* apart */
    {0, 0, ITEMS},               /* the same */
    {WORDS, 0, ITEMS},           /* touching */
    {ALIGNED, 0, ITEMS},         /* shifted */
    {0, WORDS, ITEMS},           /* touching, the other way round */
    {ROW - 1, 0, 1},             /* with one word in common */
    {ROW, 0, 1},                 /* with none */
};

static cl_kernel direct, loaded;

static void fill(cl_uint *arena) {
  for (cl_uint i = 0; i < ARENA_WORDS; i++)
    arena[i] = (i + 1) * 2654435761U >> 7;
}

static size_t bytes_of(const struct layout *layout) {
  return sizeof(cl_uint) * layout->items * ROW;
}

static void launch(cl_kernel kernel, const struct layout *layout) {
  assert_success(clSetKernelArg(kernel, 2, sizeof(cl_uint), &(cl_uint){ROW}));
  test_launch(kernel, layout->items, 0);
}

static void check(const cl_uint *arena, const struct layout *layout) {
  static cl_uint expected[ARENA_WORDS];
  fill(expected);
  for (size_t i = 0; i < (size_t)layout->items * ROW; i += ROW)
    for (cl_uint j = 0; j < 2 * ROW; j++)
      expected[layout->out + i] += expected[layout->a + i + j % ROW] ^ j;
  for (size_t i = 0; i < ARENA_WORDS; i++)
    if (arena[i] != expected[i])
      fail_msg("with out at %zu and a at %zu, word %zu is %#x, not %#x", layout->out, layout->a, i,
               arena[i], expected[i]);
}

static void launch_and_release(cl_mem out, cl_mem a, const struct layout *layout) {
  TEST_ARGUMENTS(direct, TEST_BUFFER(out), TEST_BUFFER(a));
  launch(direct, layout);
  assert_success(clReleaseMemObject(out));
  assert_success(clReleaseMemObject(a));
}

static cl_mem part_of(cl_mem whole, size_t first, const struct layout *layout) {
  cl_buffer_region region = {first * sizeof(cl_uint), bytes_of(layout)};
  return CREATE(clCreateSubBuffer, whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region);
}

static cl_mem buffer_on(cl_uint *words, const struct layout *layout) {
  return CREATE(clCreateBuffer, test_context(), CL_MEM_USE_HOST_PTR, bytes_of(layout), words);
}

static cl_uint *shared_arena(void) {
  return not_null(clSVMAlloc(test_context(), CL_MEM_SVM_FINE_GRAIN_BUFFER, ARENA_BYTES, 0));
}

/* Only the second argument changes from one launch to the next. */
TEST(one_buffer_twice) {
  static cl_uint arena[ARENA_WORDS];
  cl_mem out = test_buffer(ARENA_BYTES, NULL);
  fill(arena);
  cl_mem other = test_buffer(sizeof(cl_uint) * WORDS, arena + WORDS);
  TEST_ARGUMENTS(direct, TEST_BUFFER(out));
  for (size_t round = 0; round < 4; round++) {
    struct layout layout = {0, round % 2 ? 0 : WORDS, ITEMS};
    fill(arena);
    assert_success(clEnqueueWriteBuffer(test_queue(), out, true, 0, ARENA_BYTES, arena, NO_EVENTS));
    assert_success(clSetKernelArg(direct, 1, sizeof(cl_mem), (void *)(layout.a ? &other : &out)));
    launch(direct, &layout);
    test_read(out, arena, ARENA_BYTES);
    check(arena, &layout);
  }
  assert_success(clReleaseMemObject(out));
  assert_success(clReleaseMemObject(other));
}

static void run_sub_buffers(bool reads_the_parent) {
  static cl_uint arena[ARENA_WORDS];
  for (const struct layout *at = layouts; at < layouts + TEST_COUNT(layouts); at++) {
    if (at->out % ALIGNED || (reads_the_parent && at->a))
      continue;
    fill(arena);
    cl_mem whole = test_buffer(ARENA_BYTES, arena);
    if (reads_the_parent)
      assert_success(clRetainMemObject(whole));
    launch_and_release(part_of(whole, at->out, at),
                       reads_the_parent ? whole : part_of(whole, at->a, at), at);
    test_read(whole, arena, ARENA_BYTES);
    check(arena, at);
    assert_success(clReleaseMemObject(whole));
  }
}

TEST(two_sub_buffers) {
  run_sub_buffers(false);
}

TEST(a_sub_buffer_and_its_parent) {
  run_sub_buffers(true);
}

TEST(buffers_on_host_pointers) {
  static _Alignas(128) cl_uint arena[ARENA_WORDS];
  for (const struct layout *at = layouts; at < layouts + TEST_COUNT(layouts); at++) {
    fill(arena);
    launch_and_release(buffer_on(arena + at->out, at), buffer_on(arena + at->a, at), at);
    check(arena, at);
  }
}

static void run_on_pointers(cl_uint *arena) {
  for (const struct layout *at = layouts; at < layouts + TEST_COUNT(layouts); at++) {
    fill(arena);
    assert_success(clSetKernelArgSVMPointer(direct, 0, arena + at->out));
    assert_success(clSetKernelArgSVMPointer(direct, 1, arena + at->a));
    launch(direct, at);
    check(arena, at);
  }
}

TEST(pointers_into_one_svm_block) {
  cl_uint *arena = shared_arena();
  run_on_pointers(arena);
  clSVMFree(test_context(), arena);
}

TEST(pointers_into_system_memory) {
  static cl_uint arena[ARENA_WORDS];
  run_on_pointers(arena);
}

TEST(a_buffer_on_an_svm_block_and_a_pointer_into_it) {
  cl_uint *arena = shared_arena();
  for (const struct layout *at = layouts; at < layouts + TEST_COUNT(layouts); at++) {
    fill(arena);
    cl_mem a = buffer_on(arena + at->a, at);
    assert_success(clSetKernelArgSVMPointer(direct, 0, arena + at->out));
    assert_success(clSetKernelArg(direct, 1, sizeof(cl_mem), (void *)&a));
    launch(direct, at);
    check(arena, at);
    assert_success(clReleaseMemObject(a));
  }
  clSVMFree(test_context(), arena);
}

/* The arguments are disjoint, but that says nothing of a pointer that the kernel loads. */
TEST(a_loaded_pointer_into_an_argument) {
  cl_uint *arena = shared_arena();
  for (const struct layout *at = layouts; at < layouts + TEST_COUNT(layouts); at++) {
    fill(arena);
    cl_uint *out = arena + at->out;
    cl_mem holder = test_buffer(sizeof out, (void *)&out);
    TEST_ARGUMENTS(loaded, TEST_BUFFER(holder));
    assert_success(clSetKernelArgSVMPointer(loaded, 1, arena + at->a));
    launch(loaded, at);
    check(arena, at);
    assert_success(clReleaseMemObject(holder));
  }
  clSVMFree(test_context(), arena);
}

static int build_kernels(void **state __attribute__((unused))) {
  cl_program program = test_program(SOURCE, "-cl-std=CL3.0");
  direct = test_kernel_of(program, "direct");
  loaded = test_kernel_of(program, "loaded");
  return clReleaseProgram(program);
}

static int release_kernels(void **state __attribute__((unused))) {
  return clReleaseKernel(direct) || clReleaseKernel(loaded);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(one_buffer_twice),
      cmocka_unit_test(two_sub_buffers),
      cmocka_unit_test(a_sub_buffer_and_its_parent),
      cmocka_unit_test(buffers_on_host_pointers),
      cmocka_unit_test(pointers_into_one_svm_block),
      cmocka_unit_test(pointers_into_system_memory),
      cmocka_unit_test(a_buffer_on_an_svm_block_and_a_pointer_into_it),
      cmocka_unit_test(a_loaded_pointer_into_an_argument),
  };
  return cmocka_run_group_tests(tests, build_kernels, release_kernels);
}
