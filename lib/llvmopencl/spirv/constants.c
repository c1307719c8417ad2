/* Constants. A specialisation constant has been given its value before the module is read. */
#include "llvmopencl/spirv/reader.h"

#include "llvmopencl/library/opaque_types.h"

#include <weir/image.h>

static LLVMValueRef read_boolean(struct spirv_reader *reader) {
  return LLVMConstInt(reader->ir.i1, reader->at.rule->detail, false);
}

static LLVMValueRef read_number(struct spirv_reader *reader) {
  return weir_spirv_next_literal(reader, weir_spirv_result_in(reader, SPIRV_NUMBER | SPIRV_SCALAR));
}

static LLVMValueRef read_composite(struct spirv_reader *reader) {
  LLVMTypeRef type = reader->at.type->llvm;
  spirv_require(reader, LLVMTypeIsSized(type), "the type has no size");
  weir_values parts = {0};
  reader->at.result->is_undefined = true;
  while (weir_spirv_continues(reader, (SpvOp)reader->at.rule->detail) ||
         parts.count < weir_spirv_member_count(type)) {
    LLVMValueRef part = weir_spirv_next_of(reader, weir_spirv_member(reader, type, parts.count));
    spirv_require(reader, LLVMIsConstant(part), "member %u is not a constant", parts.count);
    reader->at.result->is_undefined &= weir_spirv_id(reader, reader->at.next[-1])->is_undefined;
    weir_push(&reader->pool, parts, part);
  }
  if (LLVMGetTypeKind(type) == LLVMStructTypeKind)
    return LLVMConstNamedStruct(type, parts.at, parts.count);
  spirv_require(reader, parts.count > 0, "the type is no composite");
  return is_vector(type) ? LLVMConstVector(parts.at, parts.count)
                         : LLVMConstArray2(LLVMGetElementType(type), parts.at, parts.count);
}

/* An undefined value is zero too: LLVM's would make a branch on it undefined behaviour. */
static LLVMValueRef read_null(struct spirv_reader *reader) {
  const struct spirv_id *type = reader->at.type;
  spirv_require(reader, LLVMTypeIsSized(type->llvm), "the type has no size");
  reader->at.result->is_undefined = reader->at.opcode == SpvOpUndef;
  return type->holds_handle && !spirv_is_handle(type->llvm, "spirv.Event")
             ? LLVMGetUndef(type->llvm)
             : LLVMConstNull(type->llvm);
}

/* Each use makes a call, so this value only stands in. */
static LLVMValueRef read_sampler(struct spirv_reader *reader) {
  spirv_require(reader, spirv_is_handle(reader->at.type->llvm, "spirv.Sampler"),
                "the result is not a sampler");
  uint32_t addressing = weir_spirv_next_word(reader), is_normalised = weir_spirv_next_word(reader);
  spirv_require(reader,
                addressing <= SpvSamplerAddressingModeRepeatMirrored && is_normalised <= 1 &&
                    weir_spirv_next_word(reader) <= SpvSamplerFilterModeLinear,
                "a mode is unknown");
  return LLVMGetUndef(reader->at.type->llvm);
}

LLVMValueRef weir_spirv_sampler(struct spirv_reader *reader, const struct spirv_id *constant) {
  static const int ADDRESSING[] = {WEIR_SAMPLER_ADDRESS_NONE, WEIR_SAMPLER_CLAMP_TO_EDGE,
                                   WEIR_SAMPLER_CLAMP, WEIR_SAMPLER_REPEAT,
                                   WEIR_SAMPLER_MIRRORED_REPEAT};
  const uint32_t *modes = &constant->words[3];
  LLVMValueRef bits =
      integer(reader->ir.i32, ADDRESSING[modes[0]] | (modes[1] ? WEIR_SAMPLER_NORMALIZED : 0) |
                                  (modes[2] ? WEIR_SAMPLER_LINEAR : WEIR_SAMPLER_NEAREST));
  return weir_spirv_call_symbol(reader, WEIR_SAMPLER_INITIALISER,
                                LLVMFunctionType(constant->type->llvm, &reader->ir.i32, 1, false),
                                &bits, 1);
}

static LLVMValueRef read_operation(struct spirv_reader *reader) {
  return weir_spirv_fold(reader, (SpvOp)(weir_spirv_next_word(reader) & SpvOpCodeMask));
}

const struct spirv_rule weir_spirv_constant_rules[] = {
    {SpvOpConstantTrue, read_boolean, true, NULL},
    {SpvOpConstantFalse, read_boolean, false, NULL},
    {SpvOpConstant, read_number, 0, NULL},
    {SpvOpConstantComposite, read_composite, SpvOpConstantCompositeContinuedINTEL, NULL},
    {SpvOpConstantNull, read_null, 0, NULL},
    {SpvOpConstantSampler, read_sampler, 0, NULL},
    {SpvOpUndef, read_null, 0, NULL},
    {SpvOpSpecConstantTrue, read_boolean, true, NULL},
    {SpvOpSpecConstantFalse, read_boolean, false, NULL},
    {SpvOpSpecConstant, read_number, 0, NULL},
    {SpvOpSpecConstantComposite, read_composite, SpvOpSpecConstantCompositeContinuedINTEL, NULL},
    {SpvOpSpecConstantOp, read_operation, 0, NULL},
    {0},
};
