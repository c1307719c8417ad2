/* Finds what a kernel uses, so that nothing else is declared, filled or passed. */
#include "tree.h"

#include <string.h>

static void mark_object(struct function *user, struct object *object) {
  object->is_used = true;
  if (object->original)
    object->original->is_used = true;
  if (user && !object->owner && (object->space != CONSTANT || object->is_argument))
    user->captures[object->number] = true;
}

static void mark_expression(struct function *user, const struct expression *expression) {
  if (!expression)
    return;
  if (expression->object)
    mark_object(user, expression->object);
  for (unsigned i = 0; i < MAX_OPERANDS; i++)
    mark_expression(user, expression->operand[i]);
}

static void mark_statements(struct function *user, const struct statement *list);

static void mark_callee(struct function *caller, struct function *callee) {
  if (!callee->is_used) {
    callee->is_used = true;
    mark_expression(callee, callee->result);
    mark_statements(callee, callee->body);
  }
  for (unsigned i = 0; caller && i < MAX_OBJECTS; i++)
    caller->captures[i] |= callee->captures[i];
}

static void mark_statements(struct function *user, const struct statement *list) {
  for (; list; list = list->next) {
    if (list->callee)
      mark_callee(user, list->callee);
    mark_expression(user, list->place);
    mark_expression(user, list->value);
    mark_expression(user, list->condition);
    mark_expression(user, list->result);
    mark_statements(user, list->body);
    mark_statements(user, list->otherwise);
    mark_statements(user, list->step);
  }
}

void mark_used_objects(struct program *program) {
  for (unsigned i = 0; i < program->object_count; i++)
    program->objects[i].is_used = false;
  for (unsigned i = 0; i < program->function_count; i++) {
    struct function *function = &program->functions[i];
    function->is_used = false;
    memset(function->captures, 0, sizeof function->captures);
  }
  mark_statements(NULL, program->body);
}
