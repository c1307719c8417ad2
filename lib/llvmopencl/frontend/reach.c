/* Walks the call graph from a kernel, and visits each function and constant once. */
#include "llvmopencl/frontend/reach.h"

#include "llvmopencl/base/ir.h"
#include "llvmopencl/library/mangling.h"
#include "llvmopencl/library/properties.h"

#include <string.h>

static const char INTEL[] = "intel_sub_group_";

struct reach {
  struct weir_pool pool;
  struct weir_map seen;
  weir_values found;
  LLVMTargetDataRef layout;
  struct weir_kernel_info *info;
  bool uses_intel_sub_groups;
};

static void add_operands(struct reach *reach, LLVMValueRef user) {
  for (int i = 0, count = LLVMGetNumOperands(user); i < count; i++) {
    LLVMValueRef value = LLVMGetOperand(user, (unsigned)i);
    if (LLVMIsAConstant(value) && !LLVMIsAConstantInt(value) &&
        weir_insert(&reach->pool, &reach->seen, value))
      weir_push(&reach->pool, reach->found, value);
  }
}

/* Every loop has a branch to a block that is not later in the function. */
static bool branches_back(struct reach *reach, LLVMValueRef function) {
  foreach_block (block, function) {
    weir_insert(&reach->pool, &reach->seen, block);
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++)
      if (weir_get(&reach->seen, LLVMGetSuccessor(branch, i)))
        return true;
  }
  return false;
}

/* Whether something may give a pointer variable a value otherwise than by storing a pointer. */
static bool is_punned(LLVMValueRef variable) {
  foreach_use (use, variable) {
    LLVMValueRef user = LLVMGetUser(use);
    bool assigns = LLVMIsAStoreInst(user) && operand(user, 0) != variable &&
                   kind_of(operand(user, 0)) == LLVMPointerTypeKind;
    if (!assigns && !LLVMIsALoadInst(user) && !weir_calls_family(user, "llvm.lifetime."))
      return true;
  }
  return false;
}

static bool finds_pointer(LLVMValueRef instruction) {
  if (LLVMIsAAllocaInst(instruction))
    return LLVMGetTypeKind(LLVMGetAllocatedType(instruction)) == LLVMPointerTypeKind &&
           is_punned(instruction);
  if (!LLVMIsALoadInst(instruction) || kind_of(instruction) != LLVMPointerTypeKind)
    return has_opcode(instruction, LLVMIntToPtr);
  LLVMValueRef variable = operand(instruction, 0);
  return !LLVMIsAAllocaInst(variable) || LLVMGetAllocatedType(variable) != LLVMTypeOf(instruction);
}

static void visit_function(struct reach *reach, LLVMValueRef function) {
  uint32_t properties =
      LLVMIsDeclaration(function) ? weir_builtin_properties(weir_name(function)) : 0;
  reach->info->flags |= (properties & WEIR_BUILTIN_PRINTS ? WEIR_KERNEL_PRINTS : 0) |
                        (properties & WEIR_BUILTIN_COLLECTIVE ? WEIR_KERNEL_SYNCHRONISES : 0);
  size_t length = 0;
  reach->uses_intel_sub_groups |=
      properties &&
      strncmp(weir_source_name(weir_name(function), &length), INTEL, sizeof INTEL - 1) == 0;
  if (branches_back(reach, function))
    reach->info->flags &= ~(uint32_t)WEIR_KERNEL_LOOP_FREE;
  foreach_block (block, function)
    foreach_instruction (i, block) {
      if (LLVMIsAAllocaInst(i))
        reach->info->private_bytes += LLVMABISizeOfType(reach->layout, LLVMGetAllocatedType(i));
      if (finds_pointer(i))
        reach->info->flags &= ~(uint32_t)WEIR_KERNEL_CONFINED;
      add_operands(reach, i);
    }
}

bool weir_reach_kernel(LLVMValueRef kernel, struct weir_kernel_info *info) {
  struct reach reach = {.layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(kernel)),
                        .info = info};
  info->flags |= WEIR_KERNEL_LOOP_FREE | WEIR_KERNEL_CONFINED;
  visit_function(&reach, kernel);
  foreach_item (value, reach.found) {
    if (LLVMIsAFunction(value))
      visit_function(&reach, value);
    else if (LLVMIsAGlobalVariable(value) && space_of(value) == WEIR_LOCAL_SPACE)
      info->local_bytes += LLVMABISizeOfType(reach.layout, LLVMGlobalGetValueType(value));
    else
      add_operands(&reach, value);
  }
  weir_free_pool(&reach.pool);
  return reach.uses_intel_sub_groups;
}
