/* Splits and checks build options (OpenCL API 3.0, 5.8.6 and 5.8.7).
 *
 * Words are split as users write them. Double quotes group and are dropped. Single quotes do so
 * only round a whole word or the value of -I, so that -DC='a' keeps its character. A backslash
 * escapes a quote, a space or a backslash. Nothing else is special: -D S(x)=#x needs no quotes. */
#include "llvmopencl/frontend/options.h"

#include "llvmopencl/base/checked.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <weir/variant.h>

static const char SPACES[] = " \t\n\r\f\v";

struct option {
  const char *name;
  bool for_clang;
  uint32_t variant_flags;
};

static const struct option OPTIONS[] = {
    {"-cl-std=CL1.0", true, 0},
    {"-cl-std=CL1.1", true, 0},
    {"-cl-std=CL1.2", true, 0},
    {"-cl-std=CL2.0", true, 0},
    {"-cl-std=CL3.0", true, 0},
    /* Clang does not know it. */
    {"-cl-std=CL3.1", false, 0},
    {"-cl-std=CLC++", true, 0},
    {"-cl-std=CLC++1.0", true, 0},
    {"-cl-std=CLC++2021", true, 0},
    {"-cl-fast-relaxed-math", true, 0},
    {"-cl-finite-math-only", true, 0},
    {"-cl-mad-enable", true, 0},
    {"-cl-no-signed-zeros", true, 0},
    {"-cl-single-precision-constant", true, 0},
    {"-cl-uniform-work-group-size", true, 0},
    {"-cl-unsafe-math-optimizations", true, 0},
    {"-cl-opt-disable", false, WEIR_VARIANT_UNOPTIMISED},
    /* These allow what Weir never does, or ask for what it always does. */
    {"-cl-denorms-are-zero", false, 0},
    {"-cl-fp32-correctly-rounded-divide-sqrt", false, 0},
    {"-cl-kernel-arg-info", false, 0},
    {"-cl-no-signed-zeroes", false, 0},
    {"-cl-no-subgroup-ifp", false, 0},
    {"-cl-strict-aliasing", false, 0},
    {"-O0", false, WEIR_VARIANT_UNOPTIMISED},
    {"-O", false, 0},
    {"-O1", false, 0},
    {"-O2", false, 0},
    {"-O3", false, 0},
    {"-O4", false, 0},
    {"-O5", false, 0},
    {"-Os", false, 0},
    {"-g", false, WEIR_VARIANT_DEBUG},
    {"-g0", false, 0},
    {"-g1", false, WEIR_VARIANT_DEBUG},
    {"-g2", false, WEIR_VARIANT_DEBUG},
    {"-g3", false, WEIR_VARIANT_DEBUG},
    {"-ggdb", false, WEIR_VARIANT_DEBUG},
    {"-gline-tables-only", false, WEIR_VARIANT_DEBUG},
    {"-profiling", false, 0},
    {"-xcl", false, 0},
    {"-w", true, 0},
};

/* Options that start so steer another vendor's compiler, and change no result. */
static const char *const FOREIGN_PREFIXES[] = {
    "-cl-intel-", "-cl-nv-",   "-auto-prefetch-level=", "-dump-opt-",
    "-fbin-",     "-fno-bin-", "-save-temps",           "-spir-std=",
};

/* Those whose value may be a word of its own. */
static const char *const VALUE_OPTIONS[] = {"-D", "-U", "-I", "-x", "-s", "-include", "-isystem"};

enum {
  OPTION_COUNT = sizeof OPTIONS / sizeof *OPTIONS
};

static void pass_to_clang(struct weir_options *options, const char *option) {
  WEIR_APPEND(options->clang_arguments, options->clang_argument_count,
              weir_owned_text(&options->owner, "%s", option));
}

static bool starts_option(const char *word, const char *letters) {
  return word[0] == '-' && word[1] != '\0' && strchr(letters, word[1]);
}

static bool starts_with(const char *word, const char *prefix) {
  return strncmp(word, prefix, strlen(prefix)) == 0;
}

static bool is_foreign(const char *option) {
  for (size_t i = 0; i < sizeof FOREIGN_PREFIXES / sizeof *FOREIGN_PREFIXES; i++)
    if (starts_with(option, FOREIGN_PREFIXES[i]))
      return true;
  return false;
}

static void add_known(struct weir_options *options, const struct option *option) {
  if (starts_option(option->name, "O"))
    options->variant_flags &= ~(uint32_t)WEIR_VARIANT_UNOPTIMISED;
  options->variant_flags |= option->variant_flags;
  if (starts_with(option->name, "-cl-std=")) {
    options->is_cxx = starts_with(option->name, "-cl-std=CLC++");
    options->is_c_3_1 = strcmp(option->name, "-cl-std=CL3.1") == 0;
  }
  if (option->for_clang)
    pass_to_clang(options, option->name);
}

bool weir_options_add(struct weir_options *options, const char *option) {
  if (starts_option(option, "DUIW") && option[2] != '\0') {
    options->warnings_are_errors |= strcmp(option, "-Werror") == 0;
    pass_to_clang(options, option);
    return true;
  }
  if (strcmp(option, "-xclc++") == 0 || strcmp(option, "-xclcpp") == 0) {
    options->is_cxx = true;
    options->is_c_3_1 = false;
    return true;
  }
  bool is_any_case = starts_with(option, "-cl-std=");
  for (size_t i = 0; i < OPTION_COUNT; i++) {
    if ((is_any_case ? strcasecmp : strcmp)(option, OPTIONS[i].name) == 0) {
      add_known(options, &OPTIONS[i]);
      return true;
    }
  }
  return is_foreign(option);
}

/* Copies the next word to `word` and returns what follows it, or NULL if a quote stays open. */
static const char *read_word(const char *text, char *word) {
  const char *start = text + strspn(text, SPACES);
  char quote = '\0';
  for (text = start; *text && (quote || !strchr(SPACES, *text)); text++) {
    bool starts_value = text == start || (text == start + 2 && starts_option(start, "I"));
    if (*text == '\\' && text[1] && strchr("\"\\ ", text[1]))
      *word++ = *++text;
    else if (*text == quote)
      quote = '\0';
    else if (!quote && (*text == '"' || (*text == '\'' && starts_value)))
      quote = *text;
    else
      *word++ = *text;
  }
  *word = '\0';
  return quote ? NULL : text;
}

static bool add_link_option(struct weir_options *options, const char *word) {
  bool is_library = strcmp(word, "-create-library") == 0;
  options->create_library |= is_library;
  return is_library || strcmp(word, "-enable-link-options") == 0;
}

static bool takes_value(const char *word) {
  for (size_t i = 0; i < sizeof VALUE_OPTIONS / sizeof *VALUE_OPTIONS; i++)
    if (strcmp(word, VALUE_OPTIONS[i]) == 0)
      return true;
  return false;
}

/* `word` is an option with its value joined on. Intel's -s names the source for a debugger. */
static bool add_with_value(struct weir_options *options, const char *word, const char *value) {
  if (starts_with(word, "-s") || (starts_with(word, "-I") && !*value))
    return true;
  if (!starts_with(word, "-i"))
    return weir_options_add(options, word);
  if (*value)
    pass_to_clang(options, word);
  return *value;
}

static bool refuse(FILE *log, const char *word, const char *fault) {
  fprintf(log, "error: the build option '%s' %s\n", word, fault);
  return false;
}

bool weir_options_parse(struct weir_options *options, const char *text, bool linking, FILE *log) {
  char *word = weir_owned_array(&options->owner, strlen(text), 1);
  while (text[strspn(text, SPACES)]) {
    const char *start = text + strspn(text, SPACES);
    text = read_word(start, word);
    /* Quotes that follow at once, as in -I"", are the value. */
    bool has_value = *start == '-' && text && strchr("\"'", text[-1]);
    char *value = text && takes_value(word) ? word + strlen(word) : NULL;
    if (value && !has_value && !text[strspn(text, SPACES)])
      return refuse(log, word, "needs a value");
    if (value && !has_value)
      text = read_word(text, value);
    if (!text) {
      fprintf(log, "error: a quote in the build option '%s' is never closed\n", word);
      return false;
    }
    bool is_valid = value ? add_with_value(options, word, value)
                          : !*word || weir_options_add(options, word) ||
                                (linking && add_link_option(options, word));
    if (!is_valid)
      return refuse(log, word, value && !*value ? "needs a value" : "is unknown");
  }
  return true;
}

void weir_options_print_choices(FILE *out) {
  for (size_t i = 0; i < OPTION_COUNT && starts_option(OPTIONS[i].name, "c"); i++)
    fprintf(out, "%s%s", i ? ", " : "", OPTIONS[i].name);
}

void weir_options_release(struct weir_options *options) {
  free(options->clang_arguments);
  weir_owner_release(&options->owner);
}
