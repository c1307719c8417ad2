/* A profile: the file that the driver writes and weir-profile reads, and the table that both print.
 *
 * The file is an array of Chrome's trace events, with one event to a line. Each line but the first
 * starts with a comma. Metadata events of the name WEIR_TOTALS_EVENT hold the table's numbers. */
#ifndef WEIR_FORMAT_PROFILE_H
#define WEIR_FORMAT_PROFILE_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#define WEIR_PROFILE_START "[{\"ph\":\"M\",\"name\":\"weir_profile\",\"args\":{\"version\":1}}"
#define WEIR_PROFILE_END "\n]\n"
#define WEIR_TOTALS_EVENT "weir_totals"

enum weir_counter {
  WEIR_STARTED,
  WEIR_ENDED,
  WEIR_WALL_NS,
  WEIR_BUSY_NS, /* summed over the threads */
  WEIR_COMPILED,
  WEIR_CACHED,
  WEIR_BUILD_NS,
  WEIR_COUNTER_COUNT
};

/* The counters' keys in the file. */
extern const char *const weir_counter_names[WEIR_COUNTER_COUNT];

/* What one process did with one piece of code at one local size, or with one call of the API. */
struct weir_totals {
  const char *name;
  const char *program;    /* tells kernels of one name apart; empty for a call */
  const char *local_size; /* such as 16x16; empty if there was no launch */
  const char *remarks;    /* whole lines */
  uint64_t counters[WEIR_COUNTER_COUNT];
};

/* Prints a row for each kernel and each call, the longest first, and reorders `totals`. Unless
 * `is_whole`, long lists are cut short. */
void weir_print_profile(FILE *out, struct weir_totals *totals, size_t count, bool is_whole);

#endif
