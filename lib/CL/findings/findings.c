/* Folds and suppresses findings, and passes them to weir-check or sums them up at exit. */
#include "findings/findings.h"

#include "cancellation.h"
#include "findings/callers.h"
#include "findings/log.h"
#include "findings/print.h"
#include "format/suppressions.h"
#include "locks.h"
#include "settings.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <weir/check.h>

struct entry {
  char *key;
  char *title; /* its line in the summary */
  uint64_t count, logged;
  bool is_suppressed;
  const struct weir_finding *unprinted;
  struct entry *next;
};

/* Under WEIR_LOCK_FINDINGS. A forked child leaves its parent's findings to the parent. */
static struct entry *entries;
static uint64_t failed_calls;
static pid_t owner;

static void lock_own_findings(void) {
  weir_lock(WEIR_LOCK_FINDINGS);
  if (owner != getpid()) {
    entries = NULL;
    failed_calls = 0;
  }
  owner = getpid();
}

static const char *subject_of(const struct weir_finding *finding, unsigned remark) {
  return remark && finding->other_kernel ? finding->other_kernel : finding->kernel;
}

static const struct weir_suppression *suppressions(void) {
  static struct weir_suppression *rules;
  static bool are_read;
  const char *path = weir_settings()->check_suppress;
  char *error = NULL;
  if (path && !are_read && !weir_read_suppressions(path, &rules, &error))
    fprintf(stderr, "weir: ignoring WEIR_CHECK_SUPPRESS: %s\n", error ? error : "no memory");
  free(error);
  are_read = true;
  return rules;
}

/* A rule may name any place that the report shows. */
static bool is_suppressed(const struct weir_finding *finding) {
  for (unsigned i = 0; i < 2 && finding->remarks[i].message[0]; i++) {
    const struct weir_remark *remark = &finding->remarks[i];
    const struct weir_line *lines[] = {&remark->line, &remark->call, &remark->enqueued};
    for (size_t j = 0; j < WEIR_COUNT(lines); j++)
      if (weir_is_suppressed(suppressions(), finding->kind, subject_of(finding, i),
                             lines[j]->file ? lines[j]->file : "", lines[j]->number))
        return true;
  }
  return false;
}

/* Without a finding, only the count that has not been logged yet. */
static void log_entry(struct entry *entry, const struct weir_finding *finding) {
  char numbers[WEIR_LOG_FIELDS][24];
  const char *fields[WEIR_LOG_FIELDS] = {numbers[WEIR_LOG_COUNT], entry->key};
  snprintf(numbers[WEIR_LOG_COUNT], sizeof *numbers, "%" PRIu64, entry->count - entry->logged);
  entry->logged = entry->count;
  for (unsigned i = 0; finding && i < 2 && finding->remarks[i].message[0]; i++) {
    const struct weir_remark *remark = &finding->remarks[i];
    unsigned first = i ? WEIR_LOG_SECOND : WEIR_LOG_FIRST;
    const uint32_t place[] = {remark->line.number, remark->line.column,
                              weir_character_of(&remark->line)};
    for (unsigned j = 0, field = first + WEIR_REMARK_LINE; j < WEIR_COUNT(place); j++, field++) {
      snprintf(numbers[field], sizeof *numbers, "%u", place[j]);
      fields[field] = numbers[field];
    }
    fields[WEIR_LOG_KIND] = finding->kind;
    fields[WEIR_LOG_TITLE] = entry->title;
    fields[WEIR_LOG_SUPPRESSED] = entry->is_suppressed ? "suppressed" : NULL;
    fields[first + WEIR_REMARK_SUBJECT] = subject_of(finding, i);
    fields[first + WEIR_REMARK_FILE] = remark->line.file;
    fields[first + WEIR_REMARK_MESSAGE] = remark->message;
  }
  weir_log_record(fields);
}

static char *key_of(const struct weir_finding *finding, const char *title) {
  const struct weir_remark *first = &finding->remarks[0];
  const struct weir_remark *second = &finding->remarks[1];
  /* Programs from source all have one file name, so the line's text tells them apart. */
  const char *text = first->line.text ? first->line.text : "";
  /* A helper of the host's program stands for each of its callers. */
  uint32_t caller = finding->is_in_call ? first->call.number : first->enqueued.number;
  char *key = NULL;
  return asprintf(&key, "%s %u %s %s %u:%u %u %.*s", title, caller, finding->object,
                  subject_of(finding, 1), second->line.number, second->line.column,
                  second->enqueued.number, (int)strcspn(text, "\r\n"), text) < 0
             ? NULL
             : key;
}

static struct entry *entry_for(const struct weir_finding *finding) {
  struct entry made = {.unprinted = finding, .title = weir_finding_title(finding)};
  made.key = made.title ? key_of(finding, made.title) : NULL;
  if (!made.key) {
    free(made.title);
    return NULL;
  }
  struct entry **link = &entries;
  while (*link && strcmp((*link)->key, made.key) != 0)
    link = &(*link)->next;
  if (!*link && (*link = malloc(sizeof made))) {
    made.is_suppressed = is_suppressed(finding);
    **link = made;
  } else {
    free(made.key);
    free(made.title);
  }
  return *link;
}

void weir_submit_findings(const struct weir_finding *findings, uint32_t count) {
  WEIR_DEFER_CANCELLATION();
  lock_own_findings();
  for (uint32_t i = 0; i < count; i++) {
    struct entry *entry = entry_for(&findings[i]);
    if (entry)
      entry->count += findings[i].count;
    else
      weir_print_finding(&findings[i], findings[i].count);
  }
  for (struct entry *entry = entries; entry; entry = entry->next) {
    if (entry->unprinted) {
      if (!entry->is_suppressed)
        weir_print_finding(entry->unprinted, entry->count);
      log_entry(entry, entry->unprinted);
      entry->unprinted = NULL;
    }
  }
  weir_unlock(WEIR_LOCK_FINDINGS);
}

void weir_note_failed_call(const char *call, const char *code, const char *reason,
                           bool is_tolerated) {
  struct weir_callers callers;
  weir_note_callers(&callers);
  if (!is_tolerated) {
    weir_counters()->failed_calls++;
    lock_own_findings();
    failed_calls++;
    weir_unlock(WEIR_LOCK_FINDINGS);
  }
  if (!(weir_settings()->checks & WEIR_CHECK_API))
    return;
  struct weir_finding finding = {
      .kind = "api", .kernel = call, .object = code, .is_in_call = true, .count = 1};
  struct weir_remark *remark = &finding.remarks[0];
  weir_locate_callers(&callers, &remark->line, &remark->call);
  snprintf(remark->message, sizeof remark->message, "%s: %s", code, reason);
  weir_submit_findings(&finding, 1);
}

static void print_summary(void) {
  unsigned count = 0;
  for (const struct entry *entry = entries; entry; entry = entry->next)
    count += !entry->is_suppressed;
  if (count)
    fprintf(stderr, "weir: %u finding%s\n", count, count == 1 ? "" : "s");
  for (const struct entry *entry = entries; entry; entry = entry->next)
    if (!entry->is_suppressed)
      fprintf(stderr, "%10" PRIu64 " x %s\n", entry->count, entry->title);
  if (failed_calls)
    fprintf(stderr, "weir: %" PRIu64 " call%s failed\n", failed_calls,
            failed_calls == 1 ? "" : "s");
}

/* With a priority, it runs after the destructors that still have something to report. */
__attribute__((destructor(101))) static void sum_up(void) {
  lock_own_findings();
  if ((entries || failed_calls) && !weir_settings()->check_log)
    print_summary();
  for (struct entry *entry = entries; entry; entry = entry->next)
    if (entry->count > entry->logged)
      log_entry(entry, NULL);
  weir_unlock(WEIR_LOCK_FINDINGS);
}
