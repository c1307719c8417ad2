/* Turns the variable arguments of printf into the two arrays of <weir/host.h>:
 *
 *   printf(format, i, v)  ->  printf.3(format, {int, float2, end}, values, i, bits of v.s0, v.s1)
 *
 * printf.N stores its N words in `values`, and calls __call_printf. It is `cold`: where it stays a
 * call, a site costs little to compile.
 *
 * With the types at hand, the host can cope with a format that does not suit its arguments. */
#include "llvmopencl/library/printf.h"

#include "llvmopencl/base/ir.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <weir/host.h>

static const char callee_name[] = "__call_printf";

/* The format, the types and the values. */
enum {
  POINTER_COUNT = 3
};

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

static LLVMValueRef declare(const struct lowering *lowering, const char *name, unsigned words) {
  LLVMTypeRef parameters[POINTER_COUNT + words];
  for (unsigned i = 0; i < POINTER_COUNT + words; i++)
    parameters[i] = i < POINTER_COUNT ? lowering->generic_pointer : lowering->word;
  LLVMTypeRef type = LLVMFunctionType(LLVMInt32TypeInContext(lowering->context), parameters,
                                      POINTER_COUNT + words, false);
  return LLVMGetOrInsertFunction(lowering->module, name, strlen(name), type);
}

static LLVMValueRef build_call(LLVMBuilderRef builder, LLVMValueRef callee,
                               LLVMValueRef *arguments) {
  return LLVMBuildCall2(builder, LLVMGlobalGetValueType(callee), callee, arguments,
                        LLVMCountParams(callee), "");
}

static LLVMValueRef printer_of(const struct lowering *lowering, unsigned words) {
  char name[sizeof "printf.4294967295"];
  snprintf(name, sizeof name, "printf.%u", words);
  LLVMValueRef printer = declare(lowering, name, words);
  if (!LLVMIsDeclaration(printer))
    return printer;
  LLVMSetLinkage(printer, LLVMInternalLinkage);
  LLVMAddAttributeAtIndex(printer, LLVMAttributeFunctionIndex,
                          LLVMCreateEnumAttribute(lowering->context, attribute_kind("cold"), 0));
  LLVMBuilderRef builder = LLVMCreateBuilderInContext(lowering->context);
  LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlockInContext(lowering->context, printer, ""));
  LLVMValueRef parameters[POINTER_COUNT + words];
  LLVMGetParams(printer, parameters);
  for (unsigned i = 0; i < words; i++) {
    LLVMValueRef index = LLVMConstInt(lowering->word, i, false);
    LLVMBuildStore(builder, parameters[POINTER_COUNT + i],
                   LLVMBuildInBoundsGEP2(builder, lowering->word, parameters[POINTER_COUNT - 1],
                                         &index, 1, ""));
  }
  LLVMBuildRet(builder, build_call(builder, declare(lowering, callee_name, 0), parameters));
  LLVMDisposeBuilder(builder);
  return printer;
}

static void build_words(const struct lowering *lowering, LLVMValueRef call, LLVMValueRef *words) {
  for (unsigned i = 1; i < LLVMGetNumArgOperands(call); i++) {
    LLVMValueRef argument = LLVMGetOperand(call, i);
    for (unsigned component = 0; component < components_of(LLVMTypeOf(argument)); component++) {
      LLVMValueRef index = LLVMConstInt(lowering->word, component, false);
      *words++ =
          as_word(lowering, is_vector(LLVMTypeOf(argument))
                                ? LLVMBuildExtractElement(lowering->builder, argument, index, "")
                                : argument);
    }
  }
}

static void lower_call(const struct lowering *lowering, LLVMValueRef call, LLVMValueRef values) {
  LLVMBuilderRef builder = lowering->builder;
  LLVMPositionBuilderBefore(builder, call);
  LLVMSetCurrentDebugLocation2(builder, LLVMInstructionGetDebugLoc(call));
  unsigned words = count_words(call);
  const LLVMValueRef pointers[] = {LLVMGetOperand(call, 0), build_types(lowering, call), values};
  LLVMValueRef arguments[POINTER_COUNT + words];
  for (unsigned i = 0; i < POINTER_COUNT; i++)
    arguments[i] = LLVMBuildPointerCast(builder, pointers[i], lowering->generic_pointer, "");
  build_words(lowering, call, arguments + POINTER_COUNT);
  LLVMValueRef result = build_call(builder, printer_of(lowering, words), arguments);
  if (LLVMGetFirstUse(call))
    LLVMReplaceAllUsesWith(call, result);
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
