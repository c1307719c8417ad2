/* Says in the source's terms what became of a kernel. */
#ifndef WEIR_REPORT_H
#define WEIR_REPORT_H

#include "llvmopencl/plan/plan.h"

/* Writes the job's explanation and graph, and fails if it requires vectors that it did not get. */
void weir_report(struct weir_unit *unit, struct weir_plan **plans);
void weir_draw_graph(struct weir_unit *unit, struct weir_plan **plans);

/* "lines 3-7", "line 3" or "no lines". */
const char *weir_describe_lines(struct weir_ir *ir, const struct weir_region *region);
/* "16 lanes x 4 copies", and the like. */
const char *weir_describe_plan(struct weir_ir *ir, const struct weir_plan *plan);
/* The named values that a region takes from earlier ones, each as "total: saved". */
typedef WEIR_LIST(const char *) weir_texts;
weir_texts weir_describe_carried(struct weir_unit *unit, const struct weir_region *region,
                                 bool with_bytes);

#endif
