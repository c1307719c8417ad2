/* WEIR_DEBUG's line about a failed call. */
#include "api.h"

#include "cancellation.h"
#include "settings.h"

#include <stdarg.h>
#include <stdio.h>

_Thread_local const char *weir_current_call;

void weir_explain_failure(const char *code, const char *format, ...) {
  if (!weir_settings()->debug)
    return;
  WEIR_DEFER_CANCELLATION();
  char reason[512];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(reason, sizeof reason, format, arguments);
  va_end(arguments);
  fprintf(stderr, "weir: %s: %s: %s\n", weir_current_call ? weir_current_call : "a command", code,
          reason);
}
