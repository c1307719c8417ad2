/* What a kernel reaches through its calls. */
#ifndef WEIR_REACH_H
#define WEIR_REACH_H

#include <llvm-c/Types.h>
#include <stdbool.h>
#include <weir/container.h>

/* Adds to `info` the flags and the memory of all that `kernel` reaches. Returns whether that
 * includes a function of cl_intel_subgroups. */
bool weir_reach_kernel(LLVMValueRef kernel, struct weir_kernel_info *info);

#endif
