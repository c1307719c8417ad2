/* Planning: how each region is run for a group, as lanes x copies inside a loop over what is left,
 * and the passes that fit a region's code to that. */
#ifndef WEIR_PLAN_H
#define WEIR_PLAN_H

#include "llvmopencl/unit/unit.h"

/* In their order. */
void weir_choose_axis(struct weir_unit *unit);
void weir_split_loops(struct weir_unit *unit);
void weir_unroll_row_walks(struct weir_unit *unit);
void weir_coalesce_accesses(struct weir_unit *unit);
void weir_defer_sums(struct weir_unit *unit);
void weir_plan_regions(struct weir_unit *unit);
void weir_split_walks(struct weir_unit *unit);
void weir_peel_loops(struct weir_unit *unit);

/* The pass "coalesce" for the function that those shapes are of. */
void weir_coalesce_in(struct weir_unit *unit, const struct weir_shapes *shapes);

/* The suffix of a region's copy from before its row walks were unrolled. "plan" removes it. */
#define WEIR_ROLLED "rolled"
/* On that copy, if LLVM can vectorise a loop of it along the row. */
#define WEIR_VECTORISABLE_MARK "weir-vectorisable"

/* Above this group size, `replicate` puts its copies inside a loop. */
enum {
  WEIR_MAX_STRAIGHT_GROUP = 64
};

/* It is kept as marks on the region's function. */
struct weir_plan {
  unsigned lanes;
  /* With one lane they run one after another, and otherwise in step. */
  unsigned copies;
  bool copies_along_y;
  /* The rows lie end to end, so a vector may hold several. */
  bool spans_rows;
  /* The region has a fast version, for whole bundles in which no id test changes. */
  bool versioned;
  /* The region computes uniform values only. */
  bool runs_once;
  /* The whole group is written out, with no loop. */
  bool straight;
};

struct weir_plan weir_plan_of(LLVMValueRef region);
void weir_record_plan(LLVMValueRef region, struct weir_plan plan);

/* The bundle that runs a plan, with lanes along that id. */
struct weir_bundle weir_bundle_for(const struct weir_unit *unit, struct weir_plan plan,
                                   enum weir_id axis);
/* The shapes in one vector of the likely length, before a region has a plan; NULL if it can have no
 * lanes. */
const struct weir_shapes *weir_likely_shapes(struct weir_unit *unit, LLVMValueRef region);

/* The planner's choice for a region, with lanes along that id. It changes nothing. */
struct weir_choice {
  struct weir_plan plan;
  double cycles; /* for each work-item */
  /* Why a `simd` region is scalar, and the instruction to blame, if there is one. */
  const char *why_scalar;
  LLVMValueRef culprit;
};

struct weir_choice weir_choose_plan(struct weir_unit *unit, LLVMValueRef region, enum weir_id axis);

#endif
