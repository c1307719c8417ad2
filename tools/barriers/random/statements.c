/* Random statements, but for loops. */
#include "generator.h"

#include <stddef.h>

enum {
  MAX_DEPTH = 4
};

struct statement *chain(struct statement *first, struct statement *second) {
  struct statement **end = &first;
  while (*end)
    end = &(*end)->next;
  *end = second;
  return first;
}

struct statement *assignment(struct generator *g, struct expression *to, struct expression *value) {
  struct statement *result = statement(g->program, ASSIGN);
  result->place = to;
  result->value = convert(g->program, to->type, value);
  return result;
}

/* Keeps a trace of the old value, so that an earlier mistake still shows at the end. */
struct statement *accumulation(struct generator *g, struct expression *to,
                               struct expression *value) {
  struct program *p = g->program;
  enum base base = to->type.base;
  struct expression *old = to;
  if (base != FLOAT && !is_signed(base) && chance(p, 40))
    old = with_number(p, MULTIPLY, to, 3 + (2 * below(p, 15)));
  return assignment(g, to, binary(p, is_signed(base) ? XOR : ADD, old, value));
}

struct statement *guarded(struct generator *g, struct expression *condition,
                          struct statement *body) {
  struct statement *result = statement(g->program, IF);
  result->condition = condition;
  result->body = body;
  return result;
}

struct statement *barrier(struct generator *g, enum fence fence) {
  struct statement *result = statement(g->program, BARRIER);
  result->number = (int)fence;
  return result;
}

static struct statement *any_update(struct generator *g, const struct scope *scope,
                                    struct expression *to) {
  struct expression *value = any_value(g, scope, to->type, below(g->program, 3));
  return chance(g->program, 75) ? accumulation(g, to, value) : assignment(g, to, value);
}

struct statement *shared_store(struct generator *g, const struct scope *scope) {
  struct program *p = g->program;
  struct claim claim = scope->claim;
  if (claim.object->space == LOCAL && chance(p, 15)) {
    struct expression *to = any_part(g, scope, claim.object, small_uniform(g, scope));
    struct expression *leads = binary(p, EQUAL, g->lid, small_uniform(g, scope));
    return guarded(g, leads, any_update(g, scope, to));
  }
  struct expression *to = any_part(g, scope, claim.object, claim.index);
  if (claim.object == g->cells && to->type.cells == 1 && chance(p, 15)) {
    to->operand[0] = with_number(p, MULTIPLY, g->gid, 2);
    to->type.cells = 2;
  }
  return any_update(g, scope, to);
}

static struct statement *atomic_update(struct generator *g, const struct scope *scope) {
  static const enum operation operations[] = {ADD, SUBTRACT, AND, OR, XOR, MINIMUM, MAXIMUM};
  struct program *p = g->program;
  struct object *counters = any_of(g, &g->counters);
  struct statement *result = statement(p, ATOMIC);
  result->operation = chance(p, 65) ? ADD : ONE_OF(p, operations);
  result->place = any_part(g, scope, counters, NULL);
  result->value = any_value(g, scope, counters->type, 1);
  if (same_type(scope->claim.object->type, scalar(UINT)) && chance(p, 25)) {
    result->place = place(p, scope->claim.object, scope->claim.index);
    result->result = place(p, g->variables.members[1], NULL);
  }
  return result;
}

static struct expression *whole_record(struct generator *g, const struct scope *scope) {
  if (scope->claim.object->type.base == RECORD && chance(g->program, 50))
    return place(g->program, scope->claim.object, scope->claim.index);
  for (unsigned tries = 0; tries < 8; tries++) {
    struct object *object = any_of(g, &g->variables);
    if (object->type.base == RECORD)
      return place(g->program, object, object->count ? any_index(g, scope, object->count) : NULL);
  }
  return NULL;
}

static struct statement *pointer_statement(struct generator *g, const struct scope *scope) {
  struct program *p = g->program;
  struct object *object = any_of(g, &g->pointers);
  struct expression *pointer = place(p, object, NULL);
  if (object->type.base != TO_GLOBAL && chance(p, 45))
    return any_update(g, scope, place(p, object, literal(p, scalar(INT), 0)));
  if (chance(p, 30))
    return assignment(g, pointer, pointer_value(g, scope, object->type.base));
  struct expression *distance =
      object->type.base == TO_GLOBAL ? small_uniform(g, scope) : literal(p, scalar(INT), 1);
  return assignment(g, pointer, binary(p, ADD, pointer, distance));
}

static struct statement *simple_statement(struct generator *g, const struct scope *scope) {
  struct program *p = g->program;
  unsigned kind = below(p, 100);
  if (kind < 28)
    return shared_store(g, scope);
  if (kind < 36 && g->counters.count)
    return atomic_update(g, scope);
  if (kind < 45 && g->pointers.count)
    return pointer_statement(g, scope);
  /* Now and then a variable that looks uniform is assigned under a divergent branch. */
  if (kind >= 45 && kind < (scope->is_uniform ? 58 : 46)) {
    struct expression *to = place(p, any_of(g, &g->uniforms), NULL);
    return accumulation(g, to, uniform_value(g, scope, to->type));
  }
  if (kind >= 58 && kind < 66) {
    struct expression *to = private_part(g, scope);
    return assignment(g, to, small_uniform(g, scope));
  }
  if (kind >= 66 && kind < 74) {
    struct expression *to = whole_record(g, scope);
    struct expression *from = whole_record(g, scope);
    if (to && from && (to->object != from->object || to->object->count))
      return assignment(g, to, from);
  }
  return any_update(g, scope, private_part(g, scope));
}

struct scope nested(const struct scope *scope, bool is_uniform) {
  struct scope inner = *scope;
  inner.depth++;
  inner.is_convergent &= is_uniform;
  inner.is_uniform &= is_uniform;
  inner.splits_sub_groups |= !is_uniform;
  return inner;
}

static struct statement *any_branch(struct generator *g, const struct scope *scope) {
  struct program *p = g->program;
  bool is_uniform = chance(p, scope->is_convergent ? 55 : 25);
  struct scope inner = nested(scope, is_uniform);
  struct expression *condition = is_uniform ? uniform_test(g, scope) : varying_test(g, scope);
  if (g->uses_sub_groups && !is_uniform && chance(p, 35)) {
    struct expression *mixed = binary(p, ADD, query(p, SUB_GROUP_ID, 0), small_uniform(g, scope));
    condition = with_number(p, AND, mixed, 1);
    inner.splits_sub_groups = scope->splits_sub_groups;
  }
  struct statement *branch = guarded(g, condition, any_statements(g, &inner, 1 + below(p, 3)));
  if (chance(p, 40))
    branch->otherwise = any_statements(g, &inner, 1 + below(p, 2));
  return branch;
}

static struct statement *any_switch(struct generator *g, const struct scope *scope) {
  struct program *p = g->program;
  bool is_uniform = chance(p, 50);
  struct scope inner = nested(scope, is_uniform);
  inner.in_switch = true;
  unsigned count = 2 + below(p, 3);
  unsigned default_at = below(p, count + 2);
  struct statement *result = statement(p, SWITCH);
  struct expression *value =
      is_uniform ? uniform_value(g, scope, scalar(UINT)) : any_value(g, scope, scalar(UINT), 0);
  result->condition = with_number(p, REMAINDER, value, count + 1);
  for (unsigned i = 0; i < count; i++) {
    struct statement *arm = statement(p, CASE);
    arm->number = i == default_at ? -1 : (int)i;
    arm->next = any_statements(g, &inner, below(p, 3));
    result->body = chain(result->body, chain(arm, chance(p, 65) ? statement(p, BREAK) : NULL));
  }
  return result;
}

/* A goto's label is placed later, anywhere: also in another arm, or in the middle of a loop. */
static struct statement *any_jump(struct generator *g, const struct scope *scope) {
  struct program *p = g->program;
  bool is_uniform = chance(p, scope->is_convergent ? 75 : 20);
  bool stays_together = is_uniform && scope->is_convergent;
  bool may_leave =
      scope->in_loop && (stays_together || !scope->loop_is_convergent || chance(p, 15));
  struct statement *jump = NULL;
  if (chance(p, p->early_returns || !g->has_barriers || g->function ? 25 : 3)) {
    is_uniform = g->has_barriers && !p->early_returns;
    jump = statement(p, RETURN);
  } else if ((may_leave || (scope->in_switch && !is_uniform)) && chance(p, 75)) {
    jump = statement(p, may_leave && chance(p, 45) ? CONTINUE : BREAK);
  } else if (g->open_label_count < MAX_OPEN_LABELS) {
    jump = statement(p, GOTO);
    jump->number = g->label_count++;
    g->open_labels[g->open_label_count++] = (struct open_label){jump->number, stays_together};
  }
  struct scope inner = nested(scope, is_uniform);
  struct expression *condition = is_uniform ? uniform_test(g, scope) : varying_test(g, scope);
  /* Most work-items should stay, or the rest of the kernel tests little. */
  if (jump && jump->action == RETURN)
    condition = binary(p, BOTH, condition,
                       is_uniform ? with_number(p, EQUAL, g->group, 1) : varying_test(g, scope));
  return guarded(g, condition, chain(chance(p, 50) ? simple_statement(g, &inner) : NULL, jump));
}

static struct statement *any_collective(struct generator *g, const struct scope *scope) {
  static const enum operation folds[] = {ADD, ADD, MINIMUM, MAXIMUM};
  struct program *p = g->program;
  struct expression *result = place(p, new_object(g, "c", PRIVATE, scalar(UINT), 0), NULL);
  struct statement *call = assignment(g, result, any_value(g, scope, scalar(UINT), 1));
  call->action = scope->is_convergent && chance(p, 30) ? ACROSS_GROUP : ACROSS_SUB_GROUP;
  call->number = (int)below(p, SHUFFLE + (call->action == ACROSS_SUB_GROUP));
  call->operation = ONE_OF(p, folds);
  if (call->number == SHUFFLE)
    call->condition = binary(p, REMAINDER, convert(p, scalar(UINT), any_index(g, scope, 32)),
                             query(p, SUB_GROUP_SIZE, 0));
  return chain(call, accumulation(g, place(p, g->variables.members[1], NULL), result));
}

static struct statement *close_label(struct generator *g, unsigned index) {
  struct statement *label = statement(g->program, LABEL);
  label->number = g->open_labels[index].number;
  g->open_labels[index] = g->open_labels[--g->open_label_count];
  return label;
}

struct statement *close_labels(struct generator *g, bool convergent_too) {
  struct statement *labels = NULL;
  for (unsigned i = g->open_label_count; i-- > 0;)
    if (convergent_too || !g->open_labels[i].is_convergent)
      labels = chain(labels, close_label(g, i));
  return labels;
}

/* All that lies between two barriers is for some ids only, so that a compiler can skip the rest. */
static struct statement *guarded_region(struct generator *g, const struct scope *scope) {
  struct scope inner = nested(scope, false);
  struct statement *list = chain(close_labels(g, false), barrier(g, FENCE_LOCAL | FENCE_GLOBAL));
  struct statement *body = shared_store(g, &inner);
  chain(body, any_statements(g, &inner, below(g->program, 2)));
  list = chain(list, guarded(g, id_tests(g, scope), body));
  return chain(list, chain(close_labels(g, false), barrier(g, FENCE_LOCAL | FENCE_GLOBAL)));
}

static struct statement *any_statement(struct generator *g, const struct scope *scope) {
  static const enum fence fences[] = {FENCE_LOCAL, FENCE_LOCAL, FENCE_GLOBAL,
                                      FENCE_LOCAL | FENCE_GLOBAL};
  struct program *p = g->program;
  unsigned kind = below(p, 100);
  unsigned idiom_percent = scope->depth || g->function ? 25 : 80;
  struct statement *call = g->call_budget > 0 && chance(p, 35) ? any_call(g, scope) : NULL;
  if (call)
    return call;
  if (g->budget > 0 && has_room(g) && chance(p, g->is_small ? idiom_percent : 5)) {
    g->budget--;
    return any_idiom(g, scope);
  }
  if (scope->is_convergent && chance(p, scope->depth ? 30 : 18)) {
    enum fence fence = ONE_OF(p, fences);
    return chain(close_labels(g, false), barrier(g, fence));
  }
  if (g->uses_sub_groups && !scope->splits_sub_groups && has_room(g) && chance(p, 25))
    return any_collective(g, scope);
  if (--g->budget <= 0 || scope->depth >= MAX_DEPTH || kind < 42)
    return simple_statement(g, scope);
  if (kind < 49 && scope->is_convergent)
    return guarded_region(g, scope);
  if (kind < 62)
    return any_branch(g, scope);
  if (kind < 82)
    return any_loop(g, scope);
  return kind < 87 ? any_switch(g, scope) : any_jump(g, scope);
}

struct statement *any_statements(struct generator *g, const struct scope *scope, unsigned count) {
  struct statement *list = NULL;
  struct scope own = *scope;
  for (unsigned i = 0; i < count; i++) {
    if (scope->is_convergent || !own.claim.object)
      own.claim = any_claim(g);
    if (g->open_label_count && chance(g->program, scope->is_convergent ? 45 : 25))
      list = chain(list, close_label(g, below(g->program, g->open_label_count)));
    struct statement *made = any_statement(g, &own);
    for (struct statement *each = made; each; each = each->next)
      each->is_convergent = scope->is_convergent;
    list = chain(list, made);
  }
  return list;
}
