/* Id tests that bound a loop: one of the kernel's, or the loop over work-items. */
#ifndef WEIR_GUARDS_H
#define WEIR_GUARDS_H

#include "llvmopencl/analysis/shapes.h"

/* Whether a condition has that result just if two parts of it do. */
bool weir_takes_both(LLVMValueRef condition, bool result, LLVMValueRef parts[2]);

/* An id test, and the result without which a work-item has nothing to do in a region. */
struct weir_guard {
  LLVMValueRef test; /* NULL if the region has none */
  bool admits;
};

/* Takes shapes with nothing assumed. */
struct weir_guard weir_find_guard(const struct weir_shapes *shapes);

/* A guard that lets in every so many work-items of a row: `ramp % length == phase`. */
struct weir_period {
  LLVMValueRef test; /* NULL if the region has none, and the length is then 1 */
  LLVMValueRef ramp, phase;
  unsigned length;
};

struct weir_period weir_find_period(const struct weir_shapes *shapes);

/* Whether a loop goes round by comparing a linear value with a uniform one. */
bool weir_ends_by_id_test(const struct weir_shapes *shapes, const struct weir_loop *loop);

#endif
