/* In a verifying build, compares what the vectoriser relies on with each lane's own value.
 *
 * A value is computed for all lanes from its operands, whose claims have been tested already, and
 * compared with its shape. Where lane 0's copy of an instruction breaks a poison flag, it is given
 * a wild value, which the back end would mostly have hidden. */
#include "llvmopencl/vectorise/widener.h"
#include "llvmopencl/verify/claims.h"

static const int64_t WILD = 0x5a5a5a5a5a5a5a5a;

void weir_fail_with(struct weir_widener *w, LLVMValueRef wrong, LLVMValueRef mask, unsigned copy,
                    LLVMValueRef text) {
  LLVMValueRef ids[3];
  for (unsigned axis = 0; axis < 3; axis++)
    ids[axis] = weir_first_lane(w, LLVMGetParam(w->shapes->flow->function, axis), copy);
  weir_fail_lanes(w->unit, weir_mask_bits(w, mask ? binary(w->ir, LLVMAnd, wrong, mask) : wrong),
                  text, ids);
}

void weir_fail_if(struct weir_widener *w, LLVMValueRef wrong, LLVMValueRef mask, unsigned copy,
                  LLVMValueRef subject, const char *claim) {
  weir_fail_with(w, wrong, mask, copy, weir_claim_text(w->unit, subject, claim));
}

static void claim_equal(struct weir_widener *w, LLVMValueRef own, LLVMValueRef claimed,
                        unsigned copy, LLVMValueRef subject, const char *claim) {
  weir_fail_if(w, weir_bits_differ(w->ir, own, claimed), w->mask.of[copy], copy, subject, claim);
}

static LLVMValueRef overflows(struct weir_ir *ir, LLVMValueRef scalar, LLVMOpcode extension) {
  LLVMTypeRef wide = LLVMIntTypeInContext(ir->context, 2 * width_of(scalar));
  LLVMValueRef left = LLVMBuildCast(ir->builder, extension, operand(scalar, 0), wide, "");
  LLVMValueRef right = LLVMBuildCast(ir->builder, extension, operand(scalar, 1), wide, "");
  LLVMValueRef exact = binary(ir, LLVMGetInstructionOpcode(scalar), left, right);
  return compare(ir, LLVMIntNE, exact, LLVMBuildCast(ir->builder, extension, scalar, wide, ""));
}

LLVMValueRef weir_expose_poison(struct weir_ir *ir, LLVMValueRef scalar) {
  LLVMOpcode opcode = LLVMGetInstructionOpcode(scalar);
  LLVMValueRef broken = integer(ir->i1, 0);
  if (kind_of(scalar) != LLVMIntegerTypeKind)
    return scalar;
  if (opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMMul || opcode == LLVMShl) {
    if (LLVMGetNSW(scalar))
      broken = overflows(ir, scalar, LLVMSExt);
    if (LLVMGetNUW(scalar))
      broken = binary(ir, LLVMOr, broken, overflows(ir, scalar, LLVMZExt));
  } else if (opcode == LLVMOr && LLVMGetIsDisjoint(scalar)) {
    broken = LLVMBuildIsNotNull(ir->builder,
                                binary(ir, LLVMAnd, operand(scalar, 0), operand(scalar, 1)), "");
  } else if (opcode == LLVMZExt && LLVMGetNNeg(scalar)) {
    broken =
        compare(ir, LLVMIntSLT, operand(scalar, 0), LLVMConstNull(LLVMTypeOf(operand(scalar, 0))));
  }
  weir_drop_poison_flags(scalar);
  return LLVMIsNull(broken) ? scalar
                            : choose(ir, broken, integer(LLVMTypeOf(scalar), WILD), scalar);
}

/* The low bits of an integer or an address. */
static LLVMValueRef low_bits(struct weir_widener *w, LLVMValueRef vector, unsigned bits) {
  LLVMTypeRef type = weir_wide_type(w, LLVMIntTypeInContext(w->ir->context, bits));
  return LLVMGetTypeKind(component_type(LLVMTypeOf(vector))) == LLVMPointerTypeKind
             ? LLVMBuildPtrToInt(w->ir->builder, vector, type, "")
             : resize(w->ir, vector, type);
}

void weir_verify_shape(struct weir_widener *w, LLVMValueRef instruction, unsigned copy,
                       LLVMValueRef own) {
  struct weir_shape shape = shape_of(w, instruction);
  if (shape.kind == WEIR_UNIFORM) {
    claim_equal(w, own, weir_all_lanes(w, instruction, copy), copy, instruction, "is not uniform");
    return;
  }
  /* A linear value's vector is each lane's own, unless it was made from lane 0. */
  LLVMValueRef used = weir_all_lanes(w, instruction, copy);
  unsigned origin = shape.per_copy || w->shapes->bundle.copies_along_y ? copy : 0;
  LLVMValueRef first = weir_get_lane(
      w, low_bits(w, weir_all_lanes(w, instruction, origin), shape.bits), integer(w->ir->i32, 0));
  first = weir_add_constant(w->ir, first,
                            (int64_t)((uint64_t)shape.stride * w->lanes * (copy - origin)));
  const char *claim =
      weir_format(w->ir->pool, "is not linear with stride %lld", (long long)shape.stride);
  claim_equal(w, low_bits(w, own, shape.bits), weir_ramp(w, first, shape.stride), copy, instruction,
              claim);
  if (shape.step)
    claim_equal(w, own, used, copy, instruction, claim);
}

void weir_verify_addresses(struct weir_widener *w, const struct weir_move *move) {
  struct weir_ir *ir = w->ir;
  const struct weir_access *access = &move->access;
  LLVMValueRef own = low_bits(w, weir_all_lanes(w, move->pointer, move->copy), 64);
  LLVMValueRef offsets[WEIR_MAX_LANES];
  int *starts = weir_new_picks(w, w->lanes);
  for (unsigned lane = 0; lane < w->lanes; lane++) {
    unsigned within = access->kind == WEIR_SEGMENTED ? lane % access->segment : lane;
    starts[lane] = (int)(lane - within);
    offsets[lane] = integer(ir->i64, access->kind != WEIR_SEGMENTED ? access->offsets[lane]
                                     : access->is_broadcast ? 0
                                                            : (int64_t)within * access->size);
  }
  LLVMValueRef first = NULL;
  if (access->kind == WEIR_SEGMENTED)
    first = weir_shuffle(
        w, weir_from_base(w, move->pointer, weir_narrow_offset(w, move->pointer, move->copy, true)),
        NULL, starts, w->lanes);
  else
    first = weir_splat(w, weir_first_address(w, move->pointer, move->copy));
  claim_equal(w, own,
              binary(ir, LLVMAdd, low_bits(w, first, 64), LLVMConstVector(offsets, w->lanes)),
              move->copy, move->instruction,
              access->kind == WEIR_CONTIGUOUS ? "is not contiguous" : "has its lanes elsewhere");
}
