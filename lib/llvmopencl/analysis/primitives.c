#include "llvmopencl/analysis/primitives.h"

static const struct {
  LLVMOpcode opcode;
  const char *prefix;
} divisions[] = {
    {LLVMUDiv, WEIR_DIVIDE "udiv"},
    {LLVMSDiv, WEIR_DIVIDE "sdiv"},
    {LLVMURem, WEIR_DIVIDE "urem"},
    {LLVMSRem, WEIR_DIVIDE "srem"},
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
