/* Reads the header of a case: the `// key: value` lines that its file opens with. */
#include "case.h"

#include <ctype.h>
#include <err.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum {
  MAX_ELEMENTS = 1 << 28
};

static const char byte_order_mark[] = "\xef\xbb\xbf";
static const char no_break_space[] = "\xc2\xa0";
static const char blanks[] = " \t\r";

__attribute__((format(printf, 2, 3))) static bool refuse(struct test_case *test, const char *format,
                                                         ...) {
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(test->error, sizeof test->error, format, arguments);
  va_end(arguments);
  return false;
}

static bool keep_text(struct test_case *test, char **field, const char *value) {
  if (*field)
    return refuse(test, "this key is given twice");
  *field = strdup(value);
  return *field || refuse(test, "not enough memory");
}

static struct launch *last_launch(struct test_case *test) {
  return &test->launches[test->launch_count - 1];
}

static bool read_sizes(struct test_case *test, size_t sizes[3], char *value, size_t least) {
  struct launch *launch = last_launch(test);
  unsigned count = 0;
  for (; *value && count < 3 && isdigit((unsigned char)*value); count++) {
    sizes[count] = strtoull(value, &value, 10);
    if (sizes[count] < least)
      return refuse(test, "a size must not be 0");
    value += strspn(value, " \t,");
  }
  if (*value || count == 0)
    return refuse(test, "expected one to three sizes");
  if (launch->dimensions && launch->dimensions != count)
    return refuse(test, "expected %u sizes, as on an earlier line", launch->dimensions);
  launch->dimensions = count;
  return true;
}

static bool read_list(struct test_case *test, const struct argument *argument, char *text,
                      struct values *values) {
  const char *culprit = NULL;
  const char *error = parse_values(text, argument->type, argument->count, values, &culprit);
  return !error || refuse(test, "at '%.40s': %s", culprit, error);
}

static bool read_alias(struct test_case *test, struct argument *alias, char *value) {
  const struct argument *first = last_launch(test)->arguments;
  char *end = NULL;
  unsigned long index = strtoul(value, &end, 10);
  if (end == value || *end || index >= (size_t)(alias - first) ||
      first[index].kind != ARGUMENT_BUFFER)
    return refuse(test, "expected the number of an earlier 'buffer' argument, counted from 0");
  *alias = (struct argument){.kind = ARGUMENT_ALIAS, .original = (unsigned)index};
  return true;
}

/* TYPE[COUNT] VALUES, or TYPE VALUES for a scalar or a vector's components. */
static bool read_argument(struct test_case *test, enum argument_kind kind, char *value) {
  struct launch *launch = last_launch(test);
  if (launch->argument_count == MAX_ARGUMENTS)
    return refuse(test, "more than %d arguments", MAX_ARGUMENTS);
  struct argument *argument = &launch->arguments[launch->argument_count++];
  if (kind == ARGUMENT_ALIAS)
    return read_alias(test, argument, value);
  char name[16];
  size_t length = strcspn(value, "[ \t");
  snprintf(name, sizeof name, "%.*s", (int)length, value);
  *argument = (struct argument){.kind = kind, .type = find_element_type(name), .count = 1};
  if (!argument->type)
    return refuse(test, "'%s' is not one of OpenCL C's scalar types", name);
  value += length;
  if (*value == '[') {
    argument->count = strtoull(value + 1, &value, 10);
    if (*value++ != ']' || argument->count == 0 || argument->count > MAX_ELEMENTS)
      return refuse(test, "expected a count from 1 to %d in the brackets", MAX_ELEMENTS);
  }
  if (kind == ARGUMENT_SCRATCH)
    return !*value || refuse(test, "local memory cannot be given values");
  return read_list(test, argument, value, &argument->initial);
}

static bool read_expected(struct test_case *test, char *value) {
  struct launch *launch = last_launch(test);
  struct argument *last =
      launch->argument_count ? &launch->arguments[launch->argument_count - 1] : NULL;
  if (!last || last->kind != ARGUMENT_BUFFER || last->expected.bytes)
    return refuse(test, "'expect' must follow a 'buffer'");
  return *value ? read_list(test, last, value, &last->expected)
                : refuse(test, "'expect' needs values");
}

static bool read_basis(struct test_case *test, const char *value) {
  test->is_weirs_promise = strcmp(value, "weir") == 0;
  return test->is_weirs_promise || strcmp(value, "specification") == 0 ||
         refuse(test, "the basis is 'specification' or 'weir'");
}

static bool read_guard(struct test_case *test, const char *value) {
  test->guard = strcmp(value, "before") == 0 ? GUARD_BEFORE : GUARD_AFTER;
  return test->guard == GUARD_BEFORE || strcmp(value, "after") == 0 ||
         refuse(test, "the guard page is 'before' or 'after'");
}

static bool start_launch(struct test_case *test, const char *value) {
  char *end = NULL;
  if (!last_launch(test)->global[0])
    return refuse(test, "the launch before this one has no 'global'");
  if (test->launch_count == MAX_LAUNCHES)
    return refuse(test, "more than %d launches", MAX_LAUNCHES);
  test->launch_count++;
  return (strtoul(value, &end, 10) == test->launch_count && !*end) ||
         refuse(test, "expected 'launch: %u'", test->launch_count);
}

static bool read_format_2_entry(struct test_case *test, const char *key, char *value) {
  bool is_guard = strcmp(key, "guard") == 0;
  bool is_alias = strcmp(key, "alias") == 0;
  if (!is_guard && !is_alias && strcmp(key, "launch") != 0)
    return refuse(test, "unknown key '%.40s'", key);
  if (test->format < 2)
    return refuse(test, "'%s' needs '// weir-barriers 2' on the first line", key);
  if (is_alias)
    return read_argument(test, ARGUMENT_ALIAS, value);
  return is_guard ? read_guard(test, value) : start_launch(test, value);
}

static bool read_entry(struct test_case *test, char *key) {
  struct launch *launch = last_launch(test);
  char *value = strchr(key, ':');
  if (!value)
    return refuse(test, "expected 'key: value'; a blank line ends the header");
  *value++ = '\0';
  if (strstr(key, no_break_space))
    return refuse(test, "the key has a no-break space; use a plain one");
  value += strspn(value, blanks);
  const struct {
    const char *key;
    char **text;
    size_t *sizes;
  } fields[] = {
      {"rule", &test->rule, NULL},      {"options", &test->options, NULL},
      {"needs", &test->needs, NULL},    {"refusal", &test->refusal, NULL},
      {"global", NULL, launch->global}, {"local", NULL, launch->local},
      {"offset", NULL, launch->offset},
  };
  for (size_t i = 0; i < sizeof fields / sizeof *fields; i++)
    if (strcmp(key, fields[i].key) == 0)
      return fields[i].text
                 ? keep_text(test, fields[i].text, value)
                 : read_sizes(test, fields[i].sizes, value, fields[i].sizes != launch->offset);
  static const char *const argument_keys[] = {"buffer", "scalar", "scratch"};
  for (enum argument_kind kind = ARGUMENT_BUFFER; kind <= ARGUMENT_SCRATCH; kind++)
    if (strcmp(key, argument_keys[kind]) == 0)
      return read_argument(test, kind, value);
  if (strcmp(key, "expect") == 0)
    return read_expected(test, value);
  return strcmp(key, "basis") == 0 ? read_basis(test, value)
                                   : read_format_2_entry(test, key, value);
}

/* A line that is indented after its slashes goes on from the one before. */
static bool continues(const char *line) {
  return strncmp(line, "//  ", 4) == 0 || strncmp(line, "//\t", 3) == 0;
}

/* Old editors end lines with CR alone. */
static const char *end_of_line(const char *line) {
  const char *end = strchr(line, '\n');
  return end ? end : strchrnul(line, '\r');
}

/* The entry at `*cursor`, on one line and without its slashes. */
static char *take_entry(const char **cursor, unsigned *lines) {
  char *entry = malloc(strlen(*cursor) + 1);
  char *filled = entry;
  if (!entry)
    err(2, "reading a case");
  do {
    const char *start = *cursor + 2 + strspn(*cursor + 2, " \t");
    const char *end = end_of_line(start);
    *cursor = end + (*end != '\0');
    while (end > start && strchr(blanks, end[-1]))
      end--;
    if (filled > entry && end > start)
      *filled++ = ' ';
    filled = mempcpy(filled, start, (size_t)(end - start));
    ++*lines;
  } while (continues(*cursor));
  *filled = '\0';
  return entry;
}

static bool read_version(struct test_case *test, const char *entry) {
  static const char magic[] = "weir-barriers ";
  char *end = NULL;
  bool has_magic = strncmp(entry, magic, strlen(magic)) == 0;
  test->format = has_magic ? strtoul(entry + strlen(magic), &end, 10) : 0;
  if (test->format == 0 || *end)
    return refuse(test, "a case starts with '// weir-barriers 1' or a later format, in UTF-8");
  return test->format <= CASE_FORMAT ||
         refuse(test, "format %lu needs a later weir-barriers than this one", test->format);
}

static bool is_complete(struct test_case *test) {
  test->error_line = 1;
  if (!test->rule || !last_launch(test)->global[0])
    return refuse(test, "the header has no '%s'", test->rule ? "global" : "rule");
  return true;
}

bool parse_case(const char *text, struct test_case *test) {
  if (strncmp(text, byte_order_mark, strlen(byte_order_mark)) == 0)
    text += strlen(byte_order_mark);
  *test = (struct test_case){.source = text, .launch_count = 1, .error_line = 1};
  if (strncmp(text, "//", 2) != 0)
    return read_version(test, "");
  for (unsigned lines = 0; strncmp(text, "//", 2) == 0;) {
    test->error_line = lines + 1;
    char *entry = take_entry(&text, &lines);
    bool is_good =
        test->error_line == 1 ? read_version(test, entry) : !*entry || read_entry(test, entry);
    free(entry);
    if (!is_good)
      return false;
  }
  return is_complete(test);
}

void free_case(struct test_case *test) {
  free(test->rule);
  free(test->options);
  free(test->needs);
  free(test->refusal);
  for (unsigned i = 0; i < test->launch_count; i++) {
    struct launch *launch = &test->launches[i];
    for (unsigned j = 0; j < launch->argument_count; j++) {
      free_values(&launch->arguments[j].initial);
      free_values(&launch->arguments[j].expected);
    }
  }
}
