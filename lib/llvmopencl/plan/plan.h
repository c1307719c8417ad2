/* How one region is run for a group: lanes x copies inside a loop over what is left.
 *
 *   for each row:
 *     for (x = 0; x < size && !finished(x); )
 *       if (a whole bundle is left && settled(x))  fast(x),     x += lanes * copies
 *       else                                       general(x),  x += what that covers
 */
#ifndef WEIR_PLAN_H
#define WEIR_PLAN_H

#include "llvmopencl/regions/regions.h"

/* Above this group size, `replicate` puts its copies inside a loop. */
enum {
  WEIR_MAX_STRAIGHT_GROUP = 64
};

struct weir_version {
  /* NULL for scalar code, whose copies run one after another. */
  const struct weir_shapes *shapes;
  unsigned lanes;
  unsigned copies; /* 0 if the plan has no such version */
  bool partial;    /* the row may end inside the vector */
  LLVMValueRef function;
};

struct weir_plan {
  const struct weir_region *region;
  /* The shapes in one vector, with nothing assumed. */
  const struct weir_shapes *shapes;
  /* The region computes uniform values only. */
  bool runs_once;
  /* The whole group is written out, with no loop. */
  bool straight;
  bool copies_along_y;
  struct weir_version fast;
  struct weir_version general;
  /* An id test, and the result without which a work-item has nothing to do. */
  LLVMValueRef guard;
  bool guard_admits;
  /* Why a `simd` region is scalar, and the instruction to blame, if there is one. */
  const char *why_scalar;
  LLVMValueRef culprit;
};

struct weir_plan *weir_plan_region(struct weir_unit *unit, const struct weir_region *region);
/* Sets the plan's guard, if the region has one. */
void weir_find_guard(struct weir_plan *plan);
/* Whether an instruction of the region accesses the slot of a uniform value. */
bool weir_keeps_uniform(const struct weir_region *region, LLVMValueRef instruction);

/* What the cost model knows of a region in one kind of bundle. Costs are in rough cycles. */
struct weir_estimate {
  double vector_cost; /* of one bundle */
  double scalar_cost; /* of one work-item */
  unsigned size;      /* the instructions written for each copy */
  unsigned registers; /* that a copy keeps busy round its busiest loop */
  unsigned chain;     /* the longest run of dependent floating-point operations */
  unsigned integer_chain;
  bool has_loop;
  bool has_data_dependent_loop; /* its lanes may make very different numbers of trips */
  bool gathers_in_loop;         /* that, not latency, then bounds its speed */
  bool is_masked;
};

struct weir_estimate weir_estimate(struct weir_unit *unit, const struct weir_shapes *shapes);

/* The version that does most of the work. */
static inline const struct weir_version *main_version(const struct weir_plan *plan) {
  return plan->fast.copies ? &plan->fast : &plan->general;
}

/* How many work-items of a row one call of a version covers. */
static inline unsigned span_of(const struct weir_plan *plan, const struct weir_version *version) {
  return version->lanes * (plan->copies_along_y ? 1 : version->copies);
}

/* These build tests from the region's arguments for a bundle's first work-item. */

/* Whether all the assumptions of `shapes` hold. */
LLVMValueRef weir_test_assumptions(struct weir_ir *ir, const struct weir_shapes *shapes,
                                   LLVMValueRef *arguments);
/* Whether the guard admits the first work-item. */
LLVMValueRef weir_test_admitted(struct weir_ir *ir, const struct weir_plan *plan,
                                LLVMValueRef *arguments);
/* Whether the guard says the same for the `count` work-items that follow the first. */
LLVMValueRef weir_test_guard_constant(struct weir_ir *ir, const struct weir_plan *plan,
                                      LLVMValueRef *arguments, LLVMValueRef count);

#endif
