/* A case: a kernel, its launch and its expected values. docs/barrier-suite.md gives the format. */
#ifndef BARRIERS_CASE_H
#define BARRIERS_CASE_H

#include "guard.h"
#include "values.h"

enum {
  CASE_FORMAT = 2,
  MAX_ARGUMENTS = 32,
  MAX_LAUNCHES = 8
};

enum argument_kind {
  ARGUMENT_BUFFER,
  ARGUMENT_SCALAR,
  ARGUMENT_SCRATCH,
  ARGUMENT_ALIAS
};

struct argument {
  enum argument_kind kind;
  const struct element_type *type;
  size_t count;
  struct values initial;
  struct values expected; /* empty for a buffer that must not change */
  unsigned original;      /* the earlier argument whose buffer an alias passes again */
};

struct launch {
  unsigned dimensions;
  size_t global[3], local[3], offset[3];
  struct argument arguments[MAX_ARGUMENTS];
  unsigned argument_count;
};

struct test_case {
  const char *source; /* the whole text, so that a compiler's line numbers are the file's */
  char *rule, *options, *needs, *refusal;
  bool is_weirs_promise;
  unsigned long format;
  enum guard guard;
  struct launch launches[MAX_LAUNCHES];
  unsigned launch_count;

  /* Why parse_case failed. */
  unsigned error_line;
  char error[200];
};

/* `text` must outlive the case. Call free_case whatever the result. */
bool parse_case(const char *text, struct test_case *test);
void free_case(struct test_case *test);

#endif
