/* Built-in variables. A module may do with one's address all that it does with any other, so each
 * function that uses it gets a private copy, which later passes keep in registers:
 *
 *   %id = OpLoad %GlobalInvocationId     =>     %copy = alloca <3 x i64>
 *                                               store <get_global_id(0), ...>, %copy
 *                                               %id = load %copy */
#include "llvmopencl/spirv/reader.h"

enum shape {
  UINT,
  SIZE,
  THREE_SIZES,
  MASK
};

static const struct built_in {
  SpvBuiltIn number;
  enum shape shape;
  const char *function;
} BUILT_INS[] = {
    {SpvBuiltInWorkDim, UINT, "get_work_dim"},
    {SpvBuiltInGlobalSize, THREE_SIZES, "get_global_size"},
    {SpvBuiltInGlobalInvocationId, THREE_SIZES, "get_global_id"},
    {SpvBuiltInGlobalOffset, THREE_SIZES, "get_global_offset"},
    {SpvBuiltInGlobalLinearId, SIZE, "get_global_linear_id"},
    {SpvBuiltInWorkgroupSize, THREE_SIZES, "get_local_size"},
    {SpvBuiltInEnqueuedWorkgroupSize, THREE_SIZES, "get_enqueued_local_size"},
    {SpvBuiltInLocalInvocationId, THREE_SIZES, "get_local_id"},
    {SpvBuiltInLocalInvocationIndex, SIZE, "get_local_linear_id"},
    {SpvBuiltInNumWorkgroups, THREE_SIZES, "get_num_groups"},
    {SpvBuiltInWorkgroupId, THREE_SIZES, "get_group_id"},
    {SpvBuiltInSubgroupSize, UINT, "get_sub_group_size"},
    {SpvBuiltInSubgroupMaxSize, UINT, "get_max_sub_group_size"},
    {SpvBuiltInNumSubgroups, UINT, "get_num_sub_groups"},
    {SpvBuiltInNumEnqueuedSubgroups, UINT, "get_enqueued_num_sub_groups"},
    {SpvBuiltInSubgroupId, UINT, "get_sub_group_id"},
    {SpvBuiltInSubgroupLocalInvocationId, UINT, "get_sub_group_local_id"},
    {SpvBuiltInSubgroupEqMask, MASK, "get_sub_group_eq_mask"},
    {SpvBuiltInSubgroupGeMask, MASK, "get_sub_group_ge_mask"},
    {SpvBuiltInSubgroupGtMask, MASK, "get_sub_group_gt_mask"},
    {SpvBuiltInSubgroupLeMask, MASK, "get_sub_group_le_mask"},
    {SpvBuiltInSubgroupLtMask, MASK, "get_sub_group_lt_mask"},
};

static const struct built_in *built_in_of(struct spirv_reader *reader) {
  uint32_t number = spirv_decoration_operand(reader->at.result, SpvDecorationBuiltIn);
  for (size_t i = 0; i < sizeof BUILT_INS / sizeof *BUILT_INS; i++)
    if (BUILT_INS[i].number == number)
      return &BUILT_INS[i];
  weir_spirv_fail(reader, "the device lacks the built-in variable %u", number);
}

/* Until the functions have been read, a variable of the program stands in for the copies. */
LLVMValueRef weir_spirv_declare_built_in(struct spirv_reader *reader, LLVMTypeRef type) {
  enum shape shape = built_in_of(reader)->shape;
  unsigned components = shape == MASK ? 4 : shape == THREE_SIZES ? 3 : 1;
  spirv_require(reader, weir_spirv_is(type, SPIRV_INTEGER) && components_of(type) == components,
                "the built-in variable has the wrong type");
  weir_push(&reader->pool, reader->built_in_variables, reader->at.result);
  return LLVMAddGlobalInAddressSpace(reader->ir.module, type, "", WEIR_PRIVATE_SPACE);
}

static LLVMValueRef ask(struct spirv_reader *reader, const struct built_in *built_in) {
  struct weir_ir *ir = &reader->ir;
  if (built_in->shape != THREE_SIZES) {
    LLVMTypeRef types[] = {[UINT] = ir->i32, [SIZE] = ir->i64, [MASK] = LLVMVectorType(ir->i32, 4)};
    return weir_spirv_call(reader, built_in->function, types[built_in->shape], NULL, 0);
  }
  LLVMValueRef sizes = LLVMGetPoison(LLVMVectorType(ir->i64, 3));
  for (int i = 0; i < 3; i++) {
    LLVMValueRef dimension = integer(ir->i32, i);
    LLVMValueRef size =
        spirv_call(reader, built_in->function, ir->i64, spirv_unsigned(reader, dimension));
    sizes = LLVMBuildInsertElement(ir->builder, sizes, size, dimension, "");
  }
  return sizes;
}

static LLVMValueRef make_copy(struct spirv_reader *reader, LLVMValueRef function,
                              LLVMTypeRef type) {
  struct weir_ir *ir = &reader->ir;
  LLVMValueRef start = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function));
  while (LLVMIsAAllocaInst(start))
    start = LLVMGetNextInstruction(start);
  build_before(ir, start);
  LLVMSetCurrentDebugLocation2(ir->builder, NULL);
  LLVMValueRef copy = weir_new_variable(ir, type, "");
  LLVMBuildStore(ir->builder, resize(ir, ask(reader, built_in_of(reader)), type), copy);
  return copy;
}

void weir_spirv_lower_built_ins(struct spirv_reader *reader) {
  foreach_item (id, reader->built_in_variables) {
    weir_spirv_seek(reader, id->words);
    weir_expand_constant_users(id->value, NULL);
    struct weir_map copies = {0};
    foreach_value (user, weir_users(&reader->ir, id->value)) {
      if (!LLVMIsAInstruction(user))
        continue;
      LLVMValueRef function = function_of(user);
      if (!weir_get(&copies, function))
        weir_put(&reader->pool, &copies, function,
                 make_copy(reader, function, LLVMGlobalGetValueType(id->value)));
      foreach_operand (i, user)
        if (operand(user, i) == id->value)
          LLVMSetOperand(user, i, weir_get(&copies, function));
    }
    LLVMReplaceAllUsesWith(id->value, LLVMConstNull(LLVMTypeOf(id->value)));
    LLVMDeleteGlobal(id->value);
  }
}
