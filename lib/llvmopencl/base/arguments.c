#include "llvmopencl/base/arguments.h"

#include "llvmopencl/base/ir.h"

#include <weir/launch.h>

LLVMTypeRef weir_struct_passed(LLVMValueRef parameter) {
  LLVMAttributeRef by_value = weir_parameter_attribute(parameter, "byval");
  return by_value ? LLVMGetTypeAttributeValue(by_value) : NULL;
}

uint64_t weir_argument_bytes(LLVMValueRef parameter) {
  LLVMTypeRef type = weir_struct_passed(parameter);
  if (!type &&
      (kind_of(parameter) == LLVMPointerTypeKind || kind_of(parameter) == LLVMTargetExtTypeKind))
    return sizeof(uint64_t);
  LLVMModuleRef module = LLVMGetGlobalParent(LLVMGetParamParent(parameter));
  return LLVMABISizeOfType(LLVMGetModuleDataLayout(module), type ? type : LLVMTypeOf(parameter));
}

uint64_t weir_next_argument(LLVMValueRef parameter, uint64_t offset) {
  return offset + round_up(weir_argument_bytes(parameter), WEIR_ARGUMENT_ALIGNMENT);
}
