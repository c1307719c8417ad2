/* The inputs of a call. */
#ifndef WEIRCC_READ_H
#define WEIRCC_READ_H

#include "call.h"
#include "llvmopencl/frontend/build.h"

/* Compiles and links sources and program binaries. NULL after it has printed the errors. */
struct weir_container *weircc_read_program(const struct weircc_call *call,
                                           struct weir_build *build);

/* Parses LLVM IR. NULL after it has printed the error. */
LLVMModuleRef weircc_read_ir(const char *path, struct weir_build *build);

/* Writes the Make rule that names every file that was read. */
void weircc_write_rules(const struct weircc_call *call, const struct weir_build *build, FILE *out);

#endif
