/* Runs each kernel of forms.inc at several group sizes, against the same text compiled as C. */
#include "support/support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

typedef uint8_t uchar;
typedef uint32_t uint4 __attribute__((vector_size(16), may_alias));
#define global
#define mul_hi(a, b) ((ulong)((__uint128_t)(a) * (b) >> 64))
#define constant static const
/* The host runs one work-item at a time. */
#define atomic_add(p, v) (*(p) += (v))
#define atomic_sub(p, v) (*(p) -= (v))
#define atomic_or(p, v) (*(p) |= (v))
#define atomic_max(p, v) (*(p) = *(p) > (v) ? *(p) : (v))
#define atomic_min(p, v) (*(p) = *(p) < (v) ? *(p) : (v))

enum {
  WORDS_PER_ITEM = 16,
  LOCAL_WORDS_PER_ITEM = 4,
  GROUPS = 3,
  MAX_SIZE = 128
};

#define PARAMETERS global const uint *in, global uint *out, uint total, uint one, uint five

struct form {
  const char *body;
  void (*run_group)(PARAMETERS, uint *t, uint size, uint first);
  bool is_alone; /* it runs in groups of one */
};

/* A body uses only some of what it is given. */
#define DEFINE(name, is_alone, text, ...)                                                          \
  static void name##_group(PARAMETERS, uint *t, uint size, uint first) {                           \
    (void)in, (void)out, (void)total, (void)one, (void)five, (void)t;                              \
    __VA_ARGS__                                                                                    \
  }                                                                                                \
  static struct form name = {text, name##_group, is_alone};
#define EACH_ITEM(...)                                                                             \
  for (uint l = 0, g = first; l < size; l++, g++) {                                                \
    __VA_ARGS__                                                                                    \
  }
/* The kernels get its text. */
#define STIR(x) (((x) ^ (x) >> 7) * 0x9E3779B1U + five)
#define MIX(x) (STIR(STIR(STIR(x))) / (1 + (x) % 1000) / (1 + (x) % 7) + STIR(x) / (five + (x) % 9))
#define TEXT(...) #__VA_ARGS__
#define TEXT_OF(...) TEXT(__VA_ARGS__)
#define LOCAL "local uint t[4 * 128];"
#define BARRIER "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);"
#define FLAT(name, ...) DEFINE(name, false, #__VA_ARGS__, EACH_ITEM(__VA_ARGS__))
#define ALONE(name, ...) DEFINE(name, true, LOCAL BARRIER #__VA_ARGS__, EACH_ITEM(__VA_ARGS__))
#define FORM(name, before, after)                                                                  \
  DEFINE(name, false, LOCAL #before BARRIER #after, EACH_ITEM(before) EACH_ITEM(after))
#define LOOP(name, before, header, body)                                                           \
  DEFINE(name, false, LOCAL #before "for" #header "{" BARRIER #body "}",                                  \
         EACH_ITEM(before) for header EACH_ITEM(body))
#include "forms.inc"
#undef ALONE
#undef FLAT
#undef FORM
#undef LOOP

/* Memory with unreadable pages around it, which touches the one before or the one after. */
struct fenced {
  char *mapping;
  size_t mapped;
  uint *words;
};

static struct fenced fence(size_t bytes, bool at_end) {
  size_t page = (size_t)sysconf(_SC_PAGESIZE);
  size_t inner = (bytes + page - 1) / page * page;
  struct fenced memory = {.mapped = inner + 2 * page};
  memory.mapping = mmap(NULL, memory.mapped, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  assert_true(memory.mapping != MAP_FAILED);
  assert_int_equal(mprotect(memory.mapping + page, inner, PROT_READ | PROT_WRITE), 0);
  memory.words = (uint *)(memory.mapping + page + (at_end ? inner - bytes : 0));
  return memory;
}

static cl_mem buffer_on(struct fenced memory, size_t bytes) {
  cl_int status = CL_SUCCESS;
  cl_mem buffer = clCreateBuffer(test_context(), CL_MEM_USE_HOST_PTR, bytes, memory.words, &status);
  assert_success(status);
  return buffer;
}

static void run_on_host(const struct form *form, const uint *in, uint *out, uint total, uint size) {
  uint t[LOCAL_WORDS_PER_ITEM * MAX_SIZE] = {0};
  for (uint first = 0; first < total; first += size)
    form->run_group(in, out, total, 1, 5, t, size, first);
}

static void check_size(const struct form *form, cl_kernel kernel, uint size, bool at_end) {
  uint total = GROUPS * size;
  size = form->is_alone ? 1 : size;
  size_t bytes = sizeof(uint) * WORDS_PER_ITEM * total;
  struct fenced in = fence(bytes, at_end);
  struct fenced out = fence(bytes, at_end);
  uint expected[WORDS_PER_ITEM * GROUPS * MAX_SIZE];
  for (uint i = 0; i < WORDS_PER_ITEM * total; i++) {
    in.words[i] = (i + 1) * 2654435761U >> 7;
    expected[i] = out.words[i] = ~i;
  }
  run_on_host(form, in.words, expected, total, size);

  cl_mem buffers[] = {buffer_on(in, bytes), buffer_on(out, bytes)};
  TEST_ARGUMENTS(kernel, TEST_BUFFER(buffers[0]), TEST_BUFFER(buffers[1]),
                 TEST_VALUE(cl_uint, total), TEST_VALUE(cl_uint, 1), TEST_VALUE(cl_uint, 5));
  test_launch(kernel, total, size);
  for (uint i = 0; i < WORDS_PER_ITEM * total; i++)
    if (out.words[i] != expected[i])
      fail_msg("in groups of %u, word %u is %#x, not %#x", size, i, out.words[i], expected[i]);
  assert_success(clReleaseMemObject(buffers[0]));
  assert_success(clReleaseMemObject(buffers[1]));
  munmap(in.mapping, in.mapped);
  munmap(out.mapping, out.mapped);
}

static void check_form(void **state) {
  /* The driver specialises a kernel for its first sizes, and runs the others on generic code. */
  static const uint sizes[] = {MAX_SIZE, 16, 40, 24, 96};
  const struct form *form = *state;
  char *source = NULL;
  assert_true(asprintf(&source,
                       "#define MIX(x) %s\n"
                       "kernel void test(global const uint *in, global uint *out, uint total,"
                       "                 uint one, uint five) {"
                       "  uint g = get_global_id(0), l = get_local_id(0), size = get_local_size(0);"
                       "  %s }",
                       TEXT_OF(MIX(x)), form->body) > 0);
  cl_kernel kernel = test_kernel(source, "-w");
  for (size_t i = 0; i < TEST_COUNT(sizes); i++) {
    check_size(form, kernel, sizes[i], false);
    check_size(form, kernel, sizes[i], true);
  }
  assert_success(clReleaseKernel(kernel));
  free(source);
}

int main(void) {
#define FLAT(form, ...) {.name = #form, .test_func = check_form, .initial_state = &(form)},
#define ALONE FLAT
#define FORM FLAT
#define LOOP FLAT
  const struct CMUnitTest tests[] = {
#include "forms.inc"
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
