/* Takes the accuracy that relaxed math gives up, but not its promise of finite values.
 *
 * Programs built with -cl-fast-relaxed-math count on clamp, fmin and fmax to remove a NaN, although
 * the option says that there is none. LLVM would make the NaN poison, so the promise is dropped.
 *
 *   call fast nofpclass(nan inf) @sin(x)   =>   call reassoc ... afn @__weir_relaxed_sin(x) */
#include "llvmopencl/library/relaxed.h"

#include "llvmopencl/base/ir.h"
#include "llvmopencl/library/mangling.h"
#include "llvmopencl/library/properties.h"

#include <stdio.h>

static void allow_every_class(LLVMValueRef function_or_call, unsigned parameters) {
  static const char *const promises[] = {"no-nans-fp-math", "no-infs-fp-math"};
  for (unsigned index = LLVMAttributeReturnIndex; index <= parameters; index++)
    weir_remove_attribute(function_or_call, index, "nofpclass");
  for (size_t i = 0; LLVMIsAFunction(function_or_call) && i < sizeof promises / sizeof *promises;
       i++)
    LLVMRemoveStringAttributeAtIndex(function_or_call, LLVMAttributeFunctionIndex, promises[i],
                                     strlen(promises[i]));
}

/* Each call has the options of its own source file. */
static void call_relaxed_form(LLVMModuleRef module, LLVMValueRef call) {
  static const char prefix[] = "__weir_relaxed_";
  LLVMValueRef callee = LLVMIsAFunction(LLVMGetCalledValue(call));
  if (!callee || !LLVMIsDeclaration(callee))
    return;
  size_t length = 0;
  const char *name = weir_source_name(weir_name(callee), &length);
  char symbol[WEIR_MAX_SYMBOL];
  snprintf(symbol, sizeof symbol, "_Z%zu%s%s", strlen(prefix) + length, prefix, name);
  if (weir_builtin_properties(symbol))
    LLVMSetOperand(
        call, LLVMGetNumOperands(call) - 1,
        LLVMGetOrInsertFunction(module, symbol, strlen(symbol), LLVMGlobalGetValueType(callee)));
}

static void relax(LLVMModuleRef module, LLVMValueRef instruction) {
  if (LLVMIsACallInst(instruction))
    allow_every_class(instruction, LLVMGetNumArgOperands(instruction));
  if (!LLVMCanValueUseFastMathFlags(instruction))
    return;
  LLVMFastMathFlags flags = LLVMGetFastMathFlags(instruction);
  weir_drop_poison_flags(instruction);
  if (LLVMIsACallInst(instruction) && flags & LLVMFastMathApproxFunc)
    call_relaxed_form(module, instruction);
}

void weir_relax_math(LLVMModuleRef module) {
  foreach_function (function, module) {
    allow_every_class(function, LLVMCountParams(function));
    foreach_block (block, function)
      foreach_instruction (instruction, block)
        relax(module, instruction);
  }
}
