/* Runs the loops of scalar regions in strips, where that pays. See distribution.h. */
#include "llvmopencl/analysis/poison.h"
#include "llvmopencl/plan/cost.h"
#include "llvmopencl/plan/plan.h"
#include "llvmopencl/prepare/prepare.h"
#include "llvmopencl/unit/remarks.h"
#include "llvmopencl/vectorise/distribution.h"
#include "llvmopencl/vectorise/widener.h"

/* For a kernel. They bound the time of its build, and its stack. */
enum {
  MAX_SIZE = 2500,
  MAX_BYTES = 64 << 10,
  /* In instructions: what each loop that is tried counts as, and each math function. */
  LOOP_SIZE = 40,
  MATH_SIZE = 20,
};

struct budget {
  uint64_t size, bytes;
};

/* In cycles: for each strip, and for each trip to find its place and each value that it takes. */
static const double STRIP = 12;
static const double TRIP = 1.5;
static const double RESULT = 0.5;
/* For the mispredictions of a guard, which a strip is spared. */
static const double GUARD = 6;
/* What the front must gain, and what it must where the loop may well be short. */
static const double LEAST_GAIN = 1.2;
static const double LEAST_BLIND_GAIN = 1.5;

struct stripper {
  struct weir_distribution d;
  struct weir_ir *ir;
  struct weir_front front;
  const struct weir_shapes *shapes; /* of the front */
  unsigned lanes;
  LLVMBasicBlockRef header, latch;
  LLVMValueRef memory;
  /* From a phi of the header to its value at the start of the strip. */
  struct weir_map at_start;
};

/* The loop's trips, if they are known for certain; else 0. */
static uint64_t exact_trips(const struct weir_distribution *d) {
  const struct weir_induction *counter = &weir_counter_of(d, operand(d->test, 0))->induction;
  LLVMIntPredicate predicate = LLVMGetICmpPredicate(d->test);
  bool ends_at_bound =
      d->goes_on ? predicate == LLVMIntNE || predicate == LLVMIntULT || predicate == LLVMIntSLT
                 : predicate == LLVMIntEQ;
  int64_t start = 0;
  int64_t step = 0;
  int64_t bound = 0;
  if (!ends_at_bound || operand(d->test, 0) != counter->next ||
      !weir_is_integer(counter->start, &start) || !weir_constant_step(counter, &step) ||
      !weir_is_integer(operand(d->test, 1), &bound) || start < 0 || step <= 0 || bound <= start)
    return 0;
  return (bound - start) % step ? 0 : (uint64_t)((bound - start) / step);
}

static const struct weir_shapes *shapes_for(const struct stripper *s, unsigned lanes) {
  return weir_analyse_shapes(s->ir, weir_analyse_flow(s->ir, s->front.function),
                             (struct weir_bundle){.lanes = lanes, .copies = 1});
}

/* Sets the lanes, unless the loop is better left as it is. Those that are asked for are taken. */
static void choose_lanes(struct stripper *s, uint64_t trips) {
  struct weir_unit *unit = s->d.unit;
  unsigned natural = native_lanes(unit);
  double best = (weir_cycles(unit, weir_scalar_profile(unit, shapes_for(s, natural)), 1) +
                 (s->d.is_guarded ? GUARD : 0)) /
                (trips ? LEAST_GAIN : LEAST_BLIND_GAIN);
  weir_coalesce_in(unit, shapes_for(s, natural));
  if (unit->job->variant.lanes) {
    s->lanes = unit->job->variant.lanes;
    s->shapes = shapes_for(s, s->lanes);
    return;
  }
  for (unsigned lanes = natural; lanes <= (trips > natural ? 2 : 1) * natural; lanes *= 2) {
    const struct weir_shapes *shapes = shapes_for(s, lanes);
    double filled = trips ? (double)trips / (double)round_up(trips, lanes) : 1;
    double cycles = (STRIP + weir_cycles(unit, weir_profile(unit, shapes), 1)) / (lanes * filled) +
                    TRIP + RESULT * (double)s->front.bytes / WEIR_STRIP_BYTES;
    if (cycles < best) {
      best = cycles;
      s->lanes = lanes;
      s->shapes = shapes;
    }
  }
}

static LLVMValueRef write_front(struct stripper *s, bool partial) {
  LLVMValueRef wide = weir_begin_companion(s->ir, s->front.function,
                                           partial ? WEIR_GENERAL : WEIR_FAST, s->ir->none);
  weir_widen(s->d.unit, s->shapes, wide, partial);
  return wide;
}

static void call_front(struct stripper *s, LLVMValueRef wide, LLVMValueRef trips) {
  weir_values arguments = {0};
  for (unsigned id = 0; id < WEIR_ID_COUNT; id++)
    weir_push(s->ir->pool, arguments, integer(s->ir->i32, 0));
  foreach_item (input, s->front.inputs) {
    LLVMValueRef counted = weir_get(&s->at_start, input);
    weir_push(s->ir->pool, arguments, counted ? counted : input);
  }
  weir_push(s->ir->pool, arguments, s->memory);
  weir_push(s->ir->pool, arguments, integer(s->ir->i32, 0));
  weir_push(s->ir->pool, arguments, trips);
  weir_call(s->ir, wide, arguments.at);
}

static LLVMValueRef bits_of(struct stripper *s, LLVMValueRef mask) {
  struct weir_ir *ir = s->ir;
  return LLVMBuildBitCast(ir->builder, LLVMBuildFreeze(ir->builder, mask, ""),
                          LLVMIntTypeInContext(ir->context, s->lanes), "");
}

/* A bit for each trip of the strip after which the loop would end. */
static LLVMValueRef last_trips(struct stripper *s) {
  struct weir_ir *ir = s->ir;
  struct weir_widener w = {.unit = s->d.unit, .ir = ir, .lanes = s->lanes};
  const struct weir_counter *counter = weir_counter_of(&s->d, operand(s->d.test, 0));
  LLVMValueRef trips = weir_ramp(&w, integer(ir->i32, operand(s->d.test, 0) != counter->phi), 1);
  LLVMValueRef holds = bits_of(
      s, compare(ir, LLVMGetICmpPredicate(s->d.test),
                 weir_count_on(ir, counter, NULL, weir_get(&s->at_start, counter->phi), trips),
                 weir_splat(&w, operand(s->d.test, 1))));
  return s->d.goes_on ? LLVMBuildNot(ir->builder, holds, "") : holds;
}

static LLVMValueRef lowest_bit(struct weir_ir *ir, LLVMValueRef bits) {
  LLVMValueRef arguments[] = {bits, integer(ir->i1, 0)};
  return resize(ir, weir_call_intrinsic(ir, "llvm.cttz", LLVMTypeOf(bits), arguments, 2), ir->i32);
}

/* Runs the front, and returns a bit for each trip that the rest must make. */
static LLVMValueRef run_front(struct stripper *s, LLVMValueRef fast, LLVMValueRef general,
                              LLVMValueRef last) {
  struct weir_ir *ir = s->ir;
  LLVMValueRef made = integer(LLVMTypeOf(last), -1);
  if (general) {
    made = binary(ir, LLVMXor, last, weir_add_constant(ir, last, -1));
    struct weir_fork fork =
        weir_begin_fork(ir, compare(ir, LLVMIntEQ, made, integer(LLVMTypeOf(made), -1)));
    call_front(s, fast, integer(ir->i32, s->lanes));
    weir_switch_fork(ir, &fork, NULL);
    call_front(s, general, weir_add_constant(ir, lowest_bit(ir, last), 1));
    weir_end_fork(ir, &fork, NULL);
  } else {
    call_front(s, fast, integer(ir->i32, s->lanes));
  }
  if (!s->d.is_guarded)
    return made;
  LLVMValueRef flags = weir_load(ir, LLVMVectorType(ir->i8, s->lanes), s->memory, 1);
  return binary(ir, LLVMAnd, made,
                bits_of(s, compare(ir, s->d.busy_side ? LLVMIntEQ : LLVMIntNE, flags,
                                   LLVMConstNull(LLVMTypeOf(flags)))));
}

/* Makes the old loop go through the set bits, and take the front's results. Returns the phi of the
 * bits that are left. */
static LLVMValueRef rewrite_rest(struct stripper *s, LLVMBasicBlockRef after) {
  struct weir_ir *ir = s->ir;
  build_before(ir, weir_first_non_phi(s->header));
  LLVMValueRef left =
      LLVMBuildPhi(ir->builder, LLVMIntTypeInContext(ir->context, s->lanes), "left");
  LLVMValueRef trip = lowest_bit(ir, left);
  foreach_item (counter, s->d.counters)
    LLVMReplaceAllUsesWith(
        counter.phi, weir_count_on(ir, &counter, NULL, weir_get(&s->at_start, counter.phi), trip));
  foreach_item (result, s->d.results) {
    LLVMBasicBlockRef home = LLVMGetInstructionParent(result);
    build_before(ir, LLVMIsAPHINode(result) ? weir_first_non_phi(home) : result);
    LLVMReplaceAllUsesWith(result, weir_read_result(&s->d, result_index, s->memory, trip));
  }
  if (s->d.is_guarded)
    LLVMSetCondition(LLVMGetBasicBlockTerminator(s->header), integer(ir->i1, !s->d.busy_side));
  LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(s->latch));
  build_in(ir, s->latch);
  LLVMValueRef next = binary(ir, LLVMAnd, left, weir_add_constant(ir, left, -1));
  weir_add_incoming(left, next, s->latch);
  LLVMBuildCondBr(ir->builder, LLVMBuildIsNull(ir->builder, next, ""), after, s->header);
  return left;
}

/* What the latch last gave for a value. If a strip was idle, that is what it started with. */
static LLVMValueRef after_strip(struct stripper *s, LLVMValueRef value, LLVMBasicBlockRef idle) {
  LLVMValueRef unchanged =
      is_defined_in(s->d.flow, s->d.loop, value) ? LLVMGetPoison(LLVMTypeOf(value)) : value;
  foreach_phi (phi, s->header)
    if (unchanged != value && weir_incoming(phi, s->latch) == value)
      unchanged = weir_get(&s->at_start, phi);
  LLVMValueRef merged = LLVMBuildPhi(s->ir->builder, LLVMTypeOf(value), "");
  weir_add_incoming(merged, value, s->latch);
  weir_add_incoming(merged, unchanged, idle);
  return merged;
}

static void set_incoming(LLVMValueRef phi, LLVMBasicBlockRef block, LLVMValueRef value) {
  foreach_operand (i, phi)
    if (LLVMGetIncomingBlock(phi, i) == block)
      LLVMSetOperand(phi, i, value);
}

static void end_strip(struct stripper *s, LLVMBasicBlockRef start, LLVMBasicBlockRef idle,
                      LLVMValueRef last) {
  struct weir_ir *ir = s->ir;
  LLVMBasicBlockRef end = LLVMGetInsertBlock(ir->builder);
  foreach_phi (phi, s->d.exit)
    set_incoming(phi, s->latch, after_strip(s, weir_incoming(phi, s->latch), idle));
  weir_replace_incoming_block(s->d.exit, s->latch, end);
  foreach_phi (phi, s->header)
    if (!weir_counter_of(&s->d, phi))
      weir_add_incoming(weir_get(&s->at_start, phi),
                        after_strip(s, weir_incoming(phi, s->latch), idle), end);
  foreach_item (counter, s->d.counters) {
    LLVMValueRef own = weir_get(&s->at_start, counter.phi);
    weir_add_incoming(own, weir_count_on(ir, &counter, NULL, own, integer(ir->i32, s->lanes)), end);
  }
  LLVMBuildCondBr(ir->builder, LLVMBuildIsNull(ir->builder, last, ""), start, s->d.exit);
}

static void run_in_strips(struct stripper *s, bool has_tail) {
  struct weir_ir *ir = s->ir;
  weir_drop_shared_poison(ir, s->shapes);
  LLVMValueRef fast = write_front(s, false);
  LLVMValueRef general = has_tail ? write_front(s, true) : NULL;
  LLVMBasicBlockRef before = preheader_of(s->d.loop)->block;
  build_in(ir, before);
  LLVMSetCurrentDebugLocation2(ir->builder, LLVMInstructionGetDebugLoc(s->d.test));
  s->memory = weir_new_variable(ir, LLVMArrayType2(ir->i8, s->front.bytes), "strip");
  LLVMSetAlignment(s->memory, s->d.unit->job->target->vector_bits / 8);
  LLVMBasicBlockRef end = weir_new_block(ir, "strip.done");
  LLVMBasicBlockRef start = weir_new_block(ir, "strip");
  LLVMSetSuccessor(LLVMGetBasicBlockTerminator(before), 0, start);
  build_in(ir, start);
  foreach_phi (phi, s->header) {
    LLVMValueRef own = LLVMBuildPhi(ir->builder, LLVMTypeOf(phi), weir_name(phi));
    weir_add_incoming(own, weir_incoming(phi, before), before);
    weir_put(ir->pool, &s->at_start, phi, own);
    set_incoming(phi, before, own);
  }
  LLVMValueRef last = last_trips(s);
  LLVMValueRef busy = run_front(s, fast, general, last);
  LLVMBasicBlockRef ready = LLVMGetInsertBlock(ir->builder);
  LLVMBuildCondBr(ir->builder,
                  s->d.is_guarded ? LLVMBuildIsNull(ir->builder, busy, "") : integer(ir->i1, 0),
                  end, s->header);
  weir_replace_incoming_block(s->header, before, ready);
  build_in(ir, end);
  end_strip(s, start, ready, last);
  weir_add_incoming(rewrite_rest(s, end), busy, ready);
}

static uint64_t size_of_front(const struct stripper *s) {
  uint64_t size = 0;
  foreach_value (instruction, weir_instructions(s->ir, s->front.function))
    size += calls(instruction, WEIR_MATH) ? MATH_SIZE : 1;
  return size;
}

static bool vectorise_loop(struct weir_unit *unit, const struct weir_flow *flow,
                           const struct weir_loop *loop, struct budget *spent) {
  struct stripper s = {.d = {.unit = unit, .flow = flow, .loop = loop},
                       .ir = unit->ir,
                       .header = loop->header->block,
                       .latch = latch_of(loop)->block};
  if (!weir_find_distribution(&s.d))
    return false;
  /* Where the planner has passed lanes over, loops are mostly short. */
  uint64_t trips = exact_trips(&s.d);
  if (trips ? trips < native_lanes(unit) / 2 : group_items(unit) != 1)
    return false;
  s.front = weir_outline_front(&s.d);
  weir_scalarise(unit, s.front.function);
  uint64_t size = size_of_front(&s) * (trips ? 1 : 2);
  spent->size += LOOP_SIZE;
  if (spent->size + size <= MAX_SIZE && spent->bytes + s.front.bytes <= MAX_BYTES &&
      !weir_has_serial_vectors(unit->ir, s.front.function))
    choose_lanes(&s, trips);
  if (s.lanes) {
    spent->size += size;
    spent->bytes += s.front.bytes;
    weir_remark(unit, LLVMGetBasicBlockTerminator(s.latch),
                "the loop gives %u lanes to what no earlier trip affects%s", s.lanes,
                s.d.is_guarded ? ", and idle trips are skipped" : "");
    run_in_strips(&s, !trips || trips % s.lanes);
  }
  LLVMDeleteFunction(s.front.function);
  return s.lanes;
}

/* Each change needs the flow analysed again. A loop is known by its header. */
static void vectorise_in(struct weir_unit *unit, LLVMValueRef region, struct budget *spent) {
  const struct weir_flow *flow = weir_analyse_flow(unit->ir, region);
  WEIR_LIST(LLVMBasicBlockRef) headers = {0};
  for (unsigned i = 0; i < flow->loops.count; i++)
    if (i + 1 == flow->loops.count || flow->loops.at[i + 1]->parent != flow->loops.at[i])
      weir_push(unit->ir->pool, headers, flow->loops.at[i]->header->block);
  foreach_item (header, headers) {
    if (spent->size >= MAX_SIZE ||
        !vectorise_loop(unit, flow, node_of_block(flow, header)->loop, spent))
      continue;
    weir_optimise(unit, region, "");
    flow = weir_analyse_flow(unit->ir, region);
  }
}

void weir_vectorise_trips(struct weir_unit *unit) {
  if (!unit->optimise || unit->method != WEIR_METHOD_SIMD || unit->job->variant.lanes == 1)
    return;
  struct budget spent = {0};
  foreach_value (region, weir_regions_of(unit))
    if (weir_plan_of(region).lanes == 1)
      vectorise_in(unit, region, &spent);
}
