/* Votes of work-groups and sub-groups, and the masks of ballots. */
#include "llvmopencl/spirv/reader.h"

static LLVMTypeRef mask_type(const struct spirv_reader *reader) {
  return LLVMVectorType(reader->ir.i32, 4);
}

static struct spirv_argument next_predicate(struct spirv_reader *reader) {
  struct weir_ir *ir = &reader->ir;
  return spirv_signed(reader, resize(ir, weir_spirv_next_of(reader, ir->i1), ir->i32));
}

static LLVMValueRef read_vote(struct spirv_reader *reader) {
  const char *name =
      weir_format(&reader->pool, "%s_%s", weir_spirv_next_group(reader), reader->at.rule->name);
  return spirv_is_true(reader, spirv_call(reader, name, reader->ir.i32, next_predicate(reader)));
}

static LLVMValueRef read_election(struct spirv_reader *reader) {
  weir_spirv_next_sub_group(reader);
  return spirv_is_true(reader, weir_spirv_call(reader, "sub_group_elect", reader->ir.i32, NULL, 0));
}

static LLVMValueRef read_all_equal(struct spirv_reader *reader) {
  struct weir_ir *ir = &reader->ir;
  weir_spirv_next_sub_group(reader);
  LLVMValueRef value = weir_spirv_next_in(reader, SPIRV_BOOL | SPIRV_NUMBER);
  LLVMValueRef result = integer(ir->i1, true);
  for (unsigned i = 0; i < components_of(LLVMTypeOf(value)); i++) {
    LLVMValueRef part = spirv_component(reader, value, i);
    part = LLVMTypeOf(part) == ir->i1 ? resize(ir, part, ir->i32) : part;
    LLVMValueRef vote =
        spirv_call(reader, "sub_group_non_uniform_all_equal", ir->i32, spirv_signed(reader, part));
    result = binary(ir, LLVMAnd, result, spirv_is_true(reader, vote));
  }
  return result;
}

static LLVMValueRef read_ballot(struct spirv_reader *reader) {
  weir_spirv_next_sub_group(reader);
  return spirv_call(reader, "sub_group_ballot", mask_type(reader), next_predicate(reader));
}

static LLVMValueRef ask_of_mask(struct spirv_reader *reader, const char *name) {
  struct spirv_argument arguments[2] = {
      spirv_unsigned(reader, weir_spirv_next_of(reader, mask_type(reader)))};
  bool has_index = reader->at.opcode == SpvOpGroupNonUniformBallotBitExtract;
  if (has_index)
    arguments[1] = spirv_unsigned(reader, spirv_next_uint(reader));
  LLVMValueRef answer = weir_spirv_call(reader, name, reader->ir.i32, arguments, 1U + has_index);
  LLVMTypeRef type = weir_spirv_result_in(reader, SPIRV_BOOL | SPIRV_INTEGER | SPIRV_SCALAR);
  return type == reader->ir.i1 ? spirv_is_true(reader, answer) : resize(&reader->ir, answer, type);
}

static LLVMValueRef read_question(struct spirv_reader *reader) {
  weir_spirv_next_sub_group(reader);
  return ask_of_mask(reader, reader->at.rule->name);
}

static LLVMValueRef read_count(struct spirv_reader *reader) {
  static const char *const COUNTS[] = {"sub_group_ballot_bit_count",
                                       "sub_group_ballot_inclusive_scan",
                                       "sub_group_ballot_exclusive_scan"};
  weir_spirv_next_sub_group(reader);
  uint32_t fold = weir_spirv_next_word(reader);
  spirv_require(reader, fold <= SpvGroupOperationExclusiveScan, "the operation %u is unknown",
                fold);
  return ask_of_mask(reader, COUNTS[fold]);
}

const struct spirv_rule weir_spirv_ballot_rules[] = {
    {SpvOpGroupAll, read_vote, 0, "all"},
    {SpvOpGroupAny, read_vote, 0, "any"},
    {SpvOpGroupNonUniformAll, read_vote, 0, "non_uniform_all"},
    {SpvOpGroupNonUniformAny, read_vote, 0, "non_uniform_any"},
    {SpvOpGroupNonUniformAllEqual, read_all_equal, 0, NULL},
    {SpvOpGroupNonUniformElect, read_election, 0, NULL},
    {SpvOpGroupNonUniformBallot, read_ballot, 0, NULL},
    {SpvOpGroupNonUniformInverseBallot, read_question, 0, "sub_group_inverse_ballot"},
    {SpvOpGroupNonUniformBallotBitExtract, read_question, 0, "sub_group_ballot_bit_extract"},
    {SpvOpGroupNonUniformBallotFindLSB, read_question, 0, "sub_group_ballot_find_lsb"},
    {SpvOpGroupNonUniformBallotFindMSB, read_question, 0, "sub_group_ballot_find_msb"},
    {SpvOpGroupNonUniformBallotBitCount, read_count, 0, NULL},
    {0},
};
