#include "llvmopencl/analysis/induction.h"

enum {
  /* The operations that are looked through. An unrolled inner loop leaves a long chain of updates.
   */
  MAX_SEARCH = 200
};

static bool follow(struct weir_ir *ir, LLVMValueRef phi, LLVMValueRef value, unsigned *budget,
                   struct weir_induction *induction) {
  if (value == phi)
    return true;
  if (!*budget || !LLVMIsABinaryOperator(value))
    return false;
  --*budget;
  for (unsigned before = 0; before <= has_opcode(value, LLVMAdd); before++) {
    if (follow(ir, phi, operand(value, before), budget, induction)) {
      weir_push(ir->pool, induction->updates,
                ((struct weir_update){value, operand(value, !before)}));
      return true;
    }
  }
  return false;
}

bool weir_find_induction(struct weir_ir *ir, const struct weir_flow *flow, LLVMValueRef value,
                         struct weir_induction *induction) {
  *induction = (struct weir_induction){0};
  if (!LLVMIsAPHINode(value) || !is_header(node_of(flow, value)))
    return false;
  const struct weir_loop *loop = node_of(flow, value)->loop;
  *induction = (struct weir_induction){.loop = loop,
                                       .start = weir_incoming(value, preheader_of(loop)->block),
                                       .next = weir_incoming(value, latch_of(loop)->block)};
  unsigned budget = MAX_SEARCH;
  return follow(ir, value, induction->next, &budget, induction) && induction->updates.count;
}

bool weir_is_additive(const struct weir_induction *induction) {
  foreach_item (update, induction->updates)
    if (!has_opcode(update.instruction, LLVMAdd) && !has_opcode(update.instruction, LLVMSub))
      return false;
  return true;
}

bool weir_constant_step(const struct weir_induction *induction, int64_t *step) {
  uint64_t sum = 0;
  foreach_item (update, induction->updates) {
    int64_t amount = 0;
    if (!weir_is_integer(update.amount, &amount))
      return false;
    sum += has_opcode(update.instruction, LLVMSub) ? -(uint64_t)amount : (uint64_t)amount;
  }
  *step = (int64_t)sum;
  return induction->updates.count && weir_is_additive(induction);
}

uint64_t weir_trip_count(struct weir_ir *ir, const struct weir_flow *flow,
                         const struct weir_loop *loop) {
  LLVMValueRef branch = LLVMGetBasicBlockTerminator(latch_of(loop)->block);
  LLVMValueRef test = LLVMIsConditional(branch) ? LLVMIsAICmpInst(LLVMGetCondition(branch)) : NULL;
  int64_t bound = 0;
  if (!test || !weir_is_integer(operand(test, 1), &bound))
    return 0;
  foreach_phi (phi, loop->header->block) {
    struct weir_induction counter;
    int64_t start = 0;
    int64_t step = 0;
    if (!weir_find_induction(ir, flow, phi, &counter) || !weir_constant_step(&counter, &step) ||
        !step || !weir_is_integer(counter.start, &start) ||
        (operand(test, 0) != phi && operand(test, 0) != counter.next))
      continue;
    double trips = ((double)bound - (double)start) / (double)step + (operand(test, 0) == phi);
    return trips >= 1 && trips < INT32_MAX ? (uint64_t)trips : 0;
  }
  return 0;
}
