/* The second soundness rule: a load is uniform across a group only if nothing in its region can
 * write that memory.
 *
 * In the source, a load that all work-items make while one of them writes is a race. But LLVM may
 * have taken the load out of `if (lid == 0)`, and the work-items that come after the writer then
 * load a value that they never use. Kept once, it would replace the one that is used. */
#include "llvmopencl/analysis/objects.h"
#include "llvmopencl/regions/regions.h"

static bool is_overwritten(struct weir_ir *ir, LLVMValueRef load, weir_values writes) {
  foreach_item (write, writes)
    if (weir_may_overwrite(ir, write, load))
      return true;
  return false;
}

bool weir_demote_overwritten_loads(struct weir_ir *ir, const struct weir_regions *regions,
                                   struct weir_map *varying) {
  /* While some wait at a head that is not convergent, others may run any region of its loops. */
  struct weir_map apart = {0};
  foreach_item (region, regions->all)
    for (struct weir_loop *loop = region->head->loop; loop && !region->convergent;
         loop = loop->parent)
      weir_insert(ir->pool, &apart, loop);
  bool changed = false;
  foreach_item (region, regions->all) {
    weir_values writes = regions->flow->writes;
    if (region->convergent && !(region->head->loop && weir_get(&apart, region->head->loop))) {
      writes = (weir_values){0};
      struct weir_map classes = {0};
      foreach_item (node, region->nodes)
        weir_add_writes(ir, node->block, &writes, &classes);
    }
    foreach_item (node, region->nodes)
      foreach_instruction (load, node->block)
        if (LLVMIsALoadInst(load) && is_uniform(regions->shapes, load) &&
            is_overwritten(ir, load, writes))
          changed |= weir_insert(ir->pool, varying, load);
  }
  return changed;
}
