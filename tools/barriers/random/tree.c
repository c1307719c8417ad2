/* Types, and the constructors of the syntax tree. */
#include "tree.h"

#include "../noise.h"

#include <err.h>
#include <stdlib.h>
#include <string.h>

struct allocation {
  struct allocation *next;
  uint64_t data[];
};

void *allocate(struct program *program, uint64_t bytes) {
  struct allocation *allocation = calloc(1, sizeof *allocation + bytes);
  if (!allocation)
    err(2, "generating a kernel");
  allocation->next = program->allocations;
  program->allocations = allocation;
  return allocation->data;
}

void free_program(struct program *program) {
  while (program->allocations) {
    struct allocation *next = program->allocations->next;
    free(program->allocations);
    program->allocations = next;
  }
}

unsigned below(struct program *program, unsigned limit) {
  uint64_t fraction = noise(noise(program->seed, 0), program->random_state++) >> 32;
  return (unsigned)((fraction * limit) >> 32);
}

bool chance(struct program *program, unsigned percent) {
  return below(program, 100) < percent;
}

struct type scalar(enum base base) {
  return (struct type){base, 1};
}

bool same_type(struct type a, struct type b) {
  return a.base == b.base && a.cells == b.cells;
}

bool is_signed(enum base base) {
  return base == CHAR || base == SHORT || base == INT || base == LONG;
}

bool is_pointer(enum base base) {
  return base >= TO_PRIVATE;
}

unsigned bits_of(enum base base) {
  if (base == FLOAT)
    return 32;
  return base < LONG ? 8U << (base / 2) : 64;
}

uint64_t wrapped(enum base base, uint64_t value) {
  unsigned spare = 64 - bits_of(base);
  if (is_signed(base))
    return (uint64_t)((int64_t)(value << spare) >> spare);
  return value << spare >> spare;
}

float float_of(uint64_t cell) {
  uint32_t bits = (uint32_t)cell;
  float value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

uint64_t cell_of(float value) {
  uint32_t bits;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

unsigned group_size(const struct program *program) {
  return program->local[0][0] * program->local[0][1] * program->local[0][2];
}

unsigned group_count(const struct program *program) {
  return program->groups[0] * program->groups[1] * program->groups[2];
}

/* The shrinker may have made the group smaller than its shortfall. */
unsigned global_size(const struct program *program, unsigned launch, unsigned dimension) {
  unsigned local = program->local[launch][dimension];
  return (local * program->groups[dimension]) - (program->shortfall[dimension] % local);
}

unsigned object_cells(const struct object *object) {
  return object->type.cells * (object->count ? object->count : 1);
}

uint64_t initial_cell(const struct object *object, unsigned cell) {
  if (object->contents == NOISE)
    return wrapped(object->type.base, noise(object->value, cell));
  uint64_t value = object->contents == COUNTING ? cell : object->value;
  return object->type.base == FLOAT ? cell_of((float)value) : wrapped(object->type.base, value);
}

struct expression *node(struct program *program, enum operation operation, struct type type,
                        struct expression *first, struct expression *second) {
  struct expression *result = allocate(program, sizeof *result);
  *result = (struct expression){
      .operation = operation, .type = type, .operand = {first, second}, .field = WHOLE};
  return result;
}

struct expression *literal(struct program *program, struct type type, int64_t value) {
  struct expression *result = node(program, LITERAL, type, NULL, NULL);
  result->value = type.base == FLOAT ? cell_of((float)value) : wrapped(type.base, (uint64_t)value);
  return result;
}

struct expression *convert(struct program *program, struct type type, struct expression *from) {
  if (same_type(type, from->type))
    return from;
  if (from->operation == LITERAL && from->type.base != FLOAT)
    return literal(program, type, (int64_t)from->value);
  if (from->type.cells != type.cells)
    return node(program, COMPOSE, type, convert(program, scalar(type.base), from), NULL);
  /* A float leaves only as an int, with saturation. */
  if (from->type.base == FLOAT && type.base != INT)
    from = convert(program, (struct type){INT, type.cells}, from);
  return node(program, CONVERT, type, from, NULL);
}

struct expression *binary(struct program *program, enum operation operation,
                          struct expression *left, struct expression *right) {
  bool is_test = operation >= LESS && operation <= EITHER;
  if (!is_pointer(left->type.base))
    right = convert(program, left->type, right);
  return node(program, operation, is_test ? scalar(INT) : left->type, left, right);
}

struct expression *with_number(struct program *program, enum operation operation,
                               struct expression *left, int64_t right) {
  return binary(program, operation, left, literal(program, left->type, right));
}

struct expression *choose(struct program *program, struct expression *condition,
                          struct expression *then, struct expression *otherwise) {
  struct expression *result = node(program, CHOOSE, then->type, condition, then);
  result->operand[2] = convert(program, then->type, otherwise);
  return result;
}

struct expression *query(struct program *program, enum operation operation, unsigned dimension) {
  struct expression *result =
      node(program, operation, scalar(operation < SUB_GROUP_ID ? SIZE : UINT), NULL, NULL);
  result->value = dimension;
  return result;
}

struct expression *place(struct program *program, struct object *object, struct expression *index) {
  struct type type = index && is_pointer(object->type.base) ? scalar(UINT) : object->type;
  struct expression *result = node(program, PLACE, type, index, NULL);
  result->object = object;
  return result;
}

struct statement *statement(struct program *program, enum action action) {
  struct statement *result = allocate(program, sizeof *result);
  result->action = action;
  return result;
}

bool is_loop(const struct statement *statement) {
  return statement->action == FOR || statement->action == DO;
}
