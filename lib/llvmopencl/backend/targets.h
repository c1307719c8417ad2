/* The choice of the machine that code is made for. */
#ifndef WEIR_TARGETS_H
#define WEIR_TARGETS_H

#include "llvmopencl/base/target.h"

#include <stdio.h>

/* A NULL or empty `triple` is this machine's. A NULL or empty `cpu` is this machine's too, or for
 * another architecture the oldest of it. False, with a line that lists the choices, if either is
 * unknown. */
bool weir_target_create(struct weir_target *target, const char *triple, const char *cpu,
                        bool optimising, FILE *log);

/* `feature` is LLVM's name after a plus, such as "+avx2". */
bool weir_target_has_feature(const struct weir_target *target, const char *feature);

void weir_target_release(struct weir_target *target);

#endif
