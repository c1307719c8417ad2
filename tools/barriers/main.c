/* weir-barriers: tests barrier semantics on any OpenCL platform. */
#include "catalogue.h"
#include "options.h"
#include "random/random.h"
#include "report.h"

#include <err.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

/* A failing random kernel, while it is being shrunk. */
struct failure {
  struct worker *worker;
  struct program *program;
  enum verdict verdict;
  time_t deadline;
  char *details; /* of the smallest kernel that has failed, if it has shrunk at all */
};

static enum trial try_program(void *context) {
  struct failure *failure = context;
  if (time(NULL) >= failure->deadline)
    return OUT_OF_TIME;
  char *text = case_text(failure->program, "");
  if (!text)
    return NO_LONGER_FAILS;
  struct outcome outcome = run_in_worker(failure->worker, text);
  free(text);
  if (outcome.verdict != failure->verdict) {
    free(outcome.details);
    return NO_LONGER_FAILS;
  }
  free(failure->details);
  failure->details = outcome.details;
  return STILL_FAILS;
}

/* Never replaces a file: a name that is taken gets a number. */
static void save_case(const struct report *report, const char *folder, const char *name,
                      const char *text) {
  char *path = NULL;
  FILE *file = NULL;
  mkdir(folder, 0777);
  for (unsigned copy = 0; !file && (copy == 0 || errno == EEXIST); copy++) {
    free(path);
    if (asprintf(&path, copy ? "%s/%s.%u.cl" : "%s/%s.cl", folder, name, copy) < 0)
      err(2, "%s", folder);
    file = fopen(path, "wxe");
  }
  bool is_written = file && fputs(text, file) >= 0;
  if (file && fclose(file) == 0 && is_written) {
    report_lines(report, "saved as ", path);
  } else {
    warn("%s", path);
    report_lines(report, "", text);
  }
  free(path);
}

static void shrink_and_save(struct options *options, const struct report *report, const char *name,
                            struct failure *failure) {
  report_progress(report, "shrinking", name);
  failure->deadline = time(NULL) + options->shrink_seconds;
  options->worker.keeps_going = true;
  shrink_program(failure->program, try_program, failure);
  options->worker.keeps_going = false;
  stop_worker(&options->worker);
  if (failure->details) {
    report_lines(report, "", "after shrinking:");
    report_lines(report, "", failure->details);
  }
  free(failure->details);
  char *text = case_text(failure->program, options->worker.options);
  save_case(report, options->save, name, text);
  free(text);
}

static void run_random(struct options *options, struct report *report, uint64_t seed) {
  char name[32];
  snprintf(name, sizeof name, "random-%" PRIu64, seed);
  report_progress(report, "running", name);
  struct program program;
  generate_program(&program, seed, options->features);
  char *text = case_text(&program, "");
  struct outcome outcome = run_in_worker(&options->worker, text);
  report_outcome(report, name, &outcome);
  if (outcome.verdict > SKIPPED)
    shrink_and_save(options, report, name,
                    &(struct failure){&options->worker, &program, outcome.verdict, 0, NULL});
  free(outcome.details);
  free(text);
  free_program(&program);
}

static void run_named(struct options *options, struct report *report,
                      const struct named_case *named) {
  if (named->is_weirs_promise && options->specification_only) {
    report_outcome(report, named->name, &(struct outcome){SKIPPED, "rests on Weir's promise"});
    return;
  }
  report_progress(report, "running", named->name);
  struct outcome outcome = run_in_worker(&options->worker, named->text);
  report_outcome(report, named->name, &outcome);
  if (outcome.verdict > SKIPPED)
    report_lines(report, named->is_weirs_promise ? "Weir's promise: " : "rule: ", named->rule);
  free(outcome.details);
}

static int run_all(struct options *options, const struct catalogue *catalogue) {
  struct report report = {.is_tap = options->tap, .planned = catalogue->count + options->random};
  struct outcome start = start_worker(&options->worker);
  if (start.verdict != PASSED)
    errx(2, "%s", start.details);
  report_start(&report, start.details);
  free(start.details);
  for (size_t i = 0; i < catalogue->count; i++)
    run_named(options, &report, &catalogue->cases[i]);
  for (uint64_t i = 0; i < options->random; i++)
    run_random(options, &report, options->seed + i);
  stop_worker(&options->worker);
  report_end(&report);
  return report.failed > 0;
}

static void show_random(const struct options *options) {
  for (uint64_t i = 0; i < options->random; i++) {
    struct program program;
    generate_program(&program, options->seed + i, options->features);
    char *text = case_text(&program, options->worker.options);
    fputs(text, stdout);
    free(text);
    free_program(&program);
  }
}

static void list_cases(const struct options *options, const struct catalogue *catalogue) {
  for (size_t i = 0; i < catalogue->count; i++) {
    const struct named_case *named = &catalogue->cases[i];
    if (!named->is_weirs_promise || !options->specification_only)
      printf("%-32s %s%s\n", named->name, named->is_weirs_promise ? "[Weir's promise] " : "",
             named->rule);
  }
}

int main(int count, char **words) {
  struct options options = parse_options(count, words);
  struct catalogue catalogue = {0};
  char *installed = options.cases ? NULL : installed_cases();
  const char *folder = options.cases ? options.cases : installed;
  for (int i = 0; i < options.operand_count; i++)
    add_cases(&catalogue, options.operands[i], folder);
  if (options.operand_count == 0 && options.random == 0)
    add_cases(&catalogue, folder, folder);
  int status = 0;
  if (options.show)
    show_random(&options);
  else if (options.list)
    list_cases(&options, &catalogue);
  else
    status = run_all(&options, &catalogue);
  free_catalogue(&catalogue);
  free(installed);
  if (fflush(stdout) != 0)
    err(2, "writing the results");
  return status;
}
