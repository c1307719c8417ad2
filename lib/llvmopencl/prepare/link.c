/* Reduces a program to one function: the kernel, with its helpers and built-ins inlined. */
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
  bool needs_lines = job->variant.checks || job->variant.flags & WEIR_VARIANT_DEBUG ||
                     wants_remarks(unit) || unit->verify;
  if (!needs_lines)
    LLVMStripModuleDebugInfo(unit->ir->module);
  if (!weir_link_library(unit->ir->module, job->target, job->log)) {
    unit->failed = true;
    return;
  }
  unit->kernel = LLVMGetNamedFunction(unit->ir->module, job->kernel);
  hide_all_but_kernel(unit);
  retarget(unit);
}

/* With `restrict`, LLVM would carry a loaded value across a barrier. */
static void strip_attributes(LLVMValueRef function_or_call, unsigned parameters) {
  weir_remove_attribute(function_or_call, LLVMAttributeFunctionIndex, "optnone");
  weir_remove_attribute(function_or_call, LLVMAttributeFunctionIndex, "noinline");
  for (unsigned index = LLVMAttributeReturnIndex; index <= parameters; index++) {
    weir_remove_attribute(function_or_call, index, "noalias");
    weir_remove_attribute(function_or_call, index, "noundef");
  }
}

static void prepare_for_inlining(struct weir_unit *unit, LLVMValueRef function) {
  LLVMSetFunctionCallConv(function, LLVMCCallConv);
  strip_attributes(function, LLVMCountParams(function));
  if (function != unit->kernel && !LLVMIsDeclaration(function))
    weir_add_function_attribute(unit->ir, function, "alwaysinline");
  foreach_block (block, function) {
    foreach_instruction (instruction, block) {
      if (LLVMIsACallInst(instruction)) {
        LLVMSetInstructionCallConv(instruction, LLVMCCallConv);
        strip_attributes(instruction, LLVMGetNumArgOperands(instruction));
      }
    }
  }
}

void weir_inline(struct weir_unit *unit) {
  for (LLVMValueRef each = LLVMGetFirstParam(unit->kernel); each; each = LLVMGetNextParam(each))
    if (weir_parameter_attribute(each, "noalias"))
      weir_mark(each, WEIR_RESTRICT_MARK, "");
  foreach_function (function, unit->ir->module)
    prepare_for_inlining(unit, function);
  weir_run_stock_passes(unit, NULL, "always-inline,globaldce");
  foreach_function (function, unit->ir->module)
    if (function != unit->kernel && !LLVMIsDeclaration(function))
      weir_fail(unit, "the function '%s' cannot be inlined", weir_name(function));
}
