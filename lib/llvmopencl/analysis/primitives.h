/* The operations that stand in the IR as calls between the passes that make and remove them. */
#ifndef WEIR_PRIMITIVES_H
#define WEIR_PRIMITIVES_H

#include "llvmopencl/base/ir.h"

#define WEIR_BARRIER "__weir_barrier"
/* With sub-group scope: all of a sub-group that come this way wait here for each other. */
#define WEIR_SUB_GROUP_BARRIER "__weir_sub_group_barrier"
#define WEIR_SHUFFLE "__weir_shuffle_"
#define WEIR_BALLOT "__weir_ballot"
#define WEIR_MATH "__weir_math_"
/* (test, result): true only if an id test gives that result in all lanes. See peel.c. */
#define WEIR_ALL "__weir_all"
/* (anyone_returned, present): the second, which is true in every lane unless the first is. */
#define WEIR_PRESENT "__weir_present"
/* Followed by udiv, sdiv, urem or srem and the type: a division that cannot trap. */
#define WEIR_DIVIDE "__weir_divide."

/* The opcode of an integer division, whether an instruction or a WEIR_DIVIDE call, else 0. */
LLVMOpcode weir_division_of(LLVMValueRef instruction);
/* Builds the WEIR_DIVIDE call for that opcode. */
LLVMValueRef weir_build_division(struct weir_ir *ir, LLVMOpcode opcode, LLVMValueRef dividend,
                                 LLVMValueRef divisor);

static inline bool is_signed_division(LLVMOpcode opcode) {
  return opcode == LLVMSDiv || opcode == LLVMSRem;
}

static inline bool is_remainder(LLVMOpcode opcode) {
  return opcode == LLVMURem || opcode == LLVMSRem;
}

static inline bool is_sub_group_operation(LLVMValueRef instruction) {
  return weir_calls_family(instruction, WEIR_SHUFFLE) ||
         weir_calls_function(instruction, WEIR_BALLOT) ||
         weir_calls_function(instruction, WEIR_SUB_GROUP_BARRIER);
}

/* The comparison by which a call of llvm.smin, smax, umin or umax takes its first argument. */
bool weir_is_min_or_max(LLVMValueRef instruction, LLVMIntPredicate *predicate);

#endif
