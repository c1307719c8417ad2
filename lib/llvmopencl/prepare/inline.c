/* Inlines the kernel's helpers and built-ins, as far as the code stays linear in the source.
 *
 * Nearly every kernel becomes one function. Where that would be very large, and several times the
 * size of the source, large functions with several callers stay calls. So does recursion. What
 * needs the work-items together, or must be seen from the kernel, is inlined whatever it costs. */
#include "llvmopencl/prepare/prepare.h"
#include "llvmopencl/unit/remarks.h"

/* In instructions as Clang writes them, which is about three times what is left of them. */
enum {
  ROOMY_KERNEL = 30000,
  MAX_GROWTH = 6,
  SMALL_FUNCTION = 150,
  /* A call that stays passes the ids too. */
  CALL_SIZE = 30,
  /* What the copies of a larger function may add. */
  MAX_ADDED = 2000,
  /* Taken for a loop that the source asks to unroll. */
  UNROLLED_TRIPS = 8,
  /* A function with more private memory keeps one set of variables for all its callers. */
  MAX_COPIED_BYTES = 1 << 16,
};

struct callee {
  LLVMValueRef function;
  double own_size, size; /* without and with what is inlined into it */
  uint64_t private_bytes;
  bool is_running, is_recursive, must_inline, is_tested, stays;
};

struct inliner {
  struct weir_unit *unit;
  struct weir_ir *ir;
  struct weir_map callees;
  WEIR_LIST(struct callee *) bottom_up;
  WEIR_LIST(struct callee *) running;
};

static struct callee *callee_of(const struct inliner *inliner, LLVMValueRef instruction) {
  return LLVMIsACallInst(instruction) ? weir_get(&inliner->callees, LLVMGetCalledValue(instruction))
                                      : NULL;
}

static bool names_local_variable(LLVMValueRef user) {
  foreach_operand (i, user) {
    LLVMValueRef value = operand(user, i);
    if (LLVMIsAGlobalVariable(value) ? space_of(value) == WEIR_LOCAL_SPACE
                                     : LLVMIsAConstantExpr(value) && names_local_variable(value))
      return true;
  }
  return false;
}

static bool belongs_in_kernel(const struct weir_unit *unit, LLVMValueRef instruction) {
  /* A lock must be taken and released in one function, and a warp steps at its accesses. */
  if (weir_address(instruction) && !weir_is_plain_access(instruction) &&
      LLVMGetFirstUse(instruction))
    return true;
  return primitive_row(instruction)->visibility == WEIR_SHARES_WITH_GROUP ||
         is_sub_group_operation(instruction) || names_local_variable(instruction) ||
         (unit->job->variant.warp && weir_steps_warp(instruction));
}

static void visit(struct inliner *inliner, LLVMValueRef function) {
  struct weir_pool *pool = inliner->ir->pool;
  struct callee *own = weir_get(&inliner->callees, function);
  if (own) {
    for (unsigned i = inliner->running.count; own->is_running && i-- > 0;) {
      inliner->running.at[i]->is_recursive = true;
      if (inliner->running.at[i] == own)
        break;
    }
    return;
  }
  own = weir_new(pool, struct callee, 1);
  *own = (struct callee){.function = function, .is_running = true};
  weir_put(pool, &inliner->callees, function, own);
  weir_push(pool, inliner->running, own);
  foreach_value (instruction, weir_instructions(inliner->ir, function)) {
    own->must_inline |= belongs_in_kernel(inliner->unit, instruction);
    own->private_bytes += LLVMIsAAllocaInst(instruction)
                              ? size_of(inliner->ir, LLVMGetAllocatedType(instruction))
                              : 0;
    if (!weir_called_body(instruction))
      continue;
    visit(inliner, weir_called_body(instruction));
    const struct callee *callee = callee_of(inliner, instruction);
    own->must_inline |= callee->must_inline && !callee->is_recursive;
    own->private_bytes += callee->private_bytes > MAX_COPIED_BYTES &&
                                  weir_users(inliner->ir, callee->function).count == 1
                              ? callee->private_bytes
                              : 0;
    /* It may be on a cycle through that one, which was closed by another way. */
    own->is_recursive |= callee->is_recursive && !has_attribute(function, "norecurse");
  }
  own->is_running = false;
  inliner->running.count--;
  weir_push(pool, inliner->bottom_up, own);
}

/* Clang lays out a loop's blocks together, with the back edge last. */
static void measure(struct inliner *inliner, struct callee *own) {
  struct weir_map starts = {0};
  own->own_size = own->size = 0;
  foreach_block (block, own->function) {
    double *start = weir_new(inliner->ir->pool, double, 2);
    start[0] = own->own_size;
    start[1] = own->size;
    weir_put(inliner->ir->pool, &starts, block, start);
    foreach_instruction (instruction, block) {
      const struct callee *callee = callee_of(inliner, instruction);
      own->own_size++;
      own->size += !callee ? 1 : callee->stays || callee->is_recursive ? CALL_SIZE : callee->size;
    }
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
    start = weir_asks_to_unroll(inliner->ir, branch)
                ? weir_get(&starts, LLVMGetSuccessor(branch, 0))
                : NULL;
    if (start) {
      own->own_size += (UNROLLED_TRIPS - 1) * (own->own_size - start[0]);
      own->size += (UNROLLED_TRIPS - 1) * (own->size - start[1]);
    }
  }
}

/* The checker and a debugger do. */
static bool sees_one_function(const struct weir_unit *unit) {
  return unit->job->variant.checks || unit->keep_variables;
}

static void choose_calls(struct inliner *inliner) {
  struct weir_unit *unit = inliner->unit;
  double source_size = 0;
  foreach_item (callee, inliner->bottom_up) {
    measure(inliner, callee);
    bool may_stay =
        !sees_one_function(unit) && !callee->must_inline && callee->function != unit->kernel;
    /* So that small kernels test calls too. */
    callee->is_tested =
        unit->verify && unit->optimise && has_attribute(callee->function, "noinline");
    bool is_bulky = callee->private_bytes > MAX_COPIED_BYTES &&
                    weir_users(inliner->ir, callee->function).count > 1;
    callee->stays =
        callee->is_recursive ||
        (may_stay && (callee->is_tested || is_bulky || has_attribute(callee->function, "cold")));
    source_size += callee->own_size;
  }
  const struct callee *kernel = weir_get(&inliner->callees, unit->kernel);
  if (kernel->size <= ROOMY_KERNEL || kernel->size <= MAX_GROWTH * source_size ||
      sees_one_function(unit))
    return;
  foreach_item (callee, inliner->bottom_up) {
    measure(inliner, callee);
    double copies = weir_users(inliner->ir, callee->function).count - 1.0;
    callee->stays |= callee != kernel && !callee->must_inline && callee->size > SMALL_FUNCTION &&
                     copies * callee->size > MAX_ADDED;
  }
}

/* With `restrict`, LLVM would carry a loaded value across a barrier. */
static void strip_attributes(LLVMValueRef function_or_call, unsigned parameters) {
  weir_remove_attribute(function_or_call, LLVMAttributeFunctionIndex, "optnone");
  weir_remove_attribute(function_or_call, LLVMAttributeFunctionIndex, "noinline");
  weir_remove_attribute(function_or_call, LLVMAttributeFunctionIndex, "alwaysinline");
  for (unsigned index = LLVMAttributeReturnIndex; index <= parameters; index++) {
    weir_remove_attribute(function_or_call, index, "noalias");
    weir_remove_attribute(function_or_call, index, "noundef");
  }
}

static void prepare_for_inlining(struct weir_ir *ir, LLVMValueRef function) {
  LLVMSetFunctionCallConv(function, LLVMCCallConv);
  strip_attributes(function, LLVMCountParams(function));
  foreach_value (call, weir_instructions(ir, function)) {
    if (LLVMIsACallInst(call)) {
      LLVMSetInstructionCallConv(call, LLVMCCallConv);
      strip_attributes(call, LLVMGetNumArgOperands(call));
    }
  }
}

static const char *why_it_stays(const struct callee *callee) {
  if (callee->is_recursive)
    return "recursive";
  if (has_attribute(callee->function, "cold"))
    return "seldom run";
  return callee->is_tested ? "noinline in a verifying build" : "too large to copy";
}

static unsigned origin_kind(struct weir_ir *ir) {
  return metadata_kind(ir->context, "weir.origin");
}

static void number_large_variables(struct inliner *inliner) {
  struct weir_ir *ir = inliner->ir;
  int64_t count = 0;
  foreach_item (callee, inliner->bottom_up) {
    foreach_instruction (variable, LLVMGetEntryBasicBlock(callee->function)) {
      if (callee->is_recursive || !LLVMIsAAllocaInst(variable) ||
          size_of(ir, LLVMGetAllocatedType(variable)) <= MAX_COPIED_BYTES)
        continue;
      LLVMMetadataRef number = LLVMValueAsMetadata(integer(ir->i64, count++));
      LLVMSetMetadata(
          variable, origin_kind(ir),
          LLVMMetadataAsValue(ir->context, LLVMMDNodeInContext2(ir->context, &number, 1)));
    }
  }
}

/* Two calls of a function that is not recursive never overlap, so its copies can share a variable.
 */
static void share_large_variables(struct weir_ir *ir, LLVMValueRef function) {
  struct weir_map first_of = {0};
  foreach_value (variable, weir_instructions(ir, function)) {
    LLVMValueRef origin = LLVMGetMetadata(variable, origin_kind(ir));
    if (!origin)
      continue;
    LLVMSetMetadata(variable, origin_kind(ir), NULL);
    LLVMValueRef first = weir_get(&first_of, origin);
    if (first) {
      LLVMReplaceAllUsesWith(variable, first);
      LLVMInstructionEraseFromParent(variable);
    } else {
      weir_put(ir->pool, &first_of, origin, variable);
    }
  }
}

void weir_inline(struct weir_unit *unit) {
  struct inliner inliner = {.unit = unit, .ir = unit->ir};
  for (LLVMValueRef each = LLVMGetFirstParam(unit->kernel); each; each = LLVMGetNextParam(each))
    if (weir_parameter_attribute(each, "noalias"))
      weir_mark(each, WEIR_RESTRICT_MARK, "");
  visit(&inliner, unit->kernel);
  choose_calls(&inliner);
  foreach_function (function, unit->ir->module)
    prepare_for_inlining(unit->ir, function);
  foreach_item (callee, inliner.bottom_up) {
    if (callee->is_recursive)
      weir_mark(callee->function, WEIR_RECURSIVE_MARK, "");
    if (callee->stays)
      weir_remark(unit, unit->kernel, "%s stays a call, since it is %s",
                  weir_name(callee->function), why_it_stays(callee));
    else if (callee->function != unit->kernel)
      weir_add_function_attribute(unit->ir, callee->function, "alwaysinline");
    if (callee->is_recursive && unit->job->variant.checks)
      weir_fail(unit, "the checker cannot follow the recursive function '%s'",
                weir_name(callee->function));
  }
  number_large_variables(&inliner);
  weir_run_stock_passes(unit, NULL, "always-inline,globaldce");
  foreach_value (function, weir_bodies(unit->ir, NULL))
    share_large_variables(unit->ir, function);
}
