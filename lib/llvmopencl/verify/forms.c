#include "llvmopencl/verify/forms.h"

#include "llvmopencl/bridge/forms.h"

#include <llvm-c/Analysis.h>

static const char *broken_flow(LLVMValueRef function) {
  struct weir_flow_form form = weir_flow_form_of(function);
  if (!form.is_all_reachable)
    return "a block is unreachable";
  if (!form.is_reducible)
    return "the flow is irreducible";
  if (!form.is_loop_simplified)
    return "a loop is not in loop-simplify form";
  if (!form.is_lcssa)
    return "a loop is not in LCSSA form";
  foreach_block (block, function)
    if (LLVMGetNumSuccessors(LLVMGetBasicBlockTerminator(block)) &&
        !LLVMIsABranchInst(LLVMGetBasicBlockTerminator(block)))
      return "a block ends with no plain branch";
  return NULL;
}

static const char *broken_instruction(const struct weir_unit *unit, LLVMValueRef instruction,
                                      unsigned forms) {
  enum weir_primitive primitive = weir_primitive_called(instruction);
  const struct weir_primitive_row *row = &weir_primitives[primitive];
  LLVMOpcode division = LLVMIsABinaryOperator(instruction) ? weir_division_of(instruction) : 0;
  if (forms & WEIR_NO_TRAPS && division && !weir_is_safe_divisor(division, operand(instruction, 1)))
    return "a division may trap";
  if (forms & WEIR_INLINED && (row->cut || is_sub_group_operation(instruction)) &&
      function_of(instruction) != unit->kernel)
    return "a barrier or a collective is not inlined";
  if (forms & WEIR_HAS_IDS && row->is_query)
    return "a query is unanswered";
  if (forms & WEIR_CUT && row->cut)
    return "a barrier is left";
  if (forms & WEIR_LOWERED && primitive && primitive != WEIR_MATH && primitive != WEIR_FLUSH_SUMS)
    return weir_format(unit->ir->pool, "a call of %s is left", row->name);
  return NULL;
}

static bool has_ids(LLVMValueRef function, unsigned least_count) {
  if (LLVMCountParams(function) < least_count)
    return false;
  for (unsigned id = 0; id < WEIR_ID_COUNT; id++)
    if (width_of(LLVMGetParam(function, id)) != 32)
      return false;
  return true;
}

static const char *broken_region(struct weir_unit *unit, LLVMValueRef region, unsigned forms) {
  if (forms & WEIR_CUT && !has_ids(region, WEIR_ID_COUNT))
    return "the region does not take the ids";
  if (forms & WEIR_PLANNED && !weir_marked_number(region, WEIR_LANES_MARK))
    return "the region has no plan";
  if (forms & WEIR_WIDENED && weir_marked_number(region, WEIR_LANES_MARK) > 1 &&
      !companion_of(unit, region, WEIR_FAST) && !companion_of(unit, region, WEIR_GENERAL))
    return "the region has no wide version";
  return NULL;
}

static const char *broken_function(struct weir_unit *unit, LLVMValueRef function, unsigned forms) {
  if (LLVMIsDeclaration(function))
    return NULL;
  const char *why = NULL;
  if (weir_marked(function, WEIR_REGION_MARK))
    why = broken_region(unit, function, forms);
  if (!why && forms & WEIR_NORMAL && is_work_item_code(unit, function))
    why = broken_flow(function);
  foreach_block (block, function)
    foreach_instruction (instruction, block)
      why = why ? why : broken_instruction(unit, instruction, forms);
  return why;
}

static const char *broken_kernel(const struct weir_unit *unit, unsigned forms) {
  bool is_replicated = LLVMGetNamedGlobal(unit->ir->module, unit->job->symbol);
  if (forms & WEIR_HAS_IDS && (!unit->sub_group_size || !has_ids(unit->kernel, WEIR_ARGUMENTS)))
    return "the kernel does not take the ids";
  if (forms & WEIR_CUT && !unit->region_count)
    return "the kernel is not cut into regions";
  if (forms & WEIR_INLINED && unit->region_count)
    return "the kernel is cut into regions already";
  return forms & WEIR_REPLICATED && !is_replicated ? "the kernel runs no groups" : NULL;
}

const char *weir_broken_form(struct weir_unit *unit, unsigned forms) {
  if (broken_kernel(unit, forms))
    return broken_kernel(unit, forms);
  foreach_function (function, unit->ir->module) {
    const char *why = broken_function(unit, function, forms);
    if (why)
      return weir_format(unit->ir->pool, "in '%s', %s", weir_name(function), why);
  }
  return forms & WEIR_CLOSED ? weir_undefined_symbol(unit) : NULL;
}

const char *weir_undefined_symbol(struct weir_unit *unit) {
  const char *name = weir_undefined_internal(unit->ir->module);
  return name ? weir_format(unit->ir->pool, "nothing defines '%s'", name) : NULL;
}

const char *weir_invalid_ir(struct weir_unit *unit) {
  char *message = NULL;
  const char *why = LLVMVerifyModule(unit->ir->module, LLVMReturnStatusAction, &message)
                        ? weir_format(unit->ir->pool, "the IR is invalid:\n%s", message)
                        : NULL;
  LLVMDisposeMessage(message);
  return why;
}
