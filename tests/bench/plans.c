/* Times the planner's candidates for a job, each forced with WEIR_PLAN.
 *
 * The least of many noisy times is too low, so the candidates first run one by one only to pick the
 * finalists. Those are timed afresh, in turns with the chosen plan, and only these times count. */
#include "plans.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
  AXES = 2,
  LANE_COUNTS = 4,
  COPY_COUNTS = 4,
  FINALISTS = 3,
  /* A shared machine changes speed from moment to moment, so the finalists take many turns. */
  FINAL_ROUNDS = 20
};

unsigned host_lanes(void) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512f"))
    return 16;
  if (__builtin_cpu_supports("avx"))
    return 8;
#endif
  return 4;
}

/* Returns how many there are. */
static unsigned list_candidates(struct runner *candidates, const struct runner *chosen,
                                unsigned dimensions, unsigned native) {
  const unsigned lanes[LANE_COUNTS] = {1, native / 2, native, native * 2};
  unsigned count = 0;
  for (unsigned axis = 0; axis < dimensions; axis++) {
    for (unsigned i = 0; i < LANE_COUNTS; i++) {
      for (unsigned copies = 1; copies < 1U << COPY_COUNTS; copies *= 2) {
        struct runner *candidate = &candidates[count++];
        *candidate = (struct runner){.name = chosen->name, .icd = chosen->icd};
        snprintf(candidate->plan, sizeof candidate->plan, "%c,%u,%u", "xy"[axis], lanes[i], copies);
      }
    }
  }
  return count;
}

static int compare_times(const void *a, const void *b) {
  double left = ((const struct runner *)a)->seconds;
  double right = ((const struct runner *)b)->seconds;
  return (left > right) - (left < right);
}

/* Prints each failure. */
static bool have_all_run(const struct runner *runners, unsigned count, const struct job *job) {
  bool all = true;
  for (const struct runner *runner = runners; runner < runners + count; runner++) {
    if (runner->failure)
      printf("%-18s %10s with WEIR_PLAN=%s\n", job->name, runner->failure, runner->plan);
    all &= !runner->failure;
  }
  return all;
}

void print_plan_heading(void) {
  printf("%-18s %10s %10s  %-8s %11s\n", "milliseconds", "chosen", "forced", "as", "chosen/best");
}

double compare_plans(const struct runner *platform, const struct job *job, unsigned native_lanes,
                     double round_seconds) {
  struct runner runners[1 + (AXES * LANE_COUNTS * COPY_COUNTS)] = {
      {.name = platform->name, .icd = platform->icd, .plan = "*,*,*"}};
  struct runner *chosen = runners;
  struct runner *candidates = runners + 1;
  unsigned count = list_candidates(candidates, chosen, job->dimensions, native_lanes);
  for (unsigned i = 0; i < count; i++)
    time_in_turns(&candidates[i], 1, job, 1, round_seconds);
  if (!have_all_run(candidates, count, job))
    return NAN;
  qsort(candidates, count, sizeof *candidates, compare_times);

  time_in_turns(runners, 1 + FINALISTS, job, FINAL_ROUNDS, round_seconds);
  if (!have_all_run(runners, 1 + FINALISTS, job))
    return NAN;
  qsort(candidates, FINALISTS, sizeof *candidates, compare_times);
  double ratio = fmax(1, chosen->seconds / candidates->seconds);
  printf("%-18s %10.3f %10.3f  %-8s %11.2f\n", job->name, chosen->seconds * 1e3,
         candidates->seconds * 1e3, candidates->plan, ratio);
  return ratio;
}
