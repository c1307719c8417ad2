/* Accesses to some components of a vector that leave the others alone. */
#ifndef WEIR_SWIZZLES_H
#define WEIR_SWIZZLES_H

#include "llvmopencl/base/ir.h"

/* Needs the function as Clang wrote it. */
void weir_narrow_swizzles(struct weir_ir *ir, LLVMValueRef function);

#endif
