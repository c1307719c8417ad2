/* Sub-group operations. Where a vector can be exactly one sub-group they stay for the vectoriser,
 * and a sub-group barrier only keeps accesses in order. Otherwise they exchange their values
 * through private memory, between barriers of sub-group scope:
 *
 *   shuffle(v, i)   =>   slot[item] = v;  barrier;  result = slot[first + i];  barrier
 */
#include "llvmopencl/analysis/legality.h"
#include "llvmopencl/analysis/primitives.h"
#include "llvmopencl/prepare/prepare.h"
#include "llvmopencl/unit/remarks.h"

enum {
  SLOT_BYTES = 8
};

/* The index of the first node that can follow this one, or the node's own. */
static unsigned earliest_after(const struct weir_node *node) {
  for (const struct weir_loop *loop = node->loop; loop; loop = loop->parent)
    node = loop->header;
  return node->index;
}

/* Work-items that pass a barrier by, even one that never runs, go on apart. A vector
 * might then come to a later operation with only a part of its sub-group. */
static bool may_come_apart(struct weir_unit *unit, const struct weir_flow *flow,
                           weir_values operations) {
  unsigned last = 0;
  foreach_item (operation, operations)
    if (node_of(flow, operation)->index > last)
      last = node_of(flow, operation)->index;
  const struct weir_shapes *shapes =
      weir_analyse_shapes(unit->ir, flow, weir_whole_group(unit, flow));
  foreach_value (barrier, weir_calls(unit->ir, primitive_name(WEIR_BARRIER)))
    foreach_bit (waiting, shapes->divergence[node_of(flow, barrier)->index].waiting)
      if (earliest_after(flow->nodes.at[waiting]) <= last)
        return true;
  return false;
}

static bool vector_can_be_sub_group(struct weir_unit *unit, weir_values operations) {
  unsigned asked = unit->job->variant.lanes;
  /* A barrier may hold more than a sub-group, but an exchange may not. */
  foreach_item (operation, operations)
    if (widest_step(unit) != unit->sub_group_size && !calls(operation, WEIR_SUB_GROUP_BARRIER))
      return false;
  if (unit->method != WEIR_METHOD_SIMD || (asked && asked != widest_step(unit)) ||
      weir_obstacle_to_widening(unit->kernel))
    return false;
  const struct weir_flow *flow = weir_analyse_flow(unit->ir, unit->kernel);
  return !weir_find_spin(unit->ir, flow).lock && !may_come_apart(unit, flow, operations);
}

static void build_barrier(struct weir_ir *ir) {
  weir_call_primitive(ir, WEIR_SUB_GROUP_BARRIER, (LLVMValueRef[]){integer(ir->i32, 0)}, 1);
}

static LLVMValueRef within_sub_group(struct weir_unit *unit, LLVMValueRef index) {
  return binary(unit->ir, LLVMAnd, index, integer(unit->ir->i32, unit->sub_group_size - 1));
}

/* The slot of a work-item of the caller's sub-group. The axes are pinned, so WEIR_ITEM is a linear
 * local id. */
static LLVMValueRef slot_of(struct weir_unit *unit, uint64_t slots, LLVMValueRef lane) {
  struct weir_ir *ir = unit->ir;
  LLVMValueRef first = binary(ir, LLVMAnd, parameter(unit, WEIR_ITEM),
                              integer(ir->i32, -(int64_t)unit->sub_group_size));
  LLVMValueRef item = binary(ir, LLVMAdd, first, within_sub_group(unit, lane));
  LLVMValueRef offset = binary(ir, LLVMAdd, weir_scale(ir, item, SLOT_BYTES),
                               weir_scale(ir, parameter(unit, WEIR_CAPACITY), (int64_t)slots));
  return advance(ir, parameter(unit, WEIR_PRIVATE_MEMORY), resize(ir, offset, ir->i64));
}

static LLVMValueRef exchange(struct weir_unit *unit, uint64_t slots, LLVMValueRef call) {
  struct weir_ir *ir = unit->ir;
  LLVMValueRef item = parameter(unit, WEIR_ITEM);
  LLVMValueRef from = integer(ir->i32, 0);
  if (calls(call, WEIR_BALLOT)) {
    /* The votes meet in one slot, which those in another arm of a branch must not use meanwhile. */
    slots = reserve_private(unit, SLOT_BYTES, SLOT_BYTES);
    weir_store(ir, integer(ir->i32, 0), slot_of(unit, slots, from), 4);
    build_barrier(ir);
    LLVMValueRef vote = resize(ir, LLVMBuildIsNotNull(ir->builder, operand(call, 0), ""), ir->i32);
    LLVMBuildAtomicRMW(ir->builder, LLVMAtomicRMWBinOpOr, slot_of(unit, slots, from),
                       binary(ir, LLVMShl, vote, within_sub_group(unit, item)),
                       LLVMAtomicOrderingMonotonic, true);
  } else {
    weir_store(ir, operand(call, 0), slot_of(unit, slots, item), 4);
    from = operand(call, 1);
  }
  build_barrier(ir);
  LLVMValueRef result = weir_load(ir, LLVMTypeOf(call), slot_of(unit, slots, from), 4);
  build_barrier(ir);
  return result;
}

/* Work-items that skip an operation on one trip must not meet the others at it on the next, so
 * they all wait at the end of each trip. */
static void keep_trips_apart(struct weir_unit *unit, weir_values operations) {
  struct weir_flow *flow = weir_analyse_flow(unit->ir, unit->kernel);
  struct weir_map done = {0};
  foreach_item (operation, operations) {
    for (struct weir_loop *loop = node_of(flow, operation)->loop;
         loop && weir_insert(unit->ir->pool, &done, loop); loop = loop->parent) {
      foreach_item (latch, loop->continue_node->predecessors) {
        build_before(unit->ir, LLVMGetBasicBlockTerminator(latch->block));
        build_barrier(unit->ir);
      }
    }
  }
}

void weir_lower_sub_groups(struct weir_unit *unit) {
  struct weir_ir *ir = unit->ir;
  weir_values operations = {0};
  foreach_value (instruction, weir_instructions(ir, unit->kernel))
    if (is_sub_group_operation(instruction))
      weir_push(ir->pool, operations, instruction);
  if (!operations.count)
    return;
  if (vector_can_be_sub_group(unit, operations)) {
    unit->geometry.sub_group_lanes = widest_step(unit);
    weir_remark(unit, unit->kernel, "each vector is a sub-group");
    foreach_value (barrier, weir_calls(ir, primitive_name(WEIR_SUB_GROUP_BARRIER))) {
      build_before(ir, barrier);
      LLVMBuildFence(ir->builder, LLVMAtomicOrderingAcquireRelease, true, "");
      LLVMInstructionEraseFromParent(barrier);
    }
    return;
  }
  weir_remark(unit, unit->kernel, "sub-groups exchange their values through memory");
  keep_trips_apart(unit, operations);
  uint64_t slots = reserve_private(unit, SLOT_BYTES, SLOT_BYTES);
  foreach_item (operation, operations) {
    build_before(ir, operation);
    if (!calls(operation, WEIR_SUB_GROUP_BARRIER))
      weir_replace(operation, exchange(unit, slots, operation));
  }
}
