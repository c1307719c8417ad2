/* The flow between regions: scalar code, run once for the group. */
#include "llvmopencl/workgroup/workgroup.h"

struct sequence {
  struct weir_group *group;
  struct weir_ir *ir;
  const struct weir_regions *regions;
  LLVMBasicBlockRef *starts; /* by region index */
  LLVMBasicBlockRef dispatch;
  LLVMBasicBlockRef done;
};

LLVMValueRef weir_read_uniform(struct weir_group *group, LLVMValueRef stand_in) {
  LLVMValueRef value = weir_read_variable(group->ir, weir_get(&group->values, stand_in));
  LLVMSetVolatile(value, group->slots_in_memory);
  return value;
}

static void write_uniform(struct sequence *s, const struct weir_slot *slot, LLVMValueRef value) {
  LLVMBuildStore(s->ir->builder, value, weir_get(&s->group->values, slot->address));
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
  LLVMValueRef choice =
      LLVMBuildSwitch(ir->builder, weir_read_uniform(s->group, s->regions->next->address),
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
    LLVMValueRef word = weir_read_uniform(s->group, slot->address);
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

void weir_run_regions(struct weir_group *group) {
  struct weir_ir *ir = group->ir;
  const struct weir_regions *regions = group->unit->regions;
  struct sequence s = {.group = group, .ir = ir, .regions = regions};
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
    weir_run_items(group, group->plans[region->index]);
    leave_region(&s, region);
  }
  dispatch(&s);
  build_in(ir, s.done);
}
