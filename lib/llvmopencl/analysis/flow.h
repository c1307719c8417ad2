/* A function's control flow as an acyclic graph in one fixed order.
 *
 * Each loop ends with a continue node, which its back edges lead to, and each return leads to one
 * last node. So every edge points forward. The nodes of a loop are consecutive, and so are the
 * nodes that a block dominates within its loop.
 *
 * Needs reducible flow with no switch and no unreachable block. */
#ifndef WEIR_FLOW_H
#define WEIR_FLOW_H

#include "llvmopencl/base/ir.h"

/* What cost models take a loop to make. */
enum {
  WEIR_LIKELY_TRIPS = 8
};

struct weir_node;
typedef WEIR_LIST(struct weir_node *) weir_nodes;

struct weir_loop {
  struct weir_node *header;
  struct weir_node *continue_node;
  struct weir_loop *parent;
  unsigned depth; /* 1 for an outermost loop */
};

struct weir_node {
  LLVMBasicBlockRef block; /* NULL for a continue node and for the last node */
  unsigned index;
  struct weir_node *dominator;
  struct weir_loop *loop; /* the innermost, or NULL */
  /* In the order of the terminator's successors. A continue node has none. */
  struct weir_node *successors[2];
  unsigned successor_count;
  weir_nodes predecessors;
};

struct weir_flow {
  LLVMValueRef function;
  weir_nodes nodes;
  WEIR_LIST(struct weir_loop *) loops;
  struct weir_map node_of_block;
  /* One write to each class of memory that the function may change. */
  weir_values writes;
};

struct weir_flow *weir_analyse_flow(struct weir_ir *ir, LLVMValueRef function);

bool weir_dominates(const struct weir_node *dominator, const struct weir_node *node);

static inline struct weir_node *node_of_block(const struct weir_flow *flow,
                                              LLVMBasicBlockRef block) {
  return weir_get(&flow->node_of_block, block);
}

static inline struct weir_node *node_of(const struct weir_flow *flow, LLVMValueRef instruction) {
  return node_of_block(flow, LLVMGetInstructionParent(instruction));
}

static inline bool loop_holds(const struct weir_loop *loop, const struct weir_node *node) {
  return loop->header->index <= node->index && node->index <= loop->continue_node->index;
}

static inline bool is_defined_in(const struct weir_flow *flow, const struct weir_loop *loop,
                                 LLVMValueRef value) {
  return LLVMIsAInstruction(value) && loop_holds(loop, node_of(flow, value));
}

/* These two need loop-simplify form. */
static inline const struct weir_node *preheader_of(const struct weir_loop *loop) {
  return loop->header->dominator;
}

static inline const struct weir_node *latch_of(const struct weir_loop *loop) {
  return loop->continue_node->dominator;
}

/* Over the nodes of a loop that have a block, those of inner loops included. */
#define foreach_block_in(name, flow, loop)                                                         \
  for (const struct weir_node *(name) = (loop)->header; (name) != (loop)->continue_node;           \
       (name) = (flow)->nodes.at[(name)->index + 1])                                               \
    if ((name)->block)

static inline bool is_header(const struct weir_node *node) {
  return node->loop && node->loop->header == node;
}

static inline bool is_continue(const struct weir_node *node) {
  return node->loop && node->loop->continue_node == node;
}

/* The node whose block an edge into `node` really enters. */
static inline struct weir_node *destination_of(struct weir_node *node) {
  return is_continue(node) ? node->loop->header : node;
}

#endif
