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

/* Defines every __weir_math_* function that the module calls. The vectoriser calls NAME.vN, with
 * each scalar type widened to a vector of N, for any power of two N up to 64. */
void weir_bind_math(LLVMModuleRef module, const struct weir_target *target);

#endif
