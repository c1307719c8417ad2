/* What keeps code from running in step: an operation with no wide form, or a spin loop. */
#ifndef WEIR_LEGALITY_H
#define WEIR_LEGALITY_H

#include "llvmopencl/analysis/flow.h"

/* On a function that is part of a cycle of calls. Its variables are on the stack. */
#define WEIR_RECURSIVE_MARK "weir-recursive"

/* Whether a function that stays a call can be widened. Otherwise it is called lane by lane. */
bool weir_has_clones(LLVMValueRef function);
/* Whether an instruction on OpenCL's vectors must run lane by lane. */
bool weir_is_serial_on_vectors(LLVMValueRef instruction);
/* The first instruction whose type has no wide form, or NULL. */
LLVMValueRef weir_obstacle_to_widening(LLVMValueRef function);

/* The atomic or volatile accesses by which a loop may wait for another work-item. */
struct weir_spin {
  /* Any whose result is used, in a loop with no barrier. Work-items may then take turns at memory,
   * and load different values from one address with no race. */
  LLVMValueRef poll;
  /* One that looks like a lock. Its work-item would wait for ever for a lane of its own vector. */
  LLVMValueRef lock;
};

struct weir_spin weir_find_spin(struct weir_ir *ir, const struct weir_flow *flow);

/* Whether the loop holds a barrier of either scope. */
bool weir_holds_cut(const struct weir_flow *flow, const struct weir_loop *loop);

#endif
