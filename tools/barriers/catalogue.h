/* The named cases that a run is to use. */
#ifndef BARRIERS_CATALOGUE_H
#define BARRIERS_CATALOGUE_H

#include <stdbool.h>
#include <stddef.h>

struct named_case {
  char *name, *text, *rule;
  bool is_weirs_promise;
};

struct catalogue {
  struct named_case *cases;
  size_t count;
};

/* Adds a file, a folder's .cl files, or the case of that name in `folder`. Exits on a bad one. */
void add_cases(struct catalogue *catalogue, const char *operand, const char *folder);
void free_catalogue(struct catalogue *catalogue);

/* Where the cases were installed, to be freed. It moves with the program. */
char *installed_cases(void);

#endif
