/* Atomic updates of a vector. Lanes that update one address act as if they had come one right after
 * another, so one atomic serves for them all. */
#include "llvmopencl/vectorise/widener.h"

static const struct combination {
  LLVMAtomicRMWBinOp operation;
  const char *reduction;
  /* The value that changes nothing, as the bits below the sign and the sign. */
  bool low_bits, sign_bit;
} combinations[] = {
    {LLVMAtomicRMWBinOpAdd, "llvm.vector.reduce.add", false, false},
    {LLVMAtomicRMWBinOpSub, "llvm.vector.reduce.add", false, false},
    {LLVMAtomicRMWBinOpOr, "llvm.vector.reduce.or", false, false},
    {LLVMAtomicRMWBinOpXor, "llvm.vector.reduce.xor", false, false},
    {LLVMAtomicRMWBinOpAnd, "llvm.vector.reduce.and", true, true},
    {LLVMAtomicRMWBinOpMax, "llvm.vector.reduce.smax", false, true},
    {LLVMAtomicRMWBinOpMin, "llvm.vector.reduce.smin", true, false},
    {LLVMAtomicRMWBinOpUMax, "llvm.vector.reduce.umax", false, false},
    {LLVMAtomicRMWBinOpUMin, "llvm.vector.reduce.umin", true, true},
};

/* One copy of an atomic. */
struct update {
  LLVMValueRef atomic;
  const struct combination *how;
  unsigned copy;
};

static const struct combination *combination_for(LLVMValueRef atomic) {
  if (!has_opcode(atomic, LLVMAtomicRMW) ||
      (LLVMGetFirstUse(atomic) && LLVMGetAtomicRMWBinOp(atomic) != LLVMAtomicRMWBinOpAdd))
    return NULL;
  for (size_t i = 0; i < sizeof combinations / sizeof *combinations; i++)
    if (combinations[i].operation == LLVMGetAtomicRMWBinOp(atomic))
      return &combinations[i];
  return NULL;
}

static LLVMValueRef neutral_values(struct weir_widener *w, struct update update) {
  uint64_t sign = UINT64_C(1) << (width_of(update.atomic) - 1);
  return integer(
      weir_wide_type(w, LLVMTypeOf(update.atomic)),
      (int64_t)((update.how->low_bits ? sign - 1 : 0) | (update.how->sign_bit ? sign : 0)));
}

/* In each lane, the sum of the lanes before it. */
static LLVMValueRef sums_before(struct weir_widener *w, LLVMValueRef values) {
  LLVMValueRef sums = values;
  for (unsigned reach = 1; reach < w->lanes; reach *= 2) {
    int picks[WEIR_MAX_LANES];
    for (unsigned lane = 0; lane < w->lanes; lane++)
      picks[lane] = (int)(lane < reach ? w->lanes : lane - reach);
    sums = binary(w->ir, LLVMAdd, sums,
                  weir_shuffle(w, sums, LLVMConstNull(LLVMTypeOf(sums)), picks, w->lanes));
  }
  return binary(w->ir, LLVMSub, sums, values);
}

/* Returns what each lane has read, if that is used. */
static LLVMValueRef update_once(struct weir_widener *w, struct update update) {
  struct weir_ir *ir = w->ir;
  LLVMValueRef values = weir_all_lanes(w, operand(update.atomic, 1), update.copy);
  if (w->mask.of[update.copy])
    values = choose(ir, w->mask.of[update.copy], values, neutral_values(w, update));
  LLVMValueRef operands[] = {
      weir_first_lane(w, operand(update.atomic, 0), 0),
      weir_call_intrinsic(ir, update.how->reduction, LLVMTypeOf(update.atomic), &values, 1)};
  LLVMValueRef old = weir_clone_with(ir, update.atomic, operands);
  return LLVMGetFirstUse(update.atomic)
             ? binary(ir, LLVMAdd, weir_splat(w, old), sums_before(w, values))
             : NULL;
}

/* A lane that would change nothing is not worth a locked instruction. */
static void update_where_needed(struct weir_widener *w, struct update update) {
  struct weir_ir *ir = w->ir;
  LLVMValueRef values = weir_all_lanes(w, operand(update.atomic, 1), update.copy);
  LLVMValueRef mask =
      compare(ir, LLVMIntNE, LLVMBuildFreeze(ir->builder, values, ""), neutral_values(w, update));
  if (w->mask.of[update.copy])
    mask = binary(ir, LLVMAnd, mask, w->mask.of[update.copy]);
  weir_run_lanes_of(w, update.atomic, update.copy, mask);
}

/* The lanes' amounts are added one after another, as their own atomics would add them. */
static void add_reals_once(struct weir_widener *w, LLVMValueRef atomic, unsigned copy) {
  struct weir_ir *ir = w->ir;
  LLVMTypeRef real = LLVMTypeOf(atomic);
  LLVMTypeRef bits = LLVMIntTypeInContext(ir->context, 8 * (unsigned)size_of(ir, real));
  LLVMValueRef amounts = weir_all_lanes(w, operand(atomic, 1), copy);
  if (w->mask.of[copy])
    amounts = choose(ir, w->mask.of[copy], amounts, weir_splat(w, LLVMConstReal(real, -0.0)));
  LLVMValueRef address = weir_first_lane(w, operand(atomic, 0), 0);
  LLVMValueRef first = weir_load(ir, bits, address, LLVMGetAlignment(atomic));
  if (!LLVMIsAtomicSingleThread(atomic))
    LLVMSetOrdering(first, LLVMAtomicOrderingMonotonic);
  weir_copy_tag(ir, first, atomic);
  LLVMBasicBlockRef before = LLVMGetInsertBlock(ir->builder);
  LLVMBasicBlockRef done = weir_new_block(ir, "added");
  LLVMBasicBlockRef attempt = weir_new_block(ir, "add");
  LLVMBuildBr(ir->builder, attempt);
  build_in(ir, attempt);
  LLVMValueRef old = LLVMBuildPhi(ir->builder, bits, "old");
  LLVMValueRef arguments[] = {LLVMBuildBitCast(ir->builder, old, real, ""), amounts};
  LLVMValueRef sum = weir_call_intrinsic(ir, "llvm.vector.reduce.fadd", real, arguments, 2);
  LLVMValueRef swap = LLVMBuildAtomicCmpXchg(
      ir->builder, address, old, LLVMBuildBitCast(ir->builder, sum, bits, ""),
      LLVMGetOrdering(atomic), LLVMAtomicOrderingMonotonic, LLVMIsAtomicSingleThread(atomic));
  weir_copy_tag(ir, swap, atomic);
  weir_add_incoming(old, first, before);
  weir_add_incoming(old, LLVMBuildExtractValue(ir->builder, swap, 0, ""), attempt);
  LLVMBuildCondBr(ir->builder, LLVMBuildExtractValue(ir->builder, swap, 1, ""), done, attempt);
  build_in(ir, done);
}

bool weir_widen_atomic(struct weir_widener *w, LLVMValueRef atomic) {
  if (has_opcode(atomic, LLVMAtomicRMW) &&
      LLVMGetAtomicRMWBinOp(atomic) == LLVMAtomicRMWBinOpFAdd && !LLVMGetFirstUse(atomic) &&
      is_uniform(w->shapes, operand(atomic, 0))) {
    for (unsigned copy = 0; copy < w->copies; copy++)
      add_reals_once(w, atomic, copy);
    return true;
  }
  struct update update = {atomic, combination_for(atomic), 0};
  if (!update.how)
    return false;
  bool has_one_address = is_uniform(w->shapes, operand(atomic, 0));
  if (!has_one_address && (LLVMGetFirstUse(atomic) || LLVMIsAtomicSingleThread(atomic) ||
                           !weir_orders_nothing(atomic) || LLVMIsConstant(operand(atomic, 1))))
    return false;
  for (; update.copy < w->copies; update.copy++) {
    if (has_one_address)
      weir_define_wide(w, atomic)->vector[update.copy] = update_once(w, update);
    else
      update_where_needed(w, update);
  }
  return true;
}
