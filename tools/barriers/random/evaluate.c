/* The oracle's expressions. A vector or a struct is evaluated one cell at a time. */
#include "oracle.h"

#include <math.h>

/* Holds any sum or signed product of two cells. */
__extension__ typedef __int128 wide;
__extension__ typedef unsigned __int128 unsigned_wide;

static wide widen(enum base base, uint64_t value) {
  return is_signed(base) ? (wide)(int64_t)value : (wide)value;
}

static bool compare(enum operation operation, int order) {
  switch (operation) {
  case LESS:
    return order < 0;
  case LESS_EQUAL:
    return order <= 0;
  case GREATER:
    return order > 0;
  case GREATER_EQUAL:
    return order >= 0;
  case EQUAL:
    return order == 0;
  default:
    return order != 0;
  }
}

/* Only correctly rounded operations, and far from the ends of the range, where devices differ. */
static bool calculate_float(enum operation operation, float a, float b, uint64_t *result) {
  float value = 0;
  switch (operation) {
  case ADD:
    value = a + b;
    break;
  case SUBTRACT:
    value = a - b;
    break;
  case MULTIPLY:
    value = a * b;
    break;
  case MINIMUM:
    value = fminf(a, b);
    break;
  case MAXIMUM:
    value = fmaxf(a, b);
    break;
  default:
    *result = compare(operation, (a > b) - (a < b));
    return true;
  }
  *result = cell_of(value);
  return value == 0 || (fabsf(value) > 1e-15F && fabsf(value) < 1e15F);
}

static wide saturated(enum base base, wide value) {
  unsigned magnitude_bits = bits_of(base) - is_signed(base);
  wide highest = ((wide)1 << magnitude_bits) - 1;
  wide lowest = is_signed(base) ? -highest - 1 : 0;
  if (value < lowest)
    return lowest;
  return value > highest ? highest : value;
}

static wide exact_result(enum operation operation, enum base base, wide a, wide b) {
  unsigned bits = bits_of(base);
  unsigned turn = (unsigned)b % bits;
  switch (operation) {
  case ADD:
    return a + b;
  case SUBTRACT:
    return a - b;
  case MULTIPLY:
    return (wide)((unsigned_wide)a * (unsigned_wide)b);
  case AND:
    return a & b;
  case OR:
    return a | b;
  case XOR:
    return a ^ b;
  case SHIFT_LEFT:
    return (wide)((unsigned_wide)a << turn);
  case SHIFT_RIGHT:
    return a >> turn;
  case DIVIDE:
    return a / b;
  case REMAINDER:
    return a % b;
  case MINIMUM:
    return a < b ? a : b;
  case MAXIMUM:
    return a > b ? a : b;
  case ROTATE:
    return (a << turn) | (a >> (bits - turn));
  case MULTIPLY_HIGH:
    return widen(base, wrapped(base, (uint64_t)(((unsigned_wide)a * (unsigned_wide)b) >> bits)));
  case ADD_SATURATED:
    return saturated(base, a + b);
  default:
    return compare(operation, (a > b) - (a < b));
  }
}

/* False where OpenCL C leaves the result undefined, or scalars and vectors differ. */
bool calculate(enum operation operation, struct type type, uint64_t a, uint64_t b,
               uint64_t *result) {
  enum base base = type.base;
  if (base == FLOAT)
    return calculate_float(operation, float_of(a), float_of(b), result);
  if ((operation == DIVIDE || operation == REMAINDER) &&
      (b == 0 || (is_signed(base) && b == UINT64_MAX)))
    return false;
  if ((operation == SHIFT_LEFT || operation == SHIFT_RIGHT) && b >= bits_of(base))
    return false;
  wide exact = exact_result(operation, base, widen(base, a), widen(base, b));
  *result = wrapped(base, (uint64_t)exact);
  if (base == USHORT && exact > INT32_MAX) /* a ushort is promoted to int */
    return false;
  return !is_signed(base) || widen(base, *result) == exact;
}

static uint64_t converted(enum base to, enum base from, uint64_t value) {
  if (from == FLOAT)
    return (uint64_t)saturated(to, (wide)float_of(value));
  return to == FLOAT ? cell_of((float)widen(from, value)) : wrapped(to, value);
}

static unsigned coordinate(unsigned linear, const unsigned sizes[3], uint64_t dimension) {
  for (unsigned i = 0; i < dimension; i++)
    linear /= sizes[i];
  return linear % sizes[dimension];
}

static uint64_t answer_query(const struct machine *machine, enum operation query, uint64_t axis) {
  const struct program *program = machine->program;
  unsigned linear = machine->item->number;
  unsigned item = coordinate(linear, machine->local_size, axis);
  unsigned group = machine->group_id[axis];
  unsigned width = program->sub_group_size ? program->sub_group_size : 1;
  unsigned rest = machine->item_count - (linear - (linear % width));
  switch (query) {
  case LOCAL_ID:
    return item;
  case GLOBAL_ID:
    return (uint64_t)program->offset[axis] + (group * program->local[machine->launch][axis]) + item;
  case GROUP_ID:
    return group;
  case LOCAL_SIZE:
    return machine->local_size[axis];
  case GLOBAL_SIZE:
    return global_size(program, machine->launch, (unsigned)axis);
  case GROUP_COUNT:
    return program->groups[axis];
  case SUB_GROUP_ID:
    return linear / width;
  case SUB_GROUP_LOCAL_ID:
    return linear % width;
  case SUB_GROUP_SIZE:
    return rest < width ? rest : width;
  default:
    return program->offset[axis];
  }
}

static uint64_t evaluate_binary(struct machine *machine, struct expression *expression,
                                unsigned cell) {
  struct type type = expression->operand[0]->type;
  uint64_t a = evaluate(machine, expression->operand[0], cell);
  uint64_t b = evaluate(machine, expression->operand[1], cell);
  uint64_t result = 0;
  if (is_pointer(type.base) ? move_pointer(machine, a, (int64_t)b, &result)
                            : calculate(expression->operation, type, a, b, &result))
    return result;
  note_flaw(machine, (struct flaw){.kind = FLAW_EXPRESSION, .expression = expression});
  return 0;
}

/* Of a 32-bit integer. */
static uint64_t count_bits(enum operation operation, uint32_t value) {
  if (operation == POPCOUNT)
    return (uint64_t)__builtin_popcount(value);
  return value ? (uint64_t)__builtin_clz(value) : 32;
}

uint64_t evaluate(struct machine *machine, struct expression *expression, unsigned cell) {
  struct expression **operand = expression->operand;
  switch (expression->operation) {
  case LITERAL:
    return expression->value;
  case PLACE:
    return access_cell(machine, expression, cell, READ, 0);
  case ADDRESS:
    return address_of(expression->object);
  case BOTH:
    return evaluate(machine, operand[0], 0) && evaluate(machine, operand[1], 0);
  case EITHER:
    return evaluate(machine, operand[0], 0) || evaluate(machine, operand[1], 0);
  case POPCOUNT:
  case LEADING_ZEROS:
    return count_bits(expression->operation, (uint32_t)evaluate(machine, operand[0], cell));
  case CHOOSE:
    return evaluate(machine, operand[evaluate(machine, operand[0], 0) ? 1 : 2], cell);
  case CONVERT:
    return converted(expression->type.base, operand[0]->type.base,
                     evaluate(machine, operand[0], cell));
  case COMPOSE:
    return evaluate(machine, operand[operand[1] ? cell / operand[0]->type.cells : 0],
                    cell % operand[0]->type.cells);
  case SWIZZLE:
    /* The components that are left out must be defined too. */
    for (unsigned i = 0; cell == 0 && i < operand[0]->type.cells; i++)
      evaluate(machine, operand[0], i);
    return evaluate(machine, operand[0], (expression->value >> (4 * cell)) & 15);
  default:
    if (expression->operation >= LOCAL_ID)
      return answer_query(machine, expression->operation, expression->value);
    return evaluate_binary(machine, expression, cell);
  }
}
