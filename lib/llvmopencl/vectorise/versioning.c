/* Loop versioning: turns tests of the ids into scalar tests on a bundle's first and last work-item.
 *
 * `if (lid < half)` changes at one point of a row, so in nearly every bundle all lanes agree, and
 * it can run a version with a plain branch and no mask. If the test guards all that the region
 * does, the row ends where it fails for good, and a tree reduction takes n steps, not n log n. */
#include "llvmopencl/analysis/guards.h"
#include "llvmopencl/plan/failures.h"
#include "llvmopencl/unit/remarks.h"
#include "llvmopencl/vectorise/widener.h"

enum {
  /* How far up from an assumption the branches round it are looked for. */
  MAX_GUARDS = 4
};

/* The values of one work-item, computed on demand. */
struct item {
  struct weir_ir *ir;
  struct weir_map values;
};

static struct item item_at(struct weir_ir *ir, LLVMValueRef function, const LLVMValueRef *arguments,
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

/* This speculates the instruction, which the work-item may never reach, so its flags go. */
static LLVMValueRef value_in(struct item *item, LLVMValueRef value) {
  LLVMValueRef known = weir_get(&item->values, value);
  if (known || !LLVMIsAInstruction(value))
    return known ? known : value;
  LLVMValueRef *operands = weir_new(item->ir->pool, LLVMValueRef, weir_operand_count(value));
  foreach_operand (i, value)
    operands[i] = value_in(item, operand(value, i));
  known = weir_clone_with(item->ir, value, operands);
  weir_drop_poison_flags(known);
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
  if (calls(instruction, WEIR_PRESENT))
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

/* Whether a condition is the same throughout any span in which the assumptions hold. */
static bool is_settled(const struct weir_shapes *shapes, LLVMValueRef condition) {
  struct weir_shape shape = weir_shape_of(shapes, condition);
  return is_uniform(shapes, condition) && shape.from_parameters && !shape.step;
}

/* Unless the fast version is sure to branch round an assumption, that must hold. */
static LLVMValueRef holds_if_reached(const struct weir_shapes *shapes, LLVMValueRef assumption,
                                     struct item *first, LLVMValueRef holding) {
  struct weir_ir *ir = first->ir;
  const struct weir_node *node = node_of(shapes->flow, assumption);
  for (unsigned depth = 0; node->dominator && depth < MAX_GUARDS; node = node->dominator, depth++) {
    const struct weir_node *test = node->dominator;
    if (node->predecessors.count != 1 || test->successor_count != 2 ||
        test->successors[0] == test->successors[1])
      continue;
    LLVMValueRef condition = LLVMGetCondition(LLVMGetBasicBlockTerminator(test->block));
    if (!is_settled(shapes, condition))
      continue;
    LLVMValueRef taken = LLVMBuildFreeze(ir->builder, value_in(first, condition), "");
    holding = binary(ir, LLVMOr, holding,
                     compare(ir, LLVMIntNE, taken, integer(ir->i1, test->successors[0] == node)));
  }
  return holding;
}

/* Of one copy, or of all. `count` is how far its last work-item lies after its first. */
static LLVMValueRef test_span(struct weir_ir *ir, const struct weir_shapes *shapes,
                              LLVMValueRef *arguments, unsigned copy, bool per_copy,
                              LLVMValueRef count) {
  struct weir_bundle bundle = shapes->bundle;
  unsigned start = bundle.copies_along_y ? 0 : copy * bundle.lanes;
  unsigned row = bundle.copies_along_y ? copy : 0;
  LLVMValueRef function = shapes->flow->function;
  struct item first = item_at(ir, function, arguments, integer(ir->i32, start), row);
  struct item last = item_at(ir, function, arguments, weir_add_constant(ir, count, start), row);
  LLVMValueRef all = integer(ir->i1, 1);
  /* An assumption that is poison must not decide for the others. */
  foreach_item (assumption, shapes->assumptions) {
    if (weir_shape_of(shapes, assumption).per_copy != per_copy)
      continue;
    LLVMValueRef holding =
        LLVMBuildFreeze(ir->builder, holds(shapes, assumption, &first, &last, count), "");
    /* A clamp fails for all that lie beyond it, whom a test has often turned away. */
    if (LLVMIsACallInst(assumption) && !calls(assumption, WEIR_PRESENT))
      holding = holds_if_reached(shapes, assumption, &first, holding);
    all = both(ir, all, holding);
  }
  return all;
}

static LLVMValueRef test_spans(struct weir_ir *ir, const struct weir_shapes *shapes,
                               LLVMValueRef *arguments, LLVMValueRef whole, LLVMValueRef each) {
  LLVMValueRef all = test_span(ir, shapes, arguments, 0, false, whole);
  for (unsigned copy = 0; copy < shapes->bundle.copies; copy++)
    all = both(ir, all, test_span(ir, shapes, arguments, copy, true, each));
  return all;
}

/* Whether the row is long, and no assumption is about steps, which soon come. */
static bool may_hold_for_long(const struct weir_shapes *shapes, unsigned span) {
  foreach_item (assumption, shapes->assumptions) {
    struct weir_shape shape = weir_shape_of(shapes, assumption);
    if (shape.step || (shape.per_copy && !shapes->bundle.copies_along_y))
      return false;
  }
  unsigned row = shapes->bundle.row;
  unsigned runs = row / (WEIR_BUNDLES_IN_RUN * span);
  return !row || weir_likely_failures(shapes, row, span) < runs;
}

static LLVMValueRef *begin_companion(struct weir_ir *ir, LLVMValueRef region, const char *suffix,
                                     LLVMTypeRef result) {
  LLVMValueRef function = weir_begin_companion(ir, region, suffix, result);
  LLVMValueRef *arguments = weir_new(ir->pool, LLVMValueRef, LLVMCountParams(function));
  LLVMGetParams(function, arguments);
  return arguments;
}

static LLVMValueRef *begin_test(struct weir_ir *ir, LLVMValueRef region, const char *suffix) {
  return begin_companion(ir, region, suffix, ir->i1);
}

static void end_test(struct weir_ir *ir, LLVMValueRef result) {
  LLVMBuildRet(ir->builder, LLVMBuildFreeze(ir->builder, result, ""));
}

void weir_write_assumptions(struct weir_unit *unit, const struct weir_shapes *shapes) {
  struct weir_ir *ir = unit->ir;
  if (!shapes->assumptions.count)
    return;
  LLVMValueRef *arguments = begin_test(ir, shapes->flow->function, WEIR_ASSUMPTIONS);
  struct weir_bundle bundle = shapes->bundle;
  unsigned span = bundle.lanes * (bundle.copies_along_y ? 1 : bundle.copies);
  end_test(ir, test_spans(ir, shapes, arguments, integer(ir->i32, span - 1),
                          integer(ir->i32, bundle.lanes - 1)));
  /* In a run LLVM cannot see that x is a multiple of the lanes, and shuffles count on that. */
  if (!unit->geometry.sub_group_lanes && may_hold_for_long(shapes, span)) {
    arguments = begin_test(ir, shapes->flow->function, WEIR_RUN_HOLDS);
    LLVMValueRef count =
        weir_add_constant(ir, arguments[LLVMCountParams(shapes->flow->function) + 1], -1);
    end_test(ir, test_spans(ir, shapes, arguments, count, count));
  }
  foreach_item (assumption, shapes->assumptions) {
    if (calls(assumption, WEIR_PRESENT))
      weir_remark(unit, shapes->flow->function,
                  "versioned: no mask until a work-item has returned");
    else if (has_opcode(assumption, LLVMICmp))
      weir_remark(unit, assumption, "versioned: no mask where all lanes agree on the id test");
    else
      weir_remark(unit, assumption,
                  "versioned: scalar arithmetic where no step falls between the lanes");
  }
}

void weir_write_guard(struct weir_unit *unit, const struct weir_shapes *shapes) {
  struct weir_ir *ir = unit->ir;
  LLVMValueRef region = shapes->flow->function;
  struct weir_guard guard = weir_find_guard(shapes);
  if (!guard.test)
    return;
  weir_remark(unit, guard.test, "the id test bounds the loop over work-items");
  LLVMValueRef *arguments = begin_test(ir, region, WEIR_ADMITS);
  struct item first = item_at(ir, region, arguments, integer(ir->i32, 0), 0);
  end_test(ir, compare(ir, LLVMIntEQ, value_in(&first, guard.test), integer(ir->i1, guard.admits)));

  arguments = begin_test(ir, region, WEIR_REFUSES_REST);
  LLVMValueRef count = weir_add_constant(ir, arguments[LLVMCountParams(region) + 1], -1);
  first = item_at(ir, region, arguments, integer(ir->i32, 0), 0);
  struct item last = item_at(ir, region, arguments, count, 0);
  end_test(ir, holds(shapes, guard.test, &first, &last, count));
}

void weir_write_period(struct weir_unit *unit, const struct weir_shapes *shapes) {
  struct weir_ir *ir = unit->ir;
  struct weir_period period = weir_find_period(shapes);
  if (!period.test)
    return;
  weir_remark(unit, period.test, "the id test lets the loop over work-items step by %u",
              period.length);
  LLVMValueRef region = shapes->flow->function;
  LLVMValueRef *arguments = begin_companion(ir, region, WEIR_SKIPPED, ir->i32);
  struct item item = item_at(ir, region, arguments, integer(ir->i32, 0), 0);
  LLVMValueRef ramp = LLVMBuildFreeze(ir->builder, value_in(&item, period.ramp), "");
  LLVMBuildRet(ir->builder,
               binary(ir, LLVMAnd, resize(ir, binary(ir, LLVMSub, period.phase, ramp), ir->i32),
                      integer(ir->i32, period.length - 1)));
}
