/* Gives every private variable that is still in memory its room for each work-item.
 *
 * A variable that is only loaded and stored is interleaved in units of its widest access, so that
 * lanes which use the same index make one contiguous access:
 *
 *   a[i]   =>   private_memory + (offset + i * unit) * capacity + item * unit
 *
 * Such a variable may be passed to a function that stays a call, which gets its `offset` in place
 * of a pointer. Any other has its bytes together, as a pointer that escapes needs them. Offsets
 * have 32 bits, which the limit on a group's private memory allows. */
#include "llvmopencl/analysis/objects.h"
#include "llvmopencl/prepare/prepare.h"

/* The most of a work-item's variables that stays on the stack for a debugger. */
enum {
  MAX_SHOWN_BYTES = 1 << 16
};

/* Variables, and the parameters that they are passed to, with all that is done through them. */
struct web {
  weir_values members;
  struct weir_map seen;
  weir_values accesses;
  weir_values calls;
  bool escapes;
};

static bool is_recursive(LLVMValueRef function) {
  return weir_marked(function, WEIR_RECURSIVE_MARK);
}

static void join_web(struct weir_ir *ir, struct web *web, LLVMValueRef base) {
  LLVMValueRef function = LLVMIsAArgument(base) ? LLVMGetParamParent(base) : NULL;
  bool is_variable = LLVMIsAAllocaInst(base) && !is_recursive(function_of(base)) &&
                     operand(base, 0) == integer(LLVMTypeOf(operand(base, 0)), 1);
  bool is_passed = function && LLVMGetLinkage(function) == LLVMInternalLinkage &&
                   !is_recursive(function) && weir_parameter_index(base) >= WEIR_ARGUMENTS;
  if (!is_variable && !is_passed)
    web->escapes = true;
  else if (weir_insert(ir->pool, &web->seen, base))
    weir_push(ir->pool, web->members, base);
}

static void follow_uses(struct weir_ir *ir, struct web *web, LLVMValueRef pointer) {
  foreach_value (user, weir_users(ir, pointer)) {
    if (weir_pointer_before(user) == pointer) {
      follow_uses(ir, web, user);
    } else if (has_opcode(user, LLVMLoad) ||
               (has_opcode(user, LLVMStore) && operand(user, 0) != pointer)) {
      weir_push(ir->pool, web->accesses, user);
    } else if (weir_called_body(user)) {
      weir_push(ir->pool, web->calls, user);
      foreach_operand (i, user)
        if (operand(user, i) == pointer)
          join_web(ir, web, LLVMGetParam(weir_called_body(user), i));
    } else {
      web->escapes = true;
    }
  }
}

static struct web web_of(struct weir_ir *ir, LLVMValueRef variable) {
  struct web web = {0};
  join_web(ir, &web, variable);
  for (unsigned i = 0; i < web.members.count && !web.escapes; i++) {
    LLVMValueRef member = web.members.at[i];
    follow_uses(ir, &web, member);
    if (LLVMIsAArgument(member))
      foreach_value (call, weir_users(ir, LLVMGetParamParent(member)))
        join_web(ir, &web, weir_base_of(operand(call, weir_parameter_index(member))));
  }
  return web;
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
  LLVMValueRef start = LLVMBuildNSWMul(ir->builder, row, own_parameter(ir, WEIR_CAPACITY), "");
  LLVMValueRef offset = LLVMBuildNSWAdd(ir->builder, start, within, "");
  return advance(ir, own_parameter(ir, WEIR_PRIVATE_MEMORY), resize_signed(ir, offset, ir->i64));
}

/* From the start of a work-item's private memory, were that not interleaved. `starts` maps the
 * web's variables to theirs. */
static LLVMValueRef logical_offset(struct weir_ir *ir, const struct weir_map *starts,
                                   LLVMValueRef pointer) {
  LLVMValueRef base = weir_base_of(pointer);
  struct weir_offset offset = weir_offset_of(ir, pointer);
  if (LLVMIsAArgument(base))
    weir_push(ir->pool, offset.terms,
              ((struct weir_term){LLVMBuildPtrToInt(ir->builder, base, ir->i32, ""), 1}));
  else
    offset.constant += (int64_t)*(const uint64_t *)weir_get(starts, base);
  return weir_build_offset(ir, offset, ir->i32);
}

static void interleave(struct weir_unit *unit, const struct weir_map *starts, LLVMValueRef access,
                       int64_t unit_bytes) {
  struct weir_ir *ir = unit->ir;
  int64_t size = (int64_t)size_of(ir, weir_accessed_type(access));
  /* Made inside a loop, it would leave the loop through a phi, and lose its shape. */
  build_before(ir, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function_of(access))));
  LLVMValueRef within = weir_scale(ir, own_parameter(ir, WEIR_ITEM), unit_bytes);
  build_before(ir, access);
  LLVMValueRef row = logical_offset(ir, starts, weir_address(access));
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

static const char *tag_for(struct weir_unit *unit, LLVMValueRef variable) {
  return weir_format(unit->ir->pool, "private %s #%llu", weir_name(variable),
                     (unsigned long long)unit->private_bytes);
}

/* What LLVM has noted of the pointer, such as `nonnull`, is not true of the offset. */
static void pass_offset(struct weir_ir *ir, LLVMValueRef call, unsigned index,
                        LLVMValueRef offset) {
  LLVMSetOperand(call, index,
                 LLVMBuildIntToPtr(ir->builder, offset, LLVMTypeOf(operand(call, index)), ""));
  unsigned count = LLVMGetCallSiteAttributeCount(call, index + 1);
  LLVMAttributeRef *attributes = weir_new(ir->pool, LLVMAttributeRef, count);
  LLVMGetCallSiteAttributes(call, index + 1, attributes);
  for (unsigned i = 0; i < count; i++)
    if (!LLVMIsStringAttribute(attributes[i]))
      LLVMRemoveCallSiteEnumAttribute(call, index + 1, LLVMGetEnumAttributeKind(attributes[i]));
}

static void interleave_web(struct weir_unit *unit, const struct web *web, uint64_t unit_bytes) {
  struct weir_ir *ir = unit->ir;
  const char *tag = tag_for(unit, web->members.at[0]);
  struct weir_map starts = {0};
  foreach_item (member, web->members) {
    if (!LLVMIsAAllocaInst(member))
      continue;
    uint64_t *start = weir_new(ir->pool, uint64_t, 1);
    *start = reserve_private(unit, round_up(size_of(ir, LLVMGetAllocatedType(member)), unit_bytes),
                             unit_bytes);
    weir_put(ir->pool, &starts, member, start);
  }
  foreach_item (access, web->accesses) {
    weir_tag_access(ir, access, "private", tag);
    interleave(unit, &starts, access, (int64_t)unit_bytes);
  }
  foreach_item (call, web->calls) {
    build_before(ir, call);
    foreach_operand (i, call)
      if (weir_get(&web->seen, weir_base_of(operand(call, i))))
        pass_offset(ir, call, i, logical_offset(ir, &starts, operand(call, i)));
  }
  foreach_item (member, web->members)
    if (LLVMIsAAllocaInst(member))
      erase_with_users(ir, member);
}

static void keep_together(struct weir_unit *unit, LLVMValueRef variable) {
  struct weir_ir *ir = unit->ir;
  int64_t count = 0;
  if (!weir_is_integer(operand(variable, 0), &count)) {
    weir_fail(unit, "the size of the private variable '%s' is not a constant", weir_name(variable));
    return;
  }
  struct web own = {0};
  follow_uses(ir, &own, variable);
  foreach_item (access, own.accesses)
    weir_tag_access(ir, access, "private", tag_for(unit, variable));
  uint64_t bytes = round_up(size_of(ir, LLVMGetAllocatedType(variable)) * (uint64_t)count,
                            LLVMGetAlignment(variable));
  uint64_t start = reserve_private(unit, bytes, LLVMGetAlignment(variable));
  build_before(ir, variable);
  LLVMValueRef within = weir_scale(ir, own_parameter(ir, WEIR_ITEM), (int64_t)bytes);
  weir_replace_with_name(ir, variable,
                         private_address(unit, integer(ir->i32, (int64_t)start), within));
}

/* A function that is not recursive has one set of variables, whoever calls it. */
static weir_values variables_to_place(struct weir_unit *unit) {
  struct weir_ir *ir = unit->ir;
  /* regions/variables.c keeps some on the stack, unless the kernel asks where private memory is. */
  bool shows = unit->keep_variables && !LLVMGetFirstUse(parameter(unit, WEIR_PRIVATE_MEMORY));
  uint64_t stack_left = shows ? MAX_SHOWN_BYTES : 0;
  weir_values variables = {0};
  foreach_value (function, weir_bodies(ir, NULL)) {
    foreach_value (variable, weir_instructions(ir, function)) {
      if (!LLVMIsAAllocaInst(variable) || is_recursive(function))
        continue;
      uint64_t bytes = size_of(ir, LLVMGetAllocatedType(variable));
      if (bytes < stack_left && operand(variable, 0) == integer(ir->i32, 1))
        stack_left -= bytes;
      else
        weir_push(ir->pool, variables, variable);
    }
  }
  return variables;
}

void weir_place_private(struct weir_unit *unit) {
  struct weir_ir *ir = unit->ir;
  weir_values variables = variables_to_place(unit);
  foreach_item (variable, variables)
    if (unit->keep_variables)
      weir_show_by_address(ir, variable);
  struct weir_map placed = {0};
  foreach_item (variable, variables) {
    if (weir_get(&placed, variable))
      continue;
    struct web web = web_of(ir, variable);
    uint64_t unit_bytes =
        !web.escapes && unit->method == WEIR_METHOD_SIMD ? interleaving_unit(ir, web.accesses) : 0;
    if (!unit_bytes) {
      keep_together(unit, variable);
      continue;
    }
    foreach_item (member, web.members)
      weir_insert(ir->pool, &placed, member);
    interleave_web(unit, &web, unit_bytes);
  }
  if (variables.count && !unit->keep_variables)
    weir_optimise(unit, NULL, "early-cse");
}
