/* Shrinks a failing kernel: makes one small change at a time, and undoes it if the failure goes. */
#include "random.h"

struct shrinker {
  struct program *program;
  enum trial (*try_program)(void *);
  void *context;
  bool changed, out_of_time;
};

static bool still_fails(struct shrinker *shrinker) {
  enum trial trial = shrinker->out_of_time ? OUT_OF_TIME : shrinker->try_program(shrinker->context);
  shrinker->out_of_time = trial == OUT_OF_TIME;
  shrinker->changed |= trial == STILL_FAILS;
  return trial == STILL_FAILS;
}

static bool try_size(struct shrinker *shrinker, unsigned *size, unsigned smaller) {
  unsigned before = *size;
  *size = smaller;
  if (smaller < before && still_fails(shrinker))
    return true;
  *size = before;
  return false;
}

static void try_without(struct shrinker *shrinker, bool *feature) {
  if (*feature) {
    *feature = false;
    *feature = !still_fails(shrinker);
  }
}

static void shrink_launch(struct shrinker *shrinker) {
  struct program *program = shrinker->program;
  unsigned *local = program->local[0];
  while (program->launch_count > 1 &&
         try_size(shrinker, &program->launch_count, program->launch_count - 1))
    ;
  for (unsigned i = 0; i < program->dimensions; i++) {
    try_size(shrinker, &program->offset[i], 0);
    try_size(shrinker, &program->shortfall[i], 0);
    if (!try_size(shrinker, &program->groups[i], 1))
      try_size(shrinker, &program->groups[i], (program->groups[i] + 1) / 2);
    while (try_size(shrinker, &local[i], (local[i] + 1) / 2))
      ;
  }
  try_without(shrinker, &program->requires_size);
  try_without(shrinker, &program->uses_restrict);
  try_without(shrinker, &program->early_returns);
}

/* Replaces a statement by `list`, which is one of its own parts, or nothing. */
static bool try_replacing(struct shrinker *shrinker, struct statement *statement,
                          struct statement *list) {
  struct statement before = *statement;
  *statement = (struct statement){.action = BLOCK, .next = before.next, .body = list};
  if (still_fails(shrinker))
    return true;
  *statement = before;
  return false;
}

/* From the end, so that a use goes before its definition is tried. */
static void shrink_statements(struct shrinker *shrinker, struct statement **link) {
  struct statement *statement = *link;
  if (!statement)
    return;
  shrink_statements(shrinker, &statement->next);
  if (statement->action != BLOCK && !try_replacing(shrinker, statement, NULL) &&
      !(statement->body && try_replacing(shrinker, statement, statement->body)) &&
      statement->otherwise)
    try_replacing(shrinker, statement, statement->otherwise);
  int unroll = statement->unroll;
  statement->unroll = 0;
  if (unroll && !still_fails(shrinker))
    statement->unroll = unroll;
  shrink_statements(shrinker, &statement->otherwise);
  shrink_statements(shrinker, &statement->body);
  if (statement->action == BLOCK && !statement->body)
    *link = statement->next;
}

static bool try_expression(struct shrinker *shrinker, struct expression **link,
                           struct expression *simpler) {
  struct expression *before = *link;
  *link = simpler;
  if (still_fails(shrinker))
    return true;
  *link = before;
  return false;
}

static void shrink_expression(struct shrinker *shrinker, struct expression **link);

static void shrink_operands(struct shrinker *shrinker, struct expression *expression) {
  for (unsigned i = 0; expression && i < MAX_OPERANDS; i++)
    shrink_expression(shrinker, &expression->operand[i]);
}

static void shrink_expression(struct shrinker *shrinker, struct expression **link) {
  struct expression *expression = *link;
  if (!expression || expression->operation == LITERAL)
    return;
  if (expression->type.base < RECORD &&
      try_expression(shrinker, link, literal(shrinker->program, expression->type, 1)))
    return;
  for (unsigned i = 0; i < MAX_OPERANDS && expression->operand[i]; i++) {
    if (same_type(expression->operand[i]->type, expression->type) &&
        try_expression(shrinker, link, expression->operand[i])) {
      shrink_expression(shrinker, link);
      return;
    }
  }
  shrink_operands(shrinker, expression);
}

static void shrink_expressions(struct shrinker *shrinker, struct statement *list) {
  for (; list; list = list->next) {
    shrink_expression(shrinker, &list->condition);
    shrink_expression(shrinker, &list->value);
    shrink_operands(shrinker, list->place);
    shrink_expressions(shrinker, list->body);
    shrink_expressions(shrinker, list->otherwise);
  }
}

static void shrink_functions(struct shrinker *shrinker) {
  struct program *program = shrinker->program;
  for (unsigned i = program->function_count; i-- > 0;) {
    struct function *function = &program->functions[i];
    mark_used_objects(program);
    if (!function->is_used)
      continue;
    try_without(shrinker, &function->is_noinline);
    shrink_statements(shrinker, &function->body);
    shrink_expressions(shrinker, function->body);
  }
}

void shrink_program(struct program *program, enum trial (*try_program)(void *), void *context) {
  struct shrinker shrinker = {.program = program, .try_program = try_program, .context = context};
  do {
    shrinker.changed = false;
    shrink_statements(&shrinker, &program->body);
    shrink_launch(&shrinker);
    shrink_functions(&shrinker);
    shrink_expressions(&shrinker, program->body);
  } while (shrinker.changed && !shrinker.out_of_time);
}
