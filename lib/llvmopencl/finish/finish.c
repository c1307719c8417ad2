/* Inlines the regions into the group's loops, and cleans up. The list is short on purpose: builds
 * must stay quick. */
#include "llvmopencl/finish/finish.h"
#include "llvmopencl/bridge/loops.h"
#include "llvmopencl/library/library.h"
#include "llvmopencl/prepare/prepare.h"

#define INLINE "function(sroa,adce,simplifycfg),always-inline,globaldce"
#define CLEAN "early-cse<memssa>,instcombine<no-verify-fixpoint>"
#define HOIST                                                                                      \
  "sroa," CLEAN ",simplifycfg,loop-mssa(licm<allowspeculation>),loop(indvars,loop-deletion)"
#define UNROLL "loop-unroll<O1;no-partial;no-runtime;no-peeling>,simplifycfg,sroa"

/* What is hoisted out of this many regions stays live through all of them, and the register
 * allocator's time grows with the square. */
enum {
  MAX_HOISTED_REGIONS = 128
};

static const char *passes_for(const struct weir_unit *unit) {
  if (unit->keep_variables)
    return "always-inline,globaldce";
  if (!unit->optimise)
    return INLINE;
  if (unit->region_count > MAX_HOISTED_REGIONS)
    return INLINE ",function(sroa," CLEAN ",adce,simplifycfg)";
  if (unit->unrolls_items)
    return INLINE ",function(" HOIST "," UNROLL "," CLEAN ",adce,simplifycfg)";
  return INLINE ",function(" HOIST "," CLEAN ",adce,simplifycfg)";
}

/* To count a loop's trips, LLVM may divide by its step, and do so ahead of the test that lets only
 * a step other than 0 into the loop. */
static void guard_trip_counts(struct weir_ir *ir, LLVMValueRef function) {
  foreach_value (division, weir_instructions(ir, function)) {
    if ((!has_opcode(division, LLVMUDiv) && !has_opcode(division, LLVMURem)) ||
        LLVMIsConstant(operand(division, 1)))
      continue;
    build_before(ir, division);
    LLVMValueRef arguments[] = {LLVMBuildFreeze(ir->builder, operand(division, 1), ""),
                                integer(LLVMTypeOf(division), 1)};
    LLVMSetOperand(division, 1,
                   weir_call_intrinsic(ir, "llvm.umax", LLVMTypeOf(division), arguments, 2));
  }
}

/* The unroller is for the loops over work-items. A pragma that is left has been turned down. */
static void drop_unroll_pragmas(struct weir_unit *unit) {
  struct weir_ir *ir = unit->ir;
  foreach_value (function, weir_bodies(ir, NULL)) {
    foreach_block (block, function) {
      LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
      if (function != unit->kernel && (weir_asks_to_unroll(ir, branch) ||
                                       weir_has_loop_hint(ir, branch, "llvm.loop.unroll.count")))
        LLVMSetMetadata(branch, metadata_kind(ir->context, "llvm.loop"), NULL);
    }
  }
}

static void vectorise_loops(struct weir_unit *unit) {
  weir_run_stock_passes(unit, NULL, "function(loop-simplify)");
  foreach_value (function, weir_bodies(unit->ir, NULL))
    weir_restrain_loop_vectoriser(function);
  weir_run_stock_passes(unit, NULL,
                        "function(loop-vectorize,instcombine<no-verify-fixpoint>,simplifycfg)");
}

void weir_finish(struct weir_unit *unit) {
  if (!keeps_debug_info(unit))
    LLVMStripModuleDebugInfo(unit->ir->module);
  /* Functions that stay calls pass vectors as the kernel does, and get only the ids that they use.
   */
  bool makes_calls = false;
  foreach_value (function, weir_bodies(unit->ir, NULL)) {
    if (function == unit->kernel || has_attribute(function, "alwaysinline"))
      continue;
    makes_calls = true;
    weir_copy_marks(function, unit->kernel);
  }
  if (makes_calls && unit->optimise) {
    /* An internal kernel might be replaced by one with fewer parameters. */
    LLVMLinkage linkage = LLVMGetLinkage(unit->kernel);
    LLVMSetLinkage(unit->kernel, LLVMExternalLinkage);
    weir_run_stock_passes(unit, NULL, "globaldce,function(adce),deadargelim");
    LLVMSetLinkage(unit->kernel, linkage);
  }
  if (unit->unrolls_items)
    drop_unroll_pragmas(unit);
  weir_run_stock_passes(unit, NULL, passes_for(unit));
  if (unit->optimise && unit->has_scalar_loops)
    vectorise_loops(unit);
  foreach_value (function, weir_bodies(unit->ir, NULL))
    if (unit->optimise)
      guard_trip_counts(unit->ir, function);
  if (weir_bind_math(unit->ir, unit->job->target, unit->optimise))
    weir_run_stock_passes(unit, NULL, "function(early-cse)");
}
