/* A random kernel's frame: its ids, and the code that fills its objects and keeps their values. */
#include "generator.h"
#include "random.h"

static void emit(struct generator *g, struct statement *list) {
  g->program->body = chain(g->program->body, list);
}

/* Defines a variable as the position of `id` among `sizes`, or as their product without one. */
static struct expression *define_linear(struct generator *g, struct statement **list,
                                        const char *name, enum operation id, enum operation sizes) {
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
  struct expression *variable = new_variable(g, name, type);
  *list = chain(*list, assignment(g, variable, value));
  return variable;
}

void define_ids(struct generator *g, struct statement **list) {
  struct program *p = g->program;
  g->gid = define_linear(g, list, "gid", GLOBAL_ID, GLOBAL_SIZE);
  g->total = define_linear(g, list, "total", GLOBAL_SIZE, GLOBAL_SIZE);
  if (g->ignores_groups) {
    g->size = literal(p, g->gid->type, group_size(p));
    g->lid = binary(p, REMAINDER, g->gid, g->size);
    g->group = binary(p, DIVIDE, g->gid, g->size);
    return;
  }
  g->lid = define_linear(g, list, "lid", LOCAL_ID, LOCAL_SIZE);
  g->group = define_linear(g, list, "group", GROUP_ID, GROUP_COUNT);
  g->size = define_linear(g, list, "size", LOCAL_SIZE, LOCAL_SIZE);
}

static struct expression *input_at(struct generator *g, struct expression *index) {
  return place(g->program, g->inputs.members[0],
               with_number(g->program, ADD, index, below(g->program, 200)));
}

static void fill_local(struct generator *g, struct object *array) {
  struct program *p = g->program;
  struct statement *loop = counting_loop(g, g->lid, literal(p, scalar(INT), array->count), g->size);
  struct expression *value = binary(p, ADD, input_at(g, loop->place), g->group);
  if (array->type.base == RECORD)
    value = place(p, new_object(g, "r", PRIVATE, g->record, 0), NULL);
  else if (array->type.base == FLOAT)
    value = with_number(p, AND, value, 63);
  loop->body = assignment(g, place(p, array, loop->place), value);
  emit(g, loop);
}

static void emit_guard(struct generator *g) {
  struct program *p = g->program;
  struct expression *is_beyond = binary(p, GREATER_EQUAL, g->gid, g->n);
  if (chance(p, 60))
    is_beyond = binary(p, EITHER, is_beyond, id_test(g, &(struct scope){0}));
  emit(g, guarded(g, is_beyond, statement(p, RETURN)));
}

/* Gives values to what the body uses. */
static void emit_prologue(struct generator *g) {
  struct program *p = g->program;
  if ((!g->has_barriers || p->early_returns) && chance(p, g->has_barriers ? 8 : 20))
    emit_guard(g);
  for (unsigned i = 0; i < g->uniforms.count; i++)
    if (g->uniforms.members[i]->is_used)
      emit(g, assignment(g, place(p, g->uniforms.members[i], NULL),
                         input_at(g, g->ignores_groups ? g->k : g->group)));
  for (unsigned i = 0; i < g->variables.count; i++) {
    struct object *variable = g->variables.members[i];
    if (variable->is_used && !variable->count && variable->type.base < FLOAT && chance(p, 70))
      emit(g, assignment(g, place(p, variable, NULL),
                         chance(p, 70) ? input_at(g, g->gid) : any_id(g)));
  }
  bool needs_barrier = false;
  for (unsigned i = 0; i < g->locals.count + g->counters.count; i++) {
    struct object *array =
        i < g->locals.count ? g->locals.members[i] : g->counters.members[i - g->locals.count];
    if (array->is_used && array->space == LOCAL) {
      fill_local(g, array);
      needs_barrier = true;
    }
  }
  if (needs_barrier)
    emit(g, barrier(g, FENCE_LOCAL));
}

struct expression *digest(struct generator *g, struct expression *sum, struct expression *part) {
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

static void keep_some(struct generator *g, const struct set *set, unsigned percent) {
  for (unsigned i = 0; i < set->count; i++) {
    struct object *object = set->members[i];
    bool is_sum = object == g->variables.members[1];
    if (object->is_used && object->space != GLOBAL && (is_sum || chance(g->program, percent)))
      keep(g, object);
  }
}

static void emit_epilogue(struct generator *g) {
  /* What is not kept is dead, and leaves a leaner kernel. */
  keep_some(g, &g->variables, chance(g->program, 70) ? 85 : 25);
  keep_some(g, &g->uniforms, g->is_small ? 15 : 50);
  keep_some(g, &g->locals, 70);
  keep_some(g, &g->counters, 100);
}

static struct statement *any_body(struct generator *g) {
  struct program *p = g->program;
  struct scope scope = {.is_convergent = g->has_barriers, .is_uniform = true};
  struct statement *body = NULL;
  for (unsigned i = 0; i < g->pointers.count; i++) {
    struct object *pointer = g->pointers.members[i];
    scope.claim = any_claim(g);
    body = chain(
        body, assignment(g, place(p, pointer, NULL), pointer_value(g, &scope, pointer->type.base)));
  }
  if (g->is_small)
    g->budget = 1 + (int)below(p, chance(p, 50) ? 1 : 4);
  else
    g->budget = 2 + (int)below(p, chance(p, 35) ? 6 : 30);
  while (g->budget > 0)
    body = chain(body, any_statements(g, &scope, 1));
  body = chain(body, close_labels(g, true));
  if (p->function_count) {
    scope.claim = any_claim(g);
    body = chain(body, any_call(g, &scope));
  }
  return body;
}

/* Even a dead query changes the code, since later ones are merged with it. */
static struct statement *used_definitions(struct statement *list) {
  if (!list)
    return NULL;
  list->next = used_definitions(list->next);
  return list->place->object->is_used ? list : list->next;
}

void generate_program(struct program *program, uint64_t seed, struct features features) {
  *program = (struct program){.seed = seed, .early_returns = features.early_returns};
  struct generator g = {.program = program, .is_small = chance(program, 68)};
  g.has_barriers = chance(program, g.is_small ? 50 : 80);
  g.ignores_groups = !g.has_barriers && chance(program, g.is_small ? 25 : 45);
  g.uses_sub_groups = features.extensions && !g.ignores_groups && chance(program, 75);
  program->sub_group_size = features.extensions ? 8U << below(program, 3) : 0;
  choose_launch(program, g.is_small);
  declare_objects(&g);
  struct statement *ids = NULL;
  define_ids(&g, &ids);
  if (chance(program, 15) || features.calls)
    for (unsigned i = 1 + below(program, MAX_FUNCTIONS); i > 0; i--)
      define_function(&g);
  g.call_budget = 3;
  struct statement *body = program->body = any_body(&g);
  mark_used_objects(program);
  program->body = NULL;
  emit_prologue(&g);
  emit(&g, body);
  emit_epilogue(&g);
  mark_used_objects(program);
  program->body = chain(used_definitions(ids), program->body);
  repair_program(program);
}
