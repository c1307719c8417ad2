#include "llvmopencl/analysis/guards.h"

#include "llvmopencl/analysis/objects.h"

/* Looks for an id test among the things that must hold for `condition` to be `result`. */
static bool guard_within(const struct weir_shapes *shapes, struct weir_guard *guard,
                         LLVMValueRef condition, bool result) {
  if (has_opcode(condition, LLVMICmp)) {
    unsigned ramp = !weir_is_ramp(shapes, operand(condition, 0));
    int64_t stride = weir_shape_of(shapes, operand(condition, ramp)).stride;
    /* Merged groups are long, and only a stride of one is sure not to overflow over them. */
    if (!weir_shape_of(shapes, condition).from_parameters ||
        weir_shape_of(shapes, condition).step || !weir_is_ramp(shapes, operand(condition, ramp)) ||
        !is_uniform(shapes, operand(condition, !ramp)) || (!shapes->bundle.row && stride != 1))
      return false;
    *guard = (struct weir_guard){condition, result};
    return true;
  }
  if (has_opcode(condition, result ? LLVMAnd : LLVMOr))
    return guard_within(shapes, guard, operand(condition, 0), result) ||
           guard_within(shapes, guard, operand(condition, 1), result);
  int64_t otherwise = 0;
  return has_opcode(condition, LLVMSelect) &&
         weir_is_integer(operand(condition, result ? 2 : 1), &otherwise) && !otherwise == result &&
         (guard_within(shapes, guard, operand(condition, 0), result) ||
          guard_within(shapes, guard, operand(condition, result ? 1 : 2), result));
}

/* The first vector always runs, and leaves the uniform values that are kept. */
static bool has_effect(const struct weir_shapes *shapes, const struct weir_node *node) {
  foreach_instruction (instruction, node->block)
    if (weir_has_side_effects(instruction) &&
        !(is_full(shapes, node) && accesses_uniform_slot(instruction)))
      return true;
  return false;
}

struct weir_guard weir_find_guard(const struct weir_shapes *shapes) {
  struct weir_guard guard = {0};
  const struct weir_node *all = NULL;
  foreach_item (node, shapes->flow->nodes) {
    if (!node->block || !has_effect(shapes, node))
      continue;
    all = all ? all : node;
    while (!weir_dominates(all, node))
      all = all->dominator;
  }
  for (; all && all->dominator; all = all->dominator) {
    const struct weir_node *before = all->dominator;
    if (all->predecessors.count == 1 && shapes->divergence[before->index].diverges &&
        guard_within(shapes, &guard, LLVMGetCondition(LLVMGetBasicBlockTerminator(before->block)),
                     before->successors[0] == all))
      break;
  }
  return guard;
}

bool weir_ends_by_id_test(const struct weir_shapes *shapes, const struct weir_loop *loop) {
  const struct weir_node *latch = latch_of(loop);
  LLVMValueRef branch = LLVMGetBasicBlockTerminator(latch->block);
  LLVMValueRef condition = latch->successor_count == 2 ? LLVMGetCondition(branch) : branch;
  if (!has_opcode(condition, LLVMICmp))
    return false;
  enum weir_shape_kind left = weir_shape_of(shapes, operand(condition, 0)).kind;
  enum weir_shape_kind right = weir_shape_of(shapes, operand(condition, 1)).kind;
  return (left == WEIR_LINEAR && right == WEIR_UNIFORM) ||
         (left == WEIR_UNIFORM && right == WEIR_LINEAR);
}
