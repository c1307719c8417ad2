/* Finds the part of a loop that can run ahead of the trips before it. */
#include "llvmopencl/vectorise/distribution.h"

#include "llvmopencl/analysis/accesses.h"
#include "llvmopencl/plan/prices.h"

enum {
  /* These bound the time of a build. */
  MAX_BODY_SIZE = 1000,
  MAX_STORES = 32,
};

static bool is_invariant(const struct weir_distribution *d, LLVMValueRef value) {
  return !is_defined_in(d->flow, d->loop, value);
}

static bool is_early(const struct weir_distribution *d, LLVMValueRef value) {
  return is_invariant(d, value) || weir_get(&d->front, value);
}

const struct weir_counter *weir_counter_of(const struct weir_distribution *d, LLVMValueRef value) {
  for (unsigned i = 0; i < d->counters.count; i++)
    if (value == d->counters.at[i].phi || value == d->counters.at[i].induction.next)
      return &d->counters.at[i];
  return NULL;
}

static void find_counters(struct weir_distribution *d) {
  foreach_phi (phi, d->loop->header->block) {
    struct weir_counter counter = {.phi = phi};
    bool counts = kind_of(phi) == LLVMIntegerTypeKind && width_of(phi) >= 32 &&
                  weir_find_induction(d->unit->ir, d->flow, phi, &counter.induction) &&
                  weir_is_additive(&counter.induction);
    foreach_item (update, counter.induction.updates)
      counts &= is_invariant(d, update.amount);
    if (counts) {
      weir_push(d->unit->ir->pool, d->counters, counter);
      weir_insert(d->unit->ir->pool, &d->front, phi);
    }
  }
}

/* The loop must end only at its latch, by comparing a counter with an invariant. */
static bool find_test(struct weir_distribution *d) {
  const struct weir_node *latch = latch_of(d->loop);
  foreach_block_in (node, d->flow, d->loop)
    for (unsigned side = 0; side < node->successor_count; side++)
      if (node->loop != d->loop || (node != latch && !loop_holds(d->loop, node->successors[side])))
        return false;
  if (latch->successor_count != 2)
    return false;
  d->goes_on = latch->successors[0] == d->loop->continue_node;
  d->exit = latch->successors[d->goes_on]->block;
  d->test = LLVMIsAICmpInst(LLVMGetCondition(LLVMGetBasicBlockTerminator(latch->block)));
  return d->exit && d->test && weir_counter_of(d, operand(d->test, 0)) &&
         is_invariant(d, operand(d->test, 1));
}

/* In their order. Fails if the loop has any other effect. */
static bool find_stores(const struct weir_distribution *d, weir_values *stores) {
  unsigned size = 0;
  foreach_block_in (node, d->flow, d->loop) {
    foreach_instruction (instruction, node->block) {
      if (++size > MAX_BODY_SIZE ||
          !(weir_is_simple_access(instruction) || weir_is_pure(instruction) ||
            LLVMIsAPHINode(instruction) || LLVMIsABranchInst(instruction)))
        return false;
      if (LLVMIsAStoreInst(instruction))
        weir_push(d->unit->ir->pool, *stores, instruction);
    }
  }
  return stores->count <= MAX_STORES;
}

static bool has_wide_indices(struct weir_ir *ir, LLVMValueRef access) {
  struct weir_offset offset = weir_expand_index(ir, weir_address(access));
  foreach_item (term, offset.terms)
    if (width_of(term.index) < 32)
      return false;
  return true;
}

/* Whether a store leaves alone what a load reads so many trips later, from `nearest` up to a strip.
 * The distances hold in their low 32 bits, and what is apart in those is apart. */
static bool spares(const struct weir_distribution *d, LLVMValueRef store, LLVMValueRef load,
                   unsigned nearest) {
  struct weir_ir *ir = d->unit->ir;
  int64_t apart = 0;
  int64_t stride = 0;
  if (!weir_may_overwrite(ir, store, load))
    return true;
  if (!weir_bytes_apart(ir, store, load, &apart) || !has_wide_indices(ir, load) ||
      !is_invariant(d, weir_base_of(weir_address(load))) ||
      !weir_trip_stride(ir, d->flow, d->loop, weir_address(load), &stride))
    return false;
  for (uint64_t trips = nearest; trips < WEIR_MAX_LANES; trips++) {
    int64_t start = sign_extend((uint64_t)apart + trips * (uint64_t)stride, 32);
    if (start < (int64_t)size_of(ir, weir_accessed_type(store)) &&
        start > -(int64_t)size_of(ir, weir_accessed_type(load)))
      return false;
  }
  return true;
}

/* The first `stored` of the stores come before the instruction. */
static bool can_run_early(const struct weir_distribution *d, LLVMValueRef instruction,
                          weir_values stores, unsigned stored) {
  if (LLVMIsAStoreInst(instruction) || LLVMIsABranchInst(instruction) ||
      weir_is_prefetch(instruction) || calls(instruction, WEIR_PRESENT))
    return false;
  if (LLVMIsAPHINode(instruction) && is_header(node_of(d->flow, instruction)))
    return false;
  foreach_operand (i, instruction)
    if (!is_early(d, operand(instruction, i)))
      return false;
  foreach_item (store, stores)
    if (LLVMIsALoadInst(instruction) && !spares(d, store, instruction, store_index >= stored))
      return false;
  return true;
}

static LLVMValueRef condition_of(const struct weir_node *node) {
  return node->successor_count == 2 ? LLVMGetCondition(LLVMGetBasicBlockTerminator(node->block))
                                    : NULL;
}

/* It ends with the first branch that it cannot decide, so it runs nothing that the loop does not.
 */
static void find_front(struct weir_distribution *d, weir_values stores) {
  unsigned stored = 0;
  foreach_block_in (node, d->flow, d->loop) {
    d->last = node;
    foreach_instruction (instruction, node->block) {
      if (can_run_early(d, instruction, stores, stored))
        weir_insert(d->unit->ir->pool, &d->front, instruction);
      stored += has_opcode(instruction, LLVMStore);
    }
    if (condition_of(node) && !is_early(d, condition_of(node)))
      return;
  }
}

static bool has_store(const struct weir_node *node) {
  foreach_instruction (instruction, node->block)
    if (LLVMIsAStoreInst(instruction))
      return true;
  return false;
}

/* Whether a trip that takes this edge hands on a header's phi as it got it. */
static bool passes_on(const struct weir_distribution *d, LLVMValueRef phi,
                      const struct weir_node *from, const struct weir_node *to) {
  LLVMValueRef next = weir_incoming(phi, latch_of(d->loop)->block);
  if (LLVMIsAPHINode(next) && LLVMGetInstructionParent(next) == to->block)
    next = weir_incoming(next, from->block);
  return next == phi || weir_counter_of(d, phi);
}

static bool is_handed_on(const struct weir_distribution *d, LLVMValueRef value) {
  foreach_phi (phi, d->loop->header->block)
    if (weir_incoming(phi, latch_of(d->loop)->block) == value)
      return !weir_counter_of(d, phi);
  return is_invariant(d, value);
}

/* A guard is the loop's first branch, if one side of it goes straight to the latch. */
static void find_guard(struct weir_distribution *d) {
  const struct weir_node *header = d->loop->header;
  const struct weir_node *latch = latch_of(d->loop);
  if (header == latch || header == d->last || !condition_of(header) || has_store(header) ||
      has_store(latch) || (header->successors[0] == latch) == (header->successors[1] == latch))
    return;
  foreach_phi (phi, header->block)
    if (!passes_on(d, phi, header, latch))
      return;
  foreach_phi (phi, d->exit)
    if (!is_handed_on(d, weir_incoming(phi, latch->block)))
      return;
  d->is_guarded = true;
  d->busy_side = header->successors[0] == latch;
}

/* A choice between floats needs no branch only if their own comparison makes it. But a branch must
 * go as it did in the front, also under relaxed math. */
static bool can_be_kept(LLVMValueRef value) {
  if (!LLVMIsAFCmpInst(value))
    return weir_is_number(component_type(LLVMTypeOf(value))) || width_of(value) == 1;
  foreach_use (use, value)
    if (LLVMIsABranchInst(LLVMGetUser(use)))
      return true;
  return false;
}

/* Integers that follow from the counters alone, and loads from there, are as quickly made again. */
static void find_results(struct weir_distribution *d) {
  struct weir_pool *pool = d->unit->ir->pool;
  struct weir_map from_data = {0};
  struct weir_map computed = {0};
  weir_values needed = {0};
  foreach_block_in (node, d->flow, d->loop) {
    foreach_instruction (instruction, node->block) {
      if (!weir_get(&d->front, instruction)) {
        if (!d->is_guarded || instruction != LLVMGetBasicBlockTerminator(d->loop->header->block))
          weir_push(pool, needed, instruction);
        continue;
      }
      bool is_computed = (LLVMIsACallInst(instruction) && !weir_called_intrinsic(instruction)) ||
                         (weir_is_real(instruction) && !LLVMIsALoadInst(instruction));
      foreach_operand (i, instruction)
        is_computed |= weir_get(&from_data, operand(instruction, i)) != NULL;
      if (is_computed)
        weir_insert(pool, &computed, instruction);
      if (is_computed || LLVMIsALoadInst(instruction))
        weir_insert(pool, &from_data, instruction);
    }
  }
  foreach_phi (phi, d->exit)
    weir_push(pool, needed, phi);
  struct weir_map seen = {0};
  foreach_item (user, needed) {
    foreach_operand (i, user) {
      LLVMValueRef value = operand(user, i);
      if (!weir_get(&d->front, value) || !weir_insert(pool, &seen, value))
        continue;
      if (weir_get(&computed, value) && can_be_kept(value))
        weir_push(pool, d->results, value);
      else
        weir_push(pool, needed, value);
    }
  }
}

bool weir_find_distribution(struct weir_distribution *d) {
  weir_values stores = {0};
  find_counters(d);
  if (!find_test(d) || !find_stores(d, &stores))
    return false;
  find_front(d, stores);
  find_guard(d);
  find_results(d);
  return d->results.count || d->is_guarded;
}
