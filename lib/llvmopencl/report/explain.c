/* The text of --explain. */
#include "llvmopencl/report/report.h"

#include "llvmopencl/base/names.h"

static void explain_region(FILE *out, unsigned index, const struct weir_notes *notes) {
  static const char *const starts[] = {[WEIR_NO_CUT] = "",
                                       [WEIR_JOIN_CUT] = "",
                                       [WEIR_SUB_GROUP_CUT] = ", after a sub-group barrier",
                                       [WEIR_BARRIER_CUT] = ", after a barrier"};
  fprintf(out, "  region %u", index);
  if (notes->lines)
    fprintf(out, ", %s%s", notes->lines, starts[notes->cut]);
  fprintf(out, ":%s%s\n", notes->plan ? " " : "", notes->plan ? notes->plan : "");
  foreach_item (remark, notes->remarks)
    fprintf(out, "    %s\n", remark);
}

static void explain_kernel(struct weir_unit *unit) {
  static const char *const methods[] = {[WEIR_METHOD_SIMD] = "simd",
                                        [WEIR_METHOD_REPLICATE] = "replicate",
                                        [WEIR_METHOD_LOOPS] = "loops"};
  FILE *out = unit->job->explain;
  const uint32_t *size = unit->local_size;
  fprintf(out, "kernel %s: method %s, ", weir_demangled(unit->ir->pool, unit->name),
          methods[unit->method]);
  if (size[0] && !(unit->code.flags & WEIR_CODE_ANY_LOCAL_SIZE))
    fprintf(out, "local size %u,%u,%u", size[0], size[1], size[2]);
  else
    fputs("any local size", out);
  if (unit->geometry.dimension[WEIR_X])
    fprintf(out, ", lanes from dimension %u", unit->geometry.dimension[WEIR_X]);
  else if (unit->geometry.merged)
    fputs(", lanes from neighbouring groups", out);
  else if (unit->code.flags & WEIR_CODE_LONE_ITEMS)
    fputs(", each work-item a group of its own", out);
  else if (unit->geometry.flattened)
    fputs(", lanes from rows laid end to end", out);
  fputc('\n', out);
  foreach_item (notes, unit->notes) {
    if (notes_index)
      explain_region(out, notes_index - 1, notes);
    else
      foreach_item (remark, notes->remarks)
        fprintf(out, "  %s\n", remark);
  }
}

void weir_report(struct weir_unit *unit) {
  if (unit->job->explain)
    explain_kernel(unit);
  if (unit->job->graph && !unit->failed)
    weir_draw_graph(unit);
}
