/* The math functions that Weir computes itself, as lib/kernel/math/routine.h defines them. */
#ifndef WEIR_LIBRARY_ROUTINES_H
#define WEIR_LIBRARY_ROUTINES_H

#include "llvmopencl/base/ir.h"
#include "llvmopencl/base/target.h"

enum {
  WEIR_MAX_MATH_OPERANDS = 2
};

/* One register's worth of a math call. */
struct weir_math_piece {
  LLVMValueRef routine;
  LLVMValueRef operands[WEIR_MAX_MATH_OPERANDS];
  LLVMValueRef result;
};

/* Computes the result of each piece before `position`, whose block may be split there. The pieces
 * are of one type, and those with the same operands are neighbours. */
void weir_expand_routines(struct weir_ir *ir, const struct weir_target *target,
                          struct weir_math_piece *pieces, unsigned count, LLVMValueRef position);

#endif
