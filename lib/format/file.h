/* Whole files in and out of memory. */
#ifndef WEIR_FILE_H
#define WEIR_FILE_H

#include "format/owner.h"

#include <weir/container.h>

/* Reads a regular file of at most `limit` bytes, and puts a NUL after it. Sets errno on failure. */
bool weir_read_file(const char *path, size_t limit, struct weir_owner *owner,
                    struct weir_bytes *text);

/* Sets errno on failure. */
bool weir_write_all(int descriptor, struct weir_bytes bytes);

/* An anonymous file that holds `bytes`, closed on exec, or -1. */
int weir_memory_file(const char *name, struct weir_bytes bytes);

/* Moves a new descriptor above the standard streams, whose numbers are free if the application has
 * closed them. Passes -1 through. */
int weir_raise_descriptor(int descriptor);

#endif
