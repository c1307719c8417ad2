/* Rewrites each phi or select of pointers into one object as that object plus an offset:
 *
 *   %p = phi [%a, ...], [%p + 4, ...]     =>     %o = phi [0, ...], [%o + 4, ...];  %p = %a + %o
 *
 * Every access then shows its object, also in a region far from where the pointer was made, and
 * what crosses a barrier is an integer. */
#include "llvmopencl/analysis/objects.h"
#include "llvmopencl/prepare/prepare.h"

/* Puts `object + offset` in the place of a merge, and returns the offset with its operands 0. */
static LLVMValueRef replace_merge(struct weir_ir *ir, LLVMValueRef merge, LLVMValueRef object) {
  LLVMValueRef zero = integer(ir->i64, 0);
  LLVMValueRef offset = NULL;
  build_before(ir, merge);
  if (LLVMIsAPHINode(merge)) {
    offset = LLVMBuildPhi(ir->builder, ir->i64, weir_name(merge));
    foreach_operand (i, merge)
      weir_add_incoming(offset, zero, LLVMGetIncomingBlock(merge, i));
    build_before(ir, weir_first_non_phi(LLVMGetInstructionParent(merge)));
  } else {
    offset = weir_clone(ir, merge);
    weir_set_type(offset, ir->i64);
    LLVMSetOperand(offset, 1, zero);
    LLVMSetOperand(offset, 2, zero);
  }
  LLVMValueRef pointer = advance(ir, object, offset);
  LLVMReplaceAllUsesWith(merge, LLVMBuildPointerCast(ir->builder, pointer, LLVMTypeOf(merge), ""));
  return offset;
}

static void fill_operands(struct weir_ir *ir, LLVMValueRef merge, LLVMValueRef offset) {
  foreach_operand (i, merge) {
    if (kind_of(operand(merge, i)) != LLVMPointerTypeKind)
      continue;
    build_before(ir, LLVMIsAPHINode(merge)
                         ? LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(merge, i))
                         : offset);
    LLVMSetOperand(offset, i,
                   weir_build_offset(ir, weir_offset_of(ir, operand(merge, i)), ir->i64));
  }
}

static void rebase_in(struct weir_unit *unit, LLVMValueRef function) {
  struct weir_ir *ir = unit->ir;
  weir_values merges = {0};
  weir_values objects = {0};
  foreach_value (instruction, weir_instructions(ir, function)) {
    LLVMValueRef object =
        weir_merges_pointers(instruction) ? weir_object_of(ir, instruction) : NULL;
    /* Only an alloca of the entry block is sure to dominate the merge. */
    if (object && (!LLVMIsAAllocaInst(object) ||
                   LLVMGetInstructionParent(object) == LLVMGetEntryBasicBlock(function))) {
      weir_push(ir->pool, merges, instruction);
      weir_push(ir->pool, objects, object);
    }
  }
  weir_values offsets = {0};
  foreach_item (merge, merges)
    weir_push(ir->pool, offsets, replace_merge(ir, merge, objects.at[merge_index]));
  foreach_item (merge, merges)
    fill_operands(ir, merge, offsets.at[merge_index]);
  foreach_item (merge, merges)
    LLVMInstructionEraseFromParent(merge);
  if (merges.count)
    weir_optimise(unit, function, "adce");
}

void weir_rebase_pointers(struct weir_unit *unit) {
  foreach_value (function, weir_bodies(unit->ir, NULL))
    rebase_in(unit, function);
}
