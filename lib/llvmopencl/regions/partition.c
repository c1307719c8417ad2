/* Chooses the heads of regions, and gives each block to the head that it is reached from.
 *
 *   entry: ...                      region 0: entry
 *   loop:  work; barrier;           region 1: loop, up to the barrier (two regions lead here)
 *          if (more) goto loop;     region 2: the test
 *   after: ...                      region 3: after
 */
#include "llvmopencl/analysis/primitives.h"
#include "llvmopencl/regions/regions.h"

struct partition {
  struct weir_ir *ir;
  struct weir_regions *regions;
  const struct weir_flow *flow;
  /* By node index. */
  enum weir_cut *cuts;
  bool *meets_barrier; /* a barrier can be reached from the node's start */
  bool *idle;          /* from the head to the node's end, nothing is done per work-item */
  struct weir_map varying;
};

static bool only_returns(LLVMBasicBlockRef block) {
  LLVMValueRef first = LLVMGetFirstInstruction(block);
  return LLVMIsATerminatorInst(first) && !LLVMGetNumSuccessors(first);
}

/* Starts a block at each barrier, and gives each way out of the kernel a return of its own, which
 * would otherwise be a join that everyone seems to wait at. */
static void isolate_cuts(struct weir_ir *ir, LLVMValueRef function) {
  foreach_value (instruction, weir_instructions(ir, function)) {
    if (!primitive_row(instruction)->cut)
      continue;
    weir_split_block(instruction, "barrier");
    /* A cut orders all memory, and nothing may be fetched in front of it. */
    LLVMSetOperand(instruction, 0, integer(ir->i32, 0));
  }
  foreach_value (instruction, weir_instructions(ir, function)) {
    for (unsigned i = 0; LLVMIsABranchInst(instruction) && i < LLVMGetNumSuccessors(instruction);
         i++) {
      if (!only_returns(LLVMGetSuccessor(instruction, i)))
        continue;
      build_before(ir, instruction);
      LLVMSetSuccessor(instruction, i, weir_new_block(ir, "return"));
      build_in(ir, LLVMGetSuccessor(instruction, i));
      LLVMBuildRetVoid(ir->builder);
    }
  }
}

static void find_barriers(struct partition *p) {
  foreach_item (node, p->flow->nodes) {
    if (node->block)
      p->cuts[node->index] = primitive_row(LLVMGetFirstInstruction(node->block))->cut;
    p->meets_barrier[node->index] = p->cuts[node->index] != WEIR_NO_CUT;
  }
  foreach_item (node, p->flow->nodes) {
    if (!p->meets_barrier[node->index])
      continue;
    for (struct weir_loop *loop = node->loop; loop; loop = loop->parent) {
      p->cuts[loop->header->index] = WEIR_JOIN_CUT;
      p->meets_barrier[loop->continue_node->index] = true;
    }
  }
  for (unsigned i = p->flow->nodes.count; i-- > 0;) {
    const struct weir_node *node = p->flow->nodes.at[i];
    for (unsigned s = 0; s < node->successor_count; s++)
      p->meets_barrier[i] |= p->meets_barrier[node->successors[s]->index];
    if (node->loop && p->cuts[node->loop->header->index] != WEIR_NO_CUT)
      p->meets_barrier[i] = true;
  }
  p->cuts[0] = WEIR_JOIN_CUT;
}

static bool is_convergent(const struct partition *p, const struct weir_node *node) {
  foreach_bit (waiting, p->regions->shapes->divergence[node->index].waiting)
    if (p->meets_barrier[waiting])
      return false;
  return true;
}

static bool is_idle(const struct partition *p, const struct weir_node *node) {
  foreach_item (from, node->predecessors)
    if (p->cuts[node->index] == WEIR_NO_CUT && (!p->idle[from->index] || is_header(node)))
      return false;
  foreach_instruction (instruction, node->block) {
    struct weir_shape shape = weir_shape_of(p->regions->shapes, instruction);
    bool is_free = LLVMIsAPHINode(instruction) || primitive_row(instruction)->cut != WEIR_NO_CUT;
    if (!is_free && (shape.kind == WEIR_VARYING || weir_has_side_effects(instruction)))
      return false;
  }
  return true;
}

/* A uniform choice of the next region is best made once, not inside a loop over work-items. Cutting
 * after it is free if nothing has been done for each work-item yet. */
static void cut_after_choice(struct partition *p, const struct weir_node *node) {
  p->idle[node->index] = is_idle(p, node);
  if (!p->idle[node->index] || node->successor_count != 2 || !is_convergent(p, node) ||
      p->regions->shapes->divergence[node->index].diverges)
    return;
  bool chooses = false;
  for (unsigned i = 0; i < 2; i++)
    chooses |= p->cuts[destination_of(node->successors[i])->index] != WEIR_NO_CUT ||
               (node->loop && !loop_holds(node->loop, node->successors[i]));
  for (unsigned i = 0; chooses && i < 2; i++) {
    const struct weir_node *next = destination_of(node->successors[i]);
    if (p->cuts[next->index] == WEIR_NO_CUT && !only_returns(next->block))
      p->cuts[next->index] = WEIR_JOIN_CUT;
  }
}

static struct weir_region *region_for(struct partition *p, struct weir_node *node) {
  struct weir_regions *regions = p->regions;
  struct weir_region *region = NULL;
  foreach_item (from, node->predecessors) {
    if (region && region != regions->of_node[from->index])
      p->cuts[node->index] = WEIR_JOIN_CUT;
    region = regions->of_node[from->index];
  }
  if (p->cuts[node->index] == WEIR_NO_CUT)
    return region;
  region = weir_new(p->ir->pool, struct weir_region, 1);
  *region = (struct weir_region){.index = regions->all.count,
                                 .cut = p->cuts[node->index],
                                 .head = node,
                                 .convergent = is_convergent(p, node)};
  weir_push(p->ir->pool, regions->all, region);
  return region;
}

static bool demote_loop(struct partition *p, const struct weir_loop *loop, bool with_loads) {
  bool changed = false;
  foreach_phi (phi, loop->header->block)
    changed |= weir_insert(p->ir->pool, &p->varying, phi);
  for (unsigned i = loop->header->index; with_loads && i < loop->continue_node->index; i++)
    if (p->flow->nodes.at[i]->block)
      foreach_instruction (instruction, p->flow->nodes.at[i]->block)
        if (LLVMIsALoadInst(instruction))
          changed |= weir_insert(p->ir->pool, &p->varying, instruction);
  return changed;
}

/* While some wait at a head that is not convergent, others may go round the loops that hold it. So
 * those loops' counters are not uniform; nor, at a barrier, is what they load, which earlier
 * barriers of the trip may have let change. Returns whether that is news. */
static bool demote_loops(struct partition *p) {
  bool changed = false;
  struct weir_map demoted[2] = {0};
  foreach_item (region, p->regions->all) {
    bool with_loads = region->cut != WEIR_JOIN_CUT;
    for (struct weir_loop *loop = region->head->loop; loop && !region->convergent;
         loop = loop->parent)
      if (weir_insert(p->ir->pool, &demoted[with_loads], loop))
        changed |= demote_loop(p, loop, with_loads);
  }
  return changed;
}

static void find_exits(struct partition *p, struct weir_region *region) {
  foreach_item (node, region->nodes) {
    for (unsigned i = 0; i < node->successor_count; i++) {
      const struct weir_node *next = destination_of(node->successors[i]);
      if (next->block && p->cuts[next->index] == WEIR_NO_CUT)
        continue;
      struct weir_exit *exit = weir_new(p->ir->pool, struct weir_exit, 1);
      *exit = (struct weir_exit){node, i, p->regions->of_node[next->index], NULL};
      weir_push(p->ir->pool, region->exits, exit);
      if (exit->target)
        weir_push(p->ir->pool, exit->target->predecessors, region);
    }
  }
}

void weir_partition(struct weir_unit *unit) {
  struct weir_ir *ir = unit->ir;
  struct weir_regions *regions = unit->regions;
  isolate_cuts(ir, unit->kernel);
  regions->flow = weir_analyse_flow(ir, unit->kernel);
  unsigned count = regions->flow->nodes.count;
  regions->of_node = weir_new(ir->pool, struct weir_region *, count);
  struct partition p = {.ir = ir,
                        .regions = regions,
                        .flow = regions->flow,
                        .cuts = weir_new(ir->pool, enum weir_cut, count),
                        .meets_barrier = weir_new(ir->pool, bool, count),
                        .idle = weir_new(ir->pool, bool, count)};
  find_barriers(&p);
  struct weir_bundle bundle = weir_whole_group(unit, p.flow);
  bundle.varying = &p.varying;
  do {
    regions->shapes = weir_analyse_shapes(ir, p.flow, bundle);
    regions->all.count = 0;
    foreach_item (node, p.flow->nodes) {
      if (!node->block)
        continue;
      regions->of_node[node->index] = region_for(&p, node);
      weir_push(ir->pool, regions->of_node[node->index]->nodes, node);
      cut_after_choice(&p, node);
    }
  } while (demote_loops(&p) || weir_demote_overwritten_loads(ir, regions, &p.varying));
  foreach_item (region, regions->all)
    find_exits(&p, region);
}

bool weir_has_one_target(const struct weir_region *region, struct weir_region **target) {
  *target = region->exits.count ? region->exits.at[0]->target : NULL;
  foreach_item (exit, region->exits)
    if (exit->target != *target)
      return false;
  return true;
}
