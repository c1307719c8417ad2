/* Runs what cannot be widened lane by lane, inside the vector code: as straight code if every lane
 * is active, and otherwise as a loop over the active ones. */
#include "llvmopencl/vectorise/widener.h"

/* Where each lane's operand comes from. */
struct source {
  LLVMValueRef scalar; /* the operand, or the address that offsets are added to */
  LLVMValueRef vector;
  unsigned components; /* of each lane, if the operand is a vector itself */
  bool is_offset;
  /* A variable that holds the vector. Read from there, the lanes' offsets keep updates of one table
   * several times quicker on AMD's cores than if they are extracted from a register. And in a loop,
   * LLVM would store the vector anew for each lane. */
  LLVMValueRef variable;
};

static struct source source_of(struct weir_widener *w, LLVMValueRef instruction, unsigned index,
                               unsigned copy) {
  struct weir_ir *ir = w->ir;
  LLVMValueRef value = operand(instruction, index);
  if (shape_of(w, value).kind == WEIR_UNIFORM)
    return (struct source){.scalar = weir_first_lane(w, value, copy)};
  struct source source = {
      .vector = weir_all_lanes(w, value, copy),
      .components = kind_of(value) == LLVMVectorTypeKind ? components_of(LLVMTypeOf(value)) : 0,
      .is_offset = weir_address(instruction) && index == has_opcode(instruction, LLVMStore) &&
                   is_in_small_object(value)};
  if (source.is_offset) {
    source.vector = weir_narrow_offset(w, value, copy, true);
    source.scalar = LLVMBuildPointerCast(ir->builder, weir_first_lane(w, weir_base_of(value), 0),
                                         LLVMTypeOf(value), "");
  }
  if (weir_address(instruction) && (width_of(value) == 32 || width_of(value) == 64)) {
    source.variable = weir_new_variable(ir, LLVMTypeOf(source.vector), "lanes");
    LLVMSetVolatile(LLVMBuildStore(ir->builder, source.vector, source.variable), true);
  }
  return source;
}

static LLVMValueRef operand_in_lane(struct weir_widener *w, struct source source,
                                    LLVMValueRef lane) {
  struct weir_ir *ir = w->ir;
  if (source.components)
    return weir_get_components(w, source.vector, lane, source.components);
  if (!source.variable)
    return source.vector ? weir_get_lane(w, source.vector, lane) : source.scalar;
  LLVMTypeRef type = component_type(LLVMTypeOf(source.vector));
  unsigned size = (unsigned)size_of(ir, type);
  LLVMValueRef own =
      weir_load(ir, type, advance(ir, source.variable, weir_scale(ir, lane, size)), size);
  LLVMSetVolatile(own, true);
  return source.is_offset ? advance(ir, source.scalar, resize_signed(ir, own, ir->i64)) : own;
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

/* A locked instruction waits for its line with all else stopped. So the lines are first asked for
 * together, to be written. */
static void prefetch_lines(struct weir_widener *w, LLVMValueRef instruction,
                           struct source address) {
  struct weir_ir *ir = w->ir;
  if (!LLVMIsAtomic(instruction) || LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction) ||
      weir_is_unlocked(instruction) || !address.vector || !w->has_room)
    return;
  for (unsigned lane = 0; lane < w->lanes; lane++)
    weir_prefetch_to_write(ir, operand_in_lane(w, address, integer(ir->i64, lane)));
}

static LLVMValueRef run_every_lane(struct weir_widener *w, LLVMValueRef instruction,
                                   const struct source *sources, LLVMValueRef results) {
  prefetch_lines(w, instruction, sources[0]);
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

LLVMValueRef weir_run_lanes_of(struct weir_widener *w, LLVMValueRef instruction, unsigned copy,
                               LLVMValueRef mask) {
  struct weir_ir *ir = w->ir;
  struct source *sources = weir_new(ir->pool, struct source, weir_operand_count(instruction));
  foreach_operand (i, instruction)
    sources[i] = source_of(w, instruction, i, copy);
  LLVMValueRef results = LLVMGetFirstUse(instruction)
                             ? LLVMConstNull(weir_wide_type(w, LLVMTypeOf(instruction)))
                             : NULL;
  if (!mask && weir_address(instruction) && (w->has_room || !is_deferred(instruction)))
    return run_every_lane(w, instruction, sources, results);
  if (mask && w->has_room && weir_is_unlocked(instruction)) {
    struct weir_fork fork = weir_begin_fork(ir, weir_every_lane(w, mask));
    weir_switch_fork(ir, &fork, run_every_lane(w, instruction, sources, results));
    return weir_end_fork(ir, &fork, run_active_lanes(w, instruction, sources, results, mask));
  }
  if (!mask)
    mask = LLVMConstAllOnes(weir_wide_type(w, ir->i1));
  return run_active_lanes(w, instruction, sources, results, mask);
}

LLVMValueRef weir_run_lanes(struct weir_widener *w, LLVMValueRef instruction, unsigned copy) {
  /* A pure result may serve other copies too, whose masks differ. */
  LLVMValueRef mask = weir_is_pure(instruction) ? NULL : w->mask.of[copy];
  return weir_run_lanes_of(w, instruction, copy, mask);
}
