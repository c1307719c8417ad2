#include "llvmopencl/analysis/guards.h"

#include "llvmopencl/analysis/objects.h"

#include <weir/launch.h>

bool weir_takes_both(LLVMValueRef condition, bool result, LLVMValueRef parts[2]) {
  int64_t otherwise = 0;
  bool is_select = has_opcode(condition, LLVMSelect) &&
                   weir_is_integer(operand(condition, result ? 2 : 1), &otherwise) &&
                   !otherwise == result;
  if (!is_select && !has_opcode(condition, result ? LLVMAnd : LLVMOr))
    return false;
  parts[0] = operand(condition, 0);
  parts[1] = operand(condition, is_select && !result ? 2 : 1);
  return true;
}

/* Whether a condition, with that result, is the kind of guard that is looked for. */
typedef bool guard_kind(const struct weir_shapes *shapes, LLVMValueRef condition, bool result);

static bool is_bound(const struct weir_shapes *shapes, LLVMValueRef condition, bool result) {
  (void)result;
  if (!has_opcode(condition, LLVMICmp))
    return false;
  unsigned ramp = !weir_is_ramp(shapes, operand(condition, 0));
  int64_t stride = weir_shape_of(shapes, operand(condition, ramp)).stride;
  /* Merged groups are long, and only a stride of one is sure not to overflow over them. */
  return weir_shape_of(shapes, condition).from_parameters &&
         !weir_shape_of(shapes, condition).step && weir_is_ramp(shapes, operand(condition, ramp)) &&
         is_uniform(shapes, operand(condition, !ramp)) && (shapes->bundle.row || stride == 1);
}

static bool is_periodic(const struct weir_shapes *shapes, LLVMValueRef condition, bool result) {
  int64_t mask = 0;
  if (!has_opcode(condition, LLVMICmp) || !LLVMIsAConstantInt(operand(condition, 1)) ||
      LLVMGetICmpPredicate(condition) != (result ? LLVMIntEQ : LLVMIntNE) ||
      !has_opcode(operand(condition, 0), LLVMAnd) ||
      !weir_is_integer(operand(operand(condition, 0), 1), &mask))
    return false;
  struct weir_shape ramp = weir_shape_of(shapes, operand(operand(condition, 0), 0));
  return mask > 0 && mask < WEIR_MAX_GROUP_SIZE && is_power_of_two((uint64_t)mask + 1) &&
         ramp.kind == WEIR_LINEAR && ramp.stride == 1 && ramp.from_parameters && !ramp.step;
}

/* Looks among the things that must hold for `condition` to be `result`. */
static bool guard_within(const struct weir_shapes *shapes, guard_kind *is_wanted,
                         struct weir_guard *guard, LLVMValueRef condition, bool result) {
  if (is_wanted(shapes, condition, result)) {
    *guard = (struct weir_guard){condition, result};
    return true;
  }
  LLVMValueRef parts[2];
  return weir_takes_both(condition, result, parts) &&
         (guard_within(shapes, is_wanted, guard, parts[0], result) ||
          guard_within(shapes, is_wanted, guard, parts[1], result));
}

/* The first vector always runs, and leaves the uniform values that are kept. */
static bool has_effect(const struct weir_shapes *shapes, const struct weir_node *node) {
  foreach_instruction (instruction, node->block)
    if (weir_has_side_effects(instruction) &&
        !(is_full(shapes, node) && accesses_uniform_slot(instruction)))
      return true;
  return false;
}

static struct weir_guard find_guard(const struct weir_shapes *shapes, guard_kind *is_wanted) {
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
        guard_within(shapes, is_wanted, &guard,
                     LLVMGetCondition(LLVMGetBasicBlockTerminator(before->block)),
                     before->successors[0] == all))
      break;
  }
  return guard;
}

struct weir_guard weir_find_guard(const struct weir_shapes *shapes) {
  return find_guard(shapes, is_bound);
}

struct weir_period weir_find_period(const struct weir_shapes *shapes) {
  struct weir_guard guard = find_guard(shapes, is_periodic);
  if (!guard.test)
    return (struct weir_period){.length = 1};
  LLVMValueRef remainder = operand(guard.test, 0);
  return (struct weir_period){guard.test, operand(remainder, 0), operand(guard.test, 1),
                              (unsigned)LLVMConstIntGetZExtValue(operand(remainder, 1)) + 1};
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
