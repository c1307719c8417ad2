/* Sums a profile's totals by kernel, and prints them as a table. */
#include "format/profile.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
  SHOWN_ROWS = 20,
  SHOWN_REMARKS = 6,
  TEXT_BYTES = 48,
};

#define COLUMNS "%9s %6s %9s %9s %7s %9s  %-11s %s"

const char *const weir_counter_names[WEIR_COUNTER_COUNT] = {
    "started", "ended", "wall_ns", "busy_ns", "compiled", "cached", "build_ns"};

struct row {
  /* With the local size that took the most time, and the remarks on the code that did. */
  struct weir_totals sum;
  unsigned size_count;
  /* Counts from 1 among the kernels of its name, if there are several. */
  unsigned namesake;
};

static int by_kernel(const struct weir_totals *a, const struct weir_totals *b) {
  int order = strcmp(a->name, b->name);
  return order ? order : strcmp(a->program, b->program);
}

static int by_kernel_and_size(const void *first, const void *second) {
  const struct weir_totals *a = first;
  const struct weir_totals *b = second;
  return by_kernel(a, b) ? by_kernel(a, b) : strcmp(a->local_size, b->local_size);
}

static int longest_first(const void *first, const void *second) {
  const struct weir_totals *a = &((const struct row *)first)->sum;
  const struct weir_totals *b = &((const struct row *)second)->sum;
  /* A launch that never ended may be why the user looks. */
  bool a_hangs = a->counters[WEIR_STARTED] > a->counters[WEIR_ENDED];
  bool b_hangs = b->counters[WEIR_STARTED] > b->counters[WEIR_ENDED];
  if (a_hangs != b_hangs)
    return b_hangs - a_hangs;
  if (a->counters[WEIR_WALL_NS] != b->counters[WEIR_WALL_NS])
    return a->counters[WEIR_WALL_NS] < b->counters[WEIR_WALL_NS] ? 1 : -1;
  return by_kernel(a, b);
}

/* Takes the totals of one kernel from the start of a sorted list, and returns where they end. */
static const struct weir_totals *sum_row(struct row *row, const struct weir_totals *first,
                                         const struct weir_totals *end) {
  *row = (struct row){.sum = {first->name, first->program, "", "", {0}}};
  uint64_t size_ns = 0;
  uint64_t longest_size_ns = 0;
  uint64_t longest_code_ns = 0;
  const struct weir_totals *at = first;
  for (; at < end && by_kernel(at, first) == 0; at++) {
    uint64_t ns = at->counters[WEIR_WALL_NS];
    for (unsigned i = 0; i < WEIR_COUNTER_COUNT; i++)
      row->sum.counters[i] += at->counters[i];
    bool is_new_size = at == first || strcmp(at->local_size, at[-1].local_size) != 0;
    row->size_count += is_new_size && *at->local_size;
    size_ns = is_new_size ? ns : size_ns + ns;
    if (size_ns >= longest_size_ns) {
      longest_size_ns = size_ns;
      row->sum.local_size = at->local_size;
    }
    if (ns >= longest_code_ns) {
      longest_code_ns = ns;
      row->sum.remarks = at->remarks;
    }
  }
  return at;
}

struct text {
  char at[TEXT_BYTES];
};

static struct text as_time(uint64_t ns) {
  static const char *const units[] = {"us", "ms", "s"};
  double value = (double)ns / 1000;
  unsigned unit = 0;
  for (; unit < 2 && value >= 999.5; unit++)
    value /= 1000;
  struct text text;
  snprintf(text.at, sizeof text.at, "%.*f %s", (value < 99.95) + (value < 9.995), value,
           units[unit]);
  return text;
}

static void print_remarks(FILE *out, const char *remarks, bool is_whole) {
  unsigned count = 0;
  for (const char *end = NULL; (end = strchr(remarks, '\n')); remarks = end + 1)
    if (count++ < SHOWN_REMARKS || is_whole)
      fprintf(out, "          %.*s\n", (int)(end - remarks), remarks);
  if (count > SHOWN_REMARKS && !is_whole)
    fprintf(out, "          and %u more, which weir-profile --all shows\n", count - SHOWN_REMARKS);
}

static void print_row(FILE *out, const struct row *row, uint64_t all_ns, bool is_whole) {
  const uint64_t *counters = row->sum.counters;
  uint64_t ns = counters[WEIR_WALL_NS];
  struct text time = {""}, share = {""}, launches = {""}, mean = {""}, threads = {""}, build = {""};
  if (counters[WEIR_STARTED])
    snprintf(launches.at, TEXT_BYTES, "%" PRIu64, counters[WEIR_STARTED]);
  if (ns && counters[WEIR_ENDED]) {
    time = as_time(ns);
    mean = as_time(ns / counters[WEIR_ENDED]);
    snprintf(share.at, TEXT_BYTES, "%.1f%%", 100.0 * (double)ns / (double)all_ns);
    snprintf(threads.at, TEXT_BYTES, "%.1f", (double)counters[WEIR_BUSY_NS] / (double)ns);
  }
  if (counters[WEIR_COMPILED])
    build = as_time(counters[WEIR_BUILD_NS]);
  else if (counters[WEIR_CACHED])
    build = (struct text){"cached"};
  struct text size;
  snprintf(size.at, TEXT_BYTES, row->size_count > 1 ? "%s +%u" : "%s", row->sum.local_size,
           row->size_count - 1);
  fprintf(out, COLUMNS, time.at, share.at, launches.at, mean.at, threads.at, build.at, size.at,
          row->sum.name);
  fprintf(out, row->namesake ? " #%u\n" : "\n", row->namesake);
  if (counters[WEIR_STARTED] > counters[WEIR_ENDED])
    fprintf(out, "          %" PRIu64 " had not ended\n",
            counters[WEIR_STARTED] - counters[WEIR_ENDED]);
  print_remarks(out, row->sum.remarks, is_whole);
}

void weir_print_profile(FILE *out, struct weir_totals *totals, size_t count, bool is_whole) {
  struct row *rows = count ? calloc(count, sizeof *rows) : NULL;
  if (!rows)
    return;
  qsort(totals, count, sizeof *totals, by_kernel_and_size);
  size_t row_count = 0;
  uint64_t all_ns = 0;
  for (const struct weir_totals *at = totals; at < totals + count; row_count++) {
    struct row *row = &rows[row_count];
    at = sum_row(row, at, totals + count);
    all_ns += row->sum.counters[WEIR_WALL_NS];
    if (row_count && strcmp(row[-1].sum.name, row->sum.name) == 0) {
      row[-1].namesake += !row[-1].namesake;
      row->namesake = row[-1].namesake + 1;
    }
  }
  qsort(rows, row_count, sizeof *rows, longest_first);
  fprintf(out, COLUMNS "\n", "time", "share", "launches", "mean", "threads", "build", "local size",
          "kernel or call");
  for (size_t i = 0; i < row_count && (is_whole || i < SHOWN_ROWS); i++)
    print_row(out, &rows[i], all_ns, is_whole);
  if (row_count > SHOWN_ROWS && !is_whole)
    fprintf(out, "and %zu more, which weir-profile --all shows\n", row_count - SHOWN_ROWS);
  free(rows);
}
