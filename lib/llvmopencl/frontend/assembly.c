/* Lowers inline assembly that holds no instruction with an effect. Programs write it to keep a
 * compiler from moving accesses, or from seeing through a value:
 *
 *   asm volatile("" ::: "memory")    =>    fence syncscope("singlethread") seq_cst
 *   asm("" : "+r"(x))                =>    x */
#include "llvmopencl/frontend/lower.h"

#include <ctype.h>
#include <stdlib.h>

bool weir_is_assembly(LLVMValueRef instruction) {
  return (LLVMIsACallInst(instruction) || LLVMIsACallBrInst(instruction)) &&
         LLVMIsAInlineAsm(LLVMGetCalledValue(instruction));
}

void weir_replace_call(struct weir_ir *ir, LLVMValueRef call, LLVMValueRef result) {
  if (LLVMIsACallBrInst(call)) {
    build_before(ir, call);
    LLVMBuildBr(ir->builder, LLVMGetCallBrDefaultDest(call));
  }
  if (kind_of(call) != LLVMVoidTypeKind)
    LLVMReplaceAllUsesWith(call, result ? result : LLVMConstNull(LLVMTypeOf(call)));
  LLVMInstructionEraseFromParent(call);
}

static bool starts_with(const char *text, const char *prefix) {
  return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* The length of the comment or the idle instruction at the start of `text`, or 0. */
static size_t idle_length(const char *text) {
  static const char *const IDLE[] = {"nop", "pause", "yield"};
  if (*text == '#' || starts_with(text, "//"))
    return strcspn(text, "\n");
  if (starts_with(text, "/*") && strstr(text + 2, "*/"))
    return (size_t)(strstr(text + 2, "*/") + 2 - text);
  for (size_t i = 0; i < sizeof IDLE / sizeof *IDLE; i++)
    if (starts_with(text, IDLE[i]))
      return strlen(IDLE[i]);
  return isspace((unsigned char)*text) || *text == ';';
}

static bool is_empty(LLVMValueRef assembly) {
  size_t length = 0;
  const char *text = LLVMGetInlineAsmAsmString(assembly, &length);
  while (idle_length(text) > 0)
    text += idle_length(text);
  return *text == '\0';
}

/* Tied operands may differ in width, and one may be a pointer. */
static LLVMValueRef convert(struct weir_ir *ir, LLVMValueRef value, LLVMTypeRef type) {
  if (LLVMTypeOf(value) == type)
    return value;
  return LLVMBuildCast(ir->builder, LLVMGetCastOpcode(value, false, type, false), value, type, "");
}

static LLVMValueRef with_output(struct weir_ir *ir, LLVMValueRef result, unsigned index,
                                LLVMValueRef value) {
  LLVMTypeRef type = LLVMTypeOf(result);
  if (LLVMGetTypeKind(type) != LLVMStructTypeKind)
    return convert(ir, value, type);
  return LLVMBuildInsertValue(ir->builder, result,
                              convert(ir, value, LLVMStructGetTypeAtIndex(type, index)), index, "");
}

/* The constraints are the outputs ("=r", or "=*m" through an argument), the inputs (a number ties
 * one to that output) and the clobbers ("~{memory}"). An output with no input is 0. */
static void lower(struct weir_ir *ir, LLVMValueRef call) {
  size_t length = 0;
  const char *constraints = LLVMGetInlineAsmConstraintString(LLVMGetCalledValue(call), &length);
  build_before(ir, call);
  if (strstr(constraints, "~{memory}") || strchr(constraints, '*'))
    LLVMBuildFence(ir->builder, LLVMAtomicOrderingSequentiallyConsistent, true, "");
  LLVMValueRef result = kind_of(call) == LLVMVoidTypeKind ? NULL : LLVMConstNull(LLVMTypeOf(call));
  /* By constraint: 1 more than its index in the result, or 0. */
  unsigned *members = weir_new(ir->pool, unsigned, length + 1);
  unsigned member_count = 0, argument = 0;
  for (unsigned number = 0; *constraints && !strchr("~!", *constraints); number++) {
    size_t tie = isdigit((unsigned char)*constraints) ? strtoul(constraints, NULL, 10) : length;
    if (tie < length && members[tie] > 0)
      result = with_output(ir, result, members[tie] - 1, operand(call, argument));
    if (*constraints == '=' && constraints[1] != '*')
      members[number] = ++member_count;
    else
      argument++;
    constraints += strcspn(constraints, ",");
    constraints += *constraints == ',';
  }
  weir_replace_call(ir, call, result);
}

void weir_lower_empty_assembly(struct weir_ir *ir, LLVMValueRef function) {
  foreach_block (block, function) {
    for (LLVMValueRef call = LLVMGetFirstInstruction(block), next; call; call = next) {
      next = LLVMGetNextInstruction(call);
      if (weir_is_assembly(call) && is_empty(LLVMGetCalledValue(call)))
        lower(ir, call);
    }
  }
}
