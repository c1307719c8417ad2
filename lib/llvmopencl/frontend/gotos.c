/* Numbers the labels whose address is taken, from 1, and makes a computed goto a switch:
 *
 *   %to = blockaddress(@f, %b)                %to = inttoptr 2
 *   indirectbr %to, [%a, %b]          =>      switch (ptrtoint %to), %a, [2: %b]
 *
 * Clang sends all of a function's computed gotos through one branch, which lists a label once for
 * each time that its address is taken. A label has no phi. */
#include "llvmopencl/frontend/lower.h"

static void lower_branch(struct weir_ir *ir, LLVMValueRef function, LLVMValueRef branch) {
  unsigned count = LLVMGetNumSuccessors(branch);
  build_before(ir, branch);
  LLVMValueRef choice =
      count == 0 ? LLVMBuildUnreachable(ir->builder)
                 : LLVMBuildSwitch(ir->builder,
                                   LLVMBuildPtrToInt(ir->builder, operand(branch, 0), ir->i64, ""),
                                   LLVMGetSuccessor(branch, 0), count - 1);
  struct weir_map labels = {0};
  for (unsigned i = 0; i < count; i++) {
    LLVMBasicBlockRef label = LLVMGetSuccessor(branch, i);
    if (!weir_insert(ir->pool, &labels, label))
      continue;
    LLVMValueRef number = integer(ir->i64, labels.count);
    LLVMValueRef address = LLVMBlockAddress(function, label);
    LLVMReplaceAllUsesWith(address, LLVMConstIntToPtr(number, LLVMTypeOf(address)));
    if (i > 0)
      LLVMAddCase(choice, number, label);
  }
  LLVMInstructionEraseFromParent(branch);
}

void weir_lower_computed_gotos(struct weir_ir *ir, LLVMValueRef function) {
  foreach_block (block, function)
    if (has_opcode(LLVMGetBasicBlockTerminator(block), LLVMIndirectBr))
      lower_branch(ir, function, LLVMGetBasicBlockTerminator(block));
}
