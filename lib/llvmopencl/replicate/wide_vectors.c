/* Widens the instructions that move the components of a work-item's vector. Component c of lane l
 * is element l * count + c of the wide form. */
#include "llvmopencl/replicate/widener.h"

static unsigned index_of(LLVMValueRef instruction) {
  return (unsigned)LLVMConstIntGetZExtValue(
      operand(instruction, weir_operand_count(instruction) - 1));
}

static LLVMValueRef extract(struct weir_widener *w, LLVMValueRef instruction, unsigned copy) {
  unsigned count = components_of(LLVMTypeOf(operand(instruction, 0)));
  int *picks = weir_new_picks(w, w->lanes);
  for (unsigned lane = 0; lane < w->lanes; lane++)
    picks[lane] = (int)(lane * count + index_of(instruction));
  return weir_shuffle(w, weir_all_lanes(w, operand(instruction, 0), copy), NULL, picks, w->lanes);
}

/* An insertion that only leads to the next is done together with it. */
static bool is_midway(LLVMValueRef value) {
  LLVMUseRef use = LLVMIsAInsertElementInst(value) ? LLVMGetFirstUse(value) : NULL;
  return use && !LLVMGetNextUse(use) && LLVMIsAInsertElementInst(LLVMGetUser(use)) &&
         LLVMGetInstructionParent(LLVMGetUser(use)) == LLVMGetInstructionParent(value);
}

static LLVMValueRef insert(struct weir_widener *w, LLVMValueRef instruction, unsigned copy) {
  unsigned count = components_of(LLVMTypeOf(instruction));
  unsigned padded = 1;
  while (padded < count)
    padded *= 2;
  LLVMValueRef missing = LLVMGetPoison(weir_wide_type(w, component_type(LLVMTypeOf(instruction))));
  LLVMValueRef *parts = weir_new(w->ir->pool, LLVMValueRef, padded);
  LLVMValueRef rest = instruction;
  for (; rest == instruction || is_midway(rest); rest = operand(rest, 0))
    if (!parts[index_of(rest)])
      parts[index_of(rest)] = weir_all_lanes(w, operand(rest, 1), copy);
  unsigned length = w->lanes * count;
  int *interleave = weir_new_picks(w, length);
  int *merge = weir_new_picks(w, length);
  for (unsigned i = 0; i < length; i++) {
    interleave[i] = (int)(i % count * w->lanes + i / count);
    merge[i] = (int)(parts[i % count] ? i : length + i);
  }
  for (unsigned i = 0; i < padded; i++)
    parts[i] = parts[i] ? parts[i] : missing;
  LLVMValueRef built =
      weir_shuffle(w, weir_concatenate(w, parts, padded), NULL, interleave, length);
  return weir_shuffle(w, built, weir_all_lanes(w, rest, copy), merge, length);
}

static LLVMValueRef shuffle(struct weir_widener *w, LLVMValueRef instruction, unsigned copy) {
  unsigned given = components_of(LLVMTypeOf(operand(instruction, 0)));
  unsigned count = LLVMGetNumMaskElements(instruction);
  int *picks = weir_new_picks(w, w->lanes * count);
  for (unsigned i = 0; i < w->lanes * count; i++) {
    int pick = LLVMGetMaskValue(instruction, i % count);
    if (pick >= 0)
      picks[i] =
          (int)(((unsigned)pick / given * w->lanes + i / count) * given + (unsigned)pick % given);
  }
  LLVMValueRef first = weir_all_lanes(w, operand(instruction, 0), copy);
  return weir_shuffle(w, first, weir_all_lanes(w, operand(instruction, 1), copy), picks,
                      w->lanes * count);
}

LLVMValueRef weir_widen_components(struct weir_widener *w, LLVMValueRef instruction,
                                   unsigned copy) {
  if (LLVMIsAExtractElementInst(instruction))
    return extract(w, instruction, copy);
  if (LLVMIsAShuffleVectorInst(instruction))
    return shuffle(w, instruction, copy);
  return is_midway(instruction) ? NULL : insert(w, instruction, copy);
}
