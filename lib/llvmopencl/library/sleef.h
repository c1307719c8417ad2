/* The math functions that come from a shared library. */
#ifndef WEIR_LIBRARY_SLEEF_H
#define WEIR_LIBRARY_SLEEF_H

#include "llvmopencl/base/ir.h"
#include "llvmopencl/base/target.h"

/* Declares the function behind a __weir_math_* one. It works on vectors of `type`, which fills a
 * register, unless it has only one width. */
LLVMValueRef weir_declare_sleef(struct weir_ir *ir, const struct weir_target *target,
                                LLVMValueRef function, LLVMTypeRef type);

#endif
