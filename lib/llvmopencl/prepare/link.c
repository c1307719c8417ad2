/* Reduces a program to one kernel, with what it reaches of its helpers and of the built-ins. */
#include "llvmopencl/check/check.h"
#include "llvmopencl/library/library.h"
#include "llvmopencl/prepare/prepare.h"
#include "llvmopencl/unit/remarks.h"

static void retarget(struct weir_unit *unit) {
  LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(unit->job->target->machine);
  LLVMSetModuleDataLayout(unit->ir->module, layout);
  LLVMDisposeTargetData(layout);
  LLVMSetTarget(unit->ir->module, unit->job->target->triple);
}

static void hide_all_but_kernel(struct weir_unit *unit) {
  foreach_function (function, unit->ir->module)
    if (function != unit->kernel && !LLVMIsDeclaration(function))
      LLVMSetLinkage(function, LLVMInternalLinkage);
  for (LLVMValueRef global = LLVMGetFirstGlobal(unit->ir->module); global;
       global = LLVMGetNextGlobal(global))
    if (!LLVMIsDeclaration(global) && LLVMGetLinkage(global) != LLVMAppendingLinkage &&
        LLVMGetLinkage(global) != LLVMPrivateLinkage)
      LLVMSetLinkage(global, LLVMInternalLinkage);
}

void weir_link(struct weir_unit *unit) {
  const struct weir_job *job = unit->job;
  hide_all_but_kernel(unit);
  weir_run_stock_passes(unit, NULL, "globaldce");
  /* Lines must not change the code, and LLVM folds blocks less freely where a loop has metadata. */
  if (job->variant.checks || keeps_debug_info(unit) || wants_remarks(unit) || unit->verify)
    weir_drop_loop_locations(unit->ir->module);
  else
    LLVMStripModuleDebugInfo(unit->ir->module);
  weir_note_alignments(unit);
  if (!weir_link_library(unit->ir->module, job->target, job->log)) {
    unit->failed = true;
    return;
  }
  unit->kernel = LLVMGetNamedFunction(unit->ir->module, job->kernel);
  hide_all_but_kernel(unit);
  retarget(unit);
}
