/* A runner: a process that holds one platform and one job, and times it on request. */
#ifndef BENCH_RUNNER_H
#define BENCH_RUNNER_H

#include "job.h"

#include <sys/types.h>

struct runner {
  const char *name, *icd;
  pid_t process;
  int socket;
  /* The shortest launch so far. It means nothing once `failure` is set. */
  double seconds;
  const char *failure;
};

/* Builds the kernel, runs it once and checks the result. */
void start_runner(struct runner *runner, const char *kernel, const char *source,
                  const struct job *job);
/* Launches again and again for about this long. */
void time_round(struct runner *runner, double seconds);
/* Checks the result once more. */
void stop_runner(struct runner *runner);

#endif
