#include "llvmopencl/analysis/primitives.h"

#define QUERY(name, ...) {"__weir_" name, .is_query = true, __VA_ARGS__}

const struct weir_primitive_row weir_primitives[] = {
    [WEIR_NO_PRIMITIVE] = {.name = ""},
    [WEIR_BARRIER] = {"__weir_barrier", .visibility = WEIR_SHARES_WITH_GROUP,
                      .cut = WEIR_BARRIER_CUT},
    [WEIR_SUB_GROUP_BARRIER] = {"__weir_sub_group_barrier",
                                .visibility = WEIR_SHARES_WITH_SUB_GROUP,
                                .cut = WEIR_SUB_GROUP_CUT},
    [WEIR_SHUFFLE] = {"__weir_shuffle_", .is_family = true,
                      .visibility = WEIR_SHARES_WITH_SUB_GROUP},
    [WEIR_BALLOT] = {"__weir_ballot", .visibility = WEIR_SHARES_WITH_SUB_GROUP},
    [WEIR_MATH] = {"__weir_math_", .is_family = true},
    [WEIR_DIVIDE] = {"__weir_divide.", .is_family = true},
    [WEIR_ALL] = {.name = "__weir_all"},
    [WEIR_PRESENT] = {.name = "__weir_present"},
    [WEIR_CLAIM] = {.name = "__weir_claim"},
    [WEIR_FLUSH_SUMS] = {.name = "__weir_flush_sums"},
    [WEIR_ASK_EXCHANGE] = QUERY("exchange", .visibility = WEIR_SHARES_WITH_GROUP),
    [WEIR_ASK_IMAGE_FORMAT] = QUERY("image_format", ),
    [WEIR_ASK_LOCAL_ID] = QUERY("local_id", .visibility = WEIR_SEES_GROUP_IDS),
    [WEIR_ASK_GLOBAL_ID] = QUERY("global_id", ),
    [WEIR_ASK_GROUP_ID] = QUERY("group_id", .visibility = WEIR_SEES_GROUP_IDS),
    [WEIR_ASK_LOCAL_SIZE] = QUERY("local_size", .visibility = WEIR_SEES_GROUP_IDS),
    [WEIR_ASK_ENQUEUED_SIZE] = QUERY("enqueued_local_size", .visibility = WEIR_SEES_GROUP_IDS),
    [WEIR_ASK_GLOBAL_SIZE] = QUERY("global_size", ),
    [WEIR_ASK_GLOBAL_OFFSET] = QUERY("global_offset", ),
    [WEIR_ASK_NUM_GROUPS] = QUERY("num_groups", .visibility = WEIR_SEES_GROUP_IDS),
    [WEIR_ASK_WORK_DIM] = QUERY("work_dim", ),
    [WEIR_ASK_LAUNCH] = QUERY("launch", ),
    [WEIR_ASK_LOCAL_MEMORY] = QUERY("local_memory", .visibility = WEIR_SEES_GROUP_IDS),
    [WEIR_ASK_PRIVATE_MEMORY] = QUERY("private_memory", ),
    [WEIR_ASK_LINEAR_ID] = QUERY("local_linear_id", .visibility = WEIR_SEES_GROUP_IDS),
    [WEIR_ASK_SUB_GROUP_SIZE] = QUERY("max_sub_group_size", ),
    [WEIR_ASK_SUB_GROUP_ID] = QUERY("sub_group_id", .visibility = WEIR_SEES_SUB_GROUPS),
    [WEIR_ASK_SUB_GROUP_LOCAL_ID] = QUERY("sub_group_local_id", .visibility = WEIR_SEES_SUB_GROUPS),
};

enum weir_primitive weir_primitive_called(LLVMValueRef value) {
  if (!weir_is_internal_name(weir_callee(value)))
    return WEIR_NO_PRIMITIVE;
  for (enum weir_primitive each = WEIR_NO_PRIMITIVE + 1; each < WEIR_PRIMITIVE_COUNT; each++)
    if (weir_primitives[each].is_family ? weir_calls_family(value, primitive_name(each))
                                        : weir_calls_function(value, primitive_name(each)))
      return each;
  return WEIR_NO_PRIMITIVE;
}

LLVMValueRef weir_call_primitive(struct weir_ir *ir, enum weir_primitive primitive,
                                 LLVMValueRef *arguments, unsigned count) {
  LLVMValueRef function = weir_declare(ir, primitive_name(primitive), ir->none, arguments, count);
  if (weir_primitives[primitive].cut)
    weir_add_function_attribute(ir, function, "convergent");
  return weir_call(ir, function, arguments);
}

static const struct {
  LLVMOpcode opcode;
  const char *prefix;
} divisions[] = {
    {LLVMUDiv, "__weir_divide.udiv"},
    {LLVMSDiv, "__weir_divide.sdiv"},
    {LLVMURem, "__weir_divide.urem"},
    {LLVMSRem, "__weir_divide.srem"},
};

enum {
  DIVISION_COUNT = sizeof divisions / sizeof *divisions
};

LLVMOpcode weir_division_of(LLVMValueRef instruction) {
  for (unsigned i = 0; i < DIVISION_COUNT; i++)
    if (has_opcode(instruction, divisions[i].opcode) ||
        weir_calls_family(instruction, divisions[i].prefix))
      return divisions[i].opcode;
  return 0;
}

bool weir_is_safe_divisor(LLVMOpcode opcode, LLVMValueRef divisor) {
  int64_t value = 0;
  if (LLVMIsConstant(divisor) && kind_of(divisor) == LLVMVectorTypeKind) {
    for (unsigned i = 0; i < components_of(LLVMTypeOf(divisor)); i++) {
      LLVMValueRef element = LLVMGetAggregateElement(divisor, i);
      if (!element || !weir_is_safe_divisor(opcode, element))
        return false;
    }
    return true;
  }
  return weir_is_integer(divisor, &value) && value && !(value == -1 && is_signed_division(opcode));
}

LLVMValueRef weir_build_division(struct weir_ir *ir, LLVMOpcode opcode, LLVMValueRef dividend,
                                 LLVMValueRef divisor) {
  unsigned i = 0;
  while (i + 1 < DIVISION_COUNT && divisions[i].opcode != opcode)
    i++;
  LLVMTypeRef type = LLVMTypeOf(dividend);
  const char *name = NULL;
  if (is_vector(type))
    name = weir_format(ir->pool, "%s.v%ui%u", divisions[i].prefix, LLVMGetVectorSize(type),
                       LLVMGetIntTypeWidth(LLVMGetElementType(type)));
  else
    name = weir_format(ir->pool, "%s.i%u", divisions[i].prefix, LLVMGetIntTypeWidth(type));
  return weir_call_pure(ir, name, type, (LLVMValueRef[]){dividend, divisor}, 2);
}

bool weir_is_min_or_max(LLVMValueRef instruction, LLVMIntPredicate *predicate) {
  static const struct {
    const char *prefix;
    LLVMIntPredicate predicate;
  } intrinsics[] = {
      {"llvm.smin.", LLVMIntSLE},
      {"llvm.smax.", LLVMIntSGE},
      {"llvm.umin.", LLVMIntULE},
      {"llvm.umax.", LLVMIntUGE},
  };
  for (size_t i = 0; i < sizeof intrinsics / sizeof *intrinsics; i++) {
    if (weir_calls_family(instruction, intrinsics[i].prefix)) {
      *predicate = intrinsics[i].predicate;
      return true;
    }
  }
  return false;
}
