/* Calls every function of arguments.cl's header, as C and as C++. Programs written like this one
 * must keep working in every release. */
#include "arguments.h"

#include <assert.h>

enum {
  WIDTH = 7,
  HEIGHT = 3
};

struct item {
  int8_t tag;
  int64_t weight;
};

static const int32_t vector[3] = {1, 2, 3000};
static const struct item item = {1, 40000};
static const int16_t constants[2] = {0, -9};

static void expect_rows(const int64_t *out, int rows) {
  for (int y = 0; y < HEIGHT; y++)
    for (int x = 0; x < WIDTH; x++)
      assert(out[y * WIDTH + x] == (y < rows ? 43006 + (10 + x) + 100 * (20 + y) : 0));
}

static void run_in_parts(void) {
  int64_t out[WIDTH * HEIGHT] = {0};
  struct weir_range range = {2, {WIDTH, HEIGHT, 0}, {4, 2, 0}, {10, 20, 0}};
  assert(template_group_count(&range) == 4);
  char *scratch = (char *)malloc(template_scratch_bytes(&range, 32, 64) + 1);
  for (int end = 2; end <= 5; end += 3) {
    int error = template_run_groups(&range, scratch + 1, 0, end, out, -5, 20, vector, &item,
                                    constants, 32, 64);
    assert(error == (end == 2 ? 0 : EINVAL));
    expect_rows(out, 2);
  }
  free(scratch);
}

static void run_whole(void) {
  int64_t out[WIDTH * HEIGHT] = {0};
  struct weir_range range = {2, {WIDTH, HEIGHT, 0}, {0, 0, 0}, {10, 20, 0}};
  int error = template_run(&range, out, -5, 20, vector, &item, constants, 4096, 4096);
  assert(error == 0);
  expect_rows(out, HEIGHT);
}

static void run_bad_ranges(void) {
  static const struct weir_range ranges[] = {
      {0, {1, 1, 1}, {1, 1, 1}, {0, 0, 0}},        {4, {1, 1, 1}, {1, 1, 1}, {0, 0, 0}},
      {2, {64, 128, 1}, {64, 128, 1}, {0, 0, 0}},  {2, {1, 1, 1}, {1, 0, 1}, {0, 0, 0}},
      {1, {2, 1, 1}, {1, 1, 1}, {SIZE_MAX, 0, 0}},
  };
  for (size_t i = 0; i < sizeof ranges / sizeof *ranges; i++) {
    int error = count_run(&ranges[i], NULL);
    assert(error == EINVAL && count_scratch_bytes(&ranges[i]) == 0);
  }
}

int main(void) {
  run_in_parts();
  run_whole();
  run_bad_ranges();
  struct weir_range one = {1, {1, 0, 0}, {0, 0, 0}, {0, 0, 0}};
  int32_t calls = 0;
  count_run(&one, &calls);
  count_run(&one, &calls);
  return calls == 42 ? EXIT_SUCCESS : EXIT_FAILURE;
}
