/* Writing a generated kernel as OpenCL C. Call mark_used_objects first. */
#ifndef BARRIERS_PRINT_H
#define BARRIERS_PRINT_H

#include "tree.h"

#include <stdio.h>

/* print.c */
const char *base_name(enum base base);
void print_type(FILE *out, struct type type);
void print_number(FILE *out, enum base base, uint64_t value);
/* The statements of a function, or of the kernel if that is NULL. */
void print_body(FILE *out, const struct program *program, const struct function *function);

/* print_declarations.c */
void print_source(FILE *out, const struct program *program);

#endif
