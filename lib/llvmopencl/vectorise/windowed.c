/* Loads whose lanes often lie in a few whole vectors, a window. If a test at run time finds so,
 * permutations pick them out, and otherwise they are gathered. */
#include "llvmopencl/vectorise/widener.h"

/* Memory that is loaded whole, in the hope that it holds every lane's element. */
struct window {
  /* The addresses of its halves. They are neighbours unless the window is split. */
  LLVMValueRef halves[2];
  bool is_split;
  unsigned bytes;
  LLVMValueRef within; /* each lane's offset in it, in bytes */
};

/* The offset of the lane that a window starts with, or that it ends with. */
static LLVMValueRef anchor(struct weir_widener *w, const struct weir_move *move, LLVMValueRef own,
                           bool is_end) {
  struct weir_ir *ir = w->ir;
  if (move->access.window == WEIR_FROM_LEAST_LANE)
    return weir_call_intrinsic(ir, is_end ? "llvm.vector.reduce.smax" : "llvm.vector.reduce.smin",
                               ir->i32, &own, 1);
  if (move->access.window >= WEIR_FROM_START)
    return integer(ir->i32, 0);
  LLVMValueRef ends[] = {weir_get_lane(w, own, integer(ir->i32, 0)),
                         weir_get_lane(w, own, integer(ir->i32, w->lanes - 1))};
  return move->access.window == WEIR_FROM_FIRST_LANE
             ? ends[is_end]
             : weir_call_intrinsic(ir, is_end ? "llvm.smax" : "llvm.smin", ir->i32, ends, 2);
}

/* What all lanes share stays out of `within`, so that LLVM can take that out of loops. */
static struct window place_window(struct weir_widener *w, const struct weir_move *move,
                                  struct weir_split_offset offset) {
  LLVMValueRef first = anchor(w, move, offset.own, false);
  struct window window = {.halves = {weir_from_split(w, move->pointer, offset.shared, first)},
                          .bytes = weir_window_bytes(target_of(w), &move->access, w->lanes),
                          .within = binary(w->ir, LLVMSub, offset.own, weir_splat(w, first))};
  window.halves[1] = weir_add_constant(w->ir, window.halves[0], window.bytes / 2);
  return window;
}

/* For lanes in two runs, as where a vector goes on from one row of a matrix into the next: a
 * register from the first lane, and one up to the last. */
static struct window split_window(struct weir_widener *w, const struct weir_move *move,
                                  struct weir_split_offset offset) {
  struct weir_ir *ir = w->ir;
  int64_t half = target_of(w)->vector_bits / 8;
  struct window window = place_window(w, move, offset);
  LLVMTypeRef words = LLVMTypeOf(window.within);
  LLVMValueRef second =
      weir_add_constant(ir, anchor(w, move, offset.own, true), move->access.size - half);
  LLVMValueRef in_second = binary(ir, LLVMSub, offset.own, weir_splat(w, second));
  /* An offset in neither half comes out too large. */
  in_second = binary(ir, LLVMAdd,
                     weir_call_intrinsic(ir, "llvm.umin", words,
                                         (LLVMValueRef[]){in_second, integer(words, half)}, 2),
                     integer(words, half));
  return (struct window){
      {window.halves[0], weir_from_split(w, move->pointer, offset.shared, second)},
      true,
      2 * (unsigned)half,
      choose(ir, compare(ir, LLVMIntULT, window.within, integer(words, half)), window.within,
             in_second)};
}

/* A stretch that holds an active lane's element cannot fault if the memory is padded, or if it lies
 * within one page. */
static LLVMValueRef window_serves(struct weir_widener *w, const struct weir_move *move,
                                  struct window window) {
  struct weir_ir *ir = w->ir;
  /* This finds misaligned elements too. */
  int64_t outside = ~((int64_t)window.bytes - move->access.size);
  LLVMValueRef misses = LLVMBuildIsNotNull(
      ir->builder, binary(ir, LLVMAnd, window.within, integer(LLVMTypeOf(window.within), outside)),
      "");
  if (move->mask)
    misses = binary(ir, LLVMAnd, misses, move->mask);
  LLVMValueRef serves = LLVMBuildNot(ir->builder, weir_any_lane(w, misses), "");
  /* Each half of a split window needs an active lane of its own. */
  if (move->mask && window.is_split)
    serves = binary(ir, LLVMAnd, serves, weir_every_lane(w, move->mask));
  else if (move->mask && w->copies > 1)
    serves = binary(ir, LLVMAnd, serves, weir_any_lane(w, move->mask));
  if (weir_object_kind(weir_base_of(move->pointer)) == WEIR_OWNED_OBJECT)
    return serves;
  for (unsigned i = 0; i <= window.is_split; i++)
    serves = binary(ir, LLVMAnd, serves,
                    weir_lies_in_one_page(ir, window.halves[i], window.bytes >> window.is_split));
  return serves;
}

/* A register's worth from an address in a window. A variable is read only up to its end. */
static LLVMValueRef load_words(struct weir_widener *w, const struct weir_move *move,
                               LLVMValueRef address) {
  struct weir_ir *ir = w->ir;
  unsigned length = native_lanes(w->unit);
  LLVMTypeRef words = LLVMVectorType(ir->i32, length);
  int64_t left =
      LLVMIsAGlobalVariable(weir_base_of(address))
          ? ((int64_t)move->access.table_bytes - weir_offset_of(ir, address).constant) / 4
          : length;
  LLVMValueRef exists[WEIR_MAX_LANES];
  for (unsigned i = 0; i < length; i++)
    exists[i] = integer(ir->i1, i < left);
  return weir_move_vector(w, move, words, address, NULL,
                          left < length ? LLVMConstVector(exists, length) : NULL);
}

/* Picks a word for each index from `bytes` of memory, in two halves. The indices fill a register.
 */
static LLVMValueRef pick_words(struct weir_widener *w, const struct weir_move *move,
                               const LLVMValueRef halves[2], unsigned bytes, LLVMValueRef indices) {
  struct weir_ir *ir = w->ir;
  const struct weir_target *target = target_of(w);
  LLVMTypeRef words = LLVMTypeOf(indices);
  unsigned register_bytes = target->vector_bits / 8;
  if (bytes == register_bytes) {
    LLVMValueRef arguments[] = {load_words(w, move, halves[0]), indices};
    return weir_call_intrinsic(ir, target->word_permutation, words, arguments, 2);
  }
  if (bytes == 2 * register_bytes && target->pair_permutation) {
    LLVMValueRef low = load_words(w, move, halves[0]);
    LLVMValueRef arguments[] = {low, indices, load_words(w, move, halves[1])};
    return weir_call_intrinsic(ir, target->pair_permutation, words, arguments, 3);
  }
  LLVMValueRef picked[2];
  for (unsigned i = 0; i < 2; i++)
    picked[i] = pick_words(w, move,
                           (LLVMValueRef[]){halves[i], weir_add_constant(ir, halves[i], bytes / 4)},
                           bytes / 2, indices);
  LLVMValueRef half = binary(ir, LLVMAnd, indices, integer(words, bytes / 8));
  return choose(ir, LLVMBuildIsNull(ir->builder, half, ""), picked[0], picked[1]);
}

/* What a load gives, from the words that hold its lanes' elements at those byte offsets. */
static LLVMValueRef cut_from_words(struct weir_widener *w, const struct weir_move *move,
                                   LLVMValueRef words, LLVMValueRef offsets) {
  struct weir_ir *ir = w->ir;
  unsigned size = move->access.size;
  if (size < 4) {
    LLVMValueRef within = binary(ir, LLVMAnd, offsets, integer(LLVMTypeOf(offsets), 3));
    words = resize(ir, binary(ir, LLVMLShr, words, weir_scale(ir, within, 8)),
                   weir_wide_type(w, LLVMIntTypeInContext(ir->context, 8 * size)));
  }
  return LLVMBuildBitCast(ir->builder, words, weir_wide_type(w, move->access.type), "");
}

static LLVMValueRef read_window(struct weir_widener *w, const struct weir_move *move,
                                struct window window) {
  struct weir_ir *ir = w->ir;
  unsigned length = native_lanes(w->unit);
  int *picks = weir_new_picks(w, length);
  for (unsigned i = 0; i < length; i++)
    picks[i] = (int)(i % w->lanes);
  LLVMValueRef indices = binary(ir, LLVMLShr, window.within, integer(LLVMTypeOf(window.within), 2));
  LLVMValueRef words = pick_words(w, move, window.halves, window.bytes,
                                  weir_shuffle(w, indices, NULL, picks, length));
  return cut_from_words(w, move, weir_slice(w, words, 0, w->lanes), window.within);
}

static LLVMValueRef load_from_window(struct weir_widener *w, const struct weir_move *move,
                                     bool splits) {
  struct weir_ir *ir = w->ir;
  struct weir_split_offset offset = weir_split_offset(w, move->pointer, move->copy);
  offset.own = LLVMBuildFreeze(ir->builder, offset.own, "");
  struct window window = splits ? split_window(w, move, offset) : place_window(w, move, offset);
  struct weir_fork fork = weir_begin_fork(ir, window_serves(w, move, window));
  weir_switch_fork(ir, &fork, read_window(w, move, window));
  bool may_split = !splits && w->has_room && move->access.window < WEIR_FROM_START;
  return weir_end_fork(ir, &fork,
                       may_split ? load_from_window(w, move, true) : weir_move_scattered(w, move));
}

/* The whole of a variable is there to be read, and holds every active lane's element. */
static LLVMValueRef load_from_variable(struct weir_widener *w, const struct weir_move *move) {
  LLVMValueRef base = weir_base_of(move->pointer);
  unsigned bytes = weir_window_bytes(target_of(w), &move->access, w->lanes);
  LLVMValueRef offsets = weir_narrow_offset(w, move->pointer, move->copy, true);
  return read_window(w, move,
                     (struct window){{base, weir_add_constant(w->ir, base, bytes / 2)},
                                     false,
                                     bytes,
                                     LLVMBuildFreeze(w->ir->builder, offsets, "")});
}

LLVMValueRef weir_load_windowed(struct weir_widener *w, const struct weir_move *move) {
  return LLVMIsAGlobalVariable(weir_base_of(move->pointer)) ? load_from_variable(w, move)
                                                            : load_from_window(w, move, false);
}
