/* Finds which work-items each region runs for: where the group may diverge, and where it
 * reconverges.
 *
 * In most kernels all work-items leave each region by one exit, and nothing is kept for them. After
 * a divergent return, or a branch round a barrier that is uniform only at run time, each has to
 * remember where it is. */
#include "llvmopencl/regions/regions.h"

/* The exits that a divergent branch can send work-items to. */
struct outcome {
  bool returns;
  const struct weir_region *target;
  bool several_targets;
};

struct scan {
  const struct weir_regions *regions;
  struct weir_bits ahead; /* the nodes that some work-items have reached */
  struct outcome outcome;
};

static void follow_edges(struct scan *scan, const struct weir_node *node) {
  for (unsigned i = 0; i < node->successor_count; i++) {
    const struct weir_node *next = destination_of(node->successors[i]);
    const struct weir_region *target = scan->regions->of_node[next->index];
    if (!target) {
      scan->outcome.returns = true;
    } else if (target->head == next) {
      scan->outcome.several_targets |= scan->outcome.target && scan->outcome.target != target;
      scan->outcome.target = target;
    } else {
      weir_add_bit(scan->ahead, node->successors[i]->index);
    }
  }
}

/* Follows the work-items from a branch until they are together again, or have all left. */
static struct outcome follow_branch(struct weir_ir *ir, const struct weir_regions *regions,
                                    const struct weir_node *branch) {
  const weir_nodes *nodes = &regions->flow->nodes;
  struct scan scan = {regions, weir_new_bits(ir->pool, nodes->count), {0}};
  follow_edges(&scan, branch);
  foreach_bit (index, scan.ahead) {
    const struct weir_node *node = nodes->at[index];
    bool none_left = !scan.outcome.returns && !scan.outcome.target;
    if (scan.outcome.several_targets ||
        (none_left && weir_next_bit(scan.ahead, index + 1) == WEIR_NO_BIT))
      break;
    for (unsigned i = is_continue(node) ? node->loop->header->index : index; i <= index; i++)
      follow_edges(&scan, nodes->at[i]);
  }
  return scan.outcome;
}

/* Who is left together after a region that the whole group entered. */
static enum weir_active_set active_after(struct weir_ir *ir, const struct weir_regions *regions,
                                         const struct weir_region *region) {
  struct weir_region *only = NULL;
  enum weir_active_set worst = WEIR_WHOLE_GROUP;
  if (weir_has_one_target(region, &only))
    return worst;
  foreach_item (node, region->nodes) {
    if (!regions->shapes->divergence[node->index].diverges)
      continue;
    struct outcome outcome = follow_branch(ir, regions, node);
    if (outcome.several_targets)
      return WEIR_ANY_SUBSET;
    if (outcome.returns && outcome.target)
      worst = WEIR_NOT_RETURNED;
  }
  return worst;
}

/* A barrier that everyone must pass gathers the group again. */
static enum weir_active_set on_arrival(const struct weir_regions *regions,
                                       const struct weir_region *region,
                                       enum weir_active_set arriving) {
  if (region->cut != WEIR_BARRIER_CUT || !region->convergent)
    return arriving;
  if (is_full(regions->shapes, region->head))
    return WEIR_WHOLE_GROUP;
  return arriving < WEIR_NOT_RETURNED ? arriving : WEIR_NOT_RETURNED;
}

void weir_find_active_sets(struct weir_unit *unit) {
  struct weir_regions *regions = unit->regions;
  enum weir_active_set *after_region =
      weir_new(unit->ir->pool, enum weir_active_set, regions->all.count);
  foreach_item (region, regions->all)
    after_region[region->index] = active_after(unit->ir, regions, region);
  regions->all.at[0]->active = WEIR_WHOLE_GROUP;
  for (bool changed = true; changed;) {
    changed = false;
    foreach_item (region, regions->all) {
      enum weir_active_set parts = after_region[region->index];
      enum weir_active_set leaving = parts > region->active ? parts : region->active;
      region->dispatches = parts != WEIR_WHOLE_GROUP || region->active == WEIR_ANY_SUBSET;
      foreach_item (exit, region->exits) {
        if (!exit->target || on_arrival(regions, exit->target, leaving) <= exit->target->active)
          continue;
        exit->target->active = on_arrival(regions, exit->target, leaving);
        changed = true;
      }
    }
  }
}
