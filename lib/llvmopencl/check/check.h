/* The passes that instrument a kernel for the checker. */
#ifndef WEIR_CHECK_PASSES_H
#define WEIR_CHECK_PASSES_H

#include "llvmopencl/unit/unit.h"

void weir_relax_old_atomics(struct weir_unit *unit);
void weir_insert_checks(struct weir_unit *unit);

#endif
