/* Arithmetic, logic, comparisons and operations on bits. */
#include "llvmopencl/spirv/reader.h"

static bool is_new(LLVMValueRef value) {
  return LLVMIsAInstruction(value) && !LLVMGetFirstUse(value);
}

LLVMValueRef weir_spirv_with_fast_math(struct spirv_reader *reader, LLVMValueRef value) {
  static const struct {
    uint32_t mask;
    LLVMFastMathFlags flags;
  } MODES[] = {
      {SpvFPFastMathModeNSZMask, LLVMFastMathNoSignedZeros},
      {SpvFPFastMathModeAllowRecipMask, LLVMFastMathAllowReciprocal},
      {SpvFPFastMathModeAllowContractFastINTELMask, LLVMFastMathAllowContract},
      {SpvFPFastMathModeAllowReassocINTELMask, LLVMFastMathAllowReassoc},
      {SpvFPFastMathModeFastMask, LLVMFastMathAll},
  };
  uint32_t mode = spirv_decoration_operand(reader->at.result, SpvDecorationFPFastMathMode);
  LLVMFastMathFlags flags = reader->job->is_relaxed ? LLVMFastMathAll : LLVMFastMathNone;
  for (size_t i = 0; i < sizeof MODES / sizeof *MODES; i++)
    flags |= mode & MODES[i].mask ? MODES[i].flags : 0;
  if (is_new(value) && LLVMCanValueUseFastMathFlags(value))
    LLVMSetFastMathFlags(value, flags);
  spirv_require(reader,
                spirv_decoration_operand(reader->at.result, SpvDecorationFPRoundingMode) ==
                    SpvFPRoundingModeRTE,
                "only a conversion can have a rounding mode");
  return value;
}

static LLVMValueRef build(struct spirv_reader *reader, LLVMOpcode opcode, LLVMValueRef left,
                          LLVMValueRef right) {
  LLVMValueRef value = binary(&reader->ir, opcode, left, right);
  if (is_new(value) &&
      (opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMMul || opcode == LLVMShl)) {
    LLVMSetNSW(value, spirv_is_decorated(reader->at.result, SpvDecorationNoSignedWrap));
    LLVMSetNUW(value, spirv_is_decorated(reader->at.result, SpvDecorationNoUnsignedWrap));
  }
  return weir_spirv_is(LLVMTypeOf(value), SPIRV_REAL) ? weir_spirv_with_fast_math(reader, value)
                                                      : value;
}

static LLVMValueRef read_binary(struct spirv_reader *reader, unsigned classes) {
  LLVMTypeRef type = weir_spirv_result_in(reader, classes);
  LLVMValueRef left = weir_spirv_next_of(reader, type);
  return build(reader, (LLVMOpcode)reader->at.rule->detail, left, weir_spirv_next_of(reader, type));
}

/* Optimisers leave operations on bits and arithmetic on Booleans, and their writers pass them on.
 */
static LLVMValueRef read_integers(struct spirv_reader *reader) {
  return read_binary(reader, SPIRV_INTEGER | SPIRV_BOOL);
}

/* For (uint)(ushort)x, Clang 22 masks x without first giving it the width of the result. */
static LLVMValueRef read_mask(struct spirv_reader *reader) {
  LLVMTypeRef type = weir_spirv_result_in(reader, SPIRV_INTEGER | SPIRV_BOOL);
  LLVMValueRef bits = is_vector(type)
                          ? weir_spirv_next_of(reader, type)
                          : weir_spirv_next_in(reader, SPIRV_INTEGER | SPIRV_BOOL | SPIRV_SCALAR);
  return build(reader, LLVMAnd, resize(&reader->ir, bits, type), weir_spirv_next_of(reader, type));
}

static LLVMValueRef read_reals(struct spirv_reader *reader) {
  return read_binary(reader, SPIRV_REAL);
}

/* Too long a shift gives some value, where LLVM's gives poison. */
static LLVMValueRef read_shift(struct spirv_reader *reader) {
  LLVMTypeRef type = weir_spirv_result_in(reader, SPIRV_INTEGER);
  LLVMValueRef base = weir_spirv_next_of(reader, type);
  LLVMValueRef shift = weir_spirv_next_in(reader, SPIRV_INTEGER);
  spirv_require(reader, components_of(LLVMTypeOf(shift)) == components_of(type),
                "the operands differ in their number of components");
  unsigned bits = spirv_component_bits(reader, type);
  shift = resize(&reader->ir, shift, type);
  if (is_power_of_two(bits))
    shift = binary(&reader->ir, LLVMAnd, shift, integer(type, bits - 1));
  return build(reader, (LLVMOpcode)reader->at.rule->detail, base, shift);
}

static LLVMValueRef read_negation(struct spirv_reader *reader) {
  LLVMTypeRef type = weir_spirv_result_in(reader, SPIRV_INTEGER);
  return build(reader, LLVMSub, LLVMConstNull(type), weir_spirv_next_of(reader, type));
}

static LLVMValueRef read_real_negation(struct spirv_reader *reader) {
  LLVMValueRef value = weir_spirv_next_in(reader, SPIRV_REAL);
  return weir_spirv_with_fast_math(reader, LLVMBuildFNeg(reader->ir.builder, value, ""));
}

static LLVMValueRef read_not(struct spirv_reader *reader) {
  return LLVMBuildNot(reader->ir.builder, weir_spirv_next_in(reader, SPIRV_INTEGER | SPIRV_BOOL),
                      "");
}

/* Its sign is the divisor's, and a remainder's is the dividend's. */
static LLVMValueRef read_modulo(struct spirv_reader *reader) {
  struct weir_ir *ir = &reader->ir;
  LLVMTypeRef type = weir_spirv_result_in(reader, SPIRV_INTEGER);
  LLVMValueRef dividend = weir_spirv_next_of(reader, type),
               divisor = weir_spirv_next_of(reader, type);
  LLVMValueRef rest = binary(ir, LLVMSRem, dividend, divisor), zero = LLVMConstNull(type);
  LLVMValueRef is_opposed = compare(ir, LLVMIntSLT, binary(ir, LLVMXor, rest, divisor), zero);
  return choose(ir, binary(ir, LLVMAnd, is_opposed, compare(ir, LLVMIntNE, rest, zero)),
                binary(ir, LLVMAdd, rest, divisor), rest);
}

static LLVMValueRef read_real_remainder(struct spirv_reader *reader) {
  struct weir_ir *ir = &reader->ir;
  LLVMTypeRef type = weir_spirv_result_in(reader, SPIRV_REAL);
  LLVMValueRef dividend = weir_spirv_next_of(reader, type),
               divisor = weir_spirv_next_of(reader, type);
  LLVMValueRef rest = spirv_call(reader, "fmod", type, spirv_signed(reader, dividend),
                                 spirv_signed(reader, divisor));
  if (reader->at.opcode == SpvOpFRem)
    return rest;
  LLVMValueRef aligned =
      weir_call_intrinsic(ir, "llvm.copysign", type, (LLVMValueRef[]){rest, divisor}, 2);
  return choose(ir, LLVMBuildFCmp(ir->builder, LLVMRealOEQ, aligned, rest, ""), aligned,
                binary(ir, LLVMFAdd, rest, divisor));
}

static LLVMValueRef read_scaling(struct spirv_reader *reader) {
  struct weir_ir *ir = &reader->ir;
  LLVMTypeRef type = weir_spirv_result_in(reader, SPIRV_REAL);
  spirv_require(reader, is_vector(type), "the result is not a vector");
  LLVMValueRef vector = weir_spirv_next_of(reader, type);
  LLVMValueRef scalar = weir_spirv_next_of(reader, component_type(type)), factors = vector;
  for (unsigned i = 0; i < components_of(type); i++)
    factors = LLVMBuildInsertElement(ir->builder, factors, scalar, integer(ir->i32, i), "");
  return build(reader, LLVMFMul, vector, factors);
}

static LLVMValueRef read_dot(struct spirv_reader *reader) {
  struct weir_ir *ir = &reader->ir;
  LLVMValueRef left = weir_spirv_next_in(reader, SPIRV_REAL);
  LLVMTypeRef type = LLVMTypeOf(left);
  LLVMValueRef right = weir_spirv_next_of(reader, type);
  if (components_of(type) <= 4)
    return spirv_call(reader, "dot", component_type(type), spirv_signed(reader, left),
                      spirv_signed(reader, right));
  LLVMValueRef products = binary(ir, LLVMFMul, left, right);
  LLVMValueRef sum = spirv_component(reader, products, 0);
  for (unsigned i = 1; i < components_of(type); i++)
    sum = binary(ir, LLVMFAdd, sum, spirv_component(reader, products, i));
  return sum;
}

/* The low and the high half of a result that is twice as wide as the operands. */
static LLVMValueRef read_extended(struct spirv_reader *reader) {
  struct weir_ir *ir = &reader->ir;
  LLVMValueRef left = weir_spirv_next_in(reader, SPIRV_INTEGER);
  LLVMTypeRef type = LLVMTypeOf(left);
  LLVMValueRef right = weir_spirv_next_of(reader, type);
  LLVMValueRef low = binary(ir, (LLVMOpcode)reader->at.rule->detail, left, right), high = NULL;
  bool is_signed = reader->at.opcode == SpvOpSMulExtended;
  if (reader->at.opcode == SpvOpIAddCarry)
    high = resize(ir, compare(ir, LLVMIntULT, low, left), type);
  else if (reader->at.opcode == SpvOpISubBorrow)
    high = resize(ir, compare(ir, LLVMIntULT, left, right), type);
  else
    high = spirv_call(reader, "mul_hi", type, weir_spirv_number(reader, left, is_signed),
                      weir_spirv_number(reader, right, is_signed));
  LLVMValueRef pair =
      LLVMGetPoison(LLVMStructTypeInContext(ir->context, (LLVMTypeRef[]){type, type}, 2, false));
  return LLVMBuildInsertValue(ir->builder, LLVMBuildInsertValue(ir->builder, pair, low, 0, ""),
                              high, 1, "");
}

static LLVMValueRef read_comparison(struct spirv_reader *reader) {
  LLVMValueRef left = weir_spirv_next_in(reader, SPIRV_BOOL | SPIRV_INTEGER | SPIRV_POINTER);
  return compare(&reader->ir, (LLVMIntPredicate)reader->at.rule->detail, left,
                 weir_spirv_next_of(reader, LLVMTypeOf(left)));
}

static LLVMValueRef read_real_comparison(struct spirv_reader *reader) {
  LLVMValueRef left = weir_spirv_next_in(reader, SPIRV_REAL);
  return LLVMBuildFCmp(reader->ir.builder, (LLVMRealPredicate)reader->at.rule->detail, left,
                       weir_spirv_next_of(reader, LLVMTypeOf(left)), "");
}

static LLVMValueRef read_classification(struct spirv_reader *reader) {
  LLVMValueRef value = weir_spirv_next_in(reader, SPIRV_REAL);
  LLVMTypeRef type = LLVMTypeOf(value);
  LLVMTypeRef answer = is_vector(type) ? spirv_integers_like(reader, type) : reader->ir.i32;
  return spirv_is_true(
      reader, spirv_call(reader, reader->at.rule->name, answer, spirv_signed(reader, value)));
}

static LLVMValueRef read_any_or_all(struct spirv_reader *reader) {
  LLVMValueRef vector = weir_spirv_next_in(reader, SPIRV_BOOL);
  LLVMValueRef result = spirv_component(reader, vector, 0);
  for (unsigned i = 1; i < components_of(LLVMTypeOf(vector)); i++)
    result = binary(&reader->ir, (LLVMOpcode)reader->at.rule->detail, result,
                    spirv_component(reader, vector, i));
  return result;
}

static LLVMValueRef read_bit_function(struct spirv_reader *reader) {
  LLVMTypeRef type = weir_spirv_result_in(reader, SPIRV_INTEGER);
  LLVMValueRef value = weir_spirv_next_in(reader, SPIRV_INTEGER);
  value = weir_call_intrinsic(&reader->ir, reader->at.rule->name, LLVMTypeOf(value), &value, 1);
  return resize(&reader->ir, value, spirv_shaped_like(component_type(type), LLVMTypeOf(value)));
}

static LLVMValueRef read_bit_field(struct spirv_reader *reader) {
  LLVMTypeRef type = weir_spirv_result_in(reader, SPIRV_INTEGER);
  unsigned values = reader->at.rule->detail;
  struct spirv_argument arguments[4];
  for (unsigned i = 0; i < values + 2; i++)
    arguments[i] = spirv_unsigned(reader, i < values ? weir_spirv_next_of(reader, type)
                                                     : spirv_next_uint(reader));
  return weir_spirv_call(reader, reader->at.rule->name, type, arguments, values + 2);
}

/* The rule's name has the signs of the two vectors and of the result. */
static LLVMValueRef read_integer_dot(struct spirv_reader *reader) {
  struct weir_ir *ir = &reader->ir;
  const char *signs = reader->at.rule->name;
  bool accumulates = reader->at.rule->detail;
  LLVMTypeRef bytes = LLVMVectorType(ir->i8, 4);
  struct spirv_argument arguments[3];
  for (unsigned i = 0; i < 2U + accumulates; i++) {
    LLVMValueRef value = weir_spirv_next_in(reader, SPIRV_INTEGER);
    if (i < 2 && LLVMTypeOf(value) == ir->i32)
      value = LLVMBuildBitCast(ir->builder, value, bytes, "");
    arguments[i] = weir_spirv_number(reader, value, signs[i] == 's');
  }
  LLVMValueRef sum = weir_spirv_call(reader, accumulates ? "dot_acc_sat" : "dot", ir->i32,
                                     arguments, 2U + accumulates);
  return LLVMBuildIntCast2(ir->builder, sum,
                           weir_spirv_result_in(reader, SPIRV_INTEGER | SPIRV_SCALAR),
                           signs[2] == 's', "");
}

const struct spirv_rule weir_spirv_arithmetic_rules[] = {
    {SpvOpIAdd, read_integers, LLVMAdd, NULL},
    {SpvOpISub, read_integers, LLVMSub, NULL},
    {SpvOpIMul, read_integers, LLVMMul, NULL},
    {SpvOpUDiv, read_integers, LLVMUDiv, NULL},
    {SpvOpSDiv, read_integers, LLVMSDiv, NULL},
    {SpvOpUMod, read_integers, LLVMURem, NULL},
    {SpvOpSRem, read_integers, LLVMSRem, NULL},
    {SpvOpSMod, read_modulo, 0, NULL},
    {SpvOpSNegate, read_negation, 0, NULL},
    {SpvOpIAddCarry, read_extended, LLVMAdd, NULL},
    {SpvOpISubBorrow, read_extended, LLVMSub, NULL},
    {SpvOpUMulExtended, read_extended, LLVMMul, NULL},
    {SpvOpSMulExtended, read_extended, LLVMMul, NULL},
    {SpvOpSDot, read_integer_dot, false, "sss"},
    {SpvOpUDot, read_integer_dot, false, "uuu"},
    {SpvOpSUDot, read_integer_dot, false, "sus"},
    {SpvOpSDotAccSat, read_integer_dot, true, "sss"},
    {SpvOpUDotAccSat, read_integer_dot, true, "uuu"},
    {SpvOpSUDotAccSat, read_integer_dot, true, "sus"},

    {SpvOpFAdd, read_reals, LLVMFAdd, NULL},
    {SpvOpFSub, read_reals, LLVMFSub, NULL},
    {SpvOpFMul, read_reals, LLVMFMul, NULL},
    {SpvOpFDiv, read_reals, LLVMFDiv, NULL},
    {SpvOpFRem, read_real_remainder, 0, NULL},
    {SpvOpFMod, read_real_remainder, 0, NULL},
    {SpvOpFNegate, read_real_negation, 0, NULL},
    {SpvOpVectorTimesScalar, read_scaling, 0, NULL},
    {SpvOpDot, read_dot, 0, NULL},

    {SpvOpBitwiseAnd, read_mask, 0, NULL},
    {SpvOpBitwiseOr, read_integers, LLVMOr, NULL},
    {SpvOpBitwiseXor, read_integers, LLVMXor, NULL},
    {SpvOpNot, read_not, 0, NULL},
    {SpvOpShiftLeftLogical, read_shift, LLVMShl, NULL},
    {SpvOpShiftRightLogical, read_shift, LLVMLShr, NULL},
    {SpvOpShiftRightArithmetic, read_shift, LLVMAShr, NULL},
    {SpvOpBitCount, read_bit_function, 0, "llvm.ctpop"},
    {SpvOpBitReverse, read_bit_function, 0, "llvm.bitreverse"},
    {SpvOpBitFieldInsert, read_bit_field, 2, "bitfield_insert"},
    {SpvOpBitFieldSExtract, read_bit_field, 1, "bitfield_extract_signed"},
    {SpvOpBitFieldUExtract, read_bit_field, 1, "bitfield_extract_unsigned"},

    {SpvOpLogicalAnd, read_integers, LLVMAnd, NULL},
    {SpvOpLogicalOr, read_integers, LLVMOr, NULL},
    {SpvOpLogicalNot, read_not, 0, NULL},
    {SpvOpLogicalEqual, read_comparison, LLVMIntEQ, NULL},
    {SpvOpLogicalNotEqual, read_comparison, LLVMIntNE, NULL},
    {SpvOpAny, read_any_or_all, LLVMOr, NULL},
    {SpvOpAll, read_any_or_all, LLVMAnd, NULL},

    {SpvOpIEqual, read_comparison, LLVMIntEQ, NULL},
    {SpvOpINotEqual, read_comparison, LLVMIntNE, NULL},
    {SpvOpULessThan, read_comparison, LLVMIntULT, NULL},
    {SpvOpSLessThan, read_comparison, LLVMIntSLT, NULL},
    {SpvOpULessThanEqual, read_comparison, LLVMIntULE, NULL},
    {SpvOpSLessThanEqual, read_comparison, LLVMIntSLE, NULL},
    {SpvOpUGreaterThan, read_comparison, LLVMIntUGT, NULL},
    {SpvOpSGreaterThan, read_comparison, LLVMIntSGT, NULL},
    {SpvOpUGreaterThanEqual, read_comparison, LLVMIntUGE, NULL},
    {SpvOpSGreaterThanEqual, read_comparison, LLVMIntSGE, NULL},
    {SpvOpPtrEqual, read_comparison, LLVMIntEQ, NULL},
    {SpvOpPtrNotEqual, read_comparison, LLVMIntNE, NULL},

    {SpvOpFOrdEqual, read_real_comparison, LLVMRealOEQ, NULL},
    {SpvOpFUnordEqual, read_real_comparison, LLVMRealUEQ, NULL},
    {SpvOpFOrdNotEqual, read_real_comparison, LLVMRealONE, NULL},
    {SpvOpFUnordNotEqual, read_real_comparison, LLVMRealUNE, NULL},
    {SpvOpFOrdLessThan, read_real_comparison, LLVMRealOLT, NULL},
    {SpvOpFUnordLessThan, read_real_comparison, LLVMRealULT, NULL},
    {SpvOpFOrdLessThanEqual, read_real_comparison, LLVMRealOLE, NULL},
    {SpvOpFUnordLessThanEqual, read_real_comparison, LLVMRealULE, NULL},
    {SpvOpFOrdGreaterThan, read_real_comparison, LLVMRealOGT, NULL},
    {SpvOpFUnordGreaterThan, read_real_comparison, LLVMRealUGT, NULL},
    {SpvOpFOrdGreaterThanEqual, read_real_comparison, LLVMRealOGE, NULL},
    {SpvOpFUnordGreaterThanEqual, read_real_comparison, LLVMRealUGE, NULL},
    {SpvOpLessOrGreater, read_real_comparison, LLVMRealONE, NULL},
    {SpvOpOrdered, read_real_comparison, LLVMRealORD, NULL},
    {SpvOpUnordered, read_real_comparison, LLVMRealUNO, NULL},
    {SpvOpIsNan, read_classification, 0, "isnan"},
    {SpvOpIsInf, read_classification, 0, "isinf"},
    {SpvOpIsFinite, read_classification, 0, "isfinite"},
    {SpvOpIsNormal, read_classification, 0, "isnormal"},
    {SpvOpSignBitSet, read_classification, 0, "signbit"},
    {0},
};
