/* Chooses the dimension that gives the lanes, by the cost of the best plans along each, and makes
 * it the axis x. All regions share it, since they share the order of the saved values. */
#include "llvmopencl/plan/plan.h"
#include "llvmopencl/unit/remarks.h"

/* Another dimension than the first must be this much better. */
static const double MARGIN = 1.25;

/* Whether the work-items along an axis are known to be several. */
static bool has_extent(const struct weir_unit *unit, enum weir_id axis) {
  if (!(unit->code.flags & WEIR_CODE_ANY_LOCAL_SIZE))
    return unit->geometry.size[axis] > 1;
  if (unit->job->variant.flags & WEIR_VARIANT_RETILED)
    return axis == WEIR_Y;
  return unit->local_size[axis] > 1;
}

static double cycles_along(struct weir_unit *unit, enum weir_id axis) {
  double cycles = 0;
  foreach_value (region, weir_regions_of(unit))
    cycles += weir_choose_plan(unit, region, axis).cycles;
  return cycles;
}

static void swap_ids(struct weir_ir *ir, LLVMValueRef function, enum weir_id axis) {
  LLVMValueRef ids[] = {LLVMGetParam(function, WEIR_X), LLVMGetParam(function, axis)};
  foreach_value (user, weir_instructions(ir, function)) {
    /* A callee's ids are swapped with its own. */
    if (weir_called_body(user)) {
      LLVMValueRef first = operand(user, WEIR_X);
      LLVMSetOperand(user, WEIR_X, operand(user, axis));
      LLVMSetOperand(user, axis, first);
    }
    foreach_operand (i, user)
      if (operand(user, i) == ids[0] || operand(user, i) == ids[1])
        LLVMSetOperand(user, i, ids[operand(user, i) == ids[0]]);
  }
}

static void make_first(struct weir_unit *unit, enum weir_id axis) {
  struct weir_geometry *geometry = &unit->geometry;
  foreach_value (function, weir_bodies(unit->ir, NULL))
    if (function != unit->kernel)
      swap_ids(unit->ir, function, axis);
  if (unit->job->variant.flags & WEIR_VARIANT_RETILED &&
      unit->code.flags & WEIR_CODE_ANY_LOCAL_SIZE) {
    unit->code.flags |= WEIR_CODE_LANES_ALONG_Y;
  } else if (unit->code.flags & WEIR_CODE_ANY_LOCAL_SIZE) {
    unit->code.flags &= ~(uint32_t)WEIR_CODE_ANY_LOCAL_SIZE;
    memcpy(geometry->size, unit->local_size, sizeof geometry->size);
    geometry->merged = false;
  }
  unsigned size = geometry->size[axis];
  geometry->size[axis] = geometry->size[WEIR_X];
  geometry->size[WEIR_X] = size;
  geometry->dimension[axis] = 0;
  geometry->dimension[WEIR_X] = axis;
}

void weir_choose_axis(struct weir_unit *unit) {
  if (unit->geometry.pinned || unit->method != WEIR_METHOD_SIMD || unit->geometry.dimension[WEIR_X])
    return;
  unsigned forced = unit->job->variant.forced_axis;
  enum weir_id best = WEIR_X;
  double least = -1;
  for (enum weir_id axis = WEIR_Y; axis <= WEIR_Z; axis++) {
    if (!has_extent(unit, axis) || (forced && forced != axis + 1))
      continue;
    least = least < 0 ? cycles_along(unit, WEIR_X) / MARGIN : least;
    double cycles = cycles_along(unit, axis);
    if (cycles < least || forced) {
      best = axis;
      least = cycles;
    }
  }
  if (best != WEIR_X)
    make_first(unit, best);
}
