/* The stock passes that clean a work-item's code before it is cut. None of them may copy a barrier
 * into the arms of a branch, which `convergent` forbids. */
#include "llvmopencl/analysis/objects.h"
#include "llvmopencl/base/checked.h"
#include "llvmopencl/bridge/forms.h"
#include "llvmopencl/prepare/prepare.h"

#include <stdlib.h>

/* The analyses read no flag, so a sum must be written as one. */
static void spell_out_sum(struct weir_ir *ir, LLVMValueRef disjoint_or) {
  build_before(ir, disjoint_or);
  LLVMValueRef sum = binary(ir, LLVMAdd, operand(disjoint_or, 0), operand(disjoint_or, 1));
  if (LLVMIsAInstruction(sum)) {
    LLVMSetNSW(sum, true);
    LLVMSetNUW(sum, true);
  }
  weir_replace_with_name(ir, disjoint_or, sum);
}

void weir_optimise(struct weir_unit *unit, LLVMValueRef function, const char *passes) {
  struct weir_ir *ir = unit->ir;
  passes =
      weir_format(ir->pool, "%s%slower-switch,unreachableblockelim", passes, *passes ? "," : "");
  foreach_value (body, weir_bodies(ir, function)) {
    if (!is_work_item_code(unit, body))
      continue;
    weir_run_stock_passes(unit, body, passes);
    /* fix-irreducible drops a phi's operand if one branch leads to two entries of a cycle. */
    if (!weir_flow_form_of(body).is_reducible)
      weir_run_stock_passes(unit, body, "break-crit-edges,fix-irreducible");
    weir_run_stock_passes(unit, body, "loop-simplify,lcssa");
    weir_guard_divisions(ir, body);
    foreach_value (instruction, weir_instructions(ir, body))
      if (has_opcode(instruction, LLVMOr) && width_of(instruction) > 1 &&
          LLVMGetIsDisjoint(instruction))
        spell_out_sum(ir, instruction);
  }
}

/* Names each value after the first variable that it is stored in, for --explain and for readers.
 * Clang's names for temporaries go, so that none is taken for a variable's. */
static void name_values(struct weir_unit *unit) {
  struct weir_pool *pool = unit->ir->pool;
  char *names = NULL;
  size_t size = 0;
  FILE *list = weir_checked(open_memstream(&names, &size));
  foreach_value (instruction, weir_instructions(unit->ir, unit->kernel)) {
    if (LLVMIsAAllocaInst(instruction)) {
      const char *name = weir_stem(pool, instruction);
      if (*name && strcmp(name, "retval") != 0)
        fprintf(list, " %s ", name);
    } else if (*weir_name(instruction)) {
      weir_set_name(instruction, "");
    }
  }
  fclose(list);
  unit->variables = weir_format(pool, "%s", names);
  free(names);
  foreach_value (store, weir_instructions(unit->ir, unit->kernel)) {
    if (!has_opcode(store, LLVMStore) || !LLVMIsAAllocaInst(operand(store, 1)))
      continue;
    LLVMValueRef value = operand(store, 0);
    const char *name = weir_stem(pool, operand(store, 1));
    if (LLVMIsAInstruction(value) && !*weir_name(value) && *name)
      weir_set_name(value, weir_format(pool, "%s.", name));
  }
}

/* No one else can see a private variable. Kernels make one volatile to steer a GPU's compiler, or
 * to keep a compensated sum from being simplified, which only relaxed math would do. */
static bool drop_private_volatile(struct weir_ir *ir, LLVMValueRef function) {
  bool is_relaxed = false, dropped = false;
  foreach_value (instruction, weir_instructions(ir, function))
    is_relaxed |= LLVMCanValueUseFastMathFlags(instruction) && LLVMGetFastMathFlags(instruction);
  foreach_value (access, weir_instructions(ir, function)) {
    if (!weir_address(access) || LLVMIsAtomic(access) || !LLVMGetVolatile(access) ||
        !LLVMIsAAllocaInst(weir_base_of(weir_address(access))))
      continue;
    LLVMSetVolatile(access, false);
    dropped = true;
    LLVMTypeKind kind = LLVMGetTypeKind(component_type(LLVMTypeOf(access)));
    if (!is_relaxed ||
        (kind != LLVMHalfTypeKind && kind != LLVMFloatTypeKind && kind != LLVMDoubleTypeKind))
      continue;
    build_before(ir, access);
    LLVMValueRef loaded = weir_clone(ir, access);
    weir_replace(access,
                 weir_call_intrinsic(ir, "llvm.arithmetic.fence", LLVMTypeOf(loaded), &loaded, 1));
  }
  return dropped;
}

void weir_promote(struct weir_unit *unit) {
  name_values(unit);
  weir_forward_structs(unit);
  const char *passes = unit->keep_variables ? "" : "sroa,early-cse,adce,simplifycfg";
  foreach_value (function, weir_bodies(unit->ir, NULL)) {
    drop_private_volatile(unit->ir, function);
    /* Where a pointer to such a variable was itself in a variable, its accesses show only now. */
    do
      weir_optimise(unit, function, passes);
    while (drop_private_volatile(unit->ir, function));
  }
}

void weir_simplify(struct weir_unit *unit) {
  if (!unit->optimise) {
    weir_optimise(unit, NULL, "");
    return;
  }
  /* Sizes that have become constants make some divisors safe. */
  foreach_value (function, weir_bodies(unit->ir, NULL))
    weir_guard_divisions(unit->ir, function);
  weir_optimise(unit, NULL,
                "early-cse<memssa>," WEIR_COMBINE ",simplifycfg,"
                "loop-mssa(loop-rotate,licm<allowspeculation>),simplifycfg");
}

/* Hints for the optimiser, which have done their work. */
static bool is_hint(LLVMValueRef instruction) {
  return weir_calls_family(instruction, "llvm.lifetime.") ||
         weir_calls_family(instruction, "llvm.assume") ||
         weir_calls_family(instruction, "llvm.prefetch") ||
         weir_calls_family(instruction, "llvm.experimental.noalias.");
}

/* Takes a struct apart where it is made, so that only scalars cross a barrier or leave a loop. */
static void extract_at_once(struct weir_ir *ir, LLVMValueRef extraction) {
  LLVMValueRef made = operand(extraction, 0);
  while (LLVMIsAPHINode(made) && weir_operand_count(made) == 1)
    made = operand(made, 0);
  if (!LLVMIsAInstruction(made) || LLVMIsAPHINode(made))
    return;
  build_before(ir, LLVMGetNextInstruction(made));
  weir_replace(extraction, weir_clone_with(ir, extraction, &made));
}

void weir_normalise(struct weir_unit *unit) {
  foreach_value (function, weir_bodies(unit->ir, NULL)) {
    foreach_value (instruction, weir_instructions(unit->ir, function)) {
      if (is_hint(instruction))
        LLVMInstructionEraseFromParent(instruction);
      else if (LLVMIsAExtractValueInst(instruction))
        extract_at_once(unit->ir, instruction);
    }
  }
  weir_optimise(unit, NULL, "dce");
  weir_tag_memory(unit);
}
