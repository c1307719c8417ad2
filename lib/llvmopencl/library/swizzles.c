/* Clang writes `p->y = x`, `p->xz = v` and `(*p)[i] = x` by loading and storing the whole vector,
 * which would undo another work-item's store to a neighbour. Each becomes stores of components:
 *
 *   %old = load <4 x i32>, ptr %p
 *   %new = insertelement %old, %x, %i     =>     store i32 %x, ptr (%p + 4 * %i)
 *   store %new, ptr %p
 *
 * The read of one component is narrowed too where that is cheaper: if its index is a variable, or
 * it is the first half of `p->y += x`. */
#include "llvmopencl/library/swizzles.h"

/* Private memory has one owner, and whole vectors of it stay in registers. */
static bool is_shared_vector_load(struct weir_ir *ir, LLVMValueRef load) {
  if (!LLVMIsALoadInst(load) || !is_vector(LLVMTypeOf(load)) || LLVMIsAtomic(load))
    return false;
  LLVMTypeRef component = component_type(LLVMTypeOf(load));
  LLVMUseRef use = LLVMGetFirstUse(load);
  return space_of(operand(load, 0)) != WEIR_PRIVATE_SPACE && use && !LLVMGetNextUse(use) &&
         LLVMSizeOfTypeInBits(ir->layout, component) == 8 * size_of(ir, component);
}

static bool nothing_writes_between(LLVMValueRef first, LLVMValueRef last) {
  LLVMValueRef next = LLVMGetNextInstruction(first);
  while (next && next != last && !weir_has_side_effects(next))
    next = LLVMGetNextInstruction(next);
  return next == last;
}

/* An index out of range stays within the vector, as it does in a register. */
static LLVMValueRef component_address(struct weir_ir *ir, LLVMValueRef load, LLVMValueRef index) {
  LLVMTypeRef component = component_type(LLVMTypeOf(load));
  int64_t last = (int64_t)(size_of(ir, LLVMTypeOf(load)) / size_of(ir, component)) - 1;
  index = binary(ir, LLVMAnd, resize(ir, index, ir->i64), integer(ir->i64, last));
  return LLVMBuildInBoundsGEP2(ir->builder, component, operand(load, 0), &index, 1, "");
}

static void inherit(struct weir_ir *ir, LLVMValueRef narrow, LLVMValueRef whole) {
  unsigned size = (unsigned)size_of(ir, weir_accessed_type(narrow));
  LLVMSetAlignment(narrow, LLVMGetAlignment(whole) < size ? LLVMGetAlignment(whole) : size);
  LLVMSetVolatile(narrow, LLVMGetVolatile(whole));
  LLVMInstructionSetDebugLoc(narrow, LLVMInstructionGetDebugLoc(whole));
}

static void store_component(struct weir_ir *ir, LLVMValueRef load, LLVMValueRef store,
                            LLVMValueRef value, LLVMValueRef index) {
  inherit(ir, LLVMBuildStore(ir->builder, value, component_address(ir, load, index)), store);
}

/* Whether each component of a shuffle either stays or comes from the second operand. */
static bool is_blend(LLVMValueRef shuffle) {
  int width = (int)LLVMGetNumMaskElements(shuffle);
  for (int i = 0; i < width; i++) {
    int from = LLVMGetMaskValue(shuffle, (unsigned)i);
    if (from != i && from < width)
      return false;
  }
  return LLVMTypeOf(shuffle) == LLVMTypeOf(operand(shuffle, 0));
}

static void store_blended(struct weir_ir *ir, LLVMValueRef store, LLVMValueRef shuffle) {
  int width = (int)LLVMGetNumMaskElements(shuffle);
  for (int i = 0; i < width; i++) {
    int from = LLVMGetMaskValue(shuffle, (unsigned)i) - width;
    if (from >= 0)
      store_component(
          ir, operand(shuffle, 0), store,
          LLVMBuildExtractElement(ir->builder, operand(shuffle, 1), integer(ir->i32, from), ""),
          integer(ir->i32, i));
  }
}

static bool narrow_store(struct weir_ir *ir, LLVMValueRef store) {
  LLVMValueRef changed = operand(store, 0);
  bool is_insertion = has_opcode(changed, LLVMInsertElement);
  if (!is_insertion && !(has_opcode(changed, LLVMShuffleVector) && is_blend(changed)))
    return false;
  LLVMValueRef load = operand(changed, 0);
  if (!is_shared_vector_load(ir, load) || operand(load, 0) != operand(store, 1) ||
      LLVMGetNextUse(LLVMGetFirstUse(changed)) || !nothing_writes_between(load, store))
    return false;
  build_before(ir, store);
  if (is_insertion)
    store_component(ir, load, store, operand(changed, 1), operand(changed, 2));
  else
    store_blended(ir, store, changed);
  LLVMInstructionEraseFromParent(store);
  LLVMInstructionEraseFromParent(changed);
  LLVMInstructionEraseFromParent(load);
  return true;
}

static void narrow_load(struct weir_ir *ir, LLVMValueRef extraction,
                        const struct weir_map *stored) {
  LLVMValueRef load = operand(extraction, 0);
  LLVMValueRef index = operand(extraction, 1);
  if (!is_shared_vector_load(ir, load) || !nothing_writes_between(load, extraction) ||
      (LLVMIsConstant(index) && !weir_get(stored, operand(load, 0))))
    return;
  build_before(ir, extraction);
  LLVMValueRef component =
      LLVMBuildLoad2(ir->builder, LLVMTypeOf(extraction), component_address(ir, load, index), "");
  inherit(ir, component, load);
  weir_replace(extraction, component);
  LLVMInstructionEraseFromParent(load);
}

void weir_narrow_swizzles(struct weir_ir *ir, LLVMValueRef function) {
  weir_values stores = {0}, extractions = {0};
  foreach_block (block, function)
    foreach_instruction (instruction, block)
      if (has_opcode(instruction, LLVMStore) && is_vector(LLVMTypeOf(operand(instruction, 0))))
        weir_push(ir->pool, stores, instruction);
      else if (has_opcode(instruction, LLVMExtractElement))
        weir_push(ir->pool, extractions, instruction);
  struct weir_map stored = {0};
  foreach_item (store, stores) {
    LLVMValueRef pointer = operand(store, 1);
    if (narrow_store(ir, store))
      weir_insert(ir->pool, &stored, pointer);
  }
  foreach_item (extraction, extractions)
    narrow_load(ir, extraction, &stored);
}
