/* The benchmark: times each kernel on several platforms in turns, and prints the first's leads. */
#include "plans.h"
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
  DEFAULT_MILLISECONDS = 40
};

static const char usage[] =
    "Usage: weir-bench [--list] [--time MS] [--kernels DIR] [NAME=]FILE.icd... [KERNEL|GROUP...]\n"
    "       weir-bench --plans [--lanes N] [--time MS] [--kernels DIR] WEIR.icd [KERNEL|GROUP...]\n"
    "Each platform is named by its ICD file. A lead is the fastest other platform's time over the\n"
    "first's. --time is the length of each of the three rounds (default 40). --plans forces\n"
    "each of the planner's candidates, and prints the chosen plan's time over the best. They have\n"
    "1 lane, and half, one and two times --lanes (default: the floats in this CPU's vectors).\n";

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

struct mean {
  double log_sum;
  unsigned count;
};

struct bench {
  struct runner runners[MAX_PLATFORMS];
  unsigned runner_count;
  char **chosen;
  unsigned chosen_count;
  const char *folder;
  double round_seconds;
  unsigned native_lanes;
  bool compares_plans, has_failed;
  struct mean overall;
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

static void print_heading(const struct bench *bench) {
  printf("%-18s", "milliseconds");
  for (unsigned i = 0; i < bench->runner_count; i++)
    printf(i ? " %10.10s        " : " %10.10s", bench->runners[i].name);
  puts(bench->runner_count > 1 ? "     lead" : "");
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

/* Returns the lead, or with --plans the chosen plan's time over the best; NAN if there is none. */
static double measure(struct bench *bench, const struct workload *workload) {
  char *source = read_kernel(bench, workload->name);
  struct job job = {.name = workload->name, .source = source, .random_state = {1, 2, 3}};
  double ratio = NAN;
  workload->prepare(&job);
  if (bench->compares_plans) {
    ratio = compare_plans(&bench->runners[0], &job, bench->native_lanes, bench->round_seconds);
    bench->has_failed |= isnan(ratio);
  } else {
    time_in_turns(bench->runners, bench->runner_count, &job, ROUNDS, bench->round_seconds);
    bench->has_failed |= bench->runners[0].failure != NULL;
    ratio = print_row(bench, workload->name);
  }
  free_job(&job);
  free(source);
  return ratio;
}

static void add_to_mean(struct mean *mean, double ratio) {
  mean->log_sum += isnan(ratio) ? 0 : log(ratio);
  mean->count += !isnan(ratio);
}

static void print_mean(const struct bench *bench, const char *title, struct mean mean) {
  if (mean.count > 1)
    printf("%s: geometric mean of %u %s %.2f\n\n", title, mean.count,
           bench->compares_plans ? "ratios" : "leads", exp(mean.log_sum / mean.count));
}

static bool names(const char *word, const struct group *group, const struct workload *workload) {
  return strcmp(word, group->name) == 0 || strcmp(word, workload->name) == 0;
}

static void run_group(struct bench *bench, const struct group *group) {
  struct mean mean = {0};
  for (const struct workload *workload = group->workloads; workload->name; workload++) {
    bool is_chosen = bench->chosen_count == 0;
    for (unsigned i = 0; i < bench->chosen_count; i++)
      is_chosen |= names(bench->chosen[i], group, workload);
    if (!is_chosen)
      continue;
    double ratio = measure(bench, workload);
    add_to_mean(&mean, ratio);
    add_to_mean(&bench->overall, ratio);
  }
  print_mean(bench, group->name, mean);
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
                                          {"plans", no_argument, NULL, 'p'},
                                          {"lanes", required_argument, NULL, 'n'},
                                          {"time", required_argument, NULL, 't'},
                                          {"kernels", required_argument, NULL, 'k'},
                                          {"help", no_argument, NULL, 'h'},
                                          {0}};
  for (int letter; (letter = getopt_long(count, words, "", options, NULL)) >= 0;) {
    char *end = NULL;
    if (letter == 'l') {
      exit(find_kernel(NULL));
    } else if (letter == 'p') {
      bench->compares_plans = true;
    } else if (letter == 'n') {
      long lanes = strtol(optarg, &end, 10);
      if (*end || (lanes != 4 && lanes != 8 && lanes != 16))
        errx(2, "--lanes takes 4, 8 or 16, not '%s'", optarg);
      bench->native_lanes = (unsigned)lanes;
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
  bench.native_lanes = host_lanes();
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
  if (bench.compares_plans && bench.runner_count > 1)
    errx(2, "--plans takes Weir's ICD file alone");
  if (bench.compares_plans)
    print_plan_heading();
  else
    print_heading(&bench);
  for (const struct group *group = groups; group->name; group++)
    run_group(&bench, group);
  print_mean(&bench, "all", bench.overall);
  return bench.has_failed;
}
