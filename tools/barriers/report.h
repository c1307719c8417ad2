/* What a run prints: TAP, or the failures and a summary, with progress on a terminal. */
#ifndef BARRIERS_REPORT_H
#define BARRIERS_REPORT_H

#include "worker.h"

struct report {
  bool is_tap;
  unsigned long long planned, passed, failed, skipped;
};

void report_start(const struct report *report, const char *device);
void report_progress(const struct report *report, const char *activity, const char *name);
void report_outcome(struct report *report, const char *name, const struct outcome *outcome);
/* Lines about the last outcome. */
void report_lines(const struct report *report, const char *label, const char *text);
void report_end(const struct report *report);

#endif
