/* Keeps each warp in step, for code that counts on a GPU's doing so. A barrier of sub-group scope
 * goes before each access that a neighbour could observe, but for a load that follows a load:
 *
 *   s[l] += s[l + 16];   =>   barrier;  a = s[l];  b = s[l + 16];  barrier;  s[l] = a + b;
 *
 * The pass "sub-groups" then makes a vector of each warp, or cuts the kernel there. */
#include "llvmopencl/prepare/prepare.h"

static bool may_be_local(LLVMValueRef pointer) {
  unsigned space = space_of(weir_base_of(pointer));
  return space == WEIR_LOCAL_SPACE || space == WEIR_GENERIC_SPACE;
}

/* Of one end of a memcpy, a memmove or a memset. */
static bool is_observable(LLVMValueRef call, unsigned end) {
  LLVMValueRef pointer = operand(call, end);
  return may_be_local(pointer) ||
         (!LLVMIsNull(operand(call, 3)) && space_of(weir_base_of(pointer)) != WEIR_PRIVATE_SPACE);
}

bool weir_steps_warp(LLVMValueRef instruction) {
  if (LLVMIsAMemIntrinsic(instruction))
    return is_observable(instruction, 0) ||
           (!LLVMIsAMemSetInst(instruction) && is_observable(instruction, 1));
  LLVMValueRef address = weir_address(instruction);
  /* A global atomic is right in any order. */
  return address && space_of(weir_base_of(address)) != WEIR_PRIVATE_SPACE &&
         (may_be_local(address) || (LLVMGetVolatile(instruction) && !LLVMIsAtomic(instruction)));
}

/* A warp reads all its structs before it writes any, so a copy goes by way of a variable. */
static void split_copy(struct weir_unit *unit, LLVMValueRef copy) {
  struct weir_ir *ir = unit->ir;
  int64_t bytes = 0;
  if (!LLVMIsAMemIntrinsic(copy) || LLVMIsAMemSetInst(copy) || !is_observable(copy, 0) ||
      !is_observable(copy, 1) || !weir_is_integer(operand(copy, 2), &bytes))
    return;
  build_before(ir, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(unit->kernel)));
  LLVMValueRef held = LLVMBuildAlloca(ir->builder, LLVMArrayType2(ir->i8, bytes), "");
  build_before(ir, copy);
  LLVMValueRef read = LLVMBuildMemCpy(ir->builder, held, 1, operand(copy, 1), 1, operand(copy, 2));
  LLVMValueRef write = LLVMBuildMemCpy(ir->builder, operand(copy, 0), 1, held, 1, operand(copy, 2));
  LLVMSetOperand(read, 3, operand(copy, 3));
  LLVMSetOperand(write, 3, operand(copy, 3));
  LLVMInstructionEraseFromParent(copy);
}

void weir_step_warps(struct weir_unit *unit) {
  struct weir_ir *ir = unit->ir;
  if (!unit->job->variant.warp)
    return;
  /* This shows where generic pointers point, and removes no access that steps a warp. */
  if (!unit->keep_variables)
    weir_run_stock_passes(unit, unit->kernel, "mem2reg");
  foreach_value (instruction, weir_instructions(ir, unit->kernel))
    split_copy(unit, instruction);
  foreach_block (block, unit->kernel) {
    bool follows_load = false;
    foreach_instruction (instruction, block) {
      if (!weir_steps_warp(instruction))
        continue;
      build_before(ir, instruction);
      if (!follows_load || !LLVMIsALoadInst(instruction))
        weir_call_primitive(ir, WEIR_SUB_GROUP_BARRIER, (LLVMValueRef[]){integer(ir->i32, 0)}, 1);
      follows_load = LLVMIsALoadInst(instruction);
    }
  }
}
