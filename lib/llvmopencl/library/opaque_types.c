/* Replaces Clang's target("spirv.*") types, in programs and in the built-in library alike: an image
 * becomes a global pointer, a sampler an i64, and an event a pointer. The calls that only convert
 * to or from them become casts. */
#include "llvmopencl/library/opaque_types.h"

#include "llvmopencl/base/ir.h"
#include "llvmopencl/bridge/retype.h"
#include "llvmopencl/library/mangling.h"

#include <stdbool.h>
#include <string.h>

static LLVMTypeRef plain_type(LLVMTypeRef type) {
  LLVMContextRef context = LLVMGetTypeContext(type);
  const char *name = LLVMGetTargetExtTypeName(type);
  if (strcmp(name, "spirv.Sampler") == 0)
    return LLVMInt64TypeInContext(context);
  return LLVMPointerTypeInContext(context,
                                  strcmp(name, "spirv.Event") == 0 ? 0 : WEIR_GLOBAL_SPACE);
}

static bool is_cast(LLVMValueRef function) {
  static const char *const CASTS[] = {WEIR_SAMPLER_INITIALISER, "__weir_cast",
                                      "__weir_cast_constant"};
  size_t length;
  const char *name = weir_source_name(weir_name(function), &length);
  for (size_t i = 0; i < sizeof CASTS / sizeof *CASTS; i++)
    if (strlen(CASTS[i]) == length && memcmp(CASTS[i], name, length) == 0)
      return LLVMIsDeclaration(function);
  return false;
}

static void replace_with_cast(LLVMBuilderRef builder, LLVMValueRef call) {
  LLVMValueRef value = LLVMGetOperand(call, 0);
  LLVMTypeRef type = LLVMTypeOf(call);
  LLVMPositionBuilderBefore(builder, call);
  LLVMOpcode opcode = LLVMGetCastOpcode(value, false, type, false);
  LLVMReplaceAllUsesWith(call, LLVMBuildCast(builder, opcode, value, type, ""));
  LLVMInstructionEraseFromParent(call);
}

void weir_lower_opaque_types(LLVMModuleRef module) {
  weir_retype_functions(module, plain_type);
  LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
  for (LLVMValueRef function = LLVMGetFirstFunction(module), next; function; function = next) {
    next = LLVMGetNextFunction(function);
    if (!is_cast(function))
      continue;
    while (LLVMGetFirstUse(function))
      replace_with_cast(builder, LLVMGetUser(LLVMGetFirstUse(function)));
    LLVMDeleteFunction(function);
  }
  LLVMDisposeBuilder(builder);
}
