/* A finding as text, in the form of a compiler's diagnostics. */
#ifndef WEIR_PRINT_H
#define WEIR_PRINT_H

#include "findings/findings.h"

void weir_print_finding(const struct weir_finding *finding, uint64_t count);

/* Its line in the summary, to be freed, or NULL. */
char *weir_finding_title(const struct weir_finding *finding);

/* The line's column in code points. */
uint32_t weir_character_of(const struct weir_line *line);

#endif
