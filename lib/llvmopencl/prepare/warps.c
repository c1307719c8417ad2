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

bool weir_steps_warp(LLVMValueRef instruction) {
  if (LLVMIsAMemIntrinsic(instruction))
    return may_be_local(operand(instruction, 0)) ||
           (!LLVMIsAMemSetInst(instruction) && may_be_local(operand(instruction, 1)));
  LLVMValueRef address = weir_address(instruction);
  /* A global atomic is right in any order, and a lock made of one must not wait for its spinners.
   */
  return address && space_of(weir_base_of(address)) != WEIR_PRIVATE_SPACE &&
         (may_be_local(address) || (LLVMGetVolatile(instruction) && !LLVMIsAtomic(instruction)));
}

void weir_step_warps(struct weir_unit *unit) {
  struct weir_ir *ir = unit->ir;
  if (!unit->job->variant.warp)
    return;
  /* This shows where generic pointers point, and removes no access that steps a warp. */
  if (!unit->keep_variables)
    weir_run_stock_passes(unit, unit->kernel, "mem2reg");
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
