/* Keeps recursion from overflowing the host's stack. Each call of a recursive function first tests
 * how deep the stack is, and if need be jumps back to a wrapper round the groups, which says so in
 * the way that <weir/launch.h> gives. */
#include "llvmopencl/workgroup/workgroup.h"

/* A thread's own: the lowest address that frames may reach, and then a jmp_buf. */
enum {
  JUMP_BUFFER_OFFSET = 16,
  STATE_BYTES = 512
};

static LLVMValueRef thread_state(struct weir_ir *ir) {
  return weir_thread_variable(ir, "weir.stack", STATE_BYTES);
}

static LLVMValueRef stack_pointer(struct weir_ir *ir) {
  return LLVMBuildPtrToInt(
      ir->builder, weir_call_intrinsic(ir, "llvm.stacksave", ir->pointer, NULL, 0), ir->i64, "");
}

static uint64_t frame_bytes(struct weir_ir *ir, LLVMValueRef function) {
  uint64_t bytes = 0;
  foreach_value (variable, weir_instructions(ir, function))
    bytes += LLVMIsAAllocaInst(variable) ? size_of(ir, LLVMGetAllocatedType(variable)) : 0;
  return bytes;
}

static void guard_call(struct weir_ir *ir, LLVMValueRef call, uint64_t bytes) {
  LLVMBasicBlockRef rest = weir_open_before(ir, call);
  LLVMBasicBlockRef too_deep = weir_new_block(ir, "too.deep");
  LLVMValueRef state = thread_state(ir);
  LLVMValueRef least = weir_add_constant(ir, weir_load(ir, ir->i64, state, 8), (int64_t)bytes);
  LLVMBuildCondBr(ir->builder, compare(ir, LLVMIntULT, stack_pointer(ir), least), too_deep, rest);
  build_in(ir, too_deep);
  LLVMValueRef arguments[] = {weir_add_constant(ir, state, JUMP_BUFFER_OFFSET),
                              integer(ir->i32, 1)};
  weir_call(ir, weir_declare(ir, "_longjmp", ir->none, arguments, 2), arguments);
  LLVMBuildUnreachable(ir->builder);
}

static LLVMValueRef write_wrapper(struct weir_ir *ir, LLVMValueRef groups) {
  LLVMValueRef wrapper =
      LLVMAddFunction(ir->module, weir_format(ir->pool, "%s.guarded", weir_name(groups)),
                      LLVMGlobalGetValueType(groups));
  LLVMSetLinkage(wrapper, LLVMInternalLinkage);
  LLVMValueRef *parameters = weir_new(ir->pool, LLVMValueRef, LLVMCountParams(wrapper));
  LLVMGetParams(wrapper, parameters);
  build_in(ir, LLVMAppendBasicBlockInContext(ir->context, wrapper, "entry"));
  LLVMSetCurrentDebugLocation2(ir->builder, NULL);
  LLVMValueRef state = thread_state(ir);
  weir_store(ir, weir_add_constant(ir, stack_pointer(ir), -WEIR_MAX_RECURSION_BYTES), state, 8);
  LLVMValueRef buffer = weir_add_constant(ir, state, JUMP_BUFFER_OFFSET);
  LLVMValueRef set_jump = weir_declare(ir, "_setjmp", ir->i32, &buffer, 1);
  weir_add_function_attribute(ir, set_jump, "returns_twice");
  struct weir_fork fork =
      weir_begin_fork(ir, LLVMBuildIsNull(ir->builder, weir_call(ir, set_jump, &buffer), ""));
  weir_call(ir, groups, parameters);
  weir_switch_fork(ir, &fork, integer(ir->i8, 0));
  LLVMValueRef gave_up = weir_end_fork(ir, &fork, integer(ir->i8, 1));
  weir_store(ir, gave_up, weir_add_constant(ir, parameters[1], -1), 1);
  LLVMBuildRetVoid(ir->builder);
  return wrapper;
}

LLVMValueRef weir_guard_stack(struct weir_unit *unit, LLVMValueRef groups) {
  struct weir_ir *ir = unit->ir;
  foreach_value (function, weir_bodies(ir, NULL)) {
    if (!weir_marked(function, WEIR_RECURSIVE_MARK))
      continue;
    unit->code.flags |= WEIR_CODE_RECURSES;
    uint64_t bytes = frame_bytes(ir, function);
    foreach_value (call, weir_users(ir, function))
      guard_call(ir, call, bytes);
  }
  return unit->code.flags & WEIR_CODE_RECURSES ? write_wrapper(ir, groups) : groups;
}
