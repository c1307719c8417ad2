/* Writes findings as SARIF, which CI systems show beside the code. */
#include "config.h"
#include "tally.h"

#include <ctype.h>
#include <jansson.h>
#include <stdlib.h>

static const struct {
  const char *id, *description;
} rules[] = {
    {"race", "Two work-items make unordered accesses to one place, and one of them writes."},
    {"barrier", "The work-items of a group do not all reach the same barrier."},
    {"bounds", "An access lies outside its own object."},
    {"uninit", "A work-item reads local memory that its group has not written."},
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

/* SARIF counts from 1, and a place that is not known is 0. */
static json_int_t position(const char *digits) {
  json_int_t number = strtoll(digits, NULL, 10);
  return number > 0 ? number : 1;
}

/* `place` is a file, a line, a column and a message. */
static json_t *location_of(char *const place[4]) {
  return json_pack("{s{s{so} s{sI sI}} s{ss}}", "physicalLocation", "artifactLocation", "uri",
                   uri_of(place[0]), "region", "startLine", position(place[1]), "startColumn",
                   position(place[2]), "message", "text", place[3]);
}

static json_t *result_of(const struct finding *finding) {
  char *const *fields = finding->fields;
  const char *other = fields[WEIR_LOG_OTHER + 3];
  json_t *text = json_sprintf("In kernel '%s', %s%s%s.", fields[WEIR_LOG_KERNEL],
                              fields[WEIR_LOG_MESSAGE], *other ? "; " : "", other);
  json_t *related = *other ? json_pack("[o]", location_of(fields + WEIR_LOG_OTHER)) : json_array();
  return json_pack("{ss ss s{so} s[o] so sI}", "ruleId", fields[WEIR_LOG_KIND], "level", "error",
                   "message", "text", text, "locations", location_of(fields + WEIR_LOG_FILE),
                   "relatedLocations", related, "occurrenceCount", (json_int_t)finding->count);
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
  json_t *log = json_pack("{ss ss s[{s{s{ss ss so}} so}]}", "$schema",
                          "https://json.schemastore.org/sarif-2.1.0.json", "version", "2.1.0",
                          "runs", "tool", "driver", "name", "weir-check", "version",
                          PACKAGE_VERSION, "rules", described, "results", results);
  failures |= json_dumpf(log, out, JSON_INDENT(2));
  json_decref(log);
  return fputc('\n', out) != EOF && !failures;
}
