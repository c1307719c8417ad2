/* The findings of the whole process. Each is printed once; repeats only add to its count. */
#ifndef WEIR_FINDINGS_H
#define WEIR_FINDINGS_H

#include <stdbool.h>
#include <stdint.h>

enum {
  WEIR_MESSAGE_SIZE = 512
};

struct weir_line {
  const char *file;        /* NULL for no place */
  uint32_t number, column; /* 0 if not known */
  const char *text; /* from the start of the line on, or NULL if the program does not hold it */
};

struct weir_remark {
  struct weir_line line, call;
  struct weir_line enqueued; /* the host's line, where `line` is a kernel's */
  char message[WEIR_MESSAGE_SIZE];
};

struct weir_finding {
  const char *kind, *kernel, *object;
  bool is_in_call;               /* `kernel` is the name of an entry point */
  const char *other_kernel;      /* or entry point, if the second remark is of another command */
  struct weir_remark remarks[2]; /* the second may have no message */
  uint64_t count;
};

/* Prints those that are new. */
void weir_submit_findings(const struct weir_finding *findings, uint32_t count);

/* Counts a call that fails, or is only tolerated, and reports it if the settings ask for that. */
void weir_note_failed_call(const char *call, const char *code, const char *reason,
                           bool is_tolerated);

#endif
