/* Where the host's program made a call. Noting that is cheap, and only a report looks up lines. */
#ifndef WEIR_CALLERS_H
#define WEIR_CALLERS_H

#include "findings/findings.h"

enum {
  WEIR_MAX_CALLERS = 8
};

/* Return addresses outside the driver, the innermost first. The unused ones are NULL. */
struct weir_callers {
  void *frames[WEIR_MAX_CALLERS];
};

void weir_note_callers(struct weir_callers *callers);

/* The innermost line of the program's own, and the one that called its function. With no debug
 * information, `line` has a module and an offset for its file. Their strings last for ever. */
void weir_locate_callers(const struct weir_callers *callers, struct weir_line *line,
                         struct weir_line *call);

#endif
