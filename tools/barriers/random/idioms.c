/* Families of what people write by hand, in which an optimiser finds patterns that it would seldom
 * find in random expressions. Those over whole matrices are in matrices.c. */
#include "generator.h"

#include <stddef.h>

static struct expression *integer(struct generator *g, int64_t value) {
  return literal(g->program, scalar(INT), value);
}

static struct type int_or_uint(struct generator *g) {
  return scalar(chance(g->program, 50) ? INT : UINT);
}

static struct expression *input(struct generator *g, struct expression *index) {
  return place(g->program, g->inputs.members[0], index);
}

struct statement *observe(struct generator *g, struct expression *value) {
  struct program *p = g->program;
  struct type type = value->type;
  if (type.cells == 1 && type.base != FLOAT && chance(p, 40))
    return accumulation(g, place(p, g->variables.members[1], NULL), value);
  if (is_signed(type.base) || type.base == SIZE)
    type.base = bits_of(type.base) == 64 ? ULONG : UINT;
  return assignment(g, place(p, new_buffer(g, "result", type, g->alike->count, false), g->gid),
                    value);
}

static struct statement *full_barrier(struct generator *g) {
  return chain(close_labels(g, false), barrier(g, FENCE_LOCAL | FENCE_GLOBAL));
}

static struct expression *leader_test(struct generator *g) {
  struct program *p = g->program;
  if (chance(p, 65))
    return with_number(p, EQUAL, g->lid, 0);
  struct expression *last = with_number(p, SUBTRACT, g->size, 1);
  return binary(p, EQUAL, g->lid, chance(p, 60) ? last : binary(p, MINIMUM, last, g->k));
}

/* One work-item reads a word of its group's, overwrites it, and keeps the old value. */
static struct statement *leader_with_carry(struct generator *g, const struct scope *scope) {
  struct program *p = g->program;
  struct object *word = NULL;
  struct expression *index = NULL;
  if (chance(p, 15)) {
    word = new_buffer(g, "carry", scalar(UINT), group_count(p), false);
    index = g->group;
  } else {
    /* A function can be given only an array. */
    unsigned count = g->function || chance(p, 30) ? 1 + below(p, 3) : 0;
    word = new_object(g, "carry", LOCAL, scalar(UINT), count);
    index = count ? integer(g, below(p, count)) : NULL;
  }
  struct scope apart = nested(scope, false);
  struct expression *leads = leader_test(g);
  struct expression *old = new_variable(g, "old", scalar(UINT));
  struct statement *start = assignment(g, place(p, word, index), small_uniform(g, scope));
  start = chain(guarded(g, leads, start), full_barrier(g));

  struct statement *trip = assignment(g, old, place(p, word, index));
  trip = chance(p, 80) ? guarded(g, leads, trip) : chain(trip, full_barrier(g));
  chain(trip, chance(p, 60) ? shared_store(g, &apart) : any_statements(g, &apart, below(p, 2)));
  struct expression *gain = chance(p, 50) ? integer(g, 1) : any_value(g, &apart, old->type, 0);
  chain(trip, guarded(g, leads, assignment(g, place(p, word, index), binary(p, ADD, old, gain))));
  chain(trip, full_barrier(g));
  chain(trip, observe(g, old));
  if (chance(p, 40)) {
    chain(trip, observe(g, place(p, word, index)));
    chain(trip, full_barrier(g));
  }
  if (chance(p, 65))
    return chain(start, trip);
  struct statement *loop = short_loop(g, scope);
  loop->body = trip;
  return chain(start, loop);
}

/* A shifted id, a test of it, and a term that adds to it without carries where the test holds. */
struct window {
  struct expression *id, *shifted, *test, *term;
  unsigned width;
};

/* The width, which the compiler may learn only with the local size. */
static struct expression *late_width(struct generator *g, const struct window *window) {
  struct program *p = g->program;
  struct type type = window->id->type;
  unsigned row = p->local[0][0];
  if (g->ignores_groups || row % window->width || chance(p, 15))
    return literal(p, type, window->width);
  return with_number(p, DIVIDE, convert(p, type, query(p, LOCAL_SIZE, 0)), row / window->width);
}

static void range_window(struct generator *g, const struct scope *scope, struct window *window) {
  struct program *p = g->program;
  struct expression *shifted = window->shifted;
  struct expression *width = literal(p, shifted->type, window->width);
  if (chance(p, 25))
    width = late_width(g, window);
  window->test = binary(p, LESS, convert(p, scalar(UINT), shifted), width);
  if (shifted->type.base == INT && chance(p, 40))
    window->test =
        binary(p, BOTH, with_number(p, GREATER_EQUAL, shifted, 0), binary(p, LESS, shifted, width));
  struct expression *block = g->ignores_groups ? g->group : query(p, GROUP_ID, 0);
  if (chance(p, 25))
    block = small_uniform(g, scope);
  window->term = binary(p, MULTIPLY, late_width(g, window), block);
}

static void bit_window(struct generator *g, struct window *window) {
  struct program *p = g->program;
  bool tests_one_bit = chance(p, 80);
  unsigned mask = window->width - !tests_one_bit;
  window->test = with_number(p, EQUAL, with_number(p, AND, window->shifted, mask), 0);
  window->term = tests_one_bit ? late_width(g, window) : integer(g, below(p, window->width));
}

/* The sum indexes an array, meets a threshold near the first lanes, or loses its id again. */
static struct statement *id_window(struct generator *g, const struct scope *scope) {
  struct program *p = g->program;
  struct type type = int_or_uint(g);
  struct expression *id = query(p, g->ignores_groups || chance(p, 15) ? GLOBAL_ID : LOCAL_ID, 0);
  struct window window = {.id = convert(p, type, chance(p, 88) ? id : any_id(g))};
  window.width = 2U << below(p, chance(p, 85) ? 3 : 5);
  window.shifted = new_variable(g, "t", type);
  bool is_range = chance(p, 50);
  bool subtracts = chance(p, is_range ? 90 : 10);
  /* The first work-item mostly lies outside the window, and later ones inside. */
  unsigned shift = is_range ? 1 + below(p, 6) : window.width + below(p, window.width);
  if (chance(p, 20))
    shift = below(p, 4 * window.width);
  struct expression *first =
      chance(p, 10) ? integer(g, shift) : scalar_argument(g, "first", type.base, shift);
  struct statement *list =
      assignment(g, window.shifted, binary(p, subtracts ? SUBTRACT : ADD, window.id, first));
  if (is_range)
    range_window(g, scope, &window);
  else
    bit_window(g, &window);

  struct expression *value = binary(p, ADD, window.shifted, window.term);
  if (chance(p, is_range ? 60 : 10)) {
    value = binary(p, SUBTRACT, value, window.id);
  } else if (chance(p, is_range ? 40 : 85)) {
    unsigned threshold = (subtracts ? window.width : shift) + 1 + below(p, window.width);
    struct expression *bound = scalar_argument(g, "threshold", type.base, threshold);
    value = binary(p, chance(p, 70) ? LESS : GREATER_EQUAL, value, bound);
  } else if (chance(p, 70)) {
    value = input(g, value);
  }
  struct expression *result = new_variable(g, "w", type);
  chain(list, guarded(g, window.test, assignment(g, result, value)));
  if (scope->is_convergent && chance(p, 35))
    chain(list, full_barrier(g));
  return chain(list, observe(g, result));
}

/* A loop whose step comes from data, and would be 0 for the work-items that skip it. */
static struct statement *data_dependent_step(struct generator *g, const struct scope *scope) {
  static const unsigned masks[] = {1, 3, 3, 3, 7, 7, 0x111, 0x111};
  struct program *p = g->program;
  struct type type = int_or_uint(g);
  struct expression *bits = new_variable(g, "bits", type);
  struct expression *data = chance(p, 80) ? input(g, g->gid) : any_value(g, scope, type, 0);
  struct statement *list = assignment(g, bits, with_number(p, AND, data, ONE_OF(p, masks)));
  struct expression *step = bits;
  if (chance(p, 55))
    step = node(p, POPCOUNT, type, bits, NULL);
  else if (chance(p, 40))
    step = binary(p, SUBTRACT, literal(p, type, 32), node(p, LEADING_ZEROS, type, bits, NULL));
  struct expression *end = literal_or_argument(g, "end", 5 + below(p, 20));
  struct statement *loop =
      counting_loop(g, literal(p, type, 0), end, new_variable(g, "stride", type));
  struct expression *stride = loop->step->value->operand[1];
  struct expression *sum = new_variable(g, "sum", scalar(UINT));
  struct expression *term = loop->place;
  if (chance(p, 35))
    term = input(g, binary(p, ADD, term, chance(p, 50) ? g->gid : g->k));
  loop->body = assignment(g, sum, binary(p, chance(p, 50) ? XOR : ADD, sum, term));
  maybe_unroll(g, loop, 85);
  chain(list,
        guarded(g, with_number(p, NOT_EQUAL, bits, 0), chain(assignment(g, stride, step), loop)));
  return chain(list, observe(g, sum));
}

/* An array with no initialiser is filled, as far as each work-item needs, and then read. */
static struct statement *private_table(struct generator *g, const struct scope *scope) {
  struct program *p = g->program;
  unsigned count = 2 + below(p, chance(p, 70) ? 8 : 40);
  struct type type = chance(p, 70) ? scalar(UINT) : any_number_type(g, 20);
  struct object *array = new_object(g, "a", PRIVATE, type, count);
  array->contents = UNDEFINED;
  bool is_uniform = chance(p, 50);
  struct expression *end = literal_or_argument(g, "count", count - below(p, 2));
  if (!is_uniform)
    end = with_number(p, REMAINDER, chance(p, 50) ? input(g, g->gid) : g->gid, count + 1);
  struct statement *fill = counting_loop(g, integer(g, 0), end, NULL);
  struct expression *filled = fill->place;
  struct scope inner = inside(scope, fill, is_uniform, false);
  struct expression *value = input(g, binary(p, ADD, filled, g->gid));
  if (type.base == FLOAT || chance(p, 35))
    value = any_value(g, &inner, type, 1);
  fill->body = assignment(g, place(p, array, filled), value);
  if (chance(p, 75))
    fill->action = DO;
  if (fill->action == DO && chance(p, 30))
    fill->condition = binary(p, BOTH, fill->condition, varying_test(g, &inner));
  maybe_unroll(g, fill, count < 10 ? 20 : 0);
  if (scope->is_convergent && chance(p, 35))
    chain(fill, full_barrier(g));

  struct expression *sum = new_variable(g, "sum", scalar(UINT));
  struct statement *read = counting_loop(g, integer(g, 0), filled, NULL);
  struct expression *index = read->place;
  if (chance(p, 35))
    index = binary(p, SUBTRACT, with_number(p, SUBTRACT, filled, 1), index);
  else if (chance(p, 35))
    index = binary(p, REMAINDER, input(g, binary(p, ADD, index, g->gid)), filled);
  read->body = assignment(g, sum, digest(g, sum, place(p, array, index)));
  return chain(chain(fill, read), observe(g, sum));
}

/* Work-items beyond a bound in memory return. It is the range's, the group's or their own. */
static struct statement *return_on_loaded_bound(struct generator *g) {
  struct program *p = g->program;
  unsigned kind = below(p, 3);
  struct object *bounds = new_buffer(g, "bounds", scalar(UINT), g->alike->count, true);
  struct expression *const indices[] = {integer(g, 0), g->group, g->gid};
  struct expression *bound = place(p, bounds, indices[kind]);
  if (kind == 0) {
    bounds->contents = FILLED;
    bounds->value = g->n->object->value;
  } else {
    bound = with_number(p, REMAINDER, bound, 2 * (int64_t)group_size(p));
  }
  return guarded(g, binary(p, GREATER_EQUAL, kind == 0 ? g->gid : g->lid, bound),
                 statement(p, RETURN));
}

/* These are cheap to compile, so they come a few at a time. */
static struct statement *several(struct generator *g, const struct scope *scope, unsigned most,
                                 struct statement *(*idiom)(struct generator *,
                                                            const struct scope *)) {
  struct statement *list = NULL;
  for (unsigned i = 1 + below(g->program, most); i > 0 && has_room(g); i--)
    list = chain(list, idiom(g, scope));
  return list;
}

struct statement *any_idiom(struct generator *g, const struct scope *scope) {
  struct program *p = g->program;
  if (scope->is_convergent && chance(p, 15))
    return leader_with_carry(g, scope);
  if ((!g->has_barriers || p->early_returns) && g->budget > 0 && chance(p, 15))
    return return_on_loaded_bound(g);
  unsigned kind = below(p, 100);
  if (kind < 32) {
    /* A loop after a walk meets the passes that the walk brings on. */
    struct statement *walk = row_walk(g, scope);
    return chain(walk, chance(p, 35) ? several(g, scope, 2, data_dependent_step) : NULL);
  }
  if (kind < 58)
    return several(g, scope, 5, id_window);
  if (kind < 65)
    return data_dependent_step(g, scope);
  if (kind < 76)
    return private_table(g, scope);
  return chance(p, p->dimensions > 1 ? 85 : 35) ? plane_sweep(g, scope) : array_sweep(g, scope);
}
