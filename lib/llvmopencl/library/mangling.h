/* The mangled names of built-ins, as far as the library needs to read them. */
#ifndef WEIR_MANGLING_H
#define WEIR_MANGLING_H

#include <stdbool.h>
#include <stddef.h>

enum {
  WEIR_MAX_SYMBOL = 128,
  WEIR_MAX_COMPONENT_PARAMETERS = 4
};

/* The function's name in the source, which is not terminated. Its parameters follow it. */
const char *weir_source_name(const char *symbol, size_t *length);

/* The scalar overload behind a vector one. */
struct weir_component_form {
  char symbol[WEIR_MAX_SYMBOL];
  unsigned width;
  unsigned parameter_count;
  /* For a parameter that points to a vector, the size of a component; otherwise 0. */
  unsigned strides[WEIR_MAX_COMPONENT_PARAMETERS];
};

/* With `suffix` after the source name. False unless the parameters are numbers, vectors of one
 * width and pointers to them, with at least one such vector. */
bool weir_component_form(const char *symbol, const char *suffix, struct weir_component_form *form);

#endif
