/* Random values and conditions. */
#include "generator.h"

#include <stddef.h>

static enum operation between(struct program *program, enum operation first, enum operation last) {
  return first + below(program, last - first + 1);
}

struct expression *any_part(struct generator *g, const struct scope *scope, struct object *object,
                            struct expression *index) {
  struct program *p = g->program;
  if (!index && object->count)
    index = any_index(g, scope, object->count);
  if (object == g->cells && g->cells_alias && chance(p, 50))
    object = g->cells_alias;
  struct expression *part = place(p, object, index);
  if (object->type.base == RECORD) {
    part->field = (int)below(p, p->field_count);
    const struct field *field = &p->fields[part->field];
    part->type = field->type;
    if (field->count)
      part->operand[1] = any_index(g, scope, field->count);
  } else if (object->type.cells > 1 && object->space == PRIVATE && chance(p, 30)) {
    part->field = (int)below(p, object->type.cells);
    part->type.cells = 1;
  }
  return part;
}

struct expression *private_part(struct generator *g, const struct scope *scope) {
  return any_part(g, scope, any_of(g, &g->variables), NULL);
}

/* Loads of the claimed array stay with the work-item's own element, or most would be races. */
static struct expression *shared_part(struct generator *g, const struct scope *scope) {
  struct program *p = g->program;
  struct claim claim = any_claim(g);
  if (g->counters.count && scope->is_convergent && chance(p, 15))
    return any_part(g, scope, g->counters.members[0], NULL);
  if (claim.object == scope->claim.object)
    return any_part(g, scope, claim.object, scope->claim.index);
  if (claim.object == g->cells || (claim.object == g->tiles && !g->has_barriers))
    return any_part(g, scope, claim.object, claim.object == g->cells ? g->gid : claim.index);
  if (claim.object == g->tiles)
    return place(p, g->tiles,
                 tile_index(g, bounded(p, any_index(g, scope, g->tile_size), g->tile_size)));
  return any_part(g, scope, claim.object, NULL);
}

static struct expression *any_leaf(struct generator *g, const struct scope *scope, unsigned cells) {
  struct program *p = g->program;
  unsigned kind = below(p, 100);
  if (kind < 38)
    return private_part(g, scope);
  if (kind < 62)
    return shared_part(g, scope);
  if (kind < 76) {
    struct object *input = any_of(g, &g->inputs);
    struct expression *part = any_part(g, scope, input, NULL);
    if (input->type.cells == 1 && input->count > cells)
      part->type.cells = cells;
    return part;
  }
  if (kind < 82 && g->pointers.count) {
    struct object *pointer = any_of(g, &g->pointers);
    return place(p, pointer, chance(p, 60) ? literal(p, scalar(INT), 0) : small_uniform(g, scope));
  }
  if (kind < 92)
    return scope->counter && chance(p, 50) ? scope->counter : any_id(g);
  return uniform_value(g, scope, scalar(UINT));
}

/* Converts between any two types of numbers or vectors. */
static struct expression *reshape(struct program *p, struct type type, struct expression *from) {
  if (from->type.cells > 1 && from->type.cells != type.cells) {
    unsigned choices = from->type.cells;
    from = node(p, SWIZZLE, (struct type){from->type.base, type.cells}, from, NULL);
    for (unsigned i = 0; i < type.cells; i++)
      from->value |= (uint64_t)below(p, choices) << (4 * i);
  }
  if (type.base == FLOAT && from->type.base != FLOAT)
    from = convert(p, (struct type){chance(p, 50) ? CHAR : UCHAR, from->type.cells}, from);
  return convert(p, type, from);
}

static struct expression *composed_vector(struct generator *g, const struct scope *scope,
                                          struct type type) {
  struct type part = {type.base, type.cells > MAX_OPERANDS ? type.cells / 2 : 1};
  struct expression *vector = node(g->program, COMPOSE, type, NULL, NULL);
  for (unsigned i = 0; i < type.cells / part.cells; i++)
    vector->operand[i] = any_value(g, scope, part, 0);
  return vector;
}

/* The divisor is often 0 for the work-items that do not divide. */
static struct expression *division(struct generator *g, struct expression *left,
                                   struct expression *right) {
  struct program *p = g->program;
  enum operation operation = between(p, DIVIDE, REMAINDER);
  right = with_number(p, AND, right, 7);
  if (chance(p, 40))
    return with_number(p, operation, left, 3 + below(p, 9));
  if (left->type.cells > 1)
    return binary(p, operation, left, with_number(p, OR, right, 1));
  return choose(p, with_number(p, NOT_EQUAL, right, 0), binary(p, operation, left, right), left);
}

static struct expression *arithmetic(struct generator *g, struct expression *left,
                                     struct expression *right) {
  struct program *p = g->program;
  enum base base = left->type.base;
  unsigned kind = below(p, 100);
  if (base == FLOAT)
    return binary(p, kind < 80 ? between(p, ADD, MULTIPLY) : between(p, MINIMUM, MAXIMUM), left,
                  right);
  if (kind < 11)
    return division(g, left, right);
  if (kind < 22) {
    right = chance(p, 50) ? with_number(p, AND, right, 7)
                          : literal(p, left->type, below(p, bits_of(base)));
    return binary(p, is_signed(base) ? SHIFT_RIGHT : between(p, SHIFT_LEFT, SHIFT_RIGHT), left,
                  right);
  }
  if (kind < 34) {
    enum operation call = between(p, MINIMUM, ADD_SATURATED);
    return binary(p, call == ROTATE && is_signed(base) ? MINIMUM : call, left, right);
  }
  if (is_signed(base))
    return binary(p, kind < 45 ? between(p, ADD, OR) : XOR, left, right);
  return binary(p, kind < 65 ? ADD : between(p, ADD, XOR), left, right);
}

struct expression *any_value(struct generator *g, const struct scope *scope, struct type type,
                             unsigned depth) {
  struct program *p = g->program;
  if (depth == 0 || chance(p, 20))
    return reshape(p, type, any_leaf(g, scope, type.cells));
  if (type.cells > 1 && chance(p, 25))
    return composed_vector(g, scope, type);
  struct expression *left = any_value(g, scope, type, depth - 1);
  struct expression *right =
      chance(p, 20) ? literal(p, type, 1 + below(p, 99)) : any_value(g, scope, type, depth - 1);
  if (chance(p, 12))
    return choose(p, chance(p, 75) ? varying_test(g, scope) : uniform_test(g, scope), left, right);
  return arithmetic(g, left, right);
}

struct expression *uniform_value(struct generator *g, const struct scope *scope, struct type type) {
  struct program *p = g->program;
  struct expression *value = convert(p, type, place(p, any_of(g, &g->uniforms), NULL));
  struct expression *other = small_uniform(g, scope);
  if (chance(p, 30)) {
    bool is_local = g->locals.count && scope->is_convergent && chance(p, 50);
    struct object *array = any_of(g, is_local ? &g->locals : &g->inputs);
    if (array->type.base != RECORD)
      other = reshape(p, type, place(p, array, bounded(p, other, array->count)));
  }
  return chance(p, 30) ? value : arithmetic(g, value, convert(p, type, other));
}

struct expression *id_test(struct generator *g, const struct scope *scope) {
  static const enum operation usual[] = {LESS, LESS, LESS, EQUAL, GREATER_EQUAL};
  struct program *p = g->program;
  enum operation relation = chance(p, 65) ? ONE_OF(p, usual) : between(p, LESS, NOT_EQUAL);
  struct expression *id = any_id(g);
  struct expression *bound = convert(p, id->type, small_uniform(g, scope));
  switch (below(p, 12)) {
  case 0:
  case 1:
    return binary(p, relation, g->gid, g->n);
  case 2:
    return binary(p, relation, binary(p, between(p, ADD, MULTIPLY), id, bound), g->size);
  case 3:
    return binary(p, relation, bound, id);
  case 4:
    return binary(p, relation, binary(p, SUBTRACT, id, g->k), bound);
  case 5:
    return with_number(p, EQUAL, binary(p, AND, id, bound), 0);
  case 6:
    return binary(p, relation, id, with_number(p, SUBTRACT, bound, below(p, 6)));
  case 7:
    return binary(p, relation, any_index(g, scope, group_size(p)), bound);
  default:
    return binary(p, relation, id, bound);
  }
}

struct expression *id_tests(struct generator *g, const struct scope *scope) {
  static const enum operation joints[] = {BOTH, BOTH, EITHER, AND, OR};
  struct expression *tests = id_test(g, scope);
  for (unsigned more = below(g->program, 3); more > 0; more--) {
    enum operation joint = ONE_OF(g->program, joints);
    tests = binary(g->program, joint, tests, id_test(g, scope));
  }
  return tests;
}

/* Compares two bits with 1 or 2, which is true for some and false for others. */
static struct expression *test_of_bits(struct program *p, struct expression *bits) {
  enum operation relation = between(p, LESS, NOT_EQUAL);
  return with_number(p, relation, bits, 1 + below(p, 2));
}

struct expression *varying_test(struct generator *g, const struct scope *scope) {
  struct program *p = g->program;
  unsigned kind = below(p, 100);
  if (kind < 50)
    return id_test(g, scope);
  if (kind < 60) {
    struct expression *first = id_test(g, scope);
    struct expression *second = chance(p, 75) ? varying_test(g, scope) : uniform_test(g, scope);
    return binary(p, between(p, BOTH, EITHER), first, second);
  }
  if (kind < 68)
    return id_tests(g, scope);
  struct expression *value = any_value(g, scope, scalar(index_base(g)), 0);
  if (kind < 90)
    return test_of_bits(p, with_number(p, AND, value, 3));
  value = reshape(p, chance(p, 30) ? scalar(FLOAT) : value->type, value);
  enum operation relation = between(p, LESS, GREATER_EQUAL);
  return binary(p, relation, value, any_value(g, scope, value->type, 0));
}

/* The same for the whole group, though in half of the cases no compiler can know it. */
struct expression *uniform_test(struct generator *g, const struct scope *scope) {
  struct program *p = g->program;
  struct expression *bits = with_number(p, AND, uniform_value(g, scope, scalar(UINT)), 3);
  struct expression *test = test_of_bits(p, bits);
  struct expression *id = any_id(g);
  switch (below(p, 8)) {
  case 0:
    return binary(p, between(p, LESS, NOT_EQUAL), place(p, g->alike, g->gid), bits);
  case 1:
    return binary(p, BOTH, test, binary(p, LESS, g->lid, g->size));
  case 2:
    return binary(p, BOTH,
                  binary(p, EITHER, binary(p, LESS, id, g->k),
                         binary(p, GREATER_EQUAL, binary(p, ADD, id, g->zero), g->k)),
                  test);
  case 3:
    return binary(p, NOT_EQUAL, binary(p, MULTIPLY, id, g->zero), bits);
  default:
    return test;
  }
}

static struct object *pointer_target(struct generator *g, enum base base) {
  const struct set *sets[] = {&g->variables, &g->locals, &g->inputs};
  const struct set *set = sets[base - TO_PRIVATE];
  struct object *target = any_of(g, set);
  bool fits = same_type(target->type, scalar(UINT)) && target->count && target->space != CONSTANT;
  /* Where there is a pointer, the first member of its set is an array that it can point into. */
  return fits ? target : set->members[0];
}

struct expression *pointer_value(struct generator *g, const struct scope *scope, enum base base) {
  struct program *p = g->program;
  struct expression *address = node(p, ADDRESS, scalar(base), NULL, NULL);
  address->object = pointer_target(g, base);
  if (base == TO_PRIVATE && chance(p, 25)) {
    address->object = g->variables.members[1];
    return address;
  }
  if (chance(p, 15)) {
    struct expression *test = chance(p, 50) ? varying_test(g, scope) : uniform_test(g, scope);
    return choose(p, test, address, pointer_value(g, scope, base));
  }
  if (base == TO_PRIVATE)
    return binary(p, ADD, address, with_number(p, AND, any_id(g), 1));
  return binary(p, ADD, address, chance(p, 70) ? g->lid : small_uniform(g, scope));
}
