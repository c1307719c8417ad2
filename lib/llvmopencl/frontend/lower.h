/* Reduces what Clang accepts to the plain IR that the compiler's core takes. docs/language.md lists
 * the constructs. */
#ifndef WEIR_FRONTEND_LOWER_H
#define WEIR_FRONTEND_LOWER_H

#include "llvmopencl/base/ir.h"
#include "llvmopencl/frontend/build.h"

/* Takes a linked program, and leaves the kernels and the functions that they call. False after it
 * has logged why the program cannot run. */
bool weir_lower_program(struct weir_build *build, struct weir_ir *ir);

/* The steps. */
void weir_lower_constructors(struct weir_ir *ir);
void weir_lower_computed_gotos(struct weir_ir *ir, LLVMValueRef function);
void weir_lower_empty_assembly(struct weir_ir *ir, LLVMValueRef function);
bool weir_check_operations(struct weir_build *build, struct weir_ir *ir);
bool weir_drop_dead_references(struct weir_build *build, struct weir_ir *ir);
bool weir_lower_recursion(struct weir_build *build, struct weir_ir *ir);

bool weir_is_assembly(LLVMValueRef instruction);
/* Replaces a call, or an `asm goto` that never jumps, with its result. */
void weir_replace_call(struct weir_ir *ir, LLVMValueRef call, LLVMValueRef result);
/* Runs LLVM's passes on one function or, for NULL, on the module. */
void weir_run_passes(LLVMModuleRef module, LLVMValueRef function, const char *names);

#endif
