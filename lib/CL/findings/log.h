/* The driver's end of the log that weir-check reads. */
#ifndef WEIR_LOG_H
#define WEIR_LOG_H

#include <weir/findings.h>

/* Those of the log, or with no log the process's own. */
struct weir_log_counters *weir_counters(void);

/* Does nothing if there is no log. A field may be NULL. */
void weir_log_record(const char *const fields[WEIR_LOG_FIELDS]);

#endif
