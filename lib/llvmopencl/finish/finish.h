/* The passes after the loops over the group are written, in their order. */
#ifndef WEIR_FINISH_H
#define WEIR_FINISH_H

#include "llvmopencl/unit/unit.h"

void weir_lower_operations(struct weir_unit *unit);
void weir_finish(struct weir_unit *unit);
void weir_cache_sums(struct weir_unit *unit);
void weir_sink_gather_addresses(struct weir_unit *unit);
void weir_pair_extractions(struct weir_unit *unit);
void weir_lower_halves(struct weir_unit *unit);
void weir_widen_masks(struct weir_unit *unit);

#endif
