/* Prints findings with their source lines. */
#include "findings/print.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static bool starts_character(char byte) {
  return (byte & 0xc0) != 0x80;
}

uint32_t weir_character_of(const struct weir_line *line) {
  uint32_t character = line->column;
  for (uint32_t i = 0; line->text && line->text[i] && i + 1 < line->column; i++)
    character -= !starts_character(line->text[i]);
  return character;
}

/* Shows a long line only round the column. The caret lines up under tabs and UTF-8 too. */
static void print_source(const struct weir_line *line) {
  enum {
    REACH = 100
  };
  if (!line->text)
    return;
  size_t length = strcspn(line->text, "\r\n");
  size_t caret = line->column && line->column <= length ? line->column - 1 : 0;
  size_t first = caret > REACH ? caret - REACH : 0;
  size_t end = length - caret > REACH ? caret + REACH : length;
  fprintf(stderr, "%5u | %.*s\n", line->number, (int)(end - first), line->text + first);
  if (!line->column)
    return;
  fputs("      | ", stderr);
  for (size_t i = first; i < caret; i++)
    if (starts_character(line->text[i]))
      fputc(line->text[i] == '\t' ? '\t' : ' ', stderr);
  fputs("^\n", stderr);
}

static void print_place(FILE *out, const struct weir_line *line, const char *kind) {
  fputs(line->file && *line->file ? line->file : "weir", out);
  if (line->number)
    fprintf(out, ":%u", line->number);
  if (line->column)
    fprintf(out, ":%u", line->column);
  fprintf(out, ": %s", kind);
}

static void print_subject(FILE *out, const struct weir_finding *finding) {
  fprintf(out, finding->is_in_call ? " in %s" : " in kernel '%s'", finding->kernel);
}

static void print_note(const struct weir_line *line, const char *message) {
  if (!line->file)
    return;
  print_place(stderr, line, "note: ");
  fprintf(stderr, "%s\n", message);
  print_source(line);
}

void weir_print_finding(const struct weir_finding *finding, uint64_t count) {
  flockfile(stderr);
  for (unsigned i = 0; i < 2 && finding->remarks[i].message[0]; i++) {
    const struct weir_remark *remark = &finding->remarks[i];
    print_place(stderr, &remark->line, i ? "note" : finding->kind);
    fputc(':', stderr);
    if (i == 0) {
      print_subject(stderr, finding);
      fputc(',', stderr);
    }
    fprintf(stderr, " %s", remark->message);
    fprintf(stderr, i == 0 && count > 1 ? " (%" PRIu64 " times)\n" : "\n", count);
    print_source(&remark->line);
    print_note(&remark->call, "called from here");
    print_note(&remark->enqueued, "enqueued here");
  }
  funlockfile(stderr);
}

char *weir_finding_title(const struct weir_finding *finding) {
  char *title = NULL;
  size_t size = 0;
  FILE *out = open_memstream(&title, &size);
  if (!out)
    return NULL;
  print_place(out, &finding->remarks[0].line, finding->kind);
  print_subject(out, finding);
  fclose(out);
  return title;
}
