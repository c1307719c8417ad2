/* Allocations that cannot fail, because the compiler ends instead. */
#include "llvmopencl/server/guard.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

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
