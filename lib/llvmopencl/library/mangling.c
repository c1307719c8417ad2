/* Reads the part of the Itanium C++ ABI's mangling that built-ins on numbers use:
 *
 *   _Z5fractDv4_fPU3AS1S_    fract(float4, global float4 *)
 *   _Z5fractfPU3AS1f         its component form, fract(float, global float *)
 *
 * S_, S0_ and so on repeat the first, second ... compound type. In these signatures no repeat
 * follows a pointer, so only vectors need remembering. */
#include "llvmopencl/library/mangling.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct number {
  const char *code;
  unsigned bytes;
} numbers[] = {{"c", 1}, {"h", 1}, {"s", 2}, {"t", 2}, {"Dh", 2}, {"i", 4},
               {"j", 4}, {"f", 4}, {"l", 8}, {"m", 8}, {"d", 8}};

static const char conversion_prefix[] = "convert_";

struct reader {
  const char *next;
  unsigned width;
  unsigned vector_count;
  const struct number *vectors[WEIR_MAX_COMPONENT_PARAMETERS];
};

const char *weir_source_name(const char *symbol, size_t *length) {
  if (strncmp(symbol, "_Z", 2) == 0) {
    char *name;
    *length = strtoul(symbol + 2, &name, 10);
    if (*length <= strlen(name))
      return name;
  }
  *length = strlen(symbol);
  return symbol;
}

static bool skip(struct reader *reader, const char *text) {
  size_t length = strlen(text);
  bool found = strncmp(reader->next, text, length) == 0;
  reader->next += found ? length : 0;
  return found;
}

static unsigned read_count(struct reader *reader) {
  char *end;
  unsigned count = strtoul(reader->next, &end, 10);
  reader->next = end;
  return count;
}

/* The next three give the type of a component, or NULL. */
static const struct number *read_number(struct reader *reader) {
  for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
    if (skip(reader, numbers[i].code))
      return &numbers[i];
  return NULL;
}

static const struct number *read_vector(struct reader *reader) {
  unsigned width = read_count(reader);
  if (!skip(reader, "_") || (reader->width && width != reader->width))
    return NULL;
  reader->width = width;
  return reader->vectors[reader->vector_count++] = read_number(reader);
}

static const struct number *read_repeat(struct reader *reader) {
  unsigned index = *reader->next == '_' ? 0 : read_count(reader) + 1;
  if (!skip(reader, "_") || index >= reader->vector_count)
    return NULL;
  return reader->vectors[index];
}

/* Appends the parameter's component form to `scalars`. */
static bool read_parameter(struct reader *reader, char *scalars, unsigned *stride) {
  const char *start = reader->next;
  bool pointer = skip(reader, "P");
  if (pointer && skip(reader, "U3AS"))
    read_count(reader);
  if (pointer)
    skip(reader, "K");
  strncat(scalars, start, reader->next - start);

  const struct number *number = NULL;
  if (skip(reader, "Dv"))
    number = read_vector(reader);
  else if (skip(reader, "S"))
    number = read_repeat(reader);
  else if (!pointer)
    number = read_number(reader);
  if (!number)
    return false;
  memcpy(scalars + strlen(scalars), number->code, strlen(number->code));
  *stride = pointer ? number->bytes : 0;
  return true;
}

/* convert_int4_sat becomes convert_int_sat. */
static bool drop_result_width(char *name, unsigned width) {
  char *digits = name + strcspn(name, "0123456789"), *rest;
  if (strtoul(digits, &rest, 10) != width)
    return false;
  memmove(digits, rest, strlen(rest) + 1);
  return true;
}

bool weir_component_form(const char *symbol, const char *suffix, struct weir_component_form *form) {
  char name[WEIR_MAX_SYMBOL] = "", scalars[WEIR_MAX_SYMBOL] = "";
  if (strlen(symbol) >= WEIR_MAX_SYMBOL)
    return false;
  size_t length;
  const char *source_name = weir_source_name(symbol, &length);
  memcpy(name, source_name, length);

  struct reader reader = {.next = source_name + length};
  for (form->parameter_count = 0; *reader.next; form->parameter_count++)
    if (form->parameter_count == WEIR_MAX_COMPONENT_PARAMETERS ||
        !read_parameter(&reader, scalars, &form->strides[form->parameter_count]))
      return false;
  form->width = reader.width;

  bool conversion = strncmp(name, conversion_prefix, sizeof conversion_prefix - 1) == 0;
  if (!form->width || (conversion && !drop_result_width(name, form->width)))
    return false;
  return snprintf(form->symbol, sizeof form->symbol, "_Z%zu%s%s%s", strlen(name) + strlen(suffix),
                  name, suffix, scalars) < WEIR_MAX_SYMBOL;
}
