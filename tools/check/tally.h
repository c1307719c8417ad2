/* The findings of a checked program and its children, as weir-check reads them from the log. */
#ifndef CHECK_TALLY_H
#define CHECK_TALLY_H

#include <stdio.h>
#include <weir/check.h>

struct finding {
  char *fields[WEIR_LOG_FIELDS];
  unsigned long long count;
};

struct tally {
  struct finding *findings;
  size_t count;
  bool has_launched;
};

struct tally read_tally(const char *log);
void print_summary(const struct tally *tally);
void free_tally(struct tally *tally);

/* SARIF 2.1.0. */
bool write_sarif(const struct tally *tally, FILE *out);

#endif
