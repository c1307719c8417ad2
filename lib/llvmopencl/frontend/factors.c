/* Finds the arguments that may be strides, like the increments of BLAS. The code is unoptimised, so
 * they are followed through variables and calls. A wrong answer costs only time. */
#include "llvmopencl/frontend/factors.h"

#include "llvmopencl/base/ir.h"

struct search {
  struct weir_pool pool;
  struct weir_map seen;
  weir_values copies; /* of the argument */
};

static void follow(struct search *search, LLVMValueRef copy) {
  if (weir_insert(&search->pool, &search->seen, copy))
    weir_push(&search->pool, search->copies, copy);
}

static bool scales(LLVMValueRef user, LLVMValueRef value) {
  switch (LLVMGetInstructionOpcode(user)) {
  case LLVMMul:
    return !LLVMIsConstant(operand(user, operand(user, 0) == value));
  case LLVMSDiv:
  case LLVMUDiv:
  case LLVMSRem:
  case LLVMURem:
    return operand(user, 1) == value;
  default:
    return false;
  }
}

static void follow_into(struct search *search, LLVMValueRef user, LLVMValueRef value) {
  if (LLVMIsAStoreInst(user) && LLVMIsAAllocaInst(operand(user, 1))) {
    foreach_use (use, operand(user, 1))
      if (LLVMIsALoadInst(LLVMGetUser(use)))
        follow(search, LLVMGetUser(use));
  } else if (LLVMIsACastInst(user) && LLVMGetTypeKind(LLVMTypeOf(user)) == LLVMIntegerTypeKind) {
    follow(search, user);
  } else if (weir_called_body(user)) {
    LLVMValueRef callee = weir_called_body(user);
    for (unsigned i = 0; i < LLVMCountParams(callee) && i < weir_operand_count(user); i++)
      if (operand(user, i) == value)
        follow(search, LLVMGetParam(callee, i));
  }
}

static bool is_factor(LLVMValueRef argument) {
  struct search search = {0};
  bool found = false;
  follow(&search, argument);
  foreach_item (copy, search.copies) {
    foreach_use (use, copy) {
      found |= scales(LLVMGetUser(use), copy);
      follow_into(&search, LLVMGetUser(use), copy);
    }
  }
  weir_free_pool(&search.pool);
  return found;
}

uint64_t weir_find_factors(LLVMValueRef kernel) {
  uint64_t factors = 0;
  for (unsigned i = 0; i < LLVMCountParams(kernel) && i < 64; i++) {
    LLVMValueRef argument = LLVMGetParam(kernel, i);
    if (kind_of(argument) == LLVMIntegerTypeKind && width_of(argument) <= 64 && is_factor(argument))
      factors |= UINT64_C(1) << i;
  }
  return factors;
}
