#include "llvmopencl/plan/failures.h"

#include "llvmopencl/analysis/primitives.h"
#include "llvmopencl/base/marks.h"

enum {
  /* A test of the global id changes about once in this many work-items. */
  LIKELY_RANGE = 1024,
  /* A quotient or remainder by a width that only the run tells steps about this often. */
  LIKELY_DIVISOR = 1024,
  MAX_DEPTH = 8,
};

static bool follows_group(LLVMValueRef value, unsigned depth) {
  if (!depth || !LLVMIsAInstruction(value))
    return weir_marked(value, WEIR_FIRST_ID_MARK) || weir_marked(value, WEIR_GROUP_ID_MARK);
  foreach_operand (i, value)
    if (follows_group(operand(value, i), depth - 1))
      return true;
  return false;
}

/* Whether a test of the local id against a constant changes only between two bundles. */
static bool falls_between_bundles(const struct weir_shapes *shapes, LLVMValueRef test,
                                  unsigned span) {
  int64_t bound = 0;
  if (!has_opcode(test, LLVMICmp) ||
      operand(test, 0) != LLVMGetParam(shapes->flow->function, shapes->bundle.axis) ||
      !weir_is_integer(operand(test, 1), &bound))
    return false;
  LLVMIntPredicate predicate = LLVMGetICmpPredicate(test);
  bool is_above = predicate == LLVMIntUGT || predicate == LLVMIntSGT;
  return (is_above || predicate == LLVMIntULT || predicate == LLVMIntSLT) &&
         (bound + is_above) % span == 0;
}

/* A test of the local id changes once in every row. */
double weir_likely_failures(const struct weir_shapes *shapes, unsigned row, unsigned span) {
  double failures = 0;
  foreach_item (assumption, shapes->assumptions)
    if (weir_division_of(assumption) && !LLVMIsConstant(operand(assumption, 1)))
      failures += (double)row / LIKELY_DIVISOR;
    else if (!calls(assumption, WEIR_PRESENT) && !falls_between_bundles(shapes, assumption, span))
      failures += follows_group(assumption, MAX_DEPTH) ? (double)row / LIKELY_RANGE / 4 : 1;
  return failures;
}
