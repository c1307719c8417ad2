/* Gives each region its plan. The three methods are settings of that choice. */
#include "llvmopencl/plan/plan.h"

#include "llvmopencl/unit/remarks.h"

enum {
  /* The copies inside the loop of `replicate`, for a group that is large or of unknown size. */
  LOOPED_COPIES = 4
};

struct weir_plan weir_plan_of(LLVMValueRef region) {
  return (struct weir_plan){.lanes = (unsigned)weir_marked_number(region, WEIR_LANES_MARK),
                            .copies = (unsigned)weir_marked_number(region, WEIR_COPIES_MARK),
                            .copies_along_y = weir_marked(region, "weir-copies-along-y"),
                            .spans_rows = weir_marked(region, "weir-spans-rows"),
                            .versioned = weir_marked(region, "weir-versioned"),
                            .runs_once = weir_marked(region, "weir-runs-once"),
                            .straight = weir_marked(region, "weir-straight")};
}

static void mark_if(LLVMValueRef region, const char *key, bool holds) {
  if (holds)
    weir_mark(region, key, "");
  else
    weir_unmark(region, key);
}

void weir_record_plan(LLVMValueRef region, struct weir_plan plan) {
  weir_mark_number(region, WEIR_LANES_MARK, plan.lanes);
  weir_mark_number(region, WEIR_COPIES_MARK, plan.copies);
  mark_if(region, "weir-copies-along-y", plan.copies_along_y);
  mark_if(region, "weir-spans-rows", plan.spans_rows);
  mark_if(region, "weir-versioned", plan.versioned);
  mark_if(region, "weir-runs-once", plan.runs_once);
  mark_if(region, "weir-straight", plan.straight);
}

struct weir_bundle weir_bundle_for(const struct weir_unit *unit, struct weir_plan plan,
                                   enum weir_id axis) {
  const unsigned *size = unit->geometry.size;
  struct weir_bundle bundle = {.lanes = plan.lanes,
                               .copies = plan.copies,
                               .axis = axis,
                               .copies_along_y = plan.copies_along_y,
                               .versioned = plan.versioned,
                               .row = plan.spans_rows ? group_items(unit) : size[axis]};
  if (plan.spans_rows)
    memcpy(bundle.spanned, size, sizeof bundle.spanned);
  return bundle;
}

static struct weir_plan replicated(const struct weir_unit *unit) {
  unsigned row = unit->geometry.size[WEIR_X];
  if (group_items(unit) && group_items(unit) <= WEIR_MAX_STRAIGHT_GROUP)
    return (struct weir_plan){.lanes = 1, .copies = group_items(unit), .straight = true};
  return (struct weir_plan){.lanes = 1, .copies = !row || row >= LOOPED_COPIES ? LOOPED_COPIES : 1};
}

static const char *describe(struct weir_pool *pool, struct weir_plan plan) {
  if (plan.runs_once)
    return "once for the group";
  return weir_format(pool, "%u %s%s x %u %s%s", plan.lanes, plan.lanes == 1 ? "lane" : "lanes",
                     plan.spans_rows ? " across rows" : "", plan.copies,
                     plan.copies == 1 ? "copy" : "copies",
                     plan.copies_along_y ? " of neighbouring rows" : "");
}

static void report(struct weir_unit *unit, LLVMValueRef region, struct weir_choice choice) {
  struct weir_pool *pool = unit->ir->pool;
  weir_notes_on(unit, region)->plan = describe(pool, choice.plan);
  if (choice.plan.runs_once || choice.plan.lanes > 1)
    return;
  const char *why = choice.why_scalar ? choice.why_scalar : "the method is not simd";
  if (choice.culprit && weir_line_of(choice.culprit))
    why = weir_format(pool, "%s (line %u)", why, weir_line_of(choice.culprit));
  if (choice.why_scalar)
    weir_remark(unit, region, "scalar, because %s", why);
  if (unit->job->require_simd)
    weir_fail(unit, "region %s (%s) is scalar, because %s", weir_marked(region, WEIR_REGION_MARK),
              weir_describe_lines(unit->ir, region), why);
}

/* Of a region and its rolled copy, leaves the one that suits the plan. */
static void choose_code(struct weir_unit *unit, LLVMValueRef region, struct weir_plan plan) {
  LLVMValueRef rolled = companion_of(unit, region, WEIR_ROLLED);
  if (!rolled)
    return;
  if (plan.lanes == 1) {
    weir_swap_bodies(region, rolled);
    weir_remark(unit, region, "scalar code keeps its loops and accesses as they were");
  }
  LLVMDeleteFunction(rolled);
}

/* Whether every work-item makes a loop's stores alike, as where each clears all of a local array.
 */
static bool has_uniform_fill(struct weir_unit *unit, LLVMValueRef region) {
  const struct weir_flow *flow = weir_analyse_flow(unit->ir, region);
  const struct weir_shapes *shapes = flow->loops.count ? weir_likely_shapes(unit, region) : NULL;
  for (unsigned i = 0; shapes && i < shapes->flow->loops.count; i++) {
    const struct weir_loop *loop = shapes->flow->loops.at[i];
    bool is_alike = latch_of(loop) == loop->header;
    bool stores = false;
    foreach_instruction (instruction, loop->header->block) {
      is_alike &=
          LLVMIsABranchInst(instruction) || !weir_has_divergent_operand(shapes, instruction);
      stores |= has_opcode(instruction, LLVMStore);
    }
    if (is_alike && stores)
      return true;
  }
  return false;
}

/* Scalar code would ask for each line many times. */
static void drop_prefetches(struct weir_unit *unit, LLVMValueRef region) {
  foreach_value (instruction, weir_instructions(unit->ir, region))
    if (weir_is_prefetch(instruction))
      LLVMInstructionEraseFromParent(instruction);
}

void weir_plan_regions(struct weir_unit *unit) {
  foreach_value (region, weir_regions_of(unit)) {
    struct weir_choice choice = weir_choose_plan(unit, region, WEIR_X);
    if (unit->method == WEIR_METHOD_REPLICATE && !choice.plan.runs_once)
      choice.plan = replicated(unit);
    unit->has_scalar_loops |= choice.why_scalar && unit->job->variant.lanes != 1 &&
                              weir_analyse_flow(unit->ir, region)->loops.count;
    unit->has_scalar_loops |= choice.plan.lanes > 1 && has_uniform_fill(unit, region);
    choose_code(unit, region, choice.plan);
    if (choice.plan.lanes == 1)
      drop_prefetches(unit, region);
    weir_record_plan(region, choice.plan);
    if (wants_remarks(unit))
      report(unit, region, choice);
  }
}
