/* The high half of a product of 64-bit words, as random number generators and hashes take it. LLVM
 * makes a product of 128 bits of every usual spelling, and multiplies those lane by lane. Vector
 * units multiply halves of 32 bits. */
#include "llvmopencl/vectorise/widener.h"

static bool is_upper_word(LLVMValueRef value) {
  return has_opcode(value, LLVMLShr) && width_of(value) == 128 &&
         operand(value, 1) == integer(LLVMTypeOf(value), 64);
}

static bool is_word(LLVMValueRef factor) {
  if (LLVMIsAConstantInt(factor)) {
    LLVMTypeRef word = LLVMInt64TypeInContext(LLVMGetValueContext(factor));
    uint64_t low = LLVMConstIntGetZExtValue(LLVMConstTrunc(factor, word));
    return factor == LLVMConstInt(LLVMTypeOf(factor), low, false);
  }
  return (has_opcode(factor, LLVMZExt) && width_of(operand(factor, 0)) <= 64) ||
         is_upper_word(factor);
}

bool weir_is_high_product(LLVMValueRef instruction) {
  LLVMValueRef product = is_upper_word(instruction) ? operand(instruction, 0) : NULL;
  return product && has_opcode(product, LLVMMul) && is_word(operand(product, 0)) &&
         is_word(operand(product, 1));
}

static LLVMValueRef low_half(struct weir_ir *ir, LLVMValueRef words) {
  return binary(ir, LLVMAnd, words, integer(LLVMTypeOf(words), UINT32_MAX));
}

static LLVMValueRef high_half(struct weir_ir *ir, LLVMValueRef words) {
  return binary(ir, LLVMLShr, words, integer(LLVMTypeOf(words), 32));
}

/* As a shuffle, which keeps LLVM from recognising the whole. */
static LLVMValueRef hidden_high_half(struct weir_widener *w, LLVMValueRef words) {
  struct weir_ir *ir = w->ir;
  unsigned count = 2 * w->lanes;
  LLVMTypeRef halves = LLVMVectorType(ir->i32, count);
  int *picks = weir_new_picks(w, count);
  for (unsigned i = 0; i < count; i++)
    picks[i] = (int)(i % 2 ? count : i + 1);
  LLVMValueRef moved = weir_shuffle(w, LLVMBuildBitCast(ir->builder, words, halves, ""),
                                    LLVMConstNull(halves), picks, count);
  return LLVMBuildBitCast(ir->builder, moved, LLVMTypeOf(words), "");
}

static LLVMValueRef multiply_add(struct weir_ir *ir, LLVMValueRef x, LLVMValueRef y,
                                 LLVMValueRef addend) {
  return binary(ir, LLVMAdd, binary(ir, LLVMMul, x, y), addend);
}

LLVMValueRef weir_widen_high_product(struct weir_widener *w, LLVMValueRef instruction,
                                     unsigned copy) {
  struct weir_ir *ir = w->ir;
  LLVMValueRef low[2], high[2];
  for (unsigned i = 0; i < 2; i++) {
    LLVMValueRef factor = operand(operand(instruction, 0), i);
    factor = has_opcode(factor, LLVMZExt) ? operand(factor, 0) : factor;
    LLVMValueRef words = resize(ir, weir_all_lanes(w, factor, copy), weir_wide_type(w, ir->i64));
    low[i] = low_half(ir, words);
    high[i] = high_half(ir, words);
  }
  LLVMValueRef middle =
      multiply_add(ir, high[0], low[1], high_half(ir, binary(ir, LLVMMul, low[0], low[1])));
  LLVMValueRef other = multiply_add(ir, low[0], high[1], low_half(ir, middle));
  LLVMValueRef carries = binary(ir, LLVMAdd, high_half(ir, middle), hidden_high_half(w, other));
  return resize(ir, multiply_add(ir, high[0], high[1], carries),
                weir_wide_type(w, LLVMTypeOf(instruction)));
}
