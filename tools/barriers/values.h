/* The element types of a case's buffers, and lists of their values as a case writes them. */
#ifndef BARRIERS_VALUES_H
#define BARRIERS_VALUES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

enum number_kind {
  SIGNED_INTEGER,
  UNSIGNED_INTEGER,
  FLOATING
};

struct element_type {
  const char *name;
  size_t size;
  enum number_kind kind;
};

struct values {
  unsigned char *bytes;
  bool *is_free; /* by element: written as `_`, so that any value will do */
};

/* NULL for an unknown name. */
const struct element_type *find_element_type(const char *name);

/* Reads exactly `count` values from `text`, which it cuts up; no text at all gives zeros. Returns
 * NULL, or what is wrong, and then points `culprit` at the word concerned. */
const char *parse_values(char *text, const struct element_type *type, size_t count,
                         struct values *values, const char **culprit);
void free_values(struct values *values);

void print_element(FILE *out, const struct element_type *type, const unsigned char *element);

#endif
