/* Makes arithmetic total, and the same at every width.
 *
 * LLVM may assume that a divisor is not zero, and x86 traps if it is. A division whose divisor is
 * not a harmless constant therefore becomes an opaque call until the code has been widened:
 *
 *   %q = sdiv i32 %a, %b     =>     %q = call i32 @__weir_divide.sdiv.i32(i32 %a, i32 %b)
 *
 * Whether llvm.fmuladd is fused is decided here, since the back end could decide differently for
 * scalars and for vectors. */
#include "llvmopencl/analysis/primitives.h"
#include "llvmopencl/prepare/prepare.h"

/* The 32-bit value that this one is the zero extension of, or NULL. */
static LLVMValueRef narrow_half(struct weir_ir *ir, LLVMValueRef value) {
  int64_t constant = 0;
  if (weir_is_integer(value, &constant))
    return constant >= 0 && constant <= UINT32_MAX ? integer(ir->i32, constant) : NULL;
  return has_opcode(value, LLVMZExt) && width_of(operand(value, 0)) == 32 ? operand(value, 0)
                                                                          : NULL;
}

static LLVMValueRef divide(struct weir_ir *ir, LLVMOpcode opcode, LLVMValueRef dividend,
                           LLVMValueRef divisor) {
  if (weir_is_safe_divisor(opcode, divisor))
    return binary(ir, opcode, dividend, divisor);
  if (width_of(divisor) == 64 && narrow_half(ir, dividend) && narrow_half(ir, divisor)) {
    LLVMValueRef result = weir_build_division(ir, is_remainder(opcode) ? LLVMURem : LLVMUDiv,
                                              narrow_half(ir, dividend), narrow_half(ir, divisor));
    return resize(ir, result, ir->i64);
  }
  return weir_build_division(ir, opcode, dividend, divisor);
}

static LLVMValueRef divide_elements(struct weir_ir *ir, LLVMOpcode opcode, LLVMValueRef division) {
  LLVMValueRef result = LLVMGetPoison(LLVMTypeOf(division));
  for (unsigned i = 0; i < LLVMGetVectorSize(LLVMTypeOf(division)); i++) {
    LLVMValueRef index = integer(ir->i32, i);
    LLVMValueRef dividend = LLVMBuildExtractElement(ir->builder, operand(division, 0), index, "");
    LLVMValueRef divisor = LLVMBuildExtractElement(ir->builder, operand(division, 1), index, "");
    result = LLVMBuildInsertElement(ir->builder, result, divide(ir, opcode, dividend, divisor),
                                    index, "");
  }
  return result;
}

/* Also turns a call back into an instruction once its divisor has become a constant. */
void weir_guard_divisions(struct weir_ir *ir, LLVMValueRef function) {
  foreach_value (division, weir_instructions(ir, function)) {
    LLVMOpcode opcode = weir_division_of(division);
    if (!opcode ||
        (!LLVMIsACallInst(division) && weir_is_safe_divisor(opcode, operand(division, 1))))
      continue;
    build_before(ir, division);
    LLVMValueRef result = kind_of(division) == LLVMVectorTypeKind
                              ? divide_elements(ir, opcode, division)
                              : divide(ir, opcode, operand(division, 0), operand(division, 1));
    weir_replace_with_name(ir, division, result);
  }
}

static void lower_multiply_add(struct weir_unit *unit, LLVMValueRef call) {
  struct weir_ir *ir = unit->ir;
  LLVMValueRef arguments[] = {operand(call, 0), operand(call, 1), operand(call, 2)};
  build_before(ir, call);
  bool is_half = LLVMGetTypeKind(component_type(LLVMTypeOf(call))) == LLVMHalfTypeKind;
  LLVMValueRef result =
      (is_half ? has_half_arithmetic(unit->job->target) : unit->job->target->has_fma)
          ? weir_call_intrinsic(ir, "llvm.fma", LLVMTypeOf(call), arguments, 3)
          : binary(ir, LLVMFAdd, binary(ir, LLVMFMul, arguments[0], arguments[1]), arguments[2]);
  if (LLVMIsAInstruction(result))
    LLVMSetFastMathFlags(result, LLVMGetFastMathFlags(call));
  weir_replace(call, result);
}

/* llvm.minnum and maxnum may give either zero, and which one would depend on the width. */
static void lower_min_or_max(struct weir_ir *ir, LLVMValueRef call,
                             LLVMRealPredicate takes_second) {
  LLVMValueRef first = operand(call, 0);
  LLVMValueRef second = operand(call, 1);
  build_before(ir, call);
  LLVMValueRef better =
      choose(ir, LLVMBuildFCmp(ir->builder, takes_second, first, second, ""), second, first);
  weir_replace(
      call, choose(ir, LLVMBuildFCmp(ir->builder, LLVMRealUNO, first, first, ""), second, better));
}

static LLVMValueRef without_poison(struct weir_ir *ir, LLVMValueRef constant) {
  if (LLVMIsPoison(constant))
    return LLVMConstNull(LLVMTypeOf(constant));
  if (!LLVMIsAConstantVector(constant))
    return constant;
  LLVMValueRef *elements = weir_new(ir->pool, LLVMValueRef, weir_operand_count(constant));
  foreach_operand (i, constant)
    elements[i] = without_poison(ir, operand(constant, i));
  return LLVMConstVector(elements, weir_operand_count(constant));
}

/* Clang folds a constant division by zero to poison, which would spread to the code around it. The
 * poison that a vector is built from is harmless. */
static void replace_poison(struct weir_ir *ir, LLVMValueRef instruction) {
  if (LLVMIsAShuffleVectorInst(instruction))
    return;
  foreach_operand (i, instruction)
    if (LLVMIsConstant(operand(instruction, i)) && (i || !LLVMIsAInsertElementInst(instruction)))
      LLVMSetOperand(instruction, i, without_poison(ir, operand(instruction, i)));
}

/* Out of range, a conversion gives some value (OpenCL C 6.4.3.3), where LLVM's gives poison. */
static void freeze_conversion(struct weir_ir *ir, LLVMValueRef conversion) {
  build_before(ir, conversion);
  weir_replace(conversion, LLVMBuildFreeze(ir->builder, weir_clone(ir, conversion), ""));
}

static void define_in(struct weir_unit *unit, LLVMValueRef function) {
  foreach_value (instruction, weir_instructions(unit->ir, function)) {
    replace_poison(unit->ir, instruction);
    if (weir_calls_family(instruction, "llvm.fmuladd."))
      lower_multiply_add(unit, instruction);
    else if (weir_calls_family(instruction, "llvm.minnum."))
      lower_min_or_max(unit->ir, instruction, LLVMRealOGT);
    else if (weir_calls_family(instruction, "llvm.maxnum."))
      lower_min_or_max(unit->ir, instruction, LLVMRealOLT);
    else if (has_opcode(instruction, LLVMFPToSI) || has_opcode(instruction, LLVMFPToUI))
      freeze_conversion(unit->ir, instruction);
  }
  weir_guard_divisions(unit->ir, function);
}

void weir_define_arithmetic(struct weir_unit *unit) {
  foreach_value (function, weir_bodies(unit->ir, NULL))
    define_in(unit, function);
}
