/* Splits the counter of a loop in which every lane steps alike from a start of its own:
 *
 *   for (i = first; ...; i++) a[i]     =>     for (t = 0; ...; t++) a[first + t]
 *
 * The distances between the lanes' addresses are then the same on every trip, and what is worked
 * out from them moves out of the loop. */
#include "llvmopencl/analysis/accesses.h"
#include "llvmopencl/plan/plan.h"
#include "llvmopencl/prepare/prepare.h"

static weir_values counters_of_gathers(struct weir_ir *ir, const struct weir_shapes *shapes) {
  weir_values counters = {0};
  struct weir_map seen = {0};
  foreach_value (access, weir_instructions(ir, shapes->flow->function)) {
    if (!weir_is_plain_access(access) || !weir_keeps_distances(ir, shapes, access))
      continue;
    const struct weir_node *header = node_of(shapes->flow, access)->loop->header;
    struct weir_offset offset = weir_expand_offset(ir, weir_address(access));
    foreach_item (term, offset.terms)
      if (LLVMIsAPHINode(term.index) && node_of(shapes->flow, term.index) == header &&
          weir_shape_of(shapes, term.index).kind > WEIR_LINEAR &&
          weir_insert(ir->pool, &seen, term.index))
        weir_push(ir->pool, counters, term.index);
  }
  return counters;
}

void weir_split_walks(struct weir_unit *unit) {
  struct weir_ir *ir = unit->ir;
  foreach_value (region, weir_regions_of(unit)) {
    struct weir_plan plan = weir_plan_of(region);
    if (plan.lanes == 1 || !unit->optimise)
      continue;
    const struct weir_flow *flow = weir_analyse_flow(ir, region);
    if (!flow->loops.count)
      continue;
    /* The general version has all the gathers that the fast one has. */
    plan.versioned = false;
    weir_values counters =
        counters_of_gathers(ir, weir_analyse_shapes(ir, flow, weir_bundle_for(unit, plan, WEIR_X)));
    foreach_item (counter, counters) {
      struct weir_induction induction;
      weir_find_induction(ir, flow, counter, &induction);
      weir_split_induction(ir, counter, &induction);
      LLVMInstructionEraseFromParent(counter);
    }
    if (counters.count)
      weir_optimise(unit, region, "adce");
  }
}
