/* Writes findings as SARIF, which CI systems show beside the code. */
#include "config.h"
#include "tally.h"

#include <ctype.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

static const struct {
  const char *id, *description;
} rules[] = {
    {"race", "Two work-items, commands or the host make unordered accesses, and one writes."},
    {"barrier", "The work-items of a group do not all reach the same barrier."},
    {"bounds", "An access lies outside its own object."},
    {"uninit", "A value that nothing has written decides something, or is stored."},
    {"access", "An access goes against its memory's flags, mapping or alignment."},
    {"arithmetic", "The result of an integer division by zero, or one that overflows, is used."},
    {"api", "A call fails."},
    {"leak", "An object is still alive at exit."},
    {"unchecked", "A launch could not be checked to its end."},
};

static json_t *uri_of(const char *path) {
  char *uri = malloc(sizeof "file://" + (3 * strlen(path)));
  if (!uri)
    return NULL;
  char *end = stpcpy(uri, *path == '/' ? "file://" : "");
  for (const unsigned char *at = (const unsigned char *)path; *at; at++)
    end += sprintf(end, isalnum(*at) || strchr("/-._~", *at) ? "%c" : "%%%02X", *at);
  json_t *text = json_string(uri);
  free(uri);
  return text;
}

/* A place that is not known has line 0, and a whole line has column 0. */
static json_t *region_of(char *const *remark) {
  json_int_t line = strtoll(remark[WEIR_REMARK_LINE], NULL, 10);
  json_int_t column = strtoll(remark[WEIR_REMARK_CHARACTER], NULL, 10);
  return json_pack("{sI so*}", "startLine", line ? line : 1, "startColumn",
                   column ? json_integer(column) : NULL);
}

static json_t *locations_of(char *const *remark) {
  if (!*remark[WEIR_REMARK_FILE])
    return json_array();
  return json_pack("[{s{s{so} so} s{ss}}]", "physicalLocation", "artifactLocation", "uri",
                   uri_of(remark[WEIR_REMARK_FILE]), "region", region_of(remark), "message", "text",
                   remark[WEIR_REMARK_MESSAGE]);
}

static json_t *result_of(const struct finding *finding) {
  char *const *first = finding->fields + WEIR_LOG_FIRST;
  char *const *second = finding->fields + WEIR_LOG_SECOND;
  const char *other = second[WEIR_REMARK_MESSAGE];
  const char *subject = first[WEIR_REMARK_SUBJECT];
  json_t *text = json_sprintf("In '%s', %s%s%s.", *subject ? subject : "the program",
                              first[WEIR_REMARK_MESSAGE], *other ? "; " : "", other);
  json_t *suppressions = is_suppressed(finding) ? json_pack("[{ss}]", "kind", "external") : NULL;
  return json_pack("{ss ss s{so} so so sI so*}", "ruleId", finding->fields[WEIR_LOG_KIND], "level",
                   "error", "message", "text", text, "locations", locations_of(first),
                   "relatedLocations", locations_of(second), "occurrenceCount",
                   (json_int_t)finding->count, "suppressions", suppressions);
}

bool write_sarif(const struct tally *tally, FILE *out) {
  json_t *described = json_array();
  json_t *results = json_array();
  int failures = 0;
  for (size_t i = 0; i < sizeof rules / sizeof *rules; i++)
    failures |= json_array_append_new(described,
                                      json_pack("{ss s{ss}}", "id", rules[i].id, "shortDescription",
                                                "text", rules[i].description));
  for (size_t i = 0; i < tally->count; i++)
    failures |= json_array_append_new(results, result_of(&tally->findings[i]));
  json_t *log =
      json_pack("{ss ss s[{s{s{ss ss so}} ss so}]}", "$schema",
                "https://json.schemastore.org/sarif-2.1.0.json", "version", "2.1.0", "runs", "tool",
                "driver", "name", "weir-check", "version", PACKAGE_VERSION, "rules", described,
                "columnKind", "unicodeCodePoints", "results", results);
  failures |= json_dumpf(log, out, JSON_INDENT(2));
  json_decref(log);
  return fputc('\n', out) != EOF && !failures;
}
