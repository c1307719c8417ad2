/* On targets with no mask registers, computes masks as vectors of 32-bit lanes, which is what
 * comparisons give and blends take. The back end would pack a vector of i1 into a short vector for
 * each logical operation and at the end of each block, and unpack it at each use. Only a
 * lane's sign counts. */
#include "llvmopencl/finish/finish.h"

struct widening {
  struct weir_ir *ir;
  struct weir_map wide;
};

static bool is_mask(struct weir_ir *ir, LLVMValueRef value) {
  return kind_of(value) == LLVMVectorTypeKind && LLVMGetElementType(LLVMTypeOf(value)) == ir->i1;
}

/* Whether an instruction makes a mask from masks and scalar truth values. */
static bool is_logic(struct weir_ir *ir, LLVMValueRef value) {
  switch (LLVMGetInstructionOpcode(value)) {
  case LLVMAnd:
  case LLVMOr:
  case LLVMXor:
  case LLVMFreeze:
  case LLVMSelect:
  case LLVMPHI:
  case LLVMInsertElement:
  case LLVMShuffleVector:
    return is_mask(ir, value);
  default:
    return false;
  }
}

static LLVMValueRef wide_form(struct widening *w, LLVMValueRef mask);

static LLVMValueRef narrow_before(struct widening *w, LLVMValueRef mask, LLVMValueRef user) {
  LLVMValueRef wide = wide_form(w, mask);
  build_before(w->ir, user);
  return compare(w->ir, LLVMIntSLT, wide, LLVMConstNull(LLVMTypeOf(wide)));
}

static LLVMValueRef wide_operand(struct widening *w, LLVMValueRef logic, unsigned index,
                                 LLVMValueRef wide) {
  LLVMValueRef given = operand(logic, index);
  if (has_opcode(logic, LLVMSelect) && index == 0)
    return is_mask(w->ir, given) ? narrow_before(w, given, wide) : given;
  if (is_mask(w->ir, given))
    return wide_form(w, given);
  build_before(w->ir, wide);
  return LLVMTypeOf(given) == w->ir->i1 ? resize_signed(w->ir, given, w->ir->i32) : given;
}

static LLVMValueRef wide_form(struct widening *w, LLVMValueRef mask) {
  struct weir_ir *ir = w->ir;
  LLVMValueRef wide = weir_get(&w->wide, mask);
  if (wide)
    return wide;
  LLVMTypeRef type = LLVMVectorType(ir->i32, LLVMGetVectorSize(LLVMTypeOf(mask)));
  if (is_logic(ir, mask)) {
    build_before(ir, mask);
    wide = weir_clone(ir, mask);
    weir_set_type(wide, type);
    weir_put(ir->pool, &w->wide, mask, wide);
    foreach_operand (i, mask)
      LLVMSetOperand(wide, i, wide_operand(w, mask, i, wide));
    return wide;
  }
  if (LLVMIsAInstruction(mask))
    build_before(ir, LLVMGetNextInstruction(mask));
  else if (LLVMIsAArgument(mask))
    build_before(ir, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(LLVMGetParamParent(mask))));
  wide = resize_signed(ir, mask, type);
  weir_put(ir->pool, &w->wide, mask, wide);
  return wide;
}

static void widen_in(struct weir_ir *ir, LLVMValueRef function) {
  struct widening w = {.ir = ir};
  weir_values replaced = {0};
  foreach_value (user, weir_instructions(ir, function)) {
    if (is_logic(ir, user)) {
      weir_push(ir->pool, replaced, user);
      continue;
    }
    foreach_operand (i, user) {
      LLVMValueRef mask = operand(user, i);
      if (LLVMIsAInstruction(mask) && is_mask(ir, mask) &&
          (is_logic(ir, mask) || LLVMGetInstructionParent(mask) != LLVMGetInstructionParent(user)))
        LLVMSetOperand(user, i, narrow_before(&w, mask, user));
    }
  }
  foreach_item (logic, replaced)
    weir_replace(logic, LLVMGetPoison(LLVMTypeOf(logic)));
}

void weir_widen_masks(struct weir_unit *unit) {
  if (!unit->job->target->has_mask_registers && unit->method == WEIR_METHOD_SIMD)
    foreach_function (function, unit->ir->module)
      widen_in(unit->ir, function);
}
