/* Accesses whose lanes follow no stride that the analysis knows, but often lie close together. A
 * test at run time picks one vector access, and otherwise they are gathered. */
#include "llvmopencl/vectorise/widener.h"

/* If the lanes lie in the cache line of the first and the one after it, two loads and a permutation
 * fetch them. A line that holds a lane's element cannot fault. */
static LLVMValueRef load_from_two_lines(struct weir_widener *w, const struct weir_move *move,
                                        LLVMValueRef offsets, LLVMValueRef first) {
  struct weir_ir *ir = w->ir;
  LLVMTypeRef words = LLVMTypeOf(offsets);
  int64_t line = target_of(w)->line_bytes;
  LLVMValueRef address = weir_from_base(w, move->pointer, first);
  LLVMValueRef skew = binary(ir, LLVMAnd, LLVMBuildPtrToInt(ir->builder, address, ir->i32, ""),
                             integer(ir->i32, line - 1));
  LLVMValueRef start = binary(ir, LLVMSub, first, skew);
  LLVMValueRef within = binary(ir, LLVMSub, offsets, weir_splat(w, start));
  /* Programs for x86 do load words from odd addresses. */
  LLVMValueRef beyond = binary(ir, LLVMAnd, within, integer(words, ~(2 * line - 4)));
  struct weir_fork fork =
      weir_begin_fork(ir, weir_every_lane(w, LLVMBuildIsNull(ir->builder, beyond, "")));
  LLVMValueRef step = integer(ir->i64, line);
  if (!weir_may_overreach(w, move))
    step = choose(ir, weir_any_lane(w, compare(ir, LLVMIntUGE, within, integer(words, line))), step,
                  integer(ir->i64, 0));
  LLVMValueRef low = weir_from_base(w, move->pointer, start);
  LLVMValueRef arguments[] = {weir_move_vector(w, move, words, low, NULL, NULL),
                              binary(ir, LLVMLShr, within, integer(words, 2)),
                              weir_move_vector(w, move, words, advance(ir, low, step), NULL, NULL)};
  LLVMValueRef picked =
      weir_call_intrinsic(ir, target_of(w)->line_permutation, words, arguments, 3);
  weir_switch_fork(
      ir, &fork,
      LLVMBuildBitCast(ir->builder, picked, weir_wide_type(w, LLVMTypeOf(move->instruction)), ""));
  return weir_end_fork(ir, &fork, weir_move_scattered(w, move));
}

/* The same for one register's worth of words from lane 0's on, as in a stencil that clamps its
 * index. The memory must be padded. */
static LLVMValueRef load_from_window(struct weir_widener *w, const struct weir_move *move,
                                     LLVMValueRef offsets, LLVMValueRef first) {
  struct weir_ir *ir = w->ir;
  LLVMTypeRef words = LLVMTypeOf(offsets);
  LLVMValueRef within = binary(ir, LLVMSub, offsets, weir_splat(w, first));
  LLVMValueRef beyond = binary(ir, LLVMAnd, within, integer(words, ~(4 * ((int64_t)w->lanes - 1))));
  beyond = LLVMBuildIsNotNull(ir->builder, beyond, "");
  LLVMValueRef fits = LLVMBuildNot(
      ir->builder, weir_any_lane(w, move->mask ? binary(ir, LLVMAnd, beyond, move->mask) : beyond),
      "");
  if (move->mask && w->copies > 1)
    fits = binary(ir, LLVMAnd, fits, weir_any_lane(w, move->mask));
  struct weir_fork fork = weir_begin_fork(ir, fits);
  LLVMValueRef arguments[] = {
      weir_move_vector(w, move, words, weir_from_base(w, move->pointer, first), NULL, NULL),
      binary(ir, LLVMLShr, within, integer(words, 2))};
  LLVMValueRef picked =
      weir_call_intrinsic(ir, target_of(w)->word_permutation, words, arguments, 2);
  weir_switch_fork(
      ir, &fork,
      LLVMBuildBitCast(ir->builder, picked, weir_wide_type(w, LLVMTypeOf(move->instruction)), ""));
  return weir_end_fork(ir, &fork, weir_move_scattered(w, move));
}

LLVMValueRef weir_move_tested(struct weir_widener *w, const struct weir_move *move) {
  struct weir_ir *ir = w->ir;
  bool is_small = is_in_small_object(move->pointer);
  unsigned bytes = move->access.size * move->access.components;
  LLVMValueRef positions =
      is_small ? weir_narrow_offset(w, move->pointer, move->copy, true)
               : LLVMBuildPtrToInt(ir->builder, weir_all_lanes(w, move->pointer, move->copy),
                                   weir_wide_type(w, ir->i64), "");
  positions = LLVMBuildFreeze(ir->builder, positions, "");
  LLVMValueRef first = weir_get_lane(w, positions, integer(ir->i32, 0));
  /* LLVM knows the size of a table or a struct argument, and a whole line may exceed it. */
  LLVMValueRef base = weir_base_of(move->pointer);
  bool is_unsized = weir_object_kind(base) == WEIR_OWNED_OBJECT ||
                    (LLVMIsAArgument(base) && space_of(base) != WEIR_PRIVATE_SPACE);
  if (is_small && is_unsized && move->access.kind == WEIR_TESTED && !move->stored &&
      target_of(w)->line_permutation && w->lanes * bytes == target_of(w)->line_bytes &&
      bytes == 4 && LLVMGetAlignment(move->instruction) >= bytes &&
      (!move->mask || weir_may_overreach(w, move)))
    return load_from_two_lines(w, move, positions, first);
  if (weir_object_kind(base) == WEIR_OWNED_OBJECT && move->access.kind == WEIR_TESTED &&
      !move->stored && target_of(w)->word_permutation && bytes == 4 &&
      8 * w->lanes * bytes == target_of(w)->vector_bits)
    return load_from_window(w, move, positions, first);
  LLVMValueRef in_row = compare(ir, LLVMIntEQ, positions, weir_ramp(w, first, bytes));
  struct weir_fork fork = weir_begin_fork(ir, weir_every_lane(w, in_row));
  LLVMValueRef address = is_small
                             ? weir_from_base(w, move->pointer, first)
                             : LLVMBuildIntToPtr(ir->builder, first, LLVMTypeOf(move->pointer), "");
  weir_switch_fork(ir, &fork, weir_move_contiguous(w, move, address));
  return weir_end_fork(ir, &fork, weir_move_scattered(w, move));
}
