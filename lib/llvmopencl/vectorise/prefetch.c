/* Prefetches for a bundle: one for each cache line that its lanes cover. */
#include "llvmopencl/vectorise/widener.h"

void weir_widen_prefetch(struct weir_widener *w, LLVMValueRef call) {
  struct weir_ir *ir = w->ir;
  LLVMValueRef pointer = operand(call, 0);
  struct weir_shape shape = shape_of(w, pointer);
  int64_t line = target_of(w)->line_bytes;
  if (shape.kind != WEIR_LINEAR || shape.stride <= 0 || shape.stride > 2 * line)
    return;
  bool is_one_run = !shape.per_copy && !w->shapes->bundle.copies_along_y;
  int64_t bytes = shape.stride * w->lanes * (is_one_run ? w->copies : 1);
  for (unsigned c = 0; c < (is_one_run ? 1 : distinct_copies(w, shape)); c++) {
    LLVMValueRef first = weir_first_lane(w, pointer, c);
    for (int64_t offset = bytes - 1; offset >= 0; offset -= line) {
      LLVMValueRef operands[] = {weir_add_constant(ir, first, offset), operand(call, 1),
                                 operand(call, 2), operand(call, 3)};
      weir_clone_with(ir, call, operands);
    }
  }
}
