/* The benchmark: times each kernel on several platforms in turns, and prints the first's leads. */
#include "runner.h"

#include <err.h>
#include <getopt.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
  MAX_PLATFORMS = 8,
  ROUNDS = 3,
  DEFAULT_MILLISECONDS = 40
};

static const char usage[] =
    "Usage: weir-bench [--list] [--time MS] [--kernels DIR] [NAME=]FILE.icd... [KERNEL|GROUP...]\n"
    "Each platform is named by its ICD file. A lead is the fastest other platform's time over the\n"
    "first's. --time is the length of each of the three rounds (default 40).\n";

static const struct group {
  const char *name;
  const struct workload *workloads;
} groups[] = {
    {"barrier", barrier_workloads},
    {"flat", flat_workloads},
    {"features", feature_workloads},
    {"cliffs", cliff_workloads},
    {0},
};

struct bench {
  struct runner runners[MAX_PLATFORMS];
  unsigned runner_count;
  char **chosen;
  unsigned chosen_count;
  const char *folder;
  double round_seconds;
  bool has_failed;
};

static char *read_kernel(const struct bench *bench, const char *name) {
  char *path = NULL;
  char *source = NULL;
  size_t size = 0;
  FILE *file = asprintf(&path, "%s/%s.cl", bench->folder, name) < 0 ? NULL : fopen(path, "re");
  if (!file || getdelim(&source, &size, '\0', file) < 0)
    err(2, "%s/%s.cl", bench->folder, name);
  fclose(file);
  free(path);
  return source;
}

static void measure(struct bench *bench, const struct workload *workload) {
  struct job job = {.random_state = {1, 2, 3}};
  char *source = read_kernel(bench, workload->name);
  workload->prepare(&job);
  for (unsigned i = 0; i < bench->runner_count; i++)
    start_runner(&bench->runners[i], workload->name, source, &job);
  for (unsigned turn = 0; turn < ROUNDS * bench->runner_count; turn++)
    time_round(&bench->runners[turn % bench->runner_count], bench->round_seconds);
  for (unsigned i = 0; i < bench->runner_count; i++)
    stop_runner(&bench->runners[i]);
  free_job(&job);
  free(source);
}

/* Returns the lead, or NAN if there is none. */
static double print_row(const struct bench *bench, const char *name) {
  const struct runner *first = &bench->runners[0];
  double lead = NAN;
  printf("%-18s", name);
  for (const struct runner *runner = first; runner < first + bench->runner_count; runner++) {
    if (runner->failure)
      printf(" %10s", runner->failure);
    else
      printf(" %10.3f", runner->seconds * 1e3);
    if (runner == first)
      continue;
    double ratio = first->failure || runner->failure ? NAN : runner->seconds / first->seconds;
    printf(isnan(ratio) ? "        " : " %6.2fx", ratio);
    lead = fmin(lead, ratio);
  }
  printf(isnan(lead) ? "\n" : " %8.2f\n", lead);
  return lead;
}

static bool names(const char *word, const struct group *group, const struct workload *workload) {
  return strcmp(word, group->name) == 0 || strcmp(word, workload->name) == 0;
}

static void run_group(struct bench *bench, const struct group *group) {
  double log_sum = 0;
  unsigned leads = 0;
  for (const struct workload *workload = group->workloads; workload->name; workload++) {
    bool is_chosen = bench->chosen_count == 0;
    for (unsigned i = 0; i < bench->chosen_count; i++)
      is_chosen |= names(bench->chosen[i], group, workload);
    if (!is_chosen)
      continue;
    measure(bench, workload);
    bench->has_failed |= bench->runners[0].failure != NULL;
    double lead = print_row(bench, workload->name);
    log_sum += isnan(lead) ? 0 : log(lead);
    leads += !isnan(lead);
  }
  if (leads > 1)
    printf("%s: geometric mean of %u leads %.2f\n\n", group->name, leads, exp(log_sum / leads));
}

/* With no word, lists every kernel. */
static bool find_kernel(const char *word) {
  for (const struct group *group = groups; group->name; group++) {
    for (const struct workload *workload = group->workloads; workload->name; workload++) {
      if (!word)
        printf("%-9s %s\n", group->name, workload->name);
      else if (names(word, group, workload))
        return true;
    }
  }
  return false;
}

static void add_platform(struct bench *bench, char *word) {
  char *equals = strchr(word, '=');
  const char *icd = equals ? equals + 1 : word;
  if (access(icd, R_OK) != 0)
    err(2, "'%s' is no kernel from --list, and as an ICD file", icd);
  if (bench->runner_count == MAX_PLATFORMS)
    errx(2, "more than %d platforms", MAX_PLATFORMS);
  const char *name = equals ? word : basename(word);
  bench->runners[bench->runner_count++] = (struct runner){
      .name = strndup(name, strcspn(name, equals ? "=" : ".")), .icd = realpath(icd, NULL)};
}

static void read_options(struct bench *bench, int count, char **words) {
  static const struct option options[] = {{"list", no_argument, NULL, 'l'},
                                          {"time", required_argument, NULL, 't'},
                                          {"kernels", required_argument, NULL, 'k'},
                                          {"help", no_argument, NULL, 'h'},
                                          {0}};
  for (int letter; (letter = getopt_long(count, words, "", options, NULL)) >= 0;) {
    char *end = NULL;
    if (letter == 'l') {
      exit(find_kernel(NULL));
    } else if (letter == 'k') {
      bench->folder = optarg;
    } else if (letter == 't') {
      bench->round_seconds = (double)strtol(optarg, &end, 10) / 1e3;
      if (*end || bench->round_seconds <= 0)
        errx(2, "--time takes a number of milliseconds, not '%s'", optarg);
    } else {
      fputs(usage, letter == 'h' ? stdout : stderr);
      exit(letter == 'h' ? 0 : 2);
    }
  }
}

int main(int count, char **words) {
  static struct bench bench = {.folder = KERNEL_FOLDER,
                               .round_seconds = DEFAULT_MILLISECONDS / 1e3};
  read_options(&bench, count, words);
  /* The kernels' names move to the front of the operands. */
  char **chosen = words + optind;
  bench.chosen = chosen;
  for (int i = optind; i < count; i++) {
    if (find_kernel(words[i]))
      chosen[bench.chosen_count++] = words[i];
    else
      add_platform(&bench, words[i]);
  }
  if (bench.runner_count == 0)
    errx(2, "name at least one ICD file; see --help");
  printf("%-18s", "milliseconds");
  for (unsigned i = 0; i < bench.runner_count; i++)
    printf(i ? " %10.10s        " : " %10.10s", bench.runners[i].name);
  puts(bench.runner_count > 1 ? "     lead" : "");
  for (const struct group *group = groups; group->name; group++)
    run_group(&bench, group);
  return bench.has_failed;
}
