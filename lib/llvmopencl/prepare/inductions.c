/* Splits a value that starts from the ids and grows by a uniform step round a barrier loop:
 *
 *   %i = phi [%lid, ...], [%i + %step, ...]
 *     =>   %t = phi [0, ...], [%t + %step, ...];  %i = %lid + %t
 *
 * Then only a uniform value crosses the barriers, and accesses through it stay contiguous. */
#include "llvmopencl/regions/regions.h"

struct splitter {
  struct weir_ir *ir;
  const struct weir_shapes *shapes;
  LLVMValueRef phi;
};

/* The operand through which `value` is the phi plus uniform amounts, or -1. */
static int path_to_phi(const struct splitter *s, LLVMValueRef value) {
  bool is_sum = has_opcode(value, LLVMAdd);
  if (!is_sum && !has_opcode(value, LLVMSub))
    return -1;
  unsigned inner = is_sum && is_uniform(s->shapes, operand(value, 0));
  if (!is_uniform(s->shapes, operand(value, !inner)))
    return -1;
  LLVMValueRef rest = operand(value, inner);
  return rest == s->phi || path_to_phi(s, rest) >= 0 ? (int)inner : -1;
}

/* Repeats the steps from the phi to `value`, starting from `travelled`. */
static LLVMValueRef repeat_steps(const struct splitter *s, LLVMValueRef value,
                                 LLVMValueRef travelled) {
  if (value == s->phi)
    return travelled;
  unsigned inner = (unsigned)path_to_phi(s, value);
  LLVMValueRef before = repeat_steps(s, operand(value, inner), travelled);
  build_before(s->ir, value);
  return binary(s->ir, LLVMGetInstructionOpcode(value), before, operand(value, !inner));
}

static void split(const struct splitter *s, const struct weir_loop *loop) {
  struct weir_ir *ir = s->ir;
  LLVMBasicBlockRef preheader = loop->header->dominator->block;
  LLVMBasicBlockRef latch = loop->continue_node->dominator->block;
  LLVMValueRef start = weir_incoming(s->phi, preheader);
  LLVMValueRef next = weir_incoming(s->phi, latch);
  if (is_uniform(s->shapes, start) || path_to_phi(s, next) < 0)
    return;
  build_before(ir, s->phi);
  LLVMValueRef travelled = LLVMBuildPhi(ir->builder, LLVMTypeOf(s->phi), weir_name(s->phi));
  weir_add_incoming(travelled, integer(LLVMTypeOf(s->phi), 0), preheader);
  weir_add_incoming(travelled, repeat_steps(s, next, travelled), latch);
  build_before(ir, weir_first_non_phi(loop->header->block));
  LLVMReplaceAllUsesWith(s->phi, LLVMBuildAdd(ir->builder, start, travelled, weir_name(s->phi)));
}

void weir_split_inductions(struct weir_unit *unit) {
  struct weir_ir *ir = unit->ir;
  if (!unit->optimise)
    return;
  struct weir_flow *flow = weir_analyse_flow(ir, unit->kernel);
  struct splitter s = {.ir = ir};
  weir_values replaced = {0};
  foreach_item (loop, flow->loops) {
    if (!weir_holds_cut(flow, loop))
      continue;
    if (!s.shapes)
      s.shapes = weir_analyse_shapes(ir, flow, weir_whole_group(unit, flow));
    foreach_phi (phi, loop->header->block) {
      s.phi = phi;
      split(&s, loop);
      if (!LLVMGetFirstUse(phi))
        weir_push(ir->pool, replaced, phi);
    }
  }
  foreach_item (phi, replaced)
    LLVMInstructionEraseFromParent(phi);
  if (replaced.count)
    weir_drop_dead_code(unit);
}
