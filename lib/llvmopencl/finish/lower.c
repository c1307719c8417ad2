/* Gives the operations that were kept abstract their final form, at whatever width they now have.
 *
 * A division by zero gives the dividend, and its remainder is 0. Vectors of up to 32-bit integers
 * are divided as floating-point numbers, which is exact, since no target divides them as they are.
 * An atomic that only one thread can see becomes a plain load and store. */
#include "llvmopencl/analysis/objects.h"
#include "llvmopencl/analysis/primitives.h"
#include "llvmopencl/finish/finish.h"

static LLVMValueRef quotient_of(struct weir_ir *ir, bool is_signed, LLVMValueRef dividend,
                                LLVMValueRef divisor, bool is_shared) {
  LLVMTypeRef type = LLVMTypeOf(dividend);
  unsigned width = is_vector(type) ? LLVMGetIntTypeWidth(LLVMGetElementType(type)) : 64;
  if (width > 32 || LLVMIsConstant(divisor))
    return binary(ir, is_signed ? LLVMSDiv : LLVMUDiv, dividend, divisor);
  LLVMTypeRef real = LLVMVectorType(width > 16 ? LLVMDoubleTypeInContext(ir->context)
                                               : LLVMFloatTypeInContext(ir->context),
                                    LLVMGetVectorSize(type));
  LLVMOpcode there = is_signed ? LLVMSIToFP : LLVMUIToFP;
  LLVMValueRef above = LLVMBuildCast(ir->builder, there, dividend, real, "");
  LLVMValueRef below = LLVMBuildCast(ir->builder, there, divisor, real, "");
  /* A reciprocal can leave the loop. It is too large by 8 roundings, so that no product falls short
   * of a whole quotient, and none reaches the next. */
  LLVMValueRef over_one = weir_splat_constant(
      LLVMConstReal(LLVMGetElementType(real), 1 + (width > 16 ? 0x1p-50 : 0x1p-21)),
      LLVMGetVectorSize(type));
  LLVMValueRef ratio = is_shared
                           ? binary(ir, LLVMFMul, above, binary(ir, LLVMFDiv, over_one, below))
                           : binary(ir, LLVMFDiv, above, below);
  return LLVMBuildCast(ir->builder, is_signed ? LLVMFPToSI : LLVMFPToUI, ratio, type, "");
}

static bool is_splat(LLVMValueRef vector) {
  for (unsigned i = 0; LLVMIsAShuffleVectorInst(vector) && i < LLVMGetNumMaskElements(vector); i++)
    if (LLVMGetMaskValue(vector, i))
      return false;
  return LLVMIsAShuffleVectorInst(vector);
}

static LLVMValueRef lower_division(struct weir_ir *ir, LLVMValueRef call) {
  LLVMOpcode opcode = weir_division_of(call);
  LLVMTypeRef type = LLVMTypeOf(call);
  LLVMValueRef dividend = operand(call, 0);
  LLVMValueRef given = operand(call, 1);
  if (!LLVMIsAConstantInt(given))
    given = LLVMBuildFreeze(ir->builder, given, "");
  LLVMValueRef negates =
      is_signed_division(opcode) ? compare(ir, LLVMIntEQ, given, integer(type, -1)) : NULL;
  LLVMValueRef traps = LLVMBuildIsNull(ir->builder, given, "");
  traps = negates ? binary(ir, LLVMOr, traps, negates) : traps;
  LLVMValueRef divisor = choose(ir, traps, integer(type, 1), given);
  LLVMValueRef quotient = quotient_of(ir, negates, dividend, divisor, is_splat(operand(call, 1)));
  if (is_remainder(opcode))
    return binary(ir, LLVMSub, dividend, binary(ir, LLVMMul, quotient, divisor));
  return negates ? choose(ir, negates, LLVMBuildNeg(ir->builder, dividend, ""), quotient)
                 : quotient;
}

/* Returns NULL for an operation that OpenCL C does not have. */
static LLVMValueRef updated(struct weir_ir *ir, LLVMValueRef atomic, LLVMValueRef old) {
  static const struct {
    LLVMOpcode opcode;
    LLVMIntPredicate keeps_old;
    const char *intrinsic;
  } ways[] = {
      [LLVMAtomicRMWBinOpAdd] = {.opcode = LLVMAdd},
      [LLVMAtomicRMWBinOpSub] = {.opcode = LLVMSub},
      [LLVMAtomicRMWBinOpAnd] = {.opcode = LLVMAnd},
      [LLVMAtomicRMWBinOpOr] = {.opcode = LLVMOr},
      [LLVMAtomicRMWBinOpXor] = {.opcode = LLVMXor},
      [LLVMAtomicRMWBinOpMax] = {.keeps_old = LLVMIntSGT},
      [LLVMAtomicRMWBinOpMin] = {.keeps_old = LLVMIntSLT},
      [LLVMAtomicRMWBinOpUMax] = {.keeps_old = LLVMIntUGT},
      [LLVMAtomicRMWBinOpUMin] = {.keeps_old = LLVMIntULT},
      [LLVMAtomicRMWBinOpFAdd] = {.opcode = LLVMFAdd},
      [LLVMAtomicRMWBinOpFSub] = {.opcode = LLVMFSub},
      [LLVMAtomicRMWBinOpFMax] = {.intrinsic = "llvm.maxnum"},
      [LLVMAtomicRMWBinOpFMin] = {.intrinsic = "llvm.minnum"},
  };
  LLVMAtomicRMWBinOp operation = LLVMGetAtomicRMWBinOp(atomic);
  LLVMValueRef value = operand(atomic, 1);
  if (operation == LLVMAtomicRMWBinOpXchg)
    return value;
  if (operation >= sizeof ways / sizeof *ways || operation == LLVMAtomicRMWBinOpNand)
    return NULL;
  if (ways[operation].opcode)
    return binary(ir, ways[operation].opcode, old, value);
  if (ways[operation].intrinsic)
    return weir_call_intrinsic(ir, ways[operation].intrinsic, LLVMTypeOf(old),
                               (LLVMValueRef[]){old, value}, 2);
  return choose(ir, compare(ir, ways[operation].keeps_old, old, value), old, value);
}

static void lower_atomic(struct weir_ir *ir, LLVMValueRef atomic) {
  LLVMValueRef address = operand(atomic, 0);
  LLVMValueRef old =
      weir_load(ir, LLVMTypeOf(operand(atomic, 1)), address, LLVMGetAlignment(atomic));
  LLVMValueRef result = old;
  LLVMValueRef stored = NULL;
  if (has_opcode(atomic, LLVMAtomicCmpXchg)) {
    LLVMValueRef matches = compare(ir, LLVMIntEQ, old, operand(atomic, 1));
    stored = choose(ir, matches, operand(atomic, 2), old);
    result = LLVMBuildInsertValue(ir->builder, LLVMGetPoison(LLVMTypeOf(atomic)), old, 0, "");
    result = LLVMBuildInsertValue(ir->builder, result, matches, 1, "");
  } else {
    stored = updated(ir, atomic, old);
  }
  if (!stored)
    return;
  weir_copy_tag(ir, old, atomic);
  weir_copy_tag(ir, weir_store(ir, stored, address, LLVMGetAlignment(atomic)), atomic);
  weir_replace(atomic, result);
}

/* Most offers of a minimum or a maximum lose, and need no locked instruction to find that out. */
static void read_before_update(struct weir_ir *ir, LLVMValueRef atomic) {
  LLVMBasicBlockRef rest = weir_open_before(ir, atomic);
  LLVMSetCurrentDebugLocation2(ir->builder, LLVMInstructionGetDebugLoc(atomic));
  LLVMValueRef old =
      weir_load(ir, LLVMTypeOf(atomic), operand(atomic, 0), LLVMGetAlignment(atomic));
  LLVMSetOrdering(old, LLVMGetOrdering(atomic) == LLVMAtomicOrderingMonotonic
                           ? LLVMAtomicOrderingMonotonic
                           : LLVMAtomicOrderingSequentiallyConsistent);
  LLVMValueRef loses = compare(ir, LLVMIntEQ, updated(ir, atomic, old), old);
  struct weir_fork fork = weir_begin_fork(ir, LLVMBuildFreeze(ir->builder, loses, ""));
  weir_switch_fork(ir, &fork, old);
  LLVMValueRef result = weir_end_fork(ir, &fork, weir_clone(ir, atomic));
  weir_close_before(ir, rest);
  weir_replace(atomic, result);
}

static bool offers_extreme(LLVMValueRef instruction) {
  return has_opcode(instruction, LLVMAtomicRMW) &&
         LLVMGetAtomicRMWBinOp(instruction) >= LLVMAtomicRMWBinOpMax &&
         LLVMGetAtomicRMWBinOp(instruction) <= LLVMAtomicRMWBinOpUMin;
}

static void lower_instruction(struct weir_ir *ir, LLVMValueRef instruction) {
  bool is_private = weir_address(instruction) && LLVMIsAtomic(instruction) &&
                    LLVMIsAtomicSingleThread(instruction);
  if (calls(instruction, WEIR_DIVIDE)) {
    build_before(ir, instruction);
    weir_replace(instruction, lower_division(ir, instruction));
  } else if (calls(instruction, WEIR_PRESENT)) {
    weir_replace(instruction, operand(instruction, 1));
  } else if (is_private && (LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction))) {
    LLVMSetAtomicSingleThread(instruction, false);
    LLVMSetOrdering(instruction, LLVMAtomicOrderingNotAtomic);
  } else if (is_private) {
    build_before(ir, instruction);
    lower_atomic(ir, instruction);
  } else if (offers_extreme(instruction) && weir_orders_nothing(instruction)) {
    read_before_update(ir, instruction);
  }
}

void weir_lower_operations(struct weir_unit *unit) {
  foreach_function (function, unit->ir->module)
    foreach_value (instruction, weir_instructions(unit->ir, function))
      lower_instruction(unit->ir, instruction);
}
