/* Functions of the C library, which Clang's __builtin_ functions call, as Weir's built-ins. */
#ifndef WEIR_C_LIBRARY_H
#define WEIR_C_LIBRARY_H

#include "llvmopencl/base/ir.h"

/* Whether the built-in library stands in for this undefined function. */
bool weir_c_library_defines(LLVMValueRef declaration);

void weir_lower_c_library(struct weir_ir *ir, LLVMValueRef function);

#endif
