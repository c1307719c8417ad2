/* The passes that instrument a kernel for the checker. */
#ifndef WEIR_CHECK_PASSES_H
#define WEIR_CHECK_PASSES_H

#include "llvmopencl/unit/unit.h"

/* Before the library is linked, which lowers what the accesses claim. */
void weir_note_alignments(struct weir_unit *unit);
void weir_relax_old_atomics(struct weir_unit *unit);
void weir_mark_builtins(struct weir_unit *unit);
void weir_insert_checks(struct weir_unit *unit);

#endif
