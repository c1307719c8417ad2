/* The vectoriser: writes a region again for a bundle of work-items that run in step. */
#ifndef WEIR_WIDEN_H
#define WEIR_WIDEN_H

#include "llvmopencl/unit.h"

/* Prepares the function of `shapes` for widening. If it returns true, the shapes are out of date.
 */
bool weir_join_records(struct weir_ir *ir, const struct weir_shapes *shapes);

/* The first instruction whose type has no wide form, or NULL. */
LLVMValueRef weir_obstacle_to_widening(LLVMValueRef function);

/* A function for the bundle that `shapes` describes. It takes the arguments of the region for the
 * bundle's first work-item, then the length of a row of places, and then the number of lanes that
 * exist, which it heeds only if `partial`. */
LLVMValueRef weir_widen(struct weir_unit *unit, const struct weir_shapes *shapes, bool partial);

enum {
  WEIR_EXTRA_PARAMETERS = 2
};

#endif
