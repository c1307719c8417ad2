/* From a program as the front end leaves it to one kernel's code, ready for the back end. */
#ifndef WEIR_PIPELINE_H
#define WEIR_PIPELINE_H

#include "llvmopencl/unit/job.h"

#include <llvm-c/Types.h>
#include <weir/launch.h>

/* Rewrites `module` in place, and describes the code in `code`, all but its `run`. */
bool weir_compile_kernel(LLVMModuleRef module, const struct weir_job *job, struct weir_code *code);

/* The names of the passes in order, then NULL. */
const char *weir_pass_name(unsigned index);

#endif
