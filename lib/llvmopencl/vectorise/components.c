/* Widens the instructions that move the components of a work-item's vector. Component c of lane l
 * is element l * count + c of the wide form. */
#include "llvmopencl/vectorise/widener.h"

static unsigned index_of(LLVMValueRef instruction) {
  return (unsigned)LLVMConstIntGetZExtValue(
      operand(instruction, weir_operand_count(instruction) - 1));
}

static LLVMValueRef every_nth(struct weir_widener *w, LLVMValueRef vector, unsigned n,
                              unsigned first) {
  unsigned length = LLVMGetVectorSize(LLVMTypeOf(vector)) / n;
  int *picks = weir_new_picks(w, length);
  for (unsigned i = 0; i < length; i++)
    picks[i] = (int)(i * n + first);
  return weir_shuffle(w, vector, NULL, picks, length);
}

/* Halving step by step, the components share their shuffles, and each has two source registers. */
static LLVMValueRef extract(struct weir_widener *w, LLVMValueRef instruction, unsigned copy) {
  unsigned count = components_of(LLVMTypeOf(operand(instruction, 0)));
  unsigned index = index_of(instruction);
  LLVMValueRef vector = weir_all_lanes(w, operand(instruction, 0), copy);
  for (; count > 2 && count % 2 == 0; count /= 2, index /= 2)
    vector = every_nth(w, vector, 2, index % 2);
  return every_nth(w, vector, count, index);
}

/* Interleaves every `step`th of the parts, of which there are `count`, a power of two. */
static LLVMValueRef interleave(struct weir_widener *w, const LLVMValueRef *parts, unsigned count,
                               size_t step) {
  if (count == 1)
    return parts[0];
  LLVMValueRef even = interleave(w, parts, count / 2, 2 * step);
  LLVMValueRef odd = interleave(w, parts + step, count / 2, 2 * step);
  unsigned length = count * w->lanes;
  int *picks = weir_new_picks(w, length);
  for (unsigned i = 0; i < length; i++)
    picks[i] = (int)(i % 2 * (length / 2) + i / 2);
  return weir_shuffle(w, even, odd, picks, length);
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
  int *unpad = weir_new_picks(w, length);
  int *merge = weir_new_picks(w, length);
  for (unsigned i = 0; i < length; i++) {
    unpad[i] = (int)(i / count * padded + i % count);
    merge[i] = (int)(parts[i % count] ? i : length + i);
  }
  for (unsigned i = 0; i < padded; i++)
    parts[i] = parts[i] ? parts[i] : missing;
  LLVMValueRef built = weir_shuffle(w, interleave(w, parts, padded, 1), NULL, unpad, length);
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
