/* Makes each region say where its work-items go next.
 *
 * If they all take one exit, the region writes that once. Otherwise each work-item notes the region
 * that it waits at, that region is marked as awaited, and it will run only those who wait there:
 *
 *   region 3:  if (at[item] != 3) return;  ...  at[item] = 5;  waiting |= bit of region 5
 *
 * A work-item that has returned waits nowhere, so it counts as arrived at every later barrier. */
#include "llvmopencl/analysis/primitives.h"
#include "llvmopencl/regions/regions.h"
#include "llvmopencl/verify/claims.h"

enum {
  WORD_BITS = 64
};

static bool is_awaited(const struct weir_region *region) {
  foreach_item (earlier, region->predecessors)
    if (earlier->dispatches)
      return true;
  return false;
}

/* A convergent barrier runs for all who are left, so it must open after every other. */
static unsigned urgency(const struct weir_region *region) {
  return region->cut + (region->cut == WEIR_BARRIER_CUT && region->convergent);
}

static void rank_regions(struct weir_unit *unit) {
  struct weir_regions *regions = unit->regions;
  for (unsigned level = WEIR_JOIN_CUT; level <= WEIR_BARRIER_CUT + 1; level++) {
    foreach_item (region, regions->all) {
      if (urgency(region) != level || !is_awaited(region))
        continue;
      region->rank = regions->by_rank.count;
      weir_push(unit->ir->pool, regions->by_rank, region);
      if (region->rank % WORD_BITS == 0)
        weir_push(unit->ir->pool, regions->waiting,
                  weir_new_slot(unit, "waiting", unit->ir->i64, false));
    }
  }
}

static bool is_masked(const struct weir_region *region) {
  return region && region->active != WEIR_WHOLE_GROUP;
}

static void route_exit(struct weir_unit *unit, const struct weir_slot *at,
                       const struct weir_region *region, const struct weir_exit *exit) {
  struct weir_ir *ir = unit->ir;
  struct weir_regions *regions = unit->regions;
  struct weir_region *only = NULL;
  LLVMValueRef target = integer(ir->i32, exit->target ? (int)exit->target->index : WEIR_RETURNED);
  build_before(ir, LLVMGetBasicBlockTerminator(exit->block));
  /* Those that go on together need no new note: theirs says that they have not returned. */
  bool is_news = exit->target && is_masked(exit->target) &&
                 (!is_masked(region) || exit->target->active == WEIR_ANY_SUBSET);
  if (at && (region->dispatches || is_news || unit->verify))
    weir_write_slot(unit, at, target);
  if (region->dispatches && !exit->target) {
    weir_write_slot(unit, regions->anyone_returned, integer(ir->i8, 1));
  } else if (region->dispatches) {
    const struct weir_slot *word = regions->waiting.at[exit->target->rank / WORD_BITS];
    LLVMValueRef bit = LLVMConstInt(ir->i64, UINT64_C(1) << exit->target->rank % WORD_BITS, false);
    weir_write_slot(unit, word, binary(ir, LLVMOr, weir_read_slot(unit, word), bit));
  } else if (!weir_has_one_target(region, &only)) {
    weir_write_slot(unit, regions->next, target);
  }
}

static bool is_per_item(const struct weir_unit *unit, LLVMBasicBlockRef block) {
  foreach_instruction (instruction, block) {
    bool keeps_uniform =
        LLVMIsAStoreInst(instruction) && LLVMIsAAllocaInst(weir_address(instruction));
    if (weir_has_side_effects(instruction) && !keeps_uniform)
      return true;
    foreach_operand (i, instruction)
      for (unsigned id = 0; id < WEIR_ID_COUNT; id++)
        if (operand(instruction, i) == parameter(unit, id))
          return true;
  }
  return false;
}

/* A region runs only if someone waits at it, so one that computes uniform values needs no mask. */
static bool needs_mask(const struct weir_unit *unit, const struct weir_region *region) {
  bool per_item = unit->keep_variables;
  foreach_item (node, region->nodes)
    per_item |= is_per_item(unit, node->block);
  foreach_item (exit, region->exits)
    per_item |= is_per_item(unit, exit->block);
  return per_item && is_masked(region);
}

/* Puts the test in a new first node, and returns from another. */
static void admit_only_waiting(struct weir_unit *unit, const struct weir_slot *at,
                               struct weir_region *region) {
  struct weir_ir *ir = unit->ir;
  struct weir_node *added = weir_new(ir->pool, struct weir_node, 2);
  build_before(ir, LLVMGetFirstInstruction(region->head->block));
  added[0].block = weir_new_block(ir, "admit");
  added[1].block = weir_new_block(ir, "elsewhere");
  build_in(ir, added[0].block);
  LLVMValueRef waits_at = weir_read_slot(unit, at);
  LLVMValueRef here = NULL;
  if (region->active == WEIR_ANY_SUBSET) {
    here = compare(ir, LLVMIntEQ, waits_at, integer(ir->i32, region->index));
  } else {
    LLVMValueRef arguments[] = {unit->regions->anyone_returned->on_entry,
                                compare(ir, LLVMIntNE, waits_at, integer(ir->i32, WEIR_RETURNED))};
    here = weir_call_pure(ir, primitive_name(WEIR_PRESENT), ir->i1, arguments, 2);
  }
  LLVMBuildCondBr(ir->builder, here, region->head->block, added[1].block);
  build_in(ir, added[1].block);
  LLVMBuildRetVoid(ir->builder);
  region->head = &added[0];
  weir_push(ir->pool, region->nodes, &added[0]);
  weir_push(ir->pool, region->nodes, &added[1]);
}

static void claim_arrival(struct weir_unit *unit, const struct weir_slot *at,
                          const struct weir_region *region) {
  LLVMBasicBlockRef head = region->head->block;
  build_before(unit->ir, LLVMGetFirstInstruction(head));
  weir_claim_equal(unit, weir_read_slot(unit, at), integer(unit->ir->i32, region->index),
                   weir_claim_text(unit, LLVMGetBasicBlockTerminator(head),
                                   "is not uniform, but the group goes on together"));
}

void weir_route(struct weir_unit *unit) {
  struct weir_regions *regions = unit->regions;
  const struct weir_slot *at = NULL;
  foreach_item (region, regions->all)
    if (!at && (is_masked(region) || (unit->verify && region->index)))
      at = weir_new_slot(unit, "at", unit->ir->i32, true);
  regions->next = weir_new_slot(unit, "next", unit->ir->i32, false);
  regions->anyone_returned = weir_new_slot(unit, "anyone.returned", unit->ir->i8, false);
  rank_regions(unit);
  foreach_item (region, regions->all) {
    foreach_item (exit, region->exits)
      route_exit(unit, at, region, exit);
    if (unit->verify && region->index)
      claim_arrival(unit, at, region);
    region->is_masked = needs_mask(unit, region);
    if (region->is_masked)
      admit_only_waiting(unit, at, region);
  }
}
