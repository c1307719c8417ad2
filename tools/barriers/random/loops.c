/* Random loops: uniform and divergent ones, and the shapes that GPU kernels are built from. */
#include "generator.h"

#include <stddef.h>

/* for (i = start; i `relation` end; i = i `advance` stride) */
static struct statement *new_loop(struct generator *g, struct expression *start,
                                  enum operation relation, struct expression *end,
                                  enum operation advance, struct expression *stride) {
  struct program *p = g->program;
  struct expression *counter = place(p, new_object(g, "i", PRIVATE, start->type, 0), NULL);
  struct statement *loop = assignment(g, counter, start);
  loop->action = FOR;
  loop->condition = binary(p, relation, counter, end);
  loop->step = assignment(g, counter, binary(p, advance, counter, stride));
  loop->step->action = STEP;
  return loop;
}

static struct expression *number(struct generator *g, int64_t value) {
  return literal(g->program, scalar(index_base(g)), value);
}

/* An operand that new_loop converts to the counter's type. */
static struct expression *plain(struct generator *g, int64_t value) {
  return literal(g->program, scalar(INT), value);
}

struct statement *counting_loop(struct generator *g, struct expression *start,
                                struct expression *end, struct expression *stride) {
  return new_loop(g, start, LESS, end, ADD, stride ? stride : plain(g, 1));
}

struct scope inside(const struct scope *scope, const struct statement *loop, bool is_uniform,
                    bool may_hold_barriers) {
  struct scope inner = *scope;
  inner.depth++;
  inner.is_uniform &= is_uniform;
  inner.splits_sub_groups |= !is_uniform;
  inner.is_convergent &= may_hold_barriers;
  inner.in_loop = true;
  inner.in_switch = false;
  inner.loop_is_convergent = inner.is_convergent;
  inner.counter = loop->place;
  inner.counter_is_uniform = is_uniform;
  return inner;
}

static struct statement *some_statements(struct generator *g, const struct scope *scope) {
  return any_statements(g, scope, 1 + below(g->program, 3));
}

static struct expression *few_trips(struct generator *g, const struct scope *scope) {
  struct program *p = g->program;
  if (chance(p, 35))
    return number(g, 1 + below(p, 5));
  if (chance(p, 15))
    return place(p, g->alike, g->gid);
  struct expression *bits = with_number(p, AND, uniform_value(g, scope, scalar(UINT)), 3);
  bits = with_number(p, ADD, bits, below(p, 3));
  return convert(p, scalar(index_base(g)), bits);
}

struct statement *short_loop(struct generator *g, const struct scope *scope) {
  struct expression *start = number(g, 0);
  return counting_loop(g, start, few_trips(g, scope), NULL);
}

void maybe_unroll(struct generator *g, struct statement *loop, unsigned percent) {
  static const int factors[] = {WHOLE, 1, 2, 2, 3, 4, 4, 4};
  if (chance(g->program, percent))
    loop->unroll = ONE_OF(g->program, factors);
}

static struct statement *halving_loop(struct generator *g) {
  return new_loop(g, with_number(g->program, DIVIDE, g->size, 2), GREATER, plain(g, 0), SHIFT_RIGHT,
                  plain(g, 1));
}

static struct statement *doubling_loop(struct generator *g) {
  return new_loop(g, number(g, 1), LESS, g->size, MULTIPLY, plain(g, 2));
}

static struct statement *uniform_loop(struct generator *g, const struct scope *scope) {
  struct program *p = g->program;
  struct statement *loop = NULL;
  if (chance(p, 20))
    loop = chance(p, 50) ? halving_loop(g) : doubling_loop(g);
  else if (chance(p, 20))
    loop = new_loop(g, few_trips(g, scope), GREATER, plain(g, 0), SUBTRACT, plain(g, 1));
  else
    loop = short_loop(g, scope);
  if (loop->condition->operation == LESS && chance(p, 25))
    loop->action = DO;
  struct scope inner = inside(scope, loop, true, chance(p, 75));
  unsigned count = 1 + below(p, 3);
  loop->body = any_statements(g, &inner, count + below(p, g->is_small ? 1 : 3));
  maybe_unroll(g, loop, 8);
  return loop;
}

static struct statement *divergent_loop(struct generator *g, const struct scope *scope) {
  struct program *p = g->program;
  struct expression *bits = with_number(p, AND, any_value(g, scope, scalar(index_base(g)), 0), 3);
  struct statement *loop = NULL;
  switch (below(p, 4)) {
  case 0:
    loop = counting_loop(g, bits, few_trips(g, scope), NULL);
    break;
  case 1:
    loop = new_loop(g, any_id(g), GREATER, plain(g, 0), DIVIDE, plain(g, 3));
    break;
  default:
    loop = counting_loop(g, number(g, 0), bits, NULL);
    loop->action = chance(p, 30) ? DO : FOR;
  }
  struct scope inner = inside(scope, loop, false, false);
  /* The counter of a loop that starts alike is uniform among those still in it. */
  inner.counter_is_uniform = loop->value->operation == LITERAL;
  if (chance(p, 20))
    loop->condition = binary(p, BOTH, loop->condition, varying_test(g, &inner));
  loop->body = some_statements(g, &inner);
  maybe_unroll(g, loop, 12);
  return chain(loop, chance(p, 40) ? accumulation(g, private_part(g, scope), loop->place) : NULL);
}

/* A group-stride or grid-stride loop, in which the counter is the work-item's own element. */
static struct statement *striding_loop(struct generator *g, const struct scope *scope) {
  struct program *p = g->program;
  struct object *array = scope->claim.object->space == LOCAL ? scope->claim.object : g->cells;
  bool is_local = array->space == LOCAL;
  struct expression *end = number(g, array->count - below(p, array->count / 2));
  if (chance(p, 50))
    end = binary(p, ADD, is_local ? g->size : g->n, g->k);
  struct statement *loop =
      counting_loop(g, is_local ? g->lid : g->gid, end, is_local ? g->size : g->total);
  struct scope inner = inside(scope, loop, false, false);
  inner.claim = (struct claim){array, loop->place};
  loop->body = some_statements(g, &inner);
  return loop;
}

/* All work-items make the first trips, with barriers; some make more, without. */
static struct statement *overrunning_loop(struct generator *g, const struct scope *scope) {
  struct program *p = g->program;
  struct expression *common = chance(p, 50) ? number(g, 1 + below(p, 3))
                                            : with_number(p, ADD, with_number(p, AND, g->k, 1), 1);
  struct expression *id = any_id(g);
  struct expression *extra = with_number(p, REMAINDER, id, 2 + below(p, 3));
  struct statement *loop = counting_loop(g, number(g, 0), binary(p, ADD, common, extra), NULL);
  struct scope together = inside(scope, loop, true, true);
  struct scope apart = inside(scope, loop, false, false);
  apart.loop_is_convergent = true;
  struct statement *head = any_statements(g, &apart, below(p, 2));
  struct statement *meeting = some_statements(g, &together);
  meeting = chain(meeting, chain(close_labels(g, false), barrier(g, FENCE_LOCAL | FENCE_GLOBAL)));
  if (chance(p, 30)) {
    struct expression *is_extra = binary(p, GREATER_EQUAL, loop->place, common);
    loop->body = chain(head, chain(guarded(g, is_extra, statement(p, CONTINUE)), meeting));
  } else {
    struct statement *branch = guarded(g, binary(p, LESS, loop->place, common), meeting);
    loop->body = chain(head, chain(branch, any_statements(g, &apart, below(p, 3))));
  }
  return loop;
}

static struct statement *tree_reduction(struct generator *g, const struct scope *scope) {
  struct program *p = g->program;
  struct object *array = g->locals.members[0];
  struct statement *loop = halving_loop(g);
  struct expression *own = g->lid;
  struct expression *takes_part = binary(p, LESS, own, loop->place);
  if (chance(p, 30)) {
    loop = doubling_loop(g);
    own = binary(p, MULTIPLY, with_number(p, MULTIPLY, g->lid, 2), loop->place);
    takes_part = binary(p, LESS, binary(p, ADD, own, loop->place), g->size);
  }
  struct scope inner = inside(scope, loop, true, false);
  inner.is_uniform = false;
  inner.loop_is_convergent = true;
  inner.claim = (struct claim){array, own};
  struct statement *step =
      accumulation(g, place(p, array, own), place(p, array, binary(p, ADD, own, loop->place)));
  step = guarded(g, takes_part, chain(step, any_statements(g, &inner, below(p, 2))));
  loop->body = chain(step, chain(close_labels(g, false), barrier(g, FENCE_LOCAL)));
  maybe_unroll(g, loop, 15);
  return loop;
}

static struct statement *stepwise_scan(struct generator *g) {
  struct program *p = g->program;
  struct object *array = g->locals.members[0];
  struct statement *loop = doubling_loop(g);
  struct expression *held = place(p, g->variables.members[1], NULL);
  struct expression *takes_part = binary(p, GREATER_EQUAL, g->lid, loop->place);
  struct expression *before = place(p, array, binary(p, SUBTRACT, g->lid, loop->place));
  struct statement *load = guarded(g, takes_part, assignment(g, held, before));
  struct statement *store = accumulation(g, place(p, array, g->lid), held);
  if (chance(p, 50))
    store = guarded(g, takes_part, store);
  loop->body = chain(chain(load, barrier(g, FENCE_LOCAL)), chain(store, barrier(g, FENCE_LOCAL)));
  return loop;
}

/* Each work-item walks along a row of a matrix, or down a column. */
static struct statement *matrix_walk(struct generator *g, const struct scope *scope) {
  struct program *p = g->program;
  struct expression *length = number(g, 3 + below(p, 22));
  if (chance(p, 60))
    length = binary(p, ADD, length, g->zero);
  struct statement *loop = counting_loop(g, number(g, chance(p, 15)), length, NULL);
  struct scope inner = inside(scope, loop, true, false);
  struct expression *id = chance(p, 70) ? g->gid : g->lid;
  struct expression *index = chance(p, 60)
                                 ? binary(p, ADD, binary(p, MULTIPLY, id, length), loop->place)
                                 : binary(p, ADD, binary(p, MULTIPLY, loop->place, g->total), id);
  struct expression *sum = place(p, g->variables.members[1], NULL);
  loop->body = accumulation(g, sum, place(p, g->inputs.members[0], index));
  if (chance(p, 35))
    loop->body->next = any_statements(g, &inner, 1);
  return loop;
}

/* A pointer moves on by one tile for each trip round a barrier. */
static struct statement *pointer_walk(struct generator *g, const struct scope *scope) {
  struct program *p = g->program;
  struct object *object = g->pointers.members[0];
  struct expression *pointer = place(p, object, NULL);
  struct statement *start = assignment(g, pointer, pointer_value(g, scope, TO_GLOBAL));
  struct statement *loop = short_loop(g, scope);
  struct scope inner = inside(scope, loop, true, true);
  struct statement *load =
      accumulation(g, any_part(g, scope, scope->claim.object, scope->claim.index),
                   place(p, object, literal(p, scalar(INT), 0)));
  load->is_convergent = inner.is_convergent;
  struct statement *meet = inner.is_convergent ? barrier(g, FENCE_LOCAL) : NULL;
  struct statement *advance = assignment(g, pointer, binary(p, ADD, pointer, g->size));
  loop->body = chain(chain(load, meet), chain(some_statements(g, &inner), advance));
  return chain(start, loop);
}

struct statement *any_loop(struct generator *g, const struct scope *scope) {
  unsigned kind = below(g->program, 100);
  if (!has_room(g))
    return NULL;
  if (chance(g->program, 12))
    return matrix_walk(g, scope);
  if (kind < 16)
    return divergent_loop(g, scope);
  if (kind < 26)
    return striding_loop(g, scope);
  struct statement *labels = scope->is_convergent ? close_labels(g, false) : NULL;
  if (kind < 38 && g->pointers.count && g->pointers.members[0]->type.base == TO_GLOBAL)
    return chain(labels, pointer_walk(g, scope));
  if (kind < 70)
    return chain(labels, uniform_loop(g, scope));
  if (!scope->is_convergent)
    return kind < 85 ? divergent_loop(g, scope) : uniform_loop(g, scope);
  if (kind < 86)
    return chain(labels, overrunning_loop(g, scope));
  return chain(labels, kind < 95 ? tree_reduction(g, scope) : stepwise_scan(g));
}
