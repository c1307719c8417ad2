/* OpenCL C 1.x has no atomic sum of floats, so programs make one of a compare-and-swap:
 *
 *   do old = *p; while (cmpxchg(p, old, old + v) != old);    =>    old = atomic *p += v;
 *
 * That is the run in which no one comes between the load and the swap. Left as a loop, lanes with
 * one address would fail each other's attempts, a number of times that grows with their square. */
#include "llvmopencl/analysis/shapes.h"
#include "llvmopencl/prepare/prepare.h"
#include "llvmopencl/unit/remarks.h"

enum {
  MAX_DISTANCE = 64
};

static LLVMValueRef bits_behind(LLVMValueRef value) {
  while (has_opcode(value, LLVMBitCast))
    value = operand(value, 0);
  return value;
}

static bool is_field(LLVMValueRef value, LLVMValueRef swap, unsigned index) {
  return LLVMIsAExtractValueInst(value) && operand(value, 0) == swap &&
         LLVMGetIndices(value)[0] == index;
}

/* Whether this reads the swap's address, and orders nothing. */
static bool is_look(LLVMValueRef load, LLVMValueRef swap) {
  return LLVMIsALoadInst(load) && weir_address(load) == weir_address(swap) &&
         LLVMGetOrdering(load) <= LLVMAtomicOrderingMonotonic;
}

/* What the swap adds to, or takes from, the value that it expects; else NULL. */
static LLVMValueRef amount_of(LLVMValueRef swap) {
  LLVMValueRef old = bits_behind(operand(swap, 1));
  LLVMValueRef sum = bits_behind(operand(swap, 2));
  if (is_vector(LLVMTypeOf(sum)) || (!has_opcode(sum, LLVMFAdd) && !has_opcode(sum, LLVMFSub)))
    return NULL;
  if (bits_behind(operand(sum, 0)) == old)
    return operand(sum, 1);
  return has_opcode(sum, LLVMFAdd) && bits_behind(operand(sum, 1)) == old ? operand(sum, 0) : NULL;
}

/* Whether the phi's block is a loop that does nothing but try the swap again with what it found. */
static bool retries(LLVMValueRef phi, LLVMValueRef swap) {
  LLVMBasicBlockRef block = LLVMGetInstructionParent(swap);
  LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
  if (LLVMGetInstructionParent(phi) != block || weir_operand_count(phi) != 2 ||
      LLVMGetNumSuccessors(branch) != 2 || LLVMGetSuccessor(branch, 0) == block ||
      LLVMGetSuccessor(branch, 1) != block || !is_field(LLVMGetCondition(branch), swap, 1) ||
      !is_field(bits_behind(weir_incoming(phi, block)), swap, 0))
    return false;
  foreach_instruction (other, block)
    if (other != phi && other != swap && other != branch && !weir_is_pure(other))
      return false;
  return true;
}

/* Lists what is computed from `old` on the way to the swap. Fails if anything there has an effect,
 * or the address or the amount is among it. */
static bool find_dependents(struct weir_ir *ir, LLVMValueRef old, LLVMValueRef swap,
                            weir_values *dependents) {
  struct weir_map depends = {0};
  weir_insert(ir->pool, &depends, old);
  LLVMValueRef at = LLVMGetNextInstruction(old);
  for (unsigned seen = 0; at && at != swap && seen < MAX_DISTANCE; seen++) {
    bool is_dependent = false;
    foreach_operand (i, at)
      is_dependent |= weir_get(&depends, operand(at, i)) != NULL;
    if (!weir_is_pure(at) && (is_dependent || !LLVMIsALoadInst(at) || !weir_is_simple_access(at)))
      return false;
    if (is_dependent) {
      weir_insert(ir->pool, &depends, at);
      weir_push(ir->pool, *dependents, at);
    }
    at = LLVMGetNextInstruction(at);
  }
  return at == swap && !weir_get(&depends, amount_of(swap)) &&
         !weir_get(&depends, weir_address(swap));
}

/* A volatile look whose value only started the loop would stay. */
static void drop_first_look(LLVMValueRef first, LLVMValueRef swap) {
  while (has_opcode(first, LLVMBitCast) && LLVMIsAInstruction(first) && !LLVMGetFirstUse(first)) {
    LLVMValueRef cast = first;
    first = operand(cast, 0);
    LLVMInstructionEraseFromParent(cast);
  }
  if (is_look(first, swap) && !LLVMGetFirstUse(first))
    LLVMInstructionEraseFromParent(first);
}

static void make_sum(struct weir_unit *unit, LLVMValueRef old, LLVMValueRef swap,
                     weir_values dependents) {
  struct weir_ir *ir = unit->ir;
  bool adds = has_opcode(bits_behind(operand(swap, 2)), LLVMFAdd);
  build_before(ir, swap);
  LLVMValueRef sum = LLVMBuildAtomicRMW(
      ir->builder, adds ? LLVMAtomicRMWBinOpFAdd : LLVMAtomicRMWBinOpFSub, weir_address(swap),
      amount_of(swap), LLVMGetCmpXchgSuccessOrdering(swap), LLVMIsAtomicSingleThread(swap));
  LLVMSetAlignment(sum, LLVMGetAlignment(swap));
  LLVMSetVolatile(sum, LLVMGetVolatile(swap));
  weir_copy_tag(ir, sum, swap);
  weir_remark(unit, sum, "the compare-and-swap is an atomic sum");
  LLVMValueRef found = LLVMBuildBitCast(ir->builder, sum, LLVMTypeOf(old), "");
  foreach_item (dependent, dependents) {
    LLVMInstructionRemoveFromParent(dependent);
    LLVMInsertIntoBuilder(ir->builder, dependent);
  }
  LLVMValueRef first = NULL;
  for (unsigned i = 0; LLVMIsAPHINode(old) && i < weir_operand_count(old); i++)
    if (LLVMGetIncomingBlock(old, i) != LLVMGetInstructionParent(old))
      first = operand(old, i);
  weir_replace(old, found);
  if (first)
    drop_first_look(first, swap);
  LLVMValueRef result =
      LLVMBuildInsertValue(ir->builder, LLVMGetPoison(LLVMTypeOf(swap)), operand(swap, 1), 0, "");
  weir_replace(swap, LLVMBuildInsertValue(ir->builder, result, integer(ir->i1, 1), 1, ""));
}

static bool recognise(struct weir_unit *unit, LLVMValueRef swap) {
  LLVMValueRef old = bits_behind(operand(swap, 1));
  weir_values dependents = {0};
  if (!amount_of(swap) || !(LLVMIsAPHINode(old) ? retries(old, swap) : is_look(old, swap)) ||
      !find_dependents(unit->ir, old, swap, &dependents))
    return false;
  make_sum(unit, old, swap, dependents);
  return true;
}

void weir_recognise_sums(struct weir_unit *unit) {
  foreach_value (function, weir_bodies(unit->ir, NULL)) {
    weir_values swaps = {0};
    foreach_value (instruction, weir_instructions(unit->ir, function))
      if (has_opcode(instruction, LLVMAtomicCmpXchg))
        weir_push(unit->ir->pool, swaps, instruction);
    bool changed = false;
    foreach_item (swap, swaps)
      changed |= unit->optimise && recognise(unit, swap);
    if (changed)
      weir_optimise(unit, function, WEIR_COMBINE ",simplifycfg,adce");
  }
}
