#include "llvmopencl/plan/frequency.h"

#include "llvmopencl/analysis/guards.h"
#include "llvmopencl/analysis/induction.h"

#include <math.h>

enum {
  /* Of a loop whose count is not known, and of one that strides over the ids. */
  LIKELY_TRIPS = 32,
  LIKELY_STRIDES = 8,
  /* Of a loop that counts nothing, as a retry or a search by halves. */
  LIKELY_RETRIES = 5,
  MAX_DEPTH = 8,
};

/* How often one work-item takes an arm that some lane of a vector nearly always takes. */
static const double DIVERGENT_ARM = 0.6;
static const double LEAST_SHARE = 0.2;

bool weir_loop_diverges(const struct weir_shapes *shapes, const struct weir_loop *loop) {
  return shapes->divergence[loop->continue_node->index].may_be_empty &&
         !is_full(shapes, loop->continue_node) && !weir_ends_by_id_test(shapes, loop);
}

static bool has_counter(struct weir_ir *ir, const struct weir_shapes *shapes,
                        const struct weir_loop *loop) {
  struct weir_induction induction;
  foreach_phi (phi, loop->header->block)
    if (weir_find_induction(ir, shapes->flow, phi, &induction))
      return true;
  return false;
}

static double likely_trips(struct weir_ir *ir, const struct weir_shapes *shapes,
                           const struct weir_loop *loop) {
  uint64_t trips = weir_trip_count(ir, shapes->flow, loop);
  if (trips)
    return (double)trips;
  if (weir_ends_by_id_test(shapes, loop))
    return LIKELY_STRIDES;
  if (!has_counter(ir, shapes, loop))
    return LIKELY_RETRIES;
  /* Unrolling leaves a loop with longer steps, and one for the few trips that are left. */
  LLVMValueRef back_edge = LLVMGetBasicBlockTerminator(latch_of(loop)->block);
  if (!weir_has_loop_hint(ir, back_edge, "llvm.loop.unroll.disable"))
    return LIKELY_TRIPS;
  int64_t least = INT32_MAX;
  foreach_phi (phi, loop->header->block) {
    struct weir_induction induction;
    int64_t step = 0;
    if (weir_find_induction(ir, shapes->flow, phi, &induction) &&
        weir_constant_step(&induction, &step) && step && magnitude(step) < (uint64_t)least)
      least = (int64_t)magnitude(step);
  }
  bool is_remainder = strstr(LLVMGetBasicBlockName(loop->header->block), ".epil");
  return is_remainder ? 1 : least <= LIKELY_STRIDES ? LIKELY_TRIPS / (double)least : LIKELY_TRIPS;
}

/* The share of the work-items that tests of data let into a loop. The loop's own first test does
 * not count, since few fail it. */
static double share_entering(const struct weir_shapes *shapes, const struct weir_loop *loop) {
  const struct weir_node *arm = preheader_of(loop)->dominator;
  double share = 1;
  for (unsigned depth = 0; arm && arm->dominator && depth < MAX_DEPTH; depth++) {
    const struct weir_node *test = arm->dominator;
    if (test->loop == loop->parent && shapes->divergence[test->index].diverges &&
        !shapes->divergence[arm->index].reconverges && branches_on_data(shapes, test))
      share *= DIVERGENT_ARM;
    arm = test;
  }
  return fmax(share, LEAST_SHARE);
}

/* The share of the runs that come to a loop in one arm of an if and else which is not masked. */
static double share_of_arm(const struct weir_shapes *shapes, const struct weir_loop *loop,
                           bool is_scalar) {
  double share = 1;
  const struct weir_node *arm = preheader_of(loop);
  for (unsigned depth = 0; arm->dominator && depth < MAX_DEPTH; depth++, arm = arm->dominator) {
    const struct weir_node *test = arm->dominator;
    if (test->loop != loop->parent || test->successor_count != 2)
      continue;
    const struct weir_node *other = test->successors[test->successors[0] == arm];
    bool is_masked =
        shapes->divergence[test->index].diverges && (!is_scalar || branches_on_data(shapes, test));
    bool has_loops = false;
    foreach_item (rival, shapes->flow->loops)
      has_loops |= rival->parent == loop->parent && weir_dominates(other, rival->header);
    if (!is_masked && has_loops && arm->predecessors.count == 1 && other->predecessors.count == 1)
      share /= 2;
  }
  return share;
}

double weir_likely_runs(struct weir_ir *ir, const struct weir_shapes *shapes,
                        const struct weir_loop *loop, bool is_scalar) {
  double runs = likely_trips(ir, shapes, loop) * share_of_arm(shapes, loop, is_scalar);
  return is_scalar && weir_loop_diverges(shapes, loop) ? runs * share_entering(shapes, loop) : runs;
}

/* Every later node that others may wait at stands for a branch on the way. */
double weir_likely_share(const struct weir_shapes *shapes, const struct weir_node *node) {
  unsigned end = node->loop ? node->loop->continue_node->index : shapes->flow->nodes.count - 2;
  double share = 1;
  foreach_bit (waiting, shapes->divergence[node->index].waiting)
    if (waiting <= end && share > LEAST_SHARE)
      share *= DIVERGENT_ARM;
  return share;
}
