/* OpenCL C's printf formats, on top of the C library's:
 *
 *   %[flags][width][.precision][vN][hh|h|hl|l]conversion
 *
 * Each specification is rewritten for one component. An argument that it does not suit is printed
 * as its own type asks, and a specification that is invalid or has no argument is printed as text.
 */
#include "format/printf.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>

static const char all_flags[] = "-+ #0";

struct specification {
  char flags[sizeof all_flags];
  int width;
  int precision;  /* negative if absent */
  int components; /* 0 for a scalar */
  int bytes;      /* of the length modifier, or 0 */
  char conversion;
};

/* What is left of one call. */
struct call {
  const char *format;
  const struct weir_print_type *types;
  const uint64_t *values;
  FILE *out;
  size_t room;
  bool is_mismatched;
};

static bool skip(struct call *call, const char *text) {
  size_t length = strlen(text);
  bool found = strncmp(call->format, text, length) == 0;
  call->format += found ? length : 0;
  return found;
}

static bool is_one_of(char character, const char *set) {
  return character != '\0' && strchr(set, character);
}

/* A count beyond this could fit no output. */
enum {
  LARGEST_COUNT = 1 << 24
};

static bool read_count(struct call *call, int *count) {
  for (*count = 0; is_one_of(*call->format, "0123456789") && *count <= LARGEST_COUNT;)
    *count = *count * 10 + (*call->format++ - '0');
  return *count <= LARGEST_COUNT;
}

/* A width or a precision, which * takes from the arguments. */
static bool read_amount(struct call *call, int *amount) {
  if (!skip(call, "*"))
    return read_count(call, amount);
  if (call->types->kind != WEIR_PRINT_INTEGER || call->types->components != 1)
    return false;
  call->types++;
  *amount = (int)*call->values++;
  return *amount >= -LARGEST_COUNT && *amount <= LARGEST_COUNT;
}

static int read_length(struct call *call) {
  static const struct {
    const char *text;
    int bytes;
  } lengths[] = {{"hh", 1}, {"hl", 4}, {"h", 2}, {"ll", 8}, {"l", 8},
                 {"z", 8},  {"t", 8},  {"j", 8}, {"L", 8}};
  for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++)
    if (skip(call, lengths[i].text))
      return lengths[i].bytes;
  return 0;
}

static bool read_specification(struct call *call, struct specification *spec) {
  *spec = (struct specification){.precision = -1};
  for (; is_one_of(*call->format, all_flags); call->format++)
    if (!strchr(spec->flags, *call->format))
      spec->flags[strlen(spec->flags)] = *call->format;
  if (!read_amount(call, &spec->width) ||
      (skip(call, ".") && !read_amount(call, &spec->precision)) ||
      (skip(call, "v") && (!read_count(call, &spec->components) || spec->components < 2)))
    return false;
  spec->bytes = read_length(call);
  spec->conversion = *call->format;
  if (!is_one_of(spec->conversion, "diouxXcpsfFeEgGaA"))
    return false;
  call->format++;
  return true;
}

static bool suits(char conversion, enum weir_print_kind kind) {
  if (is_one_of(conversion, "fFeEgGaA"))
    return kind == WEIR_PRINT_FLOAT;
  return conversion == 's' ? kind == WEIR_PRINT_POINTER : kind != WEIR_PRINT_FLOAT;
}

/* Makes the specification suit the argument, and returns whether it did not. */
static bool adapt(struct specification *spec, const struct weir_print_type *type) {
  static const char conversions[] = {
      [WEIR_PRINT_INTEGER] = 'd', [WEIR_PRINT_FLOAT] = 'g', [WEIR_PRINT_POINTER] = 'p'};
  bool has_other_width = type->components != (spec->components ? spec->components : 1);
  if (suits(spec->conversion, type->kind))
    return has_other_width;
  spec->conversion = conversions[type->kind];
  spec->precision = -1;
  spec->bytes = type->component_bytes < sizeof(uint64_t) ? type->component_bytes : sizeof(uint64_t);
  return true;
}

static uint64_t extended(uint64_t value, int bytes, bool is_signed) {
  int spare = 64 - 8 * bytes;
  return is_signed ? (uint64_t)((int64_t)(value << spare) >> spare) : value << spare >> spare;
}

static uint64_t integer_value(const struct specification *spec, const struct weir_print_type *type,
                              uint64_t value) {
  int bytes = spec->bytes ? spec->bytes : type->components > 1 ? type->component_bytes : 4;
  if (type->component_bytes < bytes)
    bytes = type->component_bytes;
  return extended(value, bytes, is_one_of(spec->conversion, "di"));
}

static int print_component(FILE *out, const struct specification *spec,
                           const struct weir_print_type *type, uint64_t value) {
  union {
    uint64_t bits;
    double real;
    const char *pointer;
  } as = {value};
  bool integer = is_one_of(spec->conversion, "diouxX");
  char format[sizeof all_flags + sizeof "%*.*lld"];
  snprintf(format, sizeof format, "%%%s*.*%s%c", spec->flags, integer ? "ll" : "",
           spec->conversion);
  if (integer)
    return fprintf(out, format, spec->width, spec->precision,
                   (unsigned long long)integer_value(spec, type, value));
  switch (spec->conversion) {
  case 'c':
    return fprintf(out, format, spec->width, -1, (int)value);
  case 's':
    return fprintf(out, format, spec->width, spec->precision, value ? as.pointer : "(null)");
  case 'p':
    return fprintf(out, format, spec->width, -1, as.pointer);
  default:
    return fprintf(out, format, spec->width, spec->precision, as.real);
  }
}

static bool take_room(struct call *call, size_t bytes) {
  if (bytes > call->room)
    return false;
  call->room -= bytes;
  return true;
}

static bool print_text(struct call *call, const char *text, size_t length) {
  return take_room(call, length) && fwrite(text, 1, length, call->out) == length;
}

static bool print_argument(struct call *call) {
  struct specification spec;
  const char *start = call->format - 1;
  if (!read_specification(call, &spec) || call->types->kind == WEIR_PRINT_END) {
    call->is_mismatched = true;
    return print_text(call, start, (size_t)(call->format - start));
  }
  const struct weir_print_type *type = call->types++;
  call->is_mismatched |= adapt(&spec, type);
  for (int i = 0; i < type->components; i++) {
    if ((size_t)abs(spec.width) > call->room || (i > 0 && !print_text(call, ",", 1)))
      return false;
    int length = print_component(call->out, &spec, type, *call->values++);
    if (length < 0 || !take_room(call, length))
      return false;
  }
  return true;
}

static bool print_all(struct call *call) {
  for (;;) {
    size_t length = strcspn(call->format, "%");
    if (!print_text(call, call->format, length))
      return false;
    call->format += length;
    if (!skip(call, "%"))
      return true;
    if (!(skip(call, "%") ? print_text(call, "%", 1) : print_argument(call)))
      return false;
  }
}

struct weir_printf_text weir_format_printf(const char *format, const struct weir_print_type *types,
                                           const uint64_t *values, size_t limit) {
  struct weir_printf_text result = {0};
  locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
  if (!plain)
    return result;
  FILE *out = open_memstream(&result.text, &result.length);
  struct call call = {format, types, values, out, limit, false};
  locale_t previous = uselocale(plain);
  bool printed = format && out && print_all(&call);
  uselocale(previous);
  freelocale(plain);
  result.is_mismatched = call.is_mismatched;
  if (out && fclose(out) == 0 && printed)
    return result;
  free(result.text);
  return (struct weir_printf_text){0};
}

int weir_write_printf(struct weir_printf_text text, FILE *out) {
  bool written =
      text.text && fwrite(text.text, 1, text.length, out) == text.length && fflush(out) == 0;
  free(text.text);
  return written && !text.is_mismatched ? 0 : -1;
}

int weir_print_to_stream(void *context, const char *format, const struct weir_print_type *types,
                         const uint64_t *values) {
  return weir_write_printf(weir_format_printf(format, types, values, WEIR_PRINT_LIMIT),
                           context ? context : stdout);
}
