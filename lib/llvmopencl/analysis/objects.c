#include "llvmopencl/analysis/objects.h"

#include "llvmopencl/analysis/primitives.h"
#include "llvmopencl/base/marks.h"

#include <string.h>

static const char *const marks[] = {
    [WEIR_SMALL_OBJECT] = "weir-small",
    [WEIR_OWNED_OBJECT] = "weir-owned",
};

void weir_mark_object(LLVMValueRef parameter, enum weir_object_kind kind) {
  weir_mark(parameter, marks[kind], "");
}

enum weir_object_kind weir_object_kind(LLVMValueRef object) {
  if (LLVMIsAGlobalVariable(object))
    return WEIR_SMALL_OBJECT;
  for (enum weir_object_kind kind = WEIR_SMALL_OBJECT; kind <= WEIR_OWNED_OBJECT; kind++)
    if (weir_marked(object, marks[kind]))
      return kind;
  return WEIR_UNKNOWN_OBJECT;
}

bool weir_is_unsized(LLVMValueRef base) {
  return weir_object_kind(base) == WEIR_OWNED_OBJECT ||
         (LLVMIsAArgument(base) && space_of(base) != WEIR_PRIVATE_SPACE &&
          weir_object_kind(base) == WEIR_SMALL_OBJECT);
}

static LLVMOpcode opcode_of(LLVMValueRef value) {
  return LLVMIsAConstantExpr(value) ? LLVMGetConstOpcode(value) : LLVMGetInstructionOpcode(value);
}

LLVMValueRef weir_pointer_before(LLVMValueRef pointer) {
  LLVMOpcode opcode = opcode_of(pointer);
  bool is_step = opcode == LLVMGetElementPtr || opcode == LLVMAddrSpaceCast;
  return is_step && kind_of(pointer) == LLVMPointerTypeKind ? operand(pointer, 0) : NULL;
}

LLVMValueRef weir_base_of(LLVMValueRef pointer) {
  while (weir_pointer_before(pointer))
    pointer = weir_pointer_before(pointer);
  return pointer;
}

static bool is_object(LLVMValueRef value) {
  return LLVMIsAArgument(value) || LLVMIsAGlobalVariable(value) || LLVMIsAAllocaInst(value);
}

bool weir_merges_pointers(LLVMValueRef value) {
  return (LLVMIsAPHINode(value) || LLVMIsASelectInst(value)) &&
         kind_of(value) == LLVMPointerTypeKind;
}

weir_values weir_roots_of(struct weir_ir *ir, LLVMValueRef pointer) {
  weir_values reached = {0};
  weir_values roots = {0};
  struct weir_map seen = {0};
  weir_push(ir->pool, reached, pointer);
  foreach_item (source, reached) {
    LLVMValueRef base = weir_base_of(source);
    if (!weir_insert(ir->pool, &seen, base))
      continue;
    if (!weir_merges_pointers(base))
      weir_push(ir->pool, roots, base);
    else
      for (unsigned i = has_opcode(base, LLVMSelect); i < weir_operand_count(base); i++)
        weir_push(ir->pool, reached, operand(base, i));
  }
  return roots;
}

LLVMValueRef weir_object_of(struct weir_ir *ir, LLVMValueRef pointer) {
  if (is_object(weir_base_of(pointer)))
    return weir_base_of(pointer);
  LLVMValueRef object = NULL;
  foreach_value (root, weir_roots_of(ir, pointer)) {
    if (LLVMIsUndef(root))
      continue;
    if (object || !is_object(root))
      return NULL;
    object = root;
  }
  return object;
}

void weir_add_step(struct weir_ir *ir, LLVMValueRef pointer, struct weir_offset *offset) {
  if (opcode_of(pointer) != LLVMGetElementPtr)
    return;
  LLVMTypeRef type = LLVMGetGEPSourceElementType(pointer);
  for (unsigned i = 1; i < weir_operand_count(pointer); i++) {
    int64_t index = 0;
    bool is_constant = weir_is_integer(operand(pointer, i), &index);
    uint64_t added = 0;
    if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
      added = LLVMOffsetOfElement(ir->layout, type, (unsigned)index);
      type = LLVMStructGetTypeAtIndex(type, (unsigned)index);
    } else {
      type = i > 1 ? LLVMGetElementType(type) : type;
      added = (uint64_t)index * size_of(ir, type);
    }
    offset->constant = (int64_t)((uint64_t)offset->constant + added);
    if (!is_constant)
      weir_push(ir->pool, offset->terms,
                ((struct weir_term){operand(pointer, i), (int64_t)size_of(ir, type)}));
  }
}

struct weir_offset weir_offset_of(struct weir_ir *ir, LLVMValueRef pointer) {
  struct weir_offset offset = {0};
  for (; weir_pointer_before(pointer); pointer = weir_pointer_before(pointer))
    weir_add_step(ir, pointer, &offset);
  return offset;
}

LLVMValueRef weir_build_offset(struct weir_ir *ir, struct weir_offset offset, LLVMTypeRef type) {
  LLVMValueRef sum = NULL;
  for (unsigned i = offset.terms.count; i-- > 0;) {
    struct weir_term term = offset.terms.at[i];
    LLVMValueRef bytes = weir_scale(ir, resize_signed(ir, term.index, type), term.scale);
    sum = sum ? binary(ir, LLVMAdd, sum, bytes) : bytes;
  }
  return sum ? weir_add_constant(ir, sum, offset.constant) : integer(type, offset.constant);
}

/* Tags are LLVM's type-based alias metadata, with areas of memory in the place of types. */

static unsigned tag_kind(struct weir_ir *ir) {
  return metadata_kind(ir->context, "tbaa");
}

static LLVMMetadataRef tag_type(struct weir_ir *ir, const char *name, LLVMMetadataRef parent) {
  LLVMMetadataRef fields[] = {LLVMMDStringInContext2(ir->context, name, strlen(name)), parent,
                              LLVMValueAsMetadata(integer(ir->i64, 0))};
  return LLVMMDNodeInContext2(ir->context, fields, parent ? 3 : 1);
}

void weir_tag_access(struct weir_ir *ir, LLVMValueRef access, const char *area, const char *name) {
  LLVMMetadataRef parent = tag_type(ir, "memory", NULL);
  LLVMMetadataRef type = tag_type(ir, name, area ? tag_type(ir, area, parent) : parent);
  LLVMMetadataRef fields[] = {type, type, LLVMValueAsMetadata(integer(ir->i64, 0))};
  LLVMMetadataRef tag = LLVMMDNodeInContext2(ir->context, fields, 3);
  LLVMSetMetadata(access, tag_kind(ir), LLVMMetadataAsValue(ir->context, tag));
}

void weir_copy_tag(struct weir_ir *ir, LLVMValueRef to, LLVMValueRef from) {
  LLVMSetMetadata(to, tag_kind(ir), LLVMGetMetadata(from, tag_kind(ir)));
}

static LLVMValueRef type_of_access(struct weir_ir *ir, LLVMValueRef access) {
  LLVMValueRef tag = LLVMGetMetadata(access, tag_kind(ir));
  return tag ? operand(tag, 0) : NULL;
}

bool weir_tags_equal(struct weir_ir *ir, LLVMValueRef first, LLVMValueRef second) {
  return type_of_access(ir, first) == type_of_access(ir, second);
}

bool weir_tags_differ(struct weir_ir *ir, LLVMValueRef first, LLVMValueRef second) {
  LLVMValueRef one = type_of_access(ir, first);
  LLVMValueRef other = type_of_access(ir, second);
  return one && other && one != other && operand(one, 1) != other && operand(other, 1) != one;
}

static bool writes_memory(LLVMValueRef instruction) {
  if (LLVMIsACallInst(instruction))
    return weir_has_side_effects(instruction) && !weir_primitive_called(instruction);
  return weir_address(instruction) && !LLVMIsALoadInst(instruction);
}

static bool is_read_only(struct weir_ir *ir, LLVMValueRef load) {
  LLVMValueRef base = weir_base_of(weir_address(load));
  return space_of(base) == WEIR_CONSTANT_SPACE ||
         LLVMGetMetadata(load, metadata_kind(ir->context, "invariant.load")) ||
         (LLVMIsAGlobalVariable(base) && LLVMIsGlobalConstant(base)) ||
         (LLVMIsAArgument(base) && weir_parameter_attribute(base, "readonly"));
}

bool weir_may_overwrite(struct weir_ir *ir, LLVMValueRef write, LLVMValueRef load) {
  if (is_read_only(ir, load))
    return false;
  LLVMValueRef target = LLVMIsAMemIntrinsic(write) ? operand(write, 0) : NULL;
  if (target && space_of(target) < WEIR_GENERIC_SPACE &&
      space_of(weir_address(load)) < WEIR_GENERIC_SPACE)
    return space_of(target) == space_of(weir_address(load));
  return !weir_tags_differ(ir, write, load);
}

/* The same only for writes of which weir_may_overwrite says the same. */
static void *alias_class(struct weir_ir *ir, LLVMValueRef write) {
  if (LLVMIsAMemIntrinsic(write))
    return LLVMTypeOf(operand(write, 0));
  return type_of_access(ir, write) ? (void *)type_of_access(ir, write) : (void *)ir;
}

void weir_add_writes(struct weir_ir *ir, LLVMBasicBlockRef block, weir_values *writes,
                     struct weir_map *classes) {
  foreach_instruction (instruction, block)
    if (writes_memory(instruction) && weir_insert(ir->pool, classes, alias_class(ir, instruction)))
      weir_push(ir->pool, *writes, instruction);
}

const char *weir_tag_name(struct weir_ir *ir, LLVMValueRef access) {
  LLVMValueRef type = type_of_access(ir, access);
  unsigned length = 0;
  const char *name = type ? LLVMGetMDString(operand(type, 0), &length) : NULL;
  return name ? weir_format(ir->pool, "%.*s", (int)length, name) : NULL;
}
