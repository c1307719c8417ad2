/* The findings of the whole process. Each is printed once; repeats only add to its count. */
#ifndef WEIR_FINDINGS_H
#define WEIR_FINDINGS_H

#include <stdint.h>

enum {
  WEIR_MESSAGE_SIZE = 512
};

struct weir_line {
  const char *file; /* NULL for no place */
  uint32_t number, column;
  const char *text; /* from the start of the line on, or NULL if the program does not hold it */
};

struct weir_remark {
  struct weir_line line, call;
  char message[WEIR_MESSAGE_SIZE];
};

struct weir_finding {
  const char *kind, *kernel, *object;
  struct weir_remark remarks[2]; /* the second may have no message */
  uint64_t count;
};

/* Prints those that are new. */
void weir_submit_findings(const struct weir_finding *findings, uint32_t count);

/* Tells weir-check, if it is there, that kernels do run on Weir. */
void weir_log_first_launch(void);

#endif
