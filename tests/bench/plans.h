/* Tests the planner's cost model against the clock, by forcing its other candidates. */
#ifndef BENCH_PLANS_H
#define BENCH_PLANS_H

#include "runner.h"

/* The floats in this CPU's widest vector. */
unsigned host_lanes(void);
void print_plan_heading(void);
/* Prints the job's row. Returns the chosen plan's time over the best candidate's, which is at least
 * 1, or NAN if any candidate failed. */
double compare_plans(const struct runner *platform, const struct job *job, unsigned native_lanes,
                     double round_seconds);

#endif
