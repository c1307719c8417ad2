/* Runs what cannot be widened lane by lane, inside the vector code: as straight code if every lane
 * is active, and otherwise as a loop over the active ones. */
#include "llvmopencl/vectorise/widener.h"

/* Where each lane's operand comes from. */
struct source {
  LLVMValueRef scalar; /* the operand, or the address that `offsets` are added to */
  LLVMValueRef vector;
  unsigned components; /* of each lane, if the operand is a vector itself */
  /* A variable that holds the lanes' offsets. Read from there, they keep updates of one table
   * several times quicker on AMD's cores than if they are extracted from a register. */
  LLVMValueRef offsets;
};

static struct source source_of(struct weir_widener *w, LLVMValueRef instruction, unsigned index,
                               unsigned copy) {
  struct weir_ir *ir = w->ir;
  LLVMValueRef value = operand(instruction, index);
  if (shape_of(w, value).kind == WEIR_UNIFORM)
    return (struct source){.scalar = weir_first_lane(w, value, copy)};
  bool is_address = weir_address(instruction) && index == has_opcode(instruction, LLVMStore);
  if (!is_address || !is_in_small_object(value))
    return (struct source){
        .vector = weir_all_lanes(w, value, copy),
        .components = kind_of(value) == LLVMVectorTypeKind ? components_of(LLVMTypeOf(value)) : 0};
  LLVMValueRef offsets = weir_narrow_offset(w, value, copy, true);
  LLVMValueRef base = weir_first_lane(w, weir_base_of(value), 0);
  struct source source = {.scalar = LLVMBuildPointerCast(ir->builder, base, LLVMTypeOf(value), "")};
  source.offsets = weir_new_variable(ir, LLVMTypeOf(offsets), "offsets");
  LLVMSetVolatile(LLVMBuildStore(ir->builder, offsets, source.offsets), true);
  return source;
}

static LLVMValueRef operand_in_lane(struct weir_widener *w, struct source source,
                                    LLVMValueRef lane) {
  struct weir_ir *ir = w->ir;
  if (source.components)
    return weir_get_components(w, source.vector, lane, source.components);
  if (!source.offsets)
    return source.vector ? weir_get_lane(w, source.vector, lane) : source.scalar;
  LLVMValueRef offset =
      weir_load(ir, ir->i32, advance(ir, source.offsets, weir_scale(ir, lane, 4)), 4);
  LLVMSetVolatile(offset, true);
  return advance(ir, source.scalar, resize_signed(ir, offset, ir->i64));
}

static LLVMValueRef run_lane(struct weir_widener *w, LLVMValueRef instruction,
                             const struct source *sources, LLVMValueRef lane,
                             LLVMValueRef results) {
  LLVMValueRef *operands = weir_new(w->ir->pool, LLVMValueRef, weir_operand_count(instruction));
  foreach_operand (i, instruction)
    operands[i] = operand_in_lane(w, sources[i], lane);
  LLVMValueRef scalar = weir_clone_with(w->ir, instruction, operands);
  return results ? weir_set_lane(w, results, lane, scalar) : NULL;
}

static LLVMValueRef run_every_lane(struct weir_widener *w, LLVMValueRef instruction,
                                   const struct source *sources, LLVMValueRef results) {
  for (unsigned lane = 0; lane < w->lanes; lane++)
    results = run_lane(w, instruction, sources, integer(w->ir->i64, lane), results);
  return results;
}

static LLVMValueRef run_active_lanes(struct weir_widener *w, LLVMValueRef instruction,
                                     const struct source *sources, LLVMValueRef results,
                                     LLVMValueRef mask) {
  struct weir_ir *ir = w->ir;
  LLVMValueRef active = resize(ir, weir_mask_bits(w, mask), ir->i64);
  LLVMBasicBlockRef before = LLVMGetInsertBlock(ir->builder);
  LLVMBasicBlockRef done = weir_new_block(ir, "lanes.done");
  LLVMBasicBlockRef body = weir_new_block(ir, "lane");
  LLVMBasicBlockRef test = weir_new_block(ir, "lanes.left");
  LLVMBuildBr(ir->builder, test);

  build_in(ir, test);
  LLVMValueRef left = LLVMBuildPhi(ir->builder, ir->i64, "left");
  LLVMValueRef so_far = results ? LLVMBuildPhi(ir->builder, LLVMTypeOf(results), "") : NULL;
  LLVMBuildCondBr(ir->builder, LLVMBuildIsNull(ir->builder, left, ""), done, body);

  build_in(ir, body);
  LLVMValueRef lane =
      weir_call_intrinsic(ir, "llvm.cttz", ir->i64, (LLVMValueRef[]){left, integer(ir->i1, 1)}, 2);
  LLVMValueRef next = run_lane(w, instruction, sources, lane, so_far);
  weir_add_incoming(left, active, before);
  weir_add_incoming(left, binary(ir, LLVMAnd, left, weir_add_constant(ir, left, -1)), body);
  if (results) {
    weir_add_incoming(so_far, results, before);
    weir_add_incoming(so_far, next, body);
  }
  LLVMBuildBr(ir->builder, test);
  build_in(ir, done);
  return so_far;
}

LLVMValueRef weir_run_lanes(struct weir_widener *w, LLVMValueRef instruction, unsigned copy) {
  struct weir_ir *ir = w->ir;
  struct source *sources = weir_new(ir->pool, struct source, weir_operand_count(instruction));
  foreach_operand (i, instruction)
    sources[i] = source_of(w, instruction, i, copy);
  LLVMValueRef results = LLVMGetFirstUse(instruction)
                             ? LLVMConstNull(weir_wide_type(w, LLVMTypeOf(instruction)))
                             : NULL;
  /* A pure result may serve other copies too, whose masks differ. */
  LLVMValueRef mask = weir_is_pure(instruction) ? NULL : w->mask.of[copy];
  if (!mask && weir_address(instruction))
    return run_every_lane(w, instruction, sources, results);
  if (!mask)
    mask = LLVMConstAllOnes(weir_wide_type(w, ir->i1));
  return run_active_lanes(w, instruction, sources, results, mask);
}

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

static const struct combination *combination_for(struct weir_widener *w, LLVMValueRef atomic) {
  if (!has_opcode(atomic, LLVMAtomicRMW) || !is_uniform(w->shapes, operand(atomic, 0)) ||
      (LLVMGetFirstUse(atomic) && LLVMGetAtomicRMWBinOp(atomic) != LLVMAtomicRMWBinOpAdd))
    return NULL;
  for (size_t i = 0; i < sizeof combinations / sizeof *combinations; i++)
    if (combinations[i].operation == LLVMGetAtomicRMWBinOp(atomic))
      return &combinations[i];
  return NULL;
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

/* Lanes that all update one address act as if they had come one right after another. */
bool weir_combine_atomic(struct weir_widener *w, LLVMValueRef atomic) {
  struct weir_ir *ir = w->ir;
  const struct combination *how = combination_for(w, atomic);
  if (!how)
    return false;
  uint64_t sign = UINT64_C(1) << (width_of(atomic) - 1);
  int64_t neutral = (int64_t)((how->low_bits ? sign - 1 : 0) | (how->sign_bit ? sign : 0));
  for (unsigned c = 0; c < w->copies; c++) {
    LLVMValueRef values = weir_all_lanes(w, operand(atomic, 1), c);
    if (w->mask.of[c])
      values = choose(ir, w->mask.of[c], values, integer(LLVMTypeOf(values), neutral));
    LLVMValueRef total = weir_call_intrinsic(ir, how->reduction, LLVMTypeOf(atomic), &values, 1);
    LLVMValueRef operands[] = {weir_first_lane(w, operand(atomic, 0), 0), total};
    LLVMValueRef old = weir_clone_with(ir, atomic, operands);
    if (LLVMGetFirstUse(atomic))
      weir_define_wide(w, atomic)->vector[c] =
          binary(ir, LLVMAdd, weir_splat(w, old), sums_before(w, values));
  }
  return true;
}
