/* Uniformity analysis: how values, and the paths taken, differ among work-items that run in step.
 *
 * The work-items form a bundle: `copies` vectors of `lanes` neighbours along x. They visit the
 * nodes of the flow in order. At a branch that they disagree on, some go on and the others wait at
 * a later node. A phi that such waiting work-items meet others at is varying, which covers values
 * used after a loop with a divergent exit too (Moll and Hack, "Partial control-flow
 * linearization", 2018).
 *
 * Needs LCSSA form, and a function whose first parameters are those of enum weir_id. */
#ifndef WEIR_SHAPES_H
#define WEIR_SHAPES_H

#include "llvmopencl/analysis/flow.h"

enum {
  WEIR_MAX_LANES = 64,
  WEIR_MAX_COPIES = 8
};

/* The leading i32 parameters of every function that stands for one work-item. */
enum weir_id {
  /* The local id. These axes are the dimensions with the one that gives the lanes put first. */
  WEIR_X,
  WEIR_Y,
  WEIR_Z,
  /* The work-item's index in arrays that have an element for each. It rises with x. */
  WEIR_ITEM,
  WEIR_ID_COUNT,
};

/* On the parameters that hold the global id of the group's first work-item, and the group's id. */
#define WEIR_FIRST_ID_MARK "weir-first-id"
#define WEIR_GROUP_ID_MARK "weir-group-id"

enum weir_shape_kind {
  WEIR_UNREACHED,
  WEIR_UNIFORM,
  WEIR_LINEAR,
  /* Follows from the ids by no rule that we know. It is often contiguous at run time. */
  WEIR_IRREGULAR,
  WEIR_VARYING,
};

struct weir_shape {
  enum weir_shape_kind kind;
  /* Lane i holds lane 0's value plus i * stride, in its low `bits` bits. These are all its bits,
   * or at least 32 of them. */
  int64_t stride;
  unsigned bits;
  /* The kind holds within each copy, but says nothing about how copies compare. */
  bool per_copy;
  /* Unless 0, the kind holds only between steps, which lie this many work-items apart. */
  uint64_t step;
  /* Computed from parameters alone, with no phi, trap or changing memory on the way. */
  bool from_parameters;
};

/* The map from lanes and copies to work-items. */
struct weir_bundle {
  unsigned lanes; /* 0 for the whole group */
  unsigned copies;
  /* The id that rises along the lanes. Only the planner asks about another than x. */
  enum weir_id axis;
  /* The copies are of neighbouring rows, not the next vectors of one. */
  bool copies_along_y;
  /* Unless 0, the group's sizes: its rows lie end to end, as one, and only WEIR_ITEM is linear. */
  unsigned spanned[3];
  /* Assume that id tests, and divisions of ids, do not change inside the bundle, and that no
   * work-item has returned. */
  bool versioned;
  /* The length of a row, or 0 if it is not known. */
  unsigned row;
  /* In the clone of a function: the kind of each parameter, and whether it is called under a mask.
   */
  const enum weir_shape_kind *parameters;
  bool is_masked;
  /* Take no load for uniform: memory may change between two work-items' loads. */
  bool distrust_memory;
  /* Unless NULL, a set of instructions that are varying whatever their operands are. */
  const struct weir_map *varying;
};

/* What may hold when the bundle is at a node. */
struct weir_divergence {
  /* The later nodes that other work-items may be waiting at. */
  struct weir_bits waiting;
  /* Work-items may come by several edges, or on several trips of a loop, and meet here. */
  bool reconverges;
  /* The bundle may get here with no work-item to run. */
  bool may_be_empty;
  /* The node ends with a branch that work-items may disagree on. */
  bool diverges;
};

struct weir_shapes {
  const struct weir_flow *flow;
  struct weir_bundle bundle;
  struct weir_map of_value;
  struct weir_divergence *divergence; /* by node index */
  /* The instructions whose shape rests on `versioned`. */
  weir_values assumptions;
  /* Where a vector holds several whole rows, the shapes within one. */
  const struct weir_shapes *in_row;
};

struct weir_shapes *weir_analyse_shapes(struct weir_ir *ir, const struct weir_flow *flow,
                                        struct weir_bundle bundle);

struct weir_shape weir_shape_of(const struct weir_shapes *shapes, LLVMValueRef value);

/* The shape of an instruction other than a phi, from its operands'. Sets `assumed` if it rests on
 * the bundle being versioned. */
struct weir_shape weir_derive_shape(struct weir_ir *ir, const struct weir_shapes *shapes,
                                    LLVMValueRef instruction, bool *assumed);

/* Whether the first and last lane of a value tell what lies between: it is linear in all its bits,
 * or a widening of such a value. */
bool weir_is_ramp(const struct weir_shapes *shapes, LLVMValueRef value);
/* The length of the steps that a shift, mask or division cuts its first operand into: UINT64_MAX
 * if only the run will tell, and 0 for any other operation on two values. */
uint64_t weir_step_length(LLVMValueRef instruction);

/* Whether a value is a global id: the sum of a group's first and a local one. */
bool weir_is_id_sum(LLVMValueRef value);
bool weir_has_divergent_operand(const struct weir_shapes *shapes, LLVMValueRef instruction);

/* Whether an instruction computes a value from its operands alone, and cannot trap. */
bool weir_is_pure(LLVMValueRef instruction);

/* The id along which rows follow each other. */
static inline enum weir_id copy_axis_of(enum weir_id axis) {
  return axis == WEIR_Y ? WEIR_X : WEIR_Y;
}

/* The same in every work-item of the bundle. */
static inline bool is_uniform(const struct weir_shapes *shapes, LLVMValueRef value) {
  struct weir_shape shape = weir_shape_of(shapes, value);
  return shape.kind == WEIR_UNIFORM && !shape.per_copy;
}

/* Whether a node ends with a branch on something that does not follow from the ids. */
static inline bool branches_on_data(const struct weir_shapes *shapes,
                                    const struct weir_node *node) {
  return shapes->divergence[node->index].diverges &&
         weir_shape_of(shapes, LLVMGetCondition(LLVMGetBasicBlockTerminator(node->block))).kind ==
             WEIR_VARYING;
}

/* The first node that work-items may be waiting at while `node` runs, or WEIR_NO_BIT. */
static inline unsigned first_waiting(const struct weir_shapes *shapes,
                                     const struct weir_node *node) {
  return weir_next_bit(shapes->divergence[node->index].waiting, 0);
}

/* Every work-item that entered the function is here when the node runs. */
static inline bool is_full(const struct weir_shapes *shapes, const struct weir_node *node) {
  return first_waiting(shapes, node) == WEIR_NO_BIT;
}

#endif
