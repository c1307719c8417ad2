/* Accesses whose lanes follow no stride that the analysis knows, but are often contiguous. A test
 * at run time picks one vector, and otherwise they are gathered. */
#include "llvmopencl/vectorise/widener.h"

static LLVMValueRef move_if_contiguous(struct weir_widener *w, const struct weir_move *move) {
  struct weir_ir *ir = w->ir;
  bool is_small = is_in_small_object(move->pointer);
  struct weir_split_offset offset =
      is_small
          ? weir_split_offset(w, move->pointer, move->copy)
          : (struct weir_split_offset){
                .own = LLVMBuildPtrToInt(ir->builder, weir_all_lanes(w, move->pointer, move->copy),
                                         weir_wide_type(w, ir->i64), "")};
  LLVMValueRef positions = LLVMBuildFreeze(ir->builder, offset.own, "");
  LLVMValueRef first = weir_get_lane(w, positions, integer(ir->i32, 0));
  LLVMValueRef in_row = compare(ir, LLVMIntEQ, positions,
                                weir_ramp(w, first, move->access.size * move->access.components));
  struct weir_fork fork = weir_begin_fork(ir, weir_every_lane(w, in_row));
  LLVMValueRef address = is_small
                             ? weir_from_split(w, move->pointer, offset.shared, first)
                             : LLVMBuildIntToPtr(ir->builder, first, LLVMTypeOf(move->pointer), "");
  weir_switch_fork(ir, &fork, weir_move_contiguous(w, move, address));
  return weir_end_fork(ir, &fork, weir_move_scattered(w, move));
}

LLVMValueRef weir_move_tested(struct weir_widener *w, const struct weir_move *move) {
  if (weir_window_bytes(target_of(w), &move->access, w->lanes))
    return weir_load_windowed(w, move);
  /* A stride that is known only at run time is often 1, as in BLAS. */
  bool may_be_contiguous =
      move->access.kind == WEIR_TESTED ||
      (shape_of(w, move->pointer).kind == WEIR_IRREGULAR && move->access.components == 1);
  return may_be_contiguous ? move_if_contiguous(w, move) : weir_move_scattered(w, move);
}
