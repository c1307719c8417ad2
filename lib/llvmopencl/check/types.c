/* What the source's types say of an access: the lengths of the arrays that it indexes, and the
 * fields of a struct that it copies. An optimiser keeps neither meaning, so this is only for code
 * that has its lines, as Clang's has. */
#include "llvmopencl/check/checker.h"

enum {
  MAX_STRUCT_BYTES = 1024
};

static LLVMTypeRef variable_type(LLVMValueRef pointer) {
  if (LLVMIsAAllocaInst(pointer))
    return LLVMGetAllocatedType(pointer);
  return LLVMIsAGlobalVariable(pointer) ? LLVMGlobalGetValueType(pointer) : NULL;
}

static LLVMTypeRef member_type(LLVMTypeRef type, LLVMValueRef index) {
  return LLVMGetTypeKind(type) == LLVMStructTypeKind
             ? LLVMStructGetTypeAtIndex(type, (unsigned)LLVMConstIntGetZExtValue(index))
             : LLVMGetElementType(type);
}

/* The index that lies outside its array, if one does. */
struct stray {
  LLVMValueRef index, length;
};

/* An array of one element may stand for a longer one at a struct's end. */
static void check_index(struct weir_ir *ir, struct stray *stray, LLVMValueRef index,
                        uint64_t length) {
  int64_t constant = 0;
  if (length < 2 || (weir_is_integer(index, &constant) && (uint64_t)constant < length))
    return;
  index = resize_signed(ir, index, ir->i64);
  LLVMValueRef limit = integer(ir->i64, (int64_t)length);
  LLVMValueRef leaves = compare(ir, LLVMIntUGE, index, limit);
  stray->length = choose(ir, leaves, limit, stray->index ? stray->length : integer(ir->i64, 0));
  stray->index = stray->index ? choose(ir, leaves, index, stray->index) : index;
}

/* Arithmetic on a pointer, as in `(&tile[0][0])[i]`, says nothing of the arrays before it. */
bool weir_check_indices(struct weir_checker *checker, LLVMValueRef pointer) {
  struct weir_ir *ir = checker->ir;
  struct stray stray = {0};
  if (!LLVMGetCurrentDebugLocation2(ir->builder))
    return false;
  for (; weir_pointer_before(pointer); pointer = operand(pointer, 0)) {
    if (!has_opcode(pointer, LLVMGetElementPtr))
      continue;
    LLVMTypeRef type = LLVMGetGEPSourceElementType(pointer);
    for (unsigned i = 2; i < weir_operand_count(pointer); i++) {
      if (LLVMGetTypeKind(type) == LLVMArrayTypeKind && type != variable_type(operand(pointer, 0)))
        check_index(ir, &stray, operand(pointer, i), LLVMGetArrayLength2(type));
      type = member_type(type, operand(pointer, i));
    }
    if (weir_operand_count(pointer) < 3 || !LLVMIsNull(operand(pointer, 1)))
      break;
  }
  if (!stray.index)
    return false;
  weir_store(ir, stray.index, TRANSIT(checker, inner.index), 8);
  weir_store(ir, stray.length, TRANSIT(checker, inner.length), 8);
  return true;
}

static LLVMTypeRef type_pointed_to(LLVMValueRef pointer) {
  while (has_opcode(pointer, LLVMAddrSpaceCast))
    pointer = operand(pointer, 0);
  if (!has_opcode(pointer, LLVMGetElementPtr))
    return variable_type(pointer);
  LLVMTypeRef type = LLVMGetGEPSourceElementType(pointer);
  for (unsigned i = 2; i < weir_operand_count(pointer); i++)
    type = member_type(type, operand(pointer, i));
  return type;
}

/* Clang also writes a byte of padding as an i8, so a field of one byte does not count. */
static void list_fields(struct weir_ir *ir, LLVMTypeRef type, char *bytes) {
  if (!is_aggregate(type) && LLVMStoreSizeOfType(ir->layout, type) > 1) {
    memset(bytes, WEIR_FIELD_REST, LLVMStoreSizeOfType(ir->layout, type));
    bytes[0] = WEIR_FIELD_START;
  }
  const char *name = LLVMGetTypeKind(type) == LLVMStructTypeKind ? LLVMGetStructName(type) : NULL;
  if (name && strncmp(name, "struct.", strlen("struct.")) == 0)
    for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++)
      list_fields(ir, LLVMStructGetTypeAtIndex(type, i),
                  bytes + LLVMOffsetOfElement(ir->layout, type, i));
}

uint32_t weir_copied_fields(struct weir_checker *checker, LLVMValueRef copy) {
  struct weir_ir *ir = checker->ir;
  int64_t bytes = 0;
  if (!LLVMInstructionGetDebugLoc(copy) || !weir_is_integer(operand(copy, 2), &bytes) ||
      (uint64_t)bytes > MAX_STRUCT_BYTES)
    return 0;
  for (unsigned side = 0; side < 2; side++) {
    LLVMTypeRef type = type_pointed_to(operand(copy, side));
    if (!type || LLVMGetTypeKind(type) != LLVMStructTypeKind ||
        size_of(ir, type) != (uint64_t)bytes)
      continue;
    uintptr_t text = (uintptr_t)weir_get(&checker->fields, type);
    if (!text) {
      char fields[MAX_STRUCT_BYTES];
      list_fields(ir, type, memset(fields, WEIR_FIELD_NONE, (size_t)bytes));
      text = weir_add_text(checker, fields, (size_t)bytes);
      weir_put(ir->pool, &checker->fields, type, (void *)text);
    }
    return (uint32_t)text;
  }
  return 0;
}
