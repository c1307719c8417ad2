/* Loads and stores whose lanes lie anywhere: by the target's gather and scatter where it has them,
 * and otherwise one lane at a time. That takes no branch, since an inactive lane goes to some
 * harmless address. */
#include "llvmopencl/vectorise/widener.h"

/* The lanes' addresses are base + offsets[lane]. Without a base, `offsets` holds them; without
 * `offsets`, the access's own apply. */
struct lane_addresses {
  LLVMValueRef base;
  LLVMValueRef offsets;
};

static LLVMValueRef all_addresses(struct weir_widener *w, const struct weir_move *move) {
  if (!is_in_small_object(move->pointer))
    return weir_all_lanes(w, move->pointer, move->copy);
  return weir_from_base(w, move->pointer, weir_narrow_offset(w, move->pointer, move->copy, true));
}

static bool has_known_offsets(const struct weir_move *move) {
  return !move->mask && move->access.kind <= WEIR_STRIDED;
}

/* Extracting a lane widens it without its sign, so signed offsets count from 2 GiB before the base.
 */
static struct lane_addresses biased(struct weir_widener *w, LLVMValueRef base,
                                    LLVMValueRef offsets) {
  return (struct lane_addresses){
      weir_add_constant(w->ir, base, INT32_MIN),
      binary(w->ir, LLVMXor, offsets, integer(LLVMTypeOf(offsets), INT32_MIN))};
}

/* Some lane reads the object, so its first element is there to be read too. */
static struct lane_addresses safe_addresses(struct weir_widener *w, const struct weir_move *move) {
  struct weir_ir *ir = w->ir;
  bool is_small = is_in_small_object(move->pointer);
  if (has_known_offsets(move))
    return (struct lane_addresses){.base = weir_first_address(w, move->pointer, move->copy)};
  /* LLVM takes the distances from lane 0 out of the loop. */
  if (is_small && !move->mask && weir_keeps_distances(ir, w->shapes, move->instruction)) {
    struct weir_split_offset offset = weir_split_offset(w, move->pointer, move->copy);
    LLVMValueRef first = weir_get_lane(w, offset.own, integer(ir->i32, 0));
    return biased(w, weir_from_base(w, move->pointer, binary(ir, LLVMAdd, offset.shared, first)),
                  binary(ir, LLVMSub, offset.own, weir_splat(w, first)));
  }
  if (is_small && !(move->mask && move->stored)) {
    LLVMValueRef offsets = weir_narrow_offset(w, move->pointer, move->copy, true);
    if (move->mask)
      offsets = choose(ir, move->mask, offsets, LLVMConstNull(LLVMTypeOf(offsets)));
    return biased(w, weir_first_lane(w, weir_base_of(move->pointer), 0), offsets);
  }
  LLVMValueRef addresses = all_addresses(w, move);
  if (move->mask) {
    LLVMValueRef like = is_small ? weir_base_of(move->pointer) : move->pointer;
    addresses = choose(ir, move->mask, addresses, weir_splat(w, weir_dummy_address(w, like)));
  }
  return (struct lane_addresses){.offsets = addresses};
}

static LLVMValueRef address_in_lane(struct weir_widener *w, const struct weir_move *move,
                                    struct lane_addresses lanes, unsigned lane) {
  struct weir_ir *ir = w->ir;
  if (!lanes.offsets)
    return weir_add_constant(ir, lanes.base, move->access.offsets[lane]);
  LLVMValueRef offset = weir_get_lane(w, lanes.offsets, integer(ir->i32, lane));
  return lanes.base ? advance(ir, lanes.base, resize(ir, offset, ir->i64)) : offset;
}

/* `type` is what one lane moves. */
static LLVMValueRef move_each_lane(struct weir_widener *w, const struct weir_move *move,
                                   LLVMTypeRef type, LLVMValueRef stored) {
  struct lane_addresses lanes = safe_addresses(w, move);
  unsigned count = components_of(type);
  LLVMValueRef loaded[WEIR_MAX_LANES];
  LLVMValueRef result = LLVMGetPoison(weir_wide_type(w, type));
  for (unsigned lane = 0; lane < w->lanes; lane++) {
    LLVMValueRef index = integer(w->ir->i32, lane);
    LLVMValueRef part = NULL;
    if (stored)
      part =
          count > 1 ? weir_slice(w, stored, lane * count, count) : weir_get_lane(w, stored, index);
    loaded[lane] =
        weir_move_vector(w, move, type, address_in_lane(w, move, lanes, lane), part, NULL);
    if (!stored && count == 1)
      result = weir_set_lane(w, result, index, loaded[lane]);
  }
  if (stored)
    return NULL;
  return count > 1 ? weir_concatenate(w, loaded, w->lanes) : result;
}

/* Records of three bytes, as pixels are, come in words from the even address at or before each. The
 * fourth byte then lies in the same page as its neighbour. */
static LLVMValueRef gather_triples(struct weir_widener *w, const struct weir_move *move) {
  struct weir_ir *ir = w->ir;
  LLVMValueRef base = weir_first_lane(w, weir_base_of(move->pointer), 0);
  LLVMValueRef offsets = weir_narrow_offset(w, move->pointer, move->copy, true);
  LLVMTypeRef words = LLVMTypeOf(offsets);
  LLVMValueRef start = weir_splat(w, LLVMBuildPtrToInt(ir->builder, base, ir->i32, ""));
  LLVMValueRef odd = binary(ir, LLVMAnd, binary(ir, LLVMAdd, offsets, start), integer(words, 1));
  LLVMValueRef addresses = weir_from_base(w, move->pointer, binary(ir, LLVMSub, offsets, odd));
  LLVMValueRef loaded =
      binary(ir, LLVMLShr, weir_move_vector(w, move, words, addresses, NULL, move->mask),
             weir_scale(ir, odd, 8));
  int *picks = weir_new_picks(w, 3 * w->lanes);
  for (unsigned i = 0; i < 3 * w->lanes; i++)
    picks[i] = (int)(i / 3 * 4 + i % 3);
  return weir_shuffle(
      w, LLVMBuildBitCast(ir->builder, loaded, LLVMVectorType(ir->i8, 4 * w->lanes), ""), NULL,
      picks, 3 * w->lanes);
}

static LLVMValueRef move_all_lanes(struct weir_widener *w, const struct weir_move *move) {
  struct weir_ir *ir = w->ir;
  LLVMTypeRef given = weir_accessed_type(move->instruction);
  unsigned bytes = move->access.size * move->access.components;
  if (target_of(w)->has_gather && w->lanes >= 8 && !move->stored && bytes == 3 &&
      move->access.size == 1 && weir_is_unsized(weir_base_of(move->pointer)))
    return gather_triples(w, move);
  /* A short record moves as one integer. */
  bool packs = is_vector(given) && is_power_of_two(bytes) && bytes <= 8;
  LLVMTypeRef type = packs ? LLVMIntTypeInContext(ir->context, 8 * bytes) : given;
  LLVMTypeRef wide = weir_wide_type(w, type);
  LLVMValueRef stored = move->stored ? LLVMBuildBitCast(ir->builder, move->stored, wide, "") : NULL;
  bool is_native =
      target_of(w)->has_gather && components_of(type) == 1 && bytes >= 4 && w->lanes >= 4;
  bool is_unrolled = has_known_offsets(move) || (stored && !move->mask);
  LLVMValueRef result =
      is_native && !is_unrolled
          ? weir_move_vector(w, move, wide, all_addresses(w, move), stored, move->mask)
          : move_each_lane(w, move, type, stored);
  return result ? LLVMBuildBitCast(ir->builder, result, weir_wide_type(w, given), "") : NULL;
}

/* A gather takes as long for one lane, or for a copy with none, as for all. */
LLVMValueRef weir_move_scattered(struct weir_widener *w, const struct weir_move *move) {
  struct weir_ir *ir = w->ir;
  bool may_be_idle = w->copies > 1 && !w->shapes->bundle.copies_along_y && !w->first_lane_active;
  if (!move->mask || !(w->may_be_sparse || may_be_idle) || w->lanes < 8 || !w->has_room ||
      !(move->stored || LLVMGetFirstUse(move->instruction)))
    return move_all_lanes(w, move);
  LLVMValueRef bits = weir_mask_bits(w, move->mask);
  LLVMValueRef count = weir_call_intrinsic(ir, "llvm.ctpop", LLVMTypeOf(bits), &bits, 1);
  struct weir_fork fork =
      weir_begin_fork(ir, compare(ir, LLVMIntUGT, count, integer(LLVMTypeOf(bits), 1)));
  weir_switch_fork(ir, &fork, move_all_lanes(w, move));
  return weir_end_fork(ir, &fork, weir_run_lanes_of(w, move->instruction, move->copy, move->mask));
}
