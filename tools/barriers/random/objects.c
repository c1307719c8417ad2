/* A random kernel's buffers, arrays and variables. */
#include "generator.h"

#include <stdio.h>
#include <string.h>

enum {
  UNWRITTEN = 77,
  /* An idiom and the one round it add no more than 12, and a case may have 32. */
  ROOMY_ARGUMENTS = 20
};

static bool is_taken(const struct program *p, const char *name) {
  for (unsigned i = 0; i < p->object_count; i++)
    if (strcmp(p->objects[i].name, name) == 0)
      return true;
  return false;
}

struct object *new_object(struct generator *g, const char *prefix, enum space space,
                          struct type type, unsigned count) {
  struct program *p = g->program;
  bool is_numbered = !prefix[1] || is_taken(p, prefix);
  struct object *object = &p->objects[p->object_count];
  *object = (struct object){.number = p->object_count++,
                            .space = space,
                            .type = type,
                            .count = count,
                            .is_argument = space == GLOBAL,
                            .owner = space == PRIVATE ? g->function : NULL,
                            .contents = space == LOCAL ? UNDEFINED : FILLED};
  snprintf(object->name, sizeof object->name, is_numbered ? "%s%u" : "%s", prefix, object->number);
  return object;
}

bool has_room(const struct generator *g) {
  const struct program *p = g->program;
  unsigned arguments = 0;
  for (unsigned i = 0; i < p->object_count; i++)
    arguments += p->objects[i].is_argument;
  return p->object_count < MAX_OBJECTS / 2 && arguments <= ROOMY_ARGUMENTS;
}

struct object *any_of(struct generator *g, const struct set *set) {
  return set->members[below(g->program, set->count)];
}

struct object *add_member(struct set *set, struct object *object) {
  set->members[set->count++] = object;
  return object;
}

struct type any_number_type(struct generator *g, unsigned vector_percent) {
  static const enum base bases[] = {CHAR, UCHAR, SHORT, USHORT, INT,  INT,
                                    UINT, UINT,  LONG,  ULONG,  FLOAT};
  static const unsigned widths[] = {2, 3, 4, 4, 8};
  struct program *p = g->program;
  enum base base = ONE_OF(p, bases);
  return (struct type){base, chance(p, vector_percent) ? ONE_OF(p, widths) : 1};
}

/* The host fills these, so they hold unsigned integers and no vector with padding. */
static struct type any_buffer_type(struct generator *g) {
  static const enum base bases[] = {UCHAR, USHORT, UINT, UINT, UINT, ULONG};
  struct program *p = g->program;
  enum base base = ONE_OF(p, bases);
  return (struct type){base, chance(p, 20) ? 2U << below(p, 2) : 1};
}

static struct type define_record(struct generator *g) {
  struct program *p = g->program;
  unsigned cells = 0;
  p->field_count = 2 + below(p, MAX_FIELDS - 1);
  for (unsigned i = 0; i < p->field_count; i++) {
    struct type type = any_number_type(g, 15);
    type.cells = type.cells > 4 ? 4 : type.cells;
    unsigned count = type.cells == 1 && chance(p, 25) ? 2 + below(p, 4) : 0;
    p->fields[i] = (struct field){type, count, cells};
    cells += type.cells * (count ? count : 1);
  }
  return (struct type){RECORD, cells};
}

struct expression *new_variable(struct generator *g, const char *prefix, struct type type) {
  return place(g->program, new_object(g, prefix, PRIVATE, type, 0), NULL);
}

struct expression *scalar_argument(struct generator *g, const char *name, enum base base,
                                   uint64_t value) {
  struct object *object = new_object(g, name, PRIVATE, scalar(base), 0);
  object->is_argument = true;
  object->owner = NULL;
  object->value = value;
  return place(g->program, object, NULL);
}

struct expression *literal_or_argument(struct generator *g, const char *name, unsigned value) {
  enum base base = chance(g->program, 65) ? INT : UINT;
  return chance(g->program, 40) ? literal(g->program, scalar(base), value)
                                : scalar_argument(g, name, base, value);
}

static struct object *with_noise(struct generator *g, struct object *object) {
  object->contents = NOISE;
  object->value = below(g->program, 1000);
  object->is_read_only = object->space != PRIVATE;
  return object;
}

struct object *new_buffer(struct generator *g, const char *prefix, struct type type, unsigned count,
                          bool is_read_only) {
  struct object *buffer = with_noise(g, new_object(g, prefix, GLOBAL, type, count));
  buffer->is_read_only = is_read_only;
  if (type.base == FLOAT)
    buffer->contents = COUNTING;
  return buffer;
}

struct object *new_alias(struct generator *g, struct object *original) {
  struct object *alias = new_object(g, "same", GLOBAL, original->type, original->count);
  alias->original = original;
  return alias;
}

static void declare_buffers(struct generator *g) {
  struct program *p = g->program;
  unsigned size = group_size(p);
  unsigned total = (size * group_count(p)) + kept_offset(p);
  g->out = new_object(g, "out", GLOBAL, scalar(UINT), 0);
  g->out->value = UNWRITTEN;
  g->cells = new_object(g, "cells", GLOBAL, any_buffer_type(g), (2 * total) + 2);
  g->cells->value = UNWRITTEN;
  g->tile_size = (2 * size) + 2;
  g->tiles = new_object(g, "tiles", GLOBAL, scalar(UINT), g->tile_size * group_count(p));
  g->tiles->contents = COUNTING;
  g->alike = new_object(g, "alike", GLOBAL, scalar(UINT), total);
  g->alike->value = 1 + below(p, 3);
  g->alike->is_read_only = true;
  if (chance(p, 20))
    g->cells_alias = new_alias(g, g->cells);
  add_member(&g->inputs, new_buffer(g, "in", scalar(UINT), (24 * total) + 300, true));
  struct type data_type = any_buffer_type(g);
  add_member(&g->inputs, new_buffer(g, "data", data_type, total + (9 * below(p, 2)), true));
  if (chance(p, 40)) {
    struct type type = scalar(any_buffer_type(g).base);
    struct object *table = with_noise(g, new_object(g, "table", CONSTANT, type, 3 + below(p, 8)));
    add_member(&g->inputs, table)->is_argument = chance(p, 30);
  }
  enum base base = chance(p, 50) ? INT : UINT;
  g->n = scalar_argument(g, "limit", base, total - below(p, (total / 3) + 1));
  g->k = scalar_argument(g, "some", base, below(p, size + 1));
  g->zero = scalar_argument(g, "zero", base, 0);
  g->huge = scalar_argument(g, "huge", UINT, UINT32_MAX - below(p, 20));
}

static void declare_shared(struct generator *g) {
  struct program *p = g->program;
  bool has_atomics = chance(p, g->is_small ? 20 : 50);
  for (unsigned i = g->has_barriers ? 1 + below(p, g->is_small ? 1 : 3) : 0; i > 0; i--) {
    struct type type = chance(p, 15) ? g->record : any_number_type(g, 15);
    if (g->locals.count == 0 || chance(p, 25) || type.cells * g->tile_size > 1200)
      type = scalar(UINT);
    struct object *array = add_member(&g->locals, new_object(g, "l", LOCAL, type, g->tile_size));
    array->is_argument = type.base != RECORD && type.cells != 3 && chance(p, 35);
  }
  if (has_atomics && g->has_barriers)
    add_member(&g->counters, new_object(g, "bins", LOCAL, scalar(UINT), 1 + below(p, 20)));
  if (has_atomics && (!g->has_barriers || chance(p, 30)))
    add_member(&g->counters, new_object(g, "tally", GLOBAL, scalar(UINT), 1 + below(p, 20)));
}

/* Other files count on the first two variables: an array of uint, and a uint. */
void declare_variables(struct generator *g) {
  struct program *p = g->program;
  bool has_few = g->is_small || g->function;
  with_noise(g,
             add_member(&g->variables, new_object(g, "a", PRIVATE, scalar(UINT), 3 + below(p, 8))));
  add_member(&g->variables, new_object(g, "v", PRIVATE, scalar(UINT), 0));
  static const unsigned vector_percents[] = {0, 0, 0, 40, 40, 100};
  unsigned vector_percent = ONE_OF(p, vector_percents);
  for (unsigned i = has_few ? below(p, 2) : 2 + below(p, 4); i > 0; i--) {
    unsigned count = chance(p, 12) ? 2 + below(p, 6) : 0;
    add_member(&g->variables, new_object(g, count ? "a" : "v", PRIVATE,
                                         any_number_type(g, vector_percent), count));
  }
  for (unsigned i = chance(p, has_few ? 5 : 35) ? 2 : 0; i > 0; i--)
    add_member(&g->variables,
               new_object(g, "r", PRIVATE, g->record, chance(p, 30) ? 2 + below(p, 2) : 0));
}

static void declare_uniforms_and_pointers(struct generator *g) {
  struct program *p = g->program;
  for (unsigned i = 1 + below(p, g->is_small ? 1 : 3); i > 0; i--)
    add_member(&g->uniforms,
               new_object(g, "u", PRIVATE, scalar(chance(p, 70) ? UINT : index_base(g)), 0));
  if (chance(p, g->is_small ? 85 : 50))
    return;
  add_member(&g->pointers, new_object(g, "p", PRIVATE, scalar(TO_GLOBAL), 0));
  if (g->has_barriers && chance(p, 50))
    add_member(&g->pointers, new_object(g, "p", PRIVATE, scalar(TO_LOCAL), 0));
  if (chance(p, 30))
    add_member(&g->pointers, new_object(g, "p", PRIVATE, scalar(TO_PRIVATE), 0));
}

void declare_objects(struct generator *g) {
  g->record = define_record(g);
  declare_buffers(g);
  declare_shared(g);
  declare_variables(g);
  declare_uniforms_and_pointers(g);
}
