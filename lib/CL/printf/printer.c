/* Collects a launch's printf output, so that each call's text stays in one piece. */
#include "printer.h"

#include <stdlib.h>
#include <string.h>

static bool append(struct weir_printer *printer, const char *text, size_t length) {
  size_t needed = printer->length + length;
  if (needed > WEIR_PRINT_LIMIT)
    return false;
  if (needed >= printer->capacity) {
    size_t capacity = 2 * needed + 1;
    char *grown = realloc(printer->text, capacity);
    if (!grown)
      return false;
    printer->text = grown;
    printer->capacity = capacity;
  }
  memcpy(printer->text + printer->length, text, length);
  printer->length = needed;
  return true;
}

int weir_printer_print(void *context, const char *format, const struct weir_print_type *types,
                       const uint64_t *values) {
  struct weir_printer *printer = context;
  size_t length;
  char *text = weir_format(format, types, values, WEIR_PRINT_LIMIT, &length);
  if (!text)
    return -1;
  pthread_mutex_lock(&printer->lock);
  bool kept = append(printer, text, length);
  pthread_mutex_unlock(&printer->lock);
  free(text);
  return kept ? 0 : -1;
}

void weir_printer_flush(struct weir_printer *printer) {
  if (!printer->text)
    return;
  fwrite(printer->text, 1, printer->length, stdout);
  fflush(stdout);
  free(printer->text);
  printer->text = NULL;
  printer->length = printer->capacity = 0;
}
