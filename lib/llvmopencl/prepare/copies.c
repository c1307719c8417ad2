/* Expands memcpy, memmove and memset into loads and stores, which widen, and which leave a private
 * array free to be interleaved. A short copy becomes straight code, and a long one a loop. */
#include "llvmopencl/analysis/objects.h"
#include "llvmopencl/prepare/prepare.h"

#include <string.h>
#include <sys/param.h>

enum {
  MAX_STRAIGHT_PIECES = 32,
  USUAL_PIECE = 4,
  WIDEST_PIECE = 8
};

/* The size of the numbers in a private array, so that all its accesses have one size. */
static unsigned element_size(struct weir_ir *ir, LLVMValueRef pointer) {
  LLVMValueRef object = weir_base_of(pointer);
  if (!LLVMIsAAllocaInst(object))
    return 0;
  LLVMTypeRef type = LLVMGetAllocatedType(object);
  while (LLVMGetTypeKind(type) == LLVMArrayTypeKind || is_vector(type))
    type = LLVMGetElementType(type);
  return LLVMGetTypeKind(type) == LLVMStructTypeKind ? 0 : (unsigned)size_of(ir, type);
}

unsigned weir_argument_alignment(LLVMValueRef call, unsigned index) {
  LLVMAttributeRef align = LLVMGetCallSiteEnumAttribute(call, index + 1, attribute_kind("align"));
  return align ? (unsigned)LLVMGetEnumAttributeValue(align) : 1;
}

static unsigned piece_size(struct weir_ir *ir, LLVMValueRef call, int64_t bytes) {
  unsigned pointers = LLVMIsAMemSetInst(call) ? 1 : 2;
  unsigned size = 0;
  for (unsigned i = 0; i < pointers && !size; i++)
    size = element_size(ir, operand(call, i));
  size = size ? MIN(size, WIDEST_PIECE) : USUAL_PIECE;
  for (unsigned i = 0; i < pointers; i++)
    while (size > 1 && (bytes % size || weir_argument_alignment(call, i) < size))
      size /= 2;
  return size;
}

static LLVMValueRef read_piece(struct weir_ir *ir, LLVMValueRef call, LLVMValueRef offset,
                               unsigned size) {
  LLVMTypeRef type = LLVMIntTypeInContext(ir->context, 8 * size);
  if (LLVMIsAMemSetInst(call))
    return weir_scale(ir, resize(ir, operand(call, 1), type), 0x0101010101010101);
  return weir_load(ir, type, advance(ir, operand(call, 1), offset), size);
}

static void expand_straight(struct weir_ir *ir, LLVMValueRef call, int64_t count, unsigned size) {
  LLVMValueRef pieces[MAX_STRAIGHT_PIECES];
  build_before(ir, call);
  for (int64_t i = 0; i < count; i++)
    pieces[i] = read_piece(ir, call, integer(ir->i64, i * size), size);
  for (int64_t i = 0; i < count; i++)
    weir_store(ir, pieces[i], weir_add_constant(ir, operand(call, 0), i * size), size);
}

static void expand_as_loop(struct weir_ir *ir, LLVMValueRef call, int64_t bytes, unsigned size) {
  LLVMBasicBlockRef before = LLVMGetInstructionParent(call);
  LLVMBasicBlockRef after = weir_split_block(call, "copied");
  build_before(ir, LLVMGetBasicBlockTerminator(before));
  LLVMBasicBlockRef loop = weir_new_block(ir, "copy");
  LLVMSetSuccessor(LLVMGetBasicBlockTerminator(before), 0, loop);
  build_in(ir, loop);
  LLVMValueRef offset = LLVMBuildPhi(ir->builder, ir->i64, "offset");
  weir_store(ir, read_piece(ir, call, offset, size), advance(ir, operand(call, 0), offset), size);
  LLVMValueRef next = weir_add_constant(ir, offset, size);
  LLVMBuildCondBr(ir->builder, compare(ir, LLVMIntULT, next, integer(ir->i64, bytes)), loop, after);
  weir_add_incoming(offset, integer(ir->i64, 0), before);
  weir_add_incoming(offset, next, loop);
}

void weir_expand_copies(struct weir_ir *ir, LLVMValueRef function) {
  foreach_value (call, weir_instructions(ir, function)) {
    int64_t bytes = 0;
    if (!LLVMIsAMemIntrinsic(call) || !weir_is_integer(operand(call, 2), &bytes) ||
        !LLVMIsNull(operand(call, 3)))
      continue;
    unsigned size = piece_size(ir, call, bytes);
    if (bytes / size <= MAX_STRAIGHT_PIECES)
      expand_straight(ir, call, bytes / size, size);
    else if (LLVMIsAMemMoveInst(call))
      continue;
    else
      expand_as_loop(ir, call, bytes, size);
    LLVMInstructionEraseFromParent(call);
  }
}
