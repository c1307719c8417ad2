/* The pipeline. docs/architecture.md takes an example through it. */
#include "llvmopencl/unit/unit.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <stdarg.h>
#include <string.h>

static const struct pass {
  const char *name;
  void (*run)(struct weir_unit *unit);
} passes[] = {
    /* Leaves one kernel, the built-ins that it uses, and the target's data layout. */
    {"link", weir_link},
    /* For the checker. Needs the built-ins still apart. */
    {"atomics", weir_relax_old_atomics},
    /* Must come before anything that could exploit a division by zero, as inlining would. */
    {"arithmetic", weir_define_arithmetic},
    /* Leaves one function, with every access that the source makes. */
    {"inline", weir_inline},
    /* Must come before anything that could remove an access. */
    {"checks", weir_insert_checks},
    /* Variables become SSA values, and unused queries go. */
    {"promote", weir_promote},
    /* Needs the local variables and arguments still apart. */
    {"tags", weir_tag_memory},
    /* Leaves a function for one work-item, which takes its ids and memory as parameters. */
    {"ids", weir_lower_ids},
    {"simplify", weir_simplify},
    /* For `simd`, leaves scalar types only, unless the kernel's vectors are better whole. */
    {"scalars", weir_split_vectors},
    /* Leaves reducible flow with two-way branches, in loop-simplify and LCSSA form. The passes up
     * to "regions" keep that. */
    {"normalise", weir_normalise},
    /* Leaves no phi or select of pointers into a single object. */
    {"rebase", weir_rebase_pointers},
    /* Needs that. Leaves no alloca but those kept for a debugger. */
    {"private", weir_place_private},
    /* Either makes each vector a sub-group, or leaves sub-group barriers as the only operation. */
    {"sub-groups", weir_lower_sub_groups},
    {"inductions", weir_split_inductions},
    /* Leaves a function for each region, with carried values in memory, and no barrier. */
    {"regions", weir_cut_regions},
    /* Leaves the function that runs a range of groups, calling widened regions. */
    {"replicate", weir_replicate},
    /* Leaves no call but of LLVM's intrinsics, the math library and the host. */
    {"lower", weir_lower_operations},
    {"finish", weir_finish},
};

enum {
  PASS_COUNT = sizeof passes / sizeof *passes
};

const char *weir_pass_name(unsigned index) {
  return index < PASS_COUNT ? passes[index].name : NULL;
}

void weir_fail(struct weir_unit *unit, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fprintf(unit->job->log, "error: kernel '%s': ", unit->job->kernel);
  vfprintf(unit->job->log, format, arguments);
  fputc('\n', unit->job->log);
  va_end(arguments);
  unit->failed = true;
}

void weir_run_stock_passes(struct weir_unit *unit, const char *names) {
  weir_run_stock_passes_on(unit, NULL, names);
}

void weir_run_stock_passes_on(struct weir_unit *unit, LLVMValueRef function, const char *names) {
  LLVMTargetMachineRef machine = unit->job->target->machine;
  LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
  LLVMErrorRef error = function ? LLVMRunPassesOnFunction(function, names, machine, options)
                                : LLVMRunPasses(unit->ir->module, names, machine, options);
  LLVMDisposePassBuilderOptions(options);
  if (error) {
    char *message = LLVMGetErrorMessage(error);
    weir_fail(unit, "%s", message);
    LLVMDisposeErrorMessage(message);
  }
}

static bool is_named(const struct pass *pass, const char *name) {
  return name && strcmp(pass->name, name) == 0;
}

static void verify(struct weir_unit *unit, const struct pass *pass) {
  char *message = NULL;
  if (LLVMVerifyModule(unit->ir->module, LLVMReturnStatusAction, &message))
    weir_fail(unit, "internal error: invalid IR after the pass '%s':\n%s", pass->name, message);
  LLVMDisposeMessage(message);
}

static void run_pass(struct weir_unit *unit, const struct pass *pass) {
  pass->run(unit);
  if (is_named(pass, unit->job->print_after)) {
    char *text = LLVMPrintModuleToString(unit->ir->module);
    fputs(text, unit->job->dump);
    LLVMDisposeMessage(text);
  }
  /* Invalid IR from the widest-reaching passes must be an error, never wrong code. */
  if (!unit->failed && (pass->run == weir_cut_regions || pass->run == weir_replicate))
    verify(unit, pass);
}

static const struct pass *find_pass(const char *name) {
  for (const struct pass *pass = passes; pass < passes + PASS_COUNT; pass++)
    if (is_named(pass, name))
      return pass;
  return NULL;
}

static void run_pipeline(struct weir_unit *unit) {
  const struct weir_job *job = unit->job;
  const struct pass *first = job->first_pass ? find_pass(job->first_pass) : passes;
  const struct pass *last = job->last_pass ? find_pass(job->last_pass) : &passes[PASS_COUNT - 1];
  if (!unit->kernel)
    weir_fail(unit, "the program has no such kernel");
  else if (!first || !last)
    weir_fail(unit, "there is no pass '%s'", first ? job->last_pass : job->first_pass);
  else if (first > find_pass("ids") && first <= find_pass("replicate") &&
           last >= find_pass("private"))
    weir_fail(unit, "the passes from 'private' to 'replicate' need 'ids' to run before them");
  else
    for (const struct pass *pass = first; pass <= last && !unit->failed; pass++)
      run_pass(unit, pass);
}

bool weir_compile_kernel(LLVMModuleRef module, const struct weir_job *job, struct weir_code *code) {
  const struct weir_variant *variant = &job->variant;
  struct weir_pool pool = {0};
  struct weir_ir ir;
  weir_open_ir(&ir, &pool, module);
  *code = (struct weir_code){.abi = WEIR_LAUNCH_ABI, .items_at_once = 1};
  struct weir_unit unit = {
      .ir = &ir,
      .job = job,
      .code = code,
      .method = variant->method,
      .optimise = !(variant->flags & WEIR_VARIANT_UNOPTIMISED),
      .compact = variant->flags & WEIR_VARIANT_COMPACT,
      .kernel = LLVMGetNamedFunction(module, job->kernel),
  };
  unit.keep_variables = !unit.optimise && variant->flags & WEIR_VARIANT_DEBUG;
  if (variant->checks || variant->flags & WEIR_VARIANT_ORDERED || unit.keep_variables)
    unit.method = WEIR_METHOD_LOOPS;
  run_pipeline(&unit);
  weir_close_ir(&ir);
  weir_free_pool(&pool);
  return !unit.failed;
}
