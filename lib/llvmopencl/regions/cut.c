/* Cuts the item function at its barriers, and moves each region into a function of its own. These
 * are ordinary scalar functions: the vectoriser knows nothing of barriers. */
#include "llvmopencl/analysis/objects.h"
#include "llvmopencl/regions/regions.h"

static bool is_input(const struct weir_regions *regions, LLVMValueRef value) {
  return LLVMIsAArgument(value) ||
         (LLVMIsAInstruction(value) && LLVMGetInstructionParent(value) == regions->stand_ins);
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
  const char *name = weir_format(ir->pool, "%s.region%u", unit->job->kernel, region->index);
  region->function = weir_new_function(ir, name, ir->none, region->inputs);
  /* Visible for now, so that stock passes keep it although nothing calls it. */
  LLVMSetLinkage(region->function, LLVMExternalLinkage);
  struct weir_map parameters = {0};
  foreach_item (input, region->inputs) {
    weir_put(ir->pool, &parameters, input, LLVMGetParam(region->function, input_index));
    weir_mark_object(ir, region->function, input_index,
                     LLVMIsAAllocaInst(input) ? WEIR_OWNED_OBJECT : weir_object_kind(input));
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

/* What is left of the item function holds the stand-ins, which no stock pass may remove. */
static void keep_stand_ins(struct weir_unit *unit) {
  struct weir_ir *ir = unit->ir;
  LLVMBasicBlockRef stand_ins = unit->regions->stand_ins;
  LLVMMoveBasicBlockBefore(stand_ins, LLVMGetFirstBasicBlock(unit->kernel));
  build_in(ir, stand_ins);
  LLVMBuildRetVoid(ir->builder);
  weir_add_function_attribute(ir, unit->kernel, "noinline");
  weir_add_function_attribute(ir, unit->kernel, "optnone");
}

void weir_cut_regions(struct weir_unit *unit) {
  struct weir_ir *ir = unit->ir;
  unit->regions = weir_new(ir->pool, struct weir_regions, 1);
  weir_partition(unit);
  weir_find_active_sets(unit);
  unit->regions->stand_ins = LLVMAppendBasicBlockInContext(ir->context, unit->kernel, "stand.ins");
  weir_adopt_variables(unit);
  weir_find_carried(unit);
  weir_carry_values(unit);
  weir_swap_variables(unit);
  weir_route(unit);
  foreach_item (region, unit->regions->all)
    extract(unit, region);
  keep_stand_ins(unit);
  weir_run_stock_passes(unit, "function(dce,loop-simplify,lcssa)");
}
