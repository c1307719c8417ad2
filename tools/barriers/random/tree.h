/* The syntax tree of a generated kernel, with its launch and its data. */
#ifndef BARRIERS_TREE_H
#define BARRIERS_TREE_H

#include "../guard.h"

#include <stdbool.h>
#include <stdint.h>

enum {
  MAX_OBJECTS = 224,
  MAX_FUNCTIONS = 3,
  MAX_LOCAL_SIZES = 6,
  MAX_FIELDS = 5,
  MAX_OPERANDS = 6,
  /* No value has more cells: a vector has one for each component, and so has a struct. */
  MAX_CELLS = 32,
  MAX_LOOPS = 64,
  MAX_GROUP = 256,
  WHOLE = -1,
};

enum base {
  CHAR,
  UCHAR,
  SHORT,
  USHORT,
  INT,
  UINT,
  LONG,
  ULONG,
  SIZE,
  FLOAT,
  RECORD, /* the program's one struct type */
  /* Pointers to uint. */
  TO_PRIVATE,
  TO_LOCAL,
  TO_GLOBAL,
};

struct type {
  enum base base;
  unsigned cells;
};

enum space {
  PRIVATE,
  LOCAL,
  GLOBAL,
  CONSTANT
};

enum contents {
  UNDEFINED,
  FILLED,
  COUNTING,
  NOISE
};

/* A variable, an array or a buffer. */
struct object {
  char name[16];
  unsigned number;
  enum space space;
  struct type type;
  unsigned count; /* of elements, or 0 for a plain variable */
  bool is_argument;
  bool is_read_only;
  enum contents contents;
  uint64_t value;          /* what it is filled with, or the seed of its noise */
  struct object *original; /* the earlier argument whose buffer this one passes again */
  struct function *owner;  /* NULL for the kernel's */
  bool is_parameter;       /* of its owner */
  bool is_used;            /* see mark_used_objects */
};

struct field {
  struct type type;
  unsigned count;
  unsigned first_cell;
};

/* Operators of one class are adjacent, so that one can be drawn from a range. */
enum operation {
  ADD,
  SUBTRACT,
  MULTIPLY,
  AND,
  OR,
  XOR,
  SHIFT_LEFT,
  SHIFT_RIGHT,
  DIVIDE,
  REMAINDER,
  LESS,
  LESS_EQUAL,
  GREATER,
  GREATER_EQUAL,
  EQUAL,
  NOT_EQUAL,
  BOTH,
  EITHER,
  MINIMUM,
  MAXIMUM,
  ROTATE,
  MULTIPLY_HIGH,
  ADD_SATURATED,
  POPCOUNT,
  LEADING_ZEROS,
  CHOOSE,
  ARGUMENTS, /* of a call */
  CONVERT,
  COMPOSE, /* a vector of equal parts, or of one scalar repeated */
  SWIZZLE, /* `value` holds a component's number in each four bits */
  LITERAL,
  /* An object, its element operand[0], that element's `field`, and that field's element
   * operand[1]. A vector's fields are its components. A vector of scalar elements is a vload. */
  PLACE,
  ADDRESS,
  /* `value` is the dimension. */
  LOCAL_ID,
  GLOBAL_ID,
  GROUP_ID,
  LOCAL_SIZE,
  GLOBAL_SIZE,
  GROUP_COUNT,
  GLOBAL_OFFSET,
  /* These have none, and give a uint. */
  SUB_GROUP_ID,
  SUB_GROUP_LOCAL_ID,
  SUB_GROUP_SIZE,
};

/* Nodes may be shared. */
struct expression {
  enum operation operation;
  struct type type;
  struct expression *operand[MAX_OPERANDS];
  uint64_t value;
  struct object *object;
  int field;
};

enum action {
  BLOCK,  /* `body`, in line; an empty one is what a deleted statement becomes */
  ASSIGN, /* place = value */
  ATOMIC, /* place = place `operation` value, atomically; the old value goes to `result`, if any */
  BARRIER,
  /* place = the enum collective `number` of `value`, folded by `operation`. A shuffle takes it from
   * the work-item `condition`. */
  ACROSS_GROUP,
  ACROSS_SUB_GROUP,
  CALL, /* place = callee(value), or with no place */
  IF,
  FOR, /* starts with place = value */
  DO,  /* the same, with no test before the first trip */
  STEP,
  SWITCH,
  CASE, /* `number`, or the default if that is negative */
  BREAK,
  CONTINUE,
  GOTO,
  LABEL,
  RETURN,
};

enum collective {
  REDUCE,
  SCAN_INCLUSIVE,
  SCAN_EXCLUSIVE,
  SHUFFLE
};

enum fence {
  FENCE_LOCAL = 1,
  FENCE_GLOBAL = 2
};

struct statement {
  enum action action;
  struct expression *place, *value, *condition, *result;
  enum operation operation;
  int number; /* a label, a case, or a barrier's fences */
  /* What a pragma asks of a loop: a factor, WHOLE, or 0 without one. */
  int unroll;
  struct function *callee;
  struct statement *next, *body, *otherwise, *step;
  /* The generator expects the whole group to come here together. */
  bool is_convergent;
  /* A barrier has already been put before it to cure a race. */
  bool is_fenced;
  /* Set by the oracle before each run. */
  struct statement *parent, *target;
  unsigned position, loop_number;
};

/* A helper function, which calls only earlier ones. Its body may name the kernel's arrays and the
 * scalars that never change. Those are printed as further parameters, as in lambda lifting. */
struct function {
  unsigned number;
  struct object *parameters[MAX_OPERANDS];
  unsigned parameter_count;
  struct expression *result; /* the variable that each `return` gives, if any */
  struct statement *body;
  bool is_noinline, has_barriers;
  /* See mark_used_objects. */
  bool is_used, captures[MAX_OBJECTS];
};

struct program {
  uint64_t seed;
  uint64_t random_state;
  /* A work-item that has returned counts as arrived at later barriers. */
  bool early_returns;
  unsigned dimensions;
  /* The kernel is launched once with each local size. Its arrays are sized for the first. */
  unsigned local[MAX_LOCAL_SIZES][3], launch_count;
  unsigned groups[3], offset[3];
  enum guard guard;
  /* Unless 0, the kernel may use sub-groups of this size and OpenCL C 3.0. */
  unsigned sub_group_size;
  unsigned shortfall[3]; /* by which the last group is smaller */
  bool requires_size, uses_restrict;
  struct object objects[MAX_OBJECTS];
  unsigned object_count;
  struct field fields[MAX_FIELDS];
  unsigned field_count;
  struct function functions[MAX_FUNCTIONS];
  unsigned function_count;
  struct statement *body;
  struct allocation *allocations;
};

/* Zeroed memory that lasts until free_program. */
void *allocate(struct program *program, uint64_t bytes);
void free_program(struct program *program);

/* C leaves the order of a call's arguments and an operator's operands open. So that a seed gives
 * one kernel under every C compiler, at most one of them may draw a number or make an object. */
unsigned below(struct program *program, unsigned limit);
bool chance(struct program *program, unsigned percent);
#define LENGTH(array) (sizeof(array) / sizeof((array)[0]))
#define ONE_OF(program, array) ((array)[below(program, LENGTH(array))])

struct type scalar(enum base base);
bool same_type(struct type a, struct type b);
bool is_signed(enum base base);
bool is_pointer(enum base base);
unsigned bits_of(enum base base);
/* Integers are kept extended to 64 bits, as their sign asks. A float is kept as its bits. */
uint64_t wrapped(enum base base, uint64_t value);
float float_of(uint64_t cell);
uint64_t cell_of(float value);

/* Of the first launch. */
unsigned group_size(const struct program *program);
unsigned group_count(const struct program *program);
unsigned global_size(const struct program *program, unsigned launch, unsigned dimension);
unsigned object_cells(const struct object *object);
uint64_t initial_cell(const struct object *object, unsigned cell);

struct expression *node(struct program *program, enum operation operation, struct type type,
                        struct expression *first, struct expression *second);
struct expression *literal(struct program *program, struct type type, int64_t value);
struct expression *convert(struct program *program, struct type type, struct expression *from);
/* The right operand is converted to the type of the left. */
struct expression *binary(struct program *program, enum operation operation,
                          struct expression *left, struct expression *right);
struct expression *with_number(struct program *program, enum operation operation,
                               struct expression *left, int64_t right);
struct expression *choose(struct program *program, struct expression *condition,
                          struct expression *then, struct expression *otherwise);
struct expression *query(struct program *program, enum operation operation, unsigned dimension);
/* `index` is NULL for a plain variable. */
struct expression *place(struct program *program, struct object *object, struct expression *index);

struct statement *statement(struct program *program, enum action action);
bool is_loop(const struct statement *statement);

/* Finds the objects and functions that the kernel reaches, and what each function captures. */
void mark_used_objects(struct program *program);

#endif
