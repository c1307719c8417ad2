/* Software prefetching. A kernel with barriers loads a tile, and then computes on it with memory
 * idle. The processor's own prefetchers see short rows far apart, and follow none of them. So each
 * access to a buffer asks for what it will want next:
 *
 *   a[group * 16 + y * n + x]    =>    prefetch(&a[group * 16 + y * n + x] + 16 * sizeof *a)
 *
 * That is the next trip of a loop that steps far, and otherwise the next group. The distance is the
 * address's derivative by the counter or the id. It is a guess, on which no result rests. The
 * vectoriser turns the hint into one for each cache line, or drops it. */
#include "llvmopencl/analysis/accesses.h"
#include "llvmopencl/analysis/induction.h"
#include "llvmopencl/prepare/prepare.h"
#include "llvmopencl/unit/remarks.h"

enum {
  MAX_DEPTH = 24,
  /* The first so many are looked at, which bounds the time of a build. */
  MAX_ACCESSES = 128,
  /* Up to this many trips, the next group is what comes soon. */
  SHORT_LOOP = 32,
  /* How far ahead a loop asks, in accesses to buffers and in trips. */
  ACCESSES_AHEAD = 16,
  LEAST_TRIPS_AHEAD = 2,
  MOST_TRIPS_AHEAD = 8,
  /* Where neighbouring groups run as one. */
  ITEMS_AHEAD = 1024,
  /* What so many work-items to either side access counts as one stream. */
  NEIGHBOURS = 4,
};

/* By how much values grow from one trip of `loop` to the next or, without one, from a group to its
 * neighbour along `dimension`. */
struct derivation {
  struct weir_unit *unit;
  const struct weir_flow *flow;
  const struct weir_node *node; /* where the results are built */
  const struct weir_loop *loop;
  unsigned dimension;
  bool by_work_item;     /* not by group */
  struct weir_map known; /* from a value to its growth, or to the derivation if that is unknown */
};

static LLVMValueRef growth_of(struct derivation *d, LLVMValueRef value, unsigned depth);

static LLVMValueRef sum(struct weir_ir *ir, LLVMValueRef first, LLVMValueRef second) {
  if (!first || !second)
    return NULL;
  return LLVMIsNull(first)    ? second
         : LLVMIsNull(second) ? first
                              : binary(ir, LLVMAdd, first, second);
}

static LLVMValueRef scaled(struct derivation *d, LLVMValueRef growth, LLVMValueRef factor) {
  struct weir_ir *ir = d->unit->ir;
  if (!growth || LLVMIsNull(growth))
    return growth;
  const struct weir_node *home = LLVMIsAInstruction(factor) ? node_of(d->flow, factor) : NULL;
  if (home && (!weir_dominates(home, d->node) || (home->loop && !loop_holds(home->loop, d->node))))
    return NULL;
  return binary(ir, LLVMMul, growth, resize_signed(ir, factor, ir->i64));
}

static LLVMValueRef growth_of_parameter(struct derivation *d, LLVMValueRef value) {
  struct weir_ir *ir = d->unit->ir;
  unsigned size = d->unit->local_size[d->dimension];
  if (d->by_work_item)
    return integer(ir->i64, value == parameter(d->unit, d->dimension));
  if (!d->loop && value == parameter(d->unit, WEIR_FIRST_ID + d->dimension))
    return size ? integer(ir->i64, size)
                : resize(ir, parameter(d->unit, WEIR_ENQUEUED_SIZE + d->dimension), ir->i64);
  return integer(ir->i64, !d->loop && value == parameter(d->unit, WEIR_GROUP_ID + d->dimension));
}

static LLVMValueRef growth_of_counter(struct derivation *d, LLVMValueRef phi) {
  struct weir_ir *ir = d->unit->ir;
  struct weir_induction counter;
  if (!width_of(phi) || !weir_find_induction(ir, d->flow, phi, &counter) ||
      !weir_is_additive(&counter))
    return NULL;
  LLVMValueRef step = integer(ir->i64, 0);
  foreach_item (update, counter.updates) {
    LLVMValueRef sign = integer(ir->i64, has_opcode(update.instruction, LLVMSub) ? -1 : 1);
    bool is_fixed = !is_defined_in(d->flow, d->loop, update.amount);
    step = sum(ir, step, is_fixed ? scaled(d, sign, update.amount) : NULL);
  }
  return step;
}

/* A choice, as in a clamp, is taken to fall on the operand that grows. */
static LLVMValueRef growth_of_choice(struct derivation *d, LLVMValueRef choice, unsigned depth) {
  LLVMValueRef growth = NULL;
  for (unsigned i = has_opcode(choice, LLVMSelect); i < weir_operand_count(choice); i++) {
    growth = growth_of(d, operand(choice, i), depth);
    if (!growth || !LLVMIsNull(growth))
      break;
  }
  return growth;
}

static LLVMValueRef growth_of_address(struct derivation *d, LLVMValueRef pointer, unsigned depth) {
  struct weir_ir *ir = d->unit->ir;
  LLVMValueRef growth = growth_of(d, weir_base_of(pointer), depth);
  struct weir_offset offset = weir_offset_of(ir, pointer);
  foreach_item (term, offset.terms)
    growth =
        sum(ir, growth, scaled(d, growth_of(d, term.index, depth), integer(ir->i64, term.scale)));
  return growth;
}

static LLVMValueRef derive(struct derivation *d, LLVMValueRef value, unsigned depth) {
  struct weir_ir *ir = d->unit->ir;
  const struct weir_node *node = node_of(d->flow, value);
  LLVMIntPredicate predicate = LLVMIntEQ;
  if (LLVMIsAPHINode(value) && is_header(node))
    return node->loop == d->loop
               ? growth_of_counter(d, value)
               : growth_of(d, weir_incoming(value, preheader_of(node->loop)->block), depth);
  if (LLVMIsAPHINode(value) || LLVMIsASelectInst(value) || weir_is_min_or_max(value, &predicate))
    return growth_of_choice(d, value, depth);
  if (weir_pointer_before(value))
    return growth_of_address(d, value, depth);
  unsigned count = weir_operand_count(value);
  LLVMValueRef first = count == 1 || count == 2 ? growth_of(d, operand(value, 0), depth) : NULL;
  LLVMValueRef second = count == 2 ? growth_of(d, operand(value, 1), depth) : integer(ir->i64, 0);
  if (!first || !second || (LLVMIsNull(first) && LLVMIsNull(second)))
    return second ? first : NULL;
  int64_t constant = 0;
  bool is_by_constant = count == 2 && weir_is_integer(operand(value, 1), &constant);
  switch (width_of(value) ? LLVMGetInstructionOpcode(value) : 0) {
  case LLVMSExt:
  case LLVMZExt:
  case LLVMTrunc:
  case LLVMFreeze:
    return first;
  case LLVMAdd:
    return sum(ir, first, second);
  case LLVMSub:
    return sum(ir, first, scaled(d, second, integer(ir->i64, -1)));
  case LLVMMul:
    return sum(ir, scaled(d, first, operand(value, 1)), scaled(d, second, operand(value, 0)));
  case LLVMShl:
    return is_by_constant ? binary(ir, LLVMShl, first, integer(ir->i64, constant & 63)) : NULL;
  case LLVMXor:
    return is_by_constant && constant == -1 ? scaled(d, first, operand(value, 1)) : NULL;
  default:
    return NULL;
  }
}

/* In i64, or NULL if it is not known. */
static LLVMValueRef growth_of(struct derivation *d, LLVMValueRef value, unsigned depth) {
  struct weir_ir *ir = d->unit->ir;
  if (!LLVMIsAInstruction(value))
    return growth_of_parameter(d, value);
  if (d->loop && !loop_holds(d->loop, node_of(d->flow, value)))
    return integer(ir->i64, 0);
  void *known = weir_get(&d->known, value);
  if (!known) {
    known = depth ? derive(d, value, depth - 1) : NULL;
    weir_put(ir->pool, &d->known, value, known = known ? known : d);
  }
  return known == d ? NULL : known;
}

static LLVMValueRef distance(struct derivation d, LLVMValueRef access) {
  return growth_of(&d, weir_address(access), MAX_DEPTH);
}

/* Groups follow each other along the first dimension that has several. */
static LLVMValueRef distance_to_next_group(struct derivation d, LLVMValueRef access) {
  struct weir_ir *ir = d.unit->ir;
  LLVMValueRef along_x = distance(d, access);
  d.dimension = 1;
  LLVMValueRef along_y = distance(d, access);
  if (!along_x || !along_y || LLVMIsNull(along_y))
    return along_x;
  LLVMValueRef groups = parameter(d.unit, WEIR_NUM_GROUPS);
  return choose(ir, compare(ir, LLVMIntEQ, groups, integer(LLVMTypeOf(groups), 1)), along_y,
                along_x);
}

static bool is_within(LLVMValueRef distance, int64_t reach) {
  int64_t bytes = 0;
  return distance && weir_is_integer(distance, &bytes) && bytes >= -reach && bytes <= reach;
}

/* Whether the loops round `d.loop`, or other rows of work-items, come by the same lines again, as
 * in a product of matrices. */
static bool is_reused(struct derivation d, LLVMValueRef access) {
  while ((d.loop = d.loop->parent))
    if (is_within(distance(d, access), d.unit->job->target->line_bytes))
      return true;
  for (d.dimension = 0; d.dimension < 3; d.dimension++)
    if ((LLVMGetFirstUse(parameter(d.unit, WEIR_FIRST_ID + d.dimension)) ||
         LLVMGetFirstUse(parameter(d.unit, WEIR_GROUP_ID + d.dimension))) &&
        is_within(distance(d, access), 0) && d.unit->local_size[d.dimension] != 1)
      return true;
  return false;
}

static bool accesses_buffer(LLVMValueRef instruction) {
  return weir_is_plain_access(instruction) &&
         space_of(weir_address(instruction)) == WEIR_GLOBAL_SPACE;
}

static unsigned trips_ahead(const struct weir_flow *flow, const struct weir_loop *loop) {
  unsigned accesses = 0;
  foreach_block_in (node, flow, loop)
    foreach_instruction (instruction, node->block)
      accesses += accesses_buffer(instruction);
  unsigned trips = MOST_TRIPS_AHEAD;
  while (trips > LEAST_TRIPS_AHEAD && trips * accesses > ACCESSES_AHEAD)
    trips--;
  return trips;
}

static LLVMValueRef distance_ahead(struct weir_unit *unit, const struct weir_flow *flow,
                                   LLVMValueRef access) {
  struct derivation d = {.unit = unit, .flow = flow, .node = node_of(flow, access)};
  for (d.loop = d.node->loop; d.loop; d.loop = d.loop->parent) {
    LLVMValueRef step = distance(d, access);
    uint64_t trips = weir_trip_count(unit->ir, flow, d.loop);
    if (step && (LLVMIsNull(step) || (trips && trips <= SHORT_LOOP)))
      continue;
    /* The processor follows steps that mostly stay in their line. */
    if (!step || is_within(step, unit->job->target->line_bytes / 2))
      return NULL;
    if (weir_holds_cut(flow, d.loop))
      return step;
    return is_within(step, unit->job->target->line_bytes) || is_reused(d, access)
               ? NULL
               : weir_scale(unit->ir, step, trips_ahead(flow, d.loop));
  }
  if (!unit->geometry.merged)
    return distance_to_next_group(d, access);
  d.by_work_item = true;
  LLVMValueRef stride = distance(d, access);
  if (is_within(stride, unit->job->target->line_bytes))
    return weir_scale(unit->ir, stride, ITEMS_AHEAD);
  /* If the lanes come from y, the next row is that of the next x. */
  d.dimension = 1;
  LLVMValueRef along_y = distance(d, access);
  return is_within(along_y, unit->job->target->line_bytes) && !LLVMIsNull(along_y) ? stride : NULL;
}

/* Whether an earlier hint covers the same lines. */
static bool is_covered(struct weir_unit *unit, const struct weir_flow *flow, weir_values hinted,
                       LLVMValueRef access) {
  struct derivation d = {
      .unit = unit, .flow = flow, .node = node_of(flow, access), .by_work_item = true};
  LLVMValueRef growth = distance(d, access);
  int64_t stride = 0;
  int64_t reach = unit->job->target->line_bytes;
  if (is_within(growth, 2 * reach) && weir_is_integer(growth, &stride) &&
      NEIGHBOURS * stride > reach)
    reach = NEIGHBOURS * stride;
  foreach_item (earlier, hinted) {
    int64_t bytes = 0;
    if (weir_dominates(node_of(flow, earlier), node_of(flow, access)) &&
        weir_bytes_apart(unit->ir, earlier, access, &bytes) && bytes > -reach && bytes < reach)
      return true;
  }
  return false;
}

void weir_insert_prefetches(struct weir_unit *unit) {
  struct weir_ir *ir = unit->ir;
  if (!unit->optimise || unit->method != WEIR_METHOD_SIMD)
    return;
  const struct weir_flow *flow = weir_analyse_flow(ir, unit->kernel);
  weir_values hinted = {0};
  unsigned tried = 0;
  foreach_value (access, weir_instructions(ir, unit->kernel)) {
    if (!accesses_buffer(access) || tried == MAX_ACCESSES)
      continue;
    build_before(ir, access);
    tried++;
    LLVMValueRef ahead = distance_ahead(unit, flow, access);
    if (!ahead || LLVMIsNull(ahead) || is_covered(unit, flow, hinted, access))
      continue;
    weir_prefetch(ir, advance(ir, weir_address(access), ahead));
    weir_push(ir->pool, hinted, access);
  }
  if (tried)
    weir_optimise(unit, unit->kernel, "dce");
}
