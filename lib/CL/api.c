/* Tells of a failed call: in WEIR_DEBUG's line, and to the checker. */
#include "api.h"

#include "cancellation.h"
#include "findings/findings.h"
#include "settings.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

_Thread_local const char *weir_current_call;

void weir_explain_failure(const char *code, const char *format, ...) {
  if (!weir_settings()->debug && !weir_settings()->checks)
    return;
  WEIR_DEFER_CANCELLATION();
  char reason[512];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(reason, sizeof reason, format, arguments);
  va_end(arguments);
  const char *call = weir_current_call ? weir_current_call : "a command";
  if (weir_settings()->debug)
    fprintf(stderr, "weir: %s: %s: %s\n", call, code, reason);
  /* As WEIR_TOLERATE puts it. */
  bool is_tolerated = strncmp(code, "accepted", strlen("accepted")) == 0;
  if (weir_settings()->checks)
    weir_note_failed_call(call, code, reason, is_tolerated);
}
