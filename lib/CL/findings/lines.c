/* Counts lines as the preprocessor does, which `#line` can tell to count otherwise. */
#include "findings/lines.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

struct position {
  const char *name;
  size_t name_length;
  unsigned long number;
};

static const char *skip_blanks(const char *text) {
  return text + strspn(text, " \t");
}

/* Moves to the line after this one, by `#line 7 "name"` or `# 7 "name"` if it is such a line. */
static void pass_line(struct position *position, const char *text) {
  position->number++;
  text = skip_blanks(text);
  if (*text != '#')
    return;
  text = skip_blanks(text + 1);
  if (strncmp(text, "line", strlen("line")) == 0)
    text = skip_blanks(text + strlen("line"));
  if (!isdigit((unsigned char)*text))
    return;
  char *end = NULL;
  position->number = strtoul(text, &end, 10);
  text = skip_blanks(end);
  if (*text == '"') {
    position->name = text + 1;
    position->name_length = strcspn(text + 1, "\"\r\n");
  }
}

/* Line tables may drop a leading "./". */
static bool is_named(struct position position, const char *file) {
  size_t length = strlen(file);
  size_t skipped =
      position.name_length == length + 2 && strncmp(position.name, "./", 2) == 0 ? 2 : 0;
  return position.name_length == skipped + length &&
         memcmp(position.name + skipped, file, length) == 0;
}

const char *weir_find_line(const struct weir_container *container, const char *file,
                           uint32_t number) {
  static const char byte_order_mark[] = "\xef\xbb\xbf";
  const char *found = NULL;
  for (uint32_t i = 0; !found && i < container->file_count; i++) {
    struct position position = {container->files[i].name, strlen(container->files[i].name), 1};
    const char *text = container->files[i].text.data;
    if (strncmp(text, byte_order_mark, strlen(byte_order_mark)) == 0)
      text += strlen(byte_order_mark);
    /* The last match is taken: what comes before a `#line 1` is a preamble. */
    while (*text) {
      if (position.number == number && is_named(position, file))
        found = text;
      pass_line(&position, text);
      text += strcspn(text, "\r\n");
      text += strncmp(text, "\r\n", 2) == 0 ? 2 : *text != '\0';
    }
  }
  return found;
}
