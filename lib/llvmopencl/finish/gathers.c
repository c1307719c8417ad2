/* Instruction selection sees one block at a time. It takes a gather's indices as 32 bits only if
 * their widening stands in the same block, and otherwise makes two gathers of half the lanes each.
 * So what LLVM has hoisted is written again beside each gather and scatter. */
#include "llvmopencl/finish/finish.h"

static void sink_address(struct weir_ir *ir, LLVMValueRef call, unsigned index) {
  LLVMValueRef address = operand(call, index);
  if (!has_opcode(address, LLVMGetElementPtr) || weir_operand_count(address) != 2)
    return;
  LLVMValueRef widening = operand(address, 1);
  if (!LLVMIsACastInst(widening) ||
      LLVMGetInstructionParent(widening) == LLVMGetInstructionParent(call))
    return;
  build_before(ir, call);
  LLVMValueRef operands[] = {operand(address, 0), weir_clone(ir, widening)};
  LLVMSetOperand(call, index, weir_clone_with(ir, address, operands));
}

void weir_sink_gather_addresses(struct weir_unit *unit) {
  foreach_value (function, weir_bodies(unit->ir, NULL)) {
    foreach_value (call, weir_instructions(unit->ir, function)) {
      if (weir_calls_family(call, "llvm.masked.gather."))
        sink_address(unit->ir, call, 0);
      else if (weir_calls_family(call, "llvm.masked.scatter."))
        sink_address(unit->ir, call, 1);
    }
  }
}
