/* Splits a value that starts from the ids and grows by a uniform step round a barrier loop:
 *
 *   %i = phi [%lid, ...], [%i + %step, ...]
 *     =>   %t = phi [0, ...], [%t + %step, ...];  %i = %lid + %t
 *
 * Then only a uniform value crosses the barriers, and accesses through it stay contiguous. */
#include "llvmopencl/analysis/accesses.h"
#include "llvmopencl/analysis/legality.h"
#include "llvmopencl/prepare/prepare.h"

/* The sum is the same whatever the amounts are, so nothing here rests on their being uniform. */
void weir_split_induction(struct weir_ir *ir, LLVMValueRef phi,
                          const struct weir_induction *induction) {
  build_before(ir, phi);
  LLVMValueRef travelled = LLVMBuildPhi(ir->builder, LLVMTypeOf(phi), weir_name(phi));
  LLVMValueRef next = travelled;
  foreach_item (update, induction->updates) {
    build_before(ir, update.instruction);
    next = binary(ir, LLVMGetInstructionOpcode(update.instruction), next, update.amount);
  }
  weir_add_incoming(travelled, integer(LLVMTypeOf(phi), 0), preheader_of(induction->loop)->block);
  weir_add_incoming(travelled, next, latch_of(induction->loop)->block);
  build_before(ir, weir_first_non_phi(induction->loop->header->block));
  LLVMReplaceAllUsesWith(phi,
                         LLVMBuildAdd(ir->builder, induction->start, travelled, weir_name(phi)));
}

void weir_split_inductions(struct weir_unit *unit) {
  struct weir_ir *ir = unit->ir;
  if (!unit->optimise)
    return;
  struct weir_flow *flow = weir_analyse_flow(ir, unit->kernel);
  const struct weir_shapes *shapes = NULL;
  weir_values replaced = {0};
  foreach_item (loop, flow->loops) {
    if (!weir_holds_cut(flow, loop))
      continue;
    if (!shapes)
      shapes = weir_analyse_shapes(ir, flow, weir_whole_group(unit, flow));
    foreach_phi (phi, loop->header->block) {
      struct weir_induction induction;
      if (weir_steps_alike(ir, shapes, phi, &induction) && !is_uniform(shapes, induction.start)) {
        weir_split_induction(ir, phi, &induction);
        weir_push(ir->pool, replaced, phi);
      }
    }
  }
  foreach_item (phi, replaced)
    LLVMInstructionEraseFromParent(phi);
  if (replaced.count)
    weir_optimise(unit, unit->kernel, "adce");
}
