#include "llvmopencl/base/checked.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static weir_fatal_handler *report;

void weir_on_out_of_memory(weir_fatal_handler *handler) {
  report = handler;
}

void weir_out_of_memory(void) {
  if (report)
    report("it ran out of memory");
  abort();
}

void *weir_checked(void *block) {
  if (!block)
    weir_out_of_memory();
  return block;
}

void *weir_owned_array(struct weir_owner *owner, size_t count, size_t size) {
  return weir_checked(weir_owner_adopt(owner, calloc(count + 1, size)));
}

char *weir_owned_text(struct weir_owner *owner, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text = NULL;
  int length = vasprintf(&text, format, arguments);
  va_end(arguments);
  return weir_checked(length < 0 ? NULL : weir_owner_adopt(owner, text));
}
