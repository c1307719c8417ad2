/* Random indices: affine, strided, reversed, clamped and wrapping, in each index type. */
#include "generator.h"

#include <stddef.h>

enum base index_base(struct generator *g) {
  static const enum base bases[] = {INT, INT, INT, UINT, UINT, UINT, SIZE, SIZE, LONG};
  return ONE_OF(g->program, bases);
}

struct expression *any_id(struct generator *g) {
  struct program *p = g->program;
  if (chance(p, 55))
    return chance(p, g->ignores_groups ? 10 : 65) ? g->lid : g->gid;
  if (g->uses_sub_groups && chance(p, 30))
    return query(p, chance(p, 60) ? SUB_GROUP_LOCAL_ID : SUB_GROUP_ID, 0);
  enum operation id = !g->ignores_groups && chance(p, 65) ? LOCAL_ID : GLOBAL_ID;
  unsigned dimension = chance(p, 40) ? 0 : below(p, p->dimensions);
  return convert(p, scalar(index_base(g)), query(p, id, dimension));
}

struct expression *small_uniform(struct generator *g, const struct scope *scope) {
  struct program *p = g->program;
  if (scope->counter && scope->counter_is_uniform && chance(p, 45))
    return scope->counter;
  switch (below(p, 8)) {
  case 0:
  case 1:
    return g->k;
  case 2:
    return with_number(p, SHIFT_RIGHT, g->size, below(p, 3));
  case 3:
    return with_number(p, AND, place(p, any_of(g, &g->uniforms), NULL), 7);
  case 4: {
    enum operation of_group = chance(p, 50) ? GROUP_ID : LOCAL_SIZE;
    return query(p, g->ignores_groups ? GLOBAL_SIZE : of_group, below(p, p->dimensions));
  }
  case 5:
    return literal(p, scalar(INT), below(p, group_size(p) + 2));
  default:
    return literal(p, scalar(INT), below(p, 5));
  }
}

struct expression *bounded(struct program *program, struct expression *index, unsigned count) {
  if (index->type.base < INT)
    index = convert(program, scalar(INT), index);
  if (chance(program, 45)) {
    if (is_signed(index->type.base))
      index = with_number(program, MAXIMUM, index, 0);
    return with_number(program, MINIMUM, index, count - 1);
  }
  if (chance(program, 50)) {
    unsigned power = 1;
    while (power * 2 <= count)
      power *= 2;
    return with_number(program, AND, index, power - 1);
  }
  if (is_signed(index->type.base))
    index = convert(program, scalar(UINT), index);
  return with_number(program, REMAINDER, index, count);
}

/* An index that passes the end of its type, or of a narrower one, between two work-items. */
static struct expression *wrapping_index(struct generator *g, struct expression *id) {
  struct program *p = g->program;
  struct expression *near_end = binary(p, ADD, convert(p, scalar(UINT), id), g->huge);
  switch (below(p, 5)) {
  case 0:
    return convert(p, scalar(UCHAR), with_number(p, ADD, id, 256 - below(p, 20)));
  case 1:
    return with_number(p, ADD, convert(p, scalar(index_base(g)), convert(p, scalar(CHAR), id)),
                       128);
  case 2:
    return binary(p, SUBTRACT, near_end, g->huge);
  case 3:
    return with_number(p, ADD, convert(p, scalar(LONG), convert(p, scalar(INT), near_end)), 24);
  default:
    return near_end;
  }
}

static struct expression *affine_index(struct generator *g, const struct scope *scope,
                                       struct expression *id) {
  static const enum operation bitwise[] = {OR, AND, SHIFT_RIGHT};
  static const int strides[] = {2, 2, 3, 4, 5, 8};
  struct program *p = g->program;
  struct expression *shift = convert(p, id->type, small_uniform(g, scope));
  int stride = ONE_OF(p, strides);
  unsigned bits = 1 + below(p, 3);
  switch (below(p, 10)) {
  case 0:
    return binary(p, SUBTRACT, id, shift);
  case 1:
    return binary(p, SUBTRACT, with_number(p, SUBTRACT, convert(p, id->type, g->size), 1), id);
  case 2:
    return binary(p, ADD, with_number(p, MULTIPLY, id, stride), shift);
  case 3:
    return binary(p, MULTIPLY, id, shift);
  case 4:
    return binary(p, ADD, binary(p, MULTIPLY, shift, g->size), id);
  case 5:
    return binary(p, XOR, id, shift);
  case 6:
    if (chance(p, 40))
      return with_number(p, ONE_OF(p, bitwise), id, bits);
    return with_number(p, chance(p, 50) ? DIVIDE : REMAINDER, id, stride);
  case 7:
    return with_number(p, SUBTRACT, id, 1 + below(p, 2));
  default:
    return binary(p, ADD, id, shift);
  }
}

/* The index may well be out of bounds: the repair then guards or bounds it. */
struct expression *any_index(struct generator *g, const struct scope *scope, unsigned count) {
  struct program *p = g->program;
  struct expression *id = scope->counter && chance(p, 30) ? scope->counter : any_id(g);
  unsigned kind = below(p, 100);
  if (kind < 15)
    return id;
  if (kind < 25)
    return small_uniform(g, scope);
  if (kind < (count < 16 ? 45 : 28))
    return literal(p, scalar(INT), below(p, count));
  if (kind < 75)
    return affine_index(g, scope, chance(p, 20) ? affine_index(g, scope, id) : id);
  if (kind < 82)
    return bounded(p, affine_index(g, scope, id), count);
  if (kind < 92)
    return wrapping_index(g, id);
  return bounded(p, any_value(g, scope, scalar(index_base(g)), 0), count);
}

struct expression *tile_index(struct generator *g, struct expression *within) {
  return binary(g->program, ADD, with_number(g->program, MULTIPLY, g->group, g->tile_size), within);
}

/* A different element for each id below `count`, all below 2 * count + 2. */
static struct expression *permutation(struct generator *g, struct expression *id,
                                      struct expression *count) {
  struct program *p = g->program;
  count = convert(p, id->type, count);
  switch (below(p, 10)) {
  case 0:
    return binary(p, SUBTRACT, with_number(p, SUBTRACT, count, 1), id);
  case 1:
    return with_number(p, ADD, with_number(p, MULTIPLY, id, 2), below(p, 2));
  case 2:
    return binary(p, REMAINDER, binary(p, ADD, id, g->k), count);
  case 3:
    return with_number(p, XOR, id, 1);
  case 4:
    return with_number(p, ADD, id, 1);
  case 5:
    return binary(p, ADD, id, count);
  default:
    return id;
  }
}

struct claim any_claim(struct generator *g) {
  struct program *p = g->program;
  if (g->locals.count && chance(p, 70)) {
    struct object *array = any_of(g, &g->locals);
    return (struct claim){array, permutation(g, g->lid, g->size)};
  }
  if (chance(p, 50))
    return (struct claim){g->tiles, tile_index(g, permutation(g, g->lid, g->size))};
  return (struct claim){g->cells, chance(p, 80) ? g->gid : permutation(g, g->gid, g->total)};
}
