/* What a built-in function does. The table is the pack's index, which make-pack fills in from the
 * library's own code. */
#ifndef WEIR_PROPERTIES_H
#define WEIR_PROPERTIES_H

#include <stdint.h>

enum weir_builtin_property {
  /* A program may call it without defining it. */
  WEIR_BUILTIN_EXISTS = 1,
  /* It holds a barrier, or works across a work-group or a sub-group. */
  WEIR_BUILTIN_COLLECTIVE = 2,
  /* An atomic of OpenCL C 1.x, which by the specification orders no other access. */
  WEIR_BUILTIN_LEGACY_ATOMIC = 4,
  WEIR_BUILTIN_PRINTS = 8,
};

/* Takes a mangled name. 0 if there is no such built-in. */
uint32_t weir_builtin_properties(const char *symbol);

#endif
