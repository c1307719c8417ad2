/* weir-profile: runs an OpenCL program on Weir, and shows where its time goes. */
#include "config.h"
#include "read.h"
#include "wrapper/wrapper.h"

#include <err.h>
#include <getopt.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static const char usage[] =
    "Usage: weir-profile [OPTION...] PROGRAM [ARGUMENT...]\n"
    "       weir-profile [--all] --read FILE\n"
    "Runs an OpenCL program on Weir alone. Prints the time of each kernel, with what stayed "
    "scalar\n"
    "or was gathered, and writes a timeline that Perfetto opens.\n"
    "\n"
    "  -o, --output FILE   where the timeline goes (default weir-profile.json)\n"
    "  -r, --read FILE     run nothing, and print the table of an earlier profile\n"
    "  -a, --all           print every row and every remark\n"
    "  -h, --help, --version\n"
    "\n"
    "Examples:\n"
    "  weir-profile ./simulate input.dat\n"
    "  weir-profile -o /dev/null python3 train.py\n"
    "\n"
    "The exit status is the program's own.\n";

struct options {
  const char *output, *input;
  bool all;
};

static struct options parse_options(int count, char **words) {
  static const struct option known[] = {
      {"output", required_argument, NULL, 'o'}, {"read", required_argument, NULL, 'r'},
      {"all", no_argument, NULL, 'a'},          {"help", no_argument, NULL, 'h'},
      {"version", no_argument, NULL, 'V'},      {0}};
  struct options options = {0};
  for (int letter; (letter = getopt_long(count, words, "+o:r:ah", known, NULL)) >= 0;) {
    switch (letter) {
    case 'o':
      options.output = optarg;
      break;
    case 'r':
      options.input = optarg;
      break;
    case 'a':
      options.all = true;
      break;
    case 'h':
    case 'V':
      fputs(letter == 'h' ? usage : "weir-profile " PACKAGE_VERSION "\n", stdout);
      exit(0);
    default:
      errx(WRONG_CALL, "see --help");
    }
  }
  if (options.input && (options.output || optind < count))
    errx(WRONG_CALL, "--read takes no program and no --output");
  if (!options.input && optind == count)
    errx(WRONG_CALL, "name a program to run; see --help");
  return options;
}

/* Returns whether a kernel ran. */
static bool print_table(const char *path, FILE *copy, FILE *out, bool all) {
  struct profile profile = read_profile(path, copy);
  bool has_launch = false;
  for (size_t i = 0; i < profile.count; i++)
    has_launch |= *profile.totals[i].local_size != '\0';
  weir_print_profile(out, profile.totals, profile.count, all);
  free_profile(&profile);
  return has_launch;
}

static int print_earlier(const struct options *options) {
  if (!print_table(options->input, NULL, stdout, options->all))
    warnx("%s: no kernel ran on Weir", options->input);
  if (fflush(stdout) != 0)
    err(WRONG_CALL, "writing the table");
  return 0;
}

/* The output is opened first, so that a bad path shows before a long run. It is emptied last, so
 * that a mistyped command does not cost an earlier profile. */
static int profile_program(const struct options *options, char **command) {
  const char *path = options->output ? options->output : "weir-profile.json";
  FILE *output = open_output(path, "ae");
  const char *log = select_driver();
  set_variable("WEIR_PROFILE_LOG", log);
  int status = run_program(command);
  struct stat recorded;
  struct stat written;
  if (stat(log, &recorded) != 0 || fstat(fileno(output), &written) != 0)
    err(WRONG_CALL, "%s", log);
  bool is_file = S_ISREG(written.st_mode);
  bool replaces = recorded.st_size || !written.st_size;
  if (replaces && is_file && ftruncate(fileno(output), 0) != 0)
    err(WRONG_CALL, "%s", path);
  if (!print_table(log, replaces ? output : NULL, stderr, options->all) && status != NOT_FOUND &&
      status != CANNOT_RUN)
    warnx("no kernel ran on Weir; a program that asks for a GPU needs WEIR_DEVICE=gpu");
  bool has_failed = ferror(output);
  if (fclose(output) != 0 || has_failed)
    err(WRONG_CALL, "%s", path);
  if (recorded.st_size && is_file)
    warnx("the timeline is in %s", path);
  return status;
}

int main(int count, char **words) {
  struct options options = parse_options(count, words);
  return options.input ? print_earlier(&options) : profile_program(&options, words + optind);
}
