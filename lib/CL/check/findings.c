/* Folds findings, prints them, and passes them to weir-check or sums them up at exit. */
#include "check/findings.h"

#include "locks.h"
#include "settings.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <weir/check.h>

struct entry {
  char *key;
  char *title; /* its line in the summary */
  uint64_t count, logged;
  const struct weir_finding *unprinted;
  struct entry *next;
};

/* Under WEIR_LOCK_FINDINGS. A forked child leaves its parent's entries to the parent. */
static struct entry *entries;
static pid_t owner;

/* One write, so that processes which share the file do not mix their records. */
static void log_record(const char *const fields[WEIR_LOG_FIELDS]) {
  char *record = NULL;
  size_t size = 0;
  const char *path = weir_settings()->check_log;
  FILE *out = path ? open_memstream(&record, &size) : NULL;
  if (!out)
    return;
  for (unsigned i = 0; i < WEIR_LOG_FIELDS; i++)
    fprintf(out, "%s%c", fields[i] ? fields[i] : "", '\0');
  fclose(out);
  int file = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
  if (file < 0 || write(file, record, size) != (ssize_t)size)
    fprintf(stderr, "weir: cannot write to WEIR_CHECK_LOG, %s: %m\n", path);
  if (file >= 0)
    close(file);
  free(record);
}

void weir_log_first_launch(void) {
  static atomic_flag has_launched = ATOMIC_FLAG_INIT;
  if (!atomic_flag_test_and_set(&has_launched))
    log_record((const char *[WEIR_LOG_FIELDS]){0});
}

/* Without a finding, only the count that has not been logged yet. */
static void log_entry(struct entry *entry, const struct weir_finding *finding) {
  char numbers[WEIR_LOG_FIELDS][24];
  const char *fields[WEIR_LOG_FIELDS] = {numbers[WEIR_LOG_COUNT], entry->key};
  snprintf(numbers[WEIR_LOG_COUNT], sizeof *numbers, "%" PRIu64, entry->count - entry->logged);
  entry->logged = entry->count;
  for (unsigned i = 0; finding && i < 2 && finding->remarks[i].message[0]; i++) {
    const struct weir_remark *remark = &finding->remarks[i];
    unsigned file = i ? WEIR_LOG_OTHER : WEIR_LOG_FILE;
    snprintf(numbers[file + 1], sizeof *numbers, "%u", remark->line.number);
    snprintf(numbers[file + 2], sizeof *numbers, "%u", remark->line.column);
    fields[WEIR_LOG_KIND] = finding->kind;
    fields[WEIR_LOG_KERNEL] = finding->kernel;
    fields[file] = remark->line.file;
    fields[file + 1] = numbers[file + 1];
    fields[file + 2] = numbers[file + 2];
    fields[file + 3] = remark->message;
  }
  log_record(fields);
}

/* Shows a long line only round the column. The caret lines up under tabs and UTF-8 too. */
static void print_source(const struct weir_line *line) {
  enum {
    REACH = 100
  };
  if (!line->text)
    return;
  size_t length = strcspn(line->text, "\r\n");
  size_t caret = line->column && line->column <= length ? line->column - 1 : 0;
  size_t first = caret > REACH ? caret - REACH : 0;
  size_t end = length - caret > REACH ? caret + REACH : length;
  fprintf(stderr, "%5u | %.*s\n      | ", line->number, (int)(end - first), line->text + first);
  for (size_t i = first; i < caret; i++)
    if ((line->text[i] & 0xc0) != 0x80)
      fputc(line->text[i] == '\t' ? '\t' : ' ', stderr);
  fputs("^\n", stderr);
}

static void print_place(const struct weir_line *line, const char *kind) {
  fprintf(stderr, "%s:%u:%u: %s: ", line->file, line->number, line->column, kind);
}

static void print_finding(const struct weir_finding *finding, uint64_t count) {
  flockfile(stderr);
  for (unsigned i = 0; i < 2 && finding->remarks[i].message[0]; i++) {
    const struct weir_remark *remark = &finding->remarks[i];
    print_place(&remark->line, i ? "note" : finding->kind);
    if (i == 0)
      fprintf(stderr, "in kernel '%s', ", finding->kernel);
    fputs(remark->message, stderr);
    fprintf(stderr, i == 0 && count > 1 ? " (%" PRIu64 " times)\n" : "\n", count);
    print_source(&remark->line);
    if (remark->call.file) {
      print_place(&remark->call, "note");
      fputs("called from here\n", stderr);
      print_source(&remark->call);
    }
  }
  funlockfile(stderr);
}

static struct entry *entry_for(const struct weir_finding *finding) {
  const struct weir_line *line = &finding->remarks[0].line;
  const struct weir_line *other = &finding->remarks[1].line;
  struct entry made = {.unprinted = finding};
  if (asprintf(&made.title, "%s:%u:%u: %s in kernel '%s'", line->file, line->number, line->column,
               finding->kind, finding->kernel) < 0)
    return NULL;
  struct entry **link = &entries;
  /* Programs from source all have one file name, so the line's text tells them apart. */
  const char *text = line->text ? line->text : "";
  if (asprintf(&made.key, "%s %s %u:%u %.*s", made.title, finding->object, other->number,
               other->column, (int)strcspn(text, "\r\n"), text) < 0) {
    free(made.title);
    return NULL;
  }
  while (*link && strcmp((*link)->key, made.key) != 0)
    link = &(*link)->next;
  if (!*link && (*link = malloc(sizeof made))) {
    **link = made;
  } else {
    free(made.key);
    free(made.title);
  }
  return *link;
}

void weir_submit_findings(const struct weir_finding *findings, uint32_t count) {
  weir_lock(WEIR_LOCK_FINDINGS);
  if (owner != getpid())
    entries = NULL;
  owner = getpid();
  for (uint32_t i = 0; i < count; i++) {
    struct entry *entry = entry_for(&findings[i]);
    if (entry)
      entry->count += findings[i].count;
    else
      print_finding(&findings[i], findings[i].count);
  }
  for (struct entry *entry = entries; entry; entry = entry->next) {
    if (entry->unprinted) {
      print_finding(entry->unprinted, entry->count);
      log_entry(entry, entry->unprinted);
      entry->unprinted = NULL;
    }
  }
  weir_unlock(WEIR_LOCK_FINDINGS);
}

__attribute__((destructor)) static void sum_up(void) {
  unsigned count = 0;
  weir_lock(WEIR_LOCK_FINDINGS);
  struct entry *own = owner == getpid() ? entries : NULL;
  for (struct entry *entry = own; entry; entry = entry->next)
    count++;
  if (count && !weir_settings()->check_log)
    fprintf(stderr, "weir: %u finding%s\n", count, count == 1 ? "" : "s");
  for (struct entry *entry = own; entry; entry = entry->next) {
    if (!weir_settings()->check_log)
      fprintf(stderr, "%10" PRIu64 " x %s\n", entry->count, entry->title);
    else if (entry->count > entry->logged)
      log_entry(entry, NULL);
  }
  weir_unlock(WEIR_LOCK_FINDINGS);
}
