/* OpenCL C's printf formats. Needs only the C library, so ahead-of-time programs can link it. */
#ifndef WEIR_FORMAT_H
#define WEIR_FORMAT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <weir/host.h>

/* CL_DEVICE_PRINTF_BUFFER_SIZE. A call that would take a launch's output past this many bytes
 * prints nothing and gives -1. */
enum {
  WEIR_PRINT_LIMIT = 16 << 20
};

/* The text of one call, whatever the locale, for the caller to free. NULL if the format is
 * invalid, does not suit the arguments, or gives more than `limit` bytes. */
char *weir_format(const char *format, const struct weir_print_type *types, const uint64_t *values,
                  size_t limit, size_t *length);

/* The callback of a struct weir_host whose print_context is a FILE *, or NULL for stdout. */
weir_print_callback weir_print_to_stream;

#endif
