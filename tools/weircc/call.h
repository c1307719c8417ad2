/* What the command line asks for. */
#ifndef WEIRCC_CALL_H
#define WEIRCC_CALL_H

#include "llvmopencl/frontend/options.h"

#include <weir/variant.h>

enum weircc_status {
  WEIRCC_FAILED_COMPILE = 1,
  WEIRCC_WRONG_CALL = 2,
};

enum weircc_format {
  WEIRCC_OBJECT,
  WEIRCC_SHARED,
  WEIRCC_ASSEMBLY,
  WEIRCC_LLVM,
  WEIRCC_BITCODE,
  WEIRCC_BINARY,
  WEIRCC_DOT,
};

/* The name that --stop-after and --print-after have for the module before the first pass. */
#define WEIRCC_FRONT_END "frontend"

struct weircc_call {
  char **inputs;
  size_t input_count;
  const char *output;
  enum weircc_format format;
  const char *header;
  const char *prefix;
  /* The file of Make rules, or NULL, and the target of its rule. */
  const char *rules;
  const char *rule_target;
  bool has_phony_rules;

  struct weir_options options;
  const char **kernels;
  size_t kernel_count;
  struct weir_variant variant;
  const char *target;
  /* At least one. NULL is the target's default. */
  const char **cpus;
  size_t cpu_count;
  bool explain;
  bool require_simd;
  const char *print_after;
  const char *first_pass;
  const char *last_pass;
  struct weir_owner owner;
};

/* Ends the process after --help or --version, and if the call is wrong. */
void weircc_parse(struct weircc_call *call, int argc, char **argv);

/* Prints one line and ends the process with WEIRCC_WRONG_CALL. */
_Noreturn void weircc_refuse(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* The index of `name` in a list that ends with NULL. Refuses, and lists them, if it is not there.
 */
size_t weircc_choose(const char *what, const char *name, const char *const *choices);

bool weircc_has_extension(const char *path, const char *extension);

#endif
