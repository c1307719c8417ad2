/* The loops that take one region over the work-items of a group, as plan.h sketches them. */
#include "llvmopencl/vectorise/vectorise.h"
#include "llvmopencl/workgroup/workgroup.h"

struct runner {
  struct weir_group *group;
  struct weir_ir *ir;
  const struct weir_plan *plan;
  LLVMValueRef *arguments;
};

/* Counts from 0 in a loop that runs at least once. */
struct counter {
  LLVMValueRef value;
  LLVMBasicBlockRef body; /* NULL if one trip is all, and there is no loop */
};

static struct counter begin_count(struct weir_ir *ir, const char *name, LLVMValueRef end,
                                  unsigned step) {
  int64_t known = 0;
  if (weir_is_integer(end, &known) && known <= step)
    return (struct counter){integer(ir->i32, 0), NULL};
  LLVMBasicBlockRef before = LLVMGetInsertBlock(ir->builder);
  struct counter counter = {.body = weir_new_block(ir, weir_format(ir->pool, "each.%s", name))};
  LLVMBuildBr(ir->builder, counter.body);
  build_in(ir, counter.body);
  counter.value = LLVMBuildPhi(ir->builder, ir->i32, name);
  weir_add_incoming(counter.value, integer(ir->i32, 0), before);
  return counter;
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

static void aim_at(struct runner *r, LLVMValueRef x, LLVMValueRef y, LLVMValueRef z) {
  LLVMBuilderRef builder = r->ir->builder;
  LLVMValueRef *size = r->group->size;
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
}

static void run_version(struct runner *r, const struct weir_version *version, LLVMValueRef x) {
  struct weir_ir *ir = r->ir;
  LLVMValueRef row = r->group->size[WEIR_X];
  LLVMValueRef *extra = r->arguments + r->plan->region->inputs.count;
  extra[0] = r->group->reuses_items ? integer(ir->i32, version->lanes) : row;
  extra[1] = binary(ir, LLVMSub, row, x);
  for (unsigned copy = 0; copy < (version->shapes ? 1 : version->copies); copy++) {
    move_to(r, step_from(ir, x, copy));
    weir_call(ir, version->function, r->arguments);
  }
}

static LLVMValueRef can_go_fast(struct runner *r, LLVMValueRef x) {
  const struct weir_version *fast = &r->plan->fast;
  LLVMValueRef end = step_from(r->ir, x, span_of(r->plan, fast));
  LLVMValueRef fits = compare(r->ir, LLVMIntSLE, end, r->group->size[WEIR_X]);
  if (!fast->shapes || !fast->shapes->assumptions.count)
    return fits;
  move_to(r, x);
  return binary(r->ir, LLVMAnd, fits, weir_test_assumptions(r->ir, fast->shapes, r->arguments));
}

/* Runs the work-items from x on that one call can take, and returns the next x. */
static LLVMValueRef run_bundle(struct runner *r, LLVMValueRef x) {
  struct weir_ir *ir = r->ir;
  const struct weir_plan *plan = r->plan;
  if (!plan->fast.copies || !plan->general.copies) {
    const struct weir_version *only = main_version(plan);
    run_version(r, only, x);
    return step_from(ir, x, span_of(plan, only));
  }
  struct weir_fork fork = weir_begin_fork(ir, can_go_fast(r, x));
  run_version(r, &plan->fast, x);
  weir_switch_fork(ir, &fork, step_from(ir, x, span_of(plan, &plan->fast)));
  run_version(r, &plan->general, x);
  return weir_end_fork(ir, &fork, step_from(ir, x, span_of(plan, &plan->general)));
}

static void run_row(struct runner *r) {
  struct weir_ir *ir = r->ir;
  const struct weir_plan *plan = r->plan;
  LLVMValueRef size = r->group->size[WEIR_X];
  unsigned least = span_of(plan, plan->general.copies ? &plan->general : &plan->fast);
  struct counter x = begin_count(ir, "x", size, least);
  LLVMValueRef next = run_bundle(r, x.value);
  if (!x.body || !plan->guard) {
    end_count(ir, x, next, size);
    return;
  }
  LLVMBasicBlockRef done = weir_new_block(ir, "row.done");
  LLVMBasicBlockRef refused = weir_new_block(ir, "refused");
  LLVMBasicBlockRef more = weir_new_block(ir, "more");
  LLVMBuildCondBr(ir->builder, compare(ir, LLVMIntSLT, next, size), more, done);
  build_in(ir, more);
  move_to(r, next);
  repeat_if(ir, x, next, weir_test_admitted(ir, plan, r->arguments), refused);
  LLVMValueRef rest = weir_add_constant(ir, binary(ir, LLVMSub, size, next), -1);
  LLVMValueRef for_good = weir_test_guard_constant(ir, plan, r->arguments, rest);
  repeat_if(ir, x, next, LLVMBuildNot(ir->builder, for_good, ""), done);
}

static void run_rows(struct runner *r) {
  struct weir_ir *ir = r->ir;
  LLVMValueRef *size = r->group->size;
  unsigned rows = r->plan->copies_along_y ? r->plan->fast.copies : 1;
  struct counter z = begin_count(ir, "z", size[WEIR_Z], 1);
  struct counter y = begin_count(ir, "y", size[WEIR_Y], rows);
  r->arguments[WEIR_Y] = y.value;
  r->arguments[WEIR_Z] = z.value;
  run_row(r);
  end_count(ir, y, step_from(ir, y.value, rows), size[WEIR_Y]);
  end_count(ir, z, step_from(ir, z.value, 1), size[WEIR_Z]);
}

static void aim_at_linear_id(struct runner *r, LLVMValueRef id) {
  struct weir_ir *ir = r->ir;
  LLVMValueRef *size = r->group->size;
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

static void run_straight(struct runner *r) {
  struct weir_ir *ir = r->ir;
  for (unsigned item = 0; item < r->plan->general.copies; item++) {
    aim_at_linear_id(r, integer(ir->i32, item));
    foreach_item (input, r->plan->region->inputs) {
      /* The region adds its item to the address that it is given. */
      LLVMValueRef *variables = (LLVMValueRef *)weir_get(&r->group->variables, input);
      if (variables)
        r->arguments[input_index] = weir_add_constant(
            ir, variables[item], -(int64_t)(item * size_of(ir, LLVMGetAllocatedType(input))));
    }
    weir_call(ir, named_copy(ir, r->plan->general.function, item), r->arguments);
  }
}

/* The order covers a whole group, so a smaller last group skips some of it. */
static void run_in_order(struct runner *r) {
  struct weir_ir *ir = r->ir;
  LLVMValueRef enqueued[3];
  for (unsigned d = 0; d < 3; d++)
    enqueued[d] = weir_get(&r->group->values, parameter(r->group->unit, WEIR_ENQUEUED_SIZE + d));
  LLVMValueRef count = product(ir, enqueued);
  struct counter position = begin_count(ir, "position", count, 1);
  LLVMValueRef entry =
      LLVMBuildGEP2(ir->builder, ir->i32, r->group->item_order, &position.value, 1, "");
  LLVMValueRef id = weir_load(ir, ir->i32, entry, 4);
  struct weir_fork fork =
      weir_begin_fork(ir, compare(ir, LLVMIntULT, id, product(ir, r->group->size)));
  aim_at_linear_id(r, id);
  weir_call(ir, r->plan->general.function, r->arguments);
  weir_switch_fork(ir, &fork, NULL);
  weir_end_fork(ir, &fork, NULL);
  end_count(ir, position, step_from(ir, position.value, 1), count);
}

void weir_run_items(struct weir_group *group, const struct weir_plan *plan) {
  struct weir_ir *ir = group->ir;
  weir_values inputs = plan->region->inputs;
  struct runner r = {group, ir, plan,
                     weir_new(ir->pool, LLVMValueRef, inputs.count + WEIR_EXTRA_PARAMETERS)};
  foreach_item (input, inputs) {
    if (LLVMIsALoadInst(input))
      r.arguments[input_index] = weir_read_uniform(group, operand(input, 0));
    else
      r.arguments[input_index] =
          input_index < WEIR_ID_COUNT ? integer(ir->i32, 0) : weir_get(&group->values, input);
  }
  if (plan->runs_once)
    weir_call(ir, plan->general.function, r.arguments);
  else if (plan->straight)
    run_straight(&r);
  else if (group->item_order)
    run_in_order(&r);
  else
    run_rows(&r);
}
