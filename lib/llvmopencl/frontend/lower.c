/* The order of the front end's lowering, and the steps that only drop what a linker would use. */
#include "llvmopencl/frontend/lower.h"

#include "llvmopencl/frontend/kernels.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/Comdat.h>
#include <llvm-c/Transforms/PassBuilder.h>

enum {
  /* Far above LLVM's default, so that constant arguments reach the branches that they decide. */
  INLINE_THRESHOLD = 10000
};

void weir_run_passes(LLVMModuleRef module, LLVMValueRef function, const char *names) {
  LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
  LLVMPassBuilderOptionsSetInlinerThreshold(options, INLINE_THRESHOLD);
  LLVMCantFail(function ? LLVMRunPassesOnFunction(function, names, NULL, options)
                        : LLVMRunPasses(module, names, NULL, options));
  LLVMDisposePassBuilderOptions(options);
}

/* Some of Clang's built-ins assume that `long long` has 64 bits, or that there is one address
 * space, and come out ill-typed. */
static bool is_well_formed(struct weir_build *build) {
  if (!LLVMVerifyModule(build->module, LLVMReturnStatusAction, NULL))
    return true;
  LLVMValueRef culprit = NULL;
  foreach_function (function, build->module)
    if (!LLVMIsDeclaration(function) && LLVMVerifyFunction(function, LLVMReturnStatusAction))
      culprit = function;
  weir_build_error(build, culprit, "'%s' uses an extension of C that Clang cannot compile here",
                   culprit ? weir_build_source_name(build, culprit) : "the program");
  return false;
}

/* Aliases and the lists of used, annotated and finalising functions would keep a function from
 * being dropped. Nothing is linked to an executable, so only its kernels need their names. */
static void drop_linker_hints(LLVMModuleRef module) {
  LLVMSetModuleInlineAsm2(module, "", 0);
  for (LLVMValueRef a = LLVMGetFirstGlobalAlias(module); a; a = LLVMGetNextGlobalAlias(a)) {
    LLVMReplaceAllUsesWith(a, LLVMAliasGetAliasee(a));
    LLVMSetLinkage(a, LLVMInternalLinkage);
  }
  for (LLVMValueRef variable = LLVMGetFirstGlobal(module), next; variable; variable = next) {
    next = LLVMGetNextGlobal(variable);
    LLVMSetComdat(variable, NULL);
    if (LLVMGetLinkage(variable) == LLVMAppendingLinkage)
      LLVMDeleteGlobal(variable);
    else if (LLVMGetLinkage(variable) == LLVMAvailableExternallyLinkage)
      LLVMSetLinkage(variable, LLVMInternalLinkage);
  }
  foreach_function (function, module) {
    LLVMSetComdat(function, NULL);
    if (!LLVMIsDeclaration(function))
      LLVMSetLinkage(function,
                     weir_is_source_kernel(function) ? LLVMExternalLinkage : LLVMInternalLinkage);
  }
}

/* A block literal holds the address of its function, but Clang calls that function directly
 * (OpenCL C 6.14.5 makes it known). No other address of a function can be taken. */
static void drop_address(struct weir_ir *ir, LLVMValueRef function) {
  weir_values calls = {0};
  bool is_taken = false;
  foreach_use (use, function) {
    LLVMValueRef user = LLVMGetUser(use);
    if (LLVMIsACallInst(user) && LLVMGetCalledValue(user) == function)
      weir_push(ir->pool, calls, user);
    else
      is_taken = true;
  }
  if (!is_taken)
    return;
  LLVMReplaceAllUsesWith(function, LLVMConstNull(LLVMTypeOf(function)));
  foreach_item (call, calls)
    LLVMSetOperand(call, (unsigned)LLVMGetNumOperands(call) - 1, function);
}

bool weir_lower_program(struct weir_build *build, struct weir_ir *ir) {
  weir_lower_constructors(ir);
  drop_linker_hints(ir->module);
  foreach_function (function, ir->module) {
    weir_lower_computed_gotos(ir, function);
    weir_lower_empty_assembly(ir, function);
    drop_address(ir, function);
  }
  weir_run_passes(ir->module, NULL, "globaldce");
  return is_well_formed(build) && weir_check_operations(build, ir) &&
         weir_drop_dead_references(build, ir) && weir_lower_recursion(build, ir);
}
