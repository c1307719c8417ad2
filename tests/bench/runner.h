/* A runner: a process that holds one platform and one job, and times it on request. */
#ifndef BENCH_RUNNER_H
#define BENCH_RUNNER_H

#include "job.h"

#include <sys/types.h>

enum {
  ROUNDS = 3
};

struct runner {
  const char *name, *icd;
  char plan[32]; /* the value for WEIR_PLAN, if not empty */
  pid_t process;
  int socket;
  /* The shortest launch so far. It means nothing once `failure` is set. */
  double seconds;
  const char *failure;
};

/* Each runner builds the kernel, runs it once and checks the result. In each round they take turns
 * to launch it again and again for about this long. Then each checks the result once more. */
void time_in_turns(struct runner *runners, unsigned count, const struct job *job, unsigned rounds,
                   double round_seconds);

#endif
