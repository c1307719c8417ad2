/* Draws the regions for Graphviz. An edge lists the values that are carried along it, and is thick
 * where it crosses a barrier. */
#include "llvmopencl/report/report.h"

static void put_escaped(FILE *out, const char *text) {
  for (; *text; text++) {
    if (*text == '"' || *text == '\\')
      fputc('\\', out);
    fputc(*text, out);
  }
}

static void draw_edge(struct weir_unit *unit, unsigned from, int to) {
  FILE *out = unit->job->graph;
  if (to < 0) {
    fprintf(out, "  region%u -> return;\n", from);
    return;
  }
  const struct weir_notes *target = unit->notes.at[1 + to];
  fprintf(out, "  region%u -> region%d [%slabel=\"", from, to,
          target->cut == WEIR_JOIN_CUT ? "" : "penwidth=3, ");
  if (target->cut != WEIR_JOIN_CUT)
    fprintf(out, " %sbarrier\\l", target->cut == WEIR_SUB_GROUP_CUT ? "sub-group " : "");
  foreach_item (text, target->carried) {
    fputc(' ', out);
    put_escaped(out, text);
    fputs("\\l", out);
  }
  fputs("\"];\n", out);
}

void weir_draw_graph(struct weir_unit *unit) {
  FILE *out = unit->job->graph;
  fputs("digraph \"", out);
  put_escaped(out, unit->name);
  fputs("\" {\n  node [shape=box];\n  return [shape=oval];\n", out);
  for (unsigned region = 0; region < unit->region_count; region++) {
    const struct weir_notes *notes = unit->notes.at[1 + region];
    fprintf(out, "  region%u [label=\"region %u, %s\\n%s\"];\n", region, region, notes->lines,
            notes->plan);
    foreach_item (to, notes->successors)
      draw_edge(unit, region, to);
  }
  fputs("}\n", out);
}
