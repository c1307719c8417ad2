/* What the driver must know of a program's kernels. */
#ifndef WEIR_KERNELS_H
#define WEIR_KERNELS_H

#include "llvmopencl/frontend/build.h"

bool weir_is_source_kernel(LLVMValueRef function);

/* Fills in the kernels of `contents`. False after it has logged why one can never run. */
bool weir_describe_kernels(struct weir_build *build, struct weir_container *contents);

#endif
