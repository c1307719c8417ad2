/* Copies a routine's scalar body as vector code.
 *
 * Every width gets the same IEEE operations, and hence the same bits. The operations of a few
 * pieces are interleaved, so that the processor overlaps their chains. One branch leads to the rare
 * paths of all the pieces:
 *
 *   return rarely(c, sleef(x), y)   =>   r = y;  if (any c) r = c ? sleef(x) : y */
#include "llvmopencl/library/routines.h"

#include "llvmopencl/library/sleef.h"

enum {
  /* The odds against a rare path, which keep its spills out of the usual one. */
  RARE_ODDS = 2000,
  /* More pieces at a time would not fit the registers. */
  MAX_INTERLEAVED = 4,
  MAX_INSTRUCTION_OPERANDS = 3
};

/* The operands of rarely(). */
enum {
  CONDITION,
  RARE,
  USUAL
};

struct expansion {
  struct weir_ir *ir;
  const struct weir_target *target;
  unsigned lanes;
  LLVMMetadataRef location;
};

/* Pieces of one routine that are interleaved. */
struct group {
  struct weir_math_piece *pieces[MAX_INTERLEAVED];
  unsigned count;
  struct weir_map copies; /* from a value of the routine to an array, by piece */
};

static LLVMValueRef estimate_rsqrt(struct expansion *e, LLVMValueRef x) {
  struct weir_ir *ir = e->ir;
  LLVMTypeRef type = LLVMTypeOf(x);
  /* NEON's estimate has only 8 bits. */
  if (e->target->architecture != WEIR_X86_64)
    return binary(ir, LLVMFDiv,
                  weir_splat_constant(LLVMConstReal(component_type(type), 1), e->lanes),
                  weir_call_intrinsic(ir, "llvm.sqrt", type, &x, 1));
  if (!e->target->has_math_steps)
    return weir_call_intrinsic(
        ir, e->lanes == 8 ? "llvm.x86.avx.rsqrt.ps.256" : "llvm.x86.sse.rsqrt.ps", type, &x, 1);
  LLVMValueRef all = integer(LLVMIntTypeInContext(ir->context, e->lanes == 16 ? 16 : 8), -1);
  return weir_call_intrinsic(ir,
                             weir_format(ir->pool, "llvm.x86.avx512.rsqrt14.ps.%u", 32 * e->lanes),
                             type, (LLVMValueRef[]){x, x, all}, 3);
}

static LLVMValueRef scale(struct expansion *e, LLVMValueRef x, LLVMValueRef exponent) {
  struct weir_ir *ir = e->ir;
  LLVMTypeRef type = LLVMTypeOf(x);
  unsigned bits = 8 * (unsigned)size_of(ir, type);
  /* The widest form also takes a rounding, and 4 is the current one. */
  LLVMValueRef arguments[] = {
      x, exponent, x, integer(LLVMIntTypeInContext(ir->context, e->lanes == 16 ? 16 : 8), -1),
      integer(ir->i32, 4)};
  const char *name = weir_format(ir->pool, "llvm.x86.avx512.mask.scalef.p%c.%u",
                                 bits == 32 * e->lanes ? 's' : 'd', bits);
  return weir_call_intrinsic(ir, name, type, arguments, bits == 512 ? 5 : 4);
}

static LLVMValueRef copy_call(struct expansion *e, LLVMValueRef call, LLVMValueRef *operands) {
  struct weir_ir *ir = e->ir;
  LLVMTypeRef type = LLVMVectorType(LLVMTypeOf(call), e->lanes);
  unsigned intrinsic = weir_called_intrinsic(call);
  if (weir_calls_function(call, "__weir_rsqrt_estimate"))
    return estimate_rsqrt(e, operands[0]);
  if (weir_calls_family(call, "__weir_scale_step_"))
    return scale(e, operands[0], operands[1]);
  if (weir_calls_family(call, "__weir_has_top_bit_"))
    return compare(ir, LLVMIntSLT, operands[0], LLVMConstNull(LLVMTypeOf(operands[0])));
  if (!intrinsic)
    return weir_call(ir, weir_declare_sleef(ir, e->target, LLVMGetCalledValue(call), type),
                     operands);
  if (weir_calls_family(call, "llvm.fmuladd."))
    return e->target->has_fma
               ? weir_call_intrinsic(ir, "llvm.fma", type, operands, 3)
               : binary(ir, LLVMFAdd, binary(ir, LLVMFMul, operands[0], operands[1]), operands[2]);
  LLVMTypeRef types[MAX_INSTRUCTION_OPERANDS];
  foreach_operand (i, call) {
    if (weir_intrinsic_argument_is_scalar(intrinsic, i))
      operands[i] = operand(call, i);
    types[i] = LLVMTypeOf(operands[i]);
  }
  return weir_call(
      ir, weir_declare_intrinsic(ir->module, intrinsic, type, types, weir_operand_count(call)),
      operands);
}

static LLVMValueRef copy_instruction(struct expansion *e, LLVMValueRef instruction,
                                     LLVMValueRef *operands) {
  if (LLVMIsACallInst(instruction))
    return copy_call(e, instruction, operands);
  LLVMValueRef copy = weir_clone_with(e->ir, instruction, operands);
  weir_set_type(copy, LLVMVectorType(LLVMTypeOf(instruction), e->lanes));
  LLVMInstructionSetDebugLoc(copy, e->location);
  return copy;
}

/* Copies only what the value needs. */
static LLVMValueRef *copies_of(struct expansion *e, struct group *group, LLVMValueRef value) {
  if (has_opcode(value, LLVMSelect) && weir_calls_function(operand(value, 0), "__weir_is_fused"))
    return copies_of(e, group, operand(value, e->target->has_fma ? 1 : 2));
  if (has_opcode(value, LLVMSelect) &&
      weir_calls_function(operand(value, 0), "__weir_has_math_steps"))
    return copies_of(e, group, operand(value, e->target->has_math_steps ? 1 : 2));
  LLVMValueRef *copies = weir_get(&group->copies, value);
  if (copies)
    return copies;
  copies = weir_new(e->ir->pool, LLVMValueRef, group->count);
  for (unsigned k = 0; k < group->count; k++) {
    if (LLVMIsConstant(value)) {
      copies[k] = weir_splat_constant(value, e->lanes);
    } else if (LLVMIsAArgument(value)) {
      copies[k] = group->pieces[k]->operands[value != LLVMGetFirstParam(group->pieces[k]->routine)];
    } else {
      LLVMValueRef operands[MAX_INSTRUCTION_OPERANDS] = {0};
      foreach_operand (i, value)
        operands[i] = copies_of(e, group, operand(value, i))[k];
      copies[k] = copy_instruction(e, value, operands);
    }
  }
  weir_put(e->ir->pool, &group->copies, value, copies);
  return copies;
}

static LLVMValueRef returned_by(LLVMValueRef routine) {
  return operand(LLVMGetBasicBlockTerminator(LLVMGetEntryBasicBlock(routine)), 0);
}

static bool has_rare_path(LLVMValueRef routine) {
  return weir_calls_family(returned_by(routine), "__weir_rarely_");
}

static LLVMValueRef copy_for(struct expansion *e, struct weir_math_piece *piece,
                             LLVMValueRef value) {
  return *copies_of(e, &(struct group){.pieces = {piece}, .count = 1}, value);
}

/* The first pieces that are not computed yet, of the routine of the very first. */
static void expand_group(struct expansion *e, struct weir_math_piece *pieces, unsigned count) {
  struct group group = {0};
  for (unsigned i = 0; i < count && group.count < MAX_INTERLEAVED; i++)
    if (pieces[i].routine == pieces->routine)
      group.pieces[group.count++] = &pieces[i];
  LLVMValueRef result = returned_by(pieces->routine);
  const LLVMValueRef *results =
      copies_of(e, &group, has_rare_path(pieces->routine) ? operand(result, USUAL) : result);
  for (unsigned k = 0; k < group.count; k++)
    group.pieces[k]->result = results[k];
}

/* Whether a lane takes a rare path, or NULL if there is none. The masks are joined at the width of
 * the data, where the comparisons leave them. */
static LLVMValueRef any_is_rare(struct expansion *e, struct weir_math_piece *pieces,
                                unsigned count) {
  struct weir_ir *ir = e->ir;
  unsigned bits = 8 * size_of(ir, component_type(LLVMTypeOf(pieces->operands[0])));
  LLVMTypeRef words = LLVMVectorType(LLVMIntTypeInContext(ir->context, bits), e->lanes);
  LLVMValueRef joined = NULL;
  for (struct weir_math_piece *piece = pieces; piece < pieces + count; piece++) {
    if (!has_rare_path(piece->routine))
      continue;
    LLVMValueRef mask = copy_for(e, piece, operand(returned_by(piece->routine), CONDITION));
    mask = resize_signed(ir, mask, words);
    joined = joined ? binary(ir, LLVMOr, joined, mask) : mask;
  }
  if (!joined)
    return NULL;
  LLVMValueRef mask = compare(ir, LLVMIntSLT, joined, integer(words, 0));
  return LLVMBuildIsNotNull(
      ir->builder,
      LLVMBuildBitCast(ir->builder, mask, LLVMIntTypeInContext(ir->context, e->lanes), ""), "");
}

static void mark_rare(struct weir_ir *ir, LLVMValueRef branch) {
  static const char name[] = "branch_weights";
  LLVMValueRef fields[] = {LLVMMDStringInContext(ir->context, name, sizeof name - 1),
                           integer(ir->i32, 1), integer(ir->i32, RARE_ODDS)};
  LLVMSetMetadata(branch, metadata_kind(ir->context, "prof"),
                  LLVMMDNodeInContext(ir->context, fields, 3));
}

/* Makes the test again, from frozen operands, so that the usual path need not keep its mask. */
static LLVMValueRef corrected(struct expansion *e, struct weir_math_piece piece) {
  if (!has_rare_path(piece.routine))
    return piece.result;
  for (unsigned i = 0; i < LLVMCountParams(piece.routine); i++)
    piece.operands[i] = LLVMBuildFreeze(e->ir->builder, piece.operands[i], "");
  LLVMValueRef choice = returned_by(piece.routine);
  LLVMValueRef rare = copy_for(e, &piece, operand(choice, RARE));
  return choose(e->ir, copy_for(e, &piece, operand(choice, CONDITION)), rare, piece.result);
}

static void add_rare_paths(struct expansion *e, struct weir_math_piece *pieces, unsigned count,
                           LLVMValueRef is_needed, LLVMValueRef position) {
  struct weir_ir *ir = e->ir;
  LLVMBasicBlockRef head = LLVMGetInstructionParent(position);
  LLVMBasicBlockRef rest = weir_split_block(position, "");
  LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(head));
  build_in(ir, head);
  LLVMBasicBlockRef rare = weir_new_block(ir, "rare");
  mark_rare(ir, LLVMBuildCondBr(ir->builder, is_needed, rare, rest));
  build_in(ir, rare);
  LLVMValueRef back = LLVMBuildBr(ir->builder, rest);
  for (struct weir_math_piece *piece = pieces; piece < pieces + count; piece++) {
    build_before(ir, back);
    LLVMValueRef correction = corrected(e, *piece);
    build_before(ir, position);
    LLVMValueRef phi = LLVMBuildPhi(ir->builder, LLVMTypeOf(correction), "");
    weir_add_incoming(phi, piece->result, head);
    weir_add_incoming(phi, correction, rare);
    piece->result = phi;
  }
}

void weir_expand_routines(struct weir_ir *ir, const struct weir_target *target,
                          struct weir_math_piece *pieces, unsigned count, LLVMValueRef position) {
  struct expansion e = {.ir = ir,
                        .target = target,
                        .lanes = components_of(LLVMTypeOf(pieces->operands[0])),
                        .location = LLVMInstructionGetDebugLoc(position)};
  build_before(ir, position);
  LLVMSetCurrentDebugLocation2(ir->builder, e.location);
  LLVMValueRef is_rare = any_is_rare(&e, pieces, count);
  for (unsigned i = 0; i < count; i++)
    if (!pieces[i].result)
      expand_group(&e, pieces + i, count - i);
  if (is_rare)
    add_rare_paths(&e, pieces, count, is_rare, position);
}
