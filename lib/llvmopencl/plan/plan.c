/* Chooses each region's lanes and copies. The three methods are settings of that choice. */
#include "llvmopencl/plan/plan.h"

#include "llvmopencl/analysis/primitives.h"
#include "llvmopencl/vectorise/vectorise.h"

enum {
  /* The copies inside the loop of `replicate`, for a group that is large or of unknown size. */
  LOOPED_COPIES = 4,
  /* The most instructions that a region's copies may come to, or that it is written twice at. */
  MAX_COPIED_SIZE = 1200,
  MAX_DOUBLED_SIZE = 1500,
  /* In a kernel with more regions than this, each is written once, with one copy. */
  MAX_DOUBLED_REGIONS = 200,
  /* The processor overlaps shorter chains of successive vectors by itself. */
  LONG_CHAIN = 12,
  LONG_INTEGER_CHAIN = 100,
  /* A small region is worth copying for a whole row, which leaves no loop. */
  SMALL_SIZE = 24,
};

/* Scalar code must be this much cheaper to be chosen. */
static const double SCALAR_MARGIN = 1.1;

bool weir_keeps_uniform(const struct weir_region *region, LLVMValueRef instruction) {
  foreach_item (input, region->inputs)
    if (LLVMIsAAllocaInst(input) && weir_is_plain_access(instruction) &&
        weir_address(instruction) == LLVMGetParam(region->function, input_index))
      return true;
  return false;
}

static bool runs_once(struct weir_ir *ir, const struct weir_region *region) {
  for (unsigned id = 0; id < WEIR_ID_COUNT; id++)
    if (LLVMGetFirstUse(LLVMGetParam(region->function, id)))
      return false;
  foreach_value (instruction, weir_instructions(ir, region->function))
    if (weir_has_side_effects(instruction) && !weir_keeps_uniform(region, instruction))
      return false;
  return true;
}

static void plan_scalar(const struct weir_unit *unit, struct weir_plan *plan) {
  const unsigned *size = unit->geometry.size;
  unsigned items = size[WEIR_X] * size[WEIR_Y] * size[WEIR_Z];
  plan->general = (struct weir_version){.lanes = 1, .copies = 1};
  if (unit->method != WEIR_METHOD_REPLICATE || plan->runs_once)
    return;
  plan->straight = items && items <= WEIR_MAX_STRAIGHT_GROUP;
  if (plan->straight)
    plan->general.copies = items;
  else if (!size[WEIR_X] || size[WEIR_X] >= LOOPED_COPIES)
    plan->fast = (struct weir_version){.lanes = 1, .copies = LOOPED_COPIES};
}

static unsigned choose_lanes(const struct weir_unit *unit) {
  if (unit->geometry.sub_group_lanes)
    return unit->geometry.sub_group_lanes;
  if (unit->job->variant.lanes)
    return unit->job->variant.lanes;
  unsigned row = unit->geometry.size[WEIR_X];
  unsigned lanes = native_lanes(unit);
  while (row && lanes / 2 >= row)
    lanes /= 2;
  return lanes;
}

/* Where the kernel's own vectors are whole, fewer lanes fill a register. A long chain of integer
 * operations, as in a hash, leaves room for a second register, in code that gets no copies. */
static unsigned refine_lanes(struct weir_unit *unit, const struct weir_shapes *shapes) {
  unsigned lanes = shapes->bundle.lanes;
  if (unit->geometry.sub_group_lanes || unit->job->variant.lanes)
    return lanes;
  foreach_value (instruction, weir_instructions(unit->ir, shapes->flow->function))
    while (lanes > 2 && kind_of(instruction) == LLVMVectorTypeKind &&
           !is_uniform(shapes, instruction) &&
           8 * lanes * size_of(unit->ir, LLVMTypeOf(instruction)) > unit->job->target->vector_bits)
      lanes /= 2;
  bool has_room = lanes == native_lanes(unit) && shapes->bundle.row % (2 * lanes) == 0;
  struct weir_estimate estimate = weir_estimate(unit, shapes);
  bool is_one_chain = estimate.integer_chain >= LONG_INTEGER_CHAIN && estimate.has_loop &&
                      (2 * estimate.size > MAX_COPIED_SIZE || estimate.gathers_in_loop);
  return has_room && is_one_chain && unit->optimise ? 2 * lanes : lanes;
}

/* How many lanes have work, where the guard is `x == 0` or `x < constant`. */
static unsigned admitted_lanes(const struct weir_plan *plan, unsigned lanes) {
  int64_t bound = 0;
  if (!plan->guard || !LLVMIsAArgument(operand(plan->guard, 0)) ||
      !weir_is_integer(operand(plan->guard, 1), &bound) || bound < 0 || bound >= lanes)
    return lanes;
  LLVMIntPredicate predicate = LLVMGetICmpPredicate(plan->guard);
  if (predicate == (plan->guard_admits ? LLVMIntEQ : LLVMIntNE))
    return bound ? lanes : 1;
  bool is_less = predicate == LLVMIntULT || predicate == LLVMIntSLT;
  return is_less && plan->guard_admits ? (unsigned)bound : lanes;
}

static const char *why_scalar(struct weir_unit *unit, struct weir_plan *plan,
                              const struct weir_shapes *best) {
  if (best->bundle.lanes == 1)
    return unit->job->variant.lanes ? "one lane was asked for" : "the group has one work-item";
  if (unit->geometry.sub_group_lanes)
    return NULL;
  plan->culprit = weir_obstacle_to_widening(plan->region->function);
  if (plan->culprit)
    return "an operation on a vector or struct has no wide form";
  plan->culprit = weir_find_spin_lock(best->flow);
  if (plan->culprit)
    return "a loop may spin on a lock that another lane holds";
  struct weir_estimate estimate = weir_estimate(unit, best);
  unsigned busy = admitted_lanes(plan, best->bundle.lanes);
  if (busy < best->bundle.lanes)
    estimate = weir_estimate(unit, plan->shapes);
  if (!unit->job->variant.lanes && !unit->job->require_simd &&
      estimate.vector_cost > SCALAR_MARGIN * estimate.scalar_cost * busy)
    return busy < best->bundle.lanes
               ? "too few work-items pass its id test"
               : "its gathers and divergence would cost more than the lanes gain";
  return NULL;
}

static bool has_id_tests(const struct weir_shapes *shapes) {
  foreach_item (assumption, shapes->assumptions)
    if (!weir_calls_function(assumption, WEIR_PRESENT))
      return true;
  return false;
}

static bool has_saved_values(const struct weir_unit *unit) {
  foreach_item (slot, unit->regions->slots)
    if (slot->per_item)
      return true;
  return false;
}

/* The most copies that would help, and that fit the registers and the budget for code. */
static unsigned wanted_copies(struct weir_unit *unit, struct weir_estimate estimate,
                              const struct weir_shapes *shapes) {
  unsigned row_vectors = unit->geometry.size[WEIR_X] / shapes->bundle.lanes;
  unsigned copies = 1;
  if (estimate.has_data_dependent_loop || estimate.gathers_in_loop)
    copies = estimate.has_data_dependent_loop ? 2 : 1;
  else if (estimate.has_loop || estimate.chain >= LONG_CHAIN)
    copies = WEIR_MAX_COPIES;
  else if (row_vectors == 2 || (unit->geometry.merged && shapes->assumptions.count > 1))
    copies = 2;
  else if (estimate.size <= SMALL_SIZE && has_saved_values(unit) &&
           row_vectors <= WEIR_MAX_COPIES && !estimate.is_masked && !has_id_tests(shapes))
    copies = is_power_of_two(row_vectors) ? row_vectors : 1;
  while (copies > 1 && (copies * estimate.size > MAX_COPIED_SIZE ||
                        copies * estimate.registers > unit->job->target->vector_registers * 3 / 4))
    copies /= 2;
  return unit->optimise && !unit->geometry.sub_group_lanes ? copies : 1;
}

static unsigned largest_dividing(unsigned copies, unsigned count) {
  while (count % copies)
    copies /= 2;
  return copies;
}

static void choose_copies(struct weir_unit *unit, struct weir_bundle *bundle, unsigned wanted) {
  const unsigned *size = unit->geometry.size;
  unsigned vectors = size[WEIR_X] / bundle->lanes;
  if (!size[WEIR_X]) {
    bundle->copies = wanted < LOOPED_COPIES ? wanted : LOOPED_COPIES;
  } else if (size[WEIR_X] % bundle->lanes) {
    for (bundle->copies = wanted; bundle->copies > 1 && bundle->copies > vectors;)
      bundle->copies /= 2;
  } else {
    unsigned along_x = largest_dividing(wanted, vectors);
    unsigned along_y = largest_dividing(wanted, size[WEIR_Y]);
    bundle->copies_along_y = along_y > along_x;
    bundle->copies = bundle->copies_along_y ? along_y : along_x;
  }
}

static struct weir_version version_for(struct weir_ir *ir, const struct weir_flow *flow,
                                       struct weir_bundle bundle, bool partial) {
  return (struct weir_version){weir_analyse_shapes(ir, flow, bundle), bundle.lanes, bundle.copies,
                               partial, NULL};
}

static void plan_vector(struct weir_unit *unit, struct weir_plan *plan,
                        const struct weir_shapes *best, struct weir_estimate estimate) {
  struct weir_ir *ir = unit->ir;
  struct weir_bundle bundle = best->bundle;
  bool has_tail = !bundle.row || bundle.row % bundle.lanes;
  bool is_short = bundle.row && bundle.row < bundle.lanes;
  bool is_large = (estimate.size > MAX_DOUBLED_SIZE && estimate.is_masked) ||
                  unit->regions->all.count > MAX_DOUBLED_REGIONS;
  if (is_short || is_large || !unit->optimise) {
    plan->general = (struct weir_version){plan->shapes, bundle.lanes, 1, has_tail, NULL};
    return;
  }
  choose_copies(unit, &bundle, wanted_copies(unit, estimate, best));
  plan->copies_along_y = bundle.copies_along_y;
  plan->fast = version_for(ir, best->flow, bundle, false);
  if (!has_tail && !plan->fast.shapes->assumptions.count)
    return;
  bundle.versioned = false;
  if (!plan->copies_along_y && bundle.row != bundle.lanes * bundle.copies)
    bundle.copies = 1;
  plan->general = version_for(ir, best->flow, bundle, has_tail);
}

static void update_shapes(struct weir_unit *unit, struct weir_plan *plan, unsigned lanes) {
  struct weir_bundle bundle = {.lanes = lanes, .copies = 1, .row = unit->geometry.size[WEIR_X]};
  plan->shapes =
      weir_analyse_shapes(unit->ir, weir_analyse_flow(unit->ir, plan->region->function), bundle);
}

/* Brings the plan's shapes up to date with its region, and returns those of a settled vector. */
static const struct weir_shapes *analyse(struct weir_unit *unit, struct weir_plan *plan,
                                         unsigned lanes) {
  update_shapes(unit, plan, lanes);
  struct weir_bundle bundle = plan->shapes->bundle;
  bundle.versioned = true;
  return weir_analyse_shapes(unit->ir, plan->shapes->flow, bundle);
}

static void plan_simd(struct weir_unit *unit, struct weir_plan *plan) {
  const struct weir_shapes *best = analyse(unit, plan, choose_lanes(unit));
  unsigned lanes = refine_lanes(unit, plan->shapes);
  if (lanes != best->bundle.lanes)
    best = analyse(unit, plan, lanes);
  if (lanes > 1 && unit->optimise && !unit->geometry.sub_group_lanes &&
      weir_unroll_row_walks(unit, best))
    best = analyse(unit, plan, lanes);
  if (lanes > 1 && weir_coalesce_accesses(unit->ir, best))
    best = analyse(unit, plan, lanes);
  if (unit->optimise)
    weir_find_guard(plan);
  plan->why_scalar = why_scalar(unit, plan, best);
  if (plan->why_scalar) {
    unit->has_scalar_loops |= best->flow->loops.count && lanes > 1;
    plan_scalar(unit, plan);
    return;
  }
  /* The copies should suit the loops that run unmasked, not the few trips that are left. */
  struct weir_estimate estimate = weir_estimate(unit, best);
  if (unit->optimise && !unit->geometry.sub_group_lanes && weir_peel_loops(unit, best))
    best = analyse(unit, plan, lanes);
  plan_vector(unit, plan, best, estimate);
  if (plan->copies_along_y)
    plan->guard = NULL;
}

struct weir_plan *weir_plan_region(struct weir_unit *unit, const struct weir_region *region) {
  struct weir_plan *plan = weir_new(unit->ir->pool, struct weir_plan, 1);
  plan->region = region;
  plan->runs_once = runs_once(unit->ir, region) && !unit->keep_variables;
  if (unit->method == WEIR_METHOD_SIMD && !plan->runs_once) {
    plan_simd(unit, plan);
  } else {
    update_shapes(unit, plan, choose_lanes(unit));
    plan_scalar(unit, plan);
  }
  return plan;
}
