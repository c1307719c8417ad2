/* From an object file to a shared object. */
#ifndef WEIR_LINK_H
#define WEIR_LINK_H

#include "llvmopencl/base/target.h"

#include <stdio.h>

/* The result names just the libraries that it calls. NULL after it has logged an error. */
LLVMMemoryBufferRef weir_link_shared_object(LLVMMemoryBufferRef object,
                                            const struct weir_target *target, FILE *log);

#endif
