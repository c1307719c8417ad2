/* Widens loads and stores. An inactive lane never changes the application's memory, and never
 * faults. In memory that the thread owns it may read, and write back what it read. */
#include "llvmopencl/vectorise/distribution.h"
#include "llvmopencl/vectorise/widener.h"

static bool has_masked_move(const struct weir_widener *w, const struct weir_move *move) {
  unsigned least = target_of(w)->least_masked_bytes;
  return least && move->access.size >= least;
}

static bool masks_are_cheap(const struct weir_widener *w, const struct weir_move *move) {
  return has_masked_move(w, move) && (!move->stored || target_of(w)->has_quick_masked_store);
}

/* Whether a vector's length around the move's lanes may be touched. That takes an active lane in
 * this copy, or in one that lies within the padding of it. */
static bool may_overreach(struct weir_widener *w, const struct weir_move *move) {
  struct weir_shape shape = shape_of(w, move->pointer);
  bool has_active_neighbour =
      shape.kind == WEIR_LINEAR && !shape.per_copy &&
      (uint64_t)w->copies * move->access.span * move->access.size <= WEIR_MEMORY_PADDING / 2;
  return weir_object_kind(weir_base_of(move->pointer)) == WEIR_OWNED_OBJECT &&
         w->lanes * move->access.components * move->access.size <= WEIR_MEMORY_PADDING / 4 &&
         (w->copies == 1 || w->first_lane_active || has_active_neighbour);
}

LLVMValueRef weir_move_vector(struct weir_widener *w, const struct weir_move *move,
                              LLVMTypeRef type, LLVMValueRef address, LLVMValueRef stored,
                              LLVMValueRef mask) {
  struct weir_ir *ir = w->ir;
  unsigned align = LLVMGetAlignment(move->instruction);
  align = align < move->access.size ? align : move->access.size;
  bool scattered = kind_of(address) == LLVMVectorTypeKind;
  if (scattered && !mask)
    mask = LLVMConstAllOnes(weir_wide_type(w, ir->i1));
  LLVMValueRef made = NULL;
  if (!mask)
    made = stored ? weir_store(ir, stored, address, align) : weir_load(ir, type, address, align);
  else if (stored)
    made = weir_call_intrinsic(ir, scattered ? "llvm.masked.scatter" : "llvm.masked.store",
                               ir->none, (LLVMValueRef[]){stored, address, mask}, 3);
  else
    made = weir_call_intrinsic(ir, scattered ? "llvm.masked.gather" : "llvm.masked.load", type,
                               (LLVMValueRef[]){address, mask, LLVMConstNull(type)}, 3);
  if (mask)
    LLVMSetInstrParamAlignment(made, stored ? 2 : 1, align);
  weir_copy_tag(ir, made, move->instruction);
  return stored ? NULL : made;
}

/* It has no tag, since the vector may reach into a neighbouring object. The load is volatile, or
 * the back end would make a masked store of it all. */
static void store_by_blending(struct weir_ir *ir, LLVMValueRef address, LLVMValueRef stored,
                              LLVMValueRef mask) {
  LLVMValueRef old = weir_load(ir, LLVMTypeOf(stored), address, 1);
  LLVMSetVolatile(old, true);
  weir_store(ir, choose(ir, mask, stored, old), address, 1);
}

LLVMValueRef weir_move_contiguous(struct weir_widener *w, const struct weir_move *move,
                                  LLVMValueRef address) {
  struct weir_ir *ir = w->ir;
  LLVMTypeRef type = weir_wide_type(w, weir_accessed_type(move->instruction));
  LLVMValueRef mask = weir_spread(w, move->mask, LLVMGetVectorSize(type));
  if (!mask || (!move->stored && may_overreach(w, move)) ||
      weir_marked(weir_base_of(move->pointer), WEIR_STRIP_MARK))
    return weir_move_vector(w, move, type, address, move->stored, NULL);
  if (masks_are_cheap(w, move))
    return weir_move_vector(w, move, type, address, move->stored, mask);
  if (may_overreach(w, move)) {
    store_by_blending(ir, address, move->stored, mask);
    return NULL;
  }
  struct weir_fork fork = weir_begin_fork(ir, weir_every_lane(w, move->mask));
  weir_switch_fork(ir, &fork, weir_move_vector(w, move, type, address, move->stored, NULL));
  return weir_end_fork(ir, &fork,
                       has_masked_move(w, move)
                           ? weir_move_vector(w, move, type, address, move->stored, mask)
                           : weir_move_scattered(w, move));
}

/* Which component of which lane touches each element of a window. */
struct window {
  unsigned length; /* the span, rounded up to whole vectors */
  int *element_of; /* for each component of each lane */
  int *owner_of;   /* for each element, or -1 */
  bool shared;     /* an element has several owners */
  bool dense;      /* every element has one */
};

static struct window window_of(struct weir_widener *w, const struct weir_access *access) {
  unsigned moved = w->lanes * access->components;
  struct window window = {.length = (unsigned)round_up(access->span, w->lanes)};
  window.element_of = weir_new_picks(w, moved);
  window.owner_of = weir_new_picks(w, window.length);
  for (unsigned i = 0; i < moved; i++) {
    unsigned element = access->position[i / access->components] + i % access->components;
    window.shared |= window.owner_of[element] >= 0;
    window.element_of[i] = (int)element;
    window.owner_of[element] = (int)i;
  }
  window.dense = !window.shared && window.length == moved;
  return window;
}

static LLVMValueRef window_mask(struct weir_widener *w, const struct weir_move *move,
                                struct window window) {
  LLVMTypeRef type = weir_wide_type(w, w->ir->i1);
  int *picks = weir_new_picks(w, window.length);
  for (unsigned i = 0; i < window.length; i++)
    picks[i] =
        window.owner_of[i] < 0 ? (int)w->lanes : window.owner_of[i] / (int)move->access.components;
  return weir_shuffle(w, move->mask ? move->mask : LLVMConstAllOnes(type), LLVMConstNull(type),
                      picks, window.length);
}

/* With all lanes active, what lies between them can be read, but not what follows the last. */
static LLVMValueRef load_permuted(struct weir_widener *w, const struct weir_move *move,
                                  LLVMValueRef start, struct window window) {
  LLVMValueRef mask = NULL;
  bool is_safe = may_overreach(w, move) || (!move->mask && move->access.span == window.length);
  if (!is_safe && has_masked_move(w, move) && !(move->mask && window.shared))
    mask = window_mask(w, move, window);
  else if (!is_safe && !move->mask)
    window.length = move->access.span;
  else if (!is_safe)
    return weir_move_scattered(w, move);
  LLVMValueRef all = weir_move_vector(w, move, LLVMVectorType(move->access.type, window.length),
                                      start, NULL, mask);
  return weir_shuffle(w, all, NULL, window.element_of, w->lanes * move->access.components);
}

static LLVMValueRef store_permuted(struct weir_widener *w, const struct weir_move *move,
                                   LLVMValueRef start, struct window window) {
  bool is_whole = window.dense && !move->mask;
  if (window.shared || (!is_whole && !masks_are_cheap(w, move) && !may_overreach(w, move)))
    return weir_move_scattered(w, move);
  LLVMValueRef all = weir_shuffle(w, move->stored, NULL, window.owner_of, window.length);
  LLVMValueRef mask = is_whole ? NULL : window_mask(w, move, window);
  if (is_whole || masks_are_cheap(w, move))
    return weir_move_vector(w, move, LLVMTypeOf(all), start, all, mask);
  store_by_blending(w->ir, start, all, mask);
  return NULL;
}

static LLVMValueRef move_permuted(struct weir_widener *w, const struct weir_move *move) {
  LLVMValueRef start = weir_add_constant(w->ir, weir_first_address(w, move->pointer, move->copy),
                                         -(int64_t)move->access.before * move->access.size);
  struct window window = window_of(w, &move->access);
  return move->stored ? store_permuted(w, move, start, window)
                      : load_permuted(w, move, start, window);
}

/* Where a vector holds several rows, and each has a short vector of its own. */
static LLVMValueRef move_segments(struct weir_widener *w, const struct weir_move *move) {
  struct weir_ir *ir = w->ir;
  unsigned length = move->access.segment;
  bool is_broadcast = move->access.is_broadcast;
  if ((move->mask && (is_broadcast || !masks_are_cheap(w, move))) || (is_broadcast && move->stored))
    return weir_move_scattered(w, move);
  LLVMValueRef offsets = weir_narrow_offset(w, move->pointer, move->copy, true);
  LLVMTypeRef type = LLVMVectorType(move->access.type, is_broadcast ? 1 : length);
  LLVMValueRef parts[WEIR_MAX_LANES];
  for (unsigned lane = 0; lane < w->lanes; lane += length) {
    LLVMValueRef address =
        weir_from_base(w, move->pointer, weir_get_lane(w, offsets, integer(ir->i32, lane)));
    parts[lane / length] = weir_move_vector(
        w, move, type, address, move->stored ? weir_slice(w, move->stored, lane, length) : NULL,
        move->mask ? weir_slice(w, move->mask, lane, length) : NULL);
  }
  if (move->stored)
    return NULL;
  int *picks = weir_new_picks(w, w->lanes);
  for (unsigned lane = 0; lane < w->lanes; lane++)
    picks[lane] = (int)(is_broadcast ? lane / length : lane);
  return weir_shuffle(w, weir_concatenate(w, parts, w->lanes / length), NULL, picks, w->lanes);
}

/* Of lanes that store to one address the last wins, as if they had run in order. */
static LLVMValueRef last_active_value(struct weir_widener *w, LLVMValueRef value, unsigned copy) {
  struct weir_ir *ir = w->ir;
  if (shape_of(w, value).kind == WEIR_UNIFORM)
    return weir_first_lane(w, value, copy);
  LLVMValueRef lane = integer(ir->i64, w->lanes - 1);
  if (w->mask.of[copy]) {
    LLVMValueRef bits = resize(ir, weir_mask_bits(w, w->mask.of[copy]), ir->i64);
    LLVMValueRef arguments[] = {binary(ir, LLVMOr, bits, integer(ir->i64, 1)), integer(ir->i1, 1)};
    lane = binary(ir, LLVMXor, weir_call_intrinsic(ir, "llvm.ctlz", ir->i64, arguments, 2),
                  integer(ir->i64, 63));
  }
  LLVMValueRef all = weir_all_lanes(w, value, copy);
  if (kind_of(value) != LLVMVectorTypeKind)
    return weir_get_lane(w, all, lane);
  return weir_get_components(w, all, lane, components_of(LLVMTypeOf(value)));
}

static void move_uniform(struct weir_widener *w, LLVMValueRef instruction) {
  struct weir_ir *ir = w->ir;
  LLVMValueRef pointer = weir_address(instruction);
  bool stores = has_opcode(instruction, LLVMStore);
  bool once =
      is_uniform(w->shapes, pointer) && (!stores || is_uniform(w->shapes, operand(instruction, 0)));
  for (unsigned c = 0; c < (once ? 1 : w->copies); c++) {
    LLVMValueRef address = weir_first_lane(w, pointer, c);
    bool may_be_idle = !once && w->copies > 1 && !w->first_lane_active;
    if (may_be_idle)
      address =
          choose(ir, weir_any_lane(w, w->mask.of[c]), address, weir_dummy_address(w, pointer));
    LLVMValueRef stored = stores ? last_active_value(w, operand(instruction, 0), c) : NULL;
    LLVMValueRef scalar = weir_clone(ir, instruction);
    LLVMSetOperand(scalar, stores, address);
    if (may_be_idle)
      LLVMSetAlignment(scalar, 1);
    if (stored)
      LLVMSetOperand(scalar, 0, stored);
    else
      weir_define_wide(w, instruction)->first[c] = scalar;
  }
}

static LLVMValueRef move_copy(struct weir_widener *w, const struct weir_move *move) {
  switch (move->access.kind) {
  case WEIR_CONTIGUOUS:
    return weir_move_contiguous(w, move, weir_first_address(w, move->pointer, move->copy));
  case WEIR_PERMUTED:
    return move_permuted(w, move);
  case WEIR_SEGMENTED:
    return move_segments(w, move);
  case WEIR_TESTED:
  case WEIR_GATHERED:
    return weir_move_tested(w, move);
  case WEIR_SERIAL:
    return weir_run_lanes(w, move->instruction, move->copy);
  default:
    return weir_move_scattered(w, move);
  }
}

void weir_widen_access(struct weir_widener *w, LLVMValueRef instruction) {
  struct weir_move move = {.instruction = instruction,
                           .pointer = weir_address(instruction),
                           .access = *weir_classify_access(w->ir, w->shapes, instruction)};
  if (move.access.kind == WEIR_UNIFORM_ACCESS) {
    move_uniform(w, instruction);
    return;
  }
  /* Copies that load from the same addresses may still have different masks. */
  bool stores = has_opcode(instruction, LLVMStore);
  unsigned copies = stores ? w->copies : distinct_copies(w, shape_of(w, instruction));
  weir_prefetch_for(w, &move, copies);
  struct weir_mask mask = w->mask;
  for (unsigned c = copies; c < w->copies && mask.of[c]; c++)
    w->mask.of[0] = binary(w->ir, LLVMOr, w->mask.of[0], mask.of[c]);
  for (move.copy = 0; move.copy < copies; move.copy++) {
    move.mask = w->mask.of[move.copy];
    move.stored = stores ? weir_all_lanes(w, operand(instruction, 0), move.copy) : NULL;
    if (w->unit->verify && move.access.kind <= WEIR_SEGMENTED)
      weir_verify_addresses(w, &move);
    weir_define_wide(w, instruction)->vector[move.copy] = move_copy(w, &move);
  }
  w->mask = mask;
}
