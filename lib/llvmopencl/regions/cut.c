/* Cuts the item function at its barriers, and moves each region into a function of its own. These
 * are ordinary scalar functions: the vectoriser knows nothing of barriers. */
#include "llvmopencl/analysis/objects.h"
#include "llvmopencl/analysis/poison.h"
#include "llvmopencl/prepare/prepare.h"
#include "llvmopencl/regions/regions.h"
#include "llvmopencl/unit/remarks.h"

static bool is_input(const struct weir_regions *regions, LLVMValueRef value) {
  return LLVMIsAArgument(value) ||
         (LLVMIsAInstruction(value) && LLVMGetInstructionParent(value) == regions->slot_block);
}

static weir_values blocks_of(struct weir_ir *ir, const struct weir_region *region) {
  weir_values blocks = {0};
  weir_push(ir->pool, blocks, LLVMBasicBlockAsValue(region->head->block));
  foreach_item (node, region->nodes)
    if (node != region->head)
      weir_push(ir->pool, blocks, LLVMBasicBlockAsValue(node->block));
  foreach_item (exit, region->exits)
    if (exit->target)
      weir_push(ir->pool, blocks, LLVMBasicBlockAsValue(exit->block));
  return blocks;
}

static void find_inputs(struct weir_unit *unit, struct weir_region *region, weir_values blocks) {
  struct weir_pool *pool = unit->ir->pool;
  struct weir_map seen = {0};
  for (unsigned id = 0; id < WEIR_ID_COUNT; id++) {
    weir_insert(pool, &seen, parameter(unit, id));
    weir_push(pool, region->inputs, parameter(unit, id));
  }
  foreach_item (block, blocks)
    foreach_instruction (instruction, LLVMValueAsBasicBlock(block))
      foreach_operand (i, instruction)
        if (is_input(unit->regions, operand(instruction, i)) &&
            weir_insert(pool, &seen, operand(instruction, i)))
          weir_push(pool, region->inputs, operand(instruction, i));
}

static void extract(struct weir_unit *unit, struct weir_region *region) {
  struct weir_ir *ir = unit->ir;
  weir_values blocks = blocks_of(ir, region);
  find_inputs(unit, region, blocks);
  const char *name = weir_format(ir->pool, "%s.region%u", unit->name, region->index);
  region->function = weir_new_function(ir, name, ir->none, region->inputs);
  /* Visible for now, so that stock passes keep it although nothing calls it. */
  LLVMSetLinkage(region->function, LLVMExternalLinkage);
  weir_mark_number(region->function, WEIR_REGION_MARK, region->index);
  struct weir_map parameters = {0};
  foreach_item (input, region->inputs) {
    LLVMValueRef own = LLVMGetParam(region->function, input_index);
    weir_put(ir->pool, &parameters, input, own);
    if (LLVMIsAArgument(input))
      weir_copy_marks(own, input);
    if (LLVMIsAAllocaInst(input)) {
      weir_mark_object(own, WEIR_OWNED_OBJECT);
      weir_mark(own, is_saved_slot(ir, input) ? WEIR_SAVED_MARK : WEIR_UNIFORM_MARK, "");
    }
  }
  foreach_item (value, blocks) {
    LLVMBasicBlockRef block = LLVMValueAsBasicBlock(value);
    LLVMRemoveBasicBlockFromParent(block);
    LLVMAppendExistingBasicBlock(region->function, block);
    foreach_instruction (instruction, block) {
      weir_drop_debug_records(instruction);
      foreach_operand (i, instruction)
        if (weir_get(&parameters, operand(instruction, i)))
          LLVMSetOperand(instruction, i, weir_get(&parameters, operand(instruction, i)));
    }
  }
}

/* A variable that was never set could differ among work-items, and raise a false alarm. */
static void zero_unset_values(struct weir_unit *unit) {
  foreach_value (user, weir_instructions(unit->ir, unit->kernel))
    foreach_operand (i, user)
      if (LLVMIsUndef(operand(user, i)) && !LLVMIsAShuffleVectorInst(user))
        LLVMSetOperand(user, i, LLVMConstNull(LLVMTypeOf(operand(user, i))));
}

void weir_cut_regions(struct weir_unit *unit) {
  struct weir_ir *ir = unit->ir;
  if (unit->verify)
    zero_unset_values(unit);
  unit->regions = weir_new(ir->pool, struct weir_regions, 1);
  weir_partition(unit);
  weir_find_active_sets(unit);
  weir_drop_shared_poison(ir, unit->regions->shapes);
  unit->regions->slot_block = LLVMAppendBasicBlockInContext(ir->context, unit->kernel, "slots");
  weir_adopt_variables(unit);
  weir_find_carried(unit);
  weir_carry_values(unit);
  weir_swap_variables(unit);
  weir_route(unit);
  foreach_item (region, unit->regions->all)
    extract(unit, region);
  weir_sequence_regions(unit);
  unit->region_count = unit->regions->all.count;
  unit->dispatches = unit->regions->waiting.count;
  foreach_item (region, unit->regions->all) {
    weir_optimise(unit, region->function, "dce");
    if (wants_remarks(unit))
      weir_describe_region(unit, region);
  }
  unit->regions = NULL;
}
