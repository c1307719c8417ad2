/* Joins the words of a pixel into one access. The library moves them one by one, which suits the
 * vectoriser, but would cost four checks and four shadow cells for each pixel.
 *
 *   %r = load i32, ptr %p                 %pixel = load <2 x i32>, ptr %p
 *   %q = getelementptr i8, ptr %p, 4  =>  %r = extractelement %pixel, 0
 *   %g = load i32, ptr %q                 %g = extractelement %pixel, 1 */
#include "llvmopencl/check/checker.h"

enum {
  MAX_WORDS = 4,
  WORD_BYTES = 4
};

static bool moves_word(struct weir_ir *ir, LLVMValueRef access) {
  return weir_is_plain_access(access) && weir_accessed_type(access) == ir->i32;
}

/* The address of the pixels is the only pointer that the library reads from a descriptor. */
static bool starts_pixel(struct weir_ir *ir, LLVMValueRef access) {
  if (!moves_word(ir, access))
    return false;
  LLVMValueRef base = weir_base_of(weir_address(access));
  return LLVMIsALoadInst(base) && note_on(base, WEIR_BUILTIN_NOTE);
}

static bool is_at(struct weir_ir *ir, LLVMValueRef pointer, LLVMValueRef start, int64_t bytes) {
  int64_t offset = 0;
  return has_opcode(pointer, LLVMGetElementPtr) && LLVMGetGEPSourceElementType(pointer) == ir->i8 &&
         operand(pointer, 0) == start && weir_is_integer(operand(pointer, 1), &offset) &&
         offset == bytes;
}

/* Adds to words[0] those that follow it with no other access between, and counts them. */
static unsigned find_words(struct weir_ir *ir, LLVMValueRef words[MAX_WORDS]) {
  unsigned count = 1;
  for (LLVMValueRef next = LLVMGetNextInstruction(words[0]); next && count < MAX_WORDS;
       next = LLVMGetNextInstruction(next)) {
    if (!weir_address(next) && !LLVMIsACallInst(next))
      continue;
    if (!has_opcode(next, LLVMGetInstructionOpcode(words[0])) || !moves_word(ir, next) ||
        !is_at(ir, weir_address(next), weir_address(words[0]), (int64_t)count * WORD_BYTES))
      break;
    words[count++] = next;
  }
  return count;
}

static void join_loads(struct weir_ir *ir, const LLVMValueRef *words, unsigned count) {
  build_before(ir, words[0]);
  LLVMValueRef pixel =
      weir_load(ir, LLVMVectorType(ir->i32, count), weir_address(words[0]), WORD_BYTES);
  for (unsigned i = count; i-- > 0;)
    weir_replace(words[i], LLVMBuildExtractElement(ir->builder, pixel, integer(ir->i32, i), ""));
}

static void join_stores(struct weir_ir *ir, const LLVMValueRef *words, unsigned count) {
  build_before(ir, words[count - 1]);
  LLVMValueRef pixel = LLVMGetPoison(LLVMVectorType(ir->i32, count));
  for (unsigned i = 0; i < count; i++)
    pixel =
        LLVMBuildInsertElement(ir->builder, pixel, operand(words[i], 0), integer(ir->i32, i), "");
  weir_store(ir, pixel, weir_address(words[0]), WORD_BYTES);
  for (unsigned i = 0; i < count; i++)
    LLVMInstructionEraseFromParent(words[i]);
}

void weir_join_pixels(struct weir_ir *ir, LLVMValueRef function) {
  struct weir_map joined = {0};
  foreach_value (access, weir_instructions(ir, function)) {
    if (weir_get(&joined, access) || !starts_pixel(ir, access))
      continue;
    LLVMValueRef words[MAX_WORDS] = {access};
    unsigned count = find_words(ir, words);
    for (unsigned i = 1; i < count; i++)
      weir_insert(ir->pool, &joined, words[i]);
    if (count > 1)
      (has_opcode(access, LLVMLoad) ? join_loads : join_stores)(ir, words, count);
  }
}
