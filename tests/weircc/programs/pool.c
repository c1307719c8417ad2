/* Runs pool.cl in pools of several kinds. */
#include "pool.h"

#include <assert.h>
#include <pthread.h>

enum {
  MAX_THREADS = 5,
  COUNT = 10007
};

static int32_t values[COUNT + 1];

struct call {
  void (*work)(void *);
  void *job;
};

static void *start(void *argument) {
  const struct call *call = (const struct call *)argument;
  call->work(call->job);
  return NULL;
}

static void on_threads(void *calls, unsigned count, void (*work)(void *), void *job) {
  pthread_t threads[MAX_THREADS];
  struct call call = {work, job};
  assert(count <= MAX_THREADS);
  for (unsigned i = 0; i < count; i++)
    assert(pthread_create(&threads[i], NULL, start, &call) == 0);
  for (unsigned i = 0; i < count; i++)
    pthread_join(threads[i], NULL);
  *(unsigned *)calls += count;
}

/* A pool that has no thread to spare. */
static void on_none(void *calls, unsigned count, void (*work)(void *), void *job) {
  (void)calls, (void)count, (void)work, (void)job;
}

static void expect_once(size_t count) {
  for (size_t i = 0; i <= COUNT; i++)
    assert(values[i] == (i < count));
  memset(values, 0, sizeof values);
}

static struct weir_range range_of(size_t count, size_t group) {
  struct weir_range range = {1, {count}, {group}, {0}};
  return range;
}

static void run_all(const struct weir_thread_pool *pool) {
  static const size_t SIZES[][2] = {{COUNT, 1}, {COUNT, 37}, {96, 48}, {5, 5}, {0, 4}};
  for (size_t i = 0; i < sizeof SIZES / sizeof *SIZES; i++) {
    struct weir_range range = range_of(SIZES[i][0], SIZES[i][1]);
    assert(visit_run_in_pool(&range, pool, values, SIZES[i][1] * sizeof *values) == 0);
    expect_once(SIZES[i][0]);
    assert(add_one_run_in_pool(&range, pool, values) == 0);
    expect_once(SIZES[i][0]);
  }
}

static void report_errors(const struct weir_thread_pool *pool) {
  struct weir_range range = range_of(64, 8);
  struct weir_thread_pool empty = {0, on_none, NULL};
  assert(add_one_run_in_pool(&range, &empty, values) == EINVAL);
  assert(add_one_run_in_pool(&range, NULL, values) == EINVAL);
  expect_once(0);
  values[63] = 10;
  assert(recurse_run_in_pool(&range, pool, values) == 0 && values[63] == 55);
  values[40] = INT32_MAX;
  values[63] = 0;
  assert(recurse_run_in_pool(&range, pool, values) == ENOMEM);
}

int main(void) {
  unsigned calls = 0;
  struct weir_thread_pool threads = {MAX_THREADS, on_threads, &calls};
  struct weir_thread_pool busy = {3, on_none, NULL};
  run_all(&threads);
  assert(calls == 2 * (MAX_THREADS + MAX_THREADS + 2));
  run_all(&busy);
  report_errors(&threads);
  return EXIT_SUCCESS;
}
