/* Picks the compiler's remarks, and makes names safe for JSON and for a terminal. */
#include "profile/text.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Of the printable character at the start of the text, or 0. See RFC 3629, section 4. */
static size_t character_bytes(const unsigned char *text) {
  if (*text < 0x80)
    return *text >= ' ' && *text != 0x7f;
  size_t size = (size_t)__builtin_clz(~((unsigned)*text << 24));
  unsigned code = *text & 0x7fU >> size;
  for (size_t i = 1; i < size; i++) {
    if ((text[i] & 0xc0) != 0x80)
      return 0;
    code = code << 6 | (text[i] & 0x3f);
  }
  static const unsigned least[] = {[2] = 0xa0, [3] = 0x800, [4] = 0x10000};
  bool is_valid = size >= 2 && size <= 4 && code >= least[size] && code <= 0x10ffff &&
                  (code < 0xd800 || code > 0xdfff);
  return is_valid ? size : 0;
}

static void make_printable(char *text) {
  while (*text) {
    size_t size = character_bytes((const unsigned char *)text);
    if (!size)
      *text++ = '?';
    text += size;
  }
}

char *weir_printable(const char *text) {
  char *copy = strdup(text);
  if (copy)
    make_printable(copy);
  return copy;
}

char *weir_escaped(const char *text) {
  char *escaped = text ? malloc(2 * strlen(text) + 1) : NULL;
  if (!escaped)
    return NULL;
  char *end = escaped;
  for (; *text; text++) {
    if (strchr("\"\\\n", *text))
      *end++ = '\\';
    *end++ = (char)(*text == '\n' ? 'n' : *text);
  }
  *end = '\0';
  return escaped;
}

/* An access is "line 7: load from table: gathered", and a scalar region is its heading, such as
 * "region 1, lines 4-12, after a barrier: ...", and then "scalar, because ...". */
static void pick_remarks(char *lines, FILE *out) {
  static const char *const SLOW[] = {"gathered", "strided", "lane by lane"};
  const char *region = "";
  char *rest = NULL;
  for (char *line = strtok_r(lines, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
    make_printable(line);
    line += strspn(line, " ");
    if (strncmp(line, "region ", strlen("region ")) == 0)
      region = strstr(line, ", line") ? strstr(line, "line") : line;
    else if (strncmp(line, "scalar, ", strlen("scalar, ")) == 0)
      fprintf(out, "%.*s: %s\n", (int)strcspn(region, ",:"), region, line);
    const char *verdict = strrchr(line, ':');
    for (size_t i = 0; verdict && i < sizeof SLOW / sizeof *SLOW; i++)
      if (strstr(verdict, SLOW[i]))
        fprintf(out, "%s\n", line);
  }
}

char *weir_slow_remarks(const char *explanation) {
  char *remarks = NULL;
  size_t size = 0;
  char *lines = strdup(explanation);
  FILE *out = lines ? open_memstream(&remarks, &size) : NULL;
  if (out) {
    pick_remarks(lines, out);
    fclose(out);
  }
  free(lines);
  return remarks;
}
