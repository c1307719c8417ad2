/* A random kernel's frame: its launch, its objects, and the code that fills and keeps them. */
#include "generator.h"
#include "random.h"

enum {
  MAX_RANGE = 640,
  UNWRITTEN = 77
};

struct object *new_object(struct generator *g, const char *prefix, enum space space,
                          struct type type, unsigned count) {
  struct program *p = g->program;
  struct object *object = &p->objects[p->object_count];
  *object = (struct object){.number = p->object_count++,
                            .space = space,
                            .type = type,
                            .count = count,
                            .is_argument = space == GLOBAL,
                            .contents = space == LOCAL ? UNDEFINED : FILLED};
  /* A prefix of one letter is numbered. */
  snprintf(object->name, sizeof object->name, prefix[1] ? "%s" : "%s%u", prefix, object->number);
  return object;
}

bool has_room(const struct generator *g) {
  return g->program->object_count < MAX_OBJECTS - (2 * MAX_MEMBERS);
}

struct object *any_of(struct generator *g, const struct set *set) {
  return set->members[below(g->program, set->count)];
}

static struct object *add(struct set *set, struct object *object) {
  set->members[set->count++] = object;
  return object;
}

static void choose_launch(struct program *p) {
  static const unsigned rows[] = {1,  2,  3,  4,  5,  7,  8,  12, 15, 16,  16,  17,  24,
                                  31, 32, 32, 33, 48, 63, 64, 64, 65, 100, 128, 255, 256};
  static const unsigned sides[] = {1, 2, 2, 3, 4, 4, 5, 7, 8, 8, 9, 16, 16, 17, 32};
  p->dimensions = chance(p, 55) ? 1 : 2 + chance(p, 35);
  do {
    for (unsigned i = 0; i < 3; i++) {
      unsigned size = p->dimensions == 1 ? ONE_OF(p, rows) : ONE_OF(p, sides);
      p->local[i] = i < p->dimensions ? size : 1;
      p->groups[i] = i < p->dimensions ? 1 + below(p, i == 0 && size < 9 ? 36 / size : 3) : 1;
    }
  } while (group_size(p) > MAX_GROUP || group_size(p) * group_count(p) > MAX_RANGE);
  if (chance(p, 15))
    for (unsigned i = 0; i < p->dimensions; i++)
      p->offset[i] = below(p, 20);
  /* The ids then pass the end of an int or a uint within the range. */
  if (chance(p, 12))
    p->offset[0] = (chance(p, 50) ? INT32_MAX : UINT32_MAX) - below(p, p->local[0] * p->groups[0]);
  bool is_uniform = !p->sub_group_size || chance(p, 60);
  for (unsigned i = 0; !is_uniform && i < p->dimensions; i++)
    p->shortfall[i] = below(p, p->local[i]);
  p->requires_size = is_uniform && chance(p, 35);
  p->uses_restrict = chance(p, 30);
}

/* A small offset of a single dimension stays in `gid`, as it does in most real kernels. */
static unsigned kept_offset(const struct program *p) {
  return p->dimensions == 1 && p->offset[0] < MAX_RANGE ? p->offset[0] : 0;
}

static struct type any_number_type(struct generator *g, unsigned vector_percent) {
  static const enum base bases[] = {CHAR, UCHAR, SHORT, USHORT, INT,  INT,
                                    UINT, UINT,  LONG,  ULONG,  FLOAT};
  static const unsigned widths[] = {2, 3, 4, 4, 8};
  struct program *p = g->program;
  return (struct type){ONE_OF(p, bases), chance(p, vector_percent) ? ONE_OF(p, widths) : 1};
}

/* The host fills these, so they hold unsigned integers and no vector with padding. */
static struct type any_buffer_type(struct generator *g) {
  static const enum base bases[] = {UCHAR, USHORT, UINT, UINT, UINT, ULONG};
  struct program *p = g->program;
  return (struct type){ONE_OF(p, bases), chance(p, 20) ? 2U << below(p, 2) : 1};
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

static struct expression *scalar_argument(struct generator *g, const char *name, enum base base,
                                          uint64_t value) {
  struct object *object = new_object(g, name, PRIVATE, scalar(base), 0);
  object->is_argument = true;
  object->value = value;
  return place(g->program, object, NULL);
}

static struct object *with_noise(struct generator *g, struct object *object) {
  object->contents = NOISE;
  object->value = below(g->program, 1000);
  object->is_read_only = object->space != PRIVATE;
  return object;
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
  add(&g->inputs, with_noise(g, new_object(g, "in", GLOBAL, scalar(UINT), (24 * total) + 300)));
  add(&g->inputs, with_noise(g, new_object(g, "data", GLOBAL, any_buffer_type(g), total + 9)));
  if (chance(p, 40)) {
    struct type type = scalar(any_buffer_type(g).base);
    add(&g->inputs, with_noise(g, new_object(g, "table", CONSTANT, type, 3 + below(p, 8))))
        ->is_argument = chance(p, 30);
  }
  enum base base = chance(p, 50) ? INT : UINT;
  g->n = scalar_argument(g, "limit", base, total - below(p, (total / 3) + 1));
  g->k = scalar_argument(g, "some", base, below(p, size + 1));
  g->zero = scalar_argument(g, "zero", base, 0);
  g->huge = scalar_argument(g, "huge", UINT, UINT32_MAX - below(p, 20));
}

static void declare_shared(struct generator *g, struct type record) {
  struct program *p = g->program;
  bool has_atomics = chance(p, 50);
  for (unsigned i = g->has_barriers ? 1 + below(p, 3) : 0; i > 0; i--) {
    struct type type = chance(p, 15) ? record : any_number_type(g, 15);
    if (g->locals.count == 0 || chance(p, 25) || type.cells * g->tile_size > 1200)
      type = scalar(UINT);
    add(&g->locals, new_object(g, "l", LOCAL, type, g->tile_size))->is_argument =
        type.base != RECORD && type.cells != 3 && chance(p, 35);
  }
  if (has_atomics && g->has_barriers)
    add(&g->counters, new_object(g, "bins", LOCAL, scalar(UINT), 1 + below(p, 20)));
  if (has_atomics && (!g->has_barriers || chance(p, 30)))
    add(&g->counters, new_object(g, "tally", GLOBAL, scalar(UINT), 1 + below(p, 20)));
}

/* Other files count on the first two variables: an array of uint, and a uint. */
static void declare_private(struct generator *g, struct type record) {
  struct program *p = g->program;
  with_noise(g, add(&g->variables, new_object(g, "a", PRIVATE, scalar(UINT), 3 + below(p, 8))));
  add(&g->variables, new_object(g, "v", PRIVATE, scalar(UINT), 0));
  static const unsigned vector_percents[] = {0, 0, 0, 40, 40, 100};
  unsigned vector_percent = ONE_OF(p, vector_percents);
  for (unsigned i = 2 + below(p, 4); i > 0; i--) {
    unsigned count = chance(p, 12) ? 2 + below(p, 6) : 0;
    add(&g->variables,
        new_object(g, count ? "a" : "v", PRIVATE, any_number_type(g, vector_percent), count));
  }
  for (unsigned i = chance(p, 35) ? 2 : 0; i > 0; i--)
    add(&g->variables, new_object(g, "r", PRIVATE, record, chance(p, 30) ? 2 + below(p, 2) : 0));
  for (unsigned i = 1 + below(p, 3); i > 0; i--)
    add(&g->uniforms, new_object(g, "u", PRIVATE, scalar(chance(p, 70) ? UINT : index_base(g)), 0));
  if (chance(p, 50))
    return;
  add(&g->pointers, new_object(g, "p", PRIVATE, scalar(TO_GLOBAL), 0));
  if (g->has_barriers && chance(p, 50))
    add(&g->pointers, new_object(g, "p", PRIVATE, scalar(TO_LOCAL), 0));
  if (chance(p, 30))
    add(&g->pointers, new_object(g, "p", PRIVATE, scalar(TO_PRIVATE), 0));
}

static void emit(struct generator *g, struct statement *list) {
  g->program->body = chain(g->program->body, list);
}

/* Defines a variable as the position of `id` among `sizes`, or as their product without one. */
static struct expression *define_linear(struct generator *g, const char *name, enum operation id,
                                        enum operation sizes) {
  struct program *p = g->program;
  struct type type = scalar(index_base(g));
  struct type arithmetic = chance(p, 50) ? type : scalar(SIZE);
  struct expression *value = NULL;
  for (unsigned i = p->dimensions; i-- > 0;) {
    struct expression *term = query(p, id, i);
    if (id == GLOBAL_ID && p->offset[i] && !kept_offset(p))
      term = binary(p, SUBTRACT,
                    convert(p, is_signed(arithmetic.base) ? scalar(UINT) : arithmetic, term),
                    query(p, GLOBAL_OFFSET, i));
    term = convert(p, arithmetic, term);
    if (value && id == sizes)
      term = binary(p, MULTIPLY, value, term);
    else if (value)
      term = binary(p, ADD, binary(p, MULTIPLY, value, query(p, sizes, i)), term);
    value = term;
  }
  struct expression *variable = place(p, new_object(g, name, PRIVATE, type, 0), NULL);
  emit(g, assignment(g, variable, value));
  return variable;
}

static void define_ids(struct generator *g) {
  struct program *p = g->program;
  g->gid = define_linear(g, "gid", GLOBAL_ID, GLOBAL_SIZE);
  g->total = define_linear(g, "total", GLOBAL_SIZE, GLOBAL_SIZE);
  if (g->ignores_groups) {
    g->size = literal(p, g->gid->type, group_size(p));
    g->lid = binary(p, REMAINDER, g->gid, g->size);
    g->group = binary(p, DIVIDE, g->gid, g->size);
    return;
  }
  g->lid = define_linear(g, "lid", LOCAL_ID, LOCAL_SIZE);
  g->group = define_linear(g, "group", GROUP_ID, GROUP_COUNT);
  g->size = define_linear(g, "size", LOCAL_SIZE, LOCAL_SIZE);
}

static struct expression *input_at(struct generator *g, struct expression *index) {
  return place(g->program, g->inputs.members[0],
               with_number(g->program, ADD, index, below(g->program, 200)));
}

static void fill_local(struct generator *g, struct object *array, struct type record) {
  struct program *p = g->program;
  struct statement *loop = counting_loop(g, g->lid, literal(p, scalar(INT), array->count), g->size);
  struct expression *value = binary(p, ADD, input_at(g, loop->place), g->group);
  if (array->type.base == RECORD)
    value = place(p, new_object(g, "r", PRIVATE, record, 0), NULL);
  else if (array->type.base == FLOAT)
    value = with_number(p, AND, value, 63);
  loop->body = assignment(g, place(p, array, loop->place), value);
  emit(g, loop);
}

static void emit_prologue(struct generator *g, struct type record) {
  struct program *p = g->program;
  define_ids(g);
  if ((!g->has_barriers || p->early_returns) && chance(p, g->has_barriers ? 8 : 40)) {
    struct expression *is_beyond = binary(p, GREATER_EQUAL, g->gid, g->n);
    if (chance(p, 60))
      is_beyond = binary(p, EITHER, is_beyond, id_test(g, &(struct scope){0}));
    emit(g, guarded(g, is_beyond, statement(p, RETURN)));
  }
  for (unsigned i = 0; i < g->uniforms.count; i++)
    emit(g, assignment(g, place(p, g->uniforms.members[i], NULL),
                       input_at(g, g->ignores_groups ? g->k : g->group)));
  for (unsigned i = 0; i < g->variables.count; i++) {
    struct object *variable = g->variables.members[i];
    if (!variable->count && variable->type.base < FLOAT && chance(p, 70))
      emit(g, assignment(g, place(p, variable, NULL),
                         chance(p, 70) ? input_at(g, g->gid) : any_id(g)));
  }
  for (unsigned i = 0; i < g->locals.count; i++)
    fill_local(g, g->locals.members[i], record);
  if (g->counters.count && g->has_barriers)
    fill_local(g, g->counters.members[0], record);
  if (g->has_barriers)
    emit(g, barrier(g, FENCE_LOCAL));
  struct scope scope = {.claim = any_claim(g)};
  for (unsigned i = 0; i < g->pointers.count; i++) {
    struct object *pointer = g->pointers.members[i];
    emit(g, assignment(g, place(p, pointer, NULL), pointer_value(g, &scope, pointer->type.base)));
  }
}

/* sum * 31 + each number in `part`, in turn. */
static struct expression *digest(struct generator *g, struct expression *sum,
                                 struct expression *part) {
  struct program *p = g->program;
  for (unsigned i = 0; i < part->type.cells; i++) {
    struct expression *number = part;
    if (part->type.cells > 1) {
      number = node(p, SWIZZLE, scalar(part->type.base), part, NULL);
      number->value = i;
    }
    if (bits_of(number->type.base) == 64)
      number = binary(p, XOR, number, with_number(p, SHIFT_RIGHT, number, 32));
    number = convert(p, scalar(UINT), number);
    sum = sum ? binary(p, ADD, with_number(p, MULTIPLY, sum, 31), number) : number;
  }
  return sum;
}

static struct expression *digest_element(struct generator *g, struct expression *sum,
                                         struct object *object, struct expression *index) {
  struct program *p = g->program;
  if (object->type.base != RECORD)
    return digest(g, sum, place(p, object, index));
  for (unsigned i = 0; i < p->field_count; i++) {
    const struct field *field = &p->fields[i];
    for (unsigned j = 0; j == 0 || j < field->count; j++) {
      struct expression *part = place(p, object, index);
      part->field = (int)i;
      part->type = field->type;
      part->operand[1] = field->count ? literal(p, scalar(INT), j) : NULL;
      sum = digest(g, sum, part);
    }
  }
  return sum;
}

/* Writes a digest of the work-item's share of `object` to the next row of the output. */
static void keep(struct generator *g, struct object *object) {
  struct program *p = g->program;
  struct expression *to = place(p, g->out, with_number(p, ADD, g->gid, g->out->count));
  g->out->count += g->alike->count;
  if (!object->count) {
    emit(g, assignment(g, to, digest_element(g, NULL, object, NULL)));
    return;
  }
  bool is_local = object->space == LOCAL;
  struct statement *loop =
      counting_loop(g, is_local ? g->lid : literal(p, scalar(INT), 0),
                    literal(p, scalar(INT), object->count), is_local ? g->size : NULL);
  loop->body = assignment(g, to, digest_element(g, to, object, loop->place));
  loop->is_convergent = g->has_barriers;
  emit(g, loop);
}

static void emit_epilogue(struct generator *g) {
  /* What is not kept is dead, and leaves a leaner kernel. */
  unsigned percent = chance(g->program, 70) ? 85 : 25;
  keep(g, g->variables.members[1]);
  for (unsigned i = 0; i < g->variables.count; i++)
    if (i != 1 && chance(g->program, percent))
      keep(g, g->variables.members[i]);
  keep(g, any_of(g, &g->uniforms));
  for (unsigned i = 0; i < g->locals.count; i++)
    if (chance(g->program, 70))
      keep(g, g->locals.members[i]);
  if (g->counters.count && g->has_barriers)
    keep(g, g->counters.members[0]);
}

void generate_program(struct program *program, uint64_t seed, bool early_returns, bool extensions) {
  *program = (struct program){.seed = seed, .early_returns = early_returns};
  struct generator g = {.program = program, .has_barriers = chance(program, 75)};
  g.ignores_groups = !g.has_barriers && chance(program, 45);
  g.uses_sub_groups = extensions && !g.ignores_groups && chance(program, 75);
  program->sub_group_size = extensions ? 8U << below(program, 3) : 0;
  choose_launch(program);
  struct type record = define_record(&g);
  declare_buffers(&g);
  declare_shared(&g, record);
  declare_private(&g, record);
  emit_prologue(&g, record);
  /* Some transformations are kept for small kernels. */
  g.budget = 2 + (int)below(program, chance(program, 35) ? 6 : 36);
  struct scope scope = {.is_convergent = g.has_barriers, .is_uniform = true};
  while (g.budget > 0)
    emit(&g, any_statements(&g, &scope, 1));
  emit(&g, close_labels(&g, true));
  emit_epilogue(&g);
  repair_program(program);
}
