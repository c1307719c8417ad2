#include "llvmopencl/analysis/legality.h"

#include "llvmopencl/analysis/primitives.h"
#include "llvmopencl/base/marks.h"

static bool is_scalar(LLVMTypeRef type) {
  LLVMTypeKind kind = LLVMGetTypeKind(type);
  return kind != LLVMStructTypeKind && kind != LLVMArrayTypeKind && kind != LLVMVectorTypeKind &&
         kind != LLVMTargetExtTypeKind && kind != LLVMMetadataTypeKind;
}

/* Such structs come from intrinsics and cmpxchg, on their way to an extractvalue. */
static bool is_struct_of_scalars(LLVMTypeRef type) {
  if (LLVMGetTypeKind(type) != LLVMStructTypeKind || !LLVMIsLiteralStruct(type))
    return false;
  for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++)
    if (!is_scalar(LLVMStructGetTypeAtIndex(type, i)))
      return false;
  return LLVMCountStructElementTypes(type);
}

static bool is_vector_of_numbers(LLVMTypeRef type) {
  return is_vector(type) && LLVMGetTypeKind(LLVMGetElementType(type)) != LLVMPointerTypeKind;
}

static bool takes_vectors(LLVMValueRef instruction) {
  int64_t index = 0;
  unsigned intrinsic = weir_called_intrinsic(instruction);
  if (LLVMIsAExtractElementInst(instruction) || LLVMIsAInsertElementInst(instruction))
    return weir_is_integer(operand(instruction, weir_operand_count(instruction) - 1), &index) &&
           index >= 0 && index < components_of(LLVMTypeOf(operand(instruction, 0)));
  if (LLVMIsACallInst(instruction))
    return weir_intrinsic_is_elementwise(intrinsic);
  if (!weir_is_plain_access(instruction))
    return !weir_touches_memory(instruction);
  LLVMTypeRef type = component_type(weir_accessed_type(instruction));
  if (LLVMGetTypeKind(type) != LLVMIntegerTypeKind)
    return true;
  unsigned width = LLVMGetIntTypeWidth(type);
  return is_power_of_two(width) && width >= 8 && width <= 64;
}

static bool has_wide_form(LLVMValueRef instruction, LLVMValueRef value) {
  LLVMTypeRef type = LLVMTypeOf(value);
  if (is_vector_of_numbers(type))
    return true;
  if (!is_struct_of_scalars(type))
    return is_scalar(type);
  bool makes_it =
      value == instruction && ((LLVMIsACallInst(instruction) && !weir_called_body(instruction)) ||
                               LLVMIsAAtomicCmpXchgInst(instruction));
  return makes_it || LLVMIsAExtractValueInst(instruction);
}

bool weir_is_serial_on_vectors(LLVMValueRef instruction) {
  bool has_vectors = kind_of(instruction) == LLVMVectorTypeKind;
  foreach_operand (i, instruction)
    has_vectors |= kind_of(operand(instruction, i)) == LLVMVectorTypeKind;
  return has_vectors && !weir_called_body(instruction) && !takes_vectors(instruction);
}

bool weir_has_clones(LLVMValueRef function) {
  return !weir_marked(function, WEIR_RECURSIVE_MARK) && !weir_obstacle_to_widening(function);
}

LLVMValueRef weir_obstacle_to_widening(LLVMValueRef function) {
  foreach_block (block, function) {
    foreach_instruction (instruction, block) {
      if (!has_wide_form(instruction, instruction))
        return instruction;
      foreach_operand (i, instruction)
        if (!has_wide_form(instruction, operand(instruction, i)))
          return instruction;
    }
  }
  return NULL;
}

/* Whether an access could be an attempt to take a lock, or a look at one. */
static bool tries_lock(LLVMValueRef access) {
  bool is_compared = LLVMIsAICmpInst(LLVMGetUser(LLVMGetFirstUse(access)));
  if (LLVMIsALoadInst(access))
    return is_compared;
  if (LLVMIsAAtomicRMWInst(access) && LLVMGetAtomicRMWBinOp(access) == LLVMAtomicRMWBinOpXchg &&
      is_compared)
    return true;
  bool counts = LLVMIsAAtomicRMWInst(access) && !LLVMIsNull(operand(access, 1)) &&
                (LLVMGetAtomicRMWBinOp(access) == LLVMAtomicRMWBinOpAdd ||
                 LLVMGetAtomicRMWBinOp(access) == LLVMAtomicRMWBinOpSub);
  return LLVMIsConstant(operand(access, 1)) && !counts;
}

static bool is_exit_test(const struct weir_flow *flow, const struct weir_loop *loop,
                         LLVMValueRef user) {
  const struct weir_node *node = node_of(flow, user);
  return LLVMIsABranchInst(user) &&
         (!loop_holds(loop, node->successors[0]) || !loop_holds(loop, node->successors[1]));
}

/* A compare-and-swap of a value that each trip reads afresh fails only if another has succeeded. */
static bool is_lock_free_swap(const struct weir_flow *flow, const struct weir_loop *loop,
                              LLVMValueRef access) {
  LLVMValueRef expected = LLVMIsAAtomicCmpXchgInst(access) ? operand(access, 1) : NULL;
  return expected && is_defined_in(flow, loop, expected);
}

static void add_flags(struct weir_ir *ir, const struct weir_flow *flow,
                      const struct weir_loop *loop, weir_values *reached) {
  foreach_block_in (node, flow, loop)
    foreach_phi (phi, node->block)
      if (!is_header(node) && (LLVMIsAConstantInt(operand(phi, 0)) ||
                               LLVMIsAConstantInt(operand(phi, weir_operand_count(phi) - 1))))
        weir_push(ir->pool, *reached, phi);
}

/* Whether the loop goes on until an access gives some result, by way of a flag perhaps. A ticket
 * that is compared for order, as in a queue of work, waits for no one. */
static bool decides_exit(struct weir_ir *ir, const struct weir_flow *flow, LLVMValueRef access) {
  const struct weir_loop *loop = node_of(flow, access)->loop;
  bool counts = LLVMIsAAtomicRMWInst(access) && !LLVMIsNull(operand(access, 1));
  weir_values reached = {0};
  struct weir_map seen = {0};
  weir_push(ir->pool, reached, access);
  foreach_item (value, reached)
    if (weir_insert(ir->pool, &seen, value))
      foreach_value (user, weir_users(ir, value)) {
        if (!loop_holds(loop, node_of(flow, user)) ||
            (counts && LLVMIsAICmpInst(user) && LLVMGetICmpPredicate(user) > LLVMIntNE))
          continue;
        if (is_lock_free_swap(flow, loop, user))
          return false;
        if (LLVMIsABranchInst(user) && weir_insert(ir->pool, &seen, (void *)loop))
          add_flags(ir, flow, loop, &reached);
        if (!weir_touches_memory(user))
          weir_push(ir->pool, reached, user);
      }
  foreach_item (value, reached)
    if (is_exit_test(flow, loop, value))
      return !is_lock_free_swap(flow, loop, access);
  return false;
}

bool weir_holds_cut(const struct weir_flow *flow, const struct weir_loop *loop) {
  foreach_block_in (node, flow, loop)
    foreach_instruction (instruction, node->block)
      if (primitive_row(instruction)->cut)
        return true;
  return false;
}

struct weir_spin weir_find_spin(struct weir_ir *ir, const struct weir_flow *flow) {
  struct weir_spin spin = {0};
  foreach_item (node, flow->nodes) {
    if (!node->block || !node->loop)
      continue;
    foreach_instruction (access, node->block) {
      if (!weir_address(access) || weir_is_plain_access(access) || !LLVMGetFirstUse(access))
        continue;
      if (!spin.poll && !weir_holds_cut(flow, node->loop))
        spin.poll = access;
      if (!spin.lock && (tries_lock(access) ||
                         (!weir_holds_cut(flow, node->loop) && decides_exit(ir, flow, access))))
        spin.lock = access;
    }
  }
  return spin;
}
