/* What work-groups and sub-groups do together: reductions, scans, shuffles and copies.
 *
 * The built-ins take scalars of 32 bits or more, and halves. A vector goes component by component,
 * and a narrower integer or a Boolean is widened. */
#include "llvmopencl/spirv/reader.h"

enum {
  IS_SIGNED = 1,
  /* A narrow integer goes in the top bits, so that a minimum's or a maximum's identity suits it. */
  IS_ORDERED = 2,
  IS_NON_UNIFORM = 4,
  /* The bits are only moved. */
  IS_MOVED = 8,
};

const char *weir_spirv_next_group(struct spirv_reader *reader) {
  uint64_t scope = weir_spirv_next_constant(reader);
  spirv_require(reader, scope == SpvScopeWorkgroup || scope == SpvScopeSubgroup,
                "the scope is neither a work-group nor a sub-group");
  return scope == SpvScopeWorkgroup ? "work_group" : "sub_group";
}

void weir_spirv_next_sub_group(struct spirv_reader *reader) {
  spirv_require(reader, weir_spirv_next_constant(reader) == SpvScopeSubgroup,
                "the scope is not a sub-group");
}

struct collective {
  const char *name;
  int kind;
  /* The first `value_count` arguments go component by component, and have no type yet. */
  struct spirv_argument arguments[4];
  unsigned value_count, count;
};

static LLVMValueRef call_on_component(struct spirv_reader *reader, struct collective call,
                                      unsigned index) {
  struct weir_ir *ir = &reader->ir;
  LLVMTypeRef type = component_type(LLVMTypeOf(call.arguments[0].value));
  LLVMTypeRef plain = call.kind & IS_MOVED ? spirv_integers_like(reader, type) : type;
  unsigned bits = spirv_component_bits(reader, type);
  bool is_narrow = bits < 32 && !weir_spirv_is(plain, SPIRV_REAL);
  LLVMValueRef shift = integer(ir->i32, is_narrow && call.kind & IS_ORDERED ? 32 - bits : 0);
  for (unsigned i = 0; i < call.value_count; i++) {
    LLVMValueRef value = LLVMBuildBitCast(
        ir->builder, spirv_component(reader, call.arguments[i].value, index), plain, "");
    if (is_narrow)
      value = binary(ir, LLVMShl, resize(ir, value, ir->i32), shift);
    call.arguments[i] = weir_spirv_number(reader, value, call.kind & IS_SIGNED);
  }
  LLVMValueRef result =
      weir_spirv_call(reader, call.name, is_narrow ? ir->i32 : plain, call.arguments, call.count);
  if (is_narrow)
    result = resize(ir, binary(ir, LLVMLShr, result, shift), plain);
  return LLVMBuildBitCast(ir->builder, result, type, "");
}

static LLVMValueRef call_on_components(struct spirv_reader *reader, struct collective call) {
  LLVMValueRef result = call.arguments[0].value;
  for (unsigned i = 0; i < components_of(LLVMTypeOf(result)); i++)
    result = spirv_with_component(reader, result, i, call_on_component(reader, call, i));
  return result;
}

static struct collective next_values(struct spirv_reader *reader, const char *name, int kind,
                                     unsigned count) {
  struct collective call = {.name = name, .kind = kind, .value_count = count, .count = count};
  LLVMTypeRef type = weir_spirv_result_in(reader, SPIRV_BOOL | SPIRV_NUMBER);
  for (unsigned i = 0; i < count; i++)
    call.arguments[i].value = weir_spirv_next_of(reader, type);
  return call;
}

static LLVMValueRef read_fold(struct spirv_reader *reader) {
  static const char *const FOLDS[] = {"reduce", "scan_inclusive", "scan_exclusive", "reduce"};
  const struct spirv_rule *rule = reader->at.rule;
  const char *group = weir_spirv_next_group(reader);
  uint32_t fold = weir_spirv_next_word(reader);
  spirv_require(reader, fold <= SpvGroupOperationClusteredReduce, "the operation %u is unknown",
                fold);
  const char *form = fold == SpvGroupOperationClusteredReduce ? "clustered_"
                     : rule->detail & IS_NON_UNIFORM          ? "non_uniform_"
                                                              : "";
  struct collective call = next_values(
      reader, weir_format(&reader->pool, "%s_%s%s_%s", group, form, FOLDS[fold], rule->name),
      rule->detail, 1);
  if (fold == SpvGroupOperationClusteredReduce)
    call.arguments[call.count++] = spirv_unsigned(reader, spirv_next_uint(reader));
  return call_on_components(reader, call);
}

static LLVMValueRef read_broadcast(struct spirv_reader *reader) {
  const char *group = weir_spirv_next_group(reader);
  struct collective call =
      next_values(reader, weir_format(&reader->pool, "%s_broadcast", group), IS_MOVED, 1);
  LLVMValueRef id = weir_spirv_next_in(reader, SPIRV_INTEGER);
  spirv_require(reader, components_of(LLVMTypeOf(id)) <= 3, "the id has too many components");
  LLVMTypeRef type = *group == 'w' ? reader->ir.i64 : reader->ir.i32;
  for (unsigned i = 0; i < components_of(LLVMTypeOf(id)); i++)
    call.arguments[call.count++] =
        spirv_unsigned(reader, resize(&reader->ir, spirv_component(reader, id, i), type));
  return call_on_components(reader, call);
}

/* The detail is the number of values. */
static LLVMValueRef read_intel_shuffle(struct spirv_reader *reader) {
  struct collective call =
      next_values(reader, reader->at.rule->name, IS_MOVED, reader->at.rule->detail);
  if (reader->at.opcode != SpvOpGroupNonUniformBroadcastFirst)
    call.arguments[call.count++] = spirv_unsigned(reader, spirv_next_uint(reader));
  return call_on_components(reader, call);
}

static LLVMValueRef read_shuffle(struct spirv_reader *reader) {
  weir_spirv_next_sub_group(reader);
  return read_intel_shuffle(reader);
}

static LLVMValueRef read_rotation(struct spirv_reader *reader) {
  weir_spirv_next_sub_group(reader);
  struct collective call = next_values(reader, "sub_group_rotate", IS_MOVED, 1);
  call.arguments[call.count++] = spirv_signed(reader, spirv_next_uint(reader));
  if (spirv_has_more(reader)) {
    call.name = "sub_group_clustered_rotate";
    call.arguments[call.count++] = spirv_unsigned(reader, spirv_next_uint(reader));
  }
  return call_on_components(reader, call);
}

static LLVMValueRef read_block(struct spirv_reader *reader) {
  struct weir_ir *ir = &reader->ir;
  bool reads = reader->at.type;
  struct spirv_argument arguments[3] = {0};
  unsigned count = 1;
  if (reader->at.rule->detail) {
    arguments[0] = weir_spirv_next_image(reader);
    arguments[count++] = spirv_signed(reader, weir_spirv_next_in(reader, SPIRV_INTEGER));
  } else {
    arguments[0].value = weir_spirv_next_pointer(reader)->value;
  }
  if (!reads)
    arguments[count++] = spirv_unsigned(reader, weir_spirv_next_in(reader, SPIRV_INTEGER));
  LLVMTypeRef type =
      reads ? weir_spirv_result_in(reader, SPIRV_INTEGER) : LLVMTypeOf(arguments[count - 1].value);
  if (!arguments[0].type)
    arguments[0] = weir_spirv_pointer(reader, arguments[0].value, reads ? "K" : "",
                                      weir_spirv_mangled(reader, component_type(type), false));
  const char *name = weir_format(
      &reader->pool, "intel_sub_group_block_%s_%.2s%.0u", reads ? "read" : "write",
      weir_spirv_type_name(reader, type, false), is_vector(type) ? components_of(type) : 0);
  return weir_spirv_call(reader, name, reads ? type : ir->none, arguments, count);
}

static void next_work_group(struct spirv_reader *reader) {
  spirv_require(reader, weir_spirv_next_constant(reader) == SpvScopeWorkgroup,
                "the scope is not a work-group");
}

static LLVMValueRef read_copy(struct spirv_reader *reader) {
  LLVMTypeRef event = reader->at.type->llvm;
  spirv_require(reader, spirv_is_handle(event, "spirv.Event"), "the result is not an event");
  next_work_group(reader);
  const struct spirv_id *to = weir_spirv_next_pointer(reader),
                        *from = weir_spirv_next_pointer(reader);
  const char *type = weir_spirv_mangled(reader, weir_spirv_pointee(reader, to->type)->llvm, true);
  struct spirv_argument count = weir_spirv_next_size(reader), stride = weir_spirv_next_size(reader);
  return spirv_call(reader, "async_work_group_strided_copy", event,
                    weir_spirv_pointer(reader, to->value, "", type),
                    weir_spirv_pointer(reader, from->value, "K", type), count, stride,
                    {weir_spirv_next_of(reader, event), "9ocl_event"});
}

static LLVMValueRef read_wait(struct spirv_reader *reader) {
  next_work_group(reader);
  struct spirv_argument count = spirv_signed(reader, spirv_next_uint(reader));
  LLVMValueRef events =
      spirv_in_space(reader, weir_spirv_next_pointer(reader)->value, WEIR_GENERIC_SPACE);
  return spirv_call(reader, "wait_group_events", reader->ir.none, count,
                    weir_spirv_pointer(reader, events, "", "9ocl_event"));
}

#define FOLD(uniform, non_uniform, kind, name)                                                     \
  {SpvOpGroup##uniform, read_fold, kind, name}, {                                                  \
    SpvOpGroupNonUniform##non_uniform, read_fold, (kind) | IS_NON_UNIFORM, name                    \
  }

/* A Boolean is widened to a 0 or a 1, so the operations on bits serve as the logical ones. */
const struct spirv_rule weir_spirv_group_rules[] = {
    FOLD(IAdd, IAdd, 0, "add"),
    FOLD(FAdd, FAdd, 0, "add"),
    FOLD(IMulKHR, IMul, 0, "mul"),
    FOLD(FMulKHR, FMul, 0, "mul"),
    FOLD(UMin, UMin, IS_ORDERED, "min"),
    FOLD(SMin, SMin, IS_ORDERED | IS_SIGNED, "min"),
    FOLD(FMin, FMin, 0, "min"),
    FOLD(UMax, UMax, IS_ORDERED, "max"),
    FOLD(SMax, SMax, IS_ORDERED | IS_SIGNED, "max"),
    FOLD(FMax, FMax, 0, "max"),
    FOLD(BitwiseAndKHR, BitwiseAnd, 0, "and"),
    FOLD(BitwiseOrKHR, BitwiseOr, 0, "or"),
    FOLD(BitwiseXorKHR, BitwiseXor, 0, "xor"),
    FOLD(LogicalAndKHR, LogicalAnd, 0, "and"),
    FOLD(LogicalOrKHR, LogicalOr, 0, "or"),
    FOLD(LogicalXorKHR, LogicalXor, 0, "xor"),
    {SpvOpGroupBroadcast, read_broadcast, 0, NULL},
    {SpvOpGroupNonUniformBroadcast, read_shuffle, 1, "sub_group_non_uniform_broadcast"},
    {SpvOpGroupNonUniformBroadcastFirst, read_shuffle, 1, "sub_group_broadcast_first"},
    {SpvOpGroupNonUniformShuffle, read_shuffle, 1, "sub_group_shuffle"},
    {SpvOpGroupNonUniformShuffleXor, read_shuffle, 1, "sub_group_shuffle_xor"},
    {SpvOpGroupNonUniformShuffleUp, read_shuffle, 1, "sub_group_shuffle_up"},
    {SpvOpGroupNonUniformShuffleDown, read_shuffle, 1, "sub_group_shuffle_down"},
    {SpvOpGroupNonUniformRotateKHR, read_rotation, 0, NULL},
    {SpvOpSubgroupShuffleINTEL, read_intel_shuffle, 1, "sub_group_shuffle"},
    {SpvOpSubgroupShuffleXorINTEL, read_intel_shuffle, 1, "sub_group_shuffle_xor"},
    {SpvOpSubgroupShuffleUpINTEL, read_intel_shuffle, 2, "intel_sub_group_shuffle_up"},
    {SpvOpSubgroupShuffleDownINTEL, read_intel_shuffle, 2, "intel_sub_group_shuffle_down"},
    {SpvOpSubgroupBlockReadINTEL, read_block, false, NULL},
    {SpvOpSubgroupBlockWriteINTEL, read_block, false, NULL},
    {SpvOpSubgroupImageBlockReadINTEL, read_block, true, NULL},
    {SpvOpSubgroupImageBlockWriteINTEL, read_block, true, NULL},
    {SpvOpGroupAsyncCopy, read_copy, 0, NULL},
    {SpvOpGroupWaitEvents, read_wait, 0, NULL},
    {0},
};
