/* The worker: a child process that holds the platform, so that a crash or a hang fails one case. */
#ifndef BARRIERS_WORKER_H
#define BARRIERS_WORKER_H

#include <stdbool.h>
#include <sys/types.h>

enum verdict {
  PASSED,
  SKIPPED,
  WRONG_RESULT,
  BUILD_FAILED,
  CALL_FAILED,
  CRASHED,
  TIMED_OUT
};

/* Each is an index, or a part of a name. */
struct device_choice {
  const char *platform, *device;
  bool needs_64_bits;
};

struct outcome {
  enum verdict verdict;
  char *details; /* to be freed */
};

struct worker {
  struct device_choice choice;
  const char *options;        /* added to each case's build options */
  const char *spirv_compiler; /* NULL if cases are built from their source */
  unsigned timeout;           /* in seconds, for each case */
  bool keeps_going;           /* after a wrong result, with the same process */
  pid_t process;              /* 0 while there is none */
  int socket;
};

/* If it passes, the details are the device's name. */
struct outcome start_worker(struct worker *worker);
/* Starts another worker if the last one has gone. */
struct outcome run_in_worker(struct worker *worker, const char *case_text);
void stop_worker(struct worker *worker);

#endif
