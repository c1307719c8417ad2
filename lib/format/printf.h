/* OpenCL C's printf formats. Needs only the C library, so ahead-of-time programs can link it. */
#ifndef WEIR_PRINTF_H
#define WEIR_PRINTF_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <weir/host.h>

/* CL_DEVICE_PRINTF_BUFFER_SIZE. A call that would take a launch's output past this many bytes
 * prints nothing and gives -1. */
enum {
  WEIR_PRINT_LIMIT = 16 << 20
};

/* The text of one call, whatever the locale. */
struct weir_printf_text {
  char *text; /* for the caller to free; NULL if it would be longer than the limit */
  size_t length;
  /* The format was invalid or did not suit the arguments, so the text is a best effort. */
  bool is_mismatched;
};

struct weir_printf_text weir_format_printf(const char *format, const struct weir_print_type *types,
                                           const uint64_t *values, size_t limit);

/* Writes the text in one piece, flushes the stream and frees the text. Gives printf's result. */
int weir_write_printf(struct weir_printf_text text, FILE *out);

/* The callback of a struct weir_host whose print_context is a FILE *, or NULL for stdout. */
weir_print_callback weir_print_to_stream;

#endif
