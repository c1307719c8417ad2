/* From a call's inputs to the contents of its outputs. */
#ifndef WEIRCC_COMPILE_H
#define WEIRCC_COMPILE_H

#include "llvmopencl/base/target.h"
#include "llvmopencl/frontend/build.h"
#include "outputs.h"

struct weircc_compile {
  const struct weircc_call *call;
  /* One for each of the call's CPUs, the least capable first. */
  struct weir_target *targets;
  struct weir_build build;
  struct weircc_output outputs[WEIRCC_OUTPUT_COUNT];
};

/* Both return false after they have printed the errors. */
bool weircc_compile_program(struct weircc_compile *compile);
bool weircc_compile_ir(struct weircc_compile *compile);

#endif
