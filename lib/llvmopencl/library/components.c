/* Writes a vector built-in as one call of the scalar built-in for each component:
 *
 *   ldexp(float2 x, int n)  =  (float2)(ldexp(x.s0, n), ldexp(x.s1, n))
 *
 * The vectoriser splits vectors anyway, and the library stays a fifth of the size. */
#include "llvmopencl/library/components.h"

#include "llvmopencl/base/ir.h"

#include <string.h>

static bool suits(LLVMTypeRef type, const struct weir_component_form *form) {
  LLVMTypeRef result = LLVMGetReturnType(type);
  return LLVMCountParamTypes(type) == form->parameter_count &&
         (is_vector(result) ? LLVMGetVectorSize(result) == form->width
                            : LLVMGetTypeKind(result) == LLVMVoidTypeKind);
}

static LLVMTypeRef scalar_signature(LLVMTypeRef type) {
  LLVMTypeRef parameters[WEIR_MAX_COMPONENT_PARAMETERS];
  unsigned count = LLVMCountParamTypes(type);
  LLVMGetParamTypes(type, parameters);
  for (unsigned i = 0; i < count; i++)
    parameters[i] = component_type(parameters[i]);
  return LLVMFunctionType(component_type(LLVMGetReturnType(type)), parameters, count, false);
}

static LLVMValueRef constant_index(LLVMContextRef context, unsigned index) {
  return LLVMConstInt(LLVMInt64TypeInContext(context), index, false);
}

static LLVMValueRef component(LLVMBuilderRef builder, LLVMValueRef parameter, unsigned index,
                              unsigned stride) {
  LLVMContextRef context = LLVMGetValueContext(parameter);
  if (is_vector(LLVMTypeOf(parameter)))
    return LLVMBuildExtractElement(builder, parameter, constant_index(context, index), "");
  if (stride == 0)
    return parameter;
  LLVMValueRef offset = constant_index(context, index * stride);
  return LLVMBuildInBoundsGEP2(builder, LLVMInt8TypeInContext(context), parameter, &offset, 1, "");
}

void weir_mark_builtin(LLVMValueRef function) {
  unsigned kind = attribute_kind("alwaysinline");
  LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                          LLVMCreateEnumAttribute(LLVMGetValueContext(function), kind, 0));
  if (LLVMGetLinkage(function) == LLVMExternalLinkage)
    LLVMSetLinkage(function, LLVMLinkOnceODRLinkage);
}

bool weir_define_by_components(LLVMValueRef function, const struct weir_component_form *form) {
  LLVMTypeRef type = LLVMGlobalGetValueType(function), result_type = LLVMGetReturnType(type);
  if (!suits(type, form))
    return false;
  LLVMContextRef context = LLVMGetValueContext(function);
  LLVMTypeRef signature = scalar_signature(type);
  LLVMValueRef scalar = LLVMGetOrInsertFunction(LLVMGetGlobalParent(function), form->symbol,
                                                strlen(form->symbol), signature);
  LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);
  LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlockInContext(context, function, ""));

  LLVMValueRef result = is_vector(result_type) ? LLVMGetPoison(result_type) : NULL;
  for (unsigned index = 0; index < form->width; index++) {
    LLVMValueRef arguments[WEIR_MAX_COMPONENT_PARAMETERS];
    for (unsigned i = 0; i < form->parameter_count; i++)
      arguments[i] = component(builder, LLVMGetParam(function, i), index, form->strides[i]);
    LLVMValueRef value =
        LLVMBuildCall2(builder, signature, scalar, arguments, form->parameter_count, "");
    if (result)
      result = LLVMBuildInsertElement(builder, result, value, constant_index(context, index), "");
  }
  if (result)
    LLVMBuildRet(builder, result);
  else
    LLVMBuildRetVoid(builder);
  LLVMDisposeBuilder(builder);
  weir_mark_builtin(function);
  return true;
}
