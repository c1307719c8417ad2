/* Makes the kernel's function the flow between regions: scalar code, run once for the group. A call
 * of a region there stands for running it for every work-item, and an alloca marked as saved for an
 * array with an element for each. So no stock pass may touch it before "replicate". */
#include "llvmopencl/regions/regions.h"

enum {
  MAX_DISPATCHED_SLOTS = 32
};

struct sequence {
  struct weir_ir *ir;
  const struct weir_regions *regions;
  LLVMBasicBlockRef *starts; /* by region index */
  LLVMBasicBlockRef dispatch;
  LLVMBasicBlockRef done;
  /* Uniform slots are too many to be in registers round the dispatcher. */
  bool slots_in_memory;
};

static LLVMValueRef read_uniform(struct sequence *s, LLVMValueRef address) {
  LLVMValueRef value = weir_read_variable(s->ir, address);
  LLVMSetVolatile(value, s->slots_in_memory);
  return value;
}

static void write_uniform(struct sequence *s, const struct weir_slot *slot, LLVMValueRef value) {
  LLVMBuildStore(s->ir->builder, value, slot->address);
}

static LLVMBasicBlockRef start_of(const struct sequence *s, const struct weir_region *region) {
  return region ? s->starts[region->index] : s->done;
}

static void leave_region(struct sequence *s, const struct weir_region *region) {
  struct weir_ir *ir = s->ir;
  struct weir_region *only = NULL;
  if (region->dispatches) {
    LLVMBuildBr(ir->builder, s->dispatch);
    return;
  }
  if (weir_has_one_target(region, &only)) {
    LLVMBuildBr(ir->builder, start_of(s, only));
    return;
  }
  LLVMValueRef choice = LLVMBuildSwitch(ir->builder, read_uniform(s, s->regions->next->address),
                                        start_of(s, only), region->exits.count);
  struct weir_map seen = {0};
  weir_insert(ir->pool, &seen, start_of(s, only));
  foreach_item (exit, region->exits)
    if (weir_insert(ir->pool, &seen, start_of(s, exit->target)))
      LLVMAddCase(choice, integer(ir->i32, exit->target ? (int)exit->target->index : WEIR_RETURNED),
                  start_of(s, exit->target));
}

/* Goes to the awaited region of lowest rank. If there is none, everyone has returned. */
static void dispatch(struct sequence *s) {
  struct weir_ir *ir = s->ir;
  build_in(ir, s->dispatch);
  foreach_item (slot, s->regions->waiting) {
    LLVMValueRef word = read_uniform(s, slot->address);
    LLVMBasicBlockRef none = weir_new_block(ir, "dispatch");
    LLVMBasicBlockRef some = weir_new_block(ir, "awaited");
    LLVMBuildCondBr(ir->builder, LLVMBuildIsNull(ir->builder, word, ""), none, some);
    build_in(ir, some);
    write_uniform(s, slot, binary(ir, LLVMAnd, word, weir_add_constant(ir, word, -1)));
    LLVMValueRef bit = weir_call_intrinsic(ir, "llvm.cttz", ir->i64,
                                           (LLVMValueRef[]){word, integer(ir->i1, 1)}, 2);
    unsigned first = 64 * slot_index;
    LLVMValueRef choice =
        LLVMBuildSwitch(ir->builder, bit, start_of(s, s->regions->by_rank.at[first]), 64);
    for (unsigned i = 1; i < 64 && first + i < s->regions->by_rank.count; i++)
      LLVMAddCase(choice, integer(ir->i64, i), start_of(s, s->regions->by_rank.at[first + i]));
    build_in(ir, none);
  }
  LLVMBuildBr(ir->builder, s->done);
}

static void call_region(struct sequence *s, const struct weir_region *region) {
  LLVMValueRef *arguments = weir_new(s->ir->pool, LLVMValueRef, region->inputs.count);
  foreach_item (input, region->inputs)
    arguments[input_index] = LLVMIsALoadInst(input) ? read_uniform(s, operand(input, 0)) : input;
  weir_call(s->ir, region->function, arguments);
}

void weir_sequence_regions(struct weir_unit *unit) {
  struct weir_ir *ir = unit->ir;
  const struct weir_regions *regions = unit->regions;
  struct sequence s = {.ir = ir, .regions = regions};
  unsigned uniform_slots = 0;
  foreach_item (slot, regions->slots)
    uniform_slots += !slot->per_item;
  s.slots_in_memory = regions->waiting.count && uniform_slots > MAX_DISPATCHED_SLOTS;
  LLVMMoveBasicBlockBefore(regions->slot_block, LLVMGetFirstBasicBlock(unit->kernel));
  build_in(ir, regions->slot_block);
  LLVMSetCurrentDebugLocation2(ir->builder, NULL);
  s.done = weir_new_block(ir, "group.done");
  s.dispatch = weir_new_block(ir, "dispatch");
  s.starts = weir_new(ir->pool, LLVMBasicBlockRef, regions->all.count);
  for (unsigned i = regions->all.count; i-- > 0;)
    s.starts[i] = weir_new_block(ir, weir_format(ir->pool, "region%u", i));
  foreach_item (slot, regions->waiting)
    write_uniform(&s, slot, integer(ir->i64, 0));
  write_uniform(&s, regions->anyone_returned, integer(ir->i8, 0));
  LLVMBuildBr(ir->builder, s.starts[0]);
  foreach_item (region, regions->all) {
    build_in(ir, s.starts[region->index]);
    call_region(&s, region);
    leave_region(&s, region);
  }
  dispatch(&s);
  build_in(ir, s.done);
  LLVMBuildRetVoid(ir->builder);
  weir_run_stock_passes(unit, unit->kernel, "unreachableblockelim");
  foreach_item (slot, regions->slots)
    if (slot->on_entry)
      LLVMInstructionEraseFromParent(slot->on_entry);
}
