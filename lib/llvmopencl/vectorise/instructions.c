/* Widens the instructions that do not access memory. A uniform one stays scalar. A linear one is
 * written both for lane 0, which addresses need, and for all lanes. */
#include "llvmopencl/analysis/primitives.h"
#include "llvmopencl/unit/remarks.h"
#include "llvmopencl/vectorise/widener.h"
#include "llvmopencl/verify/claims.h"

static LLVMValueRef for_first_lane(struct weir_widener *w, LLVMValueRef instruction,
                                   unsigned copy) {
  LLVMValueRef *operands = weir_new(w->ir->pool, LLVMValueRef, weir_operand_count(instruction));
  foreach_operand (i, instruction)
    operands[i] = weir_first_lane(w, operand(instruction, i), copy);
  LLVMValueRef scalar = weir_clone_with(w->ir, instruction, operands);
  bool is_exposed = w->unit->verify && weir_has_divergent_operand(w->shapes, instruction);
  return is_exposed ? weir_expose_poison(w->ir, scalar) : scalar;
}

static bool may_stay_scalar(LLVMValueRef instruction, unsigned index) {
  if (LLVMIsACallInst(instruction))
    return weir_called_intrinsic(instruction) &&
           weir_intrinsic_argument_is_scalar(weir_called_intrinsic(instruction), index);
  return has_opcode(instruction, LLVMGetElementPtr) ||
         (has_opcode(instruction, LLVMSelect) && index == 0 && width_of(operand(instruction, 0)));
}

static bool widens(struct weir_widener *w, LLVMValueRef instruction) {
  if (!weir_is_pure(instruction))
    return false;
  if (!LLVMIsACallInst(instruction) || weir_division_of(instruction) ||
      calls(instruction, WEIR_MATH))
    return true;
  foreach_operand (i, instruction)
    if (may_stay_scalar(instruction, i) &&
        shape_of(w, operand(instruction, i)).kind != WEIR_UNIFORM)
      return false;
  return weir_intrinsic_is_elementwise(weir_called_intrinsic(instruction));
}

static LLVMValueRef widen_call(struct weir_widener *w, LLVMValueRef call, LLVMValueRef *arguments) {
  struct weir_ir *ir = w->ir;
  unsigned count = weir_operand_count(call);
  LLVMTypeRef result = weir_wide_type(w, LLVMTypeOf(call));
  if (weir_division_of(call))
    return weir_build_division(ir, weir_division_of(call), arguments[0], arguments[1]);
  if (!weir_called_intrinsic(call)) {
    /* The function may branch on any lane, and an inactive one may hold poison. */
    for (unsigned i = 0; i < count; i++)
      arguments[i] = LLVMBuildFreeze(ir->builder, arguments[i], "");
    return weir_call_pure(ir, weir_format(ir->pool, "%s.v%u", weir_callee(call), w->lanes), result,
                          arguments, count);
  }
  LLVMTypeRef *types = weir_new(ir->pool, LLVMTypeRef, count);
  for (unsigned i = 0; i < count; i++)
    types[i] = LLVMTypeOf(arguments[i]);
  LLVMValueRef wide = weir_call(
      ir, weir_declare_intrinsic(ir->module, weir_called_intrinsic(call), result, types, count),
      arguments);
  if (LLVMCanValueUseFastMathFlags(call) && LLVMCanValueUseFastMathFlags(wide))
    LLVMSetFastMathFlags(wide, LLVMGetFastMathFlags(call));
  return wide;
}

static LLVMValueRef for_all_lanes(struct weir_widener *w, LLVMValueRef instruction, unsigned copy) {
  LLVMValueRef *operands = weir_new(w->ir->pool, LLVMValueRef, weir_operand_count(instruction));
  foreach_operand (i, instruction) {
    LLVMValueRef given = operand(instruction, i);
    bool stays = may_stay_scalar(instruction, i) && shape_of(w, given).kind == WEIR_UNIFORM;
    operands[i] = stays ? weir_first_lane(w, given, copy) : weir_all_lanes(w, given, copy);
  }
  if (LLVMIsACallInst(instruction))
    return widen_call(w, instruction, operands);
  if (has_opcode(instruction, LLVMSelect) && kind_of(operands[0]) == LLVMVectorTypeKind &&
      kind_of(operand(instruction, 0)) != LLVMVectorTypeKind)
    operands[0] = weir_spread(w, operands[0], LLVMGetVectorSize(LLVMTypeOf(operands[1])));
  LLVMValueRef wide = weir_clone_with(w->ir, instruction, operands);
  weir_set_type(wide, weir_wide_type(w, LLVMTypeOf(instruction)));
  if (w->unit->verify)
    weir_drop_poison_flags(wide);
  return wide;
}

/* Where a vector is a sub-group. The back end recognises the permutation. */
static void widen_shuffle(struct weir_widener *w, LLVMValueRef call, unsigned copy) {
  struct weir_ir *ir = w->ir;
  struct weir_wide *wide = weir_define_wide(w, call);
  LLVMValueRef values = LLVMBuildFreeze(ir->builder, weir_all_lanes(w, operand(call, 0), copy), "");
  bool is_broadcast = shape_of(w, call).kind == WEIR_UNIFORM;
  LLVMValueRef from = is_broadcast ? weir_first_lane(w, operand(call, 1), copy)
                                   : weir_all_lanes(w, operand(call, 1), copy);
  from = binary(ir, LLVMAnd, from, integer(LLVMTypeOf(from), w->lanes - 1));
  if (is_broadcast) {
    wide->first[copy] = weir_get_lane(w, values, from);
    return;
  }
  wide->vector[copy] = LLVMGetPoison(LLVMTypeOf(values));
  for (unsigned i = 0; i < w->lanes; i++) {
    LLVMValueRef lane = integer(ir->i32, i);
    LLVMValueRef value = weir_get_lane(w, values, weir_get_lane(w, from, lane));
    wide->vector[copy] = weir_set_lane(w, wide->vector[copy], lane, value);
  }
}

static void widen_ballot(struct weir_widener *w, LLVMValueRef call, unsigned copy) {
  struct weir_ir *ir = w->ir;
  LLVMValueRef votes =
      LLVMBuildIsNotNull(ir->builder, weir_all_lanes(w, operand(call, 0), copy), "");
  if (w->mask.of[copy])
    votes = choose(ir, w->mask.of[copy], votes, w->mask.of[copy]);
  weir_define_wide(w, call)->first[copy] = resize(ir, weir_mask_bits(w, votes), ir->i32);
}

/* A ramp that does not wrap round passes an ordering test everywhere if it does at both ends. */
static LLVMValueRef ends_agree(struct weir_widener *w, LLVMValueRef test, LLVMValueRef result,
                               unsigned copy, unsigned count) {
  struct weir_ir *ir = w->ir;
  unsigned at = shape_of(w, operand(test, 0)).kind == WEIR_UNIFORM;
  int64_t stride = shape_of(w, operand(test, at)).stride;
  LLVMIntPredicate predicate = LLVMGetICmpPredicate(test);
  LLVMValueRef sides[] = {weir_first_lane(w, operand(test, 0), copy),
                          weir_first_lane(w, operand(test, 1), copy)};
  LLVMValueRef ends[] = {sides[at], weir_add_constant(ir, sides[at], stride * (count - 1))};
  LLVMValueRef all =
      in_order(ir, is_signed_predicate(predicate), ends[stride < 0], ends[stride >= 0]);
  for (unsigned end = 0; end < 2; end++) {
    sides[at] = ends[end];
    all = binary(ir, LLVMAnd, all,
                 compare(ir, LLVMIntEQ, compare(ir, predicate, sides[0], sides[1]), result));
  }
  return all;
}

static bool tests_exact_ramp(struct weir_widener *w, LLVMValueRef test) {
  unsigned at = shape_of(w, operand(test, 0)).kind == WEIR_UNIFORM;
  LLVMValueRef ramp = operand(test, at);
  return LLVMGetICmpPredicate(test) > LLVMIntNE && weir_is_ramp(w->shapes, ramp) &&
         shape_of(w, ramp).bits == width_of(ramp) &&
         shape_of(w, operand(test, !at)).kind == WEIR_UNIFORM;
}

static LLVMValueRef holds_everywhere(struct weir_widener *w, LLVMValueRef call) {
  struct weir_ir *ir = w->ir;
  LLVMValueRef test = operand(call, 0);
  bool by_ends = tests_exact_ramp(w, test);
  bool is_one_ramp = by_ends && !shape_of(w, test).per_copy && !w->shapes->bundle.copies_along_y;
  LLVMValueRef all = integer(ir->i1, 1);
  for (unsigned c = 0; c < (is_one_ramp ? 1 : distinct_copies(w, shape_of(w, test))); c++) {
    LLVMValueRef here =
        by_ends ? ends_agree(w, test, operand(call, 1), c, w->lanes * (is_one_ramp ? w->copies : 1))
                : weir_every_lane(
                      w, compare(ir, LLVMIntEQ,
                                 LLVMBuildFreeze(ir->builder, weir_all_lanes(w, test, c), ""),
                                 weir_splat(w, operand(call, 1))));
    all = binary(ir, LLVMAnd, all, here);
  }
  return all;
}

static void widen_all(struct weir_widener *w, LLVMValueRef call) {
  LLVMValueRef all = weir_define_wide(w, call)->first[0] = holds_everywhere(w, call);
  for (unsigned c = 0; w->unit->verify && c < w->copies; c++) {
    LLVMValueRef differs = weir_bits_differ(w->ir, weir_all_lanes(w, operand(call, 0), c),
                                            weir_splat(w, operand(call, 1)));
    weir_fail_if(w, binary(w->ir, LLVMAnd, differs, weir_splat(w, all)), w->mask.of[c], c,
                 operand(call, 0), "is not the same in all lanes");
  }
}

static void widen_present(struct weir_widener *w, LLVMValueRef call) {
  if (!w->shapes->bundle.versioned) {
    *weir_define_wide(w, call) = *weir_define_wide(w, operand(call, 1));
    return;
  }
  weir_define_wide(w, call)->first[0] = integer(w->ir->i1, 1);
  for (unsigned c = 0; w->unit->verify && c < w->copies; c++)
    weir_verify_shape(w, call, c, weir_all_lanes(w, operand(call, 1), c));
}

static void widen_claim(struct weir_widener *w, LLVMValueRef call, unsigned copy) {
  weir_fail_with(w, weir_all_lanes(w, operand(call, 0), copy), w->mask.of[copy], copy,
                 operand(call, 1));
}

static bool has_first_lanes(struct weir_widener *w, LLVMValueRef instruction) {
  foreach_operand (i, instruction) {
    const struct weir_wide *given = weir_get(&w->values, operand(instruction, i));
    if (given && !given->first[0])
      return false;
  }
  return width_of(instruction);
}

static bool moves_components(LLVMValueRef instruction) {
  return LLVMIsAExtractElementInst(instruction) || LLVMIsAInsertElementInst(instruction) ||
         LLVMIsAShuffleVectorInst(instruction);
}

static void widen_copy(struct weir_widener *w, LLVMValueRef instruction, unsigned copy) {
  struct weir_shape shape = shape_of(w, instruction);
  struct weir_wide *wide = weir_define_wide(w, instruction);
  if (shape.kind <= WEIR_LINEAR ||
      (shape.kind == WEIR_IRREGULAR && has_first_lanes(w, instruction)))
    wide->first[copy] = for_first_lane(w, instruction, copy);
  if (shape.kind == WEIR_UNIFORM)
    return;
  /* A remainder of the ids is often a constant vector, which this form shows. */
  if (shape.kind == WEIR_LINEAR && shape.step && shape.bits == width_of(instruction) &&
      shape.from_parameters && (has_opcode(instruction, LLVMAnd) || weir_division_of(instruction)))
    wide->vector[copy] = weir_ramp(w, wide->first[copy], shape.stride);
  else if (weir_is_serial_on_vectors(instruction))
    wide->vector[copy] = weir_run_lanes(w, instruction, copy);
  else if (moves_components(instruction))
    wide->vector[copy] = weir_widen_components(w, instruction, copy);
  else if (weir_is_high_product(instruction))
    wide->vector[copy] = weir_widen_high_product(w, instruction, copy);
  else if (widens(w, instruction))
    wide->vector[copy] = for_all_lanes(w, instruction, copy);
  else
    wide->vector[copy] = weir_run_lanes(w, instruction, copy);
}

/* What has only uniform operands is uniform by definition. A linear temporary is tested where
 * something rests on it: in an address, or in a uniform value. */
static void verify_copies(struct weir_widener *w, LLVMValueRef instruction) {
  struct weir_shape shape = shape_of(w, instruction);
  if (shape.kind == WEIR_LINEAR && !shape.step && !*weir_variable_of(w->unit, instruction))
    return;
  if (shape.kind > WEIR_LINEAR || !width_of(instruction) ||
      !weir_has_divergent_operand(w->shapes, instruction) || !widens(w, instruction) ||
      weir_is_serial_on_vectors(instruction))
    return;
  for (unsigned c = 0; c < w->copies; c++)
    weir_verify_shape(w, instruction, c, for_all_lanes(w, instruction, c));
}

void weir_widen_instruction(struct weir_widener *w, LLVMValueRef instruction) {
  if (weir_is_plain_access(instruction)) {
    weir_widen_access(w, instruction);
  } else if (calls(instruction, WEIR_ALL)) {
    widen_all(w, instruction);
  } else if (calls(instruction, WEIR_PRESENT)) {
    widen_present(w, instruction);
  } else if (weir_is_prefetch(instruction)) {
    weir_widen_prefetch(w, instruction);
  } else if (has_opcode(instruction, LLVMFence)) {
    weir_clone(w->ir, instruction);
  } else if (weir_is_pure(instruction)) {
    for (unsigned c = 0; kind_of(instruction) != LLVMVoidTypeKind &&
                         c < distinct_copies(w, shape_of(w, instruction));
         c++)
      widen_copy(w, instruction, c);
    if (w->unit->verify)
      verify_copies(w, instruction);
  } else if (!weir_widen_atomic(w, instruction) && !weir_widen_call(w, instruction)) {
    for (unsigned c = 0; c < w->copies; c++) {
      if (calls(instruction, WEIR_SHUFFLE))
        widen_shuffle(w, instruction, c);
      else if (calls(instruction, WEIR_BALLOT))
        widen_ballot(w, instruction, c);
      else if (calls(instruction, WEIR_CLAIM))
        widen_claim(w, instruction, c);
      else
        weir_define_wide(w, instruction)->vector[c] = weir_run_lanes(w, instruction, c);
    }
  }
}
