/* A build: sources and containers go in, are linked, and come out as one container. */
#ifndef WEIR_BUILD_H
#define WEIR_BUILD_H

#include "format/wire.h"
#include "llvmopencl/frontend/options.h"

#include <llvm-c/Types.h>

struct weir_build {
  LLVMContextRef context;
  LLVMModuleRef module; /* NULL until something is added */
  FILE *log;
  bool coloured;
  uint32_t variant_flags;
  /* The text that went in, and the paths that were tried on disk. */
  struct weir_source_file *files;
  uint32_t file_count;
  struct weir_dependency *dependencies;
  uint32_t dependency_count;
  struct weir_owner owner;
};

/* One translation unit. Its text and headers, each followed by a NUL, must outlive the build. */
struct weir_source_unit {
  struct weir_source_file main;
  const struct weir_source_file *headers;
  size_t header_count;
  const struct weir_options *options;
  bool is_cxx; /* unless the options name a language */
};

void weir_build_start(struct weir_build *build, FILE *log);
void weir_build_release(struct weir_build *build);

/* Each returns false or NULL after it has logged an error. A container must outlive the build. */
bool weir_build_add_source(struct weir_build *build, const struct weir_source_unit *unit);
bool weir_build_add_container(struct weir_build *build, const struct weir_container *container);
struct weir_container *weir_build_finish(struct weir_build *build, enum weir_binary_type type,
                                         const char *options);

/* Whether a source uses __DATE__ or __TIME__. */
bool weir_build_reads_clock(const struct weir_build *build);

/* Logs an error as Clang would, at an instruction, a function or, for NULL, nowhere. */
void weir_build_error(const struct weir_build *build, LLVMValueRef location, const char *format,
                      ...) __attribute__((format(printf, 3, 4)));

/* The name of a function or a variable as the source has it. It belongs to the build. */
const char *weir_build_source_name(struct weir_build *build, LLVMValueRef symbol);

/* A context whose errors go to `log`. */
LLVMContextRef weir_context_create(FILE *log);

#endif
