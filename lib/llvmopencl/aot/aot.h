/* Ahead-of-time builds: several kernels in one object, and the C header that runs them. */
#ifndef WEIR_AOT_H
#define WEIR_AOT_H

#include "llvmopencl/base/target.h"

#include <llvm-c/Types.h>
#include <stdio.h>
#include <weir/container.h>
#include <weir/launch.h>
#include <weir/variant.h>

struct weir_aot_kernel {
  const struct weir_kernel_info *info;
  /* What the header's functions start with, and the symbol of the struct weir_code. */
  const char *stem;
  const char *symbol;
  struct weir_variant variant;
  struct weir_code code;
};

struct weir_aot_program {
  const struct weir_container *container;
  struct weir_aot_kernel *kernels;
  size_t kernel_count;
  /* The symbol of the program-scope variables, if there are any. */
  const char *data_symbol;
  /* The symbol of the struct weir_host, if a kernel prints. */
  const char *host_symbol;
};

/* A kernel's code for one of several CPUs. */
struct weir_aot_version {
  const struct weir_target *target;
  const char *symbol;
  struct weir_code code;
};

/* From the least capable CPU to the most. */
void weir_aot_sort_targets(struct weir_target *targets, size_t count);

/* Keeps all of a version's functions to its CPU, whichever the module is emitted for. */
void weir_aot_mark_version(LLVMModuleRef module, const struct weir_target *target);

/* Replaces the descriptors of the versions, which are sorted and in `module`, by the kernel's. That
 * runs the last version whose CPU has no feature that the running one lacks, or else the first. */
void weir_aot_join_versions(LLVMModuleRef module, struct weir_aot_kernel *kernel,
                            const struct weir_aot_version *versions, size_t count);

/* Defines the test of the CPU that joined versions call. False after the context has logged an
 * error. */
bool weir_aot_define_probe(LLVMModuleRef module, const struct weir_target *target);

/* Defines the program's data_symbol. False after it has logged an error. */
bool weir_aot_define_data(LLVMModuleRef module, const struct weir_aot_program *program, FILE *log);

/* Defines the program's host_symbol. False after the context has logged an error. */
bool weir_aot_define_host(LLVMModuleRef module, const struct weir_aot_program *program);

void weir_aot_write_header(LLVMContextRef context, const struct weir_aot_program *program,
                           FILE *out);

#endif
