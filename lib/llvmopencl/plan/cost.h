/* The cost model. Its figures are rough cycles, and need only rank a region's candidates. */
#ifndef WEIR_COST_H
#define WEIR_COST_H

#include "llvmopencl/unit/unit.h"

/* What a region's code asks of the processor in one kind of bundle, at any number of copies. */
struct weir_profile;

const struct weir_profile *weir_profile(struct weir_unit *unit, const struct weir_shapes *shapes);
/* For one work-item alone. The shapes tell how it differs from the next. */
const struct weir_profile *weir_scalar_profile(struct weir_unit *unit,
                                               const struct weir_shapes *shapes);

/* Of running one bundle. */
double weir_cycles(const struct weir_unit *unit, const struct weir_profile *profile,
                   unsigned copies);
/* The instructions that are written for each copy. */
unsigned weir_size_of(const struct weir_profile *profile);
bool weir_is_masked(const struct weir_profile *profile);

#endif
