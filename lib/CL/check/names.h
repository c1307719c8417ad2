/* The parts of a finding's message that say who touches what. */
#ifndef WEIR_NAMES_H
#define WEIR_NAMES_H

#include "check/inspection.h"

#include <stdio.h>

struct weir_describer {
  const struct weir_inspection *inspection;
  struct weir_fault_seen fault;
  const struct weir_checked_object *object; /* NULL if it is not known */
  FILE *out;
};

const char *weir_verb_of(const struct weir_describer *d, struct weir_actor actor);
const char *weir_object_name(const struct weir_describer *d);
int64_t weir_element_bytes(const struct weir_describer *d);
/* The extent of the fault's object, if that is an image. */
const struct weir_extent *weir_image_of(const struct weir_describer *d);

/* "work-item 3 of group 0" */
void weir_print_actor(const struct weir_describer *d, struct weir_actor actor);
/* The same, and then "reads local tile[2][5]". */
void weir_print_access(const struct weir_describer *d, struct weir_actor actor);
/* Those of x, y and z that the kernel gives for the fault's image: an array's layer comes last. */
void weir_print_coordinates(const struct weir_describer *d, const int64_t at[3],
                            const char *between);

#endif
