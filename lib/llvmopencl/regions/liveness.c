/* Liveness across regions: finds the values that live from one into another, and decides how each
 * is stored. It is kept once if it is uniform, rematerialised if the ids give it cheaply, and
 * otherwise saved for each work-item.
 *
 * The phis of a head are such values, whatever they merge: a loop's header and preheader hold a
 * different value for each work-item just as its body does. A phi shares its slot with what flows
 * into it where it can, so going round a loop copies nothing. */
#include "llvmopencl/analysis/objects.h"
#include "llvmopencl/analysis/primitives.h"
#include "llvmopencl/regions/regions.h"
#include "llvmopencl/unit/remarks.h"

#include <string.h>

enum {
  MAX_REMATERIALISATION_COST = 24,
  /* With more slots than this, unrelated values share them. */
  FEW_SLOTS = 16,
  MAX_DATA_SEARCH = 32,
};

struct finder {
  struct weir_unit *unit;
  struct weir_pool *pool;
  struct weir_regions *regions;
  struct weir_map costs;
};

static unsigned own_cost(LLVMValueRef instruction) {
  LLVMIntPredicate predicate = LLVMIntEQ;
  switch (LLVMGetInstructionOpcode(instruction)) {
  case LLVMZExt:
  case LLVMSExt:
  case LLVMTrunc:
  case LLVMFreeze:
    return 0;
  case LLVMAdd:
  case LLVMSub:
  case LLVMMul:
  case LLVMShl:
  case LLVMOr:
  case LLVMAnd:
  case LLVMICmp:
  case LLVMSelect:
  case LLVMGetElementPtr:
    return 1;
  case LLVMXor:
  case LLVMLShr:
  case LLVMAShr:
    return 2;
  default:
    return weir_division_of(instruction) || weir_is_min_or_max(instruction, &predicate)
               ? 3
               : MAX_REMATERIALISATION_COST + 1;
  }
}

/* Of computing a value from the ids and uniform values. Nothing here reads memory. */
static unsigned rematerialisation_cost(struct finder *f, LLVMValueRef value) {
  if (!LLVMIsAInstruction(value) || is_uniform(f->regions->shapes, value))
    return 0;
  unsigned *cost = weir_get(&f->costs, value);
  if (cost)
    return *cost;
  cost = weir_new(f->pool, unsigned, 1);
  *cost = own_cost(value);
  foreach_operand (i, value)
    if (*cost <= MAX_REMATERIALISATION_COST)
      *cost += rematerialisation_cost(f, operand(value, i));
  weir_put(f->pool, &f->costs, value, cost);
  return *cost;
}

/* A pointer is always made again from its object, so that every region knows the object. */
static enum weir_storage storage_of(struct finder *f, LLVMValueRef value) {
  if (weir_pointer_before(value))
    return WEIR_REMATERIALISED;
  if (is_uniform(f->regions->shapes, value))
    return WEIR_KEPT_ONCE;
  return rematerialisation_cost(f, value) <= MAX_REMATERIALISATION_COST ? WEIR_REMATERIALISED
                                                                        : WEIR_SAVED;
}

/* Only guesses about addresses rest on this, so the search may stop early. */
static bool comes_from_data(struct finder *f, LLVMValueRef value) {
  weir_values reached = {0};
  struct weir_map seen = {0};
  weir_push(f->pool, reached, value);
  foreach_item (source, reached) {
    if (seen.count == MAX_DATA_SEARCH || !LLVMIsAInstruction(source) ||
        weir_shape_of(f->regions->shapes, source).kind != WEIR_VARYING ||
        !weir_insert(f->pool, &seen, source))
      continue;
    if (weir_address(source))
      return true;
    for (unsigned i = has_opcode(source, LLVMSelect); i < weir_operand_count(source); i++)
      weir_push(f->pool, reached, operand(source, i));
  }
  return false;
}

static struct weir_carried *carry(struct finder *f, LLVMValueRef value) {
  struct weir_carried *carried = weir_get(&f->regions->carried_of_value, value);
  if (carried)
    return carried;
  carried = weir_new(f->pool, struct weir_carried, 1);
  *carried = (struct weir_carried){
      .value = value,
      .name = weir_variable_of(f->unit, value),
      .storage = storage_of(f, value),
      .live = weir_new_bits(f->pool, f->regions->all.count),
  };
  carried->is_data =
      carried->storage == WEIR_SAVED && width_of(value) > 1 && comes_from_data(f, value);
  weir_put(f->pool, &f->regions->carried_of_value, value, carried);
  weir_push(f->pool, f->regions->carried, carried);
  if (carried->storage != WEIR_REMATERIALISED && !is_head_phi(f->regions, value))
    weir_push(f->pool, region_of(f->regions, value)->defined, carried);
  return carried;
}

static void keep_alive(struct weir_carried *carried, const struct weir_region *region,
                       const struct weir_region *home) {
  if (region != home && weir_add_bit(carried->live, region->index))
    foreach_item (earlier, region->predecessors)
      keep_alive(carried, earlier, home);
}

static void need(struct finder *f, LLVMValueRef value, const struct weir_region *region) {
  if (!LLVMIsAInstruction(value) || LLVMIsAAllocaInst(value) ||
      region_of(f->regions, value) == region)
    return;
  struct weir_carried *carried = carry(f, value);
  if (carried->storage != WEIR_REMATERIALISED)
    keep_alive(carried, region, region_of(f->regions, value));
  else if (weir_add_bit(carried->live, region->index))
    foreach_operand (i, value)
      need(f, operand(value, i), region);
}

static void find_needs(struct finder *f, LLVMValueRef instruction) {
  struct weir_regions *regions = f->regions;
  const struct weir_region *region = region_of(regions, instruction);
  bool enters = is_head_phi(regions, instruction);
  if (enters)
    weir_add_bit(carry(f, instruction)->live, region->index);
  foreach_operand (i, instruction) {
    if (enters)
      region =
          region_of(regions, LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(instruction, i)));
    need(f, operand(instruction, i), region);
  }
}

/* A phi that only closes a loop which all leave together would hide what the value is. Each region
 * is brought back to LCSSA form later. */
static void drop_closing_phis(struct finder *f, const struct weir_node *node) {
  if (node->predecessors.count != 1 || is_header(node) ||
      f->regions->shapes->divergence[node->index].reconverges)
    return;
  for (LLVMValueRef phi; (phi = LLVMIsAPHINode(LLVMGetFirstInstruction(node->block)));)
    weir_replace(phi, operand(phi, 0));
}

/* Truth values take a byte each, since a vector of i1 would be packed. */
static LLVMTypeRef stored_type(struct weir_ir *ir, LLVMValueRef value) {
  LLVMTypeRef type = LLVMTypeOf(value);
  if (component_type(type) != ir->i1)
    return type;
  return type == ir->i1 ? ir->i8 : LLVMVectorType(ir->i8, components_of(type));
}

static bool try_slot(struct weir_ir *ir, struct weir_carried *carried, struct weir_slot *slot) {
  if (!carried || carried->slot || weir_next_bit(slot->live, 0) == WEIR_NO_BIT ||
      carried->storage != WEIR_SAVED || !slot->per_item ||
      slot->type != stored_type(ir, carried->value) || weir_bits_overlap(slot->live, carried->live))
    return false;
  carried->slot = slot;
  weir_add_bits(slot->live, carried->live, 0);
  return true;
}

/* Offers a slot to the values that a phi at a head joins this one with. */
static void share_through_phis(struct finder *f, const struct weir_carried *carried) {
  weir_values related = {0};
  foreach_use (use, carried->value)
    if (is_head_phi(f->regions, LLVMGetUser(use)))
      weir_push(f->pool, related, LLVMGetUser(use));
  foreach_operand (i, carried->value)
    if (is_head_phi(f->regions, carried->value))
      weir_push(f->pool, related, operand(carried->value, i));
  foreach_item (value, related) {
    struct weir_carried *other = weir_get(&f->regions->carried_of_value, value);
    if (try_slot(f->unit->ir, other, carried->slot))
      share_through_phis(f, other);
  }
}

/* A uniform value never shares: work-items that have gone another way may still need it. */
static void assign_slot(struct finder *f, struct weir_carried *carried) {
  struct weir_ir *ir = f->unit->ir;
  if (f->regions->slots.count > FEW_SLOTS)
    foreach_item (slot, f->regions->slots)
      if (try_slot(ir, carried, slot))
        break;
  if (!carried->slot) {
    carried->slot = weir_new_slot(f->unit, carried->name, stored_type(ir, carried->value),
                                  carried->storage == WEIR_SAVED);
    weir_add_bits(carried->slot->live, carried->live, 0);
    if (f->unit->verify && carried->storage == WEIR_KEPT_ONCE)
      carried->slot->own = weir_new_slot(f->unit, "own", carried->slot->type, true);
  }
  share_through_phis(f, carried);
}

void weir_find_carried(struct weir_unit *unit) {
  struct finder f = {.unit = unit, .pool = unit->ir->pool, .regions = unit->regions};
  foreach_item (region, f.regions->all)
    foreach_item (node, region->nodes)
      drop_closing_phis(&f, node);
  foreach_item (region, f.regions->all)
    foreach_item (node, region->nodes)
      foreach_instruction (instruction, node->block)
        find_needs(&f, instruction);
  /* Phis choose first, since they bear their variable's name. */
  foreach_item (carried, f.regions->carried)
    if (!carried->slot && is_head_phi(f.regions, carried->value))
      assign_slot(&f, carried);
  foreach_item (carried, f.regions->carried)
    if (!carried->slot && carried->storage != WEIR_REMATERIALISED)
      assign_slot(&f, carried);
}
