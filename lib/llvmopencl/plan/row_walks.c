/* Unrolls a loop in which each work-item walks along a row of its own, as in
 * `for (k = 0; k < n; k++) sum += a[row * n + k]`. The loads of neighbouring trips then join into
 * records, and one transposing load replaces several gathers. The region as it was stays beside it,
 * in case scalar code turns out better. */
#include "llvmopencl/analysis/accesses.h"
#include "llvmopencl/analysis/induction.h"
#include "llvmopencl/bridge/loops.h"
#include "llvmopencl/plan/plan.h"
#include "llvmopencl/prepare/prepare.h"
#include "llvmopencl/unit/remarks.h"

enum {
  TRIPS_AT_ONCE = 4,
  MAX_BODY_SIZE = 60
};

static bool walks_a_row(struct weir_ir *ir, const struct weir_shapes *shapes,
                        const struct weir_loop *loop, LLVMValueRef instruction) {
  if (!weir_is_plain_access(instruction))
    return false;
  const struct weir_access *access = weir_classify_access(ir, shapes, instruction);
  int64_t step = 0;
  return access->components == 1 &&
         (access->kind == WEIR_GATHERED || access->kind == WEIR_STRIDED) &&
         weir_trip_stride(ir, shapes->flow, loop, weir_address(instruction), &step) &&
         (step == access->size || step == -(int64_t)access->size);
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
    if (weir_has_side_effects(instruction) && !weir_is_plain_access(instruction))
      return false;
  }
  return walks && size <= MAX_BODY_SIZE;
}

static bool has_row_walks(struct weir_ir *ir, const struct weir_shapes *shapes) {
  foreach_item (loop, shapes->flow->loops)
    if (is_worth_unrolling(ir, shapes, loop))
      return true;
  return false;
}

/* Whether LLVM's own vectoriser could run a work-item's loop along its row. Where it must
 * first test for overlap, the loop most likely carries a value through memory. */
static bool has_vectorisable_loop(struct weir_unit *unit, LLVMValueRef region) {
  LLVMValueRef trial = weir_clone_function(region);
  weir_restrain_loop_vectoriser(trial);
  weir_run_stock_passes(unit, trial, "loop-vectorize");
  bool is_vectorised = false;
  bool tests_overlap = false;
  foreach_block (block, trial) {
    is_vectorised |= strstr(LLVMGetBasicBlockName(block), "vector.body") != NULL;
    tests_overlap |= strstr(LLVMGetBasicBlockName(block), "memcheck") != NULL;
  }
  LLVMDeleteFunction(trial);
  return is_vectorised && !tests_overlap;
}

static void keep_rolled(struct weir_unit *unit, LLVMValueRef region, bool is_vectorisable) {
  LLVMValueRef rolled = weir_clone_function(region);
  weir_set_name(rolled, weir_format(unit->ir->pool, "%s.%s", weir_name(region), WEIR_ROLLED));
  weir_unmark(rolled, WEIR_REGION_MARK);
  if (is_vectorisable)
    weir_mark(rolled, WEIR_VECTORISABLE_MARK, "");
}

/* Given a constant count that leaves trips over, LLVM puts an exit among the unrolled ones, where
 * it would part a record. With the bound hidden, it writes a second loop for them. */
static void hide_bound(struct weir_ir *ir, LLVMValueRef back_edge) {
  LLVMValueRef test = LLVMGetCondition(back_edge);
  build_before(ir, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function_of(test))));
  LLVMSetOperand(test, 1, LLVMBuildFreeze(ir->builder, operand(test, 1), ""));
}

/* What one trip stores and the next loads goes round in a register. Told to mind the size, LLVM
 * writes no second loop behind a test for overlap. */
static void forward_stores(struct weir_unit *unit, LLVMValueRef region) {
  weir_add_function_attribute(unit->ir, region, "optsize");
  weir_optimise(unit, region, "gvn,loop-load-elim,dce");
  weir_remove_attribute(region, LLVMAttributeFunctionIndex, "optsize");
}

static void unroll_in(struct weir_unit *unit, LLVMValueRef region) {
  bool is_vectorisable = has_vectorisable_loop(unit, region);
  if (is_vectorisable)
    keep_rolled(unit, region, true);
  forward_stores(unit, region);
  if (!is_vectorisable)
    keep_rolled(unit, region, false);
  const struct weir_shapes *shapes = weir_likely_shapes(unit, region);
  for (unsigned i = 0; shapes && i < shapes->flow->loops.count; i++) {
    const struct weir_loop *loop = shapes->flow->loops.at[i];
    LLVMValueRef back_edge = LLVMGetBasicBlockTerminator(loop->header->block);
    if (!is_worth_unrolling(unit->ir, shapes, loop))
      continue;
    if (weir_trip_count(unit->ir, shapes->flow, loop) % TRIPS_AT_ONCE)
      hide_bound(unit->ir, back_edge);
    weir_hint_loop(unit->ir, back_edge, "llvm.loop.unroll.count",
                   integer(unit->ir->i32, TRIPS_AT_ONCE));
    weir_remark(unit, back_edge, "unrolled %d times, since each work-item walks along a row",
                TRIPS_AT_ONCE);
  }
  weir_optimise(unit, region,
                "loop-unroll<no-partial;no-peeling;no-upperbound>,simplifycfg,early-cse<memssa>");
  /* The unroller notes that the loop has trips left, which would count as a side effect. */
  foreach_value (call, weir_instructions(unit->ir, region))
    if (LLVMIsACallInst(call) && strcmp(weir_name(LLVMGetCalledValue(call)), "llvm.assume") == 0)
      LLVMInstructionEraseFromParent(call);
}

void weir_unroll_row_walks(struct weir_unit *unit) {
  foreach_value (region, weir_regions_of(unit)) {
    bool may_unroll = unit->optimise && !unit->geometry.sub_group_lanes;
    const struct weir_shapes *shapes = may_unroll ? weir_likely_shapes(unit, region) : NULL;
    if (shapes && has_row_walks(unit->ir, shapes))
      unroll_in(unit, region);
  }
}
