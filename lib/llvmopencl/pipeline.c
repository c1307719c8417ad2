/* The pipeline. docs/architecture.md takes an example through it. */
#include "llvmopencl/pipeline.h"

#include "llvmopencl/check/check.h"
#include "llvmopencl/finish/finish.h"
#include "llvmopencl/plan/plan.h"
#include "llvmopencl/prepare/prepare.h"
#include "llvmopencl/regions/regions.h"
#include "llvmopencl/report/report.h"
#include "llvmopencl/vectorise/vectorise.h"
#include "llvmopencl/verify/forms.h"
#include "llvmopencl/workgroup/workgroup.h"

/* The forms that hold from one stage of the pipeline on. */
enum {
  ONE_BODY = WEIR_NO_TRAPS | WEIR_INLINED,
  ITEM = ONE_BODY | WEIR_HAS_IDS,
  NORMAL_ITEM = ITEM | WEIR_NORMAL,
  REGIONS = WEIR_NO_TRAPS | WEIR_HAS_IDS | WEIR_NORMAL | WEIR_CUT,
  PLANNED = REGIONS | WEIR_PLANNED,
  WIDE = (PLANNED & ~WEIR_NORMAL) | WEIR_WIDENED,
  LOWERED = WEIR_REPLICATED | WEIR_LOWERED,
};

static const struct pass {
  const char *name;
  void (*run)(struct weir_unit *unit);
  /* The forms without which it cannot run, and all that hold after it in the pipeline. */
  unsigned needs, leaves;
} passes[] = {
    /* Leaves one kernel, the built-ins that it uses, and the target's data layout. */
    {"link", weir_link, 0, 0},
    /* While the built-ins are still apart. */
    {"atomics", weir_relax_old_atomics, 0, 0},
    {"markers", weir_mark_builtins, 0, 0},
    /* Before anything that could exploit a division by zero, as inlining would. */
    {"arithmetic", weir_define_arithmetic, 0, WEIR_NO_TRAPS},
    {"inline", weir_inline, 0, ONE_BODY},
    /* Before anything that could remove an access. */
    {"checks", weir_insert_checks, 0, ONE_BODY},
    {"warps", weir_step_warps, 0, ONE_BODY},
    {"promote", weir_promote, 0, ONE_BODY},
    /* While the local variables and arguments are still apart. */
    {"tags", weir_tag_memory, 0, ONE_BODY},
    {"debug-info", weir_describe_work_item, 0, ONE_BODY},
    {"ids", weir_lower_ids, WEIR_INLINED, ITEM},
    {"simplify", weir_simplify, 0, NORMAL_ITEM},
    {"swaps", weir_recognise_sums, 0, NORMAL_ITEM},
    {"unroll", weir_unroll_loops, WEIR_NORMAL, ITEM},
    {"scalars", weir_split_vectors, 0, ITEM},
    {"normalise", weir_normalise, 0, NORMAL_ITEM},
    {"rebase", weir_rebase_pointers, 0, NORMAL_ITEM},
    {"private", weir_place_private, WEIR_HAS_IDS, NORMAL_ITEM},
    {"sub-groups", weir_lower_sub_groups, NORMAL_ITEM, NORMAL_ITEM},
    {"inductions", weir_split_inductions, NORMAL_ITEM, NORMAL_ITEM},
    {"prefetch", weir_insert_prefetches, NORMAL_ITEM, NORMAL_ITEM},
    {"regions", weir_cut_regions, NORMAL_ITEM, REGIONS},
    {"axis", weir_choose_axis, REGIONS, REGIONS},
    {"fission", weir_split_loops, REGIONS, REGIONS},
    {"row-walks", weir_unroll_row_walks, REGIONS, REGIONS},
    {"coalesce", weir_coalesce_accesses, REGIONS, REGIONS},
    {"defer", weir_defer_sums, REGIONS, REGIONS},
    {"plan", weir_plan_regions, REGIONS, PLANNED},
    {"walks", weir_split_walks, PLANNED, PLANNED},
    {"peel", weir_peel_loops, PLANNED, PLANNED},
    {"vectorise", weir_vectorise, PLANNED, WIDE},
    {"trips", weir_vectorise_trips, WIDE, WIDE},
    {"replicate", weir_replicate, WIDE, WEIR_REPLICATED},
    {"lower", weir_lower_operations, 0, LOWERED},
    {"finish", weir_finish, 0, LOWERED},
    /* After the last of LLVM's passes, which would undo them. */
    {"sums", weir_cache_sums, 0, LOWERED | WEIR_CLOSED},
    {"gathers", weir_sink_gather_addresses, 0, LOWERED | WEIR_CLOSED},
    {"pairs", weir_pair_extractions, 0, LOWERED | WEIR_CLOSED},
    {"halves", weir_lower_halves, 0, LOWERED | WEIR_CLOSED},
    {"masks", weir_widen_masks, 0, LOWERED | WEIR_CLOSED},
};

enum {
  PASS_COUNT = sizeof passes / sizeof *passes
};

const char *weir_pass_name(unsigned index) {
  return index < PASS_COUNT ? passes[index].name : NULL;
}

static bool is_named(const struct pass *pass, const char *name) {
  return name && strcmp(pass->name, name) == 0;
}

static const struct pass *find_pass(const char *name) {
  for (const struct pass *pass = passes; pass < passes + PASS_COUNT; pass++)
    if (is_named(pass, name))
      return pass;
  return NULL;
}

static void expect(struct weir_unit *unit, const struct pass *pass, const char *broken) {
  if (broken)
    weir_fail(unit, "internal error: after the pass '%s', %s", pass->name, broken);
}

/* A fault in the widest-reaching passes must be an error in any build, never wrong code. */
static void verify_after(struct weir_unit *unit, const struct pass *pass, unsigned held) {
  bool checks_forms = unit->verify || pass[pass < passes + PASS_COUNT - 1].run == weir_vectorise;
  if (unit->verify || pass->run == weir_cut_regions || pass->run == weir_replicate)
    expect(unit, pass, weir_invalid_ir(unit));
  if (!unit->failed && checks_forms)
    expect(unit, pass, weir_broken_form(unit, pass->leaves & held));
  else if (!unit->failed && pass == &passes[PASS_COUNT - 1])
    expect(unit, pass, weir_undefined_symbol(unit));
}

static void dump(struct weir_unit *unit) {
  weir_save_state(unit);
  char *text = LLVMPrintModuleToString(unit->ir->module);
  fputs(text, unit->job->dump);
  LLVMDisposeMessage(text);
  weir_load_state(unit);
}

/* The forms that the pipeline would have at this pass, but that its input lacks. */
static unsigned missing_forms(struct weir_unit *unit, const struct pass *first) {
  unsigned missing = 0;
  for (unsigned form = 1; first > passes && form <= WEIR_CLOSED; form *= 2) {
    const char *why = form & first[-1].leaves ? weir_broken_form(unit, form) : NULL;
    missing |= why ? form : 0;
    if (why && form & first->needs && !unit->failed)
      weir_fail(unit, "the pass '%s' cannot take this module: %s", first->name, why);
  }
  return missing;
}

/* After each of these, the kernel is another kind of function. */
static const char *last_change_of_form(struct weir_unit *unit) {
  if (!unit->sub_group_size)
    return NULL;
  return !unit->region_count                       ? "ids"
         : weir_broken_form(unit, WEIR_REPLICATED) ? "regions"
                                                   : "replicate";
}

static void run_pipeline(struct weir_unit *unit) {
  const struct weir_job *job = unit->job;
  const struct pass *first = job->first_pass ? find_pass(job->first_pass) : passes;
  const struct pass *last = job->last_pass ? find_pass(job->last_pass) : &passes[PASS_COUNT - 1];
  if (!unit->kernel || !first || !last) {
    weir_fail(unit, "there is no such %s", unit->kernel ? "pass" : "kernel");
    return;
  }
  /* A module that was written after "ids" goes on from where its form allows. */
  if (!job->first_pass && unit->sub_group_size) {
    weir_fail(unit, "the module is part of the way through the pipeline, so it needs --pass");
    return;
  }
  const char *passed = last_change_of_form(unit);
  if (passed && first <= find_pass(passed)) {
    weir_fail(unit, "the pass '%s' cannot take this module: it has been through '%s'", first->name,
              passed);
    return;
  }
  unsigned held = ~missing_forms(unit, first);
  for (const struct pass *pass = first; pass <= last && !unit->failed; pass++) {
    LLVMSetCurrentDebugLocation2(unit->ir->builder, NULL);
    pass->run(unit);
    if (is_named(pass, job->print_after))
      dump(unit);
    if (!unit->failed)
      verify_after(unit, pass, held);
    if (!unit->failed && pass->run == weir_replicate && job->announce)
      job->announce(job->listener, &unit->code);
  }
  if (job->last_pass && !unit->failed)
    weir_save_state(unit);
}

bool weir_compile_kernel(LLVMModuleRef module, const struct weir_job *job, struct weir_code *code) {
  const struct weir_variant *variant = &job->variant;
  struct weir_pool pool = {0};
  struct weir_ir ir;
  weir_open_ir(&ir, &pool, module);
  struct weir_unit unit = {
      .ir = &ir,
      .job = job,
      .name = job->kernel,
      .code = {.abi = WEIR_LAUNCH_ABI, .items_at_once = 1},
      .method = variant->method,
      .optimise = !(variant->flags & WEIR_VARIANT_UNOPTIMISED),
      .compact = variant->flags & WEIR_VARIANT_COMPACT,
      .verify = variant->flags & WEIR_VARIANT_VERIFY,
      .kernel = LLVMGetNamedFunction(module, job->kernel),
  };
  memcpy(unit.local_size, variant->local_size, sizeof unit.local_size);
  unit.keep_variables = !unit.optimise && variant->flags & WEIR_VARIANT_DEBUG;
  if (variant->checks || variant->flags & WEIR_VARIANT_ORDERED || unit.keep_variables)
    unit.method = WEIR_METHOD_LOOPS;
  weir_load_state(&unit);
  run_pipeline(&unit);
  weir_report(&unit);
  *code = unit.code;
  weir_close_ir(&ir);
  weir_free_pool(&pool);
  return !unit.failed;
}
