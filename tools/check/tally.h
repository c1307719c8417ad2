/* The findings of a checked program and its children, as weir-check reads them from the log. */
#ifndef CHECK_TALLY_H
#define CHECK_TALLY_H

#include <stdbool.h>
#include <stdio.h>
#include <weir/findings.h>

struct finding {
  char *fields[WEIR_LOG_FIELDS];
  unsigned long long count;
};

struct tally {
  struct finding *findings;
  size_t count;
  size_t reported; /* those that are not suppressed */
  unsigned long long launches, failed_calls;
};

struct tally read_tally(const char *log);
void print_summary(const struct tally *tally, uint32_t checks);
void free_tally(struct tally *tally);

static inline bool is_suppressed(const struct finding *finding) {
  return *finding->fields[WEIR_LOG_SUPPRESSED] != '\0';
}

/* A rule for each finding that has none. `out` must be open for reading too. */
bool append_suppressions(const struct tally *tally, FILE *out);

/* SARIF 2.1.0. */
bool write_sarif(const struct tally *tally, FILE *out);

#endif
