/* Reads suppression files, and matches findings against them. */
#include "format/suppressions.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <weir/check.h>

struct weir_suppression {
  const char *kind, *subject, *file; /* these point into `text` */
  unsigned long line;                /* 0 for any */
  struct weir_suppression *next;
  char text[];
};

static const char blanks[] = " \t\r\n";

static const char *take_word(char **rest) {
  char *word = *rest;
  char *end = word + strcspn(word, blanks);
  *rest = end + strspn(end, blanks);
  *end = '\0';
  return *word ? word : "*";
}

static bool is_kind(const char *word) {
  if (strcmp(word, "*") == 0 || strcmp(word, "unchecked") == 0)
    return true;
  uint32_t checks = weir_parse_checks(word);
  return checks && !(checks & (checks - 1)) && !strchr(word, ',');
}

/* Returns what is wrong with it, or NULL. */
static const char *parse_rule(struct weir_suppression *rule) {
  char *rest = rule->text;
  for (char *end = strchr(rest, '\0'); strchr(blanks, end[-1]); end--)
    end[-1] = '\0';
  rule->kind = take_word(&rest);
  rule->subject = take_word(&rest);
  rule->line = 0;
  char *colon = strrchr(rest, ':');
  if (colon) {
    *colon++ = '\0';
    rule->line = strtoul(colon, NULL, 10);
    bool is_number = rule->line && !colon[strspn(colon, "0123456789")];
    if (strcmp(colon, "*") != 0 && (!is_number || strchr(rest, ':')))
      return "the place must be FILE or FILE:LINE";
  }
  rule->file = *rest ? rest : "*";
  if (!is_kind(rule->kind))
    return "a rule must start with a kind of finding, or with *";
  return strpbrk(rule->subject, ":./") ? "the name of a kernel, or *, must come before the place"
                                       : NULL;
}

static const char *add_rule(const char *line, size_t length, struct weir_suppression **rules) {
  static const char byte_order_mark[] = "\xef\xbb\xbf";
  if (strlen(line) != length)
    return "the file has NUL bytes: save it as UTF-8";
  if (strncmp(line, byte_order_mark, strlen(byte_order_mark)) == 0)
    line += strlen(byte_order_mark);
  line += strspn(line, blanks);
  if (!*line || *line == '#')
    return NULL;
  struct weir_suppression *rule = malloc(sizeof *rule + length + 1);
  if (!rule)
    return "there is no memory";
  memcpy(rule->text, line, strlen(line) + 1);
  for (char *mark = rule->text; (mark = strchr(mark + 1, '#'));)
    if (strchr(blanks, mark[-1]))
      mark[-1] = '\0';
  rule->next = *rules;
  *rules = rule;
  return parse_rule(rule);
}

bool weir_read_suppressions(const char *path, struct weir_suppression **rules, char **error) {
  *rules = NULL;
  FILE *file = fopen(path, "re");
  char *line = NULL;
  size_t room = 0;
  unsigned number = 0;
  const char *fault = NULL;
  for (ssize_t length; file && !fault && (length = getline(&line, &room, file)) > 0; number++)
    fault = add_rule(line, (size_t)length, rules);
  bool is_read = file && !fault && !ferror(file);
  if (!is_read) {
    if ((fault ? asprintf(error, "%s:%u: %s", path, number, fault)
               : asprintf(error, "%s: %m", path)) < 0)
      *error = NULL;
    weir_free_suppressions(*rules);
    *rules = NULL;
  }
  free(line);
  if (file)
    fclose(file);
  return is_read;
}

void weir_free_suppressions(struct weir_suppression *rules) {
  for (struct weir_suppression *next; rules; rules = next) {
    next = rules->next;
    free(rules);
  }
}

/* The pattern may leave out folders at the start. */
static bool matches_path(const char *pattern, const char *path) {
  while (fnmatch(pattern, path, 0) != 0) {
    path = strchr(path, '/');
    if (!path++)
      return false;
  }
  return true;
}

bool weir_is_suppressed(const struct weir_suppression *rules, const char *kind, const char *subject,
                        const char *file, uint32_t line) {
  for (; rules; rules = rules->next)
    if (fnmatch(rules->kind, kind, 0) == 0 && fnmatch(rules->subject, subject, 0) == 0 &&
        matches_path(rules->file, file) && (!rules->line || rules->line == line))
      return true;
  return false;
}
