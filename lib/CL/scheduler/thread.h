/* What a thread needs to run kernels: a deep stack, scratch memory, and the default floating-point
 * mode. Application threads run kernels too, and get their own state back. */
#ifndef WEIR_THREAD_H
#define WEIR_THREAD_H

#include "scheduler/topology.h"

#include <stddef.h>
#include <stdint.h>

/* Starts a detached thread on a unit's CPUs. It takes none of the process's signals. */
bool weir_start_thread(void *(*function)(void *), void *argument,
                       const struct weir_topology *topology, unsigned unit);

/* Whether the caller's stack has room for the spills of a big kernel. */
bool weir_stack_is_deep(void);

/* This thread's scratch memory, page-aligned and good until its next call. NULL if it cannot grow
 * to `bytes`. */
void *weir_scratch(size_t bytes);

struct weir_float_state {
#ifdef __x86_64__
  unsigned mxcsr;
#else
  uint64_t fpcr, fpsr;
#endif
};

void weir_enter_default_float_mode(struct weir_float_state *saved);
void weir_restore_float_state(const struct weir_float_state *saved);

#endif
