/* The forms that a pass needs and leaves. pipeline.c states them for each. */
#ifndef WEIR_FORMS_H
#define WEIR_FORMS_H

#include "llvmopencl/unit/unit.h"

enum weir_form {
  /* No division can trap, so neither can an inactive lane. */
  WEIR_NO_TRAPS = 1 << 0,
  /* Every barrier and collective is in the kernel's own function. */
  WEIR_INLINED = 1 << 1,
  /* The kernel has the parameters of enum weir_parameter, and no query is left. */
  WEIR_HAS_IDS = 1 << 2,
  /* Flow is reducible and all reachable, with two-way branches, in loop-simplify and LCSSA form. */
  WEIR_NORMAL = 1 << 3,
  /* Each region is a function, and no barrier is left. */
  WEIR_CUT = 1 << 4,
  /* Each region has a plan. */
  WEIR_PLANNED = 1 << 5,
  /* Each region that was planned for lanes has a wide version. */
  WEIR_WIDENED = 1 << 6,
  /* The kernel is the function that runs a range of groups. */
  WEIR_REPLICATED = 1 << 7,
  /* No primitive is left but the math functions. */
  WEIR_LOWERED = 1 << 8,
  /* No symbol of Weir's own is undefined. */
  WEIR_CLOSED = 1 << 9,
};

/* These say how the module breaks one of those forms, or LLVM's own rules. NULL if it does not. */
const char *weir_broken_form(struct weir_unit *unit, unsigned forms);
const char *weir_invalid_ir(struct weir_unit *unit);
/* The same for WEIR_CLOSED alone, which is quick. */
const char *weir_undefined_symbol(struct weir_unit *unit);

#endif
