/* The vectoriser: writes a region again for a bundle of work-items that run in step. */
#ifndef WEIR_VECTORISE_H
#define WEIR_VECTORISE_H

#include "llvmopencl/unit/unit.h"

/* These prepare the function of `shapes` for widening, and return whether they changed it. */
bool weir_unroll_row_walks(struct weir_unit *unit, const struct weir_shapes *shapes);
bool weir_peel_loops(struct weir_unit *unit, const struct weir_shapes *shapes);
bool weir_coalesce_accesses(struct weir_ir *ir, const struct weir_shapes *shapes);

/* Whether a loop turns on comparing a linear value with a uniform one. */
bool weir_ends_by_id_test(const struct weir_shapes *shapes, const struct weir_loop *loop);

/* The first instruction whose type has no wide form, or NULL. */
LLVMValueRef weir_obstacle_to_widening(LLVMValueRef function);
/* An access in a loop that may spin on a lock, or NULL. Its work-item would wait for ever for a
 * lane of its own vector. */
LLVMValueRef weir_find_spin_lock(const struct weir_flow *flow);

/* A function for the bundle that `shapes` describes. It takes the arguments of the region for the
 * bundle's first work-item, then the length of a row of places, and then the number of lanes that
 * exist, which it heeds only if `partial`. */
LLVMValueRef weir_widen(struct weir_unit *unit, const struct weir_shapes *shapes, bool partial);

enum {
  WEIR_EXTRA_PARAMETERS = 2
};

#endif
