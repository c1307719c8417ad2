/* Chooses the atomic sums on buffers that each thread may keep to itself for a while.
 *
 * A kernel that only adds to a table, as a histogram does, cannot tell when the sums arrive. That
 * holds if it reads no atomic's result, so that it waits for no one, and has no fence or ordered
 * atomic through which others could learn how far it has come. finish/sums.c writes the cache. It
 * is flushed when a range of groups ends, and after a region if another may touch the same memory.
 */
#include "llvmopencl/plan/plan.h"
#include "llvmopencl/unit/remarks.h"

static bool may_be_shared(LLVMValueRef pointer) {
  return space_of(pointer) == WEIR_GLOBAL_SPACE || space_of(pointer) == WEIR_GENERIC_SPACE;
}

static bool is_blind_sum(LLVMValueRef instruction) {
  return has_opcode(instruction, LLVMAtomicRMW) && !LLVMGetFirstUse(instruction) &&
         space_of(weir_address(instruction)) == WEIR_GLOBAL_SPACE &&
         (LLVMGetAtomicRMWBinOp(instruction) == LLVMAtomicRMWBinOpAdd ||
          LLVMGetAtomicRMWBinOp(instruction) == LLVMAtomicRMWBinOpSub) &&
         weir_orders_nothing(instruction);
}

/* The accesses of all regions to memory that other threads can see. */
struct traffic {
  weir_values sums, plain;
};

/* Returns false if something there could wait for another thread, or signal one. */
static bool list_traffic(struct weir_unit *unit, struct traffic *traffic) {
  foreach_value (region, weir_regions_of(unit)) {
    foreach_value (instruction, weir_instructions(unit->ir, region)) {
      LLVMValueRef address = weir_address(instruction);
      if (!weir_touches_memory(instruction) || weir_primitive_called(instruction) ||
          (address && !may_be_shared(address)))
        continue;
      if (is_blind_sum(instruction))
        weir_push(unit->ir->pool, traffic->sums, instruction);
      else if (weir_is_plain_access(instruction))
        weir_push(unit->ir->pool, traffic->plain, instruction);
      else
        return false;
    }
  }
  return true;
}

void weir_defer_sums(struct weir_unit *unit) {
  struct weir_ir *ir = unit->ir;
  struct traffic traffic = {0};
  if (!unit->optimise || unit->method != WEIR_METHOD_SIMD || !list_traffic(unit, &traffic))
    return;
  struct weir_map flushed = {0};
  foreach_item (sum, traffic.sums) {
    /* The cache holds sums of one width, and an atomic that stays has all its order. */
    if (LLVMTypeOf(sum) != LLVMTypeOf(traffic.sums.at[0]))
      return;
    foreach_item (access, traffic.plain) {
      if (weir_tags_differ(ir, sum, access))
        continue;
      if (function_of(access) == function_of(sum))
        return;
      weir_insert(ir->pool, &flushed, function_of(sum));
    }
  }
  foreach_item (sum, traffic.sums) {
    attach_empty_node(sum, WEIR_DEFERRED_MARK);
    weir_remark(unit, sum, "each thread collects its sums for %s, and adds them later",
                weir_describe_memory(ir, sum));
  }
  foreach_value (call, weir_instructions(ir, unit->kernel)) {
    if (LLVMIsACallInst(call) && weir_get(&flushed, LLVMGetCalledValue(call))) {
      build_before(ir, LLVMGetNextInstruction(call));
      weir_call_primitive(ir, WEIR_FLUSH_SUMS, NULL, 0);
    }
  }
}
