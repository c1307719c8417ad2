/* Decides where the lanes come from: the dimension that is wide enough and runs along memory,
 * neighbouring groups, or several rows at once. */
#include "llvmopencl/analysis/primitives.h"
#include "llvmopencl/unit/unit.h"

/* A dimension with fewer work-items gives way to a wider one. */
enum {
  NARROW = 4
};

/* How much of its group a kernel can observe. */
enum visibility {
  SEES_NO_GROUP,
  SEES_GROUP_IDS,
  SHARES_WITH_GROUP,
  SEES_SUB_GROUPS,
  SHARES_WITH_SUB_GROUP,
};

static enum visibility visibility_of_call(LLVMValueRef call) {
  static const struct {
    const char *prefix;
    enum visibility visibility;
  } queries[] = {
      {"__weir_sub_group", SEES_SUB_GROUPS},  {WEIR_BARRIER, SHARES_WITH_GROUP},
      {"__weir_exchange", SHARES_WITH_GROUP}, {"__weir_local_", SEES_GROUP_IDS},
      {"__weir_group_id", SEES_GROUP_IDS},    {"__weir_enqueued_", SEES_GROUP_IDS},
      {"__weir_num_groups", SEES_GROUP_IDS},
  };
  if (is_sub_group_operation(call))
    return SHARES_WITH_SUB_GROUP;
  for (size_t i = 0; i < sizeof queries / sizeof *queries; i++)
    if (weir_calls_family(call, queries[i].prefix))
      return queries[i].visibility;
  return SEES_NO_GROUP;
}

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

static enum visibility visibility_of(struct weir_unit *unit) {
  enum visibility most = SEES_NO_GROUP;
  foreach_value (instruction, weir_instructions(unit->ir, unit->kernel)) {
    enum visibility visibility =
        uses_local_memory(instruction) ? SHARES_WITH_GROUP : visibility_of_call(instruction);
    most = visibility > most ? visibility : most;
  }
  return most;
}

/* Marks the dimensions whose ids a value multiplies by more than a little, and returns how often
 * the value may change: more if it follows a loop. */
static unsigned find_strides(LLVMValueRef value, bool multiplied, bool strided[3], unsigned depth) {
  int64_t constant = 0;
  if (weir_calls_function(value, "__weir_global_id") ||
      weir_calls_function(value, "__weir_local_id")) {
    if (weir_is_integer(operand(value, 0), &constant) && constant >= 0 && constant < 3)
      strided[constant] |= multiplied;
    return 1;
  }
  if (LLVMIsAPHINode(value))
    return WEIR_LIKELY_TRIPS;
  if (!depth || !LLVMIsAInstruction(value) || weir_touches_memory(value))
    return 1;
  if (has_opcode(value, LLVMMul))
    multiplied |= !weir_is_integer(operand(value, 1), &constant) || constant > NARROW;
  unsigned runs = 1;
  foreach_operand (i, value) {
    unsigned inner = find_strides(operand(value, i), multiplied, strided, depth - 1);
    runs = inner > runs ? inner : runs;
  }
  return runs;
}

/* Whether neighbours along y access neighbouring words, and those along x do not, as when
 * dimension 0 is taken for a matrix's row. */
static bool is_transposed(struct weir_unit *unit) {
  unsigned gathers[2] = {0};
  foreach_value (access, weir_instructions(unit->ir, unit->kernel)) {
    bool strided[3] = {false};
    unsigned runs =
        weir_address(access) ? find_strides(weir_address(access), false, strided, 8) : 0;
    for (unsigned d = 0; d < 2; d++)
      gathers[d] += strided[d] ? runs : 0;
  }
  return gathers[0] > 2 * gathers[1];
}

static unsigned lane_dimension(struct weir_unit *unit, const uint32_t size[3]) {
  if (size[1] >= 2 * NARROW && is_transposed(unit))
    return 1;
  unsigned chosen = 0;
  for (unsigned d = 1; d < 3; d++)
    if (size[chosen] < NARROW && size[d] > size[chosen])
      chosen = d;
  return chosen;
}

/* Whether a sub-group may run on from one row into the next. */
static bool sub_groups_span_rows(const struct weir_unit *unit, const uint32_t size[3]) {
  return !size[0] || (size[0] % unit->sub_group_size && size[1] * size[2] > 1);
}

void weir_choose_geometry(struct weir_unit *unit) {
  const uint32_t *size = unit->job->variant.local_size;
  struct weir_geometry *geometry = &unit->geometry;
  enum visibility visibility = visibility_of(unit);
  if (unit->method == WEIR_METHOD_SIMD && visibility == SHARES_WITH_SUB_GROUP &&
      sub_groups_span_rows(unit, size)) {
    *geometry = (struct weir_geometry){
        .dimension = {0, 1, 2}, .size = {size[0] * size[1] * size[2], 1, 1}, .flattened = true};
    return;
  }
  bool is_free = unit->method == WEIR_METHOD_SIMD && visibility < SEES_SUB_GROUPS;
  unsigned first = is_free ? lane_dimension(unit, size) : 0;
  for (unsigned axis = 0; axis < 3; axis++) {
    geometry->dimension[axis] = axis == 0 ? first : axis - (axis <= first);
    geometry->size[axis] = size[geometry->dimension[axis]];
  }
  if (!is_free || first != 0)
    return;
  if (visibility == SEES_NO_GROUP) {
    *geometry = (struct weir_geometry){.dimension = {0, 1, 2}, .merged = true};
    unit->code->flags |= WEIR_CODE_ANY_LOCAL_SIZE;
  } else if (visibility == SEES_GROUP_IDS && size[0] && size[0] < native_lanes(unit) &&
             size[1] * size[2] == 1) {
    geometry->merged = true;
    geometry->size[WEIR_X] = 0;
  }
}
