/* Atomic sums of floats, as programs spell them with a compare-and-swap. The amounts are small
 * whole numbers, so every order gives the same sum. */
#include "support/support.h"

#include <stdio.h>

enum {
  ITEMS = 1000,
  BINS = 7
};

static const char SOURCE[] =
    "#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable\n"
    "#define SWAP(p, old, new) atom_cmpxchg((volatile SPACE BITS *)(p), old, new)\n"
    "#define PASTE(a, b) a##b\n"
    "#define ATOMIC(type) PASTE(atomic_, type)\n"
    "#define AS(type, x) PASTE(as_, type)(x)\n"
    "REAL reloads(volatile SPACE REAL *p, REAL v) {\n"
    "  REAL old;\n"
    "  do old = *p; while (SWAP(p, AS(BITS, old), AS(BITS, old + v)) != AS(BITS, old));\n"
    "  return old;\n"
    "}\n"
    "REAL carries(volatile SPACE REAL *p, REAL v) {\n"
    "  union { BITS u; REAL f; } next, expected, found = {.f = *p};\n"
    "  do {\n"
    "    expected.f = found.f, next.f = v + expected.f;\n"
    "    found.u = SWAP(p, expected.u, next.u);\n"
    "  } while (found.u != expected.u);\n"
    "  return next.f - v;\n"
    "}\n"
    "REAL guesses(volatile SPACE REAL *p, REAL v) {\n"
    "  BITS old = 0, expected;\n"
    "  do expected = old, old = SWAP(p, old, AS(BITS, AS(REAL, old) - -v));\n"
    "  while (old != expected);\n"
    "  return AS(REAL, old);\n"
    "}\n"
    /* The amount depends on the old value, so this is no sum. */
    "REAL corrects(volatile SPACE REAL *p, REAL v) {\n"
    "  REAL old;\n"
    "  do old = *p;\n"
    "  while (SWAP(p, AS(BITS, old), AS(BITS, old + (old < 0 ? 0 : v))) != AS(BITS, old));\n"
    "  return old;\n"
    "}\n"
    "kernel void test(global REAL *bins, global REAL *olds, int count) {\n"
    "  local REAL own[7];\n"
    "  int id = get_global_id(0), me = get_local_id(0);\n"
    "  if (me < 7) own[me] = 0;\n"
    "  barrier(CLK_LOCAL_MEM_FENCE);\n"
    "  if (id % 5 && id < count) KEEP ADD(TABLE + BIN, 1 + id % 3);\n"
    "  barrier(CLK_LOCAL_MEM_FENCE);\n"
    "  if (me < 7) atomic_fetch_add((global ATOMIC(REAL) *)bins + me, own[me]);\n"
    "}\n";

struct form {
  const char *function;
  bool is_local, is_double, has_one_bin, keeps_old;
};

static double element(const void *array, bool is_double, int index) {
  return is_double ? ((const double *)array)[index] : ((const float *)array)[index];
}

/* Each work-item must have found what the one before it left. */
static void check_order(const void *olds, struct form form, const double totals[BINS]) {
  for (int bin = 0; bin < BINS; bin++) {
    for (double sum = 0; sum < totals[bin];) {
      int id = 0;
      while (id < ITEMS && !(id % 5 && (form.has_one_bin ? 0 : id * id % BINS) == bin &&
                             element(olds, form.is_double, id) == sum))
        id++;
      assert_in_range(id, 0, ITEMS - 1);
      sum += 1 + id % 3;
    }
  }
}

static void check(struct form form) {
  char options[256];
  snprintf(options, sizeof options, "-cl-std=CL3.0 -DADD=%s %s %s -DBIN=%s -DKEEP=%s",
           form.function,
           form.is_local ? "-DSPACE=local -DTABLE=own" : "-DSPACE=global -DTABLE=bins",
           form.is_double ? "-DREAL=double -DBITS=ulong" : "-DREAL=float -DBITS=uint",
           form.has_one_bin ? "0" : "id*id%7", form.keeps_old ? "olds[id]=" : "");
  cl_kernel kernel = test_kernel(SOURCE, options);
  double got[BINS] = {0}, expected[BINS] = {0}, found[ITEMS];
  cl_mem bins = test_buffer(sizeof got, got);
  cl_mem olds = test_buffer(sizeof found, NULL);
  TEST_ARGUMENTS(kernel, TEST_BUFFER(bins), TEST_BUFFER(olds), TEST_VALUE(cl_int, ITEMS));
  test_launch(kernel, 1024, 128);
  test_read(bins, got, sizeof got);
  test_read(olds, found, sizeof found);
  for (int id = 0; id < ITEMS; id++)
    expected[form.has_one_bin ? 0 : id * id % BINS] += id % 5 ? 1 + id % 3 : 0;
  for (int bin = 0; bin < BINS; bin++)
    assert_true(element(got, form.is_double, bin) == expected[bin]);
  if (form.keeps_old && !form.is_local)
    check_order(found, form, expected);
  assert_success(clReleaseMemObject(bins));
  assert_success(clReleaseMemObject(olds));
  assert_success(clReleaseKernel(kernel));
}

static void check_forms(const char *function) {
  for (int i = 0; i < 8; i++)
    check((struct form){function, .is_local = i & 1, .has_one_bin = i & 2, .keeps_old = i & 4,
                        .is_double = i % 3 == 2});
}

TEST(a_loop_that_loads_anew) {
  check_forms("reloads");
}

TEST(a_loop_that_carries_what_it_found) {
  check_forms("carries");
  check_forms("guesses");
}

TEST(a_loop_that_is_no_sum) {
  check_forms("corrects");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_loop_that_loads_anew),
      cmocka_unit_test(a_loop_that_carries_what_it_found),
      cmocka_unit_test(a_loop_that_is_no_sum),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
