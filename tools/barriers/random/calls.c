/* Random helper functions, and calls to them. */
#include "generator.h"

#include <stddef.h>

/* The parameters that every function starts with. */
enum {
  UNIFORM_PARAMETER,
  INDEX_PARAMETER
};

static struct object *add_parameter(struct generator *g, const char *prefix, struct type type) {
  struct object *parameter = new_object(g, prefix, PRIVATE, type, 0);
  parameter->is_parameter = true;
  g->function->parameters[g->function->parameter_count++] = parameter;
  return parameter;
}

static void declare_parameters(struct generator *g) {
  struct program *p = g->program;
  add_member(&g->uniforms, add_parameter(g, "u", scalar(chance(p, 70) ? UINT : index_base(g))));
  add_member(&g->variables, add_parameter(g, "x", scalar(index_base(g))));
  if (chance(p, 50))
    add_member(&g->variables, add_parameter(g, "v", any_number_type(g, 40)));
  if (chance(p, 45))
    add_member(&g->pointers, add_parameter(g, "p", scalar(TO_GLOBAL)));
  if (g->locals.count && chance(p, 45))
    add_member(&g->pointers, add_parameter(g, "p", scalar(TO_LOCAL)));
  if (chance(p, 45))
    add_member(&g->pointers, add_parameter(g, "p", scalar(TO_PRIVATE)));
}

/* Each parameter has an effect, whatever the random statements do. */
static struct statement *use_parameter(struct generator *g, struct object *parameter) {
  struct program *p = g->program;
  struct expression *sum = place(p, g->variables.members[1], NULL);
  struct expression *first = literal(p, scalar(INT), 0);
  if (parameter == g->function->parameters[INDEX_PARAMETER] && chance(p, 60))
    return accumulation(g, sum, place(p, g->inputs.members[0], place(p, parameter, NULL)));
  if (!is_pointer(parameter->type.base))
    return assignment(g, sum, digest(g, sum, place(p, parameter, NULL)));
  if (parameter->type.base != TO_GLOBAL && chance(p, 60))
    return accumulation(g, place(p, parameter, first), sum);
  return accumulation(g, sum, place(p, parameter, first));
}

static struct statement *function_body(struct generator *g) {
  struct program *p = g->program;
  const struct function *function = g->function;
  struct scope scope = {.is_convergent = function->has_barriers,
                        .is_uniform = true,
                        .splits_sub_groups = !function->has_barriers};
  struct statement *body = NULL;
  if (chance(p, 50))
    define_ids(g, &body);
  for (unsigned i = 0; i < function->parameter_count; i++)
    body = chain(body, use_parameter(g, function->parameters[i]));
  if (function->has_barriers)
    body = chain(body, barrier(g, FENCE_LOCAL | FENCE_GLOBAL));
  if (!function->has_barriers && chance(p, 35)) {
    scope.claim = any_claim(g);
    body = chain(body, guarded(g, varying_test(g, &scope), statement(p, RETURN)));
  }
  while (g->budget > 0)
    body = chain(body, any_statements(g, &scope, 1));
  body = chain(body, close_labels(g, true));
  if (!function->result) {
    struct claim claim = any_claim(g);
    struct expression *to = any_part(g, &scope, claim.object, claim.index);
    body = chain(body, accumulation(g, to, place(p, g->variables.members[1], NULL)));
  }
  return body;
}

void define_function(struct generator *g) {
  struct program *p = g->program;
  struct function *function = &p->functions[p->function_count];
  function->number = p->function_count;
  function->is_noinline = chance(p, 55);
  function->has_barriers = g->has_barriers && chance(p, 40);
  struct generator own = *g;
  own.function = function;
  own.has_barriers = function->has_barriers;
  own.budget = 1 + (int)below(p, 3);
  own.call_budget = 1 + (int)below(p, 2);
  own.uniforms.count = own.variables.count = own.pointers.count = 0;
  declare_variables(&own);
  declare_parameters(&own);
  if (chance(p, 80))
    function->result = place(p, own.variables.members[1], NULL);
  function->body = function_body(&own);
  p->function_count++;
}

/* One function meets uniform, linear and varying values in the same parameter. */
static struct expression *any_argument(struct generator *g, const struct scope *scope,
                                       const struct function *callee, unsigned index) {
  struct program *p = g->program;
  struct type type = callee->parameters[index]->type;
  if (is_pointer(type.base))
    return pointer_value(g, scope, type.base);
  bool should_be_uniform = index == UNIFORM_PARAMETER && (callee->has_barriers || chance(p, 70));
  if (should_be_uniform || chance(p, 20))
    return convert(p, type, small_uniform(g, scope));
  if (index == INDEX_PARAMETER || chance(p, 25))
    return convert(p, type, chance(p, 50) ? any_id(g) : any_index(g, scope, group_size(p)));
  return any_value(g, scope, type, below(p, 2));
}

struct statement *any_call(struct generator *g, const struct scope *scope) {
  struct program *p = g->program;
  struct function *callee = NULL;
  /* The later functions are favoured, since they call the others. */
  for (unsigned i = 0; i < p->function_count; i++)
    if ((scope->is_convergent || !p->functions[i].has_barriers) && (!callee || chance(p, 65)))
      callee = &p->functions[i];
  if (!callee)
    return NULL;
  g->call_budget--;
  struct statement *call = statement(p, CALL);
  call->callee = callee;
  call->value = node(p, ARGUMENTS, (struct type){RECORD, 0}, NULL, NULL);
  for (unsigned i = 0; i < callee->parameter_count; i++)
    call->value->operand[i] = any_argument(g, scope, callee, i);
  if (callee->result) {
    call->place = new_variable(g, "c", callee->result->type);
    call->next = accumulation(g, place(p, g->variables.members[1], NULL), call->place);
  }
  if (callee->has_barriers)
    return chain(close_labels(g, false), call);
  return chance(p, 40) ? guarded(g, varying_test(g, scope), call) : call;
}
