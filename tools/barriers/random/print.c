/* Writes a generated kernel's expressions and statements. */
#include "print.h"

#include <inttypes.h>

static const char *const spellings[] = {
    [ADD] = "+",
    [SUBTRACT] = "-",
    [MULTIPLY] = "*",
    [AND] = "&",
    [OR] = "|",
    [XOR] = "^",
    [SHIFT_LEFT] = "<<",
    [SHIFT_RIGHT] = ">>",
    [DIVIDE] = "/",
    [REMAINDER] = "%",
    [LESS] = "<",
    [LESS_EQUAL] = "<=",
    [GREATER] = ">",
    [GREATER_EQUAL] = ">=",
    [EQUAL] = "==",
    [NOT_EQUAL] = "!=",
    [BOTH] = "&&",
    [EITHER] = "||",
    [MINIMUM] = "min",
    [MAXIMUM] = "max",
    [ROTATE] = "rotate",
    [MULTIPLY_HIGH] = "mul_hi",
    [ADD_SATURATED] = "add_sat",
    [POPCOUNT] = "popcount",
    [LEADING_ZEROS] = "clz",
    [LOCAL_ID] = "get_local_id",
    [GLOBAL_ID] = "get_global_id",
    [GROUP_ID] = "get_group_id",
    [LOCAL_SIZE] = "get_local_size",
    [GLOBAL_SIZE] = "get_global_size",
    [GROUP_COUNT] = "get_num_groups",
    [GLOBAL_OFFSET] = "get_global_offset",
    [SUB_GROUP_ID] = "get_sub_group_id()",
    [SUB_GROUP_LOCAL_ID] = "get_sub_group_local_id()",
    [SUB_GROUP_SIZE] = "get_sub_group_size()",
};

static const char *const fold_names[] = {
    [ADD] = "add", [SUBTRACT] = "sub", [AND] = "and",     [OR] = "or",
    [XOR] = "xor", [MINIMUM] = "min",  [MAXIMUM] = "max",
};

const char *base_name(enum base base) {
  static const char *const names[] = {
      "char",  "uchar",  "short", "ushort", "int",    "uint",         "long",
      "ulong", "size_t", "float", "record", "uint *", "local uint *", "global const uint *"};
  return names[base];
}

void print_type(FILE *out, struct type type) {
  fputs(base_name(type.base), out);
  if (type.cells > 1 && type.base != RECORD)
    fprintf(out, "%u", type.cells);
}

static void print_cast(FILE *out, struct type type) {
  fputc('(', out);
  print_type(out, type);
  fputc(')', out);
}

void print_number(FILE *out, enum base base, uint64_t value) {
  static const char *const suffixes[RECORD] = {
      [UINT] = "u", [LONG] = "L", [ULONG] = "UL", [SIZE] = "UL"};
  if (base == FLOAT)
    fprintf(out, "%.1ff", (double)float_of(value));
  else if (base == INT && (int64_t)value == INT32_MIN)
    fputs("INT_MIN", out);
  else
    fprintf(out, is_signed(base) ? "%" PRId64 "%s" : "%" PRIu64 "%s", value,
            suffixes[base] ? suffixes[base] : "");
}

static void print_expression(FILE *out, const struct expression *expression);

static bool is_infix(const struct expression *expression) {
  return expression->operation <= EITHER || expression->operation == CHOOSE;
}

/* C promotes these to int, so each result is cast back. */
static bool is_narrow(struct type type) {
  return type.base < INT && type.cells == 1;
}

static void print_operand(FILE *out, const struct expression *expression) {
  bool needs_brackets = is_infix(expression) && !is_narrow(expression->type);
  fputs(needs_brackets ? "(" : "", out);
  print_expression(out, expression);
  fputs(needs_brackets ? ")" : "", out);
}

static void print_arguments(FILE *out, const struct expression *expression) {
  for (unsigned i = 0; i < MAX_OPERANDS && expression->operand[i]; i++) {
    fputs(i ? ", " : "(", out);
    print_expression(out, expression->operand[i]);
  }
  fputc(')', out);
}

static void print_index(FILE *out, const struct expression *index) {
  if (!index)
    return;
  fputc('[', out);
  print_expression(out, index);
  fputc(']', out);
}

static void print_place(FILE *out, const struct expression *place) {
  fputs(place->object->name, out);
  print_index(out, place->operand[0]);
  if (place->field != WHOLE)
    fprintf(out, place->object->type.base == RECORD ? ".f%d" : ".s%d", place->field);
  print_index(out, place->operand[1]);
}

static bool is_vector_access(const struct expression *place) {
  return place->type.cells > 1 && place->object->type.cells == 1;
}

static void print_infix(FILE *out, const struct expression *expression) {
  if (is_narrow(expression->type)) {
    print_cast(out, expression->type);
    fputc('(', out);
  }
  print_operand(out, expression->operand[0]);
  fprintf(out, " %s ", expression->operation == CHOOSE ? "?" : spellings[expression->operation]);
  print_operand(out, expression->operand[1]);
  if (expression->operation == CHOOSE) {
    fputs(" : ", out);
    print_operand(out, expression->operand[2]);
  }
  fputs(is_narrow(expression->type) ? ")" : "", out);
}

static void print_conversion(FILE *out, const struct expression *expression) {
  bool saturates = expression->operand[0]->type.base == FLOAT;
  if (expression->type.cells == 1 && !saturates) {
    print_cast(out, expression->type);
    print_operand(out, expression->operand[0]);
    return;
  }
  fputs("convert_", out);
  print_type(out, expression->type);
  fputs(saturates ? "_sat" : "", out);
  print_arguments(out, expression);
}

static void print_literal(FILE *out, const struct expression *literal) {
  bool is_vector = literal->type.cells > 1;
  if (is_vector || is_narrow(literal->type))
    print_cast(out, literal->type);
  fputs(is_vector ? "(" : "", out);
  print_number(out, literal->type.base, literal->value);
  fputs(is_vector ? ")" : "", out);
}

static void print_expression(FILE *out, const struct expression *expression) {
  switch (expression->operation) {
  case LITERAL:
    print_literal(out, expression);
    break;
  case PLACE:
    if (is_vector_access(expression))
      fprintf(out, "vload%u(0, &", expression->type.cells);
    print_place(out, expression);
    fputs(is_vector_access(expression) ? ")" : "", out);
    break;
  case ADDRESS:
    fputs(expression->object->count ? "" : "&", out);
    fputs(expression->object->name, out);
    break;
  case CONVERT:
    print_conversion(out, expression);
    break;
  case COMPOSE:
    print_cast(out, expression->type);
    print_arguments(out, expression);
    break;
  case SWIZZLE:
    print_arguments(out, expression);
    fputs(".s", out);
    for (unsigned i = 0; i < expression->type.cells; i++)
      fprintf(out, "%u", (unsigned)(expression->value >> (4 * i)) & 15);
    break;
  default:
    if (is_infix(expression)) {
      print_infix(out, expression);
    } else if (expression->operation >= SUB_GROUP_ID) {
      fputs(spellings[expression->operation], out);
    } else if (expression->operation >= LOCAL_ID) {
      fprintf(out, "%s(%u)", spellings[expression->operation], (unsigned)expression->value);
    } else {
      fputs(spellings[expression->operation], out);
      print_arguments(out, expression);
    }
  }
}

static void print_assignment(FILE *out, const struct statement *statement) {
  const struct expression *value = statement->value;
  if (is_vector_access(statement->place)) {
    fprintf(out, "vstore%u(", value->type.cells);
    print_expression(out, value);
    fputs(", 0, &", out);
    print_place(out, statement->place);
    fputc(')', out);
    return;
  }
  bool is_compound = value->operation <= REMAINDER && value->operand[0] == statement->place;
  print_place(out, statement->place);
  fprintf(out, " %s= ", is_compound ? spellings[value->operation] : "");
  print_expression(out, is_compound ? value->operand[1] : value);
}

static void print_atomic(FILE *out, const struct statement *statement) {
  if (statement->result) {
    print_place(out, statement->result);
    fputs(" = ", out);
  }
  fprintf(out, "atomic_%s(&", fold_names[statement->operation]);
  print_place(out, statement->place);
  fputs(", ", out);
  print_expression(out, statement->value);
  fputc(')', out);
}

static void print_collective(FILE *out, const struct statement *call) {
  static const char *const names[] = {"reduce_", "scan_inclusive_", "scan_exclusive_", "shuffle"};
  print_place(out, call->place);
  fprintf(out, " = %s_group_%s%s(", call->action == ACROSS_GROUP ? "work" : "sub",
          names[call->number], call->number == SHUFFLE ? "" : fold_names[call->operation]);
  print_expression(out, call->value);
  if (call->number == SHUFFLE) {
    fputs(", ", out);
    print_expression(out, call->condition);
  }
  fputc(')', out);
}

struct printer {
  FILE *out;
  const struct program *program;
  const struct function *function; /* NULL in the kernel */
};

static void print_call(const struct printer *printer, const struct statement *call) {
  FILE *out = printer->out;
  if (call->place) {
    print_place(out, call->place);
    fputs(" = ", out);
  }
  fprintf(out, "helper%u(", call->callee->number);
  for (unsigned i = 0; i < call->callee->parameter_count; i++) {
    fputs(i ? ", " : "", out);
    print_expression(out, call->value->operand[i]);
  }
  for (unsigned i = 0; i < printer->program->object_count; i++)
    if (call->callee->captures[i])
      fprintf(out, ", %s", printer->program->objects[i].name);
  fputc(')', out);
}

static void print_unroll_pragma(FILE *out, const struct statement *loop, int indent) {
  if (!loop->unroll)
    return;
  fprintf(out, loop->unroll == WHOLE ? "#pragma unroll" : "#pragma unroll %d", loop->unroll);
  fprintf(out, "\n%*s", indent, "");
}

static void print_statements(const struct printer *printer, const struct statement *list,
                             int indent);

static void print_braces(const struct printer *printer, const struct statement *list, int indent) {
  FILE *out = printer->out;
  fputs(" {\n", out);
  print_statements(printer, list, indent + 2);
  fprintf(out, "%*s}", indent, "");
}

static void print_loop(const struct printer *printer, const struct statement *loop, int indent) {
  FILE *out = printer->out;
  if (loop->action == FOR) {
    print_unroll_pragma(out, loop, indent);
    fputs("for (", out);
  }
  print_assignment(out, loop);
  if (loop->action == FOR) {
    fputs("; ", out);
    print_expression(out, loop->condition);
    fputs("; ", out);
    print_assignment(out, loop->step);
    fputc(')', out);
    print_braces(printer, loop->body, indent);
    return;
  }
  fprintf(out, ";\n%*s", indent, "");
  print_unroll_pragma(out, loop, indent);
  fputs("do", out);
  print_braces(printer, loop->body, indent);
  fputs(" while (", out);
  print_assignment(out, loop->step);
  fputs(", ", out);
  print_expression(out, loop->condition);
  fputs(");", out);
}

static void print_branch(const struct printer *printer, const struct statement *branch,
                         int indent) {
  FILE *out = printer->out;
  fputs(branch->action == IF ? "if (" : "switch (", out);
  print_expression(out, branch->condition);
  fputc(')', out);
  print_braces(printer, branch->body, indent);
  if (branch->otherwise) {
    fputs(" else", out);
    print_braces(printer, branch->otherwise, indent);
  }
}

static void print_simple(const struct printer *printer, const struct statement *statement) {
  FILE *out = printer->out;
  static const char *const fences[] = {"0", "CLK_LOCAL_MEM_FENCE", "CLK_GLOBAL_MEM_FENCE",
                                       "CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE"};
  switch (statement->action) {
  case ASSIGN:
    print_assignment(out, statement);
    break;
  case ATOMIC:
    print_atomic(out, statement);
    break;
  case BARRIER:
    fprintf(out, "barrier(%s)", fences[statement->number]);
    break;
  case ACROSS_GROUP:
  case ACROSS_SUB_GROUP:
    print_collective(out, statement);
    break;
  case CASE:
    fprintf(out, statement->number < 0 ? "default:" : "case %d:", statement->number);
    break;
  case GOTO:
    fprintf(out, "goto label%d", statement->number);
    break;
  case LABEL:
    fprintf(out, "label%d:", statement->number);
    break;
  case CALL:
    print_call(printer, statement);
    break;
  case RETURN:
    fputs("return", out);
    if (printer->function && printer->function->result)
      fprintf(out, " %s", printer->function->result->object->name);
    break;
  default:
    fputs(statement->action == BREAK ? "break" : "continue", out);
  }
  fputc(';', out);
}

static void print_statements(const struct printer *printer, const struct statement *list,
                             int indent) {
  FILE *out = printer->out;
  for (; list; list = list->next) {
    if (list->action == BLOCK) {
      print_statements(printer, list->body, indent);
      continue;
    }
    fprintf(out, "%*s", indent, "");
    if (is_loop(list))
      print_loop(printer, list, indent);
    else if (list->action == IF || list->action == SWITCH)
      print_branch(printer, list, indent);
    else
      print_simple(printer, list);
    fputc('\n', out);
  }
}

void print_body(FILE *out, const struct program *program, const struct function *function) {
  struct printer printer = {out, program, function};
  print_statements(&printer, function ? function->body : program->body, 2);
  if (function && function->result)
    print_statements(&printer, &(struct statement){.action = RETURN}, 2);
}
