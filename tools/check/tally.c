/* Reads the log that the driver wrote, and adds up the records of each finding. */
#include "tally.h"

#include <err.h>
#include <stdlib.h>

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
  tally->has_launched = true;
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
  tally->findings[tally->count++] = *record;
}

struct tally read_tally(const char *log) {
  struct tally tally = {0};
  FILE *file = fopen(log, "re");
  if (!file)
    err(2, "%s", log);
  for (struct finding record; read_record(file, &record);)
    add_record(&tally, &record);
  fclose(file);
  return tally;
}

void print_summary(const struct tally *tally) {
  if (!tally->has_launched)
    warnx("no kernel ran on Weir, so nothing was checked");
  else if (tally->count == 0)
    warnx("no findings");
  else
    warnx("%zu finding%s", tally->count, tally->count == 1 ? "" : "s");
  for (size_t i = 0; i < tally->count; i++) {
    char *const *fields = tally->findings[i].fields;
    fprintf(stderr, "%10llu x %s:%s:%s: %s in kernel '%s'\n", tally->findings[i].count,
            fields[WEIR_LOG_FILE], fields[WEIR_LOG_LINE], fields[WEIR_LOG_COLUMN],
            fields[WEIR_LOG_KIND], fields[WEIR_LOG_KERNEL]);
  }
}

void free_tally(struct tally *tally) {
  for (size_t i = 0; i < tally->count; i++)
    free_finding(&tally->findings[i]);
  free(tally->findings);
}
