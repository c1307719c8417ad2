/* weir-check: runs an OpenCL program on Weir with the checks on, and sums up what they find. */
#include "config.h"
#include "tally.h"

#include <err.h>
#include <errno.h>
#include <getopt.h>
#include <libgen.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

/* As in the shell. */
enum {
  WRONG_CALL = 2,
  CANNOT_RUN = 126,
  NOT_FOUND = 127,
  SIGNALLED = 128
};

static const char usage[] =
    "Usage: weir-check [OPTION...] PROGRAM [ARGUMENT...]\n"
    "Runs an OpenCL program on Weir alone, and reports races, barriers that not all reach,\n"
    "accesses out of bounds and reads of unwritten local memory.\n"
    "\n"
    "  -c, --checks LIST  some of race,barrier,bounds,uninit (default all)\n"
    "      --same-value   also report unordered writes of one same value\n"
    "      --sarif FILE   write the findings as SARIF\n"
    "      --exit-code N  the status after a finding (default 1)\n"
    "  -q, --quiet        say nothing if there is no finding\n"
    "  -h, --help, --version\n"
    "\n"
    "Examples:\n"
    "  weir-check ./simulate input.dat\n"
    "  weir-check --checks race,barrier --sarif findings.sarif python3 -m pytest\n"
    "\n"
    "With no finding, the exit status is the program's own.\n";

struct options {
  const char *checks, *sarif;
  bool same_value, quiet;
  int exit_code;
};

/* A folder of vendors for the ICD loader that names Weir alone, with the log in it. */
static struct {
  char *folder, *icd, *log;
} files;

static volatile sig_atomic_t child;

static int read_exit_code(const char *text) {
  char *end = NULL;
  long code = strtol(text, &end, 10);
  if (end == text || *end || code < 0 || code > 255)
    errx(WRONG_CALL, "--exit-code takes a number from 0 to 255, not '%s'", text);
  return (int)code;
}

static struct options parse_options(int count, char **words) {
  static const struct option known[] = {
      {"checks", required_argument, NULL, 'c'}, {"same-value", no_argument, NULL, 'S'},
      {"sarif", required_argument, NULL, 'F'},  {"exit-code", required_argument, NULL, 'E'},
      {"quiet", no_argument, NULL, 'q'},        {"help", no_argument, NULL, 'h'},
      {"version", no_argument, NULL, 'V'},      {0}};
  struct options options = {.checks = "all", .exit_code = 1};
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

static char *joined(const char *first, const char *second) {
  char *text = NULL;
  if (asprintf(&text, "%s%s", first, second) < 0)
    err(WRONG_CALL, "starting");
  return text;
}

/* It lies where this program does: in a build tree, or in an installation that may have moved. */
static char *find_driver(void) {
  static const char *const places[] = {"/.libs/libweir.so", "/" DRIVER_FROM_BINDIR "/libweir.so"};
  char *self = realpath("/proc/self/exe", NULL);
  const char *folder = self ? dirname(self) : ".";
  char *driver = NULL;
  for (size_t i = 0; !driver && i < sizeof places / sizeof *places; i++) {
    char *path = joined(folder, places[i]);
    driver = realpath(path, NULL);
    free(path);
  }
  if (!driver)
    errx(WRONG_CALL, "the driver is not at %s%s", folder, places[1]);
  free(self);
  return driver;
}

static void remove_files(void) {
  unlink(files.icd);
  unlink(files.log);
  rmdir(files.folder);
}

static void write_file(const char *path, const char *line) {
  FILE *file = fopen(path, "we");
  if (!file || (line && fprintf(file, "%s\n", line) < 0) || fclose(file) != 0)
    err(WRONG_CALL, "%s", path);
}

static void prepare_environment(const struct options *options) {
  char *driver = find_driver();
  const char *temporary = getenv("TMPDIR");
  files.folder =
      joined(temporary && *temporary == '/' ? temporary : P_tmpdir, "/weir-check-XXXXXX");
  if (!mkdtemp(files.folder))
    err(WRONG_CALL, "%s", files.folder);
  files.icd = joined(files.folder, "/weir.icd");
  files.log = joined(files.folder, "/findings");
  atexit(remove_files);
  write_file(files.icd, driver);
  write_file(files.log, NULL);
  char *checks = joined(options->checks, options->same_value ? ",same-value" : "");
  if (setenv("WEIR_CHECK", checks, 1) || setenv("WEIR_CHECK_LOG", files.log, 1) ||
      setenv("OCL_ICD_VENDORS", files.folder, 1) || unsetenv("OCL_ICD_FILENAMES"))
    err(WRONG_CALL, "starting");
  free(checks);
  free(driver);
}

/* The terminal signals the program itself. Anyone else means it too, and the summary follows. */
static void pass_on(int number, siginfo_t *origin, void *context) {
  (void)context;
  if (child > 0 && origin->si_code != SI_KERNEL)
    kill(child, number);
}

static int run_program(char **command) {
  static const int passed[] = {SIGINT, SIGQUIT, SIGTERM, SIGHUP};
  signal(SIGCHLD, SIG_DFL);
  child = fork();
  if (child < 0)
    err(CANNOT_RUN, "%s", command[0]);
  if (child == 0) {
    execvp(command[0], command);
    int status = errno == ENOENT ? NOT_FOUND : CANNOT_RUN;
    warn("%s", command[0]);
    _exit(status);
  }
  const struct sigaction action = {.sa_sigaction = pass_on, .sa_flags = SA_SIGINFO | SA_RESTART};
  for (size_t i = 0; i < sizeof passed / sizeof *passed; i++)
    sigaction(passed[i], &action, NULL);
  int status = 0;
  if (waitpid(child, &status, 0) < 0)
    err(CANNOT_RUN, "%s", command[0]);
  child = 0;
  if (WIFEXITED(status))
    return WEXITSTATUS(status);
  warnx("%s: %s", command[0], strsignal(WTERMSIG(status)));
  return SIGNALLED + WTERMSIG(status);
}

int main(int count, char **words) {
  struct options options = parse_options(count, words);
  /* A path that cannot be written should not come to light after a long run. */
  FILE *sarif = options.sarif ? fopen(options.sarif, "we") : NULL;
  if (options.sarif && !sarif)
    err(WRONG_CALL, "%s", options.sarif);
  prepare_environment(&options);
  int status = run_program(words + optind);
  struct tally tally = read_tally(files.log);
  if (tally.count || !options.quiet)
    print_summary(&tally);
  if (tally.count && options.exit_code)
    status = options.exit_code;
  bool is_written = !sarif || write_sarif(&tally, sarif);
  if ((sarif && fclose(sarif) != 0) || !is_written) {
    warn("%s", options.sarif);
    status = WRONG_CALL;
  }
  free_tally(&tally);
  return status;
}
