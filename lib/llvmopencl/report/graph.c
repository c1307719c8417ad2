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

static void draw_edge(struct weir_unit *unit, const struct weir_region *from,
                      const struct weir_region *to) {
  FILE *out = unit->job->graph;
  if (!to) {
    fprintf(out, "  region%u -> return;\n", from->index);
    return;
  }
  fprintf(out, "  region%u -> region%u [%slabel=\"", from->index, to->index,
          to->cut == WEIR_JOIN_CUT ? "" : "penwidth=3, ");
  if (to->cut != WEIR_JOIN_CUT)
    fprintf(out, " %sbarrier\\l", to->cut == WEIR_SUB_GROUP_CUT ? "sub-group " : "");
  weir_texts carried = weir_describe_carried(unit, to, false);
  foreach_item (text, carried) {
    fputc(' ', out);
    put_escaped(out, text);
    fputs("\\l", out);
  }
  fputs("\"];\n", out);
}

void weir_draw_graph(struct weir_unit *unit, struct weir_plan **plans) {
  struct weir_ir *ir = unit->ir;
  FILE *out = unit->job->graph;
  fputs("digraph \"", out);
  put_escaped(out, unit->job->kernel);
  fputs("\" {\n  node [shape=box];\n  return [shape=oval];\n", out);
  foreach_item (region, unit->regions->all) {
    fprintf(out, "  region%u [label=\"region %u, %s\\n%s\"];\n", region->index, region->index,
            weir_describe_lines(ir, region), weir_describe_plan(ir, plans[region->index]));
    struct weir_map drawn = {0};
    foreach_item (exit, region->exits)
      if (weir_insert(ir->pool, &drawn, exit->target ? (void *)exit->target : (void *)unit))
        draw_edge(unit, region, exit->target);
  }
  fputs("}\n", out);
}
