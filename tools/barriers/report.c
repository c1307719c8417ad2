/* Prints results as they come. */
#include "report.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const char *const verdict_names[] = {
    [WRONG_RESULT] = "wrong result", [BUILD_FAILED] = "build failed", [CALL_FAILED] = "call failed",
    [CRASHED] = "crashed",           [TIMED_OUT] = "timed out",
};

static unsigned long long done(const struct report *report) {
  return report->passed + report->failed + report->skipped;
}

static void clear_progress(void) {
  if (isatty(STDERR_FILENO))
    fputs("\r\033[K", stderr);
}

void report_start(const struct report *report, const char *device) {
  if (report->is_tap)
    printf("1..%llu\n# ", report->planned);
  puts(device);
}

void report_progress(const struct report *report, const char *activity, const char *name) {
  fflush(stdout);
  clear_progress();
  if (isatty(STDERR_FILENO))
    fprintf(stderr, "[%llu/%llu, %llu failed] %s %.40s", done(report), report->planned,
            report->failed, activity, name);
}

void report_lines(const struct report *report, const char *label, const char *text) {
  clear_progress();
  for (; *text; label = "") {
    int length = (int)strcspn(text, "\n");
    printf("%s   %s%.*s\n", report->is_tap ? "#" : " ", label, length, text);
    text += length + (text[length] == '\n');
  }
}

/* In TAP a '#' would start a directive, and a line break another result. */
static void print_tap_name(const char *name) {
  for (; *name; name++) {
    if (*name == '#' || *name == '\\')
      putchar('\\');
    putchar(*name == '\n' ? ' ' : *name);
  }
}

void report_outcome(struct report *report, const char *name, const struct outcome *outcome) {
  bool has_failed = outcome->verdict > SKIPPED;
  report->passed += outcome->verdict == PASSED;
  report->skipped += outcome->verdict == SKIPPED;
  report->failed += has_failed;
  clear_progress();
  if (report->is_tap) {
    printf("%s %llu - ", has_failed ? "not ok" : "ok", done(report));
    print_tap_name(name);
  } else if (outcome->verdict != PASSED) {
    printf("%s %s", has_failed ? "FAIL" : "SKIP", name);
  }
  if (has_failed) {
    printf(": %s\n", verdict_names[outcome->verdict]);
    report_lines(report, "", outcome->details);
  } else if (outcome->verdict == SKIPPED) {
    printf(report->is_tap ? " # SKIP %s\n" : ": %s\n", outcome->details);
  } else if (report->is_tap) {
    putchar('\n');
  }
}

void report_end(const struct report *report) {
  clear_progress();
  printf("%s%llu passed, %llu failed", report->is_tap ? "# " : "", report->passed, report->failed);
  if (report->skipped)
    printf(", %llu skipped", report->skipped);
  putchar('\n');
}
