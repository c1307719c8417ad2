/* A case: a kernel, its launch and its expected values. docs/barrier-suite.md gives the format. */
#ifndef BARRIERS_CASE_H
#define BARRIERS_CASE_H

#include "values.h"

enum {
  CASE_FORMAT = 1,
  MAX_ARGUMENTS = 32
};

enum argument_kind {
  ARGUMENT_BUFFER,
  ARGUMENT_SCALAR,
  ARGUMENT_SCRATCH
};

struct argument {
  enum argument_kind kind;
  const struct element_type *type;
  size_t count;
  struct values initial;
  struct values expected; /* empty for a buffer that must not change */
};

struct test_case {
  const char *source; /* the whole text, so that a compiler's line numbers are the file's */
  char *rule, *options, *needs, *refusal;
  bool is_weirs_promise;
  unsigned dimensions;
  size_t global[3], local[3], offset[3];
  struct argument arguments[MAX_ARGUMENTS];
  unsigned argument_count;

  /* Why parse_case failed. */
  unsigned error_line;
  char error[200];
};

/* `text` must outlive the case. Call free_case whatever the result. */
bool parse_case(const char *text, struct test_case *test);
void free_case(struct test_case *test);

#endif
