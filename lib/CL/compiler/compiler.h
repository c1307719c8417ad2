/* The compiler as the driver sees it. Each call looks in the cache first and asks the compile
 * server on a miss. All are thread-safe, and work in the child of a fork. */
#ifndef WEIR_COMPILER_H
#define WEIR_COMPILER_H

#include "compiler/ticket.h"

#include <CL/cl.h>
#include <weir/container.h>
#include <weir/launch.h>
#include <weir/variant.h>

/* Call before the rest. The first call reads the settings, and notes where the cache and the
 * compiler are. */
void weir_compiler_start(void);

/* What a build leaves, for the caller to free. */
struct weir_build_result {
  struct weir_container *container; /* NULL after a failure */
  char *log;                        /* NULL if memory ran out */
};

/* The work of clBuildProgram, clCompileProgram and clLinkProgram. `options` is the application's
 * string, or NULL. Each returns what that call returns: CL_SUCCESS, its CL_INVALID_*_OPTIONS, its
 * CL_*_PROGRAM_FAILURE or CL_OUT_OF_HOST_MEMORY. */
cl_int weir_build_source(struct weir_bytes source, const char *options,
                         struct weir_build_result *result);
cl_int weir_build_binary(const struct weir_container *binary, const char *options,
                         struct weir_build_result *result);
cl_int weir_compile_source(struct weir_bytes source, const char *options,
                           const struct weir_source_file *headers, size_t header_count,
                           struct weir_build_result *result);
cl_int weir_link_binaries(const struct weir_container *const *inputs, size_t input_count,
                          const char *options, struct weir_build_result *result);

/* One variant of one kernel, mapped into the process. */
struct weir_loaded_code {
  const struct weir_code *code;
  void *library;
};

/* Returns CL_SUCCESS, CL_OUT_OF_HOST_MEMORY, or CL_OUT_OF_RESOURCES if no code could be made. On
 * failure *log is the reason, to be freed, or NULL. Nothing is shared between calls: the caller
 * keeps what it has loaded.
 *
 * Given a blank ticket, it may succeed by filling that in, with nothing loaded yet. Given any
 * other, it redeems it. The ticket may be NULL. */
cl_int weir_code_load(const struct weir_container *program, const char *kernel,
                      const struct weir_variant *variant, struct weir_ticket *ticket,
                      struct weir_loaded_code *loaded, char **log);

void weir_code_unload(struct weir_loaded_code *loaded);

/* A launch's program_data with its initial values, for a program whose data.size is not 0. Release
 * it with free. NULL if memory ran out. */
void *weir_program_data_create(const struct weir_container *program);

/* For clUnloadPlatformCompiler: ends the compile servers that are idle. */
void weir_compiler_unload(void);

#endif
