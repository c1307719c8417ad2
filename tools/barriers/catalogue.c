/* Finds and reads case files. */
#include "catalogue.h"

#include "case.h"

#include <dirent.h>
#include <err.h>
#include <fnmatch.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static char *joined(const char *folder, const char *name, const char *suffix) {
  char *path = NULL;
  if (asprintf(&path, "%s/%s%s", folder, name, suffix) < 0)
    err(2, "%s", name);
  return path;
}

static int is_case_file(const struct dirent *entry) {
  return fnmatch("*.cl", entry->d_name, FNM_PERIOD) == 0;
}

static char *read_text(const char *path) {
  char *text = NULL;
  size_t size = 0;
  FILE *file = fopen(path, "re");
  if (!file)
    err(2, "%s", path);
  ssize_t length = getdelim(&text, &size, '\0', file);
  if (ferror(file))
    err(2, "%s", path);
  if (length <= 0)
    errx(2, "%s: the file is empty", path);
  if (text[length - 1] == '\0')
    errx(2, "%s: the file holds a NUL byte; save it as UTF-8", path);
  fclose(file);
  return text;
}

static void add_file(struct catalogue *catalogue, const char *path) {
  const char *slash = strrchr(path, '/');
  const char *name = slash ? slash + 1 : path;
  size_t length = strlen(name) - (fnmatch("?*.cl", name, 0) == 0 ? strlen(".cl") : 0);
  char *text = read_text(path);
  struct test_case test;
  if (!parse_case(text, &test))
    errx(2, "%s:%u: %s", path, test.error_line, test.error);
  struct named_case added = {strndup(name, length), text, strdup(test.rule), test.is_weirs_promise};
  free_case(&test);
  catalogue->cases = reallocarray(catalogue->cases, catalogue->count + 1, sizeof added);
  if (!catalogue->cases || !added.name || !added.rule)
    err(2, "%s", path);
  catalogue->cases[catalogue->count++] = added;
}

static void add_folder(struct catalogue *catalogue, const char *folder) {
  struct dirent **entries = NULL;
  int count = scandir(folder, &entries, is_case_file, versionsort);
  if (count < 0)
    err(2, "%s", folder);
  if (count == 0)
    errx(2, "%s: the folder holds no .cl file", folder);
  for (int i = 0; i < count; i++) {
    char *path = joined(folder, entries[i]->d_name, "");
    add_file(catalogue, path);
    free(path);
    free(entries[i]);
  }
  free((void *)entries);
}

void add_cases(struct catalogue *catalogue, const char *operand, const char *folder) {
  struct stat status;
  bool exists = stat(operand, &status) == 0;
  if (exists && S_ISDIR(status.st_mode)) {
    add_folder(catalogue, operand);
  } else if (exists || strchr(operand, '/')) {
    add_file(catalogue, operand);
  } else {
    char *path = joined(folder, operand, ".cl");
    if (access(path, F_OK) != 0)
      errx(2, "there is no file or case '%s'; --list names the cases", operand);
    add_file(catalogue, path);
    free(path);
  }
}

void free_catalogue(struct catalogue *catalogue) {
  for (size_t i = 0; i < catalogue->count; i++) {
    free(catalogue->cases[i].name);
    free(catalogue->cases[i].text);
    free(catalogue->cases[i].rule);
  }
  free(catalogue->cases);
}

char *installed_cases(void) {
  char *program = realpath("/proc/self/exe", NULL);
  if (!program)
    err(2, "finding the installed cases");
  const char *home = dirname(program);
  char *folder = joined(home, "barrier-cases", ""); /* a build tree has this link */
  if (access(folder, F_OK) != 0) {
    free(folder);
    folder = joined(home, CASES_FROM_BINDIR, "");
  }
  free(program);
  return folder;
}
