/* The forms that a value has in a bundle, and the ways from one to another. */
#include "llvmopencl/vectorise/widener.h"

struct weir_wide *weir_define_wide(struct weir_widener *w, LLVMValueRef value) {
  struct weir_wide *wide = weir_get(&w->values, value);
  if (!wide) {
    wide = weir_new(w->ir->pool, struct weir_wide, 1);
    weir_put(w->ir->pool, &w->values, value, wide);
  }
  return wide;
}

LLVMValueRef weir_first_lane(struct weir_widener *w, LLVMValueRef value, unsigned copy) {
  const struct weir_wide *wide = weir_get(&w->values, value);
  if (!wide)
    return value;
  if (!wide->first[0])
    return weir_get_lane(w, weir_all_lanes(w, value, copy), integer(w->ir->i32, 0));
  return wide->first[copy] ? wide->first[copy] : wide->first[0];
}

LLVMValueRef weir_all_lanes(struct weir_widener *w, LLVMValueRef value, unsigned copy) {
  const struct weir_wide *wide = weir_get(&w->values, value);
  if (!wide || !wide->vector[0])
    return weir_splat(w, weir_first_lane(w, value, copy));
  return wide->vector[copy] ? wide->vector[copy] : wide->vector[0];
}

static unsigned field_count(LLVMTypeRef type) {
  return LLVMGetTypeKind(type) == LLVMStructTypeKind ? LLVMCountStructElementTypes(type) : 0;
}

static LLVMValueRef field(struct weir_widener *w, LLVMValueRef value, unsigned index) {
  return LLVMBuildExtractValue(w->ir->builder, value, index, "");
}

LLVMTypeRef weir_wide_type(struct weir_widener *w, LLVMTypeRef type) {
  unsigned count = field_count(type);
  if (!count)
    return LLVMVectorType(component_type(type), w->lanes * components_of(type));
  LLVMTypeRef *fields = weir_new(w->ir->pool, LLVMTypeRef, count);
  for (unsigned i = 0; i < count; i++)
    fields[i] = weir_wide_type(w, LLVMStructGetTypeAtIndex(type, i));
  return LLVMStructTypeInContext(w->ir->context, fields, count, false);
}

LLVMValueRef weir_splat(struct weir_widener *w, LLVMValueRef scalar) {
  if (kind_of(scalar) == LLVMVectorTypeKind) {
    unsigned count = components_of(LLVMTypeOf(scalar));
    int *picks = weir_new_picks(w, w->lanes * count);
    for (unsigned i = 0; i < w->lanes * count; i++)
      picks[i] = (int)(i % count);
    return weir_shuffle(w, scalar, NULL, picks, w->lanes * count);
  }
  return weir_broadcast(w->ir, scalar, w->lanes);
}

LLVMValueRef weir_steps(struct weir_widener *w, LLVMTypeRef type, int64_t step) {
  LLVMValueRef lanes[WEIR_MAX_LANES];
  for (unsigned lane = 0; lane < w->lanes; lane++)
    lanes[lane] = integer(type, (int64_t)((uint64_t)step * lane));
  return LLVMConstVector(lanes, w->lanes);
}

LLVMValueRef weir_ramp(struct weir_widener *w, LLVMValueRef first, int64_t stride) {
  return binary(w->ir, LLVMAdd, weir_splat(w, first), weir_steps(w, LLVMTypeOf(first), stride));
}

LLVMValueRef weir_get_lane(struct weir_widener *w, LLVMValueRef wide, LLVMValueRef lane) {
  return LLVMBuildExtractElement(w->ir->builder, wide, lane, "");
}

static LLVMValueRef element_of(struct weir_ir *ir, LLVMValueRef lane, unsigned count,
                               unsigned component) {
  return weir_add_constant(ir, weir_scale(ir, lane, count), component);
}

LLVMValueRef weir_get_components(struct weir_widener *w, LLVMValueRef wide, LLVMValueRef lane,
                                 unsigned count) {
  LLVMValueRef vector = LLVMGetPoison(LLVMVectorType(component_type(LLVMTypeOf(wide)), count));
  for (unsigned i = 0; i < count; i++)
    vector = weir_set_lane(w, vector, integer(w->ir->i32, i),
                           weir_get_lane(w, wide, element_of(w->ir, lane, count, i)));
  return vector;
}

LLVMValueRef weir_set_lane(struct weir_widener *w, LLVMValueRef wide, LLVMValueRef lane,
                           LLVMValueRef scalar) {
  if (kind_of(scalar) == LLVMVectorTypeKind) {
    unsigned count = components_of(LLVMTypeOf(scalar));
    for (unsigned i = 0; i < count; i++)
      wide = weir_set_lane(w, wide, element_of(w->ir, lane, count, i),
                           weir_get_lane(w, scalar, integer(w->ir->i32, i)));
    return wide;
  }
  if (!field_count(LLVMTypeOf(wide)) &&
      (LLVMIsConstant(lane) || LLVMGetVectorSize(LLVMTypeOf(wide)) != w->lanes))
    return LLVMBuildInsertElement(w->ir->builder, wide, scalar, lane, "");
  /* LLVM would go through memory, where each vector waits for the narrow store before it. */
  if (!field_count(LLVMTypeOf(wide)))
    return choose(w->ir,
                  compare(w->ir, LLVMIntEQ, weir_steps(w, w->ir->i32, 1),
                          weir_splat(w, resize(w->ir, lane, w->ir->i32))),
                  weir_splat(w, scalar), wide);
  for (unsigned i = 0; i < field_count(LLVMTypeOf(wide)); i++)
    wide =
        LLVMBuildInsertValue(w->ir->builder, wide,
                             weir_set_lane(w, field(w, wide, i), lane, field(w, scalar, i)), i, "");
  return wide;
}

LLVMValueRef weir_blend(struct weir_widener *w, LLVMValueRef mask, LLVMValueRef if_set,
                        LLVMValueRef if_clear) {
  return choose(w->ir, weir_spread(w, mask, LLVMGetVectorSize(LLVMTypeOf(if_set))), if_set,
                if_clear);
}

LLVMValueRef weir_shuffle(struct weir_widener *w, LLVMValueRef first, LLVMValueRef second,
                          const int *picks, unsigned count) {
  struct weir_ir *ir = w->ir;
  LLVMValueRef *mask = weir_new(ir->pool, LLVMValueRef, count);
  for (unsigned i = 0; i < count; i++)
    mask[i] = picks[i] < 0 ? LLVMGetPoison(ir->i32) : integer(ir->i32, picks[i]);
  return LLVMBuildShuffleVector(ir->builder, first,
                                second ? second : LLVMGetPoison(LLVMTypeOf(first)),
                                LLVMConstVector(mask, count), "");
}

int *weir_new_picks(struct weir_widener *w, unsigned count) {
  int *picks = weir_new(w->ir->pool, int, count);
  for (unsigned i = 0; i < count; i++)
    picks[i] = -1;
  return picks;
}

LLVMValueRef weir_spread(struct weir_widener *w, LLVMValueRef vector, unsigned length) {
  if (!vector || length == w->lanes)
    return vector;
  int *picks = weir_new_picks(w, length);
  for (unsigned i = 0; i < length; i++)
    picks[i] = (int)(i / (length / w->lanes));
  return weir_shuffle(w, vector, NULL, picks, length);
}

LLVMValueRef weir_slice(struct weir_widener *w, LLVMValueRef vector, unsigned first,
                        unsigned count) {
  int *picks = weir_new_picks(w, count);
  for (unsigned i = 0; i < count; i++)
    picks[i] = (int)(first + i);
  return weir_shuffle(w, vector, NULL, picks, count);
}

LLVMValueRef weir_concatenate(struct weir_widener *w, const LLVMValueRef *parts, unsigned count) {
  if (count == 1)
    return parts[0];
  LLVMValueRef low = weir_concatenate(w, parts, count / 2);
  LLVMValueRef high = weir_concatenate(w, parts + count / 2, count / 2);
  unsigned length = 2 * LLVMGetVectorSize(LLVMTypeOf(low));
  int *picks = weir_new_picks(w, length);
  for (unsigned i = 0; i < length; i++)
    picks[i] = (int)i;
  return weir_shuffle(w, low, high, picks, length);
}

LLVMValueRef weir_mask_bits(struct weir_widener *w, LLVMValueRef mask) {
  return LLVMBuildBitCast(w->ir->builder, mask, LLVMIntTypeInContext(w->ir->context, w->lanes), "");
}

/* Without mask registers, it is quicker to combine a long mask's registers than to pack them. */
static LLVMValueRef folded_bits(struct weir_widener *w, LLVMValueRef mask, LLVMOpcode opcode) {
  unsigned lanes = w->lanes;
  for (; !target_of(w)->has_mask_registers && lanes > native_lanes(w->unit); lanes /= 2) {
    LLVMValueRef low = weir_slice(w, mask, 0, lanes / 2);
    mask = binary(w->ir, opcode, low, weir_slice(w, mask, lanes / 2, lanes / 2));
  }
  return LLVMBuildBitCast(w->ir->builder, mask, LLVMIntTypeInContext(w->ir->context, lanes), "");
}

LLVMValueRef weir_any_lane(struct weir_widener *w, LLVMValueRef mask) {
  return LLVMBuildIsNotNull(w->ir->builder, folded_bits(w, mask, LLVMOr), "any");
}

LLVMValueRef weir_every_lane(struct weir_widener *w, LLVMValueRef mask) {
  LLVMValueRef bits = folded_bits(w, mask, LLVMAnd);
  return LLVMBuildICmp(w->ir->builder, LLVMIntEQ, bits, LLVMConstAllOnes(LLVMTypeOf(bits)), "all");
}
