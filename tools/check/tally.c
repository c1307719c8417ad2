/* Reads the log that the driver wrote, and adds up the records of each finding. */
#include "tally.h"

#include "wrapper/wrapper.h"

#include <err.h>
#include <stdlib.h>
#include <weir/check.h>

static void free_finding(struct finding *finding) {
  for (unsigned i = 0; i < WEIR_LOG_FIELDS; i++)
    free(finding->fields[i]);
}

static bool read_record(FILE *log, struct finding *record) {
  *record = (struct finding){0};
  for (unsigned i = 0; i < WEIR_LOG_FIELDS; i++) {
    size_t size = 0;
    if (getdelim(&record->fields[i], &size, '\0', log) <= 0) {
      free_finding(record);
      return false;
    }
  }
  record->count = strtoull(record->fields[WEIR_LOG_COUNT], NULL, 10);
  return true;
}

static void add_record(struct tally *tally, struct finding *record) {
  for (struct finding *known = tally->findings; known < tally->findings + tally->count; known++) {
    if (strcmp(known->fields[WEIR_LOG_KEY], record->fields[WEIR_LOG_KEY]) == 0) {
      known->count += record->count;
      free_finding(record);
      return;
    }
  }
  if (!*record->fields[WEIR_LOG_KIND]) {
    free_finding(record);
    return;
  }
  struct finding *grown = reallocarray(tally->findings, tally->count + 1, sizeof *record);
  if (!grown)
    err(2, "reading the findings");
  tally->findings = grown;
  tally->reported += !is_suppressed(record);
  tally->findings[tally->count++] = *record;
}

/* A process that is killed, or calls _exit or exec, leaves only a count of these. */
static void add_unfinished(struct tally *tally, unsigned long long count) {
  static const char *const fields[WEIR_LOG_FIELDS] = {
      [WEIR_LOG_KEY] = "unfinished",
      [WEIR_LOG_KIND] = "unchecked",
      [WEIR_LOG_TITLE] = "unchecked: a process ended before its launch did",
      [WEIR_LOG_FIRST + WEIR_REMARK_MESSAGE] = "a process ended before its launch did"};
  struct finding record = {.count = count};
  for (unsigned i = 0; i < WEIR_LOG_FIELDS; i++)
    record.fields[i] = joined(fields[i] ? fields[i] : "", "");
  add_record(tally, &record);
}

struct tally read_tally(const char *log) {
  struct weir_log_counters counters;
  FILE *file = fopen(log, "re");
  if (!file || fread(&counters, sizeof counters, 1, file) != 1)
    err(2, "%s", log);
  struct tally tally = {.launches = counters.launches, .failed_calls = counters.failed_calls};
  for (struct finding record; read_record(file, &record);)
    add_record(&tally, &record);
  fclose(file);
  if (counters.unfinished_launches)
    add_unfinished(&tally, counters.unfinished_launches);
  return tally;
}

static const char *plural(unsigned long long count) {
  return count == 1 ? "" : "s";
}

void print_summary(const struct tally *tally, uint32_t checks) {
  size_t suppressed = tally->count - tally->reported;
  if (tally->reported)
    warnx("%zu finding%s", tally->reported, plural(tally->reported));
  else if (tally->launches)
    warnx("no findings");
  else
    warnx("no kernel ran on Weir, so none was checked");
  for (const struct finding *finding = tally->findings; finding < tally->findings + tally->count;
       finding++)
    if (!is_suppressed(finding))
      fprintf(stderr, "%10llu x %s\n", finding->count, finding->fields[WEIR_LOG_TITLE]);
  if (suppressed)
    warnx("%zu finding%s suppressed", suppressed, plural(suppressed));
  if (tally->failed_calls)
    warnx("%llu call%s failed%s", tally->failed_calls, plural(tally->failed_calls),
          checks & WEIR_CHECK_API ? "" : "; --checks all,api says why");
}

/* What is no plain character in a rule matches by a `?`. */
static void print_as_pattern(FILE *out, const char *text, const char *specials) {
  for (; *text; text++)
    fputc(strchr(specials, *text) ? '?' : *text, out);
}

bool append_suppressions(const struct tally *tally, FILE *out) {
  bool lacks_newline = fseek(out, -1, SEEK_END) == 0 && fgetc(out) != '\n';
  (void)fseek(out, 0, SEEK_END);
  for (size_t i = 0; i < tally->count; i++) {
    char *const *remark = tally->findings[i].fields + WEIR_LOG_FIRST;
    if (is_suppressed(&tally->findings[i]) || !*remark[WEIR_REMARK_SUBJECT])
      continue;
    fprintf(out, "%s%s ", lacks_newline ? "\n" : "", tally->findings[i].fields[WEIR_LOG_KIND]);
    lacks_newline = false;
    print_as_pattern(out, remark[WEIR_REMARK_SUBJECT], " :./");
    if (strcmp(remark[WEIR_REMARK_LINE], "0") != 0) {
      fputc(' ', out);
      print_as_pattern(out, basename(remark[WEIR_REMARK_FILE]), ":#[\\\n");
      fprintf(out, ":%s", remark[WEIR_REMARK_LINE]);
    }
    fputc('\n', out);
  }
  return !ferror(out);
}

void free_tally(struct tally *tally) {
  for (size_t i = 0; i < tally->count; i++)
    free_finding(&tally->findings[i]);
  free(tally->findings);
}
