/* The files that a call writes: all of them whole, or none. */
#ifndef WEIRCC_OUTPUTS_H
#define WEIRCC_OUTPUTS_H

#include "call.h"

enum weircc_output_kind {
  WEIRCC_MAIN_OUTPUT,
  WEIRCC_HEADER_OUTPUT,
  WEIRCC_RULES_OUTPUT,
  WEIRCC_OUTPUT_COUNT,
};

struct weircc_output {
  const char *path;
  /* Collects the contents in memory. NULL if the call does not ask for this output. */
  FILE *stream;
  char *text;
  size_t size;
  char *temporary;
};

/* Refuses a call whose outputs would overwrite an input or each other. */
void weircc_open_outputs(const struct weircc_call *call, struct weircc_output *outputs);

/* False after it has printed an error. */
bool weircc_write_outputs(struct weircc_output *outputs);

#endif
