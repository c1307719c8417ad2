/* Inductions: phis of a loop's header that each trip updates by a chain of arithmetic.
 *
 * LLVM's ScalarEvolution knows neither the shifts of sorts and scans nor which amounts are uniform,
 * and its users here need both. Needs loop-simplify form. */
#ifndef WEIR_INDUCTION_H
#define WEIR_INDUCTION_H

#include "llvmopencl/analysis/flow.h"

struct weir_update {
  LLVMValueRef instruction, amount;
};

struct weir_induction {
  const struct weir_loop *loop;
  LLVMValueRef start, next;
  /* From the phi to `next`. Each combines what came before it with its amount. */
  WEIR_LIST(struct weir_update) updates;
};

bool weir_find_induction(struct weir_ir *ir, const struct weir_flow *flow, LLVMValueRef value,
                         struct weir_induction *induction);

/* Whether the updates only add and subtract. */
bool weir_is_additive(const struct weir_induction *induction);
/* Whether they add a constant in all, and if so which. */
bool weir_constant_step(const struct weir_induction *induction, int64_t *step);

/* The trips of a loop that counts from one constant to another, else 0. It is an estimate, for
 * costs: the loop may have other exits. */
uint64_t weir_trip_count(struct weir_ir *ir, const struct weir_flow *flow,
                         const struct weir_loop *loop);

#endif
