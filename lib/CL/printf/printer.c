/* Each call's text is written at once, so that a later hang or fault cannot swallow it. */
#include "printer.h"

#include <stdlib.h>

static bool reserve(struct weir_printer *printer, size_t bytes) {
  size_t before = atomic_load(&printer->printed_bytes);
  while (before + bytes <= WEIR_PRINT_LIMIT)
    if (atomic_compare_exchange_weak(&printer->printed_bytes, &before, before + bytes))
      return true;
  return false;
}

int weir_printer_print(void *context, const char *format, const struct weir_print_type *types,
                       const uint64_t *values) {
  struct weir_printf_text text = weir_format_printf(format, types, values, WEIR_PRINT_LIMIT);
  if (text.text && reserve(context, text.length))
    return weir_write_printf(text, stdout);
  free(text.text);
  return -1;
}
