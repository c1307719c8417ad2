/* The loops that take one region over the work-items of a group, as vectorise.h sketches them. */
#include "llvmopencl/vectorise/vectorise.h"
#include "llvmopencl/verify/claims.h"
#include "llvmopencl/workgroup/workgroup.h"

/* Budgets for unrolling the loops over a group. The size is in instructions, for one region. */
enum {
  MAX_UNROLLED_REGIONS = 32,
  MAX_UNROLLED_BUNDLES = 16,
  MAX_UNROLLED_SIZE = 400,
};

struct version {
  LLVMValueRef function; /* NULL if the region has no such version */
  unsigned lanes, copies;
};

struct runner {
  struct weir_group *group;
  struct weir_ir *ir;
  LLVMValueRef region;
  struct weir_plan plan;
  struct version fast, general;
  /* The group's sizes, with all its work-items in one row if the plan spans rows. */
  LLVMValueRef size[3];
  LLVMValueRef *arguments;
  bool unrolls;
};

/* How many work-items of a row one call of a version covers. */
static unsigned span_of(const struct runner *r, struct version version) {
  return version.lanes * (r->plan.copies_along_y ? 1 : version.copies);
}

/* Counts in a loop that runs at least once. */
struct counter {
  LLVMValueRef value;
  LLVMBasicBlockRef body; /* NULL if one trip is all, and there is no loop */
};

static struct counter begin_count_at(struct weir_ir *ir, const char *name, LLVMValueRef start) {
  LLVMBasicBlockRef before = LLVMGetInsertBlock(ir->builder);
  struct counter counter = {.body = weir_new_block(ir, weir_format(ir->pool, "each.%s", name))};
  LLVMBuildBr(ir->builder, counter.body);
  build_in(ir, counter.body);
  counter.value = LLVMBuildPhi(ir->builder, ir->i32, name);
  weir_add_incoming(counter.value, start, before);
  return counter;
}

static struct counter begin_count(struct weir_ir *ir, const char *name, LLVMValueRef end,
                                  unsigned step) {
  int64_t known = 0;
  if (weir_is_integer(end, &known) && known <= step)
    return (struct counter){integer(ir->i32, 0), NULL};
  return begin_count_at(ir, name, integer(ir->i32, 0));
}

static LLVMValueRef step_from(struct weir_ir *ir, LLVMValueRef value, unsigned step) {
  if (!step)
    return value;
  LLVMValueRef next = LLVMBuildNSWAdd(ir->builder, value, integer(ir->i32, step), "");
  if (LLVMIsAInstruction(next))
    LLVMSetNUW(next, true);
  return next;
}

static void repeat_if(struct weir_ir *ir, struct counter counter, LLVMValueRef next,
                      LLVMValueRef more, LLVMBasicBlockRef otherwise) {
  weir_add_incoming(counter.value, next, LLVMGetInsertBlock(ir->builder));
  LLVMBuildCondBr(ir->builder, more, counter.body, otherwise);
  build_in(ir, otherwise);
}

static void end_count(struct weir_ir *ir, struct counter counter, LLVMValueRef next,
                      LLVMValueRef end) {
  if (counter.body)
    repeat_if(ir, counter, next, compare(ir, LLVMIntSLT, next, end), weir_new_block(ir, "counted"));
}

static void end_items(struct runner *r, struct counter counter, LLVMValueRef next,
                      LLVMValueRef end) {
  LLVMBasicBlockRef latch = LLVMGetInsertBlock(r->ir->builder);
  end_count(r->ir, counter, next, end);
  if (counter.body && r->unrolls) {
    weir_hint_loop(r->ir, LLVMGetBasicBlockTerminator(latch), "llvm.loop.unroll.full", NULL);
    r->group->unit->unrolls_items = true;
  }
}

static void aim_at(struct runner *r, LLVMValueRef x, LLVMValueRef y, LLVMValueRef z) {
  LLVMBuilderRef builder = r->ir->builder;
  LLVMValueRef *size = r->size;
  LLVMValueRef row = LLVMBuildNSWAdd(builder, LLVMBuildNSWMul(builder, z, size[WEIR_Y], ""), y, "");
  LLVMValueRef item =
      LLVMBuildNSWAdd(builder, LLVMBuildNSWMul(builder, row, size[WEIR_X], ""), x, "");
  r->arguments[WEIR_X] = x;
  r->arguments[WEIR_Y] = y;
  r->arguments[WEIR_Z] = z;
  r->arguments[WEIR_ITEM] = r->group->reuses_items ? integer(r->ir->i32, 0) : item;
}

static void move_to(struct runner *r, LLVMValueRef x) {
  aim_at(r, x, r->arguments[WEIR_Y], r->arguments[WEIR_Z]);
  LLVMValueRef *extra = r->arguments + LLVMCountParams(r->region);
  extra[0] = r->group->reuses_items ? integer(r->ir->i32, r->plan.lanes) : r->size[WEIR_X];
  extra[1] = binary(r->ir, LLVMSub, r->size[WEIR_X], x);
}

/* Returns the next x. Scalar copies run one after another. */
static LLVMValueRef run_version(struct runner *r, struct version version, LLVMValueRef x) {
  for (unsigned copy = 0; copy < (version.lanes > 1 ? 1 : version.copies); copy++) {
    move_to(r, step_from(r->ir, x, copy));
    weir_call(r->ir, version.function, r->arguments);
  }
  return step_from(r->ir, x, span_of(r, version));
}

/* Calls one of the region's tests, or returns NULL if it has none of that name. */
static LLVMValueRef ask(struct runner *r, const char *suffix, LLVMValueRef x) {
  LLVMValueRef test = companion_of(r->group->unit, r->region, suffix);
  if (!test)
    return NULL;
  move_to(r, x);
  return weir_call(r->ir, test, r->arguments);
}

/* Runs the fast version at x, and on from there if the assumptions hold for a run of bundles. */
static LLVMValueRef run_fast(struct runner *r, LLVMValueRef x) {
  struct weir_ir *ir = r->ir;
  LLVMValueRef test = companion_of(r->group->unit, r->region, WEIR_RUN_HOLDS);
  if (!test)
    return run_version(r, r->fast, x);
  move_to(r, x);
  int64_t span = span_of(r, r->fast);
  LLVMValueRef *count = r->arguments + LLVMCountParams(r->region) + 1;
  LLVMValueRef bounds[] = {binary(ir, LLVMAnd, *count, integer(ir->i32, -span)),
                           integer(ir->i32, WEIR_BUNDLES_IN_RUN * span)};
  *count = weir_call_intrinsic(ir, "llvm.umin", ir->i32, bounds, 2);
  LLVMValueRef length =
      choose(ir, weir_call(ir, test, r->arguments), *count, integer(ir->i32, span));
  LLVMValueRef end = LLVMBuildNSWAdd(ir->builder, x, length, "");
  struct counter run = begin_count_at(ir, "run", x);
  end_count(ir, run, run_version(r, r->fast, run.value), end);
  return end;
}

/* Runs the work-items from x on that one call can take, and returns the next x. */
static LLVMValueRef run_bundle(struct runner *r, LLVMValueRef x) {
  struct weir_ir *ir = r->ir;
  if (!r->fast.function || !r->general.function)
    return run_version(r, r->fast.function ? r->fast : r->general, x);
  LLVMValueRef fits =
      compare(ir, LLVMIntSLE, step_from(ir, x, span_of(r, r->fast)), r->size[WEIR_X]);
  LLVMValueRef holds = ask(r, WEIR_ASSUMPTIONS, x);
  struct weir_fork fork = weir_begin_fork(ir, holds ? binary(ir, LLVMAnd, fits, holds) : fits);
  weir_switch_fork(ir, &fork, run_fast(r, x));
  return weir_end_fork(ir, &fork, run_version(r, r->general, x));
}

static void verify_refusals(struct runner *r, LLVMValueRef from) {
  struct weir_ir *ir = r->ir;
  LLVMValueRef left = binary(ir, LLVMSub, r->size[WEIR_X], from);
  struct counter passed = begin_count(ir, "passed", left, 1);
  LLVMValueRef admits = ask(r, WEIR_ADMITS, binary(ir, LLVMAdd, from, passed.value));
  LLVMValueRef subject = LLVMGetBasicBlockTerminator(LLVMGetEntryBasicBlock(r->region));
  weir_fail_lanes(
      r->group->unit, admits,
      weir_claim_text(r->group->unit, subject, "goes on after its id test has ended the row"),
      r->arguments);
  end_count(ir, passed, step_from(ir, passed.value, 1), left);
}

static void run_row(struct runner *r) {
  struct weir_ir *ir = r->ir;
  LLVMValueRef size = r->size[WEIR_X];
  struct counter x =
      begin_count(ir, "x", size, span_of(r, r->general.function ? r->general : r->fast));
  LLVMValueRef next = run_bundle(r, x.value);
  LLVMValueRef skipped = x.body ? ask(r, WEIR_SKIPPED, next) : NULL;
  if (skipped)
    next = LLVMBuildNSWAdd(ir->builder, next, skipped, "");
  if (!x.body || !companion_of(r->group->unit, r->region, WEIR_ADMITS)) {
    end_items(r, x, next, size);
    return;
  }
  LLVMBasicBlockRef done = weir_new_block(ir, "row.done");
  LLVMBasicBlockRef refused = weir_new_block(ir, "refused");
  LLVMBasicBlockRef more = weir_new_block(ir, "more");
  LLVMBuildCondBr(ir->builder, compare(ir, LLVMIntSLT, next, size), more, done);
  build_in(ir, more);
  repeat_if(ir, x, next, ask(r, WEIR_ADMITS, next), refused);
  LLVMValueRef goes_on = LLVMBuildNot(ir->builder, ask(r, WEIR_REFUSES_REST, next), "");
  repeat_if(ir, x, next, goes_on, weir_new_block(ir, "bounded"));
  if (r->group->unit->verify)
    verify_refusals(r, next);
  LLVMBuildBr(ir->builder, done);
  build_in(ir, done);
}

/* Written out, a few rows have constant ids, and hand their values on in registers. */
static bool is_worth_unrolling(const struct runner *r) {
  const struct weir_unit *unit = r->group->unit;
  unsigned vectors = group_items(unit) / r->plan.lanes;
  return unit->optimise && unit->region_count > 1 && unit->region_count <= MAX_UNROLLED_REGIONS &&
         r->plan.lanes > 1 && vectors && vectors <= MAX_UNROLLED_BUNDLES * r->plan.copies &&
         vectors * weir_instructions(r->ir, r->region).count <= MAX_UNROLLED_SIZE &&
         !weir_analyse_flow(r->ir, r->region)->loops.count;
}

static void run_rows(struct runner *r) {
  struct weir_ir *ir = r->ir;
  LLVMValueRef *size = r->size;
  unsigned rows = r->plan.copies_along_y ? r->plan.copies : 1;
  r->unrolls = is_worth_unrolling(r);
  struct counter z = begin_count(ir, "z", size[WEIR_Z], 1);
  struct counter y = begin_count(ir, "y", size[WEIR_Y], rows);
  r->arguments[WEIR_Y] = y.value;
  r->arguments[WEIR_Z] = z.value;
  run_row(r);
  end_items(r, y, step_from(ir, y.value, rows), size[WEIR_Y]);
  end_items(r, z, step_from(ir, z.value, 1), size[WEIR_Z]);
}

static void aim_at_linear_id(struct runner *r, LLVMValueRef id) {
  struct weir_ir *ir = r->ir;
  LLVMValueRef *size = r->size;
  LLVMValueRef row = binary(ir, LLVMUDiv, id, size[WEIR_X]);
  aim_at(r, binary(ir, LLVMURem, id, size[WEIR_X]), binary(ir, LLVMURem, row, size[WEIR_Y]),
         binary(ir, LLVMUDiv, row, size[WEIR_Y]));
}

/* A copy of the region whose values end in .wi0, .wi1 and so on, for readers of the IR. */
static LLVMValueRef named_copy(struct weir_ir *ir, LLVMValueRef region, unsigned item) {
  LLVMValueRef copy = weir_clone_function(region);
  foreach_value (value, weir_instructions(ir, copy)) {
    const char *stem = weir_stem(ir->pool, value);
    if (kind_of(value) != LLVMVoidTypeKind)
      weir_set_name(value, weir_format(ir->pool, "%s.wi%u.", *stem ? stem : "t", item));
  }
  return copy;
}

static void run_straight(struct runner *r, LLVMValueRef call) {
  struct weir_ir *ir = r->ir;
  for (unsigned item = 0; item < r->plan.copies; item++) {
    aim_at_linear_id(r, integer(ir->i32, item));
    foreach_operand (i, call) {
      /* The region adds its own offset to the address that it is given. */
      LLVMValueRef *variables = (LLVMValueRef *)weir_get(&r->group->variables, operand(call, i));
      if (variables)
        r->arguments[i] =
            weir_add_constant(ir, variables[item],
                              -(int64_t)(item * size_of(ir, LLVMGetAllocatedType(variables[0]))));
    }
    weir_call(ir, named_copy(ir, r->region, item), r->arguments);
  }
}

/* The order covers a whole group, so a smaller last group skips some of it. */
static void run_in_order(struct runner *r) {
  struct weir_ir *ir = r->ir;
  LLVMValueRef count = resize(ir, product(ir, r->group->enqueued_size), ir->i32);
  struct counter position = begin_count(ir, "position", count, 1);
  LLVMValueRef entry =
      LLVMBuildGEP2(ir->builder, ir->i32, r->group->item_order, &position.value, 1, "");
  LLVMValueRef id = weir_load(ir, ir->i32, entry, 4);
  struct weir_fork fork =
      weir_begin_fork(ir, compare(ir, LLVMIntULT, id, product(ir, r->group->size)));
  aim_at_linear_id(r, id);
  weir_call(ir, r->region, r->arguments);
  weir_switch_fork(ir, &fork, NULL);
  weir_end_fork(ir, &fork, NULL);
  end_count(ir, position, step_from(ir, position.value, 1), count);
}

static struct version version_of(const struct runner *r, const char *suffix) {
  LLVMValueRef function = companion_of(r->group->unit, r->region, suffix);
  if (!function)
    return (struct version){0};
  return (struct version){function, (unsigned)weir_marked_number(function, WEIR_LANES_MARK),
                          (unsigned)weir_marked_number(function, WEIR_COPIES_MARK)};
}

void weir_run_items(struct weir_group *group, LLVMValueRef call) {
  struct weir_ir *ir = group->ir;
  struct runner r = {.group = group, .ir = ir, .region = LLVMGetCalledValue(call)};
  r.plan = weir_plan_of(r.region);
  r.fast = r.plan.lanes > 1
               ? version_of(&r, WEIR_FAST)
               : (struct version){r.plan.copies > 1 ? r.region : NULL, 1, r.plan.copies};
  r.general = r.plan.lanes > 1 ? version_of(&r, WEIR_GENERAL) : (struct version){r.region, 1, 1};
  r.arguments = weir_new(ir->pool, LLVMValueRef, weir_operand_count(call) + WEIR_EXTRA_PARAMETERS);
  foreach_operand (i, call)
    r.arguments[i] = i < WEIR_ID_COUNT ? integer(ir->i32, 0) : operand(call, i);
  LLVMBasicBlockRef rest = weir_open_before(ir, call);
  for (unsigned axis = 0; axis < 3; axis++)
    r.size[axis] = r.plan.spans_rows ? integer(ir->i32, axis ? 1 : group_items(group->unit))
                                     : group->size[axis];
  if (r.plan.runs_once)
    weir_call(ir, r.region, r.arguments);
  else if (r.plan.straight)
    run_straight(&r, call);
  else if (group->item_order)
    run_in_order(&r);
  else
    run_rows(&r);
  weir_close_before(ir, rest);
  LLVMInstructionEraseFromParent(call);
}
