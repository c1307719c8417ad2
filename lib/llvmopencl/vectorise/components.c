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

static bool moves_each_lane(struct weir_widener *w, LLVMValueRef access) {
  if (!weir_is_plain_access(access))
    return false;
  enum weir_access_kind kind = weir_classify_access(w->ir, w->shapes, access)->kind;
  return kind == WEIR_STRIDED || kind == WEIR_GATHERED;
}

/* Whether records are best turned four words by four, within each 128 bits of a register. Those
 * that are loaded or stored one by one can be put in any quad at no cost. */
static bool turns_in_quads(struct weir_widener *w, LLVMValueRef records) {
  LLVMTypeRef type = LLVMTypeOf(records);
  if (w->lanes % 4 || components_of(type) % 4 || size_of(w->ir, component_type(type)) != 4)
    return false;
  LLVMUseRef use = LLVMIsAInsertElementInst(records) ? LLVMGetFirstUse(records) : NULL;
  return target_of(w)->shuffle_bits == 128 || moves_each_lane(w, use ? LLVMGetUser(use) : records);
}

/* The same shuffle within each quad of two vectors. */
static LLVMValueRef shuffle_quads(struct weir_widener *w, LLVMValueRef first, LLVMValueRef second,
                                  const int pattern[4]) {
  int *picks = weir_new_picks(w, w->lanes);
  for (unsigned i = 0; i < w->lanes; i++)
    picks[i] = (int)(i / 4 * 4 + pattern[i % 4] % 4 + pattern[i % 4] / 4 * w->lanes);
  return weir_shuffle(w, first, second, picks, w->lanes);
}

/* Row `index` of the transposition of each quad of four vectors. */
static LLVMValueRef transpose_quads(struct weir_widener *w, const LLVMValueRef rows[4],
                                    unsigned index) {
  static const int words[2][4] = {{0, 4, 1, 5}, {2, 6, 3, 7}};
  static const int pairs[2][4] = {{0, 1, 4, 5}, {2, 3, 6, 7}};
  LLVMValueRef low = shuffle_quads(w, rows[0], rows[1], words[index / 2]);
  LLVMValueRef high = shuffle_quads(w, rows[2], rows[3], words[index / 2]);
  return shuffle_quads(w, low, high, pairs[index % 2]);
}

/* Row r holds a quad of the records of the lanes r, r + 4 and so on. */
static LLVMValueRef extract_by_quads(struct weir_widener *w, LLVMValueRef records, unsigned count,
                                     unsigned index) {
  LLVMValueRef rows[4];
  for (unsigned r = 0; r < 4; r++) {
    int *picks = weir_new_picks(w, w->lanes);
    for (unsigned i = 0; i < w->lanes; i++)
      picks[i] = (int)((i / 4 * 4 + r) * count + index / 4 * 4 + i % 4);
    rows[r] = weir_shuffle(w, records, NULL, picks, w->lanes);
  }
  return transpose_quads(w, rows, index % 4);
}

/* The count is a power of two. */
static LLVMValueRef interleave_by_quads(struct weir_widener *w, const LLVMValueRef *parts,
                                        unsigned count) {
  LLVMValueRef *rows = weir_new(w->ir->pool, LLVMValueRef, count);
  for (unsigned r = 0; r < count; r++)
    rows[r] = transpose_quads(w, parts + r / 4 * 4, r % 4);
  int *picks = weir_new_picks(w, w->lanes * count);
  for (unsigned i = 0; i < w->lanes * count; i++) {
    unsigned lane = i / count;
    unsigned component = i % count;
    picks[i] = (int)((component / 4 * 4 + lane % 4) * w->lanes + lane / 4 * 4 + component % 4);
  }
  return weir_shuffle(w, weir_concatenate(w, rows, count), NULL, picks, w->lanes * count);
}

/* A record that fills a word, as a pixel does, is best shifted in its lane. NEON has loads and
 * stores that take it apart. */
static bool is_word(struct weir_widener *w, LLVMTypeRef record) {
  return target_of(w)->architecture == WEIR_X86_64 &&
         LLVMGetTypeKind(component_type(record)) == LLVMIntegerTypeKind &&
         LLVMSizeOfTypeInBits(w->ir->layout, record) == 32 && components_of(record) <= 4;
}

static LLVMValueRef extract_from_words(struct weir_widener *w, LLVMValueRef records,
                                       LLVMValueRef instruction) {
  struct weir_ir *ir = w->ir;
  LLVMTypeRef type = weir_wide_type(w, ir->i32);
  LLVMValueRef words =
      LLVMBuildBitCast(ir->builder, LLVMBuildFreeze(ir->builder, records, ""), type, "");
  int64_t shift = (int64_t)index_of(instruction) * width_of(instruction);
  return resize(ir, binary(ir, LLVMLShr, words, integer(type, shift)),
                weir_wide_type(w, LLVMTypeOf(instruction)));
}

static LLVMValueRef join_in_words(struct weir_widener *w, const LLVMValueRef *parts,
                                  LLVMTypeRef record) {
  struct weir_ir *ir = w->ir;
  LLVMTypeRef type = weir_wide_type(w, ir->i32);
  LLVMValueRef words = LLVMConstNull(type);
  for (unsigned i = 0; i < components_of(record); i++) {
    LLVMValueRef part = resize(ir, LLVMBuildFreeze(ir->builder, parts[i], ""), type);
    words = binary(ir, LLVMOr, words,
                   binary(ir, LLVMShl, part, integer(type, 32 * i / components_of(record))));
  }
  return LLVMBuildBitCast(ir->builder, words, weir_wide_type(w, record), "");
}

/* Halving step by step, the components share their shuffles, and each has two source registers. */
static LLVMValueRef extract(struct weir_widener *w, LLVMValueRef instruction, unsigned copy) {
  unsigned count = components_of(LLVMTypeOf(operand(instruction, 0)));
  unsigned index = index_of(instruction);
  LLVMValueRef vector = weir_all_lanes(w, operand(instruction, 0), copy);
  if (is_word(w, LLVMTypeOf(operand(instruction, 0))))
    return extract_from_words(w, vector, instruction);
  if (turns_in_quads(w, operand(instruction, 0)))
    return extract_by_quads(w, vector, count, index);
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
  /* The back end knows three-way interleaving of bytes only as one shuffle. */
  bool is_direct = count == 3 && size_of(w->ir, component_type(LLVMTypeOf(instruction))) == 1;
  for (unsigned i = 0; is_direct && i < length; i++)
    unpad[i] = (int)(i % count * w->lanes + i / count);
  LLVMValueRef all = NULL;
  if (is_direct)
    all = weir_concatenate(w, parts, padded);
  else if (is_word(w, LLVMTypeOf(instruction)))
    all = join_in_words(w, parts, LLVMTypeOf(instruction));
  else if (turns_in_quads(w, instruction))
    all = interleave_by_quads(w, parts, padded);
  else
    all = interleave(w, parts, padded, 1);
  LLVMValueRef built = weir_shuffle(w, all, NULL, unpad, length);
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
