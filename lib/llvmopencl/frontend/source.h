/* From OpenCL C or SPIR-V to a module. */
#ifndef WEIR_SOURCE_H
#define WEIR_SOURCE_H

#include "llvmopencl/frontend/build.h"

/* Runs Clang, and notes in the build what it read. NULL after an error. */
LLVMModuleRef weir_compile_unit(struct weir_build *build, const struct weir_source_unit *unit);

/* The same for a unit whose main text is SPIR-V. */
LLVMModuleRef weir_read_spirv_unit(struct weir_build *build, const struct weir_source_unit *unit);

/* Keeps a file from the disk if it can be read, and takes its size from `bytes_left`. */
void weir_keep_file(struct weir_build *build, const char *path, size_t *bytes_left);
/* Adds a file to those that the container will hold, unless one of its name is there. */
void weir_keep_source(struct weir_build *build, struct weir_source_file file);

#endif
