/* The vectoriser: writes each region again for a bundle of work-items that run in step.
 *
 * It leaves functions named after the region, which the loops over the group put together so:
 *
 *   for each row:
 *     for (x = 0; x < size && (admits(x) || !refuses_rest(x)); )
 *       if (a whole bundle is left && assumptions(x))  fast(x),     x += its lanes * copies
 *       else                                           general(x),  x += its lanes * copies
 *
 * Any of them may be missing. Each takes the region's arguments for the bundle's first work-item,
 * then the distance in WEIR_ITEM between rows, and then the number of work-items that the row has
 * from there on. Where a vector spans rows, x counts along all of them. */
#ifndef WEIR_VECTORISE_H
#define WEIR_VECTORISE_H

#include "llvmopencl/unit/unit.h"

#define WEIR_ASSUMPTIONS "assumptions"
/* Whether the assumptions hold for as many work-items as its last argument says. If so, `fast` runs
 * for all of them with no further test. */
#define WEIR_RUN_HOLDS "run_holds"
#define WEIR_ADMITS "admits"
#define WEIR_REFUSES_REST "refuses_rest"
/* In scalar code: how many work-items from this one on have nothing to do, and are passed over. */
#define WEIR_SKIPPED "skipped"

enum {
  WEIR_EXTRA_PARAMETERS = 2,
  WEIR_BUNDLES_IN_RUN = 16,
};

void weir_vectorise(struct weir_unit *unit);
void weir_vectorise_trips(struct weir_unit *unit);

#endif
