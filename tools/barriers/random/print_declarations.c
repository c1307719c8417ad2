/* Writes a generated kernel's types, variables and function headers. */
#include "print.h"

static void print_declaration(FILE *out, const struct object *object) {
  static const char *const spaces[] = {"  ", "  local ", "", "constant "};
  fputs(spaces[object->space], out);
  print_type(out, object->type);
  fprintf(out, is_pointer(object->type.base) ? "%s" : " %s", object->name);
  if (object->count)
    fprintf(out, "[%u]", object->count);
  if (object->contents == NOISE) {
    for (unsigned i = 0; i < object->count; i++) {
      fputs(i ? ", " : " = {", out);
      print_number(out, object->type.base, initial_cell(object, i));
    }
    fputc('}', out);
  } else if (object->contents == FILLED) {
    fputs(object->count || object->type.base == RECORD ? " = {0}" : " = 0", out);
  }
  fputs(";\n", out);
}

static void print_parameter(FILE *out, const struct object *object, bool is_restrict) {
  static const char *const spaces[] = {"", "local ", "global ", "constant "};
  fputs(spaces[object->space], out);
  fputs(object->space == GLOBAL && object->is_read_only ? "const " : "", out);
  print_type(out, object->type);
  if (!is_pointer(object->type.base))
    fputs(object->count ? " *" : " ", out);
  fputs(object->count && is_restrict ? "restrict " : "", out);
  fputs(object->name, out);
}

static void print_record_type(FILE *out, const struct program *program) {
  fputs("typedef struct {\n", out);
  for (unsigned i = 0; i < program->field_count; i++) {
    fputs("  ", out);
    print_type(out, program->fields[i].type);
    fprintf(out, program->fields[i].count ? " f%u[%u];\n" : " f%u;\n", i, program->fields[i].count);
  }
  fputs("} record;\n", out);
}

static void print_definition(FILE *out, const struct program *program,
                             const struct function *function) {
  fputs(") {\n", out);
  for (unsigned i = 0; i < program->object_count; i++) {
    const struct object *object = &program->objects[i];
    if (object->is_used && object->owner == function && !object->is_argument &&
        !object->is_parameter && object->space != CONSTANT)
      print_declaration(out, object);
  }
  print_body(out, program, function);
  fputs("}\n", out);
}

static void print_function(FILE *out, const struct program *program,
                           const struct function *function) {
  fputs(function->is_noinline ? "__attribute__((noinline)) " : "", out);
  if (function->result)
    print_type(out, function->result->type);
  fprintf(out, "%s helper%u(", function->result ? "" : "void", function->number);
  for (unsigned i = 0; i < function->parameter_count; i++) {
    fputs(i ? ", " : "", out);
    print_parameter(out, function->parameters[i], false);
  }
  for (unsigned i = 0; i < program->object_count; i++) {
    if (function->captures[i]) {
      fputs(", ", out);
      print_parameter(out, &program->objects[i], false);
    }
  }
  print_definition(out, program, function);
}

static bool is_passed_twice(const struct program *program, const struct object *object) {
  for (unsigned i = 0; i < program->object_count; i++)
    if (program->objects[i].original == object)
      return true;
  return object->original != NULL;
}

void print_source(FILE *out, const struct program *program) {
  const struct object *end = program->objects + program->object_count;
  bool uses_record = false;
  fputs("#pragma OPENCL FP_CONTRACT OFF\n", out);
  for (const struct object *object = program->objects; object < end; object++) {
    uses_record |= object->is_used && object->type.base == RECORD;
    if (object->is_used && !object->is_argument && object->space == CONSTANT)
      print_declaration(out, object);
  }
  if (uses_record)
    print_record_type(out, program);
  for (unsigned i = 0; i < program->function_count; i++)
    if (program->functions[i].is_used)
      print_function(out, program, &program->functions[i]);
  if (program->requires_size)
    fprintf(out, "__attribute__((reqd_work_group_size(%u, %u, %u)))\n", program->local[0][0],
            program->local[0][1], program->local[0][2]);
  if (program->sub_group_size)
    fprintf(out, "__attribute__((intel_reqd_sub_group_size(%u)))\n", program->sub_group_size);
  fputs("kernel void test(", out);
  const char *separator = "";
  for (const struct object *object = program->objects; object < end; object++) {
    if (object->is_used && object->is_argument) {
      fputs(separator, out);
      print_parameter(out, object, program->uses_restrict && !is_passed_twice(program, object));
      separator = ", ";
    }
  }
  print_definition(out, program, NULL);
}
