/* Unrolls short loops whole. Besides those that LLVM picks, these are the barrier loops whose
 * counter doubles or halves, as in sorts, scans and FFTs. They have few trips, and with the counter
 * a constant, the lanes of their accesses lie in patterns that are known. LLVM does it only where
 * the number of trips is a constant too. */
#include "llvmopencl/analysis/induction.h"
#include "llvmopencl/prepare/prepare.h"
#include "llvmopencl/unit/remarks.h"

enum {
  /* The trips that such a loop is taken to make, and the instructions that may come of a nest. */
  GEOMETRIC_TRIPS = 7,
  MAX_UNROLLED_SIZE = 3500,
};

static bool is_shift_amount(LLVMValueRef value) {
  foreach_use (use, value) {
    LLVMValueRef user = LLVMGetUser(use);
    bool shifts =
        has_opcode(user, LLVMShl) || has_opcode(user, LLVMLShr) || has_opcode(user, LLVMAShr);
    /* Clang masks the amount, and may widen it. */
    bool passes_on = has_opcode(user, LLVMAnd) || has_opcode(user, LLVMZExt);
    if ((shifts && operand(user, 1) == value) || (passes_on && is_shift_amount(user)))
      return true;
  }
  return false;
}

/* A counter that is an exponent stays below the width of a word. */
static bool has_small_bound(LLVMValueRef test) {
  int64_t bound = 0;
  return weir_is_integer(operand(test, 1), &bound) && bound > 0 && bound <= 2 * GEOMETRIC_TRIPS;
}

static bool is_geometric(struct weir_ir *ir, const struct weir_flow *flow,
                         const struct weir_loop *loop) {
  LLVMValueRef branch = LLVMGetBasicBlockTerminator(latch_of(loop)->block);
  LLVMValueRef test = LLVMIsConditional(branch) ? LLVMIsAICmpInst(LLVMGetCondition(branch)) : NULL;
  if (!test)
    return false;
  foreach_phi (phi, loop->header->block) {
    struct weir_induction counter;
    if (!weir_find_induction(ir, flow, phi, &counter) || counter.updates.count != 1 ||
        !LLVMIsConstant(counter.updates.at[0].amount))
      continue;
    LLVMValueRef next = counter.next;
    bool scales = has_opcode(next, LLVMShl) || has_opcode(next, LLVMLShr) ||
                  has_opcode(next, LLVMAShr) || has_opcode(next, LLVMSDiv) ||
                  (has_opcode(next, LLVMAdd) && is_shift_amount(phi) && has_small_bound(test));
    if (scales && (operand(test, 0) == phi || operand(test, 0) == next))
      return true;
  }
  return false;
}

/* The size of a loop with the marked loops in it unrolled, or 0 if it holds no barrier. */
static uint64_t unrolled_size(const struct weir_flow *flow, const struct weir_loop *loop,
                              const struct weir_map *marked) {
  uint64_t size = 0;
  bool has_barrier = false;
  foreach_block_in (node, flow, loop) {
    uint64_t copies = GEOMETRIC_TRIPS;
    for (const struct weir_loop *inner = node->loop; inner != loop; inner = inner->parent)
      copies *= weir_get(marked, inner) ? GEOMETRIC_TRIPS : 1;
    foreach_instruction (instruction, node->block) {
      size += copies;
      has_barrier |= calls(instruction, WEIR_BARRIER);
    }
  }
  return has_barrier ? size : 0;
}

static void mark_barrier_loops(struct weir_unit *unit) {
  const struct weir_flow *flow = weir_analyse_flow(unit->ir, unit->kernel);
  struct weir_map marked = {0};
  for (unsigned i = flow->loops.count; i-- > 0;) {
    struct weir_loop *loop = flow->loops.at[i];
    uint64_t size = is_geometric(unit->ir, flow, loop) ? unrolled_size(flow, loop, &marked) : 0;
    if (size && size <= MAX_UNROLLED_SIZE) {
      weir_insert(unit->ir->pool, &marked, loop);
      weir_hint_loop(unit->ir, LLVMGetBasicBlockTerminator(latch_of(loop)->block),
                     "llvm.loop.unroll.full", NULL);
    }
  }
}

void weir_unroll_loops(struct weir_unit *unit) {
  if (!unit->optimise)
    return;
  if (unit->method == WEIR_METHOD_SIMD && group_items(unit))
    mark_barrier_loops(unit);
  unsigned before = weir_calls(unit->ir, primitive_name(WEIR_BARRIER)).count;
  weir_optimise(unit, NULL, "loop(loop-deletion,loop-unroll-full),sroa");
  unsigned after = weir_calls(unit->ir, primitive_name(WEIR_BARRIER)).count;
  if (after > before)
    weir_remark(unit, unit->kernel, "unrolling makes %u barriers of %u", after, before);
}
