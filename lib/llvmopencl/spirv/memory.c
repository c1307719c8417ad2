/* Addresses, loads, stores and copies. */
#include "llvmopencl/spirv/reader.h"

enum {
  IN_BOUNDS = 1,
  /* The first index steps over whole objects. */
  HAS_ELEMENT = 2
};

static LLVMValueRef read_access_chain(struct spirv_reader *reader) {
  struct weir_ir *ir = &reader->ir;
  int kind = reader->at.rule->detail;
  const struct spirv_id *base = weir_spirv_next_pointer(reader);
  LLVMTypeRef pointee = weir_spirv_pointee(reader, base->type)->llvm;
  weir_values indices = {0};
  weir_push(ir->pool, indices,
            kind & HAS_ELEMENT ? weir_spirv_next_in(reader, SPIRV_INTEGER | SPIRV_SCALAR)
                               : integer(ir->i64, 0));
  for (LLVMTypeRef type = pointee; spirv_has_more(reader);) {
    if (LLVMGetTypeKind(type) == LLVMStructTypeKind) {
      uint64_t index = weir_spirv_next_constant(reader);
      type = weir_spirv_member(reader, type, index);
      weir_push(ir->pool, indices, integer(ir->i32, (int64_t)index));
    } else {
      spirv_require(reader, is_vector(type) || LLVMGetTypeKind(type) == LLVMArrayTypeKind,
                    "there are too many indices");
      type = LLVMGetElementType(type);
      weir_push(ir->pool, indices, weir_spirv_next_in(reader, SPIRV_INTEGER | SPIRV_SCALAR));
    }
  }
  return LLVMBuildGEPWithNoWrapFlags(ir->builder, pointee, base->value, indices.at, indices.count,
                                     "", kind & IN_BOUNDS ? LLVMGEPFlagInBounds : 0);
}

static LLVMValueRef read_difference(struct spirv_reader *reader) {
  struct weir_ir *ir = &reader->ir;
  const struct spirv_id *first = weir_spirv_next_pointer(reader);
  LLVMValueRef second = weir_spirv_next_of(reader, first->type->llvm);
  LLVMValueRef bytes =
      binary(ir, LLVMSub, LLVMBuildPtrToInt(ir->builder, first->value, ir->i64, ""),
             LLVMBuildPtrToInt(ir->builder, second, ir->i64, ""));
  uint64_t size = size_of(ir, weir_spirv_pointee(reader, first->type)->llvm);
  return resize_signed(ir, binary(ir, LLVMSDiv, bytes, integer(ir->i64, (int64_t)size)),
                       weir_spirv_result_in(reader, SPIRV_INTEGER | SPIRV_SCALAR));
}

static LLVMValueRef read_size(struct spirv_reader *reader) {
  LLVMTypeRef pointee = weir_spirv_pointee(reader, weir_spirv_next_pointer(reader)->type)->llvm;
  return integer(weir_spirv_result_in(reader, SPIRV_INTEGER | SPIRV_SCALAR),
                 (int64_t)size_of(&reader->ir, pointee));
}

const struct spirv_rule weir_spirv_address_rules[] = {
    {SpvOpAccessChain, read_access_chain, 0, NULL},
    {SpvOpInBoundsAccessChain, read_access_chain, IN_BOUNDS, NULL},
    {SpvOpPtrAccessChain, read_access_chain, HAS_ELEMENT, NULL},
    {SpvOpInBoundsPtrAccessChain, read_access_chain, IN_BOUNDS | HAS_ELEMENT, NULL},
    {SpvOpPtrDiff, read_difference, 0, NULL},
    {SpvOpSizeOf, read_size, 0, NULL},
    {0},
};

struct access {
  bool is_volatile;
  uint32_t alignment; /* or 0 */
};

static struct access next_access(struct spirv_reader *reader) {
  static const uint32_t WITH_IDS =
      SpvMemoryAccessMakePointerAvailableMask | SpvMemoryAccessMakePointerVisibleMask |
      SpvMemoryAccessAliasScopeINTELMaskMask | SpvMemoryAccessNoAliasINTELMaskMask;
  uint32_t mask = spirv_has_more(reader) ? weir_spirv_next_word(reader) : 0;
  struct access access = {mask & SpvMemoryAccessVolatileMask,
                          mask & SpvMemoryAccessAlignedMask ? weir_spirv_next_word(reader) : 0};
  for (mask &= WITH_IDS; mask; mask &= mask - 1)
    weir_spirv_next_word(reader);
  return access;
}

static LLVMValueRef qualify(struct spirv_reader *reader, LLVMValueRef instruction,
                            const struct spirv_id *pointer) {
  struct access access = next_access(reader);
  LLVMSetVolatile(instruction,
                  access.is_volatile || spirv_is_decorated(pointer, SpvDecorationVolatile));
  LLVMSetAlignment(instruction,
                   weir_spirv_alignment(reader, access.alignment, weir_accessed_type(instruction)));
  return instruction;
}

/* As with Clang, a Boolean is a byte in memory. */
static LLVMValueRef read_load(struct spirv_reader *reader) {
  struct weir_ir *ir = &reader->ir;
  LLVMTypeRef type = reader->at.type->llvm;
  spirv_require(reader, LLVMTypeIsSized(type), "the type has no size");
  const struct spirv_id *pointer = weir_spirv_next_pointer(reader);
  LLVMValueRef load = qualify(
      reader, LLVMBuildLoad2(ir->builder, type == ir->i1 ? ir->i8 : type, pointer->value, ""),
      pointer);
  return type == ir->i1 ? resize(ir, load, type) : load;
}

static LLVMValueRef read_store(struct spirv_reader *reader) {
  struct weir_ir *ir = &reader->ir;
  const struct spirv_id *pointer = weir_spirv_next_pointer(reader);
  LLVMValueRef value = spirv_next_value(reader);
  if (LLVMTypeOf(value) == ir->i1)
    value = resize(ir, value, ir->i8);
  return qualify(reader, LLVMBuildStore(ir->builder, value, pointer->value), pointer);
}

static LLVMValueRef read_copy(struct spirv_reader *reader) {
  struct weir_ir *ir = &reader->ir;
  const struct spirv_id *to = weir_spirv_next_pointer(reader),
                        *from = weir_spirv_next_pointer(reader);
  bool is_sized = reader->at.opcode == SpvOpCopyMemorySized;
  LLVMTypeRef type = is_sized ? ir->i8 : weir_spirv_pointee(reader, to->type)->llvm;
  LLVMValueRef size =
      is_sized ? resize(ir, weir_spirv_next_in(reader, SPIRV_INTEGER | SPIRV_SCALAR), ir->i64)
               : integer(ir->i64, (int64_t)size_of(ir, type));
  struct access write = next_access(reader);
  struct access read = spirv_has_more(reader) ? next_access(reader) : write;
  LLVMValueRef copy =
      LLVMBuildMemCpy(ir->builder, to->value, weir_spirv_alignment(reader, write.alignment, type),
                      from->value, weir_spirv_alignment(reader, read.alignment, type), size);
  LLVMSetOperand(copy, 3, integer(ir->i1, write.is_volatile || read.is_volatile));
  return copy;
}

const struct spirv_rule weir_spirv_memory_rules[] = {
    {SpvOpLoad, read_load, 0, NULL},
    {SpvOpStore, read_store, 0, NULL},
    {SpvOpCopyMemory, read_copy, 0, NULL},
    {SpvOpCopyMemorySized, read_copy, 0, NULL},
    {0},
};
