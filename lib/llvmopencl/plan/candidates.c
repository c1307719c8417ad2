/* The planner: lists the ways to run a region, scores each by cost.h, and takes the best. */
#include "llvmopencl/analysis/guards.h"
#include "llvmopencl/analysis/legality.h"
#include "llvmopencl/plan/cost.h"
#include "llvmopencl/plan/failures.h"
#include "llvmopencl/plan/plan.h"

#include <math.h>

/* Budgets, which bound the time of a build and the memory of a launch. */
enum {
  /* The most instructions that a region's copies may come to, or that it is written twice at. */
  MAX_COPIED_SIZE = 1200,
  MAX_DOUBLED_SIZE = 1500,
  /* In a kernel with more regions than this, each is written once, with one copy. */
  MAX_DOUBLED_REGIONS = 200,
  MAX_BUNDLE_PRIVATE_BYTES = 64 << 20,
};

/* The lengths that are taken for rows of unknown length. */
enum {
  LIKELY_ROW = 64,
  LIKELY_MERGED_ROW = 1024
};

enum {
  BUNDLES_BEFORE_CHANGE = 8,
  SHORT_ROW = 4, /* in registers */
};

/* What a candidate must gain to be worth twice the code, and a scalar one to be believed. */
static const double CODE_PENALTY = 1.04;
static const double MASKED_ROWS_PENALTY = 1.08;
/* For copies that may disagree where the lanes of one do not. */
static const double NEW_MASKS_PENALTY = 1.5;
static const double SCALAR_PENALTY = 1.4;
/* In cycles, where a row goes over from one version to the other. */
static const double CHANGE_OF_VERSION = 10;
/* In cycles, for each assumption of a bundle that is tested on its own. */
static const double ASSUMPTION = 1.5;
/* In cycles for a group: a load waits for the narrower stores of a region that spans no rows. */
static const double CHANGE_OF_WIDTH = 24;

struct planner {
  struct weir_unit *unit;
  const struct weir_flow *flow;
  enum weir_id axis;
  struct weir_choice best;
};

static const struct weir_shapes *shapes_for(const struct planner *p, struct weir_plan plan) {
  return weir_analyse_shapes(p->unit->ir, p->flow, weir_bundle_for(p->unit, plan, p->axis));
}

static bool runs_once(const struct weir_unit *unit, LLVMValueRef region) {
  for (unsigned id = 0; id < WEIR_ID_COUNT; id++)
    if (LLVMGetFirstUse(LLVMGetParam(region, id)))
      return false;
  foreach_value (instruction, weir_instructions(unit->ir, region))
    if (weir_has_side_effects(instruction) && !accesses_uniform_slot(instruction))
      return false;
  return !unit->keep_variables;
}

static unsigned fixed_lanes(const struct weir_unit *unit) {
  return unit->geometry.sub_group_lanes ? unit->geometry.sub_group_lanes : unit->job->variant.lanes;
}

/* Those that fill a register, or the fewest that hold a shorter row. */
static unsigned natural_lanes(const struct weir_unit *unit, unsigned row) {
  unsigned lanes = native_lanes(unit);
  while (row && lanes / 2 >= row)
    lanes /= 2;
  return fixed_lanes(unit) ? fixed_lanes(unit) : lanes;
}

const struct weir_shapes *weir_likely_shapes(struct weir_unit *unit, LLVMValueRef region) {
  struct weir_plan plan = {
      .lanes = natural_lanes(unit, unit->geometry.size[WEIR_X]), .copies = 1, .versioned = true};
  if (unit->method != WEIR_METHOD_SIMD || plan.lanes == 1 || runs_once(unit, region))
    return NULL;
  return weir_analyse_shapes(unit->ir, weir_analyse_flow(unit->ir, region),
                             weir_bundle_for(unit, plan, WEIR_X));
}

static unsigned likely_row(const struct planner *p, struct weir_bundle bundle) {
  const struct weir_unit *unit = p->unit;
  if (bundle.row || !unit->geometry.merged)
    return bundle.row ? bundle.row : LIKELY_ROW;
  uint32_t flags = unit->job->variant.flags;
  if (p->axis == WEIR_X)
    return flags & WEIR_VARIANT_NARROW ? 2 : LIKELY_MERGED_ROW;
  return flags & WEIR_VARIANT_RETILED && p->axis == WEIR_Y ? LIKELY_MERGED_ROW
                                                           : unit->local_size[p->axis];
}

/* How many work-items at the start of a row have work, as far as a guard such as `x == 0` or
 * `x < constant` tells. */
static unsigned busy_items(const struct planner *p, const struct weir_shapes *shapes) {
  unsigned row = likely_row(p, shapes->bundle);
  struct weir_guard guard = p->unit->optimise ? weir_find_guard(shapes) : (struct weir_guard){0};
  int64_t bound = 0;
  if (!guard.test || !LLVMIsAArgument(operand(guard.test, 0)) ||
      !weir_is_integer(operand(guard.test, 1), &bound) || bound < 0 || bound >= row)
    return row;
  LLVMIntPredicate predicate = LLVMGetICmpPredicate(guard.test);
  if (predicate == (guard.admits ? LLVMIntEQ : LLVMIntNE))
    return bound ? row : 1;
  bool is_less = guard.admits ? predicate == LLVMIntULT || predicate == LLVMIntSLT
                              : predicate == LLVMIntUGT || predicate == LLVMIntSGT;
  return is_less && bound + !guard.admits ? (unsigned)bound + !guard.admits : row;
}

static void offer(struct planner *p, struct weir_plan plan, double cycles) {
  unsigned forced = p->unit->job->variant.forced_copies;
  if (plan.spans_rows && p->unit->region_count > 1)
    cycles += CHANGE_OF_WIDTH / group_items(p->unit);
  /* Of the candidates that exist, those nearest to what was asked for win. */
  if (forced && plan.lanes > 1)
    cycles *= exp2(16 * fabs(log2((double)plan.copies / forced)));
  if (!p->best.plan.lanes || cycles < p->best.cycles)
    p->best = (struct weir_choice){.plan = plan, .cycles = cycles};
}

/* The profiles of a region's two versions. */
struct versions {
  const struct weir_shapes *fast_shapes;
  const struct weir_profile *fast, *general;
  unsigned row, busy;
};

static struct versions profile_versions(struct planner *p, struct weir_plan plan) {
  struct versions v = {.fast_shapes = shapes_for(p, plan)};
  const struct weir_shapes *general = v.fast_shapes;
  v.general = v.fast = weir_profile(p->unit, v.fast_shapes);
  if (v.fast_shapes->assumptions.count) {
    plan.versioned = false;
    general = shapes_for(p, plan);
    v.general = weir_profile(p->unit, general);
  }
  v.row = likely_row(p, general->bundle);
  v.busy = plan.copies_along_y ? v.row : busy_items(p, general);
  return v;
}

/* Whole bundles take the fast version unless an id test changes inside them, and the rest of the
 * row goes one vector at a time. */
static double cycles_for_row(const struct planner *p, struct weir_plan plan, struct versions v,
                             double one_vector) {
  unsigned span = plan.lanes * (plan.copies_along_y ? 1 : plan.copies);
  unsigned whole = plan.versioned ? v.busy / span : 0;
  double failing = fmin(whole, weir_likely_failures(v.fast_shapes, v.row, span));
  bool keeps_copies = plan.copies_along_y || v.row == span;
  double general = keeps_copies ? weir_cycles(p->unit, v.general, plan.copies) : one_vector;
  double calls_left =
      ceil((v.busy - (whole - failing) * span) / (keeps_copies ? span : plan.lanes) - 0.001);
  if (failing < 1 && whole * span == v.busy)
    calls_left = failing * (keeps_copies ? 1 : plan.copies);
  double cycles =
      (whole - failing) * weir_cycles(p->unit, v.fast, plan.copies) + calls_left * general;
  cycles += whole > 1 ? failing * CHANGE_OF_VERSION : 0;
  /* One test serves a run of bundles in which nothing changes. In a short row, LLVM takes
   * the tests out of the loops. */
  if (v.busy > SHORT_ROW * native_lanes(p->unit))
    cycles += ASSUMPTION * v.fast_shapes->assumptions.count *
              fmin(whole, 1 + failing * BUNDLES_BEFORE_CHANGE);
  return cycles / (plan.copies_along_y ? plan.copies : 1);
}

static bool fits(const struct planner *p, struct weir_plan plan,
                 const struct weir_profile *profile) {
  const struct weir_unit *unit = p->unit;
  unsigned row = weir_bundle_for(unit, plan, p->axis).row;
  unsigned rows = unit->geometry.size[copy_axis_of(p->axis)];
  if (plan.copies * weir_size_of(profile) > MAX_COPIED_SIZE ||
      unit->private_bytes * plan.lanes * plan.copies > MAX_BUNDLE_PRIVATE_BYTES)
    return false;
  return plan.copies_along_y ? rows && rows % plan.copies == 0
                             : !row || plan.lanes * plan.copies <= row;
}

static bool has_steps(const struct planner *p, const struct weir_shapes *shapes) {
  foreach_value (instruction, weir_instructions(p->unit->ir, p->flow->function))
    if (weir_shape_of(shapes, instruction).step)
      return true;
  return false;
}

static void offer_copies(struct planner *p, struct weir_plan plan, double one_vector,
                         double penalty, bool is_one_masked) {
  struct versions v = profile_versions(p, plan);
  for (; plan.copies <= WEIR_MAX_COPIES && fits(p, plan, v.fast); plan.copies *= 2) {
    /* What holds between steps may hold for two copies and not for eight. */
    if (plan.copies > 2 && has_steps(p, v.fast_shapes))
      v = profile_versions(p, plan);
    /* Rows disagree on more branches than the vectors of one row do. */
    penalty *=
        plan.copies_along_y && weir_is_masked(v.general) ? MASKED_ROWS_PENALTY : CODE_PENALTY;
    bool brings_masks = !plan.copies_along_y && !is_one_masked && weir_is_masked(v.fast);
    offer(p, plan,
          (brings_masks ? NEW_MASKS_PENALTY : 1) * penalty *
              cycles_for_row(p, plan, v, one_vector) / v.row);
  }
}

static void offer_lanes(struct planner *p, unsigned lanes, bool spans_rows) {
  struct weir_unit *unit = p->unit;
  struct weir_plan plan = {.lanes = lanes, .copies = 1, .spans_rows = spans_rows};
  unsigned row = weir_bundle_for(unit, plan, p->axis).row;
  plan.versioned =
      unit->optimise && (!row || row >= lanes) && unit->region_count <= MAX_DOUBLED_REGIONS;
  struct versions v = profile_versions(p, plan);
  plan.versioned &= weir_size_of(v.fast) <= MAX_DOUBLED_SIZE || !weir_is_masked(v.fast);
  double one_vector = weir_cycles(unit, v.general, 1);
  double penalty = lanes > native_lanes(unit) ? CODE_PENALTY * CODE_PENALTY : 1;
  penalty *= spans_rows ? CODE_PENALTY : 1;
  offer(p, plan, penalty * cycles_for_row(p, plan, v, one_vector) / v.row);
  if (!plan.versioned || unit->geometry.sub_group_lanes)
    return;
  plan.copies = 2;
  /* Along x, more lanes than a register has are copies already. */
  if ((lanes <= native_lanes(unit) || fixed_lanes(unit)) && fits(p, plan, v.fast))
    offer_copies(p, plan, one_vector, penalty, weir_is_masked(v.fast));
  plan.copies_along_y = true;
  if (!spans_rows && fits(p, plan, v.fast))
    offer_copies(p, plan, one_vector, penalty, weir_is_masked(v.fast));
}

/* Whether most of the data that differ among the lanes have 64 bits. */
static bool has_long_values(const struct planner *p, const struct weir_shapes *shapes) {
  int balance = 0;
  foreach_value (instruction, weir_instructions(p->unit->ir, p->flow->function))
    if (LLVMIsABinaryOperator(instruction) &&
        weir_shape_of(shapes, instruction).kind == WEIR_VARYING)
      balance += size_of(p->unit->ir, LLVMTypeOf(instruction)) == 8 ? 1 : -1;
  return balance > 0;
}

/* Where values are long, or the kernel's own vectors whole, fewer lanes fill a register. Where they
 * walk along rows, fewer may fit the cache. */
static unsigned fewest_lanes(struct planner *p, const struct weir_shapes *shapes) {
  unsigned lanes = shapes->bundle.lanes;
  if (lanes > 4 && companion_of(p->unit, p->flow->function, WEIR_ROLLED))
    lanes = 4;
  if (lanes == native_lanes(p->unit) && lanes > 2 && has_long_values(p, shapes))
    lanes /= 2;
  foreach_value (instruction, weir_instructions(p->unit->ir, p->flow->function))
    while (lanes > 2 && kind_of(instruction) == LLVMVectorTypeKind &&
           !LLVMIsALoadInst(instruction) && !LLVMIsAInsertElementInst(instruction) &&
           !is_uniform(shapes, instruction) &&
           8 * lanes * size_of(p->unit->ir, LLVMTypeOf(instruction)) >
               p->unit->job->target->vector_bits)
      lanes /= 2;
  return lanes;
}

/* A clone's lanes lie along one row. */
static bool makes_calls(const struct planner *p) {
  foreach_value (instruction, weir_instructions(p->unit->ir, p->flow->function))
    if (weir_called_body(instruction))
      return true;
  return false;
}

static void offer_vectors(struct planner *p, const struct weir_shapes *shapes) {
  struct weir_unit *unit = p->unit;
  unsigned row = shapes->bundle.row;
  unsigned natural = shapes->bundle.lanes;
  unsigned most = natural;
  if (!fixed_lanes(unit) && unit->optimise && row % (2 * natural) == 0 && natural > 1)
    most *= 2;
  for (unsigned lanes = fixed_lanes(unit) ? natural : fewest_lanes(p, shapes); lanes <= most;
       lanes *= 2)
    if (lanes > 1 &&
        (unit->geometry.sub_group_lanes || unit->private_bytes * lanes <= MAX_BUNDLE_PRIVATE_BYTES))
      offer_lanes(p, lanes, false);
  unsigned across = natural_lanes(unit, group_items(unit));
  if (p->axis == WEIR_X && unit->optimise && group_items(unit) > row && row % across &&
      across > 1 && !unit->geometry.sub_group_lanes &&
      unit->private_bytes * across <= MAX_BUNDLE_PRIVATE_BYTES)
    if (!makes_calls(p))
      offer_lanes(p, across, true);
}

static const char *why_no_lanes(struct planner *p, LLVMValueRef *culprit) {
  if (p->unit->geometry.sub_group_lanes)
    return NULL;
  if (fixed_lanes(p->unit) == 1)
    return "one lane was asked for";
  if (group_items(p->unit) == 1)
    return "the group has one work-item";
  *culprit = weir_obstacle_to_widening(p->flow->function);
  if (*culprit)
    return "an operation on a vector or struct has no wide form";
  *culprit = weir_find_spin(p->unit->ir, p->flow).lock;
  return *culprit ? "a loop may spin on a lock that another lane holds" : NULL;
}

struct weir_choice weir_choose_plan(struct weir_unit *unit, LLVMValueRef region,
                                    enum weir_id axis) {
  struct weir_choice scalar = {
      .plan = {.lanes = 1, .copies = 1, .runs_once = runs_once(unit, region)}};
  if (scalar.plan.runs_once || unit->method != WEIR_METHOD_SIMD)
    return scalar;
  struct planner p = {unit, weir_analyse_flow(unit->ir, region), axis, {.cycles = 0}};
  scalar.why_scalar = why_no_lanes(&p, &scalar.culprit);
  if (scalar.why_scalar)
    return scalar;
  struct weir_plan natural = {.lanes = natural_lanes(unit, unit->geometry.size[axis]), .copies = 1};
  const struct weir_shapes *shapes = shapes_for(&p, natural);
  offer_vectors(&p, shapes);
  if (companion_of(unit, region, WEIR_ROLLED)) {
    p.flow = weir_analyse_flow(unit->ir, companion_of(unit, region, WEIR_ROLLED));
    shapes = shapes_for(&p, natural);
  }
  unsigned busy = busy_items(&p, shapes);
  busy = unit->optimise ? (busy - 1) / weir_find_period(shapes).length + 1 : busy;
  scalar.cycles = SCALAR_PENALTY * weir_cycles(unit, weir_scalar_profile(unit, shapes), 1) * busy /
                  likely_row(&p, shapes->bundle);
  bool must_widen = fixed_lanes(unit) || unit->job->require_simd;
  if (p.best.plan.lanes && (must_widen || p.best.cycles <= scalar.cycles))
    return p.best;
  if (!p.best.plan.lanes)
    scalar.why_scalar = natural.lanes > 1 ? "its private memory is too large for several lanes"
                                          : "a row has one work-item";
  else if (busy < natural.lanes)
    scalar.why_scalar = "too few work-items pass its id test";
  else
    scalar.why_scalar = "its gathers and divergence would cost more than the lanes gain";
  return scalar;
}
