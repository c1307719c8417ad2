/* Runs the constructors of program-scope objects before any kernel's own code. The API has no call
 * for that, so the first group of the first launch does it, and the others wait:
 *
 *   kernel k(...) {
 *     bool is_first = __begin_construction(&state);
 *     if (is_first) { constructors... }
 *     __end_construction(&state, is_first);
 *     ...
 *
 * lib/kernel/constructors.cl has the two functions. */
#include "llvmopencl/frontend/kernels.h"
#include "llvmopencl/frontend/lower.h"

static uint64_t priority_of(LLVMValueRef entry) {
  return LLVMConstIntGetZExtValue(operand(entry, 0));
}

/* By priority, and then in the order of the source. Clang makes kernels of them. */
static weir_values take_constructors(struct weir_ir *ir, LLVMValueRef list) {
  weir_values entries = {0};
  LLVMValueRef entry;
  for (unsigned i = 0; (entry = LLVMGetAggregateElement(LLVMGetInitializer(list), i)); i++) {
    weir_push(ir->pool, entries, entry);
    unsigned at = i;
    for (; at > 0 && priority_of(entries.at[at - 1]) > priority_of(entry); at--)
      entries.at[at] = entries.at[at - 1];
    entries.at[at] = entry;
  }
  weir_values functions = {0};
  foreach_item (sorted, entries) {
    weir_push(ir->pool, functions, operand(sorted, 1));
    LLVMSetFunctionCallConv(operand(sorted, 1), LLVMSPIRFUNCCallConv);
  }
  return functions;
}

static LLVMValueRef build_call(struct weir_ir *ir, const char *name, LLVMTypeRef result,
                               LLVMValueRef *arguments, unsigned count) {
  LLVMTypeRef parameters[] = {LLVMTypeOf(arguments[0]), ir->i32};
  LLVMTypeRef type = LLVMFunctionType(result, parameters, count, false);
  return weir_call(ir, LLVMGetOrInsertFunction(ir->module, name, strlen(name), type), arguments);
}

static void add_prologue(struct weir_ir *ir, LLVMValueRef kernel, LLVMValueRef state,
                         weir_values constructors) {
  LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(kernel);
  LLVMValueRef first = LLVMGetFirstInstruction(entry);
  while (LLVMIsAAllocaInst(first))
    first = LLVMGetNextInstruction(first);
  LLVMBasicBlockRef body = weir_split_block(first, "constructed");
  LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(entry));
  build_in(ir, entry);
  LLVMMetadataRef scope = LLVMGetSubprogram(kernel);
  LLVMMetadataRef location = scope ? LLVMDIBuilderCreateDebugLocation(
                                         ir->context, LLVMGetDebugLocLine(kernel), 0, scope, NULL)
                                   : NULL;
  LLVMSetCurrentDebugLocation2(ir->builder, location);
  LLVMValueRef is_first = build_call(ir, "__begin_construction", ir->i32, &state, 1);
  LLVMBasicBlockRef construct = weir_new_block(ir, "construct");
  LLVMBuildCondBr(ir->builder, LLVMBuildIsNotNull(ir->builder, is_first, ""), construct, body);
  build_in(ir, construct);
  foreach_item (constructor, constructors) {
    LLVMTypeRef type =
        LLVMFunctionType(LLVMGetReturnType(LLVMGlobalGetValueType(constructor)), NULL, 0, false);
    LLVMSetInstructionCallConv(LLVMBuildCall2(ir->builder, type, constructor, NULL, 0, ""),
                               LLVMSPIRFUNCCallConv);
  }
  LLVMBuildBr(ir->builder, body);
  build_before(ir, first);
  LLVMSetCurrentDebugLocation2(ir->builder, location);
  build_call(ir, "__end_construction", ir->none, (LLVMValueRef[]){state, is_first}, 2);
}

void weir_lower_constructors(struct weir_ir *ir) {
  LLVMValueRef list = LLVMGetNamedGlobal(ir->module, "llvm.global_ctors");
  if (!list)
    return;
  weir_values constructors = take_constructors(ir, list);
  LLVMValueRef state =
      LLVMAddGlobalInAddressSpace(ir->module, ir->i32, "construction", WEIR_GLOBAL_SPACE);
  LLVMSetInitializer(state, integer(ir->i32, 0));
  LLVMSetLinkage(state, LLVMInternalLinkage);
  foreach_function (function, ir->module)
    if (weir_is_source_kernel(function))
      add_prologue(ir, function, state, constructors);
}
