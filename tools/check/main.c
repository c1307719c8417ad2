/* weir-check: runs an OpenCL program on Weir with the checks on, and sums up what they find. */
#include "config.h"
#include "format/suppressions.h"
#include "tally.h"
#include "wrapper/wrapper.h"

#include <err.h>
#include <getopt.h>
#include <stdlib.h>
#include <unistd.h>
#include <weir/check.h>

static const char usage[] =
    "Usage: weir-check [OPTION...] PROGRAM [ARGUMENT...]\n"
    "Runs an OpenCL program on Weir alone, and reports the faults in its kernels and between its\n"
    "commands.\n"
    "\n"
    "  -c, --checks LIST        some of race,barrier,bounds,uninit,access,arithmetic, which are\n"
    "                           all (the default), and of api,leak\n"
    "      --same-value         also report unordered writes of one same value\n"
    "      --suppress FILE      pass over the findings that match a rule of the file\n"
    "      --write-rules FILE   append a rule for each finding, as --suppress reads them\n"
    "      --sarif FILE         write the findings as SARIF\n"
    "      --exit-code N        the status after a finding (default 1)\n"
    "  -q, --quiet              say nothing if there is no finding\n"
    "  -h, --help, --version\n"
    "\n"
    "Examples:\n"
    "  weir-check ./simulate input.dat\n"
    "  weir-check --checks race,barrier --sarif findings.sarif python3 -m pytest\n"
    "\n"
    "With no finding, the exit status is the program's own.\n";

struct options {
  const char *checks, *sarif, *suppress, *new_rules;
  bool same_value, quiet;
  int exit_code;
};

static int read_exit_code(const char *text) {
  char *end = NULL;
  long code = strtol(text, &end, 10);
  if (end == text || *end || code < 0 || code > 255)
    errx(WRONG_CALL, "--exit-code takes a number from 0 to 255, not '%s'", text);
  return (int)code;
}

static struct options parse_options(int count, char **words) {
  static const struct option known[] = {
      {"checks", required_argument, NULL, 'c'},   {"same-value", no_argument, NULL, 'S'},
      {"sarif", required_argument, NULL, 'F'},    {"exit-code", required_argument, NULL, 'E'},
      {"quiet", no_argument, NULL, 'q'},          {"help", no_argument, NULL, 'h'},
      {"suppress", required_argument, NULL, 'U'}, {"write-rules", required_argument, NULL, 'W'},
      {"version", no_argument, NULL, 'V'},        {0}};
  struct options options = {
      .checks = "all", .suppress = getenv("WEIR_CHECK_SUPPRESS"), .exit_code = 1};
  for (int letter; (letter = getopt_long(count, words, "+c:qh", known, NULL)) >= 0;) {
    switch (letter) {
    case 'c':
      options.checks = optarg;
      break;
    case 'S':
      options.same_value = true;
      break;
    case 'F':
      options.sarif = optarg;
      break;
    case 'U':
      options.suppress = optarg;
      break;
    case 'W':
      options.new_rules = optarg;
      break;
    case 'E':
      options.exit_code = read_exit_code(optarg);
      break;
    case 'q':
      options.quiet = true;
      break;
    case 'h':
    case 'V':
      fputs(letter == 'h' ? usage : "weir-check " PACKAGE_VERSION "\n", stdout);
      exit(0);
    default:
      errx(WRONG_CALL, "see --help");
    }
  }
  if (!weir_parse_checks(options.checks))
    errx(WRONG_CALL, "--checks takes a list of " WEIR_CHECK_NAMES ", not '%s'", options.checks);
  if (optind == count)
    errx(WRONG_CALL, "name a program to run; see --help");
  return options;
}

/* A fault in the file should not come to light after a long run. */
static void pass_suppressions(const char *path) {
  struct weir_suppression *rules = NULL;
  char *error = NULL;
  if (!weir_read_suppressions(path, &rules, &error))
    errx(WRONG_CALL, "%s", error ? error : path);
  weir_free_suppressions(rules);
  char *whole = realpath(path, NULL);
  if (!whole)
    errx(WRONG_CALL, "%s: each process reads the suppressions, so they must be a file", path);
  set_variable("WEIR_CHECK_SUPPRESS", whole);
  free(whole);
}

static const char *prepare_environment(const struct options *options) {
  const char *log = select_driver();
  if (truncate(log, sizeof(struct weir_log_counters)) != 0)
    err(WRONG_CALL, "%s", log);
  char *checks = joined(options->checks, options->same_value ? ",same-value" : "");
  set_variable("WEIR_CHECK", checks);
  set_variable("WEIR_CHECK_LOG", log);
  free(checks);
  return log;
}

static bool finish_output(const char *path, FILE *file, const struct tally *tally,
                          bool (*write_to)(const struct tally *tally, FILE *out)) {
  if (!file)
    return true;
  bool is_written = write_to(tally, file);
  if (fclose(file) == 0 && is_written)
    return true;
  warn("%s", path);
  return false;
}

int main(int count, char **words) {
  struct options options = parse_options(count, words);
  FILE *rules = open_output(options.new_rules, "a+e");
  if (options.suppress && *options.suppress)
    pass_suppressions(options.suppress);
  FILE *sarif = open_output(options.sarif, "we");
  const char *log = prepare_environment(&options);
  int status = run_program(words + optind);
  struct tally tally = read_tally(log);
  if (tally.reported || !options.quiet)
    print_summary(&tally, weir_parse_checks(options.checks));
  if (tally.reported && options.exit_code)
    status = options.exit_code;
  if (!finish_output(options.sarif, sarif, &tally, write_sarif))
    status = WRONG_CALL;
  if (!finish_output(options.new_rules, rules, &tally, append_suppressions))
    status = WRONG_CALL;
  free_tally(&tally);
  return status;
}
