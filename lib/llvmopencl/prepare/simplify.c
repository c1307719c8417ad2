/* The stock passes that clean a work-item's code before it is cut. None of them may copy a barrier
 * into the arms of a branch, which `convergent` forbids. */
#include "llvmopencl/analysis/primitives.h"
#include "llvmopencl/unit/unit.h"

#include <string.h>

/* What weir_analyse_flow needs. */
#define REDUCIBLE "lower-switch,unreachableblockelim,fix-irreducible"
#define COMBINE "instcombine<no-verify-fixpoint>"

/* Names each value after the first variable that it is stored in, for --explain and for readers.
 * Clang's names for temporaries go, so that none is taken for a variable's. */
static void name_values(struct weir_unit *unit) {
  struct weir_pool *pool = unit->ir->pool;
  foreach_value (instruction, weir_instructions(unit->ir, unit->kernel)) {
    if (LLVMIsAAllocaInst(instruction)) {
      const char *name = weir_stem(pool, instruction);
      if (strcmp(name, "retval") != 0)
        weir_push(pool, unit->variable_names, name);
    } else if (*weir_name(instruction)) {
      weir_set_name(instruction, "");
    }
  }
  foreach_value (store, weir_instructions(unit->ir, unit->kernel)) {
    if (!has_opcode(store, LLVMStore) || !LLVMIsAAllocaInst(operand(store, 1)))
      continue;
    LLVMValueRef value = operand(store, 0);
    const char *name = weir_stem(pool, operand(store, 1));
    if (LLVMIsAInstruction(value) && !*weir_name(value) && *name)
      weir_set_name(value, weir_format(pool, "%s.", name));
  }
}

/* No one else can see a private integer. Kernels make one volatile to steer a GPU's compiler. */
static void drop_private_volatile(struct weir_unit *unit) {
  foreach_value (access, weir_instructions(unit->ir, unit->kernel))
    if (weir_address(access) && LLVMIsAAllocaInst(weir_address(access)) &&
        LLVMGetTypeKind(LLVMGetAllocatedType(weir_address(access))) == LLVMIntegerTypeKind)
      LLVMSetVolatile(access, false);
}

void weir_promote(struct weir_unit *unit) {
  name_values(unit);
  drop_private_volatile(unit);
  weir_run_stock_passes(unit, unit->keep_variables ? "function(unreachableblockelim)"
                                                   : "function(sroa,early-cse,adce,simplifycfg)");
}

void weir_simplify(struct weir_unit *unit) {
  if (!unit->optimise)
    return;
  weir_guard_divisions(unit);
  weir_run_stock_passes(unit, "function(early-cse<memssa>," COMBINE ",simplifycfg,"
                              "loop-mssa(loop-rotate,licm<allowspeculation>),simplifycfg," REDUCIBLE
                              ",loop-simplify)");
  weir_mark_unrolling(unit);
  weir_run_stock_passes(unit, "function(loop(loop-deletion,loop-unroll-full),sroa," REDUCIBLE ")");
  weir_guard_divisions(unit);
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
  if (!LLVMIsAInstruction(made) || LLVMIsAPHINode(made))
    return;
  build_before(ir, LLVMGetNextInstruction(made));
  weir_replace(extraction, weir_clone(ir, extraction));
}

/* A dead branch goes too, and may leave a block that nothing leads to. */
void weir_drop_dead_code(struct weir_unit *unit) {
  weir_run_stock_passes(unit, "function(adce,unreachableblockelim,loop-simplify,lcssa)");
}

void weir_normalise(struct weir_unit *unit) {
  foreach_value (instruction, weir_instructions(unit->ir, unit->kernel)) {
    if (is_hint(instruction))
      LLVMInstructionEraseFromParent(instruction);
    else if (LLVMIsAExtractValueInst(instruction))
      extract_at_once(unit->ir, instruction);
  }
  weir_run_stock_passes(unit, "function(" REDUCIBLE ",loop-simplify,lcssa)");
  weir_guard_divisions(unit);
  weir_tag_memory(unit);
}
