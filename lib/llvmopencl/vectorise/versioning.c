/* Turns tests of the ids into scalar tests on a bundle's first and last work-item.
 *
 * `if (lid < half)` changes at one point of a row, so nearly every bundle is settled: all its lanes
 * agree, and it can run code with a plain branch and no mask. If the test guards all that the
 * region does, the row ends where it fails for good, and a tree reduction takes n steps, not
 * n log n. */
#include "llvmopencl/analysis/primitives.h"
#include "llvmopencl/plan/plan.h"

/* The values of one work-item, computed on demand. */
struct item {
  struct weir_ir *ir;
  struct weir_map values;
};

static struct item item_at(struct weir_ir *ir, LLVMValueRef function, LLVMValueRef *arguments,
                           LLVMValueRef along_x, unsigned along_y) {
  struct item item = {.ir = ir};
  for (unsigned i = 0; i < LLVMCountParams(function); i++)
    weir_put(ir->pool, &item.values, LLVMGetParam(function, i), arguments[i]);
  weir_put(ir->pool, &item.values, LLVMGetParam(function, WEIR_X),
           LLVMBuildNSWAdd(ir->builder, arguments[WEIR_X], along_x, ""));
  weir_put(ir->pool, &item.values, LLVMGetParam(function, WEIR_Y),
           weir_add_constant(ir, arguments[WEIR_Y], along_y));
  return item;
}

/* The work-item may never reach the instruction, so nothing is promised about overflow. */
static LLVMValueRef value_in(struct item *item, LLVMValueRef value) {
  LLVMValueRef known = weir_get(&item->values, value);
  if (known || !LLVMIsAInstruction(value))
    return known ? known : value;
  LLVMValueRef *operands = weir_new(item->ir->pool, LLVMValueRef, weir_operand_count(value));
  foreach_operand (i, value)
    operands[i] = value_in(item, operand(value, i));
  if (has_opcode(value, LLVMOr) && LLVMGetIsDisjoint(value)) {
    known = binary(item->ir, LLVMAdd, operands[0], operands[1]);
  } else {
    known = weir_clone_with(item->ir, value, operands);
    weir_drop_poison_flags(known);
  }
  weir_put(item->ir->pool, &item->values, value, known);
  return known;
}

static LLVMValueRef number_in(struct item *item, LLVMValueRef value) {
  LLVMValueRef known = value_in(item, value);
  bool is_pointer = kind_of(known) == LLVMPointerTypeKind;
  return is_pointer ? LLVMBuildPtrToInt(item->ir->builder, known, item->ir->i64, "") : known;
}

/* A ramp from one work-item to a later one. */
struct span {
  LLVMValueRef low, high; /* its two ends, whichever way it runs */
  LLVMValueRef bound;     /* the other operand */
  LLVMValueRef rise;      /* what high - low should be */
};

static LLVMValueRef both(struct weir_ir *ir, LLVMValueRef first, LLVMValueRef second) {
  return binary(ir, LLVMAnd, first, second);
}

static LLVMValueRef keeps_its_shape(struct item *first, struct item *last, LLVMValueRef instruction,
                                    struct span span) {
  struct weir_ir *ir = first->ir;
  LLVMIntPredicate predicate = LLVMIntEQ;
  LLVMOpcode division = weir_division_of(instruction);
  if (weir_is_min_or_max(instruction, &predicate))
    return both(ir, in_order(ir, is_signed_predicate(predicate), span.low, span.high),
                both(ir, compare(ir, predicate, span.low, span.bound),
                     compare(ir, predicate, span.high, span.bound)));
  if (division) {
    LLVMOpcode quotient = is_signed_division(division) ? LLVMSDiv : LLVMUDiv;
    return both(ir, in_order(ir, is_signed_division(division), span.low, span.high),
                compare(ir, LLVMIntEQ, weir_build_division(ir, quotient, span.low, span.bound),
                        weir_build_division(ir, quotient, span.high, span.bound)));
  }
  if (!has_opcode(instruction, LLVMICmp))
    return compare(ir, LLVMIntULT, binary(ir, LLVMXor, span.low, span.high),
                   integer(LLVMTypeOf(span.low), (int64_t)weir_step_length(instruction)));
  predicate = LLVMGetICmpPredicate(instruction);
  if (predicate == LLVMIntEQ || predicate == LLVMIntNE)
    return compare(ir, LLVMIntUGT, binary(ir, LLVMSub, span.bound, span.low), span.rise);
  return both(ir, in_order(ir, is_signed_predicate(predicate), span.low, span.high),
              compare(ir, LLVMIntEQ, value_in(first, instruction), value_in(last, instruction)));
}

/* Whether an assumption holds from `first` to `last`, which is `count` work-items further. */
static LLVMValueRef holds(const struct weir_shapes *shapes, LLVMValueRef instruction,
                          struct item *first, struct item *last, LLVMValueRef count) {
  struct weir_ir *ir = first->ir;
  if (weir_calls_function(instruction, WEIR_PRESENT))
    return LLVMBuildIsNull(ir->builder, value_in(first, operand(instruction, 0)), "");
  bool ramp_is_first = weir_is_ramp(shapes, operand(instruction, 0));
  LLVMValueRef ramp = operand(instruction, !ramp_is_first);
  int64_t stride = weir_shape_of(shapes, ramp).stride;
  struct span span = {.low = number_in(stride < 0 ? last : first, ramp)};
  span.high = number_in(stride < 0 ? first : last, ramp);
  span.bound = number_in(first, operand(instruction, ramp_is_first));
  span.rise =
      weir_scale(ir, resize(ir, count, LLVMTypeOf(span.low)), stride < 0 ? -stride : stride);
  LLVMValueRef result = keeps_its_shape(first, last, instruction, span);
  if (weir_shape_of(shapes, ramp).bits == width_of(ramp))
    return result;
  /* The narrower value behind the ramp must not wrap round. */
  return both(ir, result,
              compare(ir, LLVMIntEQ, binary(ir, LLVMSub, span.high, span.low), span.rise));
}

static LLVMValueRef test_span(struct weir_ir *ir, const struct weir_shapes *shapes,
                              LLVMValueRef *arguments, unsigned copy, bool per_copy) {
  struct weir_bundle bundle = shapes->bundle;
  unsigned start = bundle.copies_along_y ? 0 : copy * bundle.lanes;
  unsigned row = bundle.copies_along_y ? copy : 0;
  unsigned count = bundle.lanes * (per_copy || bundle.copies_along_y ? 1 : bundle.copies) - 1;
  LLVMValueRef function = shapes->flow->function;
  struct item first = item_at(ir, function, arguments, integer(ir->i32, start), row);
  struct item last = item_at(ir, function, arguments, integer(ir->i32, start + count), row);
  LLVMValueRef all = integer(ir->i1, 1);
  foreach_item (assumption, shapes->assumptions)
    if (weir_shape_of(shapes, assumption).per_copy == per_copy)
      all = both(ir, all, holds(shapes, assumption, &first, &last, integer(ir->i32, count)));
  return all;
}

LLVMValueRef weir_test_assumptions(struct weir_ir *ir, const struct weir_shapes *shapes,
                                   LLVMValueRef *arguments) {
  LLVMValueRef all = test_span(ir, shapes, arguments, 0, false);
  for (unsigned copy = 0; copy < shapes->bundle.copies; copy++)
    all = both(ir, all, test_span(ir, shapes, arguments, copy, true));
  return LLVMBuildFreeze(ir->builder, all, "settled");
}

LLVMValueRef weir_test_admitted(struct weir_ir *ir, const struct weir_plan *plan,
                                LLVMValueRef *arguments) {
  struct item first = item_at(ir, plan->region->function, arguments, integer(ir->i32, 0), 0);
  LLVMValueRef result = LLVMBuildFreeze(ir->builder, value_in(&first, plan->guard), "");
  return compare(ir, LLVMIntEQ, result, integer(ir->i1, plan->guard_admits));
}

LLVMValueRef weir_test_guard_constant(struct weir_ir *ir, const struct weir_plan *plan,
                                      LLVMValueRef *arguments, LLVMValueRef count) {
  struct item first = item_at(ir, plan->region->function, arguments, integer(ir->i32, 0), 0);
  struct item last = item_at(ir, plan->region->function, arguments, count, 0);
  return LLVMBuildFreeze(ir->builder, holds(plan->shapes, plan->guard, &first, &last, count), "");
}

/* Looks for an id test among the things that must hold for `condition` to be `result`. */
static bool guard_within(struct weir_plan *plan, LLVMValueRef condition, bool result) {
  const struct weir_shapes *shapes = plan->shapes;
  if (has_opcode(condition, LLVMICmp)) {
    unsigned ramp = !weir_is_ramp(shapes, operand(condition, 0));
    int64_t stride = weir_shape_of(shapes, operand(condition, ramp)).stride;
    /* Merged groups are long, and only a stride of one is sure not to overflow over them. */
    if (!weir_shape_of(shapes, condition).from_parameters ||
        weir_shape_of(shapes, condition).step || !weir_is_ramp(shapes, operand(condition, ramp)) ||
        !is_uniform(shapes, operand(condition, !ramp)) || (!shapes->bundle.row && stride != 1))
      return false;
    plan->guard = condition;
    plan->guard_admits = result;
    return true;
  }
  if (has_opcode(condition, result ? LLVMAnd : LLVMOr))
    return guard_within(plan, operand(condition, 0), result) ||
           guard_within(plan, operand(condition, 1), result);
  int64_t otherwise = 0;
  return has_opcode(condition, LLVMSelect) &&
         weir_is_integer(operand(condition, result ? 2 : 1), &otherwise) && !otherwise == result &&
         (guard_within(plan, operand(condition, 0), result) ||
          guard_within(plan, operand(condition, result ? 1 : 2), result));
}

/* The first vector always runs, and leaves the uniform values that are kept. */
static bool has_effect(const struct weir_plan *plan, const struct weir_node *node) {
  foreach_instruction (instruction, node->block)
    if (weir_has_side_effects(instruction) &&
        !(is_full(plan->shapes, node) && weir_keeps_uniform(plan->region, instruction)))
      return true;
  return false;
}

void weir_find_guard(struct weir_plan *plan) {
  const struct weir_node *all = NULL;
  foreach_item (node, plan->shapes->flow->nodes) {
    if (!node->block || !has_effect(plan, node))
      continue;
    all = all ? all : node;
    while (!weir_dominates(all, node))
      all = all->dominator;
  }
  for (; all && all->dominator; all = all->dominator) {
    const struct weir_node *before = all->dominator;
    if (all->predecessors.count == 1 && plan->shapes->divergence[before->index].diverges &&
        guard_within(plan, LLVMGetCondition(LLVMGetBasicBlockTerminator(before->block)),
                     before->successors[0] == all))
      return;
  }
}
