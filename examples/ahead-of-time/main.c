/* Runs reduce.cl, compiled ahead of time, with no OpenCL: first as a whole, then on two threads. */
#include "reduce.h"

#include <pthread.h>
#include <stdio.h>

enum {
  GROUP_SIZE = 256,
  GROUPS = 4096,
  COUNT = GROUP_SIZE * GROUPS
};

static const struct weir_range range = {.dimensions = 1, .global_size = {COUNT}};
static uint32_t values[COUNT];
static uint32_t sums[GROUPS];

struct share {
  uint64_t first;
  uint64_t end;
  int error;
};

/* Each thread brings scratch memory of its own. */
static void *run_share(void *argument) {
  struct share *share = argument;
  void *scratch = malloc(reduce_scratch_bytes(&range));
  share->error = reduce_run_groups(&range, scratch, share->first, share->end, values, sums);
  free(scratch);
  return NULL;
}

static int run_on_two_threads(void) {
  uint64_t groups = reduce_group_count(&range);
  struct share shares[] = {{0, groups / 2, 0}, {groups / 2, groups, 0}};
  pthread_t helper;
  int error = pthread_create(&helper, NULL, run_share, &shares[0]);
  if (error)
    return error;
  run_share(&shares[1]);
  pthread_join(helper, NULL);
  return shares[0].error ? shares[0].error : shares[1].error;
}

/* Also clears the sums. */
static int report(const char *how, int error) {
  int wrong = 0;
  for (int group = 0; group < GROUPS; group++) {
    uint32_t expected = 0;
    for (int i = 0; i < GROUP_SIZE; i++)
      expected += values[group * GROUP_SIZE + i];
    wrong += sums[group] != expected;
    sums[group] = 0;
  }
  printf("%s: %s\n", how, error ? strerror(error) : wrong ? "wrong" : "right");
  return error || wrong;
}

int main(void) {
  for (uint32_t i = 0; i < COUNT; i++)
    values[i] = i * i;
  int failures = report("the whole range", reduce_run(&range, values, sums));
  failures += report("two threads", run_on_two_threads());
  return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
