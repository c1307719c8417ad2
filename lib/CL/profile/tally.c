/* Keeps the totals, and prints their table at exit unless weir-profile is there to do it. */
#include "profile/tally.h"

#include "profile/text.h"
#include "profile/trace.h"
#include "settings.h"

#include <inttypes.h>
#include <search.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum {
  SHORT_TEXT_BYTES = 24,
  COUNTER_BYTES = 16 + WEIR_NUMBER_BYTES,
};

#define BEFORE_COUNTERS "{\"ph\":\"M\",\"name\":\"" WEIR_TOTALS_EVENT "\",\"args\":{"

/* A piece of code, or a call. */
struct subject {
  const void *key;
  char *name, *escaped_name, *remarks;
  char program[SHORT_TEXT_BYTES];
  struct weir_tally *sizes;
};

struct weir_tally {
  const struct subject *subject;
  char local_size[SHORT_TEXT_BYTES];
  _Atomic uint64_t counters[WEIR_COUNTER_COUNT];
  bool is_written;
  char *numbers[WEIR_COUNTER_COUNT]; /* in the file, or NULL */
  struct weir_tally *next_size, *older;
};

static void *subjects; /* a tree */
/* The table is printed without the lock, since a signal's handler may call exit under it. */
static struct weir_tally *_Atomic newest;

static int by_key(const void *first, const void *second) {
  uintptr_t a = (uintptr_t)((const struct subject *)first)->key;
  uintptr_t b = (uintptr_t)((const struct subject *)second)->key;
  return (a > b) - (a < b);
}

static struct subject *find_subject(const void *key) {
  struct subject **found =
      (struct subject **)tfind(&(struct subject){.key = key}, &subjects, by_key);
  return found ? *found : NULL;
}

static struct weir_tally *tally_for(struct subject *subject, const char *local_size) {
  if (!subject)
    return NULL;
  struct weir_tally *tally = subject->sizes;
  while (tally && strcmp(tally->local_size, local_size) != 0)
    tally = tally->next_size;
  if (tally || !(tally = malloc(sizeof *tally)))
    return tally;
  *tally = (struct weir_tally){.subject = subject, .next_size = subject->sizes, .older = newest};
  snprintf(tally->local_size, sizeof tally->local_size, "%s", local_size);
  subject->sizes = tally;
  newest = tally;
  return tally;
}

/* It takes the place of another with that key, whose code has been unloaded. */
static struct subject *add_subject(const void *key, const char *name, const char *explanation) {
  struct subject made = {key, weir_printable(name), NULL, weir_slow_remarks(explanation), "", NULL};
  made.escaped_name = weir_escaped(made.name);
  struct subject *subject = made.escaped_name && made.remarks ? malloc(sizeof *subject) : NULL;
  tdelete(&made, &subjects, by_key);
  if (subject) {
    *subject = made;
    if (tsearch(subject, &subjects, by_key))
      return subject;
  }
  free(subject);
  free(made.name);
  free(made.escaped_name);
  free(made.remarks);
  return NULL;
}

struct weir_tally *weir_tally_of_call(const char *call) {
  struct subject *subject = find_subject(call);
  return tally_for(subject ? subject : add_subject(call, call, ""), "");
}

struct weir_tally *weir_tally_new_code(const void *code, const char *kernel,
                                       struct weir_digest program, const char *explanation) {
  struct subject *subject = add_subject(code, kernel, explanation);
  if (subject)
    snprintf(subject->program, sizeof subject->program, "%016" PRIx64, program.high);
  return tally_for(subject, "");
}

struct weir_tally *weir_tally_of_launch(const void *code, const char *local_size) {
  return tally_for(find_subject(code), local_size);
}

const char *weir_tally_name(const struct weir_tally *tally) {
  return tally->subject->escaped_name;
}

static void write_tally(struct weir_tally *tally) {
  const struct subject *subject = tally->subject;
  char counters[WEIR_COUNTER_COUNT * COUNTER_BYTES];
  size_t ends[WEIR_COUNTER_COUNT];
  size_t length = 0;
  for (unsigned i = 0; i < WEIR_COUNTER_COUNT; i++) {
    length += (size_t)snprintf(counters + length, COUNTER_BYTES, "\"%s\":" WEIR_NUMBER ",",
                               weir_counter_names[i]);
    ends[i] = sizeof BEFORE_COUNTERS - 1 + length - strlen(",");
  }
  char *remarks = weir_escaped(subject->remarks);
  char *event =
      weir_trace_add(BEFORE_COUNTERS "%s\"name\":\"%s\",\"program\":\"%s\","
                                     "\"local_size\":\"%s\",\"remarks\":\"%s\"},\"pid\":%d}",
                     counters, subject->escaped_name, subject->program, tally->local_size,
                     remarks ? remarks : "", weir_trace_process());
  free(remarks);
  for (unsigned i = 0; i < WEIR_COUNTER_COUNT; i++)
    tally->numbers[i] = event ? event + ends[i] - WEIR_NUMBER_BYTES : NULL;
  tally->is_written = true;
}

void weir_tally_add(struct weir_tally *tally, enum weir_counter counter, uint64_t amount) {
  if (!tally->is_written)
    write_tally(tally);
  uint64_t sum = tally->counters[counter] += amount;
  if (tally->numbers[counter])
    weir_trace_set(tally->numbers[counter], sum, 0);
}

void weir_forget_tallies(void) {
  for (struct weir_tally *tally = newest; tally; tally = tally->older) {
    tally->is_written = false;
    for (unsigned i = 0; i < WEIR_COUNTER_COUNT; i++)
      tally->counters[i] = 0;
  }
}

static void print_totals(struct weir_totals *totals, size_t count) {
  char *text = NULL;
  size_t size = 0;
  FILE *out = open_memstream(&text, &size);
  if (!out)
    return;
  weir_print_profile(out, totals, count, false);
  /* At once, since other processes may be printing theirs. */
  if (fclose(out) == 0)
    fputs(text, stderr);
  free(text);
}

__attribute__((destructor)) static void print_table(void) {
  struct weir_tally *const all = newest;
  if (!all || weir_settings()->is_under_profiler)
    return;
  size_t count = 0;
  for (const struct weir_tally *tally = all; tally; tally = tally->older)
    count++;
  struct weir_totals *totals = calloc(count, sizeof *totals);
  if (!totals)
    return;
  count = 0;
  for (struct weir_tally *tally = all; tally; tally = tally->older) {
    const struct subject *subject = tally->subject;
    struct weir_totals *own = &totals[count];
    *own = (struct weir_totals){
        subject->name, subject->program, tally->local_size, subject->remarks, {0}};
    for (unsigned i = 0; i < WEIR_COUNTER_COUNT; i++)
      own->counters[i] = tally->counters[i];
    count += own->counters[WEIR_STARTED] || own->counters[WEIR_BUILD_NS];
  }
  print_totals(totals, count);
  free(totals);
}
