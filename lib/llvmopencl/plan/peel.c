/* Splits a loop that work-items leave by an id test, such as `for (i = gid; i < n; i += stride)`,
 * so that the trips which all lanes make need no mask:
 *
 *   do body while (c);     =>     do body while (all(c));  if (c) do body while (c);
 *
 * all(c) is uniform, and may be false even though c holds everywhere. */
#include "llvmopencl/analysis/guards.h"
#include "llvmopencl/plan/plan.h"
#include "llvmopencl/prepare/prepare.h"
#include "llvmopencl/unit/remarks.h"

enum {
  MAX_PEELED_SIZE = 400
};

struct peeler {
  struct weir_ir *ir;
  const struct weir_loop *loop;
  LLVMBasicBlockRef preheader, latch, exit;
  WEIR_LIST(LLVMBasicBlockRef) blocks;
  struct weir_map copies; /* of blocks and instructions */
};

static LLVMValueRef copy_of(const struct peeler *p, LLVMValueRef value) {
  LLVMValueRef copy = weir_get(&p->copies, value);
  return copy ? copy : value;
}

static LLVMBasicBlockRef copy_of_block(const struct peeler *p, LLVMBasicBlockRef block) {
  return LLVMValueAsBasicBlock(copy_of(p, LLVMBasicBlockAsValue(block)));
}

/* Takes a small loop whose only exit is an id test at its end. */
static bool describe(struct peeler *p, const struct weir_shapes *shapes) {
  const struct weir_loop *loop = p->loop;
  const struct weir_node *latch = latch_of(loop);
  if (!weir_ends_by_id_test(shapes, loop))
    return false;
  const struct weir_node *exit = latch->successors[latch->successors[0] == loop->continue_node];
  unsigned size = 0;
  for (unsigned i = loop->header->index; i < loop->continue_node->index; i++) {
    const struct weir_node *node = shapes->flow->nodes.at[i];
    for (unsigned s = 0; s < node->successor_count; s++)
      if (node != latch && !loop_holds(loop, node->successors[s]))
        return false;
    if (!node->block)
      continue;
    weir_push(p->ir->pool, p->blocks, node->block);
    foreach_instruction (instruction, node->block)
      size++;
  }
  p->preheader = preheader_of(loop)->block;
  p->latch = latch->block;
  p->exit = exit->block;
  return size <= MAX_PEELED_SIZE && exit->block && !loop_holds(loop, exit);
}

static void copy_blocks(struct peeler *p) {
  struct weir_ir *ir = p->ir;
  build_in(ir, p->preheader);
  foreach_item (block, p->blocks) {
    build_in(ir, weir_new_block(ir, weir_format(ir->pool, "%s.all", LLVMGetBasicBlockName(block))));
    weir_put(ir->pool, &p->copies, LLVMBasicBlockAsValue(block),
             LLVMBasicBlockAsValue(LLVMGetInsertBlock(ir->builder)));
    foreach_instruction (instruction, block)
      weir_put(ir->pool, &p->copies, instruction, weir_clone(ir, instruction));
  }
  foreach_item (block, p->blocks) {
    foreach_instruction (copy, copy_of_block(p, block))
      foreach_operand (i, copy)
        LLVMSetOperand(copy, i, copy_of(p, operand(copy, i)));
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(copy_of_block(p, block));
    for (unsigned s = 0; s < LLVMGetNumSuccessors(terminator); s++)
      if (LLVMGetSuccessor(terminator, s) != p->exit)
        weir_replace_incoming_block(LLVMGetSuccessor(terminator, s), block,
                                    copy_of_block(p, block));
  }
}

static void peel(struct peeler *p) {
  struct weir_ir *ir = p->ir;
  LLVMBasicBlockRef header = p->loop->header->block;
  copy_blocks(p);
  LLVMSetSuccessor(LLVMGetBasicBlockTerminator(p->preheader), 0, copy_of_block(p, header));

  LLVMValueRef test = LLVMGetBasicBlockTerminator(copy_of_block(p, p->latch));
  LLVMValueRef condition = LLVMGetCondition(test);
  bool stays_if = LLVMGetSuccessor(test, 1) == p->exit;
  build_before(ir, test);
  LLVMBasicBlockRef rest = weir_new_block(ir, "rest");
  LLVMValueRef arguments[] = {condition, integer(ir->i1, stays_if)};
  LLVMBuildCondBr(ir->builder, weir_call_pure(ir, primitive_name(WEIR_ALL), ir->i1, arguments, 2),
                  copy_of_block(p, header), rest);
  LLVMInstructionEraseFromParent(test);
  build_in(ir, rest);
  LLVMBuildCondBr(ir->builder, condition, stays_if ? header : p->exit, stays_if ? p->exit : header);

  weir_replace_incoming_block(header, p->preheader, rest);
  foreach_phi (phi, header)
    foreach_operand (i, phi)
      if (LLVMGetIncomingBlock(phi, i) == rest)
        LLVMSetOperand(phi, i, copy_of(p, weir_incoming(phi, p->latch)));
  foreach_phi (phi, p->exit)
    weir_add_incoming(phi, copy_of(p, weir_incoming(phi, p->latch)), rest);
}

static void peel_in(struct weir_unit *unit, const struct weir_shapes *shapes) {
  WEIR_LIST(struct peeler) chosen = {0};
  foreach_item (loop, shapes->flow->loops) {
    struct peeler p = {.ir = unit->ir, .loop = loop};
    bool is_inside = chosen.count && loop_holds(chosen.at[chosen.count - 1].loop, loop->header);
    if (!is_inside && describe(&p, shapes))
      weir_push(unit->ir->pool, chosen, p);
  }
  foreach_item (p, chosen) {
    weir_remark(unit, LLVMGetBasicBlockTerminator(p.latch),
                "peeled: the loop has no mask while all lanes go on");
    peel(&p);
  }
  if (chosen.count)
    weir_optimise(unit, shapes->flow->function, "");
}

void weir_peel_loops(struct weir_unit *unit) {
  foreach_value (region, weir_regions_of(unit)) {
    struct weir_plan plan = weir_plan_of(region);
    if (plan.lanes == 1 || !unit->optimise || unit->geometry.sub_group_lanes)
      continue;
    plan.copies = 1;
    plan.copies_along_y = false;
    peel_in(unit, weir_analyse_shapes(unit->ir, weir_analyse_flow(unit->ir, region),
                                      weir_bundle_for(unit, plan, WEIR_X)));
  }
}
