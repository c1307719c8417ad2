/* How undefined bits pass through instructions. What only moves or masks bits is exact, so that a
 * word may be filled piece by piece. Anything else spoils each component that it computes from an
 * undefined one.
 *
 * The rules follow Stepanov and Serebryany, "MemorySanitizer: fast detector of uninitialized memory
 * use in C++" (2015). */
#include "llvmopencl/check/masks.h"

LLVMTypeRef weir_mask_type(struct weir_ir *ir, LLVMTypeRef type) {
  if (is_vector(type))
    return LLVMVectorType(weir_mask_type(ir, component_type(type)), components_of(type));
  if (LLVMGetTypeKind(type) == LLVMArrayTypeKind)
    return LLVMArrayType2(weir_mask_type(ir, LLVMGetElementType(type)), LLVMGetArrayLength2(type));
  if (LLVMGetTypeKind(type) != LLVMStructTypeKind)
    return LLVMTypeIsSized(type)
               ? LLVMIntTypeInContext(ir->context, (unsigned)LLVMSizeOfTypeInBits(ir->layout, type))
               : ir->i8;
  unsigned count = LLVMCountStructElementTypes(type);
  LLVMTypeRef *members = weir_new(ir->pool, LLVMTypeRef, count);
  for (unsigned i = 0; i < count; i++)
    members[i] = weir_mask_type(ir, LLVMStructGetTypeAtIndex(type, i));
  return LLVMStructTypeInContext(ir->context, members, count, LLVMIsPackedStruct(type));
}

struct weir_shadow weir_shadow_of(struct weir_ir *ir, const struct weir_map *shadows,
                                  LLVMValueRef value) {
  const struct weir_shadow *known = weir_get(shadows, value);
  return known ? *known
               : (struct weir_shadow){LLVMConstNull(weir_mask_type(ir, LLVMTypeOf(value))),
                                      integer(ir->i32, WEIR_DEFINED)};
}

static LLVMValueRef all_ones(struct weir_ir *ir, LLVMTypeRef type) {
  if (!is_aggregate(type))
    return LLVMConstAllOnes(type);
  bool is_struct = LLVMGetTypeKind(type) == LLVMStructTypeKind;
  unsigned count =
      is_struct ? LLVMCountStructElementTypes(type) : (unsigned)LLVMGetArrayLength2(type);
  LLVMValueRef *parts = weir_new(ir->pool, LLVMValueRef, count);
  for (unsigned i = 0; i < count; i++)
    parts[i] =
        all_ones(ir, is_struct ? LLVMStructGetTypeAtIndex(type, i) : LLVMGetElementType(type));
  return is_struct ? LLVMConstStructInContext(ir->context, parts, count, LLVMIsPackedStruct(type))
                   : LLVMConstArray2(LLVMGetElementType(type), parts, count);
}

static LLVMValueRef is_set(struct weir_ir *ir, LLVMValueRef bits) {
  return compare(ir, LLVMIntNE, bits, LLVMConstNull(LLVMTypeOf(bits)));
}

static LLVMValueRef either(struct weir_ir *ir, LLVMValueRef first, LLVMValueRef second) {
  if (LLVMIsNull(first) || LLVMIsNull(second))
    return LLVMIsNull(first) ? second : first;
  return binary(ir, LLVMOr, first, second);
}

static LLVMValueRef both(struct weir_ir *ir, LLVMValueRef first, LLVMValueRef second) {
  if (LLVMIsNull(first) || LLVMIsNull(second))
    return LLVMIsNull(first) ? first : second;
  return binary(ir, LLVMAnd, first, second);
}

/* A mask must never be poison, as a value that nothing uses may be. */
static LLVMValueRef frozen(struct weir_ir *ir, LLVMValueRef value) {
  return LLVMIsAConstantInt(value) || LLVMIsNull(value) ? value
                                                        : LLVMBuildFreeze(ir->builder, value, "");
}

struct weir_shadow weir_whole_shadow(struct weir_ir *ir, LLVMTypeRef type, LLVMValueRef origin) {
  type = weir_mask_type(ir, type);
  return (struct weir_shadow){
      choose(ir, is_set(ir, origin), all_ones(ir, type), LLVMConstNull(type)), origin};
}

static LLVMValueRef origin_if_set(struct weir_ir *ir, LLVMValueRef bits, LLVMValueRef origin) {
  return choose(ir, is_set(ir, bits), origin, integer(ir->i32, WEIR_DEFINED));
}

LLVMValueRef weir_exact_origin(struct weir_ir *ir, struct weir_shadow shadow) {
  LLVMTypeRef type = LLVMTypeOf(shadow.mask);
  if (!is_vector(type) || LLVMIsNull(shadow.origin))
    return shadow.origin;
  LLVMValueRef bits = LLVMConstNull(component_type(type));
  for (unsigned i = 0; i < components_of(type); i++)
    bits = either(ir, bits,
                  LLVMBuildExtractElement(ir->builder, shadow.mask, integer(ir->i32, i), ""));
  return origin_if_set(ir, bits, shadow.origin);
}

LLVMValueRef weir_join_origins(struct weir_ir *ir, LLVMValueRef first, LLVMValueRef second) {
  if (LLVMIsNull(first) || LLVMIsNull(second) || first == second)
    return LLVMIsNull(first) ? second : first;
  return weir_call_intrinsic(ir, "llvm.umax", ir->i32, (LLVMValueRef[]){first, second}, 2);
}

struct rule {
  struct weir_ir *ir;
  const struct weir_map *shadows;
  LLVMValueRef instruction;
  LLVMTypeRef type; /* of the result's mask */
};

static struct weir_shadow given(const struct rule *rule, unsigned index) {
  return weir_shadow_of(rule->ir, rule->shadows, operand(rule->instruction, index));
}

static LLVMValueRef all_origins(const struct rule *rule) {
  LLVMValueRef origin = integer(rule->ir->i32, WEIR_DEFINED);
  foreach_operand (i, rule->instruction)
    origin = weir_join_origins(rule->ir, origin, given(rule, i).origin);
  return origin;
}

/* For a rule that may drop undefined bits. */
static struct weir_shadow narrowed(const struct rule *rule, LLVMValueRef mask) {
  LLVMValueRef origin = all_origins(rule);
  bool is_scalar = !is_vector(rule->type) && !is_aggregate(rule->type);
  return (struct weir_shadow){mask, is_scalar ? origin_if_set(rule->ir, mask, origin) : origin};
}

/* All ones in each component that this operand spoils. */
static LLVMValueRef spoilt_by(const struct rule *rule, unsigned index) {
  struct weir_ir *ir = rule->ir;
  struct weir_shadow shadow = given(rule, index);
  if (is_vector(rule->type) && components_of(LLVMTypeOf(shadow.mask)) == components_of(rule->type))
    return resize_signed(ir, is_set(ir, shadow.mask), rule->type);
  return weir_whole_shadow(ir, rule->type, weir_exact_origin(ir, shadow)).mask;
}

static struct weir_shadow spoil(const struct rule *rule) {
  struct weir_ir *ir = rule->ir;
  if (is_vector(rule->type)) {
    LLVMValueRef mask = LLVMConstNull(rule->type);
    foreach_operand (i, rule->instruction)
      mask = either(ir, mask, spoilt_by(rule, i));
    return narrowed(rule, mask);
  }
  LLVMValueRef origin = integer(ir->i32, WEIR_DEFINED);
  foreach_operand (i, rule->instruction)
    origin = weir_join_origins(ir, origin, weir_exact_origin(ir, given(rule, i)));
  return weir_whole_shadow(ir, rule->type, origin);
}

/* A defined 0 decides an `and`, and a defined 1 an `or`. */
static struct weir_shadow mask_bits(const struct rule *rule) {
  struct weir_ir *ir = rule->ir;
  LLVMValueRef mask = both(ir, given(rule, 0).mask, given(rule, 1).mask);
  for (unsigned i = 0; i < 2; i++) {
    LLVMValueRef other = frozen(ir, operand(rule->instruction, 1 - i));
    if (has_opcode(rule->instruction, LLVMOr))
      other = LLVMBuildNot(ir->builder, other, "");
    mask = either(ir, mask, both(ir, given(rule, i).mask, other));
  }
  return narrowed(rule, mask);
}

static struct weir_shadow shift(const struct rule *rule) {
  struct weir_ir *ir = rule->ir;
  LLVMValueRef moved = given(rule, 0).mask;
  if (!LLVMIsNull(moved))
    moved = frozen(ir, binary(ir, LLVMGetInstructionOpcode(rule->instruction), moved,
                              operand(rule->instruction, 1)));
  return narrowed(rule, either(ir, moved, spoilt_by(rule, 1)));
}

static struct weir_shadow select_one(const struct rule *rule) {
  struct weir_ir *ir = rule->ir;
  LLVMValueRef condition = frozen(ir, operand(rule->instruction, 0));
  struct weir_shadow test = given(rule, 0);
  LLVMValueRef mask = choose(ir, condition, given(rule, 1).mask, given(rule, 2).mask);
  mask = LLVMIsNull(test.mask) ? mask : choose(ir, test.mask, all_ones(ir, rule->type), mask);
  if (is_vector(LLVMTypeOf(condition)))
    return narrowed(rule, mask);
  LLVMValueRef origin = choose(ir, condition, given(rule, 1).origin, given(rule, 2).origin);
  return (struct weir_shadow){mask, weir_join_origins(ir, test.origin, origin)};
}

/* A component that the shuffle leaves open counts as defined. */
static struct weir_shadow shuffle(const struct rule *rule) {
  struct weir_ir *ir = rule->ir;
  unsigned count = components_of(rule->type);
  LLVMValueRef *indices = weir_new(ir->pool, LLVMValueRef, count);
  LLVMValueRef *kept = weir_new(ir->pool, LLVMValueRef, count);
  for (unsigned i = 0; i < count; i++) {
    int from = LLVMGetMaskValue(rule->instruction, i);
    indices[i] = integer(ir->i32, from < 0 ? 0 : from);
    kept[i] = integer(component_type(rule->type), from < 0 ? 0 : -1);
  }
  LLVMValueRef mask = LLVMBuildShuffleVector(ir->builder, given(rule, 0).mask, given(rule, 1).mask,
                                             LLVMConstVector(indices, count), "");
  return narrowed(rule, both(ir, mask, LLVMConstVector(kept, count)));
}

/* The same instruction over the masks of its first `count` operands. A last one is an index. */
static struct weir_shadow move_parts(const struct rule *rule, unsigned count) {
  struct weir_ir *ir = rule->ir;
  LLVMValueRef operands[3] = {0};
  foreach_operand (i, rule->instruction)
    operands[i] = i < count ? given(rule, i).mask : operand(rule->instruction, i);
  LLVMValueRef mask = weir_clone_with(ir, rule->instruction, operands);
  weir_set_type(mask, rule->type);
  int64_t index = 0;
  if (operands[count] && !(weir_is_integer(operands[count], &index) &&
                           (uint64_t)index < components_of(LLVMTypeOf(operands[0]))))
    mask = either(ir, frozen(ir, mask), spoilt_by(rule, count));
  return narrowed(rule, mask);
}

struct weir_shadow weir_derive_shadow(struct weir_ir *ir, const struct weir_map *shadows,
                                      LLVMValueRef instruction) {
  const struct rule *rule =
      &(struct rule){ir, shadows, instruction, weir_mask_type(ir, LLVMTypeOf(instruction))};
  switch (LLVMGetInstructionOpcode(instruction)) {
  case LLVMAdd:
  case LLVMSub:
  case LLVMXor:
    return (struct weir_shadow){either(ir, given(rule, 0).mask, given(rule, 1).mask),
                                all_origins(rule)};
  case LLVMAnd:
  case LLVMOr:
    return mask_bits(rule);
  case LLVMShl:
  case LLVMLShr:
  case LLVMAShr:
    return shift(rule);
  case LLVMFreeze:
  case LLVMAddrSpaceCast:
    return given(rule, 0);
  case LLVMZExt:
    return (struct weir_shadow){resize(ir, given(rule, 0).mask, rule->type), all_origins(rule)};
  case LLVMSExt:
    return (struct weir_shadow){resize_signed(ir, given(rule, 0).mask, rule->type),
                                all_origins(rule)};
  case LLVMTrunc:
  case LLVMPtrToInt:
  case LLVMIntToPtr:
    return narrowed(rule, resize(ir, given(rule, 0).mask, rule->type));
  case LLVMBitCast:
    return narrowed(rule, LLVMBuildBitCast(ir->builder, given(rule, 0).mask, rule->type, ""));
  case LLVMSelect:
    return select_one(rule);
  case LLVMShuffleVector:
    return shuffle(rule);
  case LLVMExtractElement:
  case LLVMExtractValue:
    return move_parts(rule, 1);
  case LLVMInsertElement:
  case LLVMInsertValue:
    return move_parts(rule, 2);
  default:
    return spoil(rule);
  }
}
