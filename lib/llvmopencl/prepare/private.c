/* Gives every private variable that is still in memory its room for each work-item.
 *
 * A variable that is only loaded and stored is interleaved in units of its widest access, so that
 * lanes which use the same index make one contiguous access:
 *
 *   a[i]   =>   private_memory + (offset + i * unit) * capacity + item * unit
 *
 * Any other has its bytes together, as a pointer that escapes needs them. Offsets have 32 bits,
 * which the limit on a group's private memory allows. */
#include "llvmopencl/analysis/objects.h"
#include "llvmopencl/prepare/prepare.h"

/* The most that a debugger can see of a work-item's variables. */
enum {
  MAX_SHOWN_BYTES = 1 << 16
};

/* Lists the accesses through a pointer, and returns whether they are all that it is used for. */
static bool find_accesses(struct weir_ir *ir, LLVMValueRef pointer, weir_values *accesses) {
  bool contained = true;
  foreach_value (user, weir_users(ir, pointer)) {
    if (weir_pointer_before(user) == pointer)
      contained &= find_accesses(ir, user, accesses);
    else if (has_opcode(user, LLVMLoad) ||
             (has_opcode(user, LLVMStore) && operand(user, 0) != pointer))
      weir_push(ir->pool, *accesses, user);
    else
      contained = false;
  }
  return contained;
}

/* The size of the widest access, or 0 if one might straddle two units of that size. */
static uint64_t interleaving_unit(struct weir_ir *ir, weir_values accesses) {
  uint64_t widest = 1;
  foreach_item (access, accesses) {
    uint64_t size = size_of(ir, weir_accessed_type(access));
    if (!is_power_of_two(size) || LLVMGetAlignment(access) < size)
      return 0;
    widest = size > widest ? size : widest;
  }
  return widest;
}

static LLVMValueRef private_address(struct weir_unit *unit, LLVMValueRef row, LLVMValueRef within) {
  struct weir_ir *ir = unit->ir;
  LLVMValueRef start = LLVMBuildNSWMul(ir->builder, row, parameter(unit, WEIR_CAPACITY), "");
  LLVMValueRef offset = LLVMBuildNSWAdd(ir->builder, start, within, "");
  return advance(ir, parameter(unit, WEIR_PRIVATE_MEMORY), resize_signed(ir, offset, ir->i64));
}

static void interleave(struct weir_unit *unit, LLVMValueRef access, uint64_t start,
                       int64_t unit_bytes) {
  struct weir_ir *ir = unit->ir;
  int64_t size = (int64_t)size_of(ir, weir_accessed_type(access));
  struct weir_offset offset = weir_offset_of(ir, weir_address(access));
  offset.constant += (int64_t)start;
  /* Made inside a loop, it would leave the loop through a phi, and lose its shape. */
  build_before(ir, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(unit->kernel)));
  LLVMValueRef within = weir_scale(ir, parameter(unit, WEIR_ITEM), unit_bytes);
  build_before(ir, access);
  LLVMValueRef row = weir_build_offset(ir, offset, ir->i32);
  if (size < unit_bytes) {
    within =
        binary(ir, LLVMAdd, within, binary(ir, LLVMAnd, row, integer(ir->i32, unit_bytes - 1)));
    row = binary(ir, LLVMAnd, row, integer(ir->i32, -unit_bytes));
  }
  LLVMSetOperand(access, has_opcode(access, LLVMStore), private_address(unit, row, within));
  LLVMSetAlignment(access, (unsigned)size);
}

static void erase_with_users(struct weir_ir *ir, LLVMValueRef pointer) {
  foreach_value (user, weir_users(ir, pointer))
    erase_with_users(ir, user);
  LLVMInstructionEraseFromParent(pointer);
}

static void place_variable(struct weir_unit *unit, LLVMValueRef variable, uint64_t bytes) {
  struct weir_ir *ir = unit->ir;
  weir_values accesses = {0};
  bool contained = find_accesses(ir, variable, &accesses);
  const char *name = weir_format(ir->pool, "private %s #%llu", weir_name(variable),
                                 (unsigned long long)unit->private_bytes);
  foreach_item (access, accesses)
    weir_tag_access(ir, access, "private", name);
  uint64_t unit_bytes =
      contained && unit->method == WEIR_METHOD_SIMD ? interleaving_unit(ir, accesses) : 0;
  if (unit_bytes) {
    uint64_t start = reserve_private(unit, round_up(bytes, unit_bytes), unit_bytes);
    foreach_item (access, accesses)
      interleave(unit, access, start, (int64_t)unit_bytes);
    erase_with_users(ir, variable);
    return;
  }
  bytes = round_up(bytes, LLVMGetAlignment(variable));
  uint64_t start = reserve_private(unit, bytes, LLVMGetAlignment(variable));
  build_before(ir, variable);
  LLVMValueRef within = weir_scale(ir, parameter(unit, WEIR_ITEM), (int64_t)bytes);
  LLVMValueRef address = private_address(unit, integer(ir->i32, (int64_t)start), within);
  weir_set_name(address, weir_name(variable));
  weir_replace(variable, address);
}

void weir_place_private(struct weir_unit *unit) {
  struct weir_ir *ir = unit->ir;
  /* regions/variables.c keeps some on the stack, unless the kernel asks where private memory is. */
  bool shows = unit->keep_variables && !LLVMGetFirstUse(parameter(unit, WEIR_PRIVATE_MEMORY));
  uint64_t stack_left = shows ? MAX_SHOWN_BYTES : 0;
  weir_values variables = {0};
  foreach_value (instruction, weir_instructions(ir, unit->kernel)) {
    if (!LLVMIsAAllocaInst(instruction))
      continue;
    uint64_t bytes = size_of(ir, LLVMGetAllocatedType(instruction));
    if (bytes < stack_left && operand(instruction, 0) == integer(ir->i32, 1))
      stack_left -= bytes;
    else
      weir_push(ir->pool, variables, instruction);
  }
  foreach_item (variable, variables) {
    int64_t count = 0;
    if (!weir_is_integer(operand(variable, 0), &count)) {
      weir_fail(unit, "the size of the private variable '%s' is not a constant",
                weir_name(variable));
      return;
    }
    place_variable(unit, variable, size_of(ir, LLVMGetAllocatedType(variable)) * (uint64_t)count);
  }
  if (variables.count && !unit->keep_variables)
    weir_optimise(unit, unit->kernel, "early-cse");
}
