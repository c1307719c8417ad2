/* Decides what the ids mean: whether neighbouring groups run as one, and whether rows lie end to
 * end. Which dimension gives the lanes is left to plan/axis.c, where the kernel cannot tell. */
#include "llvmopencl/prepare/prepare.h"

static bool uses_local_memory(LLVMValueRef instruction) {
  foreach_operand (i, instruction) {
    LLVMValueRef value = operand(instruction, i);
    if (kind_of(value) == LLVMPointerTypeKind && space_of(value) == WEIR_LOCAL_SPACE)
      return true;
    if (LLVMIsAConstantExpr(value) && uses_local_memory(value))
      return true;
  }
  return false;
}

static enum weir_visibility visibility_of(struct weir_ir *ir) {
  enum weir_visibility most = WEIR_SEES_NO_GROUP;
  foreach_value (function, weir_bodies(ir, NULL)) {
    foreach_value (instruction, weir_instructions(ir, function)) {
      enum weir_visibility own = uses_local_memory(instruction)
                                     ? WEIR_SHARES_WITH_GROUP
                                     : primitive_row(instruction)->visibility;
      most = own > most ? own : most;
    }
  }
  return most;
}

/* Whether a sub-group may run on from one row into the next. */
static bool sub_groups_span_rows(const struct weir_unit *unit, const uint32_t size[3]) {
  return !size[0] || (size[0] % widest_step(unit) && size[1] * size[2] > 1);
}

void weir_choose_geometry(struct weir_unit *unit) {
  const uint32_t *size = unit->local_size;
  struct weir_geometry *geometry = &unit->geometry;
  enum weir_visibility visibility = visibility_of(unit->ir);
  *geometry = (struct weir_geometry){.dimension = {0, 1, 2},
                                     .size = {size[0], size[1], size[2]},
                                     .pinned = unit->method != WEIR_METHOD_SIMD ||
                                               visibility >= WEIR_SEES_SUB_GROUPS};
  if (unit->method != WEIR_METHOD_SIMD)
    return;
  bool are_few = unit->job->variant.flags & WEIR_VARIANT_FEW && !unit->job->variant.lanes;
  if (visibility == WEIR_SHARES_WITH_SUB_GROUP && sub_groups_span_rows(unit, size)) {
    geometry->size[WEIR_X] = group_items(unit);
    geometry->size[WEIR_Y] = geometry->size[WEIR_Z] = 1;
    geometry->flattened = true;
  } else if (visibility == WEIR_SEES_NO_GROUP && are_few) {
    for (unsigned axis = 0; axis < 3; axis++)
      unit->local_size[axis] = geometry->size[axis] = 1;
    unit->code.flags |= WEIR_CODE_ANY_LOCAL_SIZE | WEIR_CODE_LONE_ITEMS;
  } else if (visibility == WEIR_SEES_NO_GROUP) {
    *geometry = (struct weir_geometry){.dimension = {0, 1, 2}, .merged = true};
    unit->code.flags |= WEIR_CODE_ANY_LOCAL_SIZE;
  } else if (visibility == WEIR_SEES_GROUP_IDS && size[0] && size[0] < native_lanes(unit) &&
             size[1] * size[2] == 1 && !are_few) {
    geometry->merged = true;
    geometry->size[WEIR_X] = 0;
  }
}
