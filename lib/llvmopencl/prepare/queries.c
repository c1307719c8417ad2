/* Answers the work-item functions of lib/kernel/primitives.h from the item function's parameters
 * (OpenCL C 6.15.1). */
#include "llvmopencl/analysis/primitives.h"
#include "llvmopencl/prepare/prepare.h"

static LLVMValueRef known_size(struct weir_unit *unit, unsigned first, unsigned dimension) {
  uint32_t size = unit->local_size[dimension];
  return size ? integer(unit->ir->i32, size) : own_parameter(unit->ir, first + dimension);
}

static LLVMValueRef local_size(struct weir_unit *unit, unsigned dimension) {
  return known_size(unit, WEIR_LOCAL_SIZE, dimension);
}

static LLVMValueRef enqueued_size(struct weir_unit *unit, unsigned dimension) {
  return known_size(unit, WEIR_ENQUEUED_SIZE, dimension);
}

static LLVMValueRef position_in_rows(struct weir_unit *unit, unsigned dimension) {
  LLVMValueRef rest = own_parameter(unit->ir, WEIR_X);
  for (unsigned d = 0; d < dimension; d++)
    rest = weir_build_division(unit->ir, LLVMUDiv, rest, local_size(unit, d));
  return weir_build_division(unit->ir, LLVMURem, rest, local_size(unit, dimension));
}

/* The distance from the first work-item of the group, or of the merged groups. */
static LLVMValueRef position(struct weir_unit *unit, unsigned dimension) {
  if (unit->geometry.flattened)
    return position_in_rows(unit, dimension);
  return unit->geometry.size[dimension] == 1 ? integer(unit->ir->i32, 0)
                                             : own_parameter(unit->ir, dimension);
}

static bool is_merged(const struct weir_unit *unit, unsigned dimension) {
  return unit->geometry.merged && dimension == 0;
}

static LLVMValueRef add_to_parameter(struct weir_unit *unit, unsigned index, LLVMValueRef added) {
  LLVMValueRef first = own_parameter(unit->ir, index);
  LLVMValueRef sum =
      LLVMBuildNUWAdd(unit->ir->builder, first, resize(unit->ir, added, LLVMTypeOf(first)), "");
  LLVMSetNSW(sum, unit->compact);
  return sum;
}

static LLVMValueRef local_id(struct weir_unit *unit, unsigned dimension) {
  LLVMValueRef id = position(unit, dimension);
  return is_merged(unit, dimension) ? binary(unit->ir, LLVMURem, id, local_size(unit, 0)) : id;
}

static LLVMValueRef group_id(struct weir_unit *unit, unsigned dimension) {
  if (!is_merged(unit, dimension))
    return own_parameter(unit->ir, WEIR_GROUP_ID + dimension);
  LLVMValueRef passed = binary(unit->ir, LLVMUDiv, position(unit, 0), local_size(unit, 0));
  return add_to_parameter(unit, WEIR_GROUP_ID, passed);
}

static LLVMValueRef global_id(struct weir_unit *unit, unsigned dimension) {
  return add_to_parameter(unit, WEIR_FIRST_ID + dimension, position(unit, dimension));
}

static LLVMValueRef linear_local_id(struct weir_unit *unit) {
  if (unit->geometry.flattened)
    return own_parameter(unit->ir, WEIR_X);
  LLVMBuilderRef builder = unit->ir->builder;
  LLVMValueRef id = local_id(unit, 2);
  for (unsigned dimension = 2; dimension-- > 0;)
    id = LLVMBuildNSWAdd(builder, LLVMBuildNSWMul(builder, id, local_size(unit, dimension), ""),
                         local_id(unit, dimension), "");
  return id;
}

static LLVMValueRef max_sub_group_size(struct weir_unit *unit) {
  return integer(unit->ir->i32, unit->sub_group_size);
}

static LLVMValueRef sub_group_id(struct weir_unit *unit) {
  return binary(unit->ir, LLVMUDiv, linear_local_id(unit), max_sub_group_size(unit));
}

static LLVMValueRef sub_group_local_id(struct weir_unit *unit) {
  return binary(unit->ir, LLVMURem, linear_local_id(unit), max_sub_group_size(unit));
}

/* The answer comes from whichever of the two functions is there, or else from the parameter. */
static const struct query {
  enum weir_primitive asked;
  LLVMValueRef (*in_dimension)(struct weir_unit *unit, unsigned dimension);
  LLVMValueRef (*overall)(struct weir_unit *unit);
  enum weir_parameter parameter;
  int beyond; /* the answer for a dimension that does not exist */
} queries[] = {
    {WEIR_ASK_LOCAL_ID, .in_dimension = local_id},
    {WEIR_ASK_GLOBAL_ID, .in_dimension = global_id},
    {WEIR_ASK_GROUP_ID, .in_dimension = group_id},
    {WEIR_ASK_LOCAL_SIZE, .in_dimension = local_size, .beyond = 1},
    {WEIR_ASK_ENQUEUED_SIZE, .in_dimension = enqueued_size, .beyond = 1},
    {WEIR_ASK_GLOBAL_SIZE, .parameter = WEIR_GLOBAL_SIZE, .beyond = 1},
    {WEIR_ASK_GLOBAL_OFFSET, .parameter = WEIR_GLOBAL_OFFSET},
    {WEIR_ASK_NUM_GROUPS, .parameter = WEIR_NUM_GROUPS, .beyond = 1},
    {WEIR_ASK_WORK_DIM, .parameter = WEIR_WORK_DIM},
    {WEIR_ASK_LAUNCH, .parameter = WEIR_LAUNCH},
    {WEIR_ASK_LOCAL_MEMORY, .parameter = WEIR_LOCAL_MEMORY},
    {WEIR_ASK_PRIVATE_MEMORY, .parameter = WEIR_PRIVATE_MEMORY},
    {WEIR_ASK_LINEAR_ID, .overall = linear_local_id},
    {WEIR_ASK_SUB_GROUP_SIZE, .overall = max_sub_group_size},
    {WEIR_ASK_SUB_GROUP_ID, .overall = sub_group_id},
    {WEIR_ASK_SUB_GROUP_LOCAL_ID, .overall = sub_group_local_id},
};

static LLVMValueRef answer_in(struct weir_unit *unit, const struct query *query,
                              unsigned dimension) {
  LLVMValueRef answer = query->in_dimension ? query->in_dimension(unit, dimension)
                                            : own_parameter(unit->ir, query->parameter + dimension);
  return resize(unit->ir, answer, unit->ir->i64);
}

static LLVMValueRef answer(struct weir_unit *unit, const struct query *query, LLVMValueRef call) {
  struct weir_ir *ir = unit->ir;
  if (query->overall)
    return query->overall(unit);
  if (!weir_operand_count(call))
    return LLVMBuildPointerCast(ir->builder, own_parameter(unit->ir, query->parameter),
                                LLVMTypeOf(call), "");
  LLVMValueRef result = integer(ir->i64, query->beyond);
  for (unsigned dimension = 0; dimension < 3; dimension++) {
    LLVMValueRef asked = compare(ir, LLVMIntEQ, operand(call, 0), integer(ir->i32, dimension));
    if (!LLVMIsAConstantInt(asked))
      result = choose(ir, asked, answer_in(unit, query, dimension), result);
    else if (!LLVMIsNull(asked))
      result = answer_in(unit, query, dimension);
  }
  return result;
}

void weir_answer_queries(struct weir_unit *unit) {
  for (size_t i = 0; i < sizeof queries / sizeof *queries; i++) {
    foreach_value (call, weir_calls(unit->ir, primitive_name(queries[i].asked))) {
      build_before(unit->ir, call);
      LLVMValueRef result = answer(unit, &queries[i], call);
      if (LLVMIsAInstruction(result))
        weir_set_name(result, weir_name(call));
      weir_replace(call, result);
    }
  }
}
