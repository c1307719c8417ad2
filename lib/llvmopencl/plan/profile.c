/* Goes through a region's instructions, and adds up what each segment asks of the processor. */
#include "llvmopencl/plan/profile.h"

#include "llvmopencl/analysis/guards.h"
#include "llvmopencl/analysis/induction.h"
#include "llvmopencl/plan/frequency.h"
#include "llvmopencl/plan/plan.h"
#include "llvmopencl/plan/prices.h"

#include <math.h>

enum {
  MAX_LOOK_BACK = 16,
};

/* Going on to the next bundle, or round a loop. */
static const double ITEM_LOOP = 2;
static const double BACK_EDGE = 1;
/* For a branch that all lanes take alike. */
static const double BRANCH = 1;
/* For testing that a clamp treats the whole bundle alike. */
static const double CLAMP_TEST = 1.5;
/* For a branch on data, on average. */
static const double MISPREDICTION = 3;
/* For joining the masks of a vector that fills two registers. */
static const double LONG_MASK = 0.6;
/* For a branch on which lanes part: the vector operations, and what it adds to the mask's way round
 * a loop if it is an exit. */
static const double PARTING = 2.5;
static const double MASK_LATENCY = 4;
/* A divergent loop runs until its slowest lane is done: so much longer for each doubling of the
 * bundle. */
static const double DIVERGENT_TRIPS = 0.16;
static const double UNEVEN_TRIPS = 0.04; /* where the ids end the loop, not data */
/* A value that goes round a loop costs so many spills, with the moves that come of it. */
static const double CARRIED_SPILL = 4;
static const double STREAMED_LINE = 1;
static const double FAR_LATENCY = 60;
/* How much of the lanes' gain LLVM gets on a loop along a row. */
static const double VECTORISED_SHARE = 0.75;
static const double FORWARDING = 9;
static const double FAILED_FORWARDING = 20;
/* How often a pitch that only the run will tell puts all rows in one cache set. */
static const double UNLUCKY_PITCH = 0.5;

/* What is known of one instruction. */
struct facts {
  struct segment *segment;
  unsigned position, last_use;
  const struct segment *used_in; /* the last other segment that was found to use it */
  bool needs_lanes;
  /* Cycles from the segment's start, and from a value of the trip before; negative for none. */
  double depth, carried_depth;
  struct weir_access *access;
};

struct profiler {
  struct weir_unit *unit;
  struct weir_pool *pool;
  const struct weir_shapes *shapes;
  bool is_scalar;
  struct weir_profile *profile;
  struct weir_map segments; /* by loop, and by the profiler for the outermost */
  struct weir_map facts;
  weir_values order;
};

static struct facts *facts_of(const struct profiler *p, LLVMValueRef value) {
  return weir_get(&p->facts, value);
}

static struct segment *segment_of(struct profiler *p, const struct weir_loop *loop) {
  const void *key = loop ? (const void *)loop : p;
  struct segment *segment = weir_get(&p->segments, key);
  if (segment)
    return segment;
  segment = weir_new(p->pool, struct segment, 1);
  const struct segment *outer = loop ? segment_of(p, loop->parent) : NULL;
  segment->runs =
      outer ? outer->runs * weir_likely_runs(p->unit->ir, p->shapes, loop, p->is_scalar) : 1;
  segment->divergence = outer ? outer->divergence : 0;
  if (loop && weir_loop_diverges(p->shapes, loop)) {
    const struct weir_node *latch = latch_of(loop);
    bool by_ids = latch->successor_count == 2 && p->shapes->divergence[latch->index].diverges &&
                  !branches_on_data(p->shapes, latch);
    segment->divergence = fmax(segment->divergence, by_ids ? UNEVEN_TRIPS : DIVERGENT_TRIPS);
  }
  segment->cycles[SCALAR_PORT].shared = loop ? BACK_EDGE : ITEM_LOOP;
  weir_put(p->pool, &p->segments, key, segment);
  weir_push(p->pool, p->profile->segments, segment);
  return segment;
}

/* A loop that ends by an id test will be peeled, and most of its trips then have no mask. */
static bool is_masked(const struct profiler *p, const struct weir_node *node) {
  unsigned waiting = first_waiting(p->shapes, node);
  if (node->loop && waiting > node->loop->continue_node->index &&
      weir_ends_by_id_test(p->shapes, node->loop))
    return is_masked(p, preheader_of(node->loop));
  return waiting != WEIR_NO_BIT;
}

static bool differs_among_copies(const struct profiler *p, LLVMValueRef value) {
  struct weir_shape shape = weir_shape_of(p->shapes, value);
  return shape.per_copy || (!p->shapes->bundle.copies_along_y && shape.kind != WEIR_UNIFORM);
}

static void add(struct amount *amount, bool is_each, double added) {
  *(is_each ? &amount->each : &amount->shared) += added;
}

/* A value that follows from the ids needs a vector only if something else than an address uses it.
 */
static void need_lanes(struct profiler *p, LLVMValueRef value) {
  struct facts *facts = facts_of(p, value);
  enum weir_shape_kind kind = weir_shape_of(p->shapes, value).kind;
  if (!facts || facts->needs_lanes || kind == WEIR_UNIFORM || kind == WEIR_VARYING)
    return;
  facts->needs_lanes = true;
  foreach_operand (i, value)
    need_lanes(p, operand(value, i));
}

static void find_vectors(struct profiler *p, LLVMValueRef instruction) {
  struct facts *facts = facts_of(p, instruction);
  bool is_varying = weir_shape_of(p->shapes, instruction).kind == WEIR_VARYING;
  facts->needs_lanes |= is_varying;
  if (!is_varying && kind_of(instruction) != LLVMVoidTypeKind)
    return;
  bool has_known_lanes = facts->access && facts->access->kind <= WEIR_STRIDED;
  foreach_operand (i, instruction)
    if (!has_known_lanes || operand(instruction, i) != weir_address(instruction))
      need_lanes(p, operand(instruction, i));
}

static bool is_stored_in(const struct profiler *p, const struct weir_loop *loop,
                         LLVMValueRef address) {
  foreach_use (use, address)
    if (LLVMIsAStoreInst(LLVMGetUser(use)) && facts_of(p, LLVMGetUser(use)) &&
        loop_holds(loop, node_of(p->shapes->flow, LLVMGetUser(use))))
      return true;
  return false;
}

static void extend_chains(struct profiler *p, const struct weir_node *node,
                          LLVMValueRef instruction, double latency) {
  struct facts *own = facts_of(p, instruction);
  struct weir_induction induction;
  int64_t step = 0;
  own->carried_depth = -1;
  if (LLVMIsAPHINode(instruction) && is_header(node)) {
    bool counts = weir_find_induction(p->unit->ir, p->shapes->flow, instruction, &induction) &&
                  weir_shape_of(p->shapes, instruction).kind < WEIR_VARYING;
    own->carried_depth = counts || weir_constant_step(&induction, &step) ? -1 : 0;
    return;
  }
  foreach_operand (i, instruction) {
    const struct facts *given = facts_of(p, operand(instruction, i));
    if (!given || given->segment != own->segment)
      continue;
    own->depth = fmax(own->depth, given->depth + latency);
    if (given->carried_depth >= 0)
      own->carried_depth = fmax(own->carried_depth, given->carried_depth + latency);
  }
  own->segment->chain = fmax(own->segment->chain, own->depth);
  /* A sum that stays in memory goes round through it. */
  LLVMValueRef address = weir_address(instruction);
  if (!address || !node->loop ||
      (facts_of(p, address) && facts_of(p, address)->segment == own->segment))
    return;
  if (LLVMIsALoadInst(instruction) && is_stored_in(p, node->loop, address))
    own->carried_depth = FORWARDING;
  else if (LLVMIsAStoreInst(instruction))
    own->segment->recurrence = fmax(own->segment->recurrence, own->carried_depth);
}

/* Each lane has a row of its own. Along it, a line is fetched once, unless the rows evict each
 * other. */
static void add_rows(struct profiler *p, LLVMValueRef access, bool is_each) {
  const struct weir_target *target = p->unit->job->target;
  struct segment *segment = facts_of(p, access)->segment;
  struct weir_shape shape = weir_shape_of(p->shapes, weir_address(access));
  uint64_t pitch = shape.kind == WEIR_LINEAR ? magnitude(shape.stride) : target->way_bytes;
  double sets = target->way_bytes /
                fmax(target->line_bytes, fmin(target->way_bytes, (double)(pitch & -pitch)));
  if (weir_insert(p->pool, &segment->walked, weir_base_of(weir_address(access))))
    add(&segment->rows_in_set, is_each, p->profile->lanes / sets);
  add(&segment->row_lines, is_each,
      p->profile->lanes * (shape.kind == WEIR_LINEAR ? 1 : UNLUCKY_PITCH));
}

static void add_column(struct segment *segment, double bytes) {
  segment->columns++;
  segment->column_bytes += bytes;
}

/* What an access to a buffer adds by missing the first level of cache. */
static void add_misses(struct profiler *p, const struct weir_node *node, LLVMValueRef instruction,
                       bool is_each) {
  const struct facts *facts = facts_of(p, instruction);
  const struct weir_access *access = facts->access;
  LLVMValueRef address = weir_address(instruction);
  unsigned line = p->unit->job->target->line_bytes;
  struct weir_shape shape = weir_shape_of(p->shapes, address);
  if (weir_object_kind(weir_base_of(address)) == WEIR_OWNED_OBJECT || shape.kind == WEIR_VARYING)
    return;
  int64_t step = 0;
  bool is_known =
      !node->loop || weir_trip_stride(p->unit->ir, p->shapes->flow, node->loop, address, &step);
  bool steps_far = !is_known || magnitude(step) > line;
  facts->segment->jumps |= steps_far;
  /* Each short row of a tile has lines of its own, which are best written whole. */
  const struct weir_bundle *bundle = &p->shapes->bundle;
  steps_far |= !node->loop && LLVMIsAStoreInst(instruction) && bundle->row &&
               bundle->row < group_items(p->unit) && bundle->row * access->size <= 2 * line;
  bool lanes_are_far = access->kind == WEIR_GATHERED || access->kind == WEIR_STRIDED;
  double bytes = (double)p->profile->lanes * access->size * access->components;
  if (lanes_are_far && node->loop && !steps_far)
    add_rows(p, instruction, is_each);
  else if (lanes_are_far)
    add(&facts->segment->cycles[MEMORY_PORT], is_each, LINE * p->profile->lanes);
  else if (steps_far && is_each && !p->shapes->bundle.copies_along_y && !p->is_scalar &&
           shape.kind != WEIR_UNIFORM)
    add_column(facts->segment, bytes);
  else if (steps_far && shape.kind != WEIR_UNIFORM)
    add(&facts->segment->cycles[MEMORY_PORT], is_each, JUMP + LINE * fmax(1, bytes / line));
  else if (shape.kind != WEIR_UNIFORM && (step || !node->loop) &&
           weir_insert(p->pool, &facts->segment->streamed, weir_base_of(address)))
    add(&facts->segment->cycles[MEMORY_PORT], is_each, STREAMED_LINE * bytes / line);
}

/* Whether the next bundle loads a part of the vector that this store writes, as in `a[i] += a[i -
 * 1]` for every other i. That load must wait until the store has reached the cache. */
static bool stalls_next_bundle(const struct profiler *p, const struct weir_node *node,
                               LLVMValueRef store) {
  const struct weir_access *access = facts_of(p, store)->access;
  if (p->is_scalar || node->loop || !LLVMIsAStoreInst(store) || access->kind != WEIR_CONTIGUOUS)
    return false;
  LLVMValueRef earlier = store;
  for (unsigned seen = 0; seen < MAX_LOOK_BACK && (earlier = LLVMGetPreviousInstruction(earlier));
       seen++) {
    int64_t bytes = 0;
    if (LLVMIsALoadInst(earlier) && weir_bytes_apart(p->unit->ir, store, earlier, &bytes) &&
        bytes < 0 && -bytes < (int64_t)p->profile->lanes * access->size &&
        weir_tags_equal(p->unit->ir, store, earlier))
      return true;
  }
  return false;
}

static void add_branch(struct profiler *p, const struct weir_node *node, LLVMValueRef branch) {
  const struct weir_costs *cost = &p->unit->job->target->cost;
  struct segment *segment = facts_of(p, branch)->segment;
  if (node->successor_count < 2)
    return;
  bool is_latch = is_continue(node->successors[0]) || is_continue(node->successors[1]);
  if (!p->shapes->divergence[node->index].diverges) {
    segment->cycles[SCALAR_PORT].shared += is_latch ? 0 : BRANCH;
    return;
  }
  bool by_data = branches_on_data(p->shapes, node);
  if (p->is_scalar)
    segment->cycles[SCALAR_PORT].each +=
        by_data && !is_latch ? MISPREDICTION : cost->scalar_operation;
  if (p->is_scalar || (is_latch && !weir_loop_diverges(p->shapes, node->loop)))
    return;
  segment->cycles[VECTOR_PORT].shared += 1;
  if (p->profile->lanes > native_lanes(p->unit))
    segment->cycles[VECTOR_PORT].each += LONG_MASK;
  segment->cycles[VECTOR_PORT].each += PARTING * cost->vector_operation;
  if (node->loop &&
      !(loop_holds(node->loop, node->successors[0]) && loop_holds(node->loop, node->successors[1])))
    segment->recurrence += MASK_LATENCY;
}

static struct weir_price price_of(const struct profiler *p, const struct weir_node *node,
                                  LLVMValueRef instruction) {
  const struct facts *facts = facts_of(p, instruction);
  unsigned lanes = p->profile->lanes;
  if (p->is_scalar)
    return weir_scalar_price(p->unit, instruction);
  /* A row with no active lane must not touch even padded memory. */
  bool may_overreach =
      LLVMIsALoadInst(instruction) && !p->shapes->bundle.copies_along_y &&
      weir_object_kind(weir_base_of(weir_address(instruction))) == WEIR_OWNED_OBJECT;
  if (facts->access)
    return weir_access_price(p->unit, instruction, facts->access, lanes,
                             is_masked(p, node) && !may_overreach);
  if (LLVMIsAPHINode(instruction) && p->shapes->divergence[node->index].reconverges)
    return (struct weir_price){p->unit->job->target->cost.shuffle *
                                   weir_operand_count(instruction) *
                                   weir_registers_for(p->unit, instruction, lanes),
                               1};
  if (facts->needs_lanes || weir_touches_memory(instruction))
    return weir_vector_price(p->unit, p->shapes, instruction);
  return weir_scalar_price(p->unit, instruction);
}

static enum port port_of(const struct profiler *p, LLVMValueRef instruction) {
  const struct facts *facts = facts_of(p, instruction);
  if (weir_divides(instruction))
    return DIVIDER_PORT;
  /* A gather is mostly shuffles. */
  if (facts->access)
    return p->is_scalar || facts->access->kind <= WEIR_CONTIGUOUS ? MEMORY_PORT : VECTOR_PORT;
  return weir_is_real(instruction) || (facts->needs_lanes && !p->is_scalar) ? VECTOR_PORT
                                                                            : SCALAR_PORT;
}

static void add_instruction(struct profiler *p, const struct weir_node *node,
                            LLVMValueRef instruction) {
  struct facts *facts = facts_of(p, instruction);
  struct weir_shape shape = weir_shape_of(p->shapes, instruction);
  /* It is hoisted out of the loop over work-items. */
  if (shape.kind == WEIR_UNIFORM && shape.from_parameters &&
      !weir_has_divergent_operand(p->shapes, instruction))
    return;
  bool is_each =
      shape.per_copy || facts->needs_lanes ? differs_among_copies(p, instruction) : false;
  if (kind_of(instruction) == LLVMVoidTypeKind)
    foreach_operand (i, instruction)
      is_each |= differs_among_copies(p, operand(instruction, i));
  struct weir_price price = price_of(p, node, instruction);
  bool is_serial =
      !facts->access && weir_touches_memory(instruction) && !weir_called_body(instruction);
  if (p->is_scalar || is_serial)
    price.cycles *= weir_likely_share(p->shapes, node);
  else if (is_each && weir_likely_share(p->shapes, node) < 1)
    facts->segment->in_arms += price.cycles;
  add(&facts->segment->cycles[port_of(p, instruction)], is_each, price.cycles);
  /* An index from data may lead anywhere in a buffer, unless a loop steps on from there. */
  int64_t step = 0;
  LLVMValueRef address = facts->access ? weir_address(instruction) : NULL;
  if (address && space_of(address) == WEIR_GLOBAL_SPACE &&
      weir_shape_of(p->shapes, address).kind == WEIR_VARYING &&
      !(node->loop && weir_trip_stride(p->unit->ir, p->shapes->flow, node->loop, address, &step))) {
    price.latency += FAR_LATENCY;
    facts->segment->reaches_far |= LLVMIsALoadInst(instruction) && !p->is_scalar;
  }
  extend_chains(p, node, instruction, price.latency);
  if (facts->access)
    add_misses(p, node, instruction, is_each);
  if (facts->access && stalls_next_bundle(p, node, instruction))
    facts->segment->cycles[MEMORY_PORT].shared += FAILED_FORWARDING;
  if (LLVMIsABranchInst(instruction))
    add_branch(p, node, instruction);
  p->profile->size += is_each && (facts->needs_lanes || facts->access);
}

static void close_recurrences(struct profiler *p, const struct weir_loop *loop) {
  struct segment *segment = segment_of(p, loop);
  foreach_phi (phi, loop->header->block) {
    const struct facts *next = facts_of(p, weir_incoming(phi, latch_of(loop)->block));
    if (next && next->segment == segment)
      segment->recurrence = fmax(segment->recurrence, next->carried_depth);
  }
}

static unsigned registers_of(const struct profiler *p, LLVMValueRef value) {
  const struct facts *facts = facts_of(p, value);
  return facts && facts->needs_lanes && differs_among_copies(p, value) &&
                 !weir_pointer_before(value)
             ? weir_registers_for(p->unit, value, p->profile->lanes)
             : 0;
}

/* What a loop does not use is spilled outside it, at no cost. */
static void note_use(struct profiler *p, LLVMValueRef user, unsigned index) {
  LLVMValueRef value = operand(user, index);
  struct facts *used = facts_of(p, value);
  if (!used)
    return;
  struct facts *at = facts_of(
      p,
      LLVMIsAPHINode(user) ? LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(user, index)) : user);
  if (at->position > used->last_use)
    used->last_use = at->position;
  if (at->segment != used->segment && at->segment != used->used_in &&
      at->segment->runs > used->segment->runs) {
    used->used_in = at->segment;
    at->segment->inputs += registers_of(p, value);
  }
}

static void count_registers(struct profiler *p) {
  foreach_item (user, p->order)
    foreach_operand (i, user)
      if (facts_of(p, user)->needs_lanes || kind_of(user) == LLVMVoidTypeKind)
        note_use(p, user, i);
  weir_values *dying = weir_new(p->pool, weir_values, p->order.count);
  foreach_item (value, p->order) {
    const struct facts *facts = facts_of(p, value);
    foreach_item (dead, dying[value_index])
      facts_of(p, dead)->segment->live -= registers_of(p, dead);
    if (!registers_of(p, value) || facts->last_use <= value_index)
      continue;
    struct segment *segment = facts->segment;
    segment->live += registers_of(p, value);
    weir_push(p->pool, dying[facts->last_use], value);
    /* An input can be an operand in memory, and what is consumed at once is never spilled. */
    unsigned pressure = segment->live + segment->inputs / 2;
    if (facts->last_use > value_index + 2)
      segment->definitions[pressure < MAX_PRESSURE ? pressure : MAX_PRESSURE] +=
          registers_of(p, value) *
          (LLVMIsAPHINode(value) && is_header(node_of(p->shapes->flow, value)) ? CARRIED_SPILL : 1);
  }
}

static const struct weir_profile *profile(struct weir_unit *unit, const struct weir_shapes *shapes,
                                          bool is_scalar) {
  struct weir_pool *pool = unit->ir->pool;
  struct profiler p = {.unit = unit, .pool = pool, .shapes = shapes, .is_scalar = is_scalar};
  p.profile = weir_new(pool, struct weir_profile, 1);
  p.profile->lanes = is_scalar ? 1 : shapes->bundle.lanes;
  foreach_item (node, shapes->flow->nodes) {
    if (!node->block)
      continue;
    p.profile->is_masked |= !is_full(shapes, node);
    foreach_instruction (instruction, node->block) {
      if (weir_is_prefetch(instruction))
        continue;
      struct facts *facts = weir_new(pool, struct facts, 1);
      *facts = (struct facts){
          .segment = segment_of(&p, node->loop), .position = p.order.count, .carried_depth = -1};
      if (weir_is_plain_access(instruction))
        facts->access = weir_classify_access(unit->ir, shapes, instruction);
      weir_put(pool, &p.facts, instruction, facts);
      weir_push(pool, p.order, instruction);
    }
  }
  foreach_item (instruction, p.order)
    find_vectors(&p, instruction);
  foreach_item (instruction, p.order)
    add_instruction(&p, node_of(shapes->flow, instruction), instruction);
  foreach_item (loop, shapes->flow->loops) {
    close_recurrences(&p, loop);
    struct segment *segment = segment_of(&p, loop);
    if (is_scalar && weir_marked(shapes->flow->function, WEIR_VECTORISABLE_MARK) &&
        latch_of(loop) == loop->header && segment->recurrence <= 1 &&
        segment->rows_in_set.each > 0 && !segment->jumps)
      segment->runs /= VECTORISED_SHARE * native_lanes(unit);
  }
  LLVMIntPredicate predicate = LLVMIntEQ;
  foreach_item (assumption, shapes->assumptions)
    if (!is_scalar && weir_is_min_or_max(assumption, &predicate))
      segment_of(&p, NULL)->cycles[VECTOR_PORT].shared += CLAMP_TEST;
  count_registers(&p);
  return p.profile;
}

const struct weir_profile *weir_profile(struct weir_unit *unit, const struct weir_shapes *shapes) {
  return profile(unit, shapes, false);
}

const struct weir_profile *weir_scalar_profile(struct weir_unit *unit,
                                               const struct weir_shapes *shapes) {
  return profile(unit, shapes, true);
}

unsigned weir_size_of(const struct weir_profile *profile) {
  return profile->size;
}

bool weir_is_masked(const struct weir_profile *profile) {
  return profile->is_masked;
}
