/* The built-in library, and the parts of OpenCL C that reduce to it. */
#ifndef WEIR_LIBRARY_H
#define WEIR_LIBRARY_H

#include "llvmopencl/base/target.h"

#include <llvm-c/Types.h>
#include <stdbool.h>
#include <stdio.h>

/* Defines every built-in that the module calls, and lowers printf. Afterwards the only undefined
 * functions are those that lib/kernel/primitives.h allows, and no target("spirv.*") type is left:
 * an image is a global pointer to its descriptor, a sampler is an i64, and an event is a pointer.
 * Functions may be replaced by others of the same name, attributes and metadata. */
bool weir_link_library(LLVMModuleRef module, const struct weir_target *target, FILE *log);

/* The module that holds a symbol of the library, for the caller to dispose of, or NULL. */
LLVMModuleRef weir_read_builtin(LLVMContextRef context, const char *symbol);

/* Replaces every call of a __weir_math_* function. The vectoriser calls NAME.vN, with each scalar
 * type widened to a vector of N, for any power of two N up to 64. Returns whether it inlined any,
 * which may leave common subexpressions. */
struct weir_ir;
bool weir_bind_math(struct weir_ir *ir, const struct weir_target *target, bool may_inline);

#endif
