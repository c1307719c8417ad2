/* Parses the command line, and names the outputs that it leaves open. */
#include "call.h"

#include "config.h"
#include "help.h"
#include "llvmopencl/base/checked.h"
#include "llvmopencl/pipeline.h"

#include <getopt.h>
#include <llvm/Config/llvm-config.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Both by enum weircc_format. */
static const char *const FORMATS[] = {"obj",     "shared", "asm", "llvm",
                                      "bitcode", "binary", "dot", NULL};
static const char *const EXTENSIONS[] = {".o", ".so", ".s", ".ll", ".bc", ".bin", ".dot", NULL};

static const char *const METHODS[] = {[WEIR_METHOD_SIMD] = "simd",
                                      [WEIR_METHOD_REPLICATE] = "replicate",
                                      [WEIR_METHOD_LOOPS] = "loops",
                                      NULL};
static const char *const AXES[] = {"x", "y", "z", NULL};
static const char *const COPY_COUNTS[] = {"1", "2", "4", "8", NULL};
static const char *const LANES[] = {"1", "2", "4", "8", "16", "32", "64", NULL};

enum {
  COMPACT = 256,
  AXIS,
  COPIES,
  DISJOINT,
  VERIFY,
  CPU,
  EMIT,
  EXPLAIN,
  HEADER,
  HELP,
  KERNEL,
  LANE_COUNT,
  LINES,
  LOCAL_SIZE,
  METHOD,
  PASS,
  PREFIX,
  PRINT_AFTER,
  REQUIRE_SIMD,
  STOP_AFTER,
  TARGET,
  SHOW_VERSION,
};

static const char SHORT_OPTIONS[] = ":o:D:U:I:O::W:M:c::gwSh";
static const struct option LONG_OPTIONS[] = {
    {"axis", required_argument, NULL, AXIS},
    {"compact", no_argument, NULL, COMPACT},
    {"copies", required_argument, NULL, COPIES},
    {"cpu", required_argument, NULL, CPU},
    {"disjoint", no_argument, NULL, DISJOINT},
    {"emit", required_argument, NULL, EMIT},
    {"explain", no_argument, NULL, EXPLAIN},
    {"header", required_argument, NULL, HEADER},
    {"help", no_argument, NULL, HELP},
    {"kernel", required_argument, NULL, KERNEL},
    {"lanes", required_argument, NULL, LANE_COUNT},
    {"lines", no_argument, NULL, LINES},
    {"local-size", required_argument, NULL, LOCAL_SIZE},
    {"method", required_argument, NULL, METHOD},
    {"pass", required_argument, NULL, PASS},
    {"prefix", required_argument, NULL, PREFIX},
    {"print-after", required_argument, NULL, PRINT_AFTER},
    {"require-simd", no_argument, NULL, REQUIRE_SIMD},
    {"stop-after", required_argument, NULL, STOP_AFTER},
    {"target", required_argument, NULL, TARGET},
    {"verify", no_argument, NULL, VERIFY},
    {"version", no_argument, NULL, SHOW_VERSION},
    {0},
};

/* What is known only while parsing. */
struct parser {
  struct weircc_call *call;
  int argc;
  char **argv;
  bool has_format;
  bool wants_rules;
};

void weircc_refuse(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fputs("weircc: error: ", stderr);
  vfprintf(stderr, format, arguments);
  fputc('\n', stderr);
  va_end(arguments);
  _exit(WEIRCC_WRONG_CALL);
}

size_t weircc_choose(const char *what, const char *name, const char *const *choices) {
  for (size_t i = 0; choices[i]; i++)
    if (strcmp(choices[i], name) == 0)
      return i;
  fprintf(stderr, "weircc: error: unknown %s '%s'; the choices are", what, name);
  for (size_t i = 0; choices[i]; i++)
    fprintf(stderr, "%s %s", i ? "," : "", choices[i]);
  fputc('\n', stderr);
  _exit(WEIRCC_WRONG_CALL);
}

bool weircc_has_extension(const char *path, const char *extension) {
  const char *dot = strrchr(basename(path), '.');
  return dot && strcmp(dot, extension) == 0;
}

static _Noreturn void refuse_option(const char *option) {
  fprintf(stderr, "weircc: error: unknown option '%s'; the choices are ", option);
  if (strncmp(option, "-cl", 3) == 0) {
    weir_options_print_choices(stderr);
  } else {
    fputs("-o, -c, -S, -D, -U, -I, -O0 to -O3, -g, -w, -W..., -cl-..., -MD, -MF, -MT, -MP", stderr);
    for (const struct option *known = LONG_OPTIONS; known->name; known++)
      fprintf(stderr, ", --%s", known->name);
  }
  fputc('\n', stderr);
  _exit(WEIRCC_WRONG_CALL);
}

static const char *choose_pass(const char *name, bool allows_front_end) {
  const char **passes = NULL;
  size_t count = 0;
  if (allows_front_end)
    WEIR_APPEND(passes, count, WEIRCC_FRONT_END);
  for (unsigned i = 0; weir_pass_name(i); i++)
    WEIR_APPEND(passes, count, weir_pass_name(i));
  WEIR_APPEND(passes, count, NULL);
  weircc_choose("pass", name, passes);
  free(passes);
  return name;
}

static void parse_local_size(const char *text, uint32_t size[3]) {
  const char *next = text;
  uint64_t items = 1;
  size[1] = size[2] = 1;
  for (unsigned d = 0; d < 3; d++) {
    char *end;
    unsigned long value = strtoul(next, &end, 10);
    if (value < 1 || value > WEIR_MAX_GROUP_SIZE / items)
      break;
    size[d] = (uint32_t)value;
    items *= value;
    if (*end == '\0')
      return;
    if (*end != ',')
      break;
    next = end + 1;
  }
  weircc_refuse("bad local size '%s'; give X, X,Y or X,Y,Z, with 1 to %d work-items in all", text,
                WEIR_MAX_GROUP_SIZE);
}

static const char *parse_prefix(const char *text) {
  static const char LETTERS[] = "0123456789_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
  if (text[strspn(text, LETTERS)] != '\0' || (*text >= '0' && *text <= '9'))
    weircc_refuse("the prefix '%s' cannot start a C name", text);
  return text;
}

static void parse_cpus(struct weircc_call *call, const char *text) {
  char *rest = weir_owned_text(&call->owner, "%s", text);
  call->cpu_count = 0;
  while (rest) {
    const char *name = strsep(&rest, ",");
    if (!*name && *text)
      weircc_refuse("the list of CPUs '%s' has an empty name", text);
    WEIR_APPEND(call->cpus, call->cpu_count, name);
  }
}

/* What follows -M. */
static void parse_rule_option(struct parser *parser, const char *text) {
  if (*text == 'F' || *text == 'T') {
    if (!text[1] && optind == parser->argc)
      weircc_refuse("the option '-M%s' needs a value", text);
    const char *value = text[1] ? text + 1 : parser->argv[optind++];
    *(*text == 'F' ? &parser->call->rules : &parser->call->rule_target) = value;
  } else if (strcmp(text, "D") == 0 || strcmp(text, "MD") == 0) {
    parser->wants_rules = true;
  } else if (strcmp(text, "P") == 0) {
    parser->call->has_phony_rules = true;
  } else {
    refuse_option(weir_owned_text(&parser->call->owner, "-M%s", text));
  }
}

static void parse_build_option(struct weircc_call *call, int letter, const char *value) {
  const char *option = weir_owned_text(&call->owner, "-%c%s", letter, value ? value : "");
  /* One object is what weircc makes anyway. */
  if (strcmp(option, "-c") != 0 && !weir_options_add(&call->options, option))
    refuse_option(option);
}

static void parse_long_option(struct parser *parser, int option, const char *value) {
  struct weircc_call *call = parser->call;
  switch (option) {
  case COMPACT:
    call->variant.flags |= WEIR_VARIANT_COMPACT;
    break;
  case DISJOINT:
    call->variant.flags |= WEIR_VARIANT_DISJOINT;
    break;
  case LINES:
    call->variant.flags |= WEIR_VARIANT_LINES;
    break;
  case VERIFY:
    call->variant.flags |= WEIR_VARIANT_VERIFY;
    break;
  case AXIS:
    call->variant.forced_axis = 1 + (uint32_t)weircc_choose("axis", value, AXES);
    break;
  case COPIES:
    call->variant.forced_copies = 1U << weircc_choose("number of copies", value, COPY_COUNTS);
    break;
  case CPU:
    parse_cpus(call, value);
    break;
  case EMIT:
    call->format = weircc_choose("format", value, FORMATS);
    parser->has_format = true;
    break;
  case EXPLAIN:
    call->explain = true;
    break;
  case HEADER:
    call->header = value;
    break;
  case KERNEL:
    WEIR_APPEND(call->kernels, call->kernel_count, value);
    break;
  case LANE_COUNT:
    call->variant.lanes = 1U << weircc_choose("number of lanes", value, LANES);
    break;
  case LOCAL_SIZE:
    parse_local_size(value, call->variant.local_size);
    break;
  case METHOD:
    call->variant.method = (uint32_t)weircc_choose("method", value, METHODS);
    break;
  case PASS:
    call->first_pass = call->last_pass = choose_pass(value, false);
    break;
  case PREFIX:
    call->prefix = parse_prefix(value);
    break;
  case PRINT_AFTER:
    call->print_after = choose_pass(value, true);
    break;
  case REQUIRE_SIMD:
    call->require_simd = true;
    break;
  case STOP_AFTER:
    call->last_pass = choose_pass(value, true);
    break;
  case TARGET:
    call->target = value;
    break;
  case SHOW_VERSION:
    puts("weircc (Weir) " PACKAGE_VERSION ", with LLVM " LLVM_VERSION_STRING);
    exit(EXIT_SUCCESS);
  default:
    weircc_print_help();
    exit(EXIT_SUCCESS);
  }
}

static void parse_option(struct parser *parser, int option) {
  const char *word = parser->argv[optind - 1];
  switch (option) {
  case ':':
    weircc_refuse("the option '%s' needs a value", word);
  case '?':
    /* getopt has not yet moved past a word of which it has read only the start. */
    if (optopt != 0 && optopt < COMPACT && optind < parser->argc &&
        (word[0] != '-' || word[1] != optopt))
      word = parser->argv[optind];
    refuse_option(word);
  case 'o':
    parser->call->output = optarg;
    break;
  case 'S':
    parse_long_option(parser, EMIT, FORMATS[WEIRCC_ASSEMBLY]);
    break;
  case 'M':
    parse_rule_option(parser, optarg);
    break;
  default:
    if (option >= COMPACT || option == 'h')
      parse_long_option(parser, option, optarg);
    else
      parse_build_option(parser->call, option, optarg);
  }
}

static const char *with_extension(struct weircc_call *call, const char *path,
                                  const char *extension) {
  const char *dot = strrchr(basename(path), '.');
  return weir_owned_text(&call->owner, "%.*s%s", (int)(dot ? (size_t)(dot - path) : strlen(path)),
                         path, extension);
}

static void name_outputs(struct parser *parser) {
  struct weircc_call *call = parser->call;
  if (!parser->has_format && call->last_pass)
    call->format = WEIRCC_LLVM;
  for (size_t i = 0; !parser->has_format && call->output && EXTENSIONS[i]; i++)
    if (weircc_has_extension(call->output, EXTENSIONS[i]))
      call->format = i;
  bool is_filter = strcmp(call->inputs[0], "-") == 0 || call->last_pass;
  const char *input = basename(call->inputs[0]);
  if (!call->output)
    call->output = is_filter ? "-" : with_extension(call, input, EXTENSIONS[call->format]);
  bool is_named = strcmp(call->output, "-") != 0;
  if (!call->rule_target)
    call->rule_target = is_named ? call->output : with_extension(call, input, ".o");
  if (!parser->wants_rules)
    call->rules = NULL;
  else if (!call->rules)
    call->rules = with_extension(call, is_named ? call->output : input, ".d");
}

static void check_combination(const struct weircc_call *call) {
  bool is_ir = weircc_has_extension(call->inputs[0], ".ll");
  for (size_t i = 0; i < call->input_count; i++)
    if (weircc_has_extension(call->inputs[i], ".ll") && call->input_count > 1)
      weircc_refuse("'%s' is LLVM IR, and must be the only input", call->inputs[i]);
  if (call->first_pass && !is_ir && strcmp(call->inputs[0], "-") != 0)
    weircc_refuse("--pass needs an .ll file; with OpenCL C, use --stop-after");
  if (call->last_pass && call->format != WEIRCC_LLVM)
    weircc_refuse("--pass and --stop-after can only emit llvm, not %s", FORMATS[call->format]);
  if (call->header && (is_ir || call->last_pass))
    weircc_refuse("--header needs a whole compile of OpenCL C");
  if (call->cpu_count > 1 && (is_ir || call->last_pass || call->format == WEIRCC_DOT))
    weircc_refuse("LLVM IR as input, --pass, --stop-after and a graph are for one CPU, not a list");
  if (is_ir && call->format == WEIRCC_BINARY)
    weircc_refuse("a binary can only be made of OpenCL C");
}

void weircc_parse(struct weircc_call *call, int argc, char **argv) {
  *call = (struct weircc_call){.prefix = "", .variant.flags = WEIR_VARIANT_RESTRICT};
  struct parser parser = {.call = call, .argc = argc, .argv = argv};
  for (int option; (option = getopt_long(argc, argv, SHORT_OPTIONS, LONG_OPTIONS, NULL)) != -1;)
    parse_option(&parser, option);
  call->inputs = argv + optind;
  call->input_count = (size_t)(argc - optind);
  if (call->input_count == 0)
    weircc_refuse("no input files; --help shows how to call weircc");
  if (call->cpu_count == 0)
    WEIR_APPEND(call->cpus, call->cpu_count, NULL);
  name_outputs(&parser);
  check_combination(call);
}
