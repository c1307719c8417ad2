/* Reads a profile, as format/profile.h describes it. */
#ifndef TOOLS_PROFILE_READ_H
#define TOOLS_PROFILE_READ_H

#include "format/profile.h"

#include <jansson.h>

struct profile {
  struct weir_totals *totals;
  size_t count;
  json_t *events; /* which hold the totals' texts */
};

/* An empty file is an empty profile. Unless `copy` is NULL, it gets the profile without its padding
 * and without any event that a crash cut short. Ends the process if the file cannot be read. */
struct profile read_profile(const char *path, FILE *copy);
void free_profile(struct profile *profile);

#endif
