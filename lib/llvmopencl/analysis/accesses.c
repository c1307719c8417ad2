#include "llvmopencl/analysis/accesses.h"

/* Keeps the search for an interleaving linear in a long block. */
enum {
  MAX_LOOK_AHEAD = 400
};

/* An id times a run-time value, as in a walk down a column, is hardly ever contiguous. */
static bool has_unknown_stride(const struct weir_shapes *shapes, LLVMValueRef value,
                               unsigned depth) {
  if (!depth || weir_shape_of(shapes, value).kind != WEIR_IRREGULAR)
    return false;
  if (has_opcode(value, LLVMMul))
    return weir_shape_of(shapes, operand(value, 0)).kind <= WEIR_LINEAR &&
           weir_shape_of(shapes, operand(value, 1)).kind <= WEIR_LINEAR;
  foreach_operand (i, value)
    if (has_unknown_stride(shapes, operand(value, i), depth - 1))
      return true;
  return false;
}

enum weir_access_kind weir_classify_access(struct weir_ir *ir, const struct weir_shapes *shapes,
                                           LLVMValueRef access) {
  if (!weir_is_plain_access(access))
    return WEIR_SERIAL;
  LLVMValueRef address = weir_address(access);
  struct weir_shape shape = weir_shape_of(shapes, address);
  LLVMTypeRef type = weir_accessed_type(access);
  int64_t size = (int64_t)size_of(ir, type);
  if (shape.kind == WEIR_UNIFORM)
    return WEIR_UNIFORM_ACCESS;
  if (size > 8 || (int64_t)LLVMSizeOfTypeInBits(ir->layout, type) != 8 * size)
    return WEIR_SERIAL;
  if (shape.kind == WEIR_LINEAR && (shape.bits == 64 || is_in_small_object(address))) {
    if (shape.stride == size || shape.stride == -size)
      return shape.stride == size ? WEIR_CONTIGUOUS : WEIR_REVERSED;
    return WEIR_STRIDED;
  }
  if (shape.kind == WEIR_LINEAR)
    return shape.stride == size ? WEIR_TESTED : WEIR_GATHERED;
  return shape.kind == WEIR_IRREGULAR && !has_unknown_stride(shapes, address, 8) ? WEIR_TESTED
                                                                                 : WEIR_GATHERED;
}

/* Moves the constants that the indices add into the offset's own. */
static struct weir_offset peeled_offset(struct weir_ir *ir, LLVMValueRef pointer) {
  struct weir_offset offset = weir_offset_of(ir, pointer);
  bool is_small = is_in_small_object(pointer);
  for (unsigned i = 0; i < offset.terms.count; i++) {
    struct weir_term *term = &offset.terms.at[i];
    for (int64_t added = 0;; term->index = operand(term->index, 0)) {
      LLVMValueRef index = term->index;
      bool widens = has_opcode(index, LLVMSExt) || has_opcode(index, LLVMZExt);
      bool adds =
          has_opcode(index, LLVMAdd) || (has_opcode(index, LLVMOr) && LLVMGetIsDisjoint(index));
      if (adds && (is_small || width_of(index) == 64) && weir_is_integer(operand(index, 1), &added))
        offset.constant =
            (int64_t)((uint64_t)offset.constant + (uint64_t)added * (uint64_t)term->scale);
      else if (!widens || !is_small || width_of(operand(index, 0)) < 32)
        break;
    }
  }
  return offset;
}

/* Whether `other` lies a whole number of elements from `access`, and if so how many. */
static bool elements_apart(struct weir_ir *ir, LLVMValueRef access, LLVMValueRef other,
                           int64_t *distance) {
  if (LLVMGetInstructionOpcode(other) != LLVMGetInstructionOpcode(access) ||
      !weir_is_plain_access(other) || weir_accessed_type(other) != weir_accessed_type(access) ||
      weir_base_of(weir_address(other)) != weir_base_of(weir_address(access)))
    return false;
  struct weir_offset from = peeled_offset(ir, weir_address(access));
  struct weir_offset to = peeled_offset(ir, weir_address(other));
  if (from.terms.count != to.terms.count)
    return false;
  foreach_item (term, from.terms)
    if (term.index != to.terms.at[term_index].index || term.scale != to.terms.at[term_index].scale)
      return false;
  int64_t size = (int64_t)size_of(ir, weir_accessed_type(access));
  int64_t bytes = (int64_t)((uint64_t)to.constant - (uint64_t)from.constant);
  *distance = bytes / size;
  return bytes % size == 0;
}

/* Loads move up to the first of them, and stores down to the last. */
static bool conflicts(struct weir_ir *ir, LLVMValueRef access, LLVMValueRef other) {
  bool matters =
      has_opcode(access, LLVMLoad) ? weir_has_side_effects(other) : weir_touches_memory(other);
  return matters && (!weir_is_plain_access(other) || !weir_tags_differ(ir, access, other));
}

static bool add_member(struct weir_interleaving *group, LLVMValueRef access, int64_t distance) {
  if (distance <= -(int64_t)group->fields || distance >= group->fields)
    return false;
  int field = (int)group->leader + (int)distance;
  unsigned shift = field < 0 ? (unsigned)-field : 0;
  if (field >= (int)group->fields || group->extent + shift > group->fields ||
      (field >= 0 && group->members[field]))
    return false;
  for (unsigned i = group->extent + shift; shift && i-- > 0;)
    group->members[i] = i >= shift ? group->members[i - shift] : NULL;
  unsigned at = (unsigned)(field + (int)shift);
  group->members[at] = access;
  group->leader += shift;
  group->extent = at >= group->extent + shift ? at + 1 : group->extent + shift;
  group->count++;
  group->last = access;
  return true;
}

struct weir_interleaving *weir_find_interleaving(struct weir_ir *ir,
                                                 const struct weir_shapes *shapes,
                                                 LLVMValueRef access,
                                                 const struct weir_map *taken) {
  int64_t stride = weir_shape_of(shapes, weir_address(access)).stride;
  int64_t size = (int64_t)size_of(ir, weir_accessed_type(access));
  if (stride <= size || stride % size || stride / size > WEIR_MAX_INTERLEAVE)
    return NULL;
  struct weir_interleaving *group = weir_new(ir->pool, struct weir_interleaving, 1);
  group->fields = (unsigned)(stride / size);
  add_member(group, access, 0);
  LLVMValueRef next = access;
  for (unsigned seen = 0; seen < MAX_LOOK_AHEAD && group->count < group->fields; seen++) {
    int64_t distance = 0;
    next = LLVMGetNextInstruction(next);
    if (!next)
      break;
    if (!weir_get(taken, next) && elements_apart(ir, access, next, &distance) &&
        weir_classify_access(ir, shapes, next) == WEIR_STRIDED && add_member(group, next, distance))
      continue;
    if (conflicts(ir, access, next))
      break;
  }
  return 4 * group->count >= group->fields ? group : NULL;
}
