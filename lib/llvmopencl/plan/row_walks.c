/* Unrolls a loop in which each work-item walks along a row of its own, as in
 * `for (k = 0; k < n; k++) sum += a[row * n + k]`. The loads of neighbouring trips then join into
 * records, and one transposing load replaces several gathers. */
#include "llvmopencl/analysis/accesses.h"
#include "llvmopencl/vectorise/vectorise.h"

enum {
  TRIPS_AT_ONCE = 4,
  MAX_BODY_SIZE = 60
};

static bool counts_by_one(const struct weir_shapes *shapes, const struct weir_loop *loop,
                          LLVMValueRef value) {
  if (!LLVMIsAPHINode(value) || node_of(shapes->flow, value) != loop->header)
    return false;
  LLVMValueRef next = weir_incoming(value, loop->header->block);
  int64_t step = 0;
  return has_opcode(next, LLVMAdd) && operand(next, 0) == value &&
         weir_is_integer(operand(next, 1), &step) && step == 1;
}

static bool walks_a_row(struct weir_ir *ir, const struct weir_shapes *shapes,
                        const struct weir_loop *loop, LLVMValueRef load) {
  struct weir_access access = weir_classify_access(ir, shapes, load);
  if (!LLVMIsALoadInst(load) || access.components > 1 ||
      (access.kind != WEIR_GATHERED && access.kind != WEIR_STRIDED))
    return false;
  struct weir_offset offset = weir_expand_offset(ir, weir_address(load));
  bool advances = false;
  foreach_item (term, offset.terms) {
    if (counts_by_one(shapes, loop, term.index) && term.scale == access.size)
      advances = true;
    else if (LLVMIsAInstruction(term.index) && loop_holds(loop, node_of(shapes->flow, term.index)))
      return false;
  }
  return advances;
}

/* Takes a loop of one block that all lanes leave together. */
static bool is_worth_unrolling(struct weir_ir *ir, const struct weir_shapes *shapes,
                               const struct weir_loop *loop) {
  if (loop->continue_node->index != loop->header->index + 1 ||
      shapes->divergence[loop->header->index].diverges)
    return false;
  unsigned size = 0;
  bool walks = false;
  foreach_instruction (instruction, loop->header->block) {
    size++;
    walks |= walks_a_row(ir, shapes, loop, instruction);
    if (weir_has_side_effects(instruction))
      return false;
  }
  return walks && size <= MAX_BODY_SIZE;
}

bool weir_unroll_row_walks(struct weir_unit *unit, const struct weir_shapes *shapes) {
  bool any = false;
  foreach_item (loop, shapes->flow->loops) {
    if (is_worth_unrolling(unit->ir, shapes, loop)) {
      weir_hint_loop(unit->ir, LLVMGetBasicBlockTerminator(loop->header->block),
                     "llvm.loop.unroll.count", integer(unit->ir->i32, TRIPS_AT_ONCE));
      any = true;
    }
  }
  if (any)
    weir_run_stock_passes_on(unit, shapes->flow->function,
                             "loop-unroll<no-partial;no-peeling;no-upperbound>,simplifycfg,"
                             "lower-switch,loop-simplify,lcssa");
  return any;
}
