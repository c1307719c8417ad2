/* Build options, from the string that an application passes to the arguments that Clang takes. */
#ifndef WEIR_OPTIONS_H
#define WEIR_OPTIONS_H

#include "format/owner.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* A zeroed one has no options. */
struct weir_options {
  const char **clang_arguments;
  size_t clang_argument_count;
  uint32_t variant_flags; /* enum weir_variant_flags */
  bool warnings_are_errors;
  bool is_cxx;   /* the last option that names a language names C++ */
  bool is_c_3_1; /* or OpenCL C 3.1 */
  bool create_library;
  struct weir_owner owner;
};

/* Adds the options in `text`. False, with a line in `log`, if one is not valid. The options of
 * clLinkProgram alone are valid only if `linking`. */
bool weir_options_parse(struct weir_options *options, const char *text, bool linking, FILE *log);

/* Adds one option that needs no splitting. -D, -U and -I are joined to their values. */
bool weir_options_add(struct weir_options *options, const char *option);

/* Prints the options that start with -cl-, with commas between them. */
void weir_options_print_choices(FILE *out);

void weir_options_release(struct weir_options *options);

#endif
