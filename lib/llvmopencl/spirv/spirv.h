/* Reads a SPIR-V module into the IR that Clang gives for OpenCL C: the spir64 target, calls of the
 * built-ins by their mangled names, and kernels with Clang's metadata. */
#ifndef WEIR_SPIRV_H
#define WEIR_SPIRV_H

#include <llvm-c/Types.h>
#include <stdio.h>
#include <weir/container.h>

/* On a variable: the name under which the host may read and write it. */
#define WEIR_HOST_NAME_METADATA "weir.host_name"

struct weir_spirv_job {
  struct weir_bytes module; /* aligned for words */
  const char *name;         /* for messages */
  FILE *log;
  bool has_uniform_groups, is_relaxed;
  /* Is told of each file that a line names. `text` is what the module holds of it, or NULL. */
  void (*note_file)(void *context, const char *path, const char *text);
  void *context;
};

/* NULL after it has logged an error. */
LLVMModuleRef weir_read_spirv(LLVMContextRef context, const struct weir_spirv_job *job);

#endif
