/* Builds vectors, arrays and structures, takes them apart, and copies and chooses values. */
#include "llvmopencl/spirv/reader.h"

static LLVMValueRef extract(struct spirv_reader *reader, LLVMValueRef whole, uint32_t index) {
  weir_spirv_member(reader, LLVMTypeOf(whole), index);
  return is_vector(LLVMTypeOf(whole)) ? spirv_component(reader, whole, index)
                                      : LLVMBuildExtractValue(reader->ir.builder, whole, index, "");
}

static LLVMValueRef insert(struct spirv_reader *reader, LLVMValueRef whole, LLVMValueRef part,
                           uint32_t index) {
  spirv_require(reader, weir_spirv_member(reader, LLVMTypeOf(whole), index) == LLVMTypeOf(part),
                "member %u has another type", index);
  /* LLVM would fold an insertion into a constant array by making all its elements. */
  if (LLVMIsConstant(whole) && weir_spirv_member_count(LLVMTypeOf(whole)) > UINT16_MAX)
    whole = LLVMBuildFreeze(reader->ir.builder, whole, "");
  return is_vector(LLVMTypeOf(whole))
             ? spirv_with_component(reader, whole, index, part)
             : LLVMBuildInsertValue(reader->ir.builder, whole, part, index, "");
}

static LLVMValueRef read_extraction(struct spirv_reader *reader) {
  LLVMValueRef value = spirv_next_value(reader);
  while (spirv_has_more(reader))
    value = extract(reader, value, weir_spirv_next_word(reader));
  return value;
}

static LLVMValueRef insert_deep(struct spirv_reader *reader, LLVMValueRef whole,
                                LLVMValueRef part) {
  uint32_t index = weir_spirv_next_word(reader);
  if (spirv_has_more(reader))
    part = insert_deep(reader, extract(reader, whole, index), part);
  return insert(reader, whole, part, index);
}

static LLVMValueRef read_insertion(struct spirv_reader *reader) {
  LLVMValueRef part = spirv_next_value(reader);
  return insert_deep(reader, spirv_next_value(reader), part);
}

static LLVMValueRef blank(struct spirv_reader *reader, LLVMTypeRef type) {
  spirv_require(reader, LLVMTypeIsSized(type), "the type has no size");
  return LLVMGetPoison(type);
}

/* A vector may be made of shorter ones. */
static LLVMValueRef read_construction(struct spirv_reader *reader) {
  LLVMTypeRef type = reader->at.type->llvm;
  LLVMValueRef whole = blank(reader, type);
  for (uint32_t count = 0; spirv_has_more(reader) || count < weir_spirv_member_count(type);) {
    LLVMValueRef part = spirv_next_value(reader);
    if (!is_vector(type))
      whole = insert(reader, whole, part, count++);
    for (unsigned i = 0; is_vector(type) && i < components_of(LLVMTypeOf(part)); i++)
      whole = insert(reader, whole, spirv_component(reader, part, i), count++);
  }
  return whole;
}

static LLVMValueRef next_vector(struct spirv_reader *reader) {
  LLVMValueRef vector = spirv_next_value(reader);
  spirv_require(reader, is_vector(LLVMTypeOf(vector)), "an operand is not a vector");
  return vector;
}

static LLVMValueRef read_dynamic_extraction(struct spirv_reader *reader) {
  LLVMValueRef vector = next_vector(reader);
  return LLVMBuildExtractElement(reader->ir.builder, vector, spirv_next_uint(reader), "");
}

static LLVMValueRef read_dynamic_insertion(struct spirv_reader *reader) {
  LLVMValueRef vector = next_vector(reader);
  LLVMValueRef component = weir_spirv_next_of(reader, component_type(LLVMTypeOf(vector)));
  return LLVMBuildInsertElement(reader->ir.builder, vector, component, spirv_next_uint(reader), "");
}

static LLVMValueRef shuffle(struct spirv_reader *reader, LLVMValueRef first, LLVMValueRef second,
                            weir_values mask) {
  return LLVMBuildShuffleVector(reader->ir.builder, first, second,
                                LLVMConstVector(mask.at, mask.count), "");
}

static LLVMValueRef lengthen(struct spirv_reader *reader, LLVMValueRef vector, unsigned count) {
  unsigned own = components_of(LLVMTypeOf(vector));
  weir_values mask = {0};
  for (unsigned i = 0; i < count; i++)
    weir_push(&reader->pool, mask, integer(reader->ir.i32, i < own ? i : 0));
  return own == count ? vector : shuffle(reader, vector, vector, mask);
}

/* LLVM's two vectors have one length. */
static LLVMValueRef read_shuffle(struct spirv_reader *reader) {
  LLVMValueRef first = next_vector(reader), second = next_vector(reader);
  unsigned split = components_of(LLVMTypeOf(first)), rest = components_of(LLVMTypeOf(second));
  unsigned longer = split > rest ? split : rest;
  weir_values mask = {0};
  do {
    uint32_t index = weir_spirv_next_word(reader);
    spirv_require(reader, index < split + rest || index == UINT32_MAX, "there is no component %u",
                  index);
    weir_push(&reader->pool, mask,
              index == UINT32_MAX
                  ? LLVMGetPoison(reader->ir.i32)
                  : integer(reader->ir.i32, index < split ? index : index - split + longer));
  } while (spirv_has_more(reader));
  first = lengthen(reader, first, longer);
  second = lengthen(reader, second, longer);
  spirv_require(reader, LLVMTypeOf(first) == LLVMTypeOf(second),
                "the vectors differ in their components");
  return shuffle(reader, first, second, mask);
}

static LLVMValueRef read_copy(struct spirv_reader *reader) {
  const struct spirv_id *id = spirv_next_operand(reader);
  reader->at.result->sampler = id->sampler;
  return weir_spirv_is(id->type->llvm, SPIRV_POINTER) ? id->value : weir_spirv_value(reader, id);
}

/* The types differ only if one is packed. */
static LLVMValueRef copy_as(struct spirv_reader *reader, LLVMValueRef value, LLVMTypeRef type) {
  if (LLVMTypeOf(value) == type)
    return value;
  uint64_t count = weir_spirv_member_count(type);
  spirv_require(reader,
                count > 0 && count <= UINT16_MAX &&
                    count == weir_spirv_member_count(LLVMTypeOf(value)),
                "the types do not match, or have too many members");
  LLVMValueRef copy = blank(reader, type);
  for (uint32_t i = 0; i < count; i++)
    copy =
        insert(reader, copy,
               copy_as(reader, extract(reader, value, i), weir_spirv_member(reader, type, i)), i);
  return copy;
}

static LLVMValueRef read_logical_copy(struct spirv_reader *reader) {
  return copy_as(reader, spirv_next_value(reader), reader->at.type->llvm);
}

static LLVMValueRef read_selection(struct spirv_reader *reader) {
  LLVMTypeRef type = reader->at.type->llvm;
  LLVMValueRef condition = weir_spirv_next_in(reader, SPIRV_BOOL);
  spirv_require(reader,
                !is_vector(LLVMTypeOf(condition)) ||
                    components_of(LLVMTypeOf(condition)) == components_of(type),
                "the condition and the result differ in their number of components");
  LLVMValueRef if_true = weir_spirv_next_of(reader, type);
  return choose(&reader->ir, condition, if_true, weir_spirv_next_of(reader, type));
}

const struct spirv_rule weir_spirv_composite_rules[] = {
    {SpvOpCompositeExtract, read_extraction, 0, NULL},
    {SpvOpCompositeInsert, read_insertion, 0, NULL},
    {SpvOpCompositeConstruct, read_construction, 0, NULL},
    {SpvOpVectorExtractDynamic, read_dynamic_extraction, 0, NULL},
    {SpvOpVectorInsertDynamic, read_dynamic_insertion, 0, NULL},
    {SpvOpVectorShuffle, read_shuffle, 0, NULL},
    {SpvOpCopyObject, read_copy, 0, NULL},
    {SpvOpExpectKHR, read_copy, 0, NULL},
    {SpvOpCopyLogical, read_logical_copy, 0, NULL},
    {SpvOpSelect, read_selection, 0, NULL},
    {0},
};
