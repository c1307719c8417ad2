/* Asks LLVM to unroll the barrier loops whose counter doubles or halves, as in sorts, scans and
 * FFTs. They have few trips, and with the counter a constant, the lanes of their accesses lie in
 * patterns that are known. LLVM does it only where the number of trips is a constant too. */
#include "llvmopencl/regions/regions.h"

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

static LLVMBasicBlockRef latch_of(const struct weir_loop *loop) {
  return loop->continue_node->predecessors.at[0]->block;
}

static bool is_geometric(const struct weir_loop *loop) {
  LLVMValueRef branch = LLVMGetBasicBlockTerminator(latch_of(loop));
  LLVMValueRef test = LLVMIsConditional(branch) ? LLVMIsAICmpInst(LLVMGetCondition(branch)) : NULL;
  if (!test)
    return false;
  foreach_phi (phi, loop->header->block) {
    LLVMValueRef next = weir_incoming(phi, latch_of(loop));
    bool scales = has_opcode(next, LLVMShl) || has_opcode(next, LLVMLShr) ||
                  has_opcode(next, LLVMAShr) || has_opcode(next, LLVMSDiv) ||
                  (has_opcode(next, LLVMAdd) && is_shift_amount(phi) && has_small_bound(test));
    if (scales && operand(next, 0) == phi && LLVMIsConstant(operand(next, 1)) &&
        (operand(test, 0) == phi || operand(test, 0) == next))
      return true;
  }
  return false;
}

/* The size of a loop with the marked loops in it unrolled, or 0 if it holds no barrier. */
static uint64_t unrolled_size(const struct weir_flow *flow, const struct weir_loop *loop,
                              const struct weir_map *marked) {
  uint64_t size = 0;
  bool has_barrier = false;
  for (unsigned i = loop->header->index; i < loop->continue_node->index; i++) {
    const struct weir_node *node = flow->nodes.at[i];
    uint64_t copies = GEOMETRIC_TRIPS;
    for (const struct weir_loop *inner = node->loop; inner != loop; inner = inner->parent)
      copies *= weir_get(marked, inner) ? GEOMETRIC_TRIPS : 1;
    if (!node->block)
      continue;
    foreach_instruction (instruction, node->block) {
      size += copies;
      has_barrier |= weir_cut_at(instruction) == WEIR_BARRIER_CUT;
    }
  }
  return has_barrier ? size : 0;
}

void weir_mark_unrolling(struct weir_unit *unit) {
  if (unit->method != WEIR_METHOD_SIMD || !unit->geometry.size[WEIR_X])
    return;
  const struct weir_flow *flow = weir_analyse_flow(unit->ir, unit->kernel);
  struct weir_map marked = {0};
  for (unsigned i = flow->loops.count; i-- > 0;) {
    struct weir_loop *loop = flow->loops.at[i];
    uint64_t size = is_geometric(loop) ? unrolled_size(flow, loop, &marked) : 0;
    if (size && size <= MAX_UNROLLED_SIZE) {
      weir_insert(unit->ir->pool, &marked, loop);
      weir_hint_loop(unit->ir, LLVMGetBasicBlockTerminator(latch_of(loop)), "llvm.loop.unroll.full",
                     NULL);
    }
  }
}
