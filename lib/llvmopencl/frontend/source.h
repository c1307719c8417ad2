/* From OpenCL C to a module. */
#ifndef WEIR_SOURCE_H
#define WEIR_SOURCE_H

#include "llvmopencl/frontend/build.h"

/* Runs Clang, and notes in the build what it read. NULL after an error. */
LLVMModuleRef weir_compile_unit(struct weir_build *build, const struct weir_source_unit *unit);

/* Adds a file to those that the container will hold, unless one of its name is there. */
void weir_keep_source(struct weir_build *build, struct weir_source_file file);

#endif
