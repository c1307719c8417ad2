/* Writes the versions and the tests that a region's plan calls for. */
#include "llvmopencl/analysis/poison.h"
#include "llvmopencl/plan/plan.h"
#include "llvmopencl/unit/remarks.h"
#include "llvmopencl/vectorise/widener.h"
#include "llvmopencl/verify/claims.h"

LLVMValueRef weir_begin_companion(struct weir_ir *ir, LLVMValueRef region, const char *suffix,
                                  LLVMTypeRef result) {
  weir_values parameters = {0};
  for (unsigned i = 0; i < LLVMCountParams(region); i++)
    weir_push(ir->pool, parameters, LLVMGetParam(region, i));
  for (unsigned i = 0; i < WEIR_EXTRA_PARAMETERS; i++)
    weir_push(ir->pool, parameters, integer(ir->i32, 0));
  LLVMValueRef function = weir_new_function(
      ir, weir_format(ir->pool, "%s.%s", weir_name(region), suffix), result, parameters);
  build_in(ir, LLVMAppendBasicBlockInContext(ir->context, function, "start"));
  LLVMSetCurrentDebugLocation2(ir->builder, NULL);
  return function;
}

static const char *describe_access(struct weir_ir *ir, const struct weir_shapes *shapes,
                                   LLVMValueRef access) {
  static const char *const words[] = {
      [WEIR_UNIFORM_ACCESS] = "uniform",
      [WEIR_CONTIGUOUS] = "contiguous",
      [WEIR_PERMUTED] = "contiguous, but permuted",
      [WEIR_STRIDED] = "strided, by varying distances",
      [WEIR_SEGMENTED] = "contiguous in each row",
      [WEIR_TESTED] = "gathered, unless found contiguous at run time",
      [WEIR_GATHERED] = "gathered",
      [WEIR_SERIAL] = "lane by lane",
  };
  enum weir_access_kind kind = weir_classify_access(ir, shapes, access)->kind;
  struct weir_shape shape = weir_shape_of(shapes, weir_address(access));
  if (shape.kind != WEIR_LINEAR || (kind != WEIR_STRIDED && kind != WEIR_PERMUTED))
    return words[kind];
  return weir_format(ir->pool, "strided, by %lld bytes", (long long)shape.stride);
}

static void remark_on_accesses(struct weir_unit *unit, const struct weir_shapes *shapes,
                               const char *mood) {
  foreach_value (access, weir_instructions(unit->ir, shapes->flow->function)) {
    LLVMValueRef base = weir_address(access) ? weir_base_of(weir_address(access)) : NULL;
    if (!base || weir_marked(base, WEIR_SAVED_MARK) || weir_marked(base, WEIR_UNIFORM_MARK) ||
        !weir_line_of(access))
      continue;
    const char *verb = LLVMIsALoadInst(access) ? "load from" : "store to";
    weir_remark(unit, access, "%s %s: %s%s", LLVMIsAtomic(access) ? "atomic on" : verb,
                weir_describe_memory(unit->ir, access), mood,
                describe_access(unit->ir, shapes, access));
  }
}

static void write_version(struct weir_unit *unit, const struct weir_shapes *shapes,
                          const char *suffix, bool partial) {
  weir_drop_shared_poison(unit->ir, shapes);
  LLVMValueRef function =
      weir_begin_companion(unit->ir, shapes->flow->function, suffix, unit->ir->none);
  weir_mark_number(function, WEIR_LANES_MARK, shapes->bundle.lanes);
  weir_mark_number(function, WEIR_COPIES_MARK, shapes->bundle.copies);
  weir_widen(unit, shapes, function, partial);
}

/* The fast version goes first, so that it keeps the flags which only the other must lose. */
static void write_versions(struct weir_unit *unit, const struct weir_flow *flow,
                           struct weir_bundle bundle) {
  struct weir_ir *ir = unit->ir;
  bool has_tail = !bundle.row || bundle.row % bundle.lanes;
  const struct weir_shapes *shapes = weir_analyse_shapes(ir, flow, bundle);
  if (unit->job->explain)
    remark_on_accesses(unit, shapes, "");
  if (bundle.versioned) {
    write_version(unit, shapes, WEIR_FAST, false);
    weir_write_assumptions(unit, shapes);
    bool fills_rows =
        !has_tail && (bundle.copies_along_y || bundle.row % (bundle.lanes * bundle.copies) == 0);
    if (fills_rows && !shapes->assumptions.count)
      return;
    bundle.versioned = false;
    if (!bundle.copies_along_y && bundle.row != bundle.lanes * bundle.copies)
      bundle.copies = 1;
    shapes = weir_analyse_shapes(ir, flow, bundle);
  }
  write_version(unit, shapes, WEIR_GENERAL, has_tail);
}

static void vectorise_region(struct weir_unit *unit, LLVMValueRef region) {
  struct weir_plan plan = weir_plan_of(region);
  if (unit->method == WEIR_METHOD_SIMD && !plan.runs_once) {
    const struct weir_flow *flow = weir_analyse_flow(unit->ir, region);
    struct weir_bundle bundle = weir_bundle_for(unit, plan, WEIR_X);
    if (plan.lanes > 1)
      write_versions(unit, flow, bundle);
    bundle = (struct weir_bundle){
        .lanes = plan.lanes > 1 ? plan.lanes : native_lanes(unit), .copies = 1, .row = bundle.row};
    bool is_guarded = unit->optimise && !plan.copies_along_y && !plan.spans_rows;
    const struct weir_shapes *shapes = weir_analyse_shapes(unit->ir, flow, bundle);
    if (is_guarded)
      weir_write_guard(unit, shapes);
    if (is_guarded && plan.lanes == 1)
      weir_write_period(unit, shapes);
    if (plan.lanes == 1 && unit->job->explain && group_items(unit) != 1)
      remark_on_accesses(unit, shapes, "would be ");
  }
  weir_expand_claims(unit, region);
}

void weir_vectorise(struct weir_unit *unit) {
  foreach_value (region, weir_regions_of(unit))
    vectorise_region(unit, region);
}
