/* The host's side of printf: collects what one launch prints. */
#ifndef WEIR_PRINTER_H
#define WEIR_PRINTER_H

#include "format.h"

#include <pthread.h>
#include <stddef.h>
#include <weir/host.h>

/* It holds no memory until a kernel prints. */
struct weir_printer {
  pthread_mutex_t lock;
  char *text;
  size_t length;
  size_t capacity;
};

#define WEIR_PRINTER_INIT {PTHREAD_MUTEX_INITIALIZER, NULL, 0, 0}

/* The callback of a struct weir_host whose print_context is a struct weir_printer. */
weir_print_callback weir_printer_print;

/* After the launch: writes the text to the standard output, and leaves the printer as new. */
void weir_printer_flush(struct weir_printer *printer);

#endif
