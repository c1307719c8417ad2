/* Turns the variable arguments of printf into the two arrays of <weir/host.h>:
 *
 *   printf(format, i, v)  ->  ulong values[] = {i, bits of v.s0, bits of v.s1};
 *                             __call_printf(format, {int, float2, end}, values)
 *
 * With the types at hand, the host can cope with a format that does not suit its arguments. */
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

static bool calls_printf(LLVMValueRef call, LLVMValueRef printf_function) {
  return LLVMIsACallInst(call) && LLVMGetCalledValue(call) == printf_function &&
         LLVMGetNumArgOperands(call) > 0 &&
         describe(LLVMTypeOf(LLVMGetOperand(call, 0))).kind == WEIR_PRINT_POINTER;
}

static unsigned count_words(LLVMValueRef call) {
  unsigned words = 0;
  for (unsigned i = 1; i < LLVMGetNumArgOperands(call); i++)
    words += describe(LLVMTypeOf(LLVMGetOperand(call, i))).components;
  return words;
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

static void lower_call(const struct lowering *lowering, LLVMValueRef call, LLVMValueRef values) {
  LLVMBuilderRef builder = lowering->builder;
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

/* The calls share one array, whose address would otherwise stay live for each of them. */
static void lower_calls(const struct lowering *lowering, LLVMValueRef caller,
                        LLVMValueRef printf_function) {
  unsigned words = 0;
  foreach_block (block, caller)
    foreach_instruction (call, block)
      if (calls_printf(call, printf_function) && count_words(call) > words)
        words = count_words(call);
  LLVMValueRef values = LLVMConstNull(lowering->generic_pointer);
  if (words > 0) {
    LLVMPositionBuilderBefore(lowering->builder,
                              LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(caller)));
    values =
        LLVMBuildAlloca(lowering->builder, LLVMArrayType2(lowering->word, words), "printf.values");
  }
  foreach_block (block, caller) {
    for (LLVMValueRef call = LLVMGetFirstInstruction(block), next; call; call = next) {
      next = LLVMGetNextInstruction(call);
      if (calls_printf(call, printf_function))
        lower_call(lowering, call, values);
    }
  }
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
  foreach_function (caller, module)
    lower_calls(&lowering, caller, function);
  LLVMDisposeBuilder(lowering.builder);
}
