/* Moves carried values through their slots, so that no region uses another's SSA values.
 *
 * A region reads a slot where it needs the value, and writes slots only as it exits, after all its
 * reads. So phis that swap their values need no care. A uniform value is an input, read before the
 * first work-item runs, so a loop's `i++` happens once however many vectors compute it. */
#include "llvmopencl/analysis/objects.h"
#include "llvmopencl/regions/regions.h"
#include "llvmopencl/verify/claims.h"

#include <limits.h>

/* A carried value as it is available from one node on. */
struct copy {
  const struct weir_node *node;
  LLVMValueRef value;
  struct copy *next;
};

struct carrier {
  struct weir_unit *unit;
  struct weir_regions *regions;
  const struct weir_region *region;
  struct weir_map copies;
};

struct weir_slot *weir_new_slot(struct weir_unit *unit, const char *name, LLVMTypeRef type,
                                bool per_item) {
  struct weir_ir *ir = unit->ir;
  struct weir_regions *regions = unit->regions;
  struct weir_slot *slot = weir_new(ir->pool, struct weir_slot, 1);
  *slot = (struct weir_slot){.name = *name ? name : "value", .type = type, .per_item = per_item};
  slot->live = weir_new_bits(ir->pool, regions->all.count);
  build_in(ir, regions->slot_block);
  slot->address = LLVMBuildAlloca(ir->builder, type, weir_format(ir->pool, "%s.slot", slot->name));
  if (per_item)
    attach_empty_node(slot->address, WEIR_SAVED_MARK);
  else
    slot->on_entry = LLVMBuildLoad2(ir->builder, type, slot->address, slot->name);
  weir_push(ir->pool, regions->slots, slot);
  return slot;
}

LLVMValueRef weir_element_of(struct weir_unit *unit, const struct weir_slot *slot) {
  if (!slot->per_item)
    return slot->address;
  LLVMValueRef item = resize(unit->ir, parameter(unit, WEIR_ITEM), unit->ir->i64);
  return LLVMBuildGEP2(unit->ir->builder, slot->type, slot->address, &item, 1, "");
}

static LLVMValueRef tagged(struct weir_ir *ir, const struct weir_slot *slot, LLVMValueRef access) {
  weir_tag_access(ir, access, "carried", weir_name(slot->address));
  return access;
}

LLVMValueRef weir_read_slot(struct weir_unit *unit, const struct weir_slot *slot) {
  return tagged(
      unit->ir, slot,
      LLVMBuildLoad2(unit->ir->builder, slot->type, weir_element_of(unit, slot), slot->name));
}

void weir_write_slot(struct weir_unit *unit, const struct weir_slot *slot, LLVMValueRef value) {
  value = LLVMBuildZExtOrBitCast(unit->ir->builder, value, slot->type, "");
  if (slot->own) {
    value = LLVMBuildFreeze(unit->ir->builder, value, "");
    weir_write_slot(unit, slot->own, value);
  }
  tagged(unit->ir, slot, LLVMBuildStore(unit->ir->builder, value, weir_element_of(unit, slot)));
}

/* The value, if it comes into the region from outside. */
static const struct weir_carried *incoming(const struct carrier *c, LLVMValueRef value) {
  const struct weir_carried *carried = weir_get(&c->regions->carried_of_value, value);
  return carried && weir_has_bit(carried->live, c->region->index) ? carried : NULL;
}

/* Makes a value available at the builder's position, which lies in `node`. */
static LLVMValueRef fetch(struct carrier *c, LLVMValueRef value, const struct weir_node *node) {
  struct weir_ir *ir = c->unit->ir;
  const struct weir_carried *carried = incoming(c, value);
  if (!carried)
    return value;
  struct copy *copy = weir_get(&c->copies, value);
  for (const struct copy *known = copy; known; known = known->next)
    if (weir_dominates(known->node, node))
      return known->value;
  LLVMValueRef made = NULL;
  if (carried->storage == WEIR_REMATERIALISED) {
    LLVMValueRef *operands = weir_new(ir->pool, LLVMValueRef, weir_operand_count(value));
    foreach_operand (i, value)
      operands[i] = fetch(c, operand(value, i), node);
    made = weir_clone_with(ir, value, operands);
  } else {
    made =
        carried->slot->per_item ? weir_read_slot(c->unit, carried->slot) : carried->slot->on_entry;
    if (carried->is_data)
      attach_empty_node(made, WEIR_DATA_MARK);
    if (carried->slot->own)
      weir_claim_equal(c->unit, weir_read_slot(c->unit, carried->slot->own), made,
                       weir_claim_text(c->unit, value, "is not uniform, but is kept once"));
    made = LLVMBuildTruncOrBitCast(ir->builder, made, LLVMTypeOf(value), "");
  }
  struct copy *added = weir_new(ir->pool, struct copy, 1);
  *added = (struct copy){node, made, copy};
  weir_put(ir->pool, &c->copies, value, added);
  return made;
}

/* The operands are changed only later, since rematerialising needs them as they are. */
struct rewrite {
  LLVMValueRef user;
  unsigned index;
  LLVMValueRef value;
};

typedef WEIR_LIST(struct rewrite) rewrites;

static void fetch_operand(struct carrier *c, LLVMValueRef user, unsigned index, rewrites *pending) {
  LLVMValueRef position = user;
  if (LLVMIsAPHINode(user))
    position = LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(user, index));
  const struct weir_node *node = node_of(c->regions->flow, position);
  while (node->loop && node->loop->header->index > c->region->head->index) {
    node = node->loop->header->dominator;
    position = LLVMGetBasicBlockTerminator(node->block);
  }
  build_before(c->unit->ir, position);
  LLVMValueRef value = fetch(c, operand(user, index), node);
  weir_push(c->unit->ir->pool, *pending, ((struct rewrite){user, index, value}));
}

static void fetch_operands(struct carrier *c, rewrites *pending) {
  foreach_item (node, c->region->nodes)
    foreach_instruction (instruction, node->block)
      foreach_operand (i, instruction)
        if (incoming(c, operand(instruction, i)) && !is_head_phi(c->regions, instruction))
          fetch_operand(c, instruction, i, pending);
}

static void write_at_exit(struct carrier *c, struct weir_exit *exit) {
  struct weir_ir *ir = c->unit->ir;
  struct weir_node *node = weir_new(ir->pool, struct weir_node, 1);
  *node = (struct weir_node){.index = UINT_MAX, .dominator = exit->from};
  build_before(ir, LLVMGetBasicBlockTerminator(exit->from->block));
  exit->block = weir_new_block(ir, weir_format(ir->pool, "to.region%u.", exit->target->index));
  build_in(ir, exit->block);
  WEIR_LIST(const struct weir_slot *) slots = {0};
  weir_values values = {0};
  foreach_phi (phi, exit->target->head->block) {
    const struct weir_carried *carried = weir_get(&c->regions->carried_of_value, phi);
    LLVMValueRef value = weir_incoming(phi, exit->from->block);
    if (LLVMIsUndef(value) || (incoming(c, value) && incoming(c, value)->slot == carried->slot))
      continue;
    weir_push(ir->pool, slots, carried->slot);
    weir_push(ir->pool, values, fetch(c, value, node));
  }
  foreach_item (slot, slots)
    weir_write_slot(c->unit, slot, values.at[slot_index]);
  foreach_item (carried, c->region->defined)
    if (weir_has_bit(carried->live, exit->target->index))
      weir_write_slot(c->unit, carried->slot, carried->value);
  LLVMBuildRetVoid(ir->builder);
}

static void redirect(const struct weir_exit *exit) {
  if (exit->target)
    LLVMSetSuccessor(LLVMGetBasicBlockTerminator(exit->from->block), exit->successor, exit->block);
}

static void clear_head(const struct weir_region *region) {
  LLVMValueRef first = NULL;
  while (LLVMIsAPHINode(first = LLVMGetFirstInstruction(region->head->block)))
    weir_replace(first, LLVMGetPoison(LLVMTypeOf(first)));
  if (primitive_row(first)->cut != WEIR_NO_CUT)
    LLVMInstructionEraseFromParent(first);
}

void weir_carry_values(struct weir_unit *unit) {
  rewrites pending = {0};
  foreach_item (region, unit->regions->all) {
    struct carrier c = {.unit = unit, .regions = unit->regions, .region = region};
    fetch_operands(&c, &pending);
    foreach_item (exit, region->exits) {
      exit->block = exit->from->block;
      if (exit->target)
        write_at_exit(&c, exit);
    }
  }
  foreach_item (rewrite, pending)
    LLVMSetOperand(rewrite.user, rewrite.index, rewrite.value);
  foreach_item (region, unit->regions->all) {
    foreach_item (exit, region->exits)
      redirect(exit);
    clear_head(region);
  }
}
