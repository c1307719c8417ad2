/* Lays out a group's private memory: the private variables, and then the slots of carried values.
 */
#include "llvmopencl/workgroup/workgroup.h"

enum {
  /* Up to this many bytes, saved values are on the stack, where they can become registers. */
  MAX_STACK_SLOT_BYTES = 2048,
  /* A work-item with more private memory than this is too large to add spare ones of. */
  MAX_PADDED_ITEM_BYTES = 1 << 16,
};

/* An odd multiple of the rounding keeps a private array's rows in different cache sets. */
static LLVMValueRef array_capacity(struct weir_group *group) {
  struct weir_ir *ir = group->ir;
  struct weir_unit *unit = group->unit;
  bool is_large = unit->private_bytes > MAX_PADDED_ITEM_BYTES;
  group->reuses_items = unit->region_count == 1 && !(is_large && unit->geometry.sub_group_lanes);
  if (group->reuses_items) {
    struct weir_plan plan = weir_plan_of(weir_regions_of(unit).at[0]);
    return integer(ir->i64, plan.lanes > 1 ? plan.lanes * plan.copies : 1);
  }
  LLVMValueRef items = product(ir, group->enqueued_size);
  if (is_large) {
    unit->code.flags |= WEIR_CODE_EXACT_ITEMS;
    return items;
  }
  LLVMValueRef rounded = binary(ir, LLVMAnd, weir_add_constant(ir, items, WEIR_ITEM_ROUNDING - 1),
                                integer(ir->i64, -WEIR_ITEM_ROUNDING));
  return binary(ir, LLVMOr, rounded, integer(ir->i64, WEIR_ITEM_ROUNDING));
}

/* The work-items that a slot on the stack must hold, or 0 if slots go in private memory. */
static uint64_t items_on_stack(struct weir_group *group, weir_values slots) {
  int64_t items = 0;
  uint64_t bytes = 0;
  foreach_item (slot, slots)
    bytes += is_saved_slot(group->ir, slot) ? size_of(group->ir, LLVMGetAllocatedType(slot)) : 0;
  bool fits = weir_is_integer(product(group->ir, group->enqueued_size), &items) &&
              bytes * (uint64_t)items <= MAX_STACK_SLOT_BYTES;
  return fits && !group->unit->dispatches ? (uint64_t)items : 0;
}

static LLVMValueRef place_slot(struct weir_group *group, LLVMValueRef slot, uint64_t on_stack,
                               LLVMValueRef capacity) {
  struct weir_ir *ir = group->ir;
  LLVMTypeRef type = LLVMGetAllocatedType(slot);
  const char *name = weir_stem(ir->pool, slot);
  LLVMValueRef address = NULL;
  if (!is_saved_slot(ir, slot)) {
    address = weir_new_variable(ir, type, name);
    LLVMSetAlignment(address, LLVMGetAlignment(slot));
    weir_move_declarations(slot, address, false);
  } else if (on_stack && group->unit->method == WEIR_METHOD_REPLICATE &&
             on_stack <= WEIR_MAX_STRAIGHT_GROUP) {
    LLVMValueRef *variables = weir_new(ir->pool, LLVMValueRef, on_stack);
    for (unsigned item = 0; item < on_stack; item++)
      variables[item] = weir_new_variable(ir, type, weir_format(ir->pool, "%s.wi%u", name, item));
    address = variables[0];
    weir_put(ir->pool, &group->variables, address, (void *)variables);
  } else if (on_stack) {
    /* A row's last vector may reach past its work-items. */
    address = weir_new_variable(ir, LLVMArrayType2(type, on_stack + WEIR_MAX_LANES), name);
    LLVMSetAlignment(address, 128);
  } else {
    uint64_t offset =
        reserve_private(group->unit, size_of(ir, type), LLVMABIAlignmentOfType(ir->layout, type));
    address = advance(ir, group->private_memory, weir_scale(ir, capacity, (int64_t)offset));
  }
  return address;
}

LLVMValueRef weir_lay_out_private_memory(struct weir_group *group) {
  struct weir_unit *unit = group->unit;
  LLVMValueRef capacity = array_capacity(group);
  weir_values slots = {0};
  foreach_instruction (slot, LLVMGetEntryBasicBlock(unit->kernel))
    if (LLVMIsAAllocaInst(slot))
      weir_push(group->ir->pool, slots, slot);
  uint64_t on_stack = items_on_stack(group, slots);
  foreach_item (slot, slots)
    weir_replace(slot, place_slot(group, slot, on_stack, capacity));
  int64_t fixed = unit->code.flags & WEIR_CODE_EXACT_ITEMS ? 0 : WEIR_ITEM_ROUNDING;
  if (!weir_is_integer(capacity, &fixed))
    unit->code.private_item_bytes = unit->private_bytes;
  unit->code.private_fixed_bytes = unit->private_bytes * (uint64_t)fixed;
  return capacity;
}
