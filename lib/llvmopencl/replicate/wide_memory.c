/* Widens loads and stores. An inactive lane never touches the application's memory. In memory that
 * the thread owns it may read, and write back what it read. */
#include "llvmopencl/analysis/accesses.h"
#include "llvmopencl/replicate/widener.h"

static bool is_store(LLVMValueRef access) {
  return has_opcode(access, LLVMStore);
}

static bool has_avx512(const struct weir_widener *w) {
  return w->unit->job->target->vector_bits == 512;
}

static unsigned element_size(const struct weir_widener *w, LLVMValueRef access) {
  return (unsigned)size_of(w->ir, weir_accessed_type(access));
}

static LLVMTypeRef vector_type(struct weir_widener *w, LLVMValueRef access) {
  return weir_wide_type(w, weir_accessed_type(access));
}

static LLVMValueRef stored_lanes(struct weir_widener *w, LLVMValueRef access, unsigned copy) {
  return is_store(access) ? weir_all_lanes(w, operand(access, 0), copy) : NULL;
}

bool weir_has_masked_access(const struct weir_widener *w, LLVMValueRef access) {
  const struct weir_target *target = w->unit->job->target;
  return has_avx512(w) ||
         (target->vector_bits == 256 && element_size(w, access) >= 4 && !is_store(access));
}

LLVMValueRef weir_narrow_offset(struct weir_widener *w, LLVMValueRef pointer, unsigned copy,
                                bool in_all_lanes) {
  struct weir_ir *ir = w->ir;
  struct weir_offset offset = weir_offset_of(ir, pointer);
  struct weir_offset scalar = {.constant = offset.constant};
  struct weir_offset wide = {0};
  foreach_item (term, offset.terms) {
    if (in_all_lanes && shape_of(w, term.index).kind != WEIR_UNIFORM)
      weir_push(ir->pool, wide.terms,
                ((struct weir_term){weir_all_lanes(w, term.index, copy), term.scale}));
    else
      weir_push(ir->pool, scalar.terms,
                ((struct weir_term){weir_first_lane(w, term.index, copy), term.scale}));
  }
  LLVMValueRef common = weir_build_offset(ir, scalar, ir->i32);
  if (!in_all_lanes)
    return common;
  return binary(ir, LLVMAdd, weir_build_offset(ir, wide, weir_wide_type(w, ir->i32)),
                weir_splat(w, common));
}

static LLVMValueRef from_base(struct weir_widener *w, LLVMValueRef pointer, LLVMValueRef offset) {
  struct weir_ir *ir = w->ir;
  LLVMTypeRef type = kind_of(offset) == LLVMVectorTypeKind ? weir_wide_type(w, ir->i64) : ir->i64;
  return advance(ir, weir_first_lane(w, weir_base_of(pointer), 0), resize_signed(ir, offset, type));
}

LLVMValueRef weir_first_address(struct weir_widener *w, LLVMValueRef pointer, unsigned copy) {
  struct weir_shape shape = shape_of(w, pointer);
  unsigned source = shape.per_copy ? copy : 0;
  /* An inactive lane's index may have wrapped round, as in `if (lid > 0) a[lid - 1]`. */
  LLVMValueRef address = w->first_lane_active || shape.bits == 64
                             ? weir_first_lane(w, pointer, source)
                             : from_base(w, pointer, weir_narrow_offset(w, pointer, source, false));
  if (w->shapes->bundle.copies_along_y)
    return address;
  return weir_add_constant(w->ir, address, shape.stride * w->lanes * (copy - source));
}

LLVMValueRef weir_vector_access(struct weir_widener *w, LLVMValueRef access, LLVMTypeRef type,
                                LLVMValueRef address, LLVMValueRef stored, LLVMValueRef mask) {
  struct weir_ir *ir = w->ir;
  unsigned align = LLVMGetAlignment(access);
  align = align < element_size(w, access) ? align : element_size(w, access);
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
  weir_copy_tag(ir, made, access);
  return stored ? NULL : made;
}

static LLVMValueRef reverse(struct weir_widener *w, LLVMValueRef vector) {
  int picks[WEIR_MAX_LANES];
  for (unsigned i = 0; i < w->lanes; i++)
    picks[i] = (int)(w->lanes - 1 - i);
  return vector ? weir_shuffle(w, vector, NULL, picks, w->lanes) : NULL;
}

/* The lanes lie side by side from `address`, in order or reversed. If `near`, they lie within a
 * bundle's length of an active lane. */
static LLVMValueRef access_row(struct weir_widener *w, LLVMValueRef access, unsigned copy,
                               LLVMValueRef address, bool reversed, bool near) {
  struct weir_ir *ir = w->ir;
  LLVMTypeRef type = vector_type(w, access);
  LLVMValueRef stored = stored_lanes(w, access, copy);
  LLVMValueRef mask = w->mask.of[copy];
  if (reversed) {
    address = weir_add_constant(ir, address, -(int64_t)element_size(w, access) * (w->lanes - 1));
    stored = reverse(w, stored);
    mask = reverse(w, mask);
  }
  bool owned = near && weir_object_kind(weir_base_of(weir_address(access))) == WEIR_OWNED_OBJECT;
  if (owned && !stored)
    mask = NULL;
  if (mask && owned && !weir_has_masked_access(w, access)) {
    /* Without a tag, since the vector may reach into a neighbouring object. */
    weir_store(ir, choose(ir, mask, stored, weir_load(ir, type, address, 1)), address, 1);
    return NULL;
  }
  bool is_direct = !mask || weir_has_masked_access(w, access);
  struct weir_fork fork = {0};
  if (!is_direct)
    fork = weir_begin_fork(ir, weir_every_lane(w, mask));
  LLVMValueRef value =
      weir_vector_access(w, access, type, address, stored, is_direct ? mask : NULL);
  value = reversed ? reverse(w, value) : value;
  if (is_direct)
    return value;
  weir_switch_fork(ir, &fork, value);
  return weir_end_fork(ir, &fork, weir_run_lanes(w, access, copy));
}

/* Somewhere harmless for a copy with no active lane to access. */
static LLVMValueRef scrap_like(struct weir_widener *w, LLVMValueRef pointer) {
  LLVMValueRef scrap = weir_new_variable(w->ir, LLVMArrayType2(w->ir->i64, 2), "scrap");
  LLVMSetAlignment(scrap, 16);
  return LLVMBuildPointerCast(w->ir->builder, scrap, LLVMTypeOf(pointer), "");
}

static LLVMValueRef access_anywhere(struct weir_widener *w, LLVMValueRef access, unsigned copy) {
  struct weir_ir *ir = w->ir;
  LLVMValueRef pointer = weir_address(access);
  LLVMValueRef mask = w->mask.of[copy];
  bool is_native = has_avx512(w) && element_size(w, access) >= 4;
  bool is_strided = weir_classify_access(ir, w->shapes, access) == WEIR_STRIDED;
  if (is_store(access) ? !(is_native && mask) : is_strided && !mask)
    return weir_run_lanes(w, access, copy);
  /* Without the instruction, LLVM would branch for each lane. Inactive ones can read elsewhere. */
  bool redirect = mask && !is_native;
  LLVMValueRef addresses = NULL;
  if (is_in_small_object(pointer)) {
    LLVMValueRef offsets = weir_narrow_offset(w, pointer, copy, true);
    if (redirect)
      offsets = choose(ir, mask, offsets, LLVMConstNull(LLVMTypeOf(offsets)));
    addresses = from_base(w, pointer, offsets);
  } else {
    addresses = weir_all_lanes(w, pointer, copy);
    if (redirect)
      addresses = choose(ir, mask, addresses, weir_splat(w, scrap_like(w, pointer)));
  }
  return weir_vector_access(w, access, vector_type(w, access), addresses,
                            stored_lanes(w, access, copy), redirect ? NULL : mask);
}

static LLVMValueRef access_tested(struct weir_widener *w, LLVMValueRef access, unsigned copy) {
  struct weir_ir *ir = w->ir;
  LLVMValueRef pointer = weir_address(access);
  bool is_small = is_in_small_object(pointer);
  LLVMValueRef places = is_small ? weir_narrow_offset(w, pointer, copy, true)
                                 : LLVMBuildPtrToInt(ir->builder, weir_all_lanes(w, pointer, copy),
                                                     weir_wide_type(w, ir->i64), "");
  places = LLVMBuildFreeze(ir->builder, places, "");
  LLVMValueRef first = weir_get_lane(w, places, integer(ir->i32, 0));
  LLVMValueRef in_row =
      compare(ir, LLVMIntEQ, places, weir_ramp(w, first, element_size(w, access)));
  struct weir_fork fork = weir_begin_fork(ir, weir_every_lane(w, in_row));
  LLVMValueRef address = is_small ? from_base(w, pointer, first)
                                  : LLVMBuildIntToPtr(ir->builder, first, LLVMTypeOf(pointer), "");
  weir_switch_fork(ir, &fork, access_row(w, access, copy, address, false, w->copies == 1));
  return weir_end_fork(ir, &fork, access_anywhere(w, access, copy));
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
  return weir_get_lane(w, weir_all_lanes(w, value, copy), lane);
}

static void access_uniform(struct weir_widener *w, LLVMValueRef access) {
  struct weir_ir *ir = w->ir;
  LLVMValueRef pointer = weir_address(access);
  bool once = is_common(w->shapes, pointer) &&
              (!is_store(access) || is_common(w->shapes, operand(access, 0)));
  for (unsigned c = 0; c < (once ? 1 : w->copies); c++) {
    LLVMValueRef address = weir_first_lane(w, pointer, c);
    if (!once && w->copies > 1 && !w->first_lane_active)
      address = choose(ir, weir_any_lane(w, w->mask.of[c]), address, scrap_like(w, pointer));
    LLVMValueRef stored = is_store(access) ? last_active_value(w, operand(access, 0), c) : NULL;
    LLVMValueRef scalar = weir_clone(ir, access);
    LLVMSetOperand(scalar, is_store(access), address);
    if (stored)
      LLVMSetOperand(scalar, 0, stored);
    else
      weir_define_wide(w, access)->first[c] = scalar;
  }
}

static LLVMValueRef access_copy(struct weir_widener *w, LLVMValueRef access,
                                enum weir_access_kind kind, unsigned copy) {
  LLVMValueRef pointer = weir_address(access);
  switch (kind) {
  case WEIR_CONTIGUOUS:
  case WEIR_REVERSED:
    return access_row(w, access, copy, weir_first_address(w, pointer, copy), kind == WEIR_REVERSED,
                      w->copies == 1 || w->first_lane_active || !shape_of(w, pointer).per_copy);
  case WEIR_TESTED:
    return access_tested(w, access, copy);
  case WEIR_SERIAL:
    return weir_run_lanes(w, access, copy);
  default:
    return access_anywhere(w, access, copy);
  }
}

void weir_widen_access(struct weir_widener *w, LLVMValueRef access) {
  enum weir_access_kind kind = weir_classify_access(w->ir, w->shapes, access);
  if (kind == WEIR_UNIFORM_ACCESS) {
    access_uniform(w, access);
    return;
  }
  /* Copies that load from the same addresses may still have different masks. */
  bool shared = !is_store(access) && distinct_copies(w, shape_of(w, access)) == 1;
  struct weir_mask mask = w->mask;
  for (unsigned c = 1; shared && c < w->copies && mask.of[c]; c++)
    w->mask.of[0] = binary(w->ir, LLVMOr, w->mask.of[0], mask.of[c]);
  unsigned copies = shared ? 1 : w->copies;
  if (kind != WEIR_STRIDED || !weir_widen_interleaved(w, access, copies))
    for (unsigned c = 0; c < copies; c++)
      weir_define_wide(w, access)->vector[c] = access_copy(w, access, kind, c);
  w->mask = mask;
}
