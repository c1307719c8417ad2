/* What is asked of the pipeline for one kernel. */
#ifndef WEIR_JOB_H
#define WEIR_JOB_H

#include "llvmopencl/base/target.h"

#include <stdbool.h>
#include <stdio.h>
#include <weir/launch.h>
#include <weir/variant.h>

struct weir_job {
  const char *kernel;
  struct weir_variant variant;
  const struct weir_target *target;
  /* The name of the struct weir_code to define. It is the module's only exported symbol. */
  const char *symbol;
  /* A region that stays scalar is an error. */
  bool require_simd;
  /* Errors, as lines of text. */
  FILE *log;
  /* Unless NULL, these receive what the compiler did, as text and as a Graphviz graph. */
  FILE *explain;
  FILE *graph;
  /* Unless NULL, the module is printed to `dump` after the pass of this name. */
  const char *print_after;
  FILE *dump;
  /* Unless NULL, the pipeline starts at, or stops after, the pass of this name. */
  const char *first_pass;
  const char *last_pass;
  /* Unless NULL, called with `listener` once the code's needs are known and nothing in the kernel
   * can make it fail. Most of the time is still to be spent then. */
  void (*announce)(void *listener, const struct weir_code *outline);
  void *listener;
};

#endif
