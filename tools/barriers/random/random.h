/* Random kernels: making one, writing it as a case, and shrinking one that fails. */
#ifndef BARRIERS_RANDOM_H
#define BARRIERS_RANDOM_H

#include "tree.h"

struct features {
  bool early_returns, extensions;
  bool calls; /* in every kernel, and not only in some */
};

/* Fills `program` with a kernel that the oracle accepts. Release it with free_program. */
void generate_program(struct program *program, uint64_t seed, struct features features);

/* The text of a case, to be freed, or NULL if the oracle refuses the program. */
char *case_text(struct program *program, const char *options);

enum trial {
  STILL_FAILS,
  NO_LONGER_FAILS,
  OUT_OF_TIME
};

/* Makes the program smaller for as long as `try_program` says that it still fails. */
void shrink_program(struct program *program, enum trial (*try_program)(void *), void *context);

#endif
