/* The oracle's control flow: work-items take turns from one barrier to the next. */
#include "oracle.h"

#include <err.h>
#include <stdlib.h>
#include <string.h>

enum {
  MAX_STEPS = 2500
};

static void *zeroed(size_t count, size_t size) {
  void *memory = calloc(count + 1, size);
  if (!memory)
    err(2, "interpreting a kernel");
  return memory;
}

void note_flaw(struct machine *machine, struct flaw flaw) {
  if (!flaw.statement)
    flaw.statement = machine->item->at;
  if (machine->flaw.kind == NO_FLAW)
    machine->flaw = flaw;
}

/* Where control goes when it falls off the end of `statement`. */
static struct statement *after(const struct statement *statement) {
  for (; !statement->next; statement = statement->parent) {
    if (!statement->parent)
      return NULL;
    if (is_loop(statement->parent))
      return statement->parent->step;
  }
  return statement->next;
}

static struct statement *enter(const struct statement *owner, struct statement *list) {
  if (list)
    return list;
  return is_loop(owner) ? owner->step : after(owner);
}

static bool holds(struct machine *machine, struct expression *condition) {
  return evaluate(machine, condition, 0) != 0;
}

static void assign(struct machine *machine, struct expression *place, struct expression *value) {
  uint64_t cells[MAX_CELLS];
  for (unsigned i = 0; i < place->type.cells; i++)
    cells[i] = evaluate(machine, value, i);
  write_cells(machine, place, cells);
}

/* The old value is defined only if no other work-item updates the cell: a plain read asks that. */
static void update_atomically(struct machine *machine, const struct statement *statement) {
  uint64_t operand = evaluate(machine, statement->value, 0);
  if (statement->result)
    access_cell(machine, statement->place, 0, READ, 0);
  uint64_t old = access_cell(machine, statement->place, 0, ATOMIC_UPDATE, operand);
  if (statement->result)
    access_cell(machine, statement->result, 0, WRITE, old);
}

static struct statement *select_case(struct machine *machine, const struct statement *statement) {
  int64_t value = (int64_t)evaluate(machine, statement->condition, 0);
  struct statement *chosen = after(statement);
  for (struct statement *label = statement->body; label; label = label->next) {
    if (label->action == CASE && label->number < 0)
      chosen = label;
    else if (label->action == CASE && label->number == value)
      return label;
  }
  return chosen;
}

static bool encloses(const struct statement *outer, const struct statement *inner) {
  while (inner && inner != outer)
    inner = inner->parent;
  return inner != NULL;
}

/* A jump into a loop starts its first trip. A jump back would make trips that nothing counts. */
static struct statement *go_to(struct machine *machine, const struct statement *jump) {
  if (jump->target->position < jump->position)
    note_flaw(machine, (struct flaw){.kind = FLAW_STATEMENT});
  for (struct statement *outer = jump->target; outer; outer = outer->parent)
    if (is_loop(outer) && !encloses(outer, jump))
      machine->item->trips[outer->loop_number] = 0;
  return jump->target;
}

static struct statement *test_loop(struct machine *machine, const struct statement *loop) {
  return holds(machine, loop->condition) ? enter(loop, loop->body) : after(loop);
}

static void reset_private(const struct machine *machine, const struct object *object,
                          uint64_t *private_cells) {
  for (unsigned i = 0; i < object_cells(object); i++)
    private_cells[machine->private_start[object->number] + i] =
        object->contents == UNDEFINED ? UNDEFINED_CELL : initial_cell(object, i);
}

static struct statement *call(struct machine *machine, const struct statement *statement) {
  const struct program *program = machine->program;
  const struct function *callee = statement->callee;
  struct item *item = machine->item;
  for (unsigned i = 0; i < program->object_count; i++)
    if (program->objects[i].owner == callee)
      reset_private(machine, &program->objects[i], item->private_cells);
  for (unsigned i = 0; i < callee->parameter_count; i++) {
    const struct object *parameter = callee->parameters[i];
    for (unsigned cell = 0; cell < parameter->type.cells; cell++)
      item->private_cells[machine->private_start[parameter->number] + cell] =
          evaluate(machine, statement->value->operand[i], cell);
  }
  item->calls[item->depth++] = statement;
  return callee->body;
}

static struct statement *return_to_caller(struct machine *machine) {
  const struct statement *call = machine->item->calls[--machine->item->depth];
  if (call->place)
    assign(machine, call->place, call->callee->result);
  return after(call);
}

/* Moves on to `next`, which is NULL at the end of a function. */
static void advance(struct machine *machine, struct item *item, struct statement *next) {
  machine->item = item;
  while (!next && item->depth)
    next = return_to_caller(machine);
  item->at = next;
}

/* Executes one statement, and returns the next. */
static struct statement *execute(struct machine *machine, const struct statement *statement) {
  switch (statement->action) {
  case BLOCK:
    return enter(statement, statement->body);
  case ASSIGN:
    assign(machine, statement->place, statement->value);
    break;
  case ATOMIC:
    update_atomically(machine, statement);
    break;
  case CALL:
    return call(machine, statement);
  case IF:
    return enter(statement,
                 holds(machine, statement->condition) ? statement->body : statement->otherwise);
  case FOR:
  case DO:
    assign(machine, statement->place, statement->value);
    machine->item->trips[statement->loop_number] = 0;
    return statement->action == DO ? enter(statement, statement->body)
                                   : test_loop(machine, statement);
  case STEP:
    assign(machine, statement->place, statement->value);
    if (machine->item->steps > MAX_STEPS)
      note_flaw(machine, (struct flaw){.kind = FLAW_STATEMENT});
    machine->item->trips[statement->parent->loop_number]++;
    return test_loop(machine, statement->parent);
  case SWITCH:
    return select_case(machine, statement);
  case BREAK:
    return after(statement->target);
  case CONTINUE:
    return statement->target->step;
  case GOTO:
    return go_to(machine, statement);
  case RETURN:
    return NULL;
  case BARRIER:
  case ACROSS_GROUP:
  case ACROSS_SUB_GROUP:
  case CASE:
  case LABEL:
    break;
  }
  return after(statement);
}

static bool is_meeting(const struct statement *statement) {
  return statement->action >= BARRIER && statement->action <= ACROSS_SUB_GROUP;
}

static void run_to_barrier(struct machine *machine, struct item *item) {
  machine->item = item;
  while (item->at && !is_meeting(item->at) && machine->flaw.kind == NO_FLAW) {
    item->steps++;
    advance(machine, item, execute(machine, item->at));
  }
}

static bool on_same_trips(const struct item *a, const struct item *b, const struct statement *at) {
  for (; at; at = at->parent)
    if (is_loop(at) && a->trips[at->loop_number] != b->trips[at->loop_number])
      return false;
  return true;
}

static bool wait_together(const struct item *a, const struct item *b) {
  if (a->at != b->at || a->depth != b->depth)
    return false;
  for (unsigned i = 0; i < a->depth; i++)
    if (a->calls[i] != b->calls[i] || !on_same_trips(a, b, a->calls[i]))
      return false;
  return on_same_trips(a, b, a->at);
}

/* Of two barriers, the one that some work-items have passed by. */
static struct statement *skipped_barrier(struct statement *a, struct statement *b) {
  return b && b->position < a->position ? b : a;
}

/* Lets these work-items through their barrier or collective. False if they have all ended, or have
 * not met. */
static bool pass_meeting(struct machine *machine, struct item *items, unsigned count) {
  const struct item *first = items;
  while (first < items + count && !first->at)
    first++;
  if (first == items + count)
    return false;
  bool is_barrier = first->at->action == BARRIER;
  bool may_miss = is_barrier && machine->program->early_returns;
  for (const struct item *item = items; item < items + count; item++) {
    if ((item->at || !may_miss) && !wait_together(first, item)) {
      note_flaw(machine, (struct flaw){.kind = FLAW_STATEMENT,
                                       .statement = skipped_barrier(first->at, item->at)});
      return false;
    }
  }
  machine->local_epoch += is_barrier && first->at->number & FENCE_LOCAL;
  machine->global_epoch += is_barrier && first->at->number & FENCE_GLOBAL;
  if (!is_barrier)
    run_collective(machine, items, count);
  for (struct item *item = items; item < items + count; item++)
    if (item->at)
      advance(machine, item, after(item->at));
  return true;
}

/* Runs a sub-group until it needs the rest of the group. */
static void run_sub_group(struct machine *machine, struct item *items, unsigned count) {
  bool is_internal = true;
  while (is_internal && machine->flaw.kind == NO_FLAW) {
    is_internal = false;
    for (struct item *item = items; item < items + count; item++) {
      run_to_barrier(machine, item);
      is_internal |= item->at && item->at->action == ACROSS_SUB_GROUP;
    }
    if (is_internal)
      pass_meeting(machine, items, count);
  }
}

static void run_group(struct machine *machine, struct item *items) {
  unsigned count = machine->item_count;
  unsigned width = machine->program->sub_group_size ? machine->program->sub_group_size : count;
  do {
    for (unsigned first = 0; first < count; first += width)
      run_sub_group(machine, items + first, count - first < width ? count - first : width);
  } while (machine->flaw.kind == NO_FLAW && pass_meeting(machine, items, count));
}

static void place_group(struct machine *machine) {
  const struct program *program = machine->program;
  const unsigned *local = program->local[machine->launch];
  machine->item_count = 1;
  for (unsigned i = 0, rest = machine->group; i < 3; rest /= program->groups[i++]) {
    machine->group_id[i] = rest % program->groups[i];
    unsigned left = global_size(program, machine->launch, i) - (machine->group_id[i] * local[i]);
    machine->local_size[i] = left < local[i] ? left : local[i];
    machine->item_count *= machine->local_size[i];
  }
}

static void reset_object(struct machine *machine, const struct object *object) {
  struct cell *cells = machine->shared[object->number];
  for (unsigned i = 0; i < object_cells(object); i++)
    cells[i] = (struct cell){.value = initial_cell(object, i),
                             .is_defined = object->contents != UNDEFINED};
}

static void start_group(struct machine *machine, struct item *items, uint64_t *private_cells) {
  const struct program *program = machine->program;
  for (unsigned i = 0; i < program->object_count; i++) {
    const struct object *object = &program->objects[i];
    if (!object->is_used && !object->is_parameter)
      continue;
    if (object->space == LOCAL)
      reset_object(machine, object);
    if (object->space == PRIVATE)
      reset_private(machine, object, private_cells);
  }
  for (unsigned i = 0; i < machine->item_count; i++) {
    uint64_t *own = private_cells + ((size_t)i * machine->private_count);
    items[i] = (struct item){.number = i, .at = program->body, .private_cells = own};
    memmove(own, private_cells, machine->private_count * sizeof *own);
  }
}

static void lay_out_memory(struct machine *machine) {
  for (unsigned i = 0; i < machine->program->object_count; i++) {
    const struct object *object = &machine->program->objects[i];
    if (object->space == PRIVATE) {
      machine->private_start[i] = machine->private_count;
      machine->private_count += object_cells(object);
    } else if (object->is_used && !object->original) {
      machine->shared[i] = zeroed(object_cells(object), sizeof(struct cell));
      reset_object(machine, object);
    }
  }
}

bool interpret(struct program *program, unsigned launch, struct machine *machine) {
  *machine = (struct machine){.program = program, .launch = launch};
  mark_used_objects(program);
  if (!link_statements(machine))
    return false;
  lay_out_memory(machine);
  const unsigned *local = program->local[launch];
  unsigned count = local[0] * local[1] * local[2];
  struct item *items = zeroed(count, sizeof *items);
  uint64_t *private_cells = zeroed((size_t)count * machine->private_count, sizeof(uint64_t));
  for (; machine->group < group_count(program) && machine->flaw.kind == NO_FLAW; machine->group++) {
    place_group(machine);
    start_group(machine, items, private_cells);
    run_group(machine, items);
  }
  machine->item = NULL;
  free(private_cells);
  free(items);
  return machine->flaw.kind == NO_FLAW;
}

void free_machine(struct machine *machine) {
  for (unsigned i = 0; i < MAX_OBJECTS; i++)
    free(machine->shared[i]);
}
