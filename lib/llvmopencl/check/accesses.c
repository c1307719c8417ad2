/* Sends each access through the driver, which gives back the address to use: the same one, or spare
 * memory if the access is out of bounds.
 *
 *   store %v, ptr %p   =>   %q = call check_access(site, item, %p, bytes, object, base, transit)
 *                           store %v, ptr %q
 *
 * The call has side effects, so no later pass can drop it with a dead or undefined access. */
#include "llvmopencl/analysis/primitives.h"
#include "llvmopencl/check/checker.h"

#include <weir/host.h>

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

static bool is_beyond_doubt(struct weir_checker *checker,
                            const struct weir_checked_access *access) {
  LLVMValueRef pointer = operand(access->instruction, access->index);
  LLVMTypeRef within = type_within_variable(checker->ir, pointer);
  int64_t bytes = 0;
  return within && weir_is_integer(access->bytes, &bytes) &&
         (uint64_t)bytes <= size_of(checker->ir, within) &&
         !(follows_values(checker) && LLVMIsAAllocaInst(weir_base_of(pointer)));
}

static bool needs_check(struct weir_checker *checker, struct weir_checked_access *access) {
  struct weir_ir *ir = checker->ir;
  LLVMValueRef pointer = operand(access->instruction, access->index);
  unsigned space = space_of(pointer);
  bool is_shared = space != WEIR_PRIVATE_SPACE && space != WEIR_CONSTANT_SPACE;
  uint32_t interested = ~(uint32_t)(WEIR_CHECK_BARRIER | (is_shared ? 0 : WEIR_CHECK_RACE));
  if (!(access->site.flags & WEIR_SITE_WAITS) &&
      (!(checker->checks & interested) || note_on(access->instruction, WEIR_BUILTIN_NOTE) ||
       is_beyond_doubt(checker, access)))
    return false;
  bool writes = access->site.flags & WEIR_SITE_WRITES;
  foreach_value (root, weir_roots_of(ir, pointer)) {
    struct weir_checked_object *object = weir_object_at(checker, root);
    if (weir_is_internal(root)) {
      access->site.flags |= WEIR_SITE_INTERNAL;
      return follows_values(checker) && calls(root, WEIR_ASK_EXCHANGE);
    }
    if (object)
      object->is_written |= writes;
    checker->has_unknown |= !object;
    checker->writes_unknown |= !object && writes && is_shared;
  }
  return true;
}

/* The size of what the source indexes: the elements of the offset that is nearest the object. */
static uint32_t element_bytes(struct weir_ir *ir, const struct weir_checked_access *access) {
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

/* Lets the driver read what is about to be written, if it will want to. */
static void show_contents(struct weir_checker *checker, const struct weir_checked_access *access) {
  struct weir_ir *ir = checker->ir;
  LLVMValueRef instruction = access->instruction;
  if ((access->site.flags & (WEIR_SITE_WRITES | WEIR_SITE_ATOMIC)) != WEIR_SITE_WRITES ||
      !(checker->checks & WEIR_CHECK_RACE) ||
      space_of(operand(instruction, access->index)) == WEIR_PRIVATE_SPACE)
    return;
  LLVMValueRef shown = operand(instruction, LLVMIsAMemIntrinsic(instruction) ? 1 : 0);
  if (size_of(ir, LLVMTypeOf(shown)) <= WEIR_WIDEST_ACCESS)
    weir_store(ir, shown, checker->transit, 1);
}

static void check(struct weir_checker *checker, struct weir_checked_access access) {
  struct weir_ir *ir = checker->ir;
  LLVMValueRef instruction = access.instruction;
  LLVMValueRef pointer = operand(instruction, access.index);
  /* A copy's length is 0 by now if its source is out of bounds. */
  if (LLVMIsAMemIntrinsic(instruction))
    access.bytes = operand(instruction, 2);
  struct weir_origin origin = weir_origin_of(checker, pointer);
  int64_t object = WEIR_UNKNOWN_OBJECT;
  weir_is_integer(origin.object, &object);
  access.site.object = (uint32_t)object;
  build_before(ir, instruction);
  show_contents(checker, &access);
  if (checker->checks & WEIR_CHECK_BOUNDS && weir_check_indices(checker, pointer))
    access.site.flags |= WEIR_SITE_INDEXES;
  LLVMValueRef address = address_as_integer(ir, pointer);
  const LLVMValueRef arguments[] = {
      integer(ir->i32, weir_add_site(checker, instruction, access.site)),
      checker->item,
      address,
      resize(ir, access.bytes, ir->i64),
      origin.object,
      origin.base,
      address_as_integer(ir, checker->transit)};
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

static bool combines(LLVMValueRef instruction) {
  return has_opcode(instruction, LLVMAtomicCmpXchg) ||
         (has_opcode(instruction, LLVMAtomicRMW) &&
          LLVMGetAtomicRMWBinOp(instruction) != LLVMAtomicRMWBinOpXchg);
}

static uint32_t promised_alignment(LLVMValueRef instruction, uint64_t bytes) {
  LLVMValueRef note = note_on(instruction, WEIR_ALIGNMENT_NOTE);
  if (note)
    return (uint32_t)LLVMConstIntGetZExtValue(operand(note, 0));
  return LLVMIsAtomic(instruction) ? (uint32_t)bytes : 0;
}

static struct weir_checked_access describe(struct weir_ir *ir, LLVMValueRef instruction) {
  bool is_load = has_opcode(instruction, LLVMLoad);
  bool is_store = has_opcode(instruction, LLVMStore);
  LLVMTypeRef type = LLVMTypeOf(is_load ? instruction : operand(instruction, !is_store));
  struct weir_checked_access access = {
      instruction,
      is_store,
      integer(ir->i64, (int64_t)LLVMStoreSizeOfType(ir->layout, type)),
      {.flags = (is_store ? 0 : WEIR_SITE_READS) | (is_load ? 0 : WEIR_SITE_WRITES) |
                ordering_flags(instruction)}};
  access.site.alignment = promised_alignment(instruction, size_of(ir, type));
  if (combines(instruction))
    access.site.flags |= WEIR_SITE_COMBINES;
  if (note_on(instruction, WEIR_ASYNC_NOTE))
    access.site.flags |= WEIR_SITE_ASYNC | WEIR_SITE_HAS_HOLES;
  if (is_aggregate(type))
    access.site.flags |= WEIR_SITE_HAS_HOLES;
  if (LLVMGetTypeKind(type) == LLVMVectorTypeKind && LLVMGetVectorSize(type) <= 16) {
    uint16_t all = (1U << LLVMGetVectorSize(type)) - 1;
    access.site.components =
        all & (is_load ? components_read(ir, instruction) : components_written(instruction));
    if (access.site.components != all)
      access.site.component_bytes = (uint16_t)size_of(ir, LLVMGetElementType(type));
  }
  return access;
}

static bool add_access(struct weir_checker *checker, struct weir_checked_access access) {
  struct weir_pool *pool = checker->ir->pool;
  if (!needs_check(checker, &access))
    return false;
  access.site.element_bytes = element_bytes(checker->ir, &access);
  struct weir_checked_access *kept = weir_new(pool, struct weir_checked_access, 1);
  *kept = access;
  weir_push(pool, checker->accesses, kept);
  weir_put(pool, &checker->access_of, access.instruction, kept);
  return true;
}

static bool add_range(struct weir_checker *checker, LLVMValueRef call, unsigned index,
                      struct weir_site site) {
  site.flags |= WEIR_SITE_COPIES | WEIR_SITE_HAS_HOLES;
  return add_access(checker, (struct weir_checked_access){call, index, operand(call, 2), site});
}

static void add_copy(struct weir_checker *checker, LLVMValueRef call) {
  struct weir_site write = {.flags = WEIR_SITE_WRITES};
  if (add_range(checker, call, 1, (struct weir_site){.flags = WEIR_SITE_READS}) &&
      follows_values(checker)) {
    write.flags |= WEIR_SITE_CARRIES;
    write.fields = weir_copied_fields(checker, call);
  }
  add_range(checker, call, 0, write);
}

/* Describing an access looks at its neighbours, which must still be as Clang made them. */
void weir_list_accesses(struct weir_checker *checker, weir_values instructions) {
  foreach_item (each, instructions) {
    if (weir_address(each))
      add_access(checker, describe(checker->ir, each));
    else if (LLVMIsAMemSetInst(each))
      add_range(checker, each, 0, (struct weir_site){.flags = WEIR_SITE_WRITES | WEIR_SITE_FILLS});
    else if (LLVMIsAMemIntrinsic(each))
      add_copy(checker, each);
    else if (weir_calls_function(each, WEIR_WAIT_MARKER))
      add_access(checker, (struct weir_checked_access){
                              each, 0, operand(each, 1), {.flags = WEIR_SITE_WAITS}});
  }
}

void weir_check_accesses(struct weir_checker *checker) {
  foreach_item (access, checker->accesses)
    check(checker, *access);
}
