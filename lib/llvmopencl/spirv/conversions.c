/* Conversions between numbers, between address spaces, and between the two. */
#include "llvmopencl/spirv/reader.h"

enum {
  FROM_REAL = 1,
  FROM_SIGNED = 2,
  TO_REAL = 4,
  TO_SIGNED = 8,
  SATURATES = 16
};

const char *weir_spirv_rounding_suffix(struct spirv_reader *reader, uint32_t mode) {
  static const char *const SUFFIXES[] = {"_rte", "_rtz", "_rtp", "_rtn"};
  spirv_require(reader, mode <= SpvFPRoundingModeRTN, "the rounding mode %u is unknown", mode);
  return SUFFIXES[mode];
}

static void match_components(struct spirv_reader *reader, LLVMValueRef value) {
  spirv_require(reader, components_of(LLVMTypeOf(value)) == components_of(reader->at.type->llvm),
                "the operand and the result differ in their number of components");
}

static LLVMValueRef read_number(struct spirv_reader *reader) {
  int kind = reader->at.rule->detail;
  LLVMTypeRef type = weir_spirv_result_in(reader, kind & TO_REAL ? SPIRV_REAL : SPIRV_INTEGER);
  LLVMValueRef value = weir_spirv_next_in(reader, kind & FROM_REAL ? SPIRV_REAL : SPIRV_INTEGER);
  match_components(reader, value);
  const struct spirv_id *id = reader->at.result;
  const uint32_t *rounding = weir_spirv_decoration(id, SpvDecorationFPRoundingMode, NULL);
  bool saturates = kind & SATURATES || spirv_is_decorated(id, SpvDecorationSaturatedConversion);
  if (!rounding && !saturates)
    return LLVMBuildCast(reader->ir.builder,
                         LLVMGetCastOpcode(value, kind & FROM_SIGNED, type, kind & TO_SIGNED),
                         value, type, "");
  weir_spirv_mangled(reader, type, false);
  const char *name =
      weir_format(&reader->pool, "convert_%s%s%s",
                  weir_spirv_type_name(reader, type, kind & TO_SIGNED), saturates ? "_sat" : "",
                  rounding ? weir_spirv_rounding_suffix(reader, spirv_word(rounding, 3)) : "");
  return spirv_call(reader, name, type, weir_spirv_number(reader, value, kind & FROM_SIGNED));
}

static LLVMValueRef read_to_integer(struct spirv_reader *reader) {
  LLVMTypeRef type = weir_spirv_result_in(reader, SPIRV_INTEGER | SPIRV_SCALAR);
  return LLVMBuildPtrToInt(reader->ir.builder, weir_spirv_next_pointer(reader)->value, type, "");
}

static LLVMValueRef read_to_pointer(struct spirv_reader *reader) {
  LLVMTypeRef type = weir_spirv_result_in(reader, SPIRV_POINTER);
  LLVMValueRef address = weir_spirv_next_in(reader, SPIRV_INTEGER | SPIRV_SCALAR);
  return LLVMBuildIntToPtr(reader->ir.builder, address, type, "");
}

/* A pointer stays in the narrowest space that is known. */
static LLVMValueRef narrowest(struct spirv_reader *reader, const struct spirv_id *pointer) {
  LLVMTypeRef type = weir_spirv_result_in(reader, SPIRV_POINTER);
  unsigned space = LLVMGetPointerAddressSpace(type);
  return space == WEIR_GENERIC_SPACE || type == pointer->type->llvm
             ? pointer->value
             : spirv_in_space(reader, pointer->value, space);
}

static LLVMValueRef read_space_cast(struct spirv_reader *reader) {
  return narrowest(reader, weir_spirv_next_pointer(reader));
}

static LLVMValueRef read_tested_cast(struct spirv_reader *reader) {
  static const char *const TESTS[] = {[WEIR_PRIVATE_SPACE] = "__to_private",
                                      [WEIR_GLOBAL_SPACE] = "__to_global",
                                      [WEIR_LOCAL_SPACE] = "__to_local",
                                      [WEIR_GENERIC_SPACE] = NULL};
  LLVMTypeRef type = weir_spirv_result_in(reader, SPIRV_POINTER);
  const char *test = TESTS[LLVMGetPointerAddressSpace(type)];
  spirv_require(reader, test, "a generic pointer never lies in this storage class");
  LLVMValueRef pointer = weir_spirv_next_pointer(reader)->value;
  if (space_of(pointer) != WEIR_GENERIC_SPACE)
    return LLVMTypeOf(pointer) == type ? pointer : LLVMConstNull(type);
  LLVMTypeRef generic = LLVMTypeOf(pointer);
  return weir_spirv_call_symbol(reader, test, LLVMFunctionType(type, &generic, 1, false), &pointer,
                                1);
}

static LLVMValueRef read_bit_cast(struct spirv_reader *reader) {
  struct weir_ir *ir = &reader->ir;
  LLVMTypeRef type = reader->at.type->llvm;
  const struct spirv_id *id = spirv_next_operand(reader);
  bool from_pointer = weir_spirv_is(id->type->llvm, SPIRV_POINTER);
  bool to_pointer = weir_spirv_is(type, SPIRV_POINTER);
  if (from_pointer && to_pointer)
    return narrowest(reader, id);
  LLVMValueRef value = from_pointer ? LLVMBuildPtrToInt(ir->builder, id->value, ir->i64, "")
                                    : weir_spirv_value(reader, id);
  LLVMTypeRef from = LLVMTypeOf(value), to = to_pointer ? ir->i64 : type;
  spirv_require(reader,
                from == to || (weir_spirv_is(from, SPIRV_NUMBER | SPIRV_BOOL) &&
                               weir_spirv_is(to, SPIRV_NUMBER | SPIRV_BOOL) &&
                               LLVMSizeOfTypeInBits(ir->layout, from) ==
                                   LLVMSizeOfTypeInBits(ir->layout, to)),
                "the operand and the result are not numbers or pointers of one size");
  value = LLVMBuildBitCast(ir->builder, value, to, "");
  return to_pointer ? LLVMBuildIntToPtr(ir->builder, value, type, "") : value;
}

const struct spirv_rule weir_spirv_conversion_rules[] = {
    {SpvOpConvertFToU, read_number, FROM_REAL, NULL},
    {SpvOpConvertFToS, read_number, FROM_REAL | TO_SIGNED, NULL},
    {SpvOpConvertUToF, read_number, TO_REAL, NULL},
    {SpvOpConvertSToF, read_number, FROM_SIGNED | TO_REAL, NULL},
    {SpvOpUConvert, read_number, 0, NULL},
    {SpvOpSConvert, read_number, FROM_SIGNED | TO_SIGNED, NULL},
    {SpvOpFConvert, read_number, FROM_REAL | TO_REAL, NULL},
    {SpvOpSatConvertSToU, read_number, FROM_SIGNED | SATURATES, NULL},
    {SpvOpSatConvertUToS, read_number, TO_SIGNED | SATURATES, NULL},
    {SpvOpConvertPtrToU, read_to_integer, 0, NULL},
    {SpvOpConvertUToPtr, read_to_pointer, 0, NULL},
    {SpvOpPtrCastToGeneric, read_space_cast, 0, NULL},
    {SpvOpGenericCastToPtr, read_space_cast, 0, NULL},
    {SpvOpPtrCastToCrossWorkgroupINTEL, read_space_cast, 0, NULL},
    {SpvOpCrossWorkgroupCastToPtrINTEL, read_space_cast, 0, NULL},
    {SpvOpGenericCastToPtrExplicit, read_tested_cast, 0, NULL},
    {SpvOpBitcast, read_bit_cast, 0, NULL},
    {0},
};
