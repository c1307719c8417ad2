/* Computes with halves as floats, on targets that have no arithmetic of their own for them.
 *
 *   fmul half %a, %b     =>     narrowed(fmul float widened(%a), widened(%b))
 *
 * A float has more than twice a half's digits, so rounding twice gives the same as rounding once
 * (Figueroa, "When is double rounding innocuous?", 1995). The back end would do much the same, but
 * lane by lane for all except the four operations, and with a call for each conversion that the
 * processor lacks. Nothing may simplify the code afterwards, or the halves would come back. */
#include "llvmopencl/finish/finish.h"

enum {
  /* The bits of a float's fraction that a half lacks, and those of a double's that a float lacks.
   */
  HALF_SHIFT = 13,
  FLOAT_SHIFT = 29,
  REBIAS = (127 - 15) << 23,
  HALF_SMALLEST_NORMAL = 0x400,
  HALF_INFINITY = 0x7c00,
  HALF_QUIET_NAN = 0x7e00,
  HALF_SIGN = 0x8000,
  MAX_OPERANDS = 3
};

struct lowering {
  struct weir_ir *ir;
  bool converts; /* between halves and floats, in hardware */
  LLVMTypeRef half, single, twice, i16;
};

/* The type with `component` in place of the value's own. */
static LLVMTypeRef like(LLVMValueRef value, LLVMTypeRef component) {
  LLVMTypeRef type = LLVMTypeOf(value);
  return is_vector(type) ? LLVMVectorType(component, components_of(type)) : component;
}

static bool is_of(LLVMValueRef value, LLVMTypeRef component) {
  return component_type(LLVMTypeOf(value)) == component;
}

static LLVMValueRef cast(struct weir_ir *ir, LLVMOpcode opcode, LLVMValueRef value,
                         LLVMTypeRef component) {
  return LLVMBuildCast(ir->builder, opcode, value, like(value, component), "");
}

static LLVMValueRef with(struct weir_ir *ir, LLVMOpcode opcode, LLVMValueRef value,
                         int64_t constant) {
  return binary(ir, opcode, value, integer(LLVMTypeOf(value), constant));
}

static LLVMValueRef is_below(struct weir_ir *ir, LLVMValueRef value, int64_t limit) {
  return compare(ir, LLVMIntSLT, value, integer(LLVMTypeOf(value), limit));
}

/* In a sum with 1/2, a float's last bit has the weight of a subnormal half's. */
static LLVMValueRef one_half(const struct lowering *l, LLVMValueRef shape) {
  return LLVMConstBitCast(integer(like(shape, l->ir->i32), 126 << 23), like(shape, l->single));
}

static LLVMValueRef widened(const struct lowering *l, LLVMValueRef half) {
  struct weir_ir *ir = l->ir;
  if (l->converts || LLVMIsConstant(half))
    return cast(ir, LLVMFPExt, half, l->single);
  LLVMValueRef bits = cast(ir, LLVMZExt, cast(ir, LLVMBitCast, half, l->i16), ir->i32);
  LLVMValueRef magnitude = with(ir, LLVMAnd, bits, HALF_SIGN - 1);
  LLVMValueRef normal = with(ir, LLVMAdd, with(ir, LLVMShl, magnitude, HALF_SHIFT), REBIAS);
  normal =
      choose(ir, is_below(ir, magnitude, HALF_INFINITY), normal, with(ir, LLVMAdd, normal, REBIAS));
  LLVMValueRef offset = one_half(l, half);
  LLVMValueRef sum = binary(ir, LLVMOr, magnitude, cast(ir, LLVMBitCast, offset, ir->i32));
  LLVMValueRef subnormal = binary(ir, LLVMFSub, cast(ir, LLVMBitCast, sum, l->single), offset);
  LLVMValueRef result = choose(ir, is_below(ir, magnitude, HALF_SMALLEST_NORMAL),
                               cast(ir, LLVMBitCast, subnormal, ir->i32), normal);
  LLVMValueRef sign = with(ir, LLVMShl, with(ir, LLVMAnd, bits, HALF_SIGN), 16);
  return cast(ir, LLVMBitCast, binary(ir, LLVMOr, result, sign), l->single);
}

/* Rounds to odd at a float's precision, which a later rounding cannot take for a tie. */
static LLVMValueRef odd_float(const struct lowering *l, LLVMValueRef value) {
  struct weir_ir *ir = l->ir;
  int64_t dropped = (INT64_C(1) << FLOAT_SHIFT) - 1;
  LLVMValueRef bits = cast(ir, LLVMBitCast, value, ir->i64);
  LLVMValueRef sticky = with(ir, LLVMAdd, with(ir, LLVMAnd, bits, dropped), dropped);
  bits = with(ir, LLVMAnd, binary(ir, LLVMOr, bits, sticky), ~dropped);
  return cast(ir, LLVMFPTrunc, cast(ir, LLVMBitCast, bits, l->twice), l->single);
}

static LLVMValueRef narrowed(const struct lowering *l, LLVMValueRef value) {
  struct weir_ir *ir = l->ir;
  if (is_of(value, l->twice))
    value = odd_float(l, value);
  if (l->converts)
    return cast(ir, LLVMFPTrunc, value, l->half);
  LLVMValueRef bits = cast(ir, LLVMBitCast, value, ir->i32), offset = one_half(l, value);
  LLVMValueRef magnitude = with(ir, LLVMAnd, bits, INT32_MAX);
  LLVMValueRef sum = binary(ir, LLVMFAdd, cast(ir, LLVMBitCast, magnitude, l->single), offset);
  LLVMValueRef subnormal = with(ir, LLVMAnd, cast(ir, LLVMBitCast, sum, ir->i32), HALF_SIGN - 1);
  LLVMValueRef is_odd = with(ir, LLVMAnd, with(ir, LLVMLShr, magnitude, HALF_SHIFT), 1);
  LLVMValueRef pushed = with(ir, LLVMAdd, binary(ir, LLVMAdd, magnitude, is_odd),
                             (1 << (HALF_SHIFT - 1)) - 1 - REBIAS);
  LLVMValueRef finite =
      choose(ir, is_below(ir, magnitude, REBIAS + (HALF_SMALLEST_NORMAL << HALF_SHIFT)), subnormal,
             with(ir, LLVMLShr, pushed, HALF_SHIFT));
  LLVMValueRef special =
      choose(ir, LLVMBuildFCmp(ir->builder, LLVMRealUNO, value, value, ""),
             integer(LLVMTypeOf(bits), HALF_QUIET_NAN), integer(LLVMTypeOf(bits), HALF_INFINITY));
  LLVMValueRef result =
      choose(ir, is_below(ir, magnitude, REBIAS + (HALF_INFINITY << HALF_SHIFT)), finite, special);
  LLVMValueRef sign = with(ir, LLVMAnd, with(ir, LLVMLShr, bits, 16), HALF_SIGN);
  result = cast(ir, LLVMTrunc, binary(ir, LLVMOr, result, sign), l->i16);
  return cast(ir, LLVMBitCast, result, l->half);
}

/* A double holds the product, and the sum too unless it is far from a tie. */
static LLVMValueRef fused(const struct lowering *l, LLVMValueRef operands[MAX_OPERANDS]) {
  struct weir_ir *ir = l->ir;
  LLVMValueRef exact = binary(ir, LLVMFMul, operands[0], operands[1]);
  return binary(ir, LLVMFAdd, cast(ir, LLVMFPExt, exact, l->twice),
                cast(ir, LLVMFPExt, operands[2], l->twice));
}

/* The others that give a half only move its bits. */
static const char *const COMPUTING_INTRINSICS[] = {
    "llvm.ceil",    "llvm.floor",  "llvm.maximum",   "llvm.maximumnum", "llvm.maxnum",
    "llvm.minimum", "llvm.minnum", "llvm.nearbyint", "llvm.minimumnum", "llvm.rint",
    "llvm.round",   "llvm.sqrt",   "llvm.roundeven", "llvm.trunc",      "llvm.fma",
};

static LLVMValueRef lower_call(const struct lowering *l, LLVMValueRef call) {
  for (size_t i = 0; i < sizeof COMPUTING_INTRINSICS / sizeof *COMPUTING_INTRINSICS; i++) {
    const char *name = COMPUTING_INTRINSICS[i];
    if (!weir_calls_family(call, name) || weir_callee(call)[strlen(name)] != '.')
      continue;
    LLVMValueRef operands[MAX_OPERANDS] = {0};
    foreach_operand (k, call)
      operands[k] = widened(l, operand(call, k));
    return narrowed(l, weir_calls_family(call, "llvm.fma.")
                           ? fused(l, operands)
                           : weir_call_intrinsic(l->ir, name, like(call, l->single), operands,
                                                 weir_operand_count(call)));
  }
  return NULL;
}

/* These two give NULL for an instruction that may stay. */
static LLVMValueRef lower_giving_half(const struct lowering *l, LLVMValueRef instruction) {
  LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
  switch (opcode) {
  case LLVMFAdd:
  case LLVMFSub:
  case LLVMFMul:
  case LLVMFDiv: {
    LLVMValueRef left = widened(l, operand(instruction, 0));
    return narrowed(l, binary(l->ir, opcode, left, widened(l, operand(instruction, 1))));
  }
  case LLVMSIToFP:
  case LLVMUIToFP:
    return narrowed(l, cast(l->ir, opcode, operand(instruction, 0), l->single));
  case LLVMFPTrunc:
    return is_of(operand(instruction, 0), l->single) || is_of(operand(instruction, 0), l->twice)
               ? narrowed(l, operand(instruction, 0))
               : NULL;
  case LLVMCall:
    return lower_call(l, instruction);
  default:
    return NULL;
  }
}

static LLVMValueRef lower_taking_half(const struct lowering *l, LLVMValueRef instruction) {
  LLVMBuilderRef builder = l->ir->builder;
  LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
  if (opcode != LLVMFCmp && opcode != LLVMFPExt && opcode != LLVMFPToSI && opcode != LLVMFPToUI)
    return NULL;
  LLVMValueRef first = widened(l, operand(instruction, 0));
  if (opcode == LLVMFCmp)
    return LLVMBuildFCmp(builder, LLVMGetFCmpPredicate(instruction), first,
                         widened(l, operand(instruction, 1)), "");
  return LLVMBuildCast(builder, opcode, first, LLVMTypeOf(instruction), "");
}

void weir_lower_halves(struct weir_unit *unit) {
  struct weir_ir *ir = unit->ir;
  if (has_half_arithmetic(unit->job->target))
    return;
  const struct lowering l = {.ir = ir,
                             .converts = has_half_conversions(unit->job->target),
                             .half = LLVMHalfTypeInContext(ir->context),
                             .single = LLVMFloatTypeInContext(ir->context),
                             .twice = LLVMDoubleTypeInContext(ir->context),
                             .i16 = LLVMInt16TypeInContext(ir->context)};
  foreach_value (function, weir_bodies(ir, NULL)) {
    foreach_value (instruction, weir_instructions(ir, function)) {
      bool gives_half = is_of(instruction, l.half);
      if (!gives_half &&
          !(weir_operand_count(instruction) && is_of(operand(instruction, 0), l.half)))
        continue;
      build_before(ir, instruction);
      LLVMValueRef lowered =
          gives_half ? lower_giving_half(&l, instruction) : lower_taking_half(&l, instruction);
      if (lowered)
        weir_replace(instruction, lowered);
    }
  }
}
