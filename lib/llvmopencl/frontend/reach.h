/* What a kernel reaches through its calls. */
#ifndef WEIR_REACH_H
#define WEIR_REACH_H

#include "llvmopencl/frontend/build.h"

struct weir_reach;

/* It belongs to the build. */
struct weir_reach *weir_reach_create(struct weir_build *build);

/* Adds to `info` the flags and the memory of all that `kernel` reaches. False after it has logged
 * recursion, or the use of something that is never defined. */
bool weir_reach_kernel(struct weir_reach *reach, LLVMValueRef kernel,
                       struct weir_kernel_info *info);

#endif
