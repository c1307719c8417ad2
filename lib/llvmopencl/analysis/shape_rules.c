/* The shape of an instruction, given the shapes of its operands.
 *
 * Addition, multiplication, left shifts and truncation keep a value linear modulo a power of two.
 * Widening keeps it linear only in the old bits, since the narrow value may wrap round between two
 * lanes. Addresses inside a small object need no more than 32.
 *
 * No rule reads a poison flag: see poison.h. */
#include "llvmopencl/analysis/objects.h"
#include "llvmopencl/analysis/primitives.h"
#include "llvmopencl/analysis/shapes.h"
#include "llvmopencl/base/marks.h"

/* Beyond this stride, a whole group's span might not fit an int. */
enum {
  MAX_RAMP_STRIDE = 1 << 16
};

enum {
  MAX_ADDRESS_DEPTH = 8
};

static const struct weir_shape irregular = {.kind = WEIR_IRREGULAR};

static struct weir_shape linear(LLVMValueRef value, uint64_t stride, unsigned bits) {
  unsigned width = width_of(value);
  bits = bits < width ? bits : width;
  if (!width || width > 64 || (bits < width && bits < 32))
    return irregular;
  int64_t step = sign_extend(stride, bits);
  return (struct weir_shape){
      .kind = !step && bits == width ? WEIR_UNIFORM : WEIR_LINEAR, .stride = step, .bits = bits};
}

static unsigned least(unsigned first, unsigned second) {
  return first < second ? first : second;
}

static uint64_t shorter_step(uint64_t first, uint64_t second) {
  return first && (!second || first < second) ? first : second;
}

static struct weir_shape address_shape(struct weir_ir *ir, const struct weir_shapes *shapes,
                                       LLVMValueRef pointer) {
  struct weir_shape base = weir_shape_of(shapes, operand(pointer, 0));
  uint64_t stride = (uint64_t)base.stride;
  unsigned bits = base.bits;
  struct weir_offset offset = {0};
  weir_add_step(ir, pointer, &offset);
  foreach_item (term, offset.terms) {
    struct weir_shape index = weir_shape_of(shapes, term.index);
    stride += (uint64_t)index.stride * (uint64_t)term.scale;
    if (index.kind == WEIR_LINEAR)
      bits = least(bits, index.bits);
  }
  return linear(pointer, stride, bits);
}

static struct weir_shape with_constant(LLVMValueRef instruction, struct weir_shape left,
                                       uint64_t constant) {
  uint64_t stride = (uint64_t)left.stride;
  unsigned shift = (unsigned)(constant % 64);
  switch (LLVMGetInstructionOpcode(instruction)) {
  case LLVMMul:
    return linear(instruction, stride * constant, left.bits);
  case LLVMShl:
    return linear(instruction, stride << shift, left.bits + shift);
  case LLVMLShr:
  case LLVMAShr:
    if (shift >= left.bits || stride % (UINT64_C(1) << shift))
      return irregular;
    return linear(instruction, (uint64_t)(left.stride >> shift), left.bits - shift);
  case LLVMAnd: {
    /* The bits below the stride's lowest are the same in every lane, so any mask does there. */
    uint64_t kept = constant | ((stride & -stride) - 1);
    unsigned bits = ~kept ? (unsigned)__builtin_ctzll(~kept) : 64;
    return linear(instruction, stride, least(left.bits, bits));
  }
  case LLVMXor:
    return constant == UINT64_MAX ? linear(instruction, -stride, left.bits) : irregular;
  default:
    return irregular;
  }
}

static bool is_id(LLVMValueRef value) {
  return LLVMIsAArgument(value) &&
         (weir_parameter_index(value) < WEIR_ID_COUNT || weir_marked(value, WEIR_FIRST_ID_MARK));
}

bool weir_is_id_sum(LLVMValueRef value) {
  return has_opcode(value, LLVMAdd) && is_id(operand(value, 0)) && is_id(operand(value, 1)) &&
         !weir_marked(operand(value, 0), WEIR_FIRST_ID_MARK) !=
             !weir_marked(operand(value, 1), WEIR_FIRST_ID_MARK);
}

/* An id is below 2^31, so neither it nor the sum of two wraps round as an unsigned number. */
static bool is_unwrapped_id(LLVMValueRef widening) {
  LLVMValueRef value = operand(widening, 0);
  return is_id(value) || (has_opcode(widening, LLVMZExt) && weir_is_id_sum(value));
}

/* Every operand is uniform or linear, and one is linear. */
static struct weir_shape combine_linear(struct weir_ir *ir, const struct weir_shapes *shapes,
                                        LLVMValueRef instruction) {
  LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
  unsigned count = weir_operand_count(instruction);
  struct weir_shape first = weir_shape_of(shapes, operand(instruction, 0));
  struct weir_shape last = weir_shape_of(shapes, operand(instruction, count - 1));
  unsigned bits = least(first.bits, last.bits);
  int64_t constant = 0;
  switch (opcode) {
  case LLVMAdd:
    return linear(instruction, (uint64_t)first.stride + (uint64_t)last.stride, bits);
  case LLVMSub:
    return linear(instruction, (uint64_t)first.stride - (uint64_t)last.stride, bits);
  case LLVMZExt:
  case LLVMSExt:
    if (is_unwrapped_id(instruction))
      return linear(instruction, (uint64_t)first.stride, 64);
    return linear(instruction, (uint64_t)first.stride, bits);
  case LLVMTrunc:
  case LLVMPtrToInt:
  case LLVMIntToPtr:
  case LLVMAddrSpaceCast:
  case LLVMFreeze:
    return linear(instruction, (uint64_t)first.stride, bits);
  case LLVMGetElementPtr:
    return address_shape(ir, shapes, instruction);
  case LLVMSelect: {
    struct weir_shape middle = weir_shape_of(shapes, operand(instruction, 1));
    if (first.kind != WEIR_UNIFORM || middle.stride != last.stride)
      return irregular;
    return linear(instruction, (uint64_t)last.stride, least(middle.bits, last.bits));
  }
  default:
    if (count == 2 && weir_is_integer(operand(instruction, 1), &constant))
      return with_constant(instruction, first, (uint64_t)constant);
    return irregular;
  }
}

bool weir_is_ramp(const struct weir_shapes *shapes, LLVMValueRef value) {
  if (has_opcode(value, LLVMZExt) || has_opcode(value, LLVMSExt))
    value = operand(value, 0);
  struct weir_shape shape = weir_shape_of(shapes, value);
  return shape.kind == WEIR_LINEAR && shape.bits == width_of(value) && shape.bits >= 32 &&
         shape.stride >= -MAX_RAMP_STRIDE && shape.stride <= MAX_RAMP_STRIDE;
}

/* A ramp cut into steps of this length is level in most vectors. */
static bool is_long_step(const struct weir_shapes *shapes, int64_t stride, uint64_t length) {
  uint64_t span = (uint64_t)stride * shapes->bundle.lanes;
  return stride > 0 && length >= (is_power_of_two(length) ? span : 4 * span);
}

uint64_t weir_step_length(LLVMValueRef instruction) {
  int64_t constant = 0;
  if (!weir_is_integer(operand(instruction, 1), &constant))
    return weir_division_of(instruction) ? UINT64_MAX : 0;
  uint64_t bits = (uint64_t)constant;
  if (has_opcode(instruction, LLVMLShr) || has_opcode(instruction, LLVMAShr))
    return UINT64_C(1) << (bits % 64);
  if (has_opcode(instruction, LLVMAnd))
    return bits & 1 ? ~bits & (bits + 1) : bits & -bits;
  return weir_division_of(instruction) ? bits : 0;
}

static struct weir_shape staircase_shape(const struct weir_shapes *shapes, LLVMValueRef instruction,
                                         int64_t stride) {
  int64_t mask = 0;
  if (!is_long_step(shapes, stride, weir_step_length(instruction)))
    return irregular;
  bool keeps_ramp = has_opcode(instruction, LLVMAnd)
                        ? weir_is_integer(operand(instruction, 1), &mask) && mask & 1
                        : is_remainder(weir_division_of(instruction));
  struct weir_shape shape = linear(instruction, keeps_ramp ? (uint64_t)stride : 0, 64);
  shape.per_copy = shapes->bundle.copies > 1 && !shapes->bundle.copies_along_y;
  shape.step = weir_step_length(instruction) / (uint64_t)stride;
  return shape;
}

/* In a row that is a single bundle, a test of the local id against a constant, or for equality,
 * would always change inside it. */
static bool is_worth_versioning(const struct weir_shapes *shapes, LLVMValueRef ramp,
                                LLVMValueRef bound, LLVMIntPredicate predicate) {
  struct weir_bundle bundle = shapes->bundle;
  unsigned span = bundle.lanes * (bundle.copies_along_y ? 1 : bundle.copies);
  if (!bundle.row || bundle.row > span)
    return true;
  return predicate != LLVMIntEQ && predicate != LLVMIntNE &&
         !(LLVMIsAArgument(ramp) && LLVMIsConstant(bound));
}

/* A vector starts at a multiple of its length, so it never straddles a power of two that is at
 * least as long. That takes no assumption. */
static struct weir_shape aligned_steps(const struct weir_shapes *shapes, LLVMValueRef instruction) {
  bool cuts_x =
      shapes->bundle.lanes && weir_operand_count(instruction) == 2 &&
      operand(instruction, 0) == LLVMGetParam(shapes->flow->function, shapes->bundle.axis);
  return cuts_x && is_power_of_two(weir_step_length(instruction))
             ? staircase_shape(shapes, instruction, 1)
             : irregular;
}

/* The shape of an operation on a ramp and a uniform value, in a versioned bundle. */
static struct weir_shape assumed_shape(const struct weir_shapes *shapes, LLVMValueRef instruction) {
  if (weir_operand_count(instruction) != 2)
    return irregular;
  bool ramp_is_first = weir_is_ramp(shapes, operand(instruction, 0));
  LLVMValueRef ramp = operand(instruction, !ramp_is_first);
  LLVMValueRef bound = operand(instruction, ramp_is_first);
  if (!weir_is_ramp(shapes, ramp) || weir_shape_of(shapes, bound).kind != WEIR_UNIFORM)
    return irregular;
  int64_t stride = weir_shape_of(shapes, ramp).stride;
  LLVMIntPredicate predicate = LLVMIntEQ;
  /* On a short ramp that repeats, a test changes inside many vectors. */
  uint64_t step = weir_shape_of(shapes, ramp).step;
  if (step && step < 4ULL * shapes->bundle.lanes && !weir_step_length(instruction))
    return irregular;
  if (has_opcode(instruction, LLVMICmp))
    return is_worth_versioning(shapes, ramp, bound, LLVMGetICmpPredicate(instruction))
               ? linear(instruction, 0, 64)
               : irregular;
  /* A clamp is assumed to let the ramp through. */
  if (weir_is_min_or_max(instruction, &predicate))
    return linear(instruction, (uint64_t)stride, 64);
  struct weir_shape shape =
      ramp_is_first ? staircase_shape(shapes, instruction, stride) : irregular;
  /* Steps that bundles fit into a whole number of times are tested for all copies at once. */
  uint64_t span = (uint64_t)shapes->bundle.lanes * shapes->bundle.copies;
  shape.per_copy &= shape.step % span != 0;
  return shape;
}

bool weir_has_divergent_operand(const struct weir_shapes *shapes, LLVMValueRef instruction) {
  foreach_operand (i, instruction)
    if (weir_shape_of(shapes, operand(instruction, i)).kind != WEIR_UNIFORM)
      return true;
  return false;
}

bool weir_is_pure(LLVMValueRef instruction) {
  if (LLVMIsACallInst(instruction))
    return !weir_touches_memory(instruction) && !weir_called_body(instruction) &&
           !is_sub_group_operation(instruction);
  return !weir_touches_memory(instruction) && !LLVMIsAPHINode(instruction) &&
         !LLVMIsAAllocaInst(instruction) && !LLVMIsATerminatorInst(instruction);
}

static bool uses_value(LLVMValueRef user, LLVMValueRef value, unsigned depth) {
  if (user == value || !LLVMIsAInstruction(user) || !depth)
    return user == value || LLVMIsAInstruction(user);
  foreach_operand (i, user)
    if (uses_value(operand(user, i), value, depth - 1))
      return true;
  return false;
}

/* Whether a load is as good as a parameter: every work-item of a row makes it, from one address,
 * and nothing in the function changes what it reads. */
static bool reads_parameter(struct weir_ir *ir, const struct weir_shapes *shapes,
                            LLVMValueRef load) {
  LLVMValueRef function = shapes->flow->function;
  if (!shapes->bundle.lanes || !LLVMIsALoadInst(load) || LLVMGetVolatile(load) || !width_of(load) ||
      LLVMGetInstructionParent(load) != LLVMGetEntryBasicBlock(function) ||
      !weir_shape_of(shapes, weir_address(load)).from_parameters ||
      uses_value(weir_address(load), LLVMGetParam(function, shapes->bundle.axis),
                 MAX_ADDRESS_DEPTH))
    return false;
  foreach_item (write, shapes->flow->writes)
    if (weir_may_overwrite(ir, write, load))
      return false;
  return true;
}

/* In a kernel without races, work-items that load one address between the same barriers agree. */
static struct weir_shape impure_shape(struct weir_ir *ir, const struct weir_shapes *shapes,
                                      LLVMValueRef instruction) {
  struct weir_shape shape = {.kind = WEIR_VARYING, .bits = width_of(instruction), .per_copy = true};
  if (weir_is_plain_access(instruction) && !shapes->bundle.distrust_memory) {
    struct weir_shape address = weir_shape_of(shapes, weir_address(instruction));
    shape.kind = address.kind == WEIR_UNIFORM ? WEIR_UNIFORM : WEIR_VARYING;
    shape.per_copy = address.per_copy;
    shape.from_parameters = shape.kind == WEIR_UNIFORM && reads_parameter(ir, shapes, instruction);
  } else if (shapes->bundle.lanes && is_sub_group_operation(instruction)) {
    /* Here a vector is a sub-group. */
    if (calls(instruction, WEIR_BALLOT) ||
        weir_shape_of(shapes, operand(instruction, 1)).kind == WEIR_UNIFORM)
      shape.kind = WEIR_UNIFORM;
    shape.per_copy = shapes->bundle.copies > 1;
  }
  return shape;
}

struct weir_shape weir_derive_shape(struct weir_ir *ir, const struct weir_shapes *shapes,
                                    LLVMValueRef instruction, bool *assumed) {
  if (!weir_is_pure(instruction))
    return impure_shape(ir, shapes, instruction);
  *assumed = shapes->bundle.versioned && calls(instruction, WEIR_PRESENT);
  if (*assumed || calls(instruction, WEIR_ALL))
    return (struct weir_shape){.kind = WEIR_UNIFORM, .bits = 1};
  struct weir_shape shape = {.kind = WEIR_UNIFORM, .bits = width_of(instruction)};
  bool per_copy = false;
  bool from_parameters = true;
  uint64_t step = 0;
  foreach_operand (i, instruction) {
    struct weir_shape given = weir_shape_of(shapes, operand(instruction, i));
    shape.kind = given.kind > shape.kind ? given.kind : shape.kind;
    per_copy |= given.per_copy;
    from_parameters &= given.from_parameters;
    step = shorter_step(step, given.step);
  }
  if (shape.kind == WEIR_LINEAR) {
    shape = combine_linear(ir, shapes, instruction);
    if (shape.kind == WEIR_IRREGULAR)
      shape = aligned_steps(shapes, instruction);
    if (shape.kind == WEIR_IRREGULAR && from_parameters && shapes->bundle.versioned) {
      shape = assumed_shape(shapes, instruction);
      *assumed = shape.kind != WEIR_IRREGULAR;
    }
  }
  shape.per_copy |= per_copy;
  shape.from_parameters = from_parameters;
  shape.step = shorter_step(step, shape.step);
  return shape;
}
