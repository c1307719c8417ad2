/* Dominators (Cooper, Harvey and Kennedy, "A simple, fast dominance algorithm"), natural loops,
 * and an order that keeps both compact. Until that order is made, a node's index is its place in
 * reverse postorder. */
#include "llvmopencl/analysis/flow.h"

#include "llvmopencl/analysis/objects.h"

#include <assert.h>

struct analysis {
  struct weir_pool *pool;
  struct weir_flow *flow;
  weir_nodes postorder;
  /* By index: the nodes to place right after a node, and after the loop that it heads. */
  weir_nodes *after_node;
  weir_nodes *after_loop;
};

static struct weir_node *visit(struct analysis *a, LLVMBasicBlockRef block) {
  struct weir_node *node = node_of_block(a->flow, block);
  if (node)
    return node;
  node = weir_new(a->pool, struct weir_node, 1);
  node->block = block;
  weir_put(a->pool, &a->flow->node_of_block, block, node);
  LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
  node->successor_count = LLVMGetNumSuccessors(terminator);
  assert(node->successor_count <= 2);
  for (unsigned i = node->successor_count; i-- > 0;) {
    node->successors[i] = visit(a, LLVMGetSuccessor(terminator, i));
    weir_push(a->pool, node->successors[i]->predecessors, node);
  }
  weir_push(a->pool, a->postorder, node);
  return node;
}

static struct weir_node *common_dominator(struct weir_node *first, struct weir_node *second) {
  while (first != second) {
    if (first->index > second->index)
      first = first->dominator;
    else
      second = second->dominator;
  }
  return first;
}

/* In reducible flow, back edges change no dominator, so one sweep is enough. */
static void find_dominator(struct weir_node *node) {
  foreach_item (from, node->predecessors)
    if (from->index < node->index)
      node->dominator = node->dominator ? common_dominator(node->dominator, from) : from;
}

/* Inner loops must have been found already. */
static void find_loop(struct analysis *a, struct weir_node *header) {
  weir_nodes work = {0};
  foreach_item (from, header->predecessors)
    if (from->index >= header->index)
      weir_push(a->pool, work, from);
  if (!work.count)
    return;
  struct weir_loop *loop = weir_new(a->pool, struct weir_loop, 1);
  loop->header = header;
  loop->continue_node = weir_new(a->pool, struct weir_node, 1);
  header->loop = loop;
  loop->continue_node->loop = loop;
  while (work.count) {
    struct weir_node *node = work.at[--work.count];
    struct weir_loop *inner = node->loop;
    while (inner && inner->parent)
      inner = inner->parent;
    if (inner == loop)
      continue;
    if (inner) {
      inner->parent = loop;
      node = inner->header;
    } else {
      node->loop = loop;
    }
    foreach_item (from, node->predecessors)
      weir_push(a->pool, work, from);
  }
}

static bool encloses(const struct weir_loop *outer, const struct weir_loop *inner) {
  while (inner && inner != outer)
    inner = inner->parent;
  return inner == outer;
}

/* A node follows its dominator, or else the outermost loop that lies between them. */
static void attach(struct analysis *a, struct weir_node *node) {
  struct weir_loop *left = NULL;
  for (struct weir_loop *loop = node->dominator->loop; loop && !encloses(loop, node->loop);
       loop = loop->parent)
    left = loop;
  if (left)
    weir_push(a->pool, a->after_loop[left->header->index], node);
  else
    weir_push(a->pool, a->after_node[node->dominator->index], node);
}

static void append(struct analysis *a, struct weir_node *node) {
  node->index = a->flow->nodes.count;
  node->predecessors.count = 0;
  weir_push(a->pool, a->flow->nodes, node);
}

static void place(struct analysis *a, struct weir_node *node) {
  unsigned old_index = node->index;
  append(a, node);
  if (is_header(node)) {
    node->loop->depth = node->loop->parent ? node->loop->parent->depth + 1 : 1;
    weir_push(a->pool, a->flow->loops, node->loop);
  }
  foreach_item (next, a->after_node[old_index])
    place(a, next);
  if (is_header(node))
    append(a, node->loop->continue_node);
  foreach_item (next, a->after_loop[old_index])
    place(a, next);
}

static void link_forward(struct analysis *a, struct weir_node *node, struct weir_node *last) {
  if (!node->successor_count)
    node->successors[node->successor_count++] = last;
  for (unsigned i = 0; i < node->successor_count; i++) {
    if (node->successors[i]->index <= node->index)
      node->successors[i] = node->successors[i]->loop->continue_node;
    weir_push(a->pool, node->successors[i]->predecessors, node);
  }
}

struct weir_flow *weir_analyse_flow(struct weir_ir *ir, LLVMValueRef function) {
  struct weir_flow *flow = weir_new(ir->pool, struct weir_flow, 1);
  flow->function = function;
  struct analysis a = {.pool = ir->pool, .flow = flow};
  struct weir_node *entry = visit(&a, LLVMGetEntryBasicBlock(function));
  unsigned count = a.postorder.count;
  foreach_item (node, a.postorder)
    node->index = count - 1 - node_index;
  for (unsigned i = count; i-- > 0;)
    find_dominator(a.postorder.at[i]);
  foreach_item (node, a.postorder)
    find_loop(&a, node);

  a.after_node = weir_new(a.pool, weir_nodes, count);
  a.after_loop = weir_new(a.pool, weir_nodes, count);
  for (unsigned i = count - 1; i-- > 0;)
    attach(&a, a.postorder.at[i]);
  place(&a, entry);

  struct weir_node *last = weir_new(a.pool, struct weir_node, 1);
  append(&a, last);
  foreach_item (node, flow->nodes) {
    if (node->block)
      link_forward(&a, node, last);
    else
      find_dominator(node);
  }
  struct weir_map classes = {0};
  foreach_block (block, function)
    weir_add_writes(ir, block, &flow->writes, &classes);
  return flow;
}

bool weir_dominates(const struct weir_node *dominator, const struct weir_node *node) {
  while (node && node->index > dominator->index)
    node = node->dominator;
  return node == dominator;
}
