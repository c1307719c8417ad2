/* Finds a line of a program's source, for a report to show. */
#ifndef WEIR_LINES_H
#define WEIR_LINES_H

#include <weir/container.h>

/* The text from the start of the line that the line tables call so, or NULL. */
const char *weir_find_line(const struct weir_container *container, const char *file,
                           uint32_t number);

#endif
