/* The host's side of printf: one launch's way to the standard output. */
#ifndef WEIR_PRINTER_H
#define WEIR_PRINTER_H

#include "format/printf.h"

#include <stdatomic.h>

/* It starts zeroed. */
struct weir_printer {
  atomic_size_t printed_bytes;
};

/* The callback of a struct weir_host whose print_context is a struct weir_printer. */
weir_print_callback weir_printer_print;

#endif
