/* Atomics, fences and barriers. Scopes and semantics are values, which unoptimised code passes
 * through functions, so their translation is code too. For constants LLVM's builder folds it. */
#include "llvmopencl/spirv/reader.h"

/* OpenCL C's memory_order and cl_mem_fence_flags. */
enum {
  RELAXED = 0,
  ACQUIRE = 2,
  RELEASE,
  ACQUIRE_RELEASE,
  SEQUENTIAL
};
enum {
  LOCAL_FENCE = 1,
  GLOBAL_FENCE = 2,
  IMAGE_FENCE = 4
};

/* OpenCL C's memory_scope for each of SPIR-V's, a hexadecimal digit each, the first lowest. */
static const uint32_t SCOPES = 0x04123;

static struct spirv_argument next_scope(struct spirv_reader *reader) {
  struct weir_ir *ir = &reader->ir;
  LLVMValueRef scope = binary(ir, LLVMAnd, spirv_next_uint(reader), integer(ir->i32, 7));
  LLVMValueRef digits = binary(ir, LLVMLShr, integer(ir->i32, SCOPES), weir_scale(ir, scope, 4));
  return (struct spirv_argument){binary(ir, LLVMAnd, digits, integer(ir->i32, 0xf)),
                                 "12memory_scope"};
}

static LLVMValueRef if_any(struct spirv_reader *reader, LLVMValueRef bits, uint32_t mask,
                           uint32_t value, LLVMValueRef otherwise) {
  struct weir_ir *ir = &reader->ir;
  return choose(ir, spirv_is_true(reader, binary(ir, LLVMAnd, bits, integer(ir->i32, mask))),
                integer(ir->i32, value), otherwise);
}

static struct spirv_argument order_of(struct spirv_reader *reader, LLVMValueRef semantics) {
  static const uint32_t ORDERS[][2] = {
      {SpvMemorySemanticsAcquireMask, ACQUIRE},
      {SpvMemorySemanticsReleaseMask, RELEASE},
      {SpvMemorySemanticsAcquireReleaseMask, ACQUIRE_RELEASE},
      {SpvMemorySemanticsSequentiallyConsistentMask, SEQUENTIAL},
  };
  LLVMValueRef order = integer(reader->ir.i32, RELAXED);
  for (size_t i = 0; i < sizeof ORDERS / sizeof *ORDERS; i++)
    order = if_any(reader, semantics, ORDERS[i][0], ORDERS[i][1], order);
  return (struct spirv_argument){order, "12memory_order"};
}

static const uint32_t FENCES[][2] = {
    {SpvMemorySemanticsWorkgroupMemoryMask, LOCAL_FENCE},
    {SpvMemorySemanticsCrossWorkgroupMemoryMask, GLOBAL_FENCE},
    {SpvMemorySemanticsImageMemoryMask, IMAGE_FENCE},
};

/* From semantics to flags if `from` is 0, and back if it is 1. */
static LLVMValueRef translate_fences(struct spirv_reader *reader, LLVMValueRef bits,
                                     unsigned from) {
  LLVMValueRef none = integer(reader->ir.i32, 0), result = none;
  for (size_t i = 0; i < sizeof FENCES / sizeof *FENCES; i++)
    result = binary(&reader->ir, LLVMOr, result,
                    if_any(reader, bits, FENCES[i][from], FENCES[i][1 - from], none));
  return result;
}

static LLVMValueRef read_barrier(struct spirv_reader *reader) {
  const char *name = weir_format(&reader->pool, "%s_barrier", weir_spirv_next_group(reader));
  struct spirv_argument scope = next_scope(reader);
  LLVMValueRef flags = translate_fences(reader, spirv_next_uint(reader), 0);
  return spirv_call(reader, name, reader->ir.none, spirv_unsigned(reader, flags), scope);
}

static LLVMValueRef read_fence(struct spirv_reader *reader) {
  struct spirv_argument scope = next_scope(reader);
  LLVMValueRef semantics = spirv_next_uint(reader);
  struct spirv_argument flags = spirv_unsigned(reader, translate_fences(reader, semantics, 0));
  return spirv_call(reader, "atomic_work_item_fence", reader->ir.none, flags,
                    order_of(reader, semantics), scope);
}

static LLVMValueRef read_pointer_semantics(struct spirv_reader *reader) {
  LLVMValueRef pointer =
      spirv_in_space(reader, weir_spirv_next_pointer(reader)->value, WEIR_GENERIC_SPACE);
  return translate_fences(reader,
                          spirv_call(reader, "get_fence", reader->ir.i32,
                                     weir_spirv_pointer(reader, pointer, "K", "v")),
                          1);
}

/* The operands that every atomic instruction starts with. */
struct atomic {
  LLVMValueRef pointer;
  struct spirv_argument scope, order;
};

static struct atomic next_atomic(struct spirv_reader *reader) {
  struct atomic atomic = {.pointer = weir_spirv_next_pointer(reader)->value};
  if (space_of(atomic.pointer) != WEIR_GLOBAL_SPACE && space_of(atomic.pointer) != WEIR_LOCAL_SPACE)
    atomic.pointer = spirv_in_space(reader, atomic.pointer, WEIR_GENERIC_SPACE);
  atomic.scope = next_scope(reader);
  atomic.order = order_of(reader, spirv_next_uint(reader));
  return atomic;
}

static struct spirv_argument object_of(struct spirv_reader *reader, struct atomic atomic,
                                       const char *type) {
  return weir_spirv_pointer(reader, atomic.pointer, "V",
                            weir_format(&reader->pool, "U7_Atomic %s", type));
}

static LLVMValueRef update(struct spirv_reader *reader, struct atomic atomic, LLVMValueRef value) {
  struct spirv_argument operand = weir_spirv_number(reader, value, reader->at.rule->detail);
  return spirv_call(reader, reader->at.rule->name,
                    reader->at.type ? LLVMTypeOf(value) : reader->ir.none,
                    object_of(reader, atomic, operand.type), operand, atomic.order, atomic.scope);
}

static LLVMValueRef read_update(struct spirv_reader *reader) {
  struct atomic atomic = next_atomic(reader);
  return update(reader, atomic, weir_spirv_next_in(reader, SPIRV_NUMBER | SPIRV_SCALAR));
}

static LLVMValueRef read_step(struct spirv_reader *reader) {
  LLVMTypeRef type = weir_spirv_result_in(reader, SPIRV_INTEGER | SPIRV_SCALAR);
  return update(reader, next_atomic(reader), integer(type, 1));
}

static LLVMValueRef read_load(struct spirv_reader *reader) {
  LLVMTypeRef type = weir_spirv_result_in(reader, SPIRV_NUMBER | SPIRV_SCALAR);
  struct atomic atomic = next_atomic(reader);
  return spirv_call(reader, "atomic_load_explicit", type,
                    object_of(reader, atomic, weir_spirv_mangled(reader, type, true)), atomic.order,
                    atomic.scope);
}

static LLVMValueRef read_flag(struct spirv_reader *reader) {
  struct atomic atomic = next_atomic(reader);
  return spirv_call(reader, reader->at.rule->name,
                    reader->at.type ? reader->ir.i1 : reader->ir.none,
                    object_of(reader, atomic, "i"), atomic.order, atomic.scope);
}

/* The built-in leaves what it found in the place of what it expected. */
static LLVMValueRef read_compare_exchange(struct spirv_reader *reader) {
  struct weir_ir *ir = &reader->ir;
  LLVMTypeRef type = weir_spirv_result_in(reader, SPIRV_NUMBER | SPIRV_SCALAR);
  struct atomic atomic = next_atomic(reader);
  struct spirv_argument failure = order_of(reader, spirv_next_uint(reader));
  struct spirv_argument desired = spirv_signed(reader, weir_spirv_next_of(reader, type));
  LLVMValueRef found = weir_new_variable(ir, type, "");
  LLVMBuildStore(ir->builder, weir_spirv_next_of(reader, type), found);
  LLVMValueRef expected = space_of(atomic.pointer) == WEIR_GENERIC_SPACE
                              ? spirv_in_space(reader, found, WEIR_GENERIC_SPACE)
                              : found;
  spirv_call(reader, "atomic_compare_exchange_strong_explicit", ir->i1,
             object_of(reader, atomic, desired.type),
             weir_spirv_pointer(reader, expected, "", desired.type), desired, atomic.order, failure,
             atomic.scope);
  return LLVMBuildLoad2(ir->builder, type, found, "");
}

/* The detail is whether the operand has a sign. */
const struct spirv_rule weir_spirv_atomic_rules[] = {
    {SpvOpControlBarrier, read_barrier, 0, NULL},
    {SpvOpMemoryBarrier, read_fence, 0, NULL},
    {SpvOpGenericPtrMemSemantics, read_pointer_semantics, 0, NULL},
    {SpvOpAtomicLoad, read_load, 0, NULL},
    {SpvOpAtomicStore, read_update, true, "atomic_store_explicit"},
    {SpvOpAtomicExchange, read_update, true, "atomic_exchange_explicit"},
    {SpvOpAtomicCompareExchange, read_compare_exchange, 0, NULL},
    {SpvOpAtomicCompareExchangeWeak, read_compare_exchange, 0, NULL},
    {SpvOpAtomicIIncrement, read_step, true, "atomic_fetch_add_explicit"},
    {SpvOpAtomicIDecrement, read_step, true, "atomic_fetch_sub_explicit"},
    {SpvOpAtomicIAdd, read_update, true, "atomic_fetch_add_explicit"},
    {SpvOpAtomicISub, read_update, true, "atomic_fetch_sub_explicit"},
    {SpvOpAtomicSMin, read_update, true, "atomic_fetch_min_explicit"},
    {SpvOpAtomicUMin, read_update, false, "atomic_fetch_min_explicit"},
    {SpvOpAtomicSMax, read_update, true, "atomic_fetch_max_explicit"},
    {SpvOpAtomicUMax, read_update, false, "atomic_fetch_max_explicit"},
    {SpvOpAtomicAnd, read_update, true, "atomic_fetch_and_explicit"},
    {SpvOpAtomicOr, read_update, true, "atomic_fetch_or_explicit"},
    {SpvOpAtomicXor, read_update, true, "atomic_fetch_xor_explicit"},
    {SpvOpAtomicFAddEXT, read_update, true, "atomic_fetch_add_explicit"},
    {SpvOpAtomicFMinEXT, read_update, true, "atomic_fetch_min_explicit"},
    {SpvOpAtomicFMaxEXT, read_update, true, "atomic_fetch_max_explicit"},
    {SpvOpAtomicFlagTestAndSet, read_flag, 0, "atomic_flag_test_and_set_explicit"},
    {SpvOpAtomicFlagClear, read_flag, 0, "atomic_flag_clear_explicit"},
    {0},
};
