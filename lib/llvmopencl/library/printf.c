/* Turns the variable arguments of printf into the two arrays of <weir/host.h>:
 *
 *   printf(format, i, v)  ->  ulong values[] = {i, bits of v.s0, bits of v.s1};
 *                             __call_printf(format, {int, float2, end}, values)
 *
 * With the types at hand, the host can refuse a format that does not suit its arguments. */
#include "llvmopencl/library/printf.h"

#include "llvmopencl/base/ir.h"

#include <stdbool.h>
#include <string.h>
#include <weir/host.h>

static const char callee_name[] = "__call_printf";

struct lowering {
  LLVMModuleRef module;
  LLVMContextRef context;
  LLVMBuilderRef builder;
  LLVMTypeRef word;
  LLVMTypeRef generic_pointer;
};

static struct weir_print_type describe(LLVMTypeRef type) {
  uint8_t components = components_of(type);
  LLVMTypeRef scalar = component_type(type);
  switch (LLVMGetTypeKind(scalar)) {
  case LLVMIntegerTypeKind:
    return (struct weir_print_type){WEIR_PRINT_INTEGER, LLVMGetIntTypeWidth(scalar) / 8,
                                    components};
  case LLVMPointerTypeKind:
    return (struct weir_print_type){WEIR_PRINT_POINTER, sizeof(uint64_t), components};
  case LLVMDoubleTypeKind:
    return (struct weir_print_type){WEIR_PRINT_FLOAT, sizeof(double), components};
  default:
    return (struct weir_print_type){WEIR_PRINT_FLOAT, sizeof(float), components};
  }
}

static LLVMValueRef as_word(const struct lowering *lowering, LLVMValueRef scalar) {
  LLVMBuilderRef builder = lowering->builder;
  if (describe(LLVMTypeOf(scalar)).kind == WEIR_PRINT_FLOAT)
    scalar = LLVMBuildFPCast(builder, scalar, LLVMDoubleTypeInContext(lowering->context), "");
  LLVMOpcode opcode = LLVMGetTypeKind(LLVMTypeOf(scalar)) == LLVMDoubleTypeKind
                          ? LLVMBitCast
                          : LLVMGetCastOpcode(scalar, false, lowering->word, false);
  return LLVMBuildCast(builder, opcode, scalar, lowering->word, "");
}

static LLVMValueRef build_types(const struct lowering *lowering, LLVMValueRef call) {
  unsigned count = LLVMGetNumArgOperands(call);
  struct weir_print_type types[count];
  for (unsigned i = 1; i < count; i++)
    types[i - 1] = describe(LLVMTypeOf(LLVMGetOperand(call, i)));
  types[count - 1] = (struct weir_print_type){.kind = WEIR_PRINT_END};

  LLVMValueRef bytes =
      LLVMConstStringInContext2(lowering->context, (const char *)types, sizeof types, true);
  LLVMValueRef table = LLVMAddGlobalInAddressSpace(lowering->module, LLVMTypeOf(bytes),
                                                   "printf.types", WEIR_CONSTANT_SPACE);
  LLVMSetInitializer(table, bytes);
  LLVMSetGlobalConstant(table, true);
  LLVMSetLinkage(table, LLVMPrivateLinkage);
  LLVMSetUnnamedAddress(table, LLVMGlobalUnnamedAddr);
  return table;
}

static LLVMValueRef allocate_values(const struct lowering *lowering, LLVMValueRef call) {
  unsigned words = 0;
  for (unsigned i = 1; i < LLVMGetNumArgOperands(call); i++)
    words += describe(LLVMTypeOf(LLVMGetOperand(call, i))).components;
  if (words == 0)
    return LLVMConstNull(lowering->generic_pointer);
  LLVMValueRef function = LLVMGetBasicBlockParent(LLVMGetInstructionParent(call));
  LLVMPositionBuilderBefore(lowering->builder,
                            LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)));
  return LLVMBuildAlloca(lowering->builder, LLVMArrayType2(lowering->word, words), "printf.values");
}

static void store_values(const struct lowering *lowering, LLVMValueRef call, LLVMValueRef values) {
  LLVMBuilderRef builder = lowering->builder;
  unsigned stored = 0;
  for (unsigned i = 1; i < LLVMGetNumArgOperands(call); i++) {
    LLVMValueRef argument = LLVMGetOperand(call, i);
    unsigned components = describe(LLVMTypeOf(argument)).components;
    for (unsigned component = 0; component < components; component++) {
      LLVMValueRef from = LLVMConstInt(lowering->word, component, false);
      LLVMValueRef to = LLVMConstInt(lowering->word, stored++, false);
      LLVMValueRef scalar =
          components == 1 ? argument : LLVMBuildExtractElement(builder, argument, from, "");
      LLVMBuildStore(builder, as_word(lowering, scalar),
                     LLVMBuildInBoundsGEP2(builder, lowering->word, values, &to, 1, ""));
    }
  }
}

static void lower_call(const struct lowering *lowering, LLVMValueRef call) {
  LLVMBuilderRef builder = lowering->builder;
  LLVMValueRef values = allocate_values(lowering, call);
  LLVMPositionBuilderBefore(builder, call);
  LLVMSetCurrentDebugLocation2(builder, LLVMInstructionGetDebugLoc(call));
  store_values(lowering, call, values);

  enum {
    COUNT = 3
  };
  LLVMValueRef arguments[COUNT] = {LLVMGetOperand(call, 0), build_types(lowering, call), values};
  LLVMTypeRef parameters[COUNT];
  for (unsigned i = 0; i < COUNT; i++) {
    parameters[i] = lowering->generic_pointer;
    arguments[i] = LLVMBuildPointerCast(builder, arguments[i], parameters[i], "");
  }
  LLVMTypeRef type = LLVMFunctionType(LLVMTypeOf(call), parameters, COUNT, false);
  LLVMValueRef callee =
      LLVMGetOrInsertFunction(lowering->module, callee_name, strlen(callee_name), type);
  LLVMReplaceAllUsesWith(call, LLVMBuildCall2(builder, type, callee, arguments, COUNT, ""));
  LLVMInstructionEraseFromParent(call);
  LLVMSetCurrentDebugLocation2(builder, NULL);
}

static bool passes_format(LLVMValueRef call) {
  return LLVMIsACallInst(call) && LLVMGetNumArgOperands(call) > 0 &&
         describe(LLVMTypeOf(LLVMGetOperand(call, 0))).kind == WEIR_PRINT_POINTER;
}

void weir_lower_printf(LLVMModuleRef module) {
  LLVMValueRef function = LLVMGetNamedFunction(module, "printf");
  if (!function || !LLVMIsDeclaration(function))
    return;
  LLVMContextRef context = LLVMGetModuleContext(module);
  struct lowering lowering = {
      .module = module,
      .context = context,
      .builder = LLVMCreateBuilderInContext(context),
      .word = LLVMInt64TypeInContext(context),
      .generic_pointer = LLVMPointerTypeInContext(context, WEIR_GENERIC_SPACE),
  };
  for (LLVMUseRef use = LLVMGetFirstUse(function), next; use; use = next) {
    next = LLVMGetNextUse(use);
    if (passes_format(LLVMGetUser(use)))
      lower_call(&lowering, LLVMGetUser(use));
  }
  LLVMDisposeBuilder(lowering.builder);
}
