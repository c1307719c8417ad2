/* Estimates how often a region must leave its fast version. */
#ifndef WEIR_FAILURES_H
#define WEIR_FAILURES_H

#include "llvmopencl/analysis/shapes.h"

/* In how many bundles of `span` work-items in a row the assumptions of these shapes are likely to
 * fail. */
double weir_likely_failures(const struct weir_shapes *shapes, unsigned row, unsigned span);

#endif
