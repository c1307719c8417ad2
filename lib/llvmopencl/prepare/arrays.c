/* Keeps small private arrays in registers, by unrolling the loops that index them.
 *
 * A loop whose count only the run will tell is bounded by the array that it steps through. A few
 * accesses outside the hottest loops may have any index, and become a choice among the elements:
 *
 *   float a[3];  for (i = 0; i < n; i++) a[i] *= x;  y = a[k];
 *     =>   if (0 < n) { a0 *= x; if (1 < n) { a1 *= x; ... } }  y = k == 2 ? a2 : k == 1 ? a1 : a0;
 */
#include "llvmopencl/analysis/accesses.h"
#include "llvmopencl/prepare/prepare.h"
#include "llvmopencl/unit/remarks.h"

enum {
  MAX_PROMOTED_BYTES = 256,
  /* What unrolling for private arrays may add to a function. */
  PROMOTION_BUDGET = 1500,
  /* Of an array that bounds loops, or whose elements are chosen among. */
  MAX_CHOSEN_ELEMENTS = 16,
  /* So many are chosen among as quickly as they are gathered, wherever that is. */
  FEW_ELEMENTS = 4,
};

#define CHOSEN_MARK "weir-chosen"

struct unrolling {
  const struct weir_loop *loop;
  uint64_t trips;
  bool is_bounded; /* by an array: it makes at most that many trips */
};

/* What it takes to promote one array. */
struct promotion {
  struct weir_ir *ir;
  const struct weir_flow *flow;
  uint64_t bytes;
  weir_values accesses;
  WEIR_LIST(struct unrolling) loops;
  /* The accesses that stay indexed, and the deepest loop round one of them and of the others. */
  unsigned chosen, chosen_depth, unrolled_depth;
};

/* Fails if the address goes elsewhere. */
static bool find_accesses(struct weir_ir *ir, LLVMValueRef pointer, weir_values *accesses) {
  foreach_value (user, weir_users(ir, pointer)) {
    if (weir_pointer_before(user) == pointer) {
      if (!find_accesses(ir, user, accesses))
        return false;
    } else if (weir_address(user) == pointer) {
      if (LLVMIsAStoreInst(user) && operand(user, 0) == pointer)
        return false;
      weir_push(ir->pool, *accesses, user);
    } else if (!LLVMIsAIntrinsicInst(user) || weir_offset_of(ir, pointer).terms.count) {
      return false;
    }
  }
  return true;
}

/* The size of what each access moves, if that is one number and they all lie at multiples of it. */
static uint64_t element_size(struct weir_ir *ir, weir_values accesses) {
  int64_t size = 0;
  foreach_item (access, accesses) {
    if (!weir_is_simple_access(access) || !weir_is_number(weir_accessed_type(access)))
      return 0;
    int64_t own = (int64_t)size_of(ir, weir_accessed_type(access));
    struct weir_offset offset = weir_expand_index(ir, weir_address(access));
    bool is_aligned = offset.constant % own == 0;
    foreach_item (term, offset.terms)
      is_aligned &= term.scale % own == 0;
    if (!is_aligned || (size && own != size))
      return 0;
    size = own;
  }
  return (uint64_t)size;
}

struct counter {
  const struct weir_loop *loop;
  int64_t start, step;
};

static bool find_counter(const struct promotion *p, LLVMValueRef index, struct counter *counter) {
  struct weir_induction induction;
  if (!weir_find_induction(p->ir, p->flow, index, &induction))
    return false;
  counter->loop = induction.loop;
  return weir_is_integer(induction.start, &counter->start) &&
         weir_constant_step(&induction, &counter->step) && !weir_holds_cut(p->flow, induction.loop);
}

static bool is_short(int64_t number) {
  return number >= -MAX_PROMOTED_BYTES && number <= MAX_PROMOTED_BYTES;
}

static LLVMBasicBlockRef exit_at_latch(const struct weir_loop *loop) {
  const struct weir_node *latch = latch_of(loop);
  const struct weir_node *other = latch->successors[latch->successors[0] == loop->continue_node];
  return latch->successor_count == 2 && !loop_holds(loop, other) ? other->block : NULL;
}

/* The number of the first trip in which an access, which each whole trip makes, would lie outside
 * the array; else 0. That trip may still start, and leave before it gets there. */
static uint64_t first_trip_outside(const struct promotion *p, LLVMValueRef access,
                                   struct weir_offset offset, struct counter counter) {
  const struct weir_node *node = node_of(p->flow, access);
  struct weir_term term = offset.terms.at[0];
  if (offset.terms.count != 1 || width_of(term.index) < 32 || !loop_holds(counter.loop, node) ||
      !weir_dominates(node, latch_of(counter.loop)) || !exit_at_latch(counter.loop) ||
      !is_short(offset.constant) || !is_short(term.scale) || !is_short(counter.start) ||
      !is_short(counter.step))
    return 0;
  for (int64_t trip = 0; trip <= MAX_CHOSEN_ELEMENTS; trip++) {
    int64_t at = offset.constant + term.scale * (counter.start + trip * counter.step);
    if (at < 0 || at >= (int64_t)p->bytes)
      return trip ? (uint64_t)trip + 1 : 0;
  }
  return 0;
}

static struct unrolling *unrolling_of(struct promotion *p, const struct weir_loop *loop) {
  for (unsigned i = 0; i < p->loops.count; i++)
    if (p->loops.at[i].loop == loop)
      return &p->loops.at[i];
  return NULL;
}

static void note_loops(struct promotion *p, LLVMValueRef access, bool may_bound) {
  struct weir_offset offset = weir_expand_index(p->ir, weir_address(access));
  foreach_item (term, offset.terms) {
    struct counter counter;
    if (!find_counter(p, term.index, &counter))
      continue;
    struct unrolling found = {counter.loop, weir_trip_count(p->ir, p->flow, counter.loop), false};
    if (!found.trips && may_bound)
      found =
          (struct unrolling){counter.loop, first_trip_outside(p, access, offset, counter), true};
    struct unrolling *known = unrolling_of(p, counter.loop);
    if (!known && found.trips)
      weir_push(p->ir->pool, p->loops, found);
    else if (known && found.trips > known->trips)
      *known = found;
  }
}

static void note_depth(struct promotion *p, LLVMValueRef access) {
  struct weir_offset offset = weir_expand_index(p->ir, weir_address(access));
  bool is_chosen = false;
  struct counter counter;
  foreach_item (term, offset.terms)
    is_chosen |= !find_counter(p, term.index, &counter) || !unrolling_of(p, counter.loop);
  const struct weir_loop *loop = node_of(p->flow, access)->loop;
  unsigned *deepest = is_chosen ? &p->chosen_depth : &p->unrolled_depth;
  if (offset.terms.count && loop && loop->depth > *deepest)
    *deepest = loop->depth;
  p->chosen += is_chosen;
}

static bool plan_promotion(struct promotion *p, LLVMValueRef array) {
  p->bytes = size_of(p->ir, LLVMGetAllocatedType(array));
  if (!find_accesses(p->ir, array, &p->accesses))
    return false;
  uint64_t size = element_size(p->ir, p->accesses);
  uint64_t elements = size && p->bytes % size == 0 ? p->bytes / size : UINT64_MAX;
  foreach_item (access, p->accesses)
    note_loops(p, access, elements <= MAX_CHOSEN_ELEMENTS);
  foreach_item (access, p->accesses)
    note_depth(p, access);
  if (!p->chosen)
    return p->loops.count;
  return elements <= FEW_ELEMENTS ||
         (elements <= MAX_CHOSEN_ELEMENTS && p->chosen_depth + 1 < p->unrolled_depth);
}

/* `unrolled` maps a loop to its struct unrolling. */
static double copies_of(const struct weir_node *node, const struct weir_map *unrolled) {
  double copies = 1;
  for (const struct weir_loop *loop = node->loop; loop; loop = loop->parent) {
    const struct unrolling *unrolling = weir_get(unrolled, loop);
    copies *= unrolling ? (double)unrolling->trips : 1;
  }
  return copies;
}

static double size_when_unrolled(const struct weir_flow *flow, const struct weir_map *unrolled,
                                 const struct weir_map *chosen) {
  double size = 0;
  foreach_item (node, flow->nodes) {
    double copies = copies_of(node, unrolled);
    if (node->block)
      foreach_instruction (instruction, node->block)
        size += copies * (weir_get(chosen, instruction) ? 2 * FEW_ELEMENTS : 1);
  }
  return size;
}

/* Gives a loop an exit that LLVM can count. No valid kernel takes it. */
static void bound_loop(struct weir_ir *ir, const struct unrolling *unrolling) {
  const struct weir_loop *loop = unrolling->loop;
  LLVMBasicBlockRef header = loop->header->block;
  LLVMBasicBlockRef exit = exit_at_latch(loop);
  LLVMValueRef branch = LLVMGetBasicBlockTerminator(latch_of(loop)->block);
  LLVMBasicBlockRef latch = LLVMGetInstructionParent(branch);
  build_in(ir, latch);
  LLVMBasicBlockRef bound = weir_new_block(ir, "bound");
  LLVMSetSuccessor(branch, LLVMGetSuccessor(branch, 1) == header, bound);
  LLVMSetMetadata(branch, metadata_kind(ir->context, "llvm.loop"), NULL);
  weir_replace_incoming_block(header, latch, bound);
  foreach_phi (phi, exit)
    weir_add_incoming(phi, weir_incoming(phi, latch), bound);
  build_before(ir, LLVMGetFirstInstruction(header));
  LLVMValueRef trip = LLVMBuildPhi(ir->builder, ir->i32, "");
  build_in(ir, bound);
  LLVMValueRef next = weir_add_constant(ir, trip, 1);
  weir_add_incoming(trip, integer(ir->i32, 0), preheader_of(loop)->block);
  weir_add_incoming(trip, next, bound);
  LLVMValueRef more = compare(ir, LLVMIntULT, next, integer(ir->i32, (int64_t)unrolling->trips));
  weir_hint_loop(ir, LLVMBuildCondBr(ir->builder, more, header, exit), "llvm.loop.unroll.full",
                 NULL);
}

struct promoter {
  const struct weir_flow *flow;
  struct weir_map unrolled, chosen;
  double most;
};

static void promote(struct weir_unit *unit, struct promoter *all, LLVMValueRef array) {
  struct weir_ir *ir = unit->ir;
  struct promotion p = {.ir = ir, .flow = all->flow};
  if (!plan_promotion(&p, array))
    return;
  for (unsigned i = 0; i < p.loops.count; i++)
    if (!weir_get(&all->unrolled, p.loops.at[i].loop))
      weir_put(ir->pool, &all->unrolled, p.loops.at[i].loop, &p.loops.at[i]);
  foreach_item (access, p.accesses)
    weir_put(ir->pool, &all->chosen, access, p.chosen ? array : NULL);
  if (size_when_unrolled(all->flow, &all->unrolled, &all->chosen) <= all->most) {
    if (p.chosen)
      attach_empty_node(array, CHOSEN_MARK);
    const char *name = weir_stem(ir->pool, array);
    weir_remark(unit, unit->kernel, "%s to keep %s in registers",
                p.loops.count ? "loops are unrolled" : "indices become choices",
                *name ? name : "an array");
    return;
  }
  for (unsigned i = 0; i < p.loops.count; i++)
    if (weir_get(&all->unrolled, p.loops.at[i].loop) == &p.loops.at[i])
      weir_put(ir->pool, &all->unrolled, p.loops.at[i].loop, NULL);
  foreach_item (access, p.accesses)
    weir_put(ir->pool, &all->chosen, access, NULL);
}

void weir_mark_indexing_loops(struct weir_unit *unit) {
  struct weir_ir *ir = unit->ir;
  struct promoter all = {0};
  foreach_instruction (array, LLVMGetEntryBasicBlock(unit->kernel)) {
    if (!LLVMIsAAllocaInst(array) || size_of(ir, LLVMGetAllocatedType(array)) > MAX_PROMOTED_BYTES)
      continue;
    if (!all.flow) {
      all.flow = weir_analyse_flow(ir, unit->kernel);
      all.most = size_when_unrolled(all.flow, &all.unrolled, &all.chosen) + PROMOTION_BUDGET;
    }
    promote(unit, &all, array);
  }
  for (unsigned i = 0; all.flow && i < all.flow->loops.count; i++) {
    const struct unrolling *unrolling = weir_get(&all.unrolled, all.flow->loops.at[i]);
    if (unrolling && unrolling->is_bounded)
      bound_loop(ir, unrolling);
    else if (unrolling)
      weir_unroll_whole(ir, unrolling->loop);
  }
}

static void choose_element(struct weir_ir *ir, LLVMValueRef array, LLVMValueRef access) {
  LLVMTypeRef type = weir_accessed_type(access);
  unsigned size = (unsigned)size_of(ir, type);
  build_before(ir, access);
  LLVMValueRef offset = weir_build_offset(ir, weir_offset_of(ir, weir_address(access)), ir->i32);
  LLVMValueRef loaded = NULL;
  for (uint64_t at = 0; at < size_of(ir, LLVMGetAllocatedType(array)); at += size) {
    LLVMValueRef address = weir_add_constant(ir, array, (int64_t)at);
    LLVMValueRef old = weir_load(ir, type, address, 1);
    LLVMValueRef is_here = compare(ir, LLVMIntEQ, offset, integer(ir->i32, (int64_t)at));
    if (LLVMIsAStoreInst(access))
      weir_store(ir, choose(ir, is_here, operand(access, 0), old), address, 1);
    else
      loaded = loaded ? choose(ir, is_here, old, loaded) : old;
  }
  if (loaded)
    LLVMReplaceAllUsesWith(access, loaded);
  LLVMInstructionEraseFromParent(access);
}

void weir_choose_elements(struct weir_unit *unit) {
  struct weir_ir *ir = unit->ir;
  weir_values arrays = {0};
  foreach_instruction (array, LLVMGetEntryBasicBlock(unit->kernel))
    if (LLVMIsAAllocaInst(array) && note_on(array, CHOSEN_MARK))
      weir_push(ir->pool, arrays, array);
  foreach_item (array, arrays) {
    weir_values accesses = {0};
    if (!find_accesses(ir, array, &accesses) || !element_size(ir, accesses))
      continue;
    foreach_item (access, accesses)
      if (weir_offset_of(ir, weir_address(access)).terms.count)
        choose_element(ir, array, access);
  }
  if (arrays.count)
    weir_optimise(unit, unit->kernel, "dce,sroa");
}
