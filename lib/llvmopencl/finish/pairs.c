/* Where a gather goes lane by lane, its offsets must get from a vector to the integer registers.
 * That path is narrow, and takes 64 bits as quickly as 32. So neighbouring lanes go together:
 *
 *   a = zext v[0];  b = zext v[1]    =>    p = v as <n x i64> [0];  a = p & 0xffffffff;  b = p >>
 * 32
 */
#include "llvmopencl/finish/finish.h"

/* The extraction of a fixed lane that this instruction widens to 64 bits, or NULL. */
static LLVMValueRef widened_lane(LLVMValueRef instruction, int64_t *lane) {
  if (!has_opcode(instruction, LLVMZExt) || width_of(instruction) != 64)
    return NULL;
  LLVMValueRef word = operand(instruction, 0);
  return LLVMIsAExtractElementInst(word) && width_of(word) == 32 &&
                 components_of(LLVMTypeOf(operand(word, 0))) % 4 == 0 &&
                 weir_is_integer(operand(word, 1), lane)
             ? word
             : NULL;
}

/* A poisoned lane must not spoil its neighbour. */
static void extract_together(struct weir_ir *ir, LLVMValueRef low, LLVMValueRef high,
                             int64_t lane) {
  LLVMValueRef words = operand(operand(low, 0), 0);
  LLVMTypeRef type = LLVMVectorType(ir->i64, components_of(LLVMTypeOf(words)) / 2);
  build_before(ir, low);
  LLVMValueRef pairs =
      LLVMBuildBitCast(ir->builder, LLVMBuildFreeze(ir->builder, words, ""), type, "");
  LLVMValueRef pair = LLVMBuildExtractElement(ir->builder, pairs, integer(ir->i32, lane / 2), "");
  LLVMReplaceAllUsesWith(low, binary(ir, LLVMAnd, pair, integer(ir->i64, UINT32_MAX)));
  LLVMReplaceAllUsesWith(high, binary(ir, LLVMLShr, pair, integer(ir->i64, 32)));
}

static void pair_in(struct weir_ir *ir, LLVMBasicBlockRef block) {
  LLVMValueRef low = NULL;
  int64_t low_lane = 0;
  foreach_instruction (instruction, block) {
    int64_t lane = 0;
    LLVMValueRef word = widened_lane(instruction, &lane);
    if (!word)
      continue;
    if (low && lane == low_lane + 1 && operand(word, 0) == operand(operand(low, 0), 0))
      extract_together(ir, low, instruction, low_lane);
    low = lane % 2 ? NULL : instruction;
    low_lane = lane;
  }
}

void weir_pair_extractions(struct weir_unit *unit) {
  foreach_value (function, weir_bodies(unit->ir, NULL))
    foreach_block (block, function)
      if (unit->optimise)
        pair_in(unit->ir, block);
}
