/* Suppression files. Each line is `KIND [KERNEL [FILE[:LINE]]]`, of shell patterns, and
 * docs/checker.md has the rules. */
#ifndef WEIR_SUPPRESSIONS_H
#define WEIR_SUPPRESSIONS_H

#include <stdbool.h>
#include <stdint.h>

struct weir_suppression;

/* Gives the rules of a file, to be freed. If that fails, *error says why and is to be freed, or is
 * NULL for want of memory. */
bool weir_read_suppressions(const char *path, struct weir_suppression **rules, char **error);
void weir_free_suppressions(struct weir_suppression *rules);

bool weir_is_suppressed(const struct weir_suppression *rules, const char *kind, const char *subject,
                        const char *file, uint32_t line);

#endif
