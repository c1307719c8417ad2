/* Guesses how often the parts of a region run. */
#ifndef WEIR_FREQUENCY_H
#define WEIR_FREQUENCY_H

#include "llvmopencl/analysis/shapes.h"

/* Whether lanes leave a loop at different times, and not only by an id test. */
bool weir_loop_diverges(const struct weir_shapes *shapes, const struct weir_loop *loop);
/* Of a loop's body, for each run of the code round it: in the bundle, or in one work-item. */
double weir_likely_runs(struct weir_ir *ir, const struct weir_shapes *shapes,
                        const struct weir_loop *loop, bool is_scalar);
/* The share of the work-items that come to a node, each time round its loop. */
double weir_likely_share(const struct weir_shapes *shapes, const struct weir_node *node);

#endif
