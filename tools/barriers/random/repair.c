/* Mends a generated kernel, one flaw at a time, until the oracle accepts it. */
#include "generator.h"
#include "oracle.h"

#include <stddef.h>

/* After this many repairs, flawed statements are only deleted, which must come to an end. */
enum {
  PATIENCE = 150
};

static void delete_statement(struct statement *flawed) {
  if (flawed->action == STEP)
    flawed = flawed->parent;
  *flawed = (struct statement){.action = BLOCK, .next = flawed->next};
}

/* Moves `inner` into a new statement that takes its place, and returns it where it now is. */
static struct statement *enclose(struct program *program, struct statement *inner,
                                 enum action action) {
  struct statement *moved = statement(program, inner->action);
  *moved = *inner;
  moved->next = NULL;
  *inner = (struct statement){
      .action = action, .next = inner->next, .body = moved, .is_convergent = inner->is_convergent};
  return moved;
}

static struct expression *copy_of(struct program *program, const struct expression *original) {
  struct expression *copy = allocate(program, sizeof *copy);
  *copy = *original;
  return copy;
}

/* Ids and counters are shared nodes, so the place gets a new index and the old one is kept. */
static bool replace_index(struct expression *in, const struct expression *index,
                          struct expression *with) {
  bool found = false;
  for (unsigned i = 0; in && i < MAX_OPERANDS; i++) {
    if (in->operation == PLACE && in->operand[i] == index) {
      in->operand[i] = with;
      found = true;
    } else if (in->operand[i] != with) {
      found |= replace_index(in->operand[i], index, with);
    }
  }
  return found;
}

static void mend_bounds(struct program *program, const struct flaw *flaw) {
  struct statement *flawed = flaw->statement;
  struct expression *index = flaw->expression;
  if ((flawed->action == ASSIGN || flawed->action == ATOMIC) && chance(program, 40)) {
    if (index->type.base < INT)
      index = convert(program, scalar(INT), index);
    struct expression *test = with_number(program, LESS, index, flaw->limit);
    if (is_signed(index->type.base))
      test = binary(program, BOTH, with_number(program, GREATER_EQUAL, index, 0), test);
    enclose(program, flawed, IF)->is_convergent = false;
    flawed->condition = test;
    return;
  }
  struct expression *safe = bounded(program, copy_of(program, index), flaw->limit);
  struct statement *owner = flawed->action == STEP ? flawed->parent : flawed;
  bool found = replace_index(owner->place, index, safe);
  found |= replace_index(owner->value, index, safe);
  found |= replace_index(owner->condition, index, safe);
  if (!found)
    delete_statement(flawed);
}

static void mend_expression(struct program *program, const struct flaw *flaw) {
  struct expression *flawed = flaw->expression;
  bool is_target = flawed->operation == PLACE && flawed == flaw->statement->place;
  if (is_target || flaw->statement->action == STEP || flawed->type.base == RECORD)
    delete_statement(flaw->statement);
  else if (flawed->operation == PLACE)
    *flawed = *literal(program, flawed->type, 1 + below(program, 99));
  else
    *flawed = *flawed->operand[0];
}

/* The nearest statement, from this one outwards, that a barrier could stand before. */
static struct statement *anchor(struct statement *statement) {
  while (statement && !statement->is_convergent)
    statement = statement->parent;
  return statement;
}

static bool fence(struct program *program, struct statement *before, enum fence fences) {
  if (!before || before->is_fenced)
    return false;
  struct statement *barrier = statement(program, BARRIER);
  barrier->number = (int)(chance(program, 30) ? FENCE_LOCAL | FENCE_GLOBAL : fences);
  barrier->next = enclose(program, before, BLOCK);
  barrier->next->is_fenced = true;
  before->body = barrier;
  return true;
}

/* A barrier before the later statement orders one trip; one before the earlier, the next trip. */
static void mend_race(struct program *program, const struct flaw *flaw) {
  struct statement *earlier = anchor(flaw->statement);
  struct statement *later = anchor(flaw->other);
  if (flaw->statement->position > flaw->other->position) {
    later = earlier;
    earlier = anchor(flaw->other);
  }
  if (!flaw->fence || earlier == later ||
      !(fence(program, later, flaw->fence) || fence(program, earlier, flaw->fence)))
    delete_statement(flaw->statement);
}

static struct flaw first_flaw(struct program *program) {
  struct machine machine = {0};
  for (unsigned i = 0; i < program->launch_count && machine.flaw.kind == NO_FLAW; i++) {
    interpret(program, i, &machine);
    free_machine(&machine);
  }
  return machine.flaw;
}

void repair_program(struct program *program) {
  for (unsigned repairs = 0;; repairs++) {
    struct flaw flaw = first_flaw(program);
    if (flaw.kind == NO_FLAW)
      return;
    if (repairs > PATIENCE || flaw.kind == FLAW_STATEMENT)
      delete_statement(flaw.statement);
    else if (flaw.kind == FLAW_BOUNDS)
      mend_bounds(program, &flaw);
    else if (flaw.kind == FLAW_EXPRESSION)
      mend_expression(program, &flaw);
    else
      mend_race(program, &flaw);
  }
}
