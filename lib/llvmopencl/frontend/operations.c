/* Refuses, when the program is built, each operation for which no code could be made later. */
#include "llvmopencl/frontend/lower.h"

/* What Clang's built-ins can ask for that has no meaning in a work-item, or no code on a target. */
static const char *const REFUSED_INTRINSICS[] = {
    "llvm.clear_cache", "llvm.coro.",          "llvm.eh.", "llvm.ptrauth.", "llvm.set.rounding",
    "llvm.spv.",        "llvm.thread.pointer", "llvm.va_",
};

static bool check_call(struct weir_build *build, LLVMValueRef call) {
  LLVMValueRef callee = LLVMIsAFunction(LLVMGetCalledValue(call));
  if (!callee) {
    weir_build_error(build, call, "a call through a pointer is not supported");
    return false;
  }
  if (LLVMGetCalledFunctionType(call) != LLVMGlobalGetValueType(callee)) {
    weir_build_error(build, call, "'%s' is declared with different types",
                     weir_build_source_name(build, callee));
    return false;
  }
  for (size_t i = 0; i < sizeof REFUSED_INTRINSICS / sizeof *REFUSED_INTRINSICS; i++)
    if (weir_calls_family(call, REFUSED_INTRINSICS[i])) {
      weir_build_error(build, call, "this built-in of Clang's (%s) is not supported",
                       weir_name(callee));
      return false;
    }
  return true;
}

/* __builtin_alloca of a constant, in code that runs once, becomes an array. */
static bool check_allocation(struct weir_build *build, struct weir_ir *ir, LLVMValueRef variable) {
  LLVMBasicBlockRef block = LLVMGetInstructionParent(variable);
  int64_t count = 0;
  if (!weir_is_integer(operand(variable, 0), &count) || count < 0 ||
      block != LLVMGetEntryBasicBlock(LLVMGetBasicBlockParent(block))) {
    weir_build_error(build, variable,
                     "private memory needs a constant size, before the function's first branch");
    return false;
  }
  if (count != 1) {
    build_before(ir, LLVMGetFirstInstruction(block));
    LLVMValueRef array = LLVMBuildAlloca(
        ir->builder, LLVMArrayType2(LLVMGetAllocatedType(variable), (uint64_t)count), "alloca");
    LLVMSetAlignment(array, LLVMGetAlignment(variable));
    weir_replace(variable, array);
  }
  return true;
}

bool weir_check_operations(struct weir_build *build, struct weir_ir *ir) {
  bool can_run = true;
  foreach_function (function, ir->module) {
    foreach_value (instruction, weir_instructions(ir, function)) {
      if (LLVMIsAAllocaInst(instruction))
        can_run &= check_allocation(build, ir, instruction);
      else if (LLVMIsACallInst(instruction) && !weir_is_assembly(instruction))
        can_run &= check_call(build, instruction);
    }
  }
  return can_run;
}
