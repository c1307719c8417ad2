/* Runs blur.cl, compiled ahead of time, on OpenMP's threads. */
#include "blur.h"

#include <stdio.h>
#include <unistd.h>

enum {
  COUNT = 1 << 16
};

static int32_t in[COUNT];
static int32_t out[COUNT];

static void run_with_openmp(void *context, unsigned count, void (*work)(void *), void *job) {
  (void)context;
#pragma omp parallel num_threads(count)
  work(job);
}

int main(void) {
  for (int i = 0; i < COUNT; i++)
    in[i] = i % 101 * (i % 7);
  struct weir_range range = {.dimensions = 1, .global_size = {COUNT}};
  struct weir_thread_pool pool = {.count = (unsigned)sysconf(_SC_NPROCESSORS_ONLN),
                                  .run = run_with_openmp};
  int error = blur_run_in_pool(&range, &pool, in, out);
  int wrong = 0;
  for (int i = 0; i < COUNT; i++)
    wrong += out[i] != (in[i > 0 ? i - 1 : i] + in[i] + in[i < COUNT - 1 ? i + 1 : i]) / 3;
  printf("%u threads: %s\n", pool.count, error ? strerror(error) : wrong ? "wrong" : "right");
  return error || wrong ? EXIT_FAILURE : EXIT_SUCCESS;
}
