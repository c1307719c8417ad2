/* Writes a generated kernel as a case, with the oracle's results as its expected values. */
#include "oracle.h"
#include "print.h"
#include "random.h"

#include <err.h>
#include <inttypes.h>
#include <stdlib.h>

enum {
  WRAP_COLUMN = 76,
  SHORTEST_RUN = 3
};

/* A run stops before it wraps round to 0. */
static unsigned run_length(const struct cell *cells, unsigned count, uint64_t step) {
  unsigned length = 1;
  while (length < count && cells[length].value == cells[length - 1].value + step &&
         cells[length].value >= step)
    length++;
  return length;
}

static void print_expected(FILE *out, const struct object *object, const struct cell *cells) {
  unsigned count = object_cells(object);
  int column = fprintf(out, "// expect:");
  for (unsigned i = 0; i < count;) {
    if (column > WRAP_COLUMN)
      column = fprintf(out, "\n//  ");
    if (object->type.base == FLOAT) {
      column += fprintf(out, " %.9g", (double)float_of(cells[i++].value));
      continue;
    }
    unsigned equal = run_length(cells + i, count - i, 0);
    unsigned rising = run_length(cells + i, count - i, 1);
    column += fprintf(out, " %" PRIu64, cells[i].value);
    if (equal >= SHORTEST_RUN) {
      column += fprintf(out, "*%u", equal);
      i += equal;
    } else if (rising >= SHORTEST_RUN) {
      column += fprintf(out, "..%" PRIu64, cells[i + rising - 1].value);
      i += rising;
    } else {
      i++;
    }
  }
  fputc('\n', out);
}

static void print_argument(FILE *out, const struct object *object, const struct cell *cells) {
  const char *type = base_name(object->type.base);
  unsigned count = object_cells(object);
  if (object->space == PRIVATE) {
    fprintf(out, "// scalar: %s %" PRId64 "\n", type, (int64_t)initial_cell(object, 0));
    return;
  }
  fprintf(out, "// %s: %s[%u]", object->space == LOCAL ? "scratch" : "buffer", type, count);
  if (object->contents == NOISE)
    fprintf(out, " ~%" PRIu64, object->value);
  else if (object->contents == COUNTING)
    fprintf(out, " 0..%u", count - 1);
  else if (object->contents == FILLED)
    fprintf(out, " %" PRIu64 "*%u", initial_cell(object, 0), count);
  fputc('\n', out);
  if (object->space == GLOBAL && !object->is_read_only)
    print_expected(out, object, cells);
}

static unsigned argument_index(const struct program *program, const struct object *argument) {
  unsigned index = 0;
  for (const struct object *object = program->objects; object < argument; object++)
    index += object->is_used && object->is_argument;
  return index;
}

static void print_sizes(FILE *out, const char *key, const unsigned sizes[3], unsigned dimensions) {
  fprintf(out, "// %s:", key);
  for (unsigned i = 0; i < dimensions; i++)
    fprintf(out, " %u", sizes[i]);
  fputc('\n', out);
}

static bool needs_format_2(const struct program *program) {
  for (unsigned i = 0; i < program->object_count; i++)
    if (program->objects[i].is_used && program->objects[i].original)
      return true;
  return program->guard || program->launch_count > 1;
}

static void print_preamble(FILE *out, const struct program *program, const char *options) {
  fprintf(out, "// weir-barriers %d\n", needs_format_2(program) ? 2 : 1);
  fprintf(out, "// rule: The kernel from seed %" PRIu64 " gives what an interpreter gives.\n",
          program->seed);
  /* The specification leaves open which work-items of several rows form a sub-group. */
  if (program->early_returns || (program->sub_group_size && program->dimensions > 1))
    fputs("// basis: weir\n", out);
  if (program->sub_group_size)
    fputs(
        "// needs: defined(cl_intel_required_subgroup_size) && defined(cl_khr_subgroup_shuffle)\n",
        out);
  if (*options || program->sub_group_size)
    fprintf(out, "// options: %s%s\n", program->sub_group_size ? "-cl-std=CL3.0 " : "", options);
  if (program->guard)
    fprintf(out, "// guard: %s\n", program->guard == GUARD_AFTER ? "after" : "before");
}

static void print_launch(FILE *out, const struct machine *machine) {
  const struct program *program = machine->program;
  unsigned global[3];
  for (unsigned i = 0; i < 3; i++)
    global[i] = global_size(program, machine->launch, i);
  if (machine->launch > 0)
    fprintf(out, "// launch: %u\n", machine->launch + 1);
  print_sizes(out, "global", global, program->dimensions);
  print_sizes(out, "local", program->local[machine->launch], program->dimensions);
  if (program->offset[0] || program->offset[1] || program->offset[2])
    print_sizes(out, "offset", program->offset, program->dimensions);
  for (unsigned i = 0; i < program->object_count; i++) {
    const struct object *object = &program->objects[i];
    if (object->is_used && object->original)
      fprintf(out, "// alias: %u\n", argument_index(program, object->original));
    else if (object->is_used && object->is_argument)
      print_argument(out, object, machine->shared[i]);
  }
}

char *case_text(struct program *program, const char *options) {
  char *text = NULL;
  size_t length = 0;
  FILE *out = open_memstream(&text, &length);
  if (!out)
    err(2, "writing a case");
  mark_used_objects(program);
  print_preamble(out, program, options);
  bool is_valid = true;
  for (unsigned i = 0; is_valid && i < program->launch_count; i++) {
    struct machine machine;
    is_valid = interpret(program, i, &machine);
    if (is_valid)
      print_launch(out, &machine);
    free_machine(&machine);
  }
  fputc('\n', out);
  print_source(out, program);
  fclose(out);
  if (is_valid)
    return text;
  free(text);
  return NULL;
}
