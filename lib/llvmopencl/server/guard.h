/* What becomes of the compiler when it cannot go on: a crash, a fatal error in LLVM, no memory. */
#ifndef WEIR_GUARD_H
#define WEIR_GUARD_H

#include "llvmopencl/base/checked.h"

/* Sets the process's limits on stack and memory, and sends all such ends to `handler`. */
void weir_guard_process(weir_fatal_handler *handler);

#endif
