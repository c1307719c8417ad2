/* Random kernels: making one, writing it as a case, and shrinking one that fails. */
#ifndef BARRIERS_RANDOM_H
#define BARRIERS_RANDOM_H

#include "tree.h"

#include <stdio.h>

/* Fills `program` with a kernel that the oracle accepts. Release it with free_program. */
void generate_program(struct program *program, uint64_t seed, bool early_returns, bool extensions);

/* The text of a case, to be freed, or NULL if the oracle refuses the program. */
char *case_text(struct program *program, const char *options);

enum trial {
  STILL_FAILS,
  NO_LONGER_FAILS,
  OUT_OF_TIME
};

/* Makes the program smaller for as long as `try_program` says that it still fails. */
void shrink_program(struct program *program, enum trial (*try_program)(void *), void *context);

void print_source(FILE *out, const struct program *program);
const char *base_name(enum base base);

#endif
