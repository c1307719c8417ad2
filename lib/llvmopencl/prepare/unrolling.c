/* Unrolls short loops whole. Besides those that LLVM picks, these are the barrier loops whose
 * counter doubles or halves, as in sorts, scans and FFTs. They have few trips, and with the counter
 * a constant, the lanes of their accesses lie in patterns that are known. LLVM does it only where
 * the number of trips is a constant too. And they are the loops that index a small private array
 * (arrays.c), and the nests of a small triangular solve. */
#include "llvmopencl/analysis/accesses.h"
#include "llvmopencl/analysis/induction.h"
#include "llvmopencl/prepare/prepare.h"
#include "llvmopencl/unit/remarks.h"

enum {
  /* The trips that such a loop is taken to make, and the instructions that may come of a nest. */
  GEOMETRIC_TRIPS = 7,
  MAX_UNROLLED_SIZE = 3500,
  /* The most trips that a pragma unrolls, of a loop that has no private array to gain. */
  MAX_ASKED_TRIPS = 128,
  MAX_TRIANGLE_SIDE = 16,
  TRIANGLE_BUDGET = 6000,
};

void weir_unroll_whole(struct weir_ir *ir, const struct weir_loop *loop) {
  weir_hint_loop(ir, LLVMGetBasicBlockTerminator(latch_of(loop)->block), "llvm.loop.unroll.full",
                 NULL);
}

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
      weir_unroll_whole(unit->ir, loop);
    }
  }
}

bool weir_asks_to_unroll(struct weir_ir *ir, LLVMValueRef branch) {
  return weir_has_loop_hint(ir, branch, "llvm.loop.unroll.enable") ||
         weir_has_loop_hint(ir, branch, "llvm.loop.unroll.full");
}

static bool is_small(LLVMValueRef value, int64_t most) {
  int64_t number = 0;
  return weir_is_integer(value, &number) && number >= -most && number <= most;
}

static bool counts_by_one(struct weir_ir *ir, const struct weir_flow *flow, LLVMValueRef phi,
                          struct weir_induction *counter) {
  int64_t step = 0;
  return weir_find_induction(ir, flow, phi, counter) && weir_constant_step(counter, &step) &&
         (step == 1 || step == -1);
}

/* Whether a loop runs between a small constant and the small counter of the loop round it. */
static bool is_triangular(struct weir_ir *ir, const struct weir_flow *flow,
                          const struct weir_loop *loop) {
  LLVMValueRef branch = LLVMGetBasicBlockTerminator(latch_of(loop)->block);
  LLVMValueRef test = LLVMIsConditional(branch) ? LLVMIsAICmpInst(LLVMGetCondition(branch)) : NULL;
  foreach_phi (phi, loop->header->block) {
    struct weir_induction inner, outer;
    if (!test || !counts_by_one(ir, flow, phi, &inner) || operand(test, 0) != inner.next)
      continue;
    LLVMValueRef ends[] = {inner.start, operand(test, 1)};
    bool starts_fixed = LLVMIsConstant(inner.start);
    LLVMValueRef moving = ends[starts_fixed];
    if (has_opcode(moving, LLVMAdd) && is_small(operand(moving, 1), 1))
      moving = operand(moving, 0);
    if (is_small(ends[!starts_fixed], MAX_TRIANGLE_SIDE) &&
        counts_by_one(ir, flow, moving, &outer) && outer.loop == loop->parent &&
        is_small(outer.start, MAX_TRIANGLE_SIDE))
      return true;
  }
  return false;
}

static bool lies_in_unrolled_loop(struct weir_ir *ir, const struct weir_loop *loop) {
  while ((loop = loop->parent))
    if (weir_asks_to_unroll(ir, LLVMGetBasicBlockTerminator(latch_of(loop)->block)))
      return true;
  return false;
}

/* When unrolled. Any other loop in it might be unrolled too, so then there is no bound. */
static uint64_t size_of_triangle(struct weir_ir *ir, const struct weir_flow *flow,
                                 const struct weir_loop *outer, uint64_t trips) {
  uint64_t size = 0;
  foreach_block_in (node, flow, outer) {
    if (node->loop != outer && is_header(node) &&
        (node->loop->parent != outer || !is_triangular(ir, flow, node->loop)))
      return UINT64_MAX;
    foreach_instruction (instruction, node->block)
      size += node->loop == outer ? trips : trips * trips / 2;
  }
  return size;
}

/* Once the outer loop of a small triangular solve is gone, LLVM can count the inner ones. */
static bool mark_triangles(struct weir_unit *unit) {
  const struct weir_flow *flow = weir_analyse_flow(unit->ir, unit->kernel);
  uint64_t budget = TRIANGLE_BUDGET;
  foreach_item (loop, flow->loops) {
    uint64_t trips = loop->parent ? weir_trip_count(unit->ir, flow, loop->parent) : 0;
    if (!trips || trips > MAX_TRIANGLE_SIDE || !is_triangular(unit->ir, flow, loop) ||
        weir_holds_cut(flow, loop->parent) || lies_in_unrolled_loop(unit->ir, loop->parent))
      continue;
    uint64_t size = size_of_triangle(unit->ir, flow, loop->parent, trips);
    if (size > budget)
      continue;
    budget -= size;
    weir_unroll_whole(unit->ir, loop->parent);
    weir_unroll_whole(unit->ir, loop);
    weir_remark(unit, LLVMGetBasicBlockTerminator(latch_of(loop)->block),
                "the triangle of loops is unrolled");
  }
  return budget < TRIANGLE_BUDGET;
}

static bool touches_private_memory(const struct weir_flow *flow, const struct weir_loop *loop) {
  foreach_block_in (node, flow, loop)
    foreach_instruction (instruction, node->block)
      if (weir_address(instruction) && LLVMIsAAllocaInst(weir_base_of(weir_address(instruction))))
        return true;
  return false;
}

/* A pragma is a hint, and was written for a GPU. */
static void ignore_long_pragmas(struct weir_unit *unit, LLVMValueRef function) {
  struct weir_ir *ir = unit->ir;
  const struct weir_flow *flow = weir_analyse_flow(ir, function);
  foreach_item (loop, flow->loops) {
    LLVMValueRef back_edge = LLVMGetBasicBlockTerminator(latch_of(loop)->block);
    if (!weir_asks_to_unroll(ir, back_edge) || weir_trip_count(ir, flow, loop) <= MAX_ASKED_TRIPS ||
        touches_private_memory(flow, loop))
      continue;
    weir_remark(unit, back_edge, "the loop is too long to unroll whole");
    LLVMSetMetadata(back_edge, metadata_kind(ir->context, "llvm.loop"), NULL);
  }
}

void weir_unroll_loops(struct weir_unit *unit) {
  if (!unit->optimise)
    return;
  foreach_value (function, weir_bodies(unit->ir, NULL))
    ignore_long_pragmas(unit, function);
  if (unit->method == WEIR_METHOD_SIMD && group_items(unit))
    mark_barrier_loops(unit);
  if (unit->method == WEIR_METHOD_SIMD)
    weir_mark_indexing_loops(unit);
  bool has_triangles = unit->method == WEIR_METHOD_SIMD && mark_triangles(unit);
  unsigned before = weir_calls(unit->ir, primitive_name(WEIR_BARRIER)).count;
  weir_optimise(unit, NULL, "loop(loop-deletion,loop-unroll-full),sroa");
  weir_choose_elements(unit);
  if (has_triangles)
    weir_optimise(unit, unit->kernel, WEIR_COMBINE ",simplifycfg,early-cse<memssa>,dse");
  unsigned after = weir_calls(unit->ir, primitive_name(WEIR_BARRIER)).count;
  if (after > before)
    weir_remark(unit, unit->kernel, "unrolling makes %u barriers of %u", after, before);
}
