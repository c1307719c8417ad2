/* Sends each access through the driver, which gives back the address to use: the same one, or spare
 * memory if the access is out of bounds.
 *
 *   store %v, ptr %p   =>   %q = call check_access(site, item, %p, bytes, object, base, &%v)
 *                           store %v, ptr %q
 *
 * The call has side effects, so no later pass can drop it with a dead or undefined access. */
#include "llvmopencl/check/checker.h"

#include <weir/host.h>

struct access {
  LLVMValueRef instruction;
  unsigned index; /* of the pointer among the operands */
  LLVMValueRef bytes;
  struct weir_site site;
};

static bool fits_at(struct weir_ir *ir, LLVMTypeRef type, LLVMValueRef gep) {
  int64_t index = 0;
  if (LLVMGetGEPSourceElementType(gep) != type || !LLVMIsNull(operand(gep, 1)))
    return false;
  for (unsigned i = 2; i < weir_operand_count(gep); i++) {
    if (!weir_is_integer(operand(gep, i), &index) || index < 0)
      return false;
    if (LLVMGetTypeKind(type) == LLVMStructTypeKind)
      type = LLVMStructGetTypeAtIndex(type, (unsigned)index);
    else if ((uint64_t)index < size_of(ir, type) / size_of(ir, LLVMGetElementType(type)))
      type = LLVMGetElementType(type);
    else
      return false;
  }
  return true;
}

/* The type that a chain of constant indices within a variable arrives at, or NULL. */
static LLVMTypeRef type_within_variable(struct weir_ir *ir, LLVMValueRef pointer) {
  if (LLVMIsAAllocaInst(pointer))
    return LLVMGetAllocatedType(pointer);
  if (LLVMIsAGlobalVariable(pointer))
    return space_of(pointer) == WEIR_LOCAL_SPACE ? NULL : LLVMGlobalGetValueType(pointer);
  if (!has_opcode(pointer, LLVMGetElementPtr) || weir_operand_count(pointer) < 2)
    return NULL;
  LLVMTypeRef type = type_within_variable(ir, operand(pointer, 0));
  if (!type || !size_of(ir, type) || !fits_at(ir, type, pointer))
    return NULL;
  for (unsigned i = 2; i < weir_operand_count(pointer); i++)
    type = LLVMGetTypeKind(type) == LLVMStructTypeKind
               ? LLVMStructGetTypeAtIndex(type, LLVMConstIntGetZExtValue(operand(pointer, i)))
               : LLVMGetElementType(type);
  return type;
}

static bool needs_check(struct weir_checker *checker, const struct access *access) {
  struct weir_ir *ir = checker->ir;
  LLVMValueRef pointer = operand(access->instruction, access->index);
  LLVMTypeRef within = type_within_variable(ir, pointer);
  int64_t bytes = 0;
  if (within && weir_is_integer(access->bytes, &bytes) && (uint64_t)bytes <= size_of(ir, within))
    return false;
  unsigned space = space_of(pointer);
  bool is_shared = space != WEIR_PRIVATE_SPACE && space != WEIR_CONSTANT_SPACE;
  if (!is_shared && !(checker->checks & WEIR_CHECK_BOUNDS))
    return false;
  bool writes = access->site.flags & WEIR_SITE_WRITES;
  foreach_value (root, weir_roots_of(ir, pointer)) {
    struct weir_checked_object *object = weir_object_at(checker, root);
    if (weir_is_internal(root))
      return false;
    if (object)
      object->is_written |= writes;
    checker->has_unknown |= !object;
    checker->writes_unknown |= !object && writes && is_shared;
  }
  return true;
}

/* The size of what the source indexes: the elements of the offset that is nearest the object. */
static uint32_t element_bytes(struct weir_ir *ir, const struct access *access) {
  int64_t bytes = 1;
  weir_is_integer(access->bytes, &bytes);
  for (LLVMValueRef pointer = operand(access->instruction, access->index);
       has_opcode(pointer, LLVMGetElementPtr); pointer = operand(pointer, 0)) {
    LLVMTypeRef type = LLVMGetGEPSourceElementType(pointer);
    while (LLVMGetTypeKind(type) == LLVMArrayTypeKind)
      type = LLVMGetElementType(type);
    if (size_of(ir, type) > 1)
      bytes = (int64_t)size_of(ir, type);
  }
  return bytes > 0 ? (uint32_t)bytes : 1;
}

static LLVMValueRef address_as_integer(struct weir_ir *ir, LLVMValueRef pointer) {
  return LLVMBuildPtrToInt(ir->builder, pointer, ir->i64, "");
}

/* Where the driver can read what is about to be written, if it will want to. */
static LLVMValueRef new_contents(struct weir_checker *checker, const struct access *access) {
  struct weir_ir *ir = checker->ir;
  LLVMValueRef instruction = access->instruction;
  if ((access->site.flags & (WEIR_SITE_WRITES | WEIR_SITE_ATOMIC)) != WEIR_SITE_WRITES ||
      !(checker->checks & WEIR_CHECK_RACE) ||
      space_of(operand(instruction, access->index)) == WEIR_PRIVATE_SPACE)
    return integer(ir->i64, 0);
  if (LLVMIsAMemIntrinsic(instruction) && !LLVMIsAMemSetInst(instruction))
    return address_as_integer(ir, operand(instruction, 1));
  weir_store(ir, operand(instruction, LLVMIsAMemSetInst(instruction) ? 1 : 0), checker->written, 1);
  return address_as_integer(ir, checker->written);
}

static void check(struct weir_checker *checker, struct access access) {
  struct weir_ir *ir = checker->ir;
  LLVMValueRef instruction = access.instruction;
  LLVMValueRef pointer = operand(instruction, access.index);
  if (!needs_check(checker, &access))
    return;
  access.site.element_bytes = element_bytes(ir, &access);
  struct weir_origin origin = weir_origin_of(checker, pointer);
  int64_t object = WEIR_UNKNOWN_OBJECT;
  weir_is_integer(origin.object, &object);
  access.site.object = (uint32_t)object;
  build_before(ir, instruction);
  LLVMValueRef address = address_as_integer(ir, pointer);
  const LLVMValueRef arguments[] = {
      integer(ir->i32, weir_add_site(checker, instruction, access.site)),
      checker->item,
      address,
      resize(ir, access.bytes, ir->i64),
      origin.object,
      origin.base,
      new_contents(checker, &access)};
  LLVMValueRef checked = weir_call_host(checker, offsetof(struct weir_host, check_access), ir->i64,
                                        arguments, sizeof arguments / sizeof *arguments);
  LLVMSetOperand(instruction, access.index,
                 LLVMBuildIntToPtr(ir->builder, checked, LLVMTypeOf(pointer), ""));
  /* The spare memory is too small for a copy. */
  if (LLVMIsAMemIntrinsic(instruction))
    LLVMSetOperand(instruction, 2,
                   choose(ir, compare(ir, LLVMIntEQ, checked, address), access.bytes,
                          integer(LLVMTypeOf(access.bytes), 0)));
}

/* Clang reads `p->x` by loading the whole vector, and writes it by loading and storing it. */
static bool is_kept_by(LLVMValueRef load, LLVMValueRef store) {
  LLVMValueRef changed = has_opcode(store, LLVMStore) ? operand(store, 0) : NULL;
  return changed && has_opcode(load, LLVMLoad) && operand(load, 0) == operand(store, 1) &&
         (has_opcode(changed, LLVMInsertElement) || has_opcode(changed, LLVMShuffleVector)) &&
         operand(changed, 0) == load && LLVMGetNextInstruction(changed) == store &&
         LLVMGetInstructionParent(load) == LLVMGetInstructionParent(store) &&
         LLVMInstructionGetDebugLoc(load) == LLVMInstructionGetDebugLoc(store);
}

static uint16_t component_at(LLVMValueRef index) {
  int64_t number = 0;
  return weir_is_integer(index, &number) && number >= 0 && number < 16 ? 1U << number : UINT16_MAX;
}

static uint16_t components_read(struct weir_ir *ir, LLVMValueRef load) {
  int width = (int)LLVMGetVectorSize(LLVMTypeOf(load));
  uint16_t components = LLVMGetFirstUse(load) ? 0 : UINT16_MAX;
  foreach_value (user, weir_users(ir, load)) {
    LLVMValueRef next = LLVMGetNextInstruction(user);
    if (next && has_opcode(next, LLVMStore) && operand(next, 0) == user && is_kept_by(load, next))
      continue;
    if (has_opcode(user, LLVMExtractElement))
      components |= component_at(operand(user, 1));
    else if (!has_opcode(user, LLVMShuffleVector) || operand(user, 1) == load)
      return UINT16_MAX;
    else
      for (unsigned i = 0; i < LLVMGetNumMaskElements(user); i++)
        if (LLVMGetMaskValue(user, i) >= 0 && LLVMGetMaskValue(user, i) < width)
          components |= 1U << LLVMGetMaskValue(user, i);
  }
  return components;
}

static uint16_t components_written(LLVMValueRef store) {
  LLVMValueRef value = operand(store, 0);
  bool is_shuffle = has_opcode(value, LLVMShuffleVector);
  if (!is_shuffle && !has_opcode(value, LLVMInsertElement))
    return UINT16_MAX;
  bool keeps = is_kept_by(operand(value, 0), store);
  if (!is_shuffle)
    return keeps ? component_at(operand(value, 2)) : UINT16_MAX;
  uint16_t components = 0;
  for (unsigned i = 0; i < LLVMGetNumMaskElements(value); i++)
    if (LLVMGetMaskValue(value, i) >= 0 && !(keeps && LLVMGetMaskValue(value, i) == (int)i))
      components |= 1U << i;
  return components;
}

static uint32_t ordering_flags(LLVMValueRef instruction) {
  if (!LLVMIsAtomic(instruction))
    return has_opcode(instruction, LLVMLoad) && LLVMGetVolatile(instruction)
               ? WEIR_SITE_ATOMIC | WEIR_SITE_POLLS
               : 0;
  LLVMAtomicOrdering order = has_opcode(instruction, LLVMAtomicCmpXchg)
                                 ? LLVMGetCmpXchgSuccessOrdering(instruction)
                                 : LLVMGetOrdering(instruction);
  return WEIR_SITE_ATOMIC | (order >= LLVMAtomicOrderingRelease ? WEIR_SITE_RELEASES : 0);
}

static bool is_unused(LLVMValueRef value) {
  foreach_use (use, value)
    if (!LLVMIsACastInst(LLVMGetUser(use)) || !is_unused(LLVMGetUser(use)))
      return false;
  return true;
}

static bool discards_old_value(LLVMValueRef instruction) {
  return has_opcode(instruction, LLVMAtomicRMW) &&
         LLVMGetAtomicRMWBinOp(instruction) == LLVMAtomicRMWBinOpXchg && is_unused(instruction);
}

static struct access describe(struct weir_ir *ir, LLVMValueRef instruction) {
  bool is_load = has_opcode(instruction, LLVMLoad);
  bool is_store = has_opcode(instruction, LLVMStore);
  LLVMTypeRef type = LLVMTypeOf(is_load ? instruction : operand(instruction, !is_store));
  struct access access = {instruction,
                          is_store,
                          integer(ir->i64, (int64_t)LLVMStoreSizeOfType(ir->layout, type)),
                          {.flags = (is_store ? 0 : WEIR_SITE_READS) |
                                    (is_load ? 0 : WEIR_SITE_WRITES) |
                                    ordering_flags(instruction)}};
  if (discards_old_value(instruction))
    access.site.flags |= WEIR_SITE_DISCARDS;
  if (LLVMGetTypeKind(type) == LLVMVectorTypeKind && LLVMGetVectorSize(type) <= 16) {
    uint16_t all = (1U << LLVMGetVectorSize(type)) - 1;
    access.site.components =
        all & (is_load ? components_read(ir, instruction) : components_written(instruction));
    if (access.site.components != all)
      access.site.component_bytes = (uint16_t)size_of(ir, LLVMGetElementType(type));
  }
  return access;
}

static void check_copy(struct weir_checker *checker, LLVMValueRef call, unsigned index,
                       uint32_t flags) {
  check(checker,
        (struct access){call, index, operand(call, 2), {.flags = flags | WEIR_SITE_COPIES}});
}

void weir_check_accesses(struct weir_checker *checker, weir_values instructions) {
  /* Describing an access looks at its neighbours, which must still be as Clang made them. */
  WEIR_LIST(struct access) accesses = {0};
  foreach_item (instruction, instructions)
    if (weir_address(instruction))
      weir_push(checker->ir->pool, accesses, describe(checker->ir, instruction));
  foreach_item (access, accesses)
    check(checker, access);
  foreach_item (call, instructions) {
    if (LLVMIsAMemSetInst(call)) {
      check_copy(checker, call, 0, WEIR_SITE_WRITES | WEIR_SITE_FILLS);
    } else if (LLVMIsAMemIntrinsic(call)) {
      check_copy(checker, call, 1, WEIR_SITE_READS);
      check_copy(checker, call, 0, WEIR_SITE_WRITES);
    }
  }
}
