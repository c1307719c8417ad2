/* The command line of weir-barriers. */
#ifndef BARRIERS_OPTIONS_H
#define BARRIERS_OPTIONS_H

#include "random/random.h"
#include "worker.h"

#include <stdint.h>

struct options {
  struct worker worker;
  const char *cases;     /* the folder of named cases, or NULL for the installed one */
  const char *save;      /* the folder for failing random kernels */
  uint64_t random, seed; /* how many random kernels, and the first one's seed */
  unsigned shrink_seconds;
  struct features features;
  bool specification_only, list, show, tap;
  char **operands;
  int operand_count;
};

/* Exits after --help, --version or a wrong call. */
struct options parse_options(int count, char **words);

#endif
