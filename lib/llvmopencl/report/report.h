/* Says in the source's terms what became of a kernel, from the passes' remarks. */
#ifndef WEIR_REPORT_H
#define WEIR_REPORT_H

#include "llvmopencl/unit/remarks.h"

/* Writes the job's explanation and graph. */
void weir_report(struct weir_unit *unit);
void weir_draw_graph(struct weir_unit *unit);

#endif
