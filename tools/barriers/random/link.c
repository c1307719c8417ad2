/* The oracle's static checks: every jump has its target. Also sets each statement's links. */
#include "oracle.h"

#include <stddef.h>

struct linker {
  struct machine *machine;
  struct statement *body; /* of the function being linked */
  unsigned position, loops;
};

static struct statement *find_label(struct statement *list, int number) {
  for (; list; list = list->next) {
    if (list->action == LABEL && list->number == number)
      return list;
    struct statement *found = find_label(list->body, number);
    if (!found)
      found = find_label(list->otherwise, number);
    if (found)
      return found;
  }
  return NULL;
}

static struct statement *jump_target(struct statement *body, struct statement *jump) {
  if (jump->action == GOTO)
    return find_label(body, jump->number);
  struct statement *outer = jump->parent;
  while (outer && !is_loop(outer) && !(outer->action == SWITCH && jump->action == BREAK))
    outer = outer->parent;
  return outer;
}

static bool link_one(struct linker *linker, struct statement *statement) {
  switch (statement->action) {
  case BREAK:
  case CONTINUE:
  case GOTO:
    statement->target = jump_target(linker->body, statement);
    return statement->target != NULL;
  case CASE:
    return statement->parent && statement->parent->action == SWITCH;
  case FOR:
  case DO:
    statement->loop_number = linker->loops++;
    return statement->loop_number < MAX_LOOPS;
  default:
    return true;
  }
}

static void link_list(struct linker *linker, struct statement *list, struct statement *parent) {
  for (; list; list = list->next) {
    list->parent = parent;
    list->position = linker->position++;
    if (!link_one(linker, list))
      note_flaw(linker->machine, (struct flaw){.kind = FLAW_STATEMENT, .statement = list});
    link_list(linker, list->body, list);
    link_list(linker, list->otherwise, list);
    link_list(linker, list->step, list);
  }
}

static void link_function(struct linker *linker, struct statement *body) {
  linker->body = body;
  link_list(linker, body, NULL);
}

bool link_statements(struct machine *machine) {
  struct linker linker = {.machine = machine};
  const struct program *program = machine->program;
  for (unsigned i = 0; i < program->function_count; i++)
    link_function(&linker, program->functions[i].body);
  link_function(&linker, program->body);
  return machine->flaw.kind == NO_FLAW;
}
