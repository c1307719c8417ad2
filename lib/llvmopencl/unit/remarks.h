/* What the passes say of their decisions, for --explain and for the graph. */
#ifndef WEIR_REMARKS_H
#define WEIR_REMARKS_H

#include "llvmopencl/unit/unit.h"

typedef WEIR_LIST(const char *) weir_texts;

/* Any of it is missing if the pass that says it did not run. */
struct weir_notes {
  weir_texts remarks;
  /* The rest is for regions only. */
  const char *lines; /* "lines 3-7" */
  enum weir_cut cut;
  const char *plan;          /* "16 lanes x 4 copies" */
  weir_texts carried;        /* "total: saved" */
  WEIR_LIST(int) successors; /* -1 for the return */
};

static inline bool wants_remarks(const struct weir_unit *unit) {
  return unit->job->explain || unit->job->graph || unit->job->require_simd;
}

/* The notes on a region, by its function, and for any other function those on the kernel. */
struct weir_notes *weir_notes_on(struct weir_unit *unit, LLVMValueRef function);

/* Remarks on a function or, with its line, on an instruction. A repeated remark is dropped. */
__attribute__((format(printf, 3, 4))) void weir_remark(struct weir_unit *unit, LLVMValueRef subject,
                                                       const char *format, ...);
void weir_add_once(struct weir_unit *unit, weir_texts *texts, const char *text);

/* An instruction's line in the user's source, or 0. Built-ins have none of their own. */
unsigned weir_line_of(LLVMValueRef instruction);
/* "lines 3-7", "line 3" or "no lines". */
const char *weir_describe_lines(struct weir_ir *ir, LLVMValueRef function);
/* The source's name for the variable that a value was first stored in, or "". */
const char *weir_variable_of(const struct weir_unit *unit, LLVMValueRef value);
/* The source's name for the memory that an access touches. */
const char *weir_describe_memory(struct weir_ir *ir, LLVMValueRef access);

#endif
