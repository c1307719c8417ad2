/* Reads the command line. */
#include "options.h"

#include "config.h"

#include <ctype.h>
#include <err.h>
#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum {
  DEFAULT_TIMEOUT = 60,
  DEFAULT_SHRINK_SECONDS = 120,
  MAX_SECONDS = 1000000
};

static const char usage[] =
    "Usage: weir-barriers [OPTION...] [CASE...]\n"
    "Tests barrier semantics on any OpenCL platform. A CASE is a name from --list, a file\n"
    "or a folder. With no CASE and no --random, every named case runs.\n"
    "\n"
    "  -p, --platform P       an index or a part of the name (default 0)\n"
    "  -d, --device D         the same, within the platform (default 0)\n"
    "  -l, --list             list the cases and their rules\n"
    "      --cases DIR        take the named cases from DIR\n"
    "      --specification    skip cases that rest on Weir's promises\n"
    "  -o, --options TEXT     add build options, such as -cl-opt-disable\n"
    "      --spirv COMPILER   compile each case to SPIR-V first, as with 'clang-22 -O2'\n"
    "  -t, --timeout SECONDS  for each case (default 60)\n"
    "      --tap              print TAP\n"
    "  -r, --random N         run N generated kernels\n"
    "  -s, --seed S           the first one's seed (default 0)\n"
    "      --early-returns    let their work-items return before a barrier\n"
    "      --extensions       let them use sub-groups, collectives and short last groups\n"
    "      --calls            give each of them helper functions, not only some\n"
    "      --show             print them as cases, and run nothing\n"
    "      --shrink SECONDS   the time for shrinking a failing one (default 120)\n"
    "      --save DIR         where it is saved (default .)\n"
    "  -h, --help, --version\n"
    "\n"
    "Examples:\n"
    "  weir-barriers --platform portable\n"
    "  weir-barriers --platform weir --random 500 --seed 1000 --early-returns\n"
    "\n"
    "Exit status: 0 if nothing failed, 1 if a case did, 2 for a wrong call.\n";

static const struct option long_options[] = {
    {"platform", required_argument, NULL, 'p'}, {"device", required_argument, NULL, 'd'},
    {"list", no_argument, NULL, 'l'},           {"cases", required_argument, NULL, 'C'},
    {"specification", no_argument, NULL, 'S'},  {"options", required_argument, NULL, 'o'},
    {"timeout", required_argument, NULL, 't'},  {"tap", no_argument, NULL, 'T'},
    {"random", required_argument, NULL, 'r'},   {"seed", required_argument, NULL, 's'},
    {"early-returns", no_argument, NULL, 'E'},  {"extensions", no_argument, NULL, 'X'},
    {"show", no_argument, NULL, 'W'},           {"shrink", required_argument, NULL, 'K'},
    {"save", required_argument, NULL, 'A'},     {"help", no_argument, NULL, 'h'},
    {"version", no_argument, NULL, 'V'},        {"calls", no_argument, NULL, 'F'},
    {"spirv", required_argument, NULL, 'I'},    {0},
};

static uint64_t number(const char *option, uint64_t least, uint64_t most) {
  char *end = NULL;
  errno = 0;
  uint64_t value = strtoull(optarg, &end, 10);
  if (!isdigit((unsigned char)*optarg) || *end || errno || value < least || value > most)
    errx(2, "--%s takes a number from %" PRIu64 " to %" PRIu64 ", not '%s'", option, least, most,
         optarg);
  return value;
}

static void apply(struct options *options, int letter) {
  switch (letter) {
  case 'p':
    options->worker.choice.platform = optarg;
    break;
  case 'd':
    options->worker.choice.device = optarg;
    break;
  case 'l':
    options->list = true;
    break;
  case 'C':
    options->cases = optarg;
    break;
  case 'S':
    options->specification_only = true;
    break;
  case 'o':
    options->worker.options = optarg;
    break;
  case 'I':
    options->worker.spirv_compiler = optarg;
    break;
  case 't':
    options->worker.timeout = (unsigned)number("timeout", 1, MAX_SECONDS);
    break;
  case 'T':
    options->tap = true;
    break;
  case 'r':
    options->random = number("random", 1, UINT32_MAX);
    options->worker.choice.needs_64_bits = true;
    break;
  case 's':
    options->seed = number("seed", 0, UINT64_MAX);
    break;
  case 'E':
    options->features.early_returns = true;
    break;
  case 'X':
    options->features.extensions = true;
    break;
  case 'F':
    options->features.calls = true;
    break;
  case 'W':
    options->show = true;
    break;
  case 'K':
    options->shrink_seconds = (unsigned)number("shrink", 0, MAX_SECONDS);
    break;
  case 'A':
    options->save = optarg;
    break;
  case 'h':
  case 'V':
    fputs(letter == 'h' ? usage : "weir-barriers " PACKAGE_VERSION "\n", stdout);
    exit(0);
  default:
    errx(2, "see --help");
  }
}

struct options parse_options(int count, char **words) {
  struct options options = {
      .worker = {.choice = {"0", "0", false}, .options = "", .timeout = DEFAULT_TIMEOUT},
      .save = ".",
      .shrink_seconds = DEFAULT_SHRINK_SECONDS,
  };
  for (int letter; (letter = getopt_long(count, words, "p:d:lo:t:r:s:h", long_options, NULL)) >= 0;)
    apply(&options, letter);
  if (options.features.early_returns && options.specification_only)
    errx(2, "--early-returns goes beyond --specification");
  if (options.show && !options.random)
    options.random = 1;
  options.operands = words + optind;
  options.operand_count = count - optind;
  return options;
}
