/* The cost model's figures for a region. They need only rank the choices that plan.c has. */
#include "llvmopencl/analysis/accesses.h"
#include "llvmopencl/analysis/primitives.h"
#include "llvmopencl/plan/plan.h"
#include "llvmopencl/vectorise/vectorise.h"

/* A divergent loop runs until its slowest lane is done. */
static const double DIVERGENT_TRIPS = 1.6;
/* How often one work-item takes an arm that some lane of a vector nearly always takes. */
static const double DIVERGENT_ARM = 0.6;
static const double OPERATION = 0.4;
/* For each lane of a gather or scatter. */
static const double SCATTERED = 1.75;
static const double MATH_CALL = 25;
static const double DIVISION = 5;
static const double LOCKED = 15;
static const double MISPREDICTION = 3;
static const double LOAD_LATENCY = 6;
static const double SUM_LATENCY = 2.5;
static const double ITEM_LOOP = 2.5;

struct estimator {
  struct weir_unit *unit;
  const struct weir_shapes *shapes;
  struct weir_estimate estimate;
  struct weir_map chains;
};

/* How many registers the wide form of a value, or of what a store writes, fills. */
static unsigned registers_for(const struct estimator *e, LLVMValueRef value) {
  if (kind_of(value) == LLVMVoidTypeKind)
    value = weir_operand_count(value) ? operand(value, 0) : value;
  uint64_t bytes = LLVMTypeIsSized(LLVMTypeOf(value)) ? size_of(e->unit->ir, LLVMTypeOf(value)) : 0;
  unsigned capacity = e->unit->job->target->vector_bits / 8;
  return (unsigned)((e->shapes->bundle.lanes * (bytes < 4 ? 4 : bytes) + capacity - 1) / capacity);
}

static double scalar_cost(LLVMValueRef instruction) {
  if (LLVMIsAPHINode(instruction) || LLVMIsACastInst(instruction) ||
      weir_pointer_before(instruction) || LLVMIsATerminatorInst(instruction) ||
      has_opcode(instruction, LLVMFreeze))
    return 0;
  if (weir_calls_family(instruction, WEIR_MATH))
    return MATH_CALL;
  if (weir_calls_family(instruction, WEIR_DIVIDE) || has_opcode(instruction, LLVMFDiv) ||
      weir_calls_family(instruction, "llvm.sqrt."))
    return DIVISION;
  if (weir_address(instruction) && LLVMIsAtomic(instruction))
    return LLVMIsAtomicSingleThread(instruction) ? 1 : LOCKED;
  return LLVMIsACallInst(instruction) && !weir_called_intrinsic(instruction) ? MATH_CALL
                                                                             : OPERATION;
}

static double access_cost(struct estimator *e, LLVMValueRef instruction) {
  unsigned lanes = e->shapes->bundle.lanes;
  struct weir_access access = weir_classify_access(e->unit->ir, e->shapes, instruction);
  unsigned capacity = e->unit->job->target->vector_bits / 8;
  bool is_masked = !is_full(e->shapes, node_of(e->shapes->flow, instruction));
  bool is_gathered = access.kind == WEIR_GATHERED &&
                     (access.components > 1 ||
                      weir_shape_of(e->shapes, weir_address(instruction)).kind == WEIR_VARYING);
  e->estimate.gathers_in_loop |= is_gathered && node_of(e->shapes->flow, instruction)->loop;
  switch (access.kind) {
  case WEIR_UNIFORM_ACCESS:
    return OPERATION;
  case WEIR_CONTIGUOUS:
    return registers_for(e, instruction);
  case WEIR_PERMUTED:
    return 2 + 2.0 * access.span * access.size / capacity;
  case WEIR_STRIDED:
    return lanes * (is_masked ? SCATTERED : SCATTERED / 2);
  case WEIR_TESTED:
    return lanes * SCATTERED / 3;
  default:
    return lanes * (access.size * access.components > 8 ? SCATTERED * 0.75 : SCATTERED);
  }
}

static double vector_cost(struct estimator *e, LLVMValueRef instruction) {
  double cost = scalar_cost(instruction);
  if (weir_is_plain_access(instruction))
    return access_cost(e, instruction);
  if (weir_address(instruction) && is_uniform(e->shapes, weir_address(instruction)) &&
      has_opcode(instruction, LLVMAtomicRMW))
    return cost + 4;
  if (weir_touches_memory(instruction))
    return (cost + SCATTERED) * e->shapes->bundle.lanes;
  if (weir_shape_of(e->shapes, instruction).kind <= WEIR_LINEAR)
    return cost;
  return 2 * cost * registers_for(e, instruction);
}

static bool is_real(LLVMValueRef value) {
  LLVMTypeKind kind = LLVMGetTypeKind(component_type(LLVMTypeOf(value)));
  return kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind;
}

static void extend_chain(struct estimator *e, LLVMValueRef instruction) {
  if (weir_touches_memory(instruction) || LLVMIsAPHINode(instruction))
    return;
  bool real = is_real(instruction);
  unsigned *length = weir_new(e->unit->ir->pool, unsigned, 1);
  foreach_operand (i, instruction) {
    const unsigned *before = weir_get(&e->chains, operand(instruction, i));
    if (before && *before >= *length && is_real(operand(instruction, i)) == real &&
        !weir_calls_family(instruction, WEIR_MATH))
      *length = *before + 1;
  }
  weir_put(e->unit->ir->pool, &e->chains, instruction, length);
  unsigned *longest = real ? &e->estimate.chain : &e->estimate.integer_chain;
  *longest = *length > *longest ? *length : *longest;
}

/* Whether a value hangs on what an earlier trip of the loop computed, other than a counter. */
static bool is_recurrent(const struct estimator *e, const struct weir_loop *loop,
                         LLVMValueRef value, unsigned depth) {
  if (!depth || weir_shape_of(e->shapes, value).kind != WEIR_VARYING ||
      !loop_holds(loop, node_of(e->shapes->flow, value)))
    return false;
  if (LLVMIsAPHINode(value) && node_of(e->shapes->flow, value) == loop->header) {
    LLVMValueRef next = weir_incoming(value, loop->continue_node->predecessors.at[0]->block);
    return !has_opcode(next, LLVMAdd) ||
           weir_shape_of(e->shapes, operand(next, 1)).kind != WEIR_UNIFORM;
  }
  foreach_operand (i, value)
    if (is_recurrent(e, loop, operand(value, i), depth - 1))
      return true;
  return false;
}

/* What one work-item waits for, and a vector's lanes wait for together. */
static double scalar_stall(const struct estimator *e, const struct weir_node *node,
                           LLVMValueRef instruction) {
  /* The chains of several sums overlap, so only the first counts. */
  if (is_header(node) && is_real(instruction) && LLVMIsAPHINode(instruction)) {
    LLVMValueRef first = LLVMGetFirstInstruction(node->block);
    while (!is_real(first))
      first = LLVMGetNextInstruction(first);
    return first == instruction ? SUM_LATENCY : 0;
  }
  if (LLVMIsALoadInst(instruction))
    return node->loop && is_recurrent(e, node->loop, weir_address(instruction), 8) ? LOAD_LATENCY
                                                                                   : 0;
  if (!LLVMIsABranchInst(instruction) || !e->shapes->divergence[node->index].diverges)
    return 0;
  bool turns = is_continue(node->successors[0]) || is_continue(node->successors[1]);
  bool by_data = weir_shape_of(e->shapes, LLVMGetCondition(instruction)).kind == WEIR_VARYING;
  return by_data && !turns ? MISPREDICTION : OPERATION;
}

static bool loop_diverges(const struct weir_shapes *shapes, const struct weir_loop *loop) {
  return shapes->divergence[loop->continue_node->index].may_be_empty &&
         !is_full(shapes, loop->continue_node);
}

static void add_node(struct estimator *e, const struct weir_node *node) {
  struct weir_estimate *estimate = &e->estimate;
  const struct weir_divergence *arrival = &e->shapes->divergence[node->index];
  double scalar_runs = 1;
  double vector_runs = 1;
  for (const struct weir_loop *loop = node->loop; loop; loop = loop->parent) {
    scalar_runs *= WEIR_LIKELY_TRIPS;
    vector_runs *=
        WEIR_LIKELY_TRIPS *
        (loop_diverges(e->shapes, loop) && !weir_ends_by_id_test(e->shapes, loop) ? DIVERGENT_TRIPS
                                                                                  : 1);
  }
  estimate->is_masked |= !is_full(e->shapes, node);
  if (arrival->may_be_empty && !is_full(e->shapes, node) && !node->loop)
    scalar_runs *= DIVERGENT_ARM;
  if (arrival->diverges)
    estimate->vector_cost += 2 * vector_runs;
  foreach_instruction (instruction, node->block) {
    struct weir_shape shape = weir_shape_of(e->shapes, instruction);
    estimate->scalar_cost +=
        scalar_runs * (scalar_cost(instruction) + scalar_stall(e, node, instruction));
    estimate->vector_cost += vector_runs * vector_cost(e, instruction);
    if (shape.kind >= WEIR_IRREGULAR || has_opcode(instruction, LLVMStore)) {
      estimate->size++;
      extend_chain(e, instruction);
    }
  }
}

/* For what goes round the loop, and for what comes into it. */
static unsigned registers_of_loop(const struct estimator *e, const struct weir_loop *loop) {
  const struct weir_flow *flow = e->shapes->flow;
  struct weir_map counted = {0};
  unsigned registers = 0;
  weir_values body = {0};
  for (unsigned i = loop->header->index; i < loop->continue_node->index; i++)
    if (flow->nodes.at[i]->block)
      foreach_instruction (instruction, flow->nodes.at[i]->block)
        if (weir_shape_of(e->shapes, instruction).kind >= WEIR_IRREGULAR)
          weir_push(e->unit->ir->pool, body, instruction);
  foreach_item (instruction, body) {
    if (LLVMIsAPHINode(instruction) && node_of(flow, instruction) == loop->header) {
      registers += registers_for(e, instruction);
      continue;
    }
    foreach_operand (i, instruction) {
      LLVMValueRef value = operand(instruction, i);
      if (weir_shape_of(e->shapes, value).kind >= WEIR_IRREGULAR && LLVMIsAInstruction(value) &&
          !loop_holds(loop, node_of(flow, value)) &&
          weir_insert(e->unit->ir->pool, &counted, value))
        registers += registers_for(e, value);
    }
  }
  return registers;
}

struct weir_estimate weir_estimate(struct weir_unit *unit, const struct weir_shapes *shapes) {
  struct estimator e = {.unit = unit, .shapes = shapes, .estimate.scalar_cost = ITEM_LOOP};
  foreach_item (node, shapes->flow->nodes)
    if (node->block)
      add_node(&e, node);
  foreach_item (loop, shapes->flow->loops) {
    unsigned registers = registers_of_loop(&e, loop);
    e.estimate.registers = registers > e.estimate.registers ? registers : e.estimate.registers;
    e.estimate.has_loop = true;
    e.estimate.has_data_dependent_loop |=
        loop_diverges(shapes, loop) && !weir_ends_by_id_test(shapes, loop);
  }
  return e.estimate;
}
