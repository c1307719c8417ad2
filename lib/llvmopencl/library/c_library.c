/* Clang writes __builtin_sinf as an intrinsic, __builtin_cbrtf as a call of the C library, and
 * __builtin_fmodf as an instruction. Each becomes a call into lib/kernel/c_library.cl, so it runs
 * in vectors, and gives the same bits as the built-in of OpenCL C:
 *
 *   call float @cbrtf(float %x)    =>    call float @__c_cbrt_ff(float %x)
 *
 * The suffix has a letter for the result and for each parameter. A half goes as float, and
 * `long double` as double. */
#include "llvmopencl/library/c_library.h"

#include "llvmopencl/library/mangling.h"
#include "llvmopencl/library/properties.h"

#include <stdio.h>

enum {
  MAX_PARAMETERS = 3
};

/* The result comes first. */
struct signature {
  LLVMTypeRef types[1 + MAX_PARAMETERS];
  unsigned count;
};

static LLVMTypeRef library_type(LLVMTypeRef type) {
  LLVMContextRef context = LLVMGetTypeContext(type);
  switch (LLVMGetTypeKind(component_type(type))) {
  case LLVMHalfTypeKind:
    return LLVMFloatTypeInContext(context);
  case LLVMFP128TypeKind:
    return LLVMDoubleTypeInContext(context);
  case LLVMPointerTypeKind:
    return LLVMPointerTypeInContext(context, WEIR_GENERIC_SPACE);
  case LLVMIntegerTypeKind:
    return LLVMIntTypeInContext(context, LLVMGetIntTypeWidth(component_type(type)) > 32 ? 64 : 32);
  default:
    return component_type(type);
  }
}

static char letter_of(LLVMTypeRef type) {
  switch (LLVMGetTypeKind(library_type(type))) {
  case LLVMFloatTypeKind:
    return 'f';
  case LLVMDoubleTypeKind:
    return 'd';
  case LLVMPointerTypeKind:
    return 'p';
  case LLVMIntegerTypeKind:
    return LLVMGetIntTypeWidth(library_type(type)) == 32 ? 'i' : 'l';
  default:
    return '?';
  }
}

static bool find_symbol(const char *name, size_t length, const struct signature *signature,
                        char symbol[WEIR_MAX_SYMBOL]) {
  char letters[2 + MAX_PARAMETERS] = "";
  for (unsigned i = 0; i < signature->count; i++)
    letters[i] = letter_of(signature->types[i]);
  snprintf(symbol, WEIR_MAX_SYMBOL, "__c_%.*s_%s", (int)length, name, letters);
  return weir_builtin_properties(symbol) != 0;
}

static bool is_long_double(LLVMTypeRef type) {
  return LLVMGetTypeKind(type) == LLVMFP128TypeKind;
}

/* LLVM's own code for an intrinsic on `long double` keeps its precision. */
static bool find_stand_in(LLVMValueRef function, struct signature *signature,
                          char symbol[WEIR_MAX_SYMBOL]) {
  LLVMTypeRef type = LLVMGlobalGetValueType(function);
  const char *name = weir_name(function);
  size_t length = strlen(name);
  if (!LLVMIsDeclaration(function) || length == 0 || *name == '_' || LLVMIsFunctionVarArg(type) ||
      LLVMCountParamTypes(type) > MAX_PARAMETERS)
    return false;
  *signature = (struct signature){{LLVMGetReturnType(type)}, 1 + LLVMCountParamTypes(type)};
  LLVMGetParamTypes(type, signature->types + 1);
  if (LLVMGetIntrinsicID(function)) {
    name += strlen("llvm.");
    return !is_long_double(signature->types[0]) &&
           find_symbol(name, strcspn(name, "."), signature, symbol);
  }
  for (unsigned i = 0; i < signature->count; i++)
    if (is_vector(signature->types[i]) ||
        (letter_of(signature->types[i]) == 'p' && is_long_double(signature->types[0])))
      return false;
  return find_symbol(name, length, signature, symbol) ||
         (strchr("fl", name[length - 1]) && find_symbol(name, length - 1, signature, symbol));
}

bool weir_c_library_defines(LLVMValueRef declaration) {
  struct signature signature;
  char symbol[WEIR_MAX_SYMBOL];
  return find_stand_in(declaration, &signature, symbol);
}

static LLVMValueRef convert(struct weir_ir *ir, LLVMValueRef value, LLVMTypeRef type) {
  return LLVMBuildCast(ir->builder, LLVMGetCastOpcode(value, true, type, true), value, type, "");
}

static LLVMValueRef call_for_component(struct weir_ir *ir, LLVMValueRef instruction,
                                       LLVMValueRef callee, LLVMValueRef index) {
  LLVMValueRef arguments[MAX_PARAMETERS];
  foreach_operand (i, instruction) {
    LLVMValueRef value = operand(instruction, i);
    if (is_vector(LLVMTypeOf(value)))
      value = LLVMBuildExtractElement(ir->builder, value, index, "");
    arguments[i] = convert(ir, value, library_type(LLVMTypeOf(value)));
  }
  return convert(ir, weir_call(ir, callee, arguments), component_type(LLVMTypeOf(instruction)));
}

static void replace(struct weir_ir *ir, LLVMValueRef instruction, struct signature signature,
                    const char *symbol) {
  for (unsigned i = 0; i < signature.count; i++)
    signature.types[i] = library_type(signature.types[i]);
  LLVMValueRef callee = LLVMGetOrInsertFunction(
      ir->module, symbol, strlen(symbol),
      LLVMFunctionType(signature.types[0], signature.types + 1, signature.count - 1, false));
  build_before(ir, instruction);
  LLVMTypeRef type = LLVMTypeOf(instruction);
  LLVMValueRef result = LLVMGetPoison(type);
  for (unsigned i = 0; i < components_of(type); i++) {
    LLVMValueRef index = integer(ir->i32, i);
    LLVMValueRef value = call_for_component(ir, instruction, callee, index);
    result =
        is_vector(type) ? LLVMBuildInsertElement(ir->builder, result, value, index, "") : value;
  }
  weir_replace(instruction, result);
}

static void lower(struct weir_ir *ir, LLVMValueRef instruction) {
  LLVMTypeRef type = LLVMTypeOf(instruction);
  struct signature signature = {{type, type, type}, 3};
  char symbol[WEIR_MAX_SYMBOL];
  bool is_found = false;
  if (has_opcode(instruction, LLVMFRem))
    is_found = !is_long_double(type) && find_symbol("fmod", strlen("fmod"), &signature, symbol);
  else if (LLVMIsACallInst(instruction) && LLVMIsAFunction(LLVMGetCalledValue(instruction)))
    is_found = find_stand_in(LLVMGetCalledValue(instruction), &signature, symbol);
  if (is_found)
    replace(ir, instruction, signature, symbol);
}

void weir_lower_c_library(struct weir_ir *ir, LLVMValueRef function) {
  foreach_block (block, function) {
    for (LLVMValueRef instruction = LLVMGetFirstInstruction(block), next; instruction;
         instruction = next) {
      next = LLVMGetNextInstruction(instruction);
      lower(ir, instruction);
    }
  }
}
