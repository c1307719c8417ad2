/* The addresses of a bundle's accesses. */
#include "llvmopencl/vectorise/widener.h"

enum {
  DUMMY_BYTES = 256
};

/* Unless `in_all_lanes`, every term is taken in lane 0, and there is no vector. */
static struct weir_split_offset split(struct weir_widener *w, struct weir_offset offset,
                                      unsigned copy, bool in_all_lanes) {
  struct weir_ir *ir = w->ir;
  struct weir_offset shared = {.constant = offset.constant};
  struct weir_offset own = {0};
  foreach_item (term, offset.terms) {
    if (in_all_lanes && shape_of(w, term.index).kind != WEIR_UNIFORM)
      weir_push(ir->pool, own.terms,
                ((struct weir_term){weir_all_lanes(w, term.index, copy), term.scale}));
    else
      weir_push(ir->pool, shared.terms,
                ((struct weir_term){weir_first_lane(w, term.index, copy), term.scale}));
  }
  LLVMValueRef scalar = weir_build_offset(ir, shared, ir->i32);
  return (struct weir_split_offset){
      scalar, in_all_lanes ? weir_build_offset(ir, own, weir_wide_type(w, ir->i32)) : NULL};
}

LLVMValueRef weir_narrow_offset(struct weir_widener *w, LLVMValueRef pointer, unsigned copy,
                                bool in_all_lanes) {
  struct weir_split_offset offset = split(w, weir_offset_of(w->ir, pointer), copy, in_all_lanes);
  return in_all_lanes ? binary(w->ir, LLVMAdd, offset.own, weir_splat(w, offset.shared))
                      : offset.shared;
}

struct weir_split_offset weir_split_offset(struct weir_widener *w, LLVMValueRef pointer,
                                           unsigned copy) {
  return split(w, weir_expand_offset(w->ir, pointer), copy, true);
}

LLVMValueRef weir_from_base(struct weir_widener *w, LLVMValueRef pointer, LLVMValueRef offset) {
  struct weir_ir *ir = w->ir;
  LLVMTypeRef type = kind_of(offset) == LLVMVectorTypeKind ? weir_wide_type(w, ir->i64) : ir->i64;
  return advance(ir, weir_first_lane(w, weir_base_of(pointer), 0), resize_signed(ir, offset, type));
}

LLVMValueRef weir_from_split(struct weir_widener *w, LLVMValueRef pointer, LLVMValueRef shared,
                             LLVMValueRef own) {
  return weir_from_base(w, pointer,
                        LLVMBuildFreeze(w->ir->builder, binary(w->ir, LLVMAdd, shared, own), ""));
}

LLVMValueRef weir_first_address(struct weir_widener *w, LLVMValueRef pointer, unsigned copy) {
  struct weir_shape shape = shape_of(w, pointer);
  unsigned source = shape.per_copy || shape.kind != WEIR_LINEAR ? copy : 0;
  /* An inactive lane's index may have wrapped round, as in `if (lid > 0) a[lid - 1]`. */
  LLVMValueRef address =
      w->first_lane_active || (shape.kind == WEIR_LINEAR && shape.bits == 64)
          ? weir_first_lane(w, pointer, source)
          : weir_from_base(w, pointer, weir_narrow_offset(w, pointer, source, false));
  if (w->shapes->bundle.copies_along_y)
    return address;
  return weir_add_constant(w->ir, address, shape.stride * w->lanes * (copy - source));
}

LLVMValueRef weir_dummy_address(struct weir_widener *w, LLVMValueRef pointer) {
  if (!w->dummy) {
    w->dummy = weir_new_variable(w->ir, LLVMArrayType2(w->ir->i8, DUMMY_BYTES), "dummy");
    LLVMSetAlignment(w->dummy, 16);
  }
  return LLVMBuildPointerCast(w->ir->builder, w->dummy, LLVMTypeOf(pointer), "");
}

LLVMValueRef weir_lies_in_one_page(struct weir_ir *ir, LLVMValueRef address, unsigned bytes) {
  LLVMValueRef in_page = binary(ir, LLVMAnd, LLVMBuildPtrToInt(ir->builder, address, ir->i32, ""),
                                integer(ir->i32, WEIR_PAGE_BYTES - 1));
  return in_order(ir, false, in_page, integer(ir->i32, WEIR_PAGE_BYTES - bytes));
}
