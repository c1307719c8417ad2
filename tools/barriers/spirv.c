/* The compiler's three standard streams are temporary files, so nothing can block. */
#include "spirv.h"

#include <err.h>
#include <errno.h>
#include <spawn.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static bool run(char *command, FILE *streams[3]) {
  char **words = (char **)calloc(strlen(command) + 1, sizeof *words);
  if (!words)
    err(2, "compiling a case");
  char *rest = NULL;
  for (size_t i = 0; (words[i] = strtok_r(i ? NULL : command, " \t", &rest));)
    i++;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int i = 0; i < 3; i++)
    posix_spawn_file_actions_adddup2(&actions, fileno(streams[i]), i);
  pid_t child = 0;
  errno = words[0] ? posix_spawnp(&child, words[0], &actions, NULL, words, environ) : ENOENT;
  int status = 0;
  if (errno || waitpid(child, &status, 0) < 0)
    err(2, "cannot run '%s'", command);
  posix_spawn_file_actions_destroy(&actions);
  free((void *)words);
  return status == 0;
}

/* With a NUL after it. */
static struct module contents_of(FILE *stream) {
  off_t size = lseek(fileno(stream), 0, SEEK_END);
  char *bytes = size < 0 ? NULL : calloc((size_t)size + 1, 1);
  if (!bytes || pread(fileno(stream), bytes, (size_t)size, 0) != size)
    err(2, "compiling a case");
  return (struct module){bytes, (size_t)size};
}

struct module compile_to_spirv(const char *compiler, const char *options, const char *source,
                               FILE *report) {
  FILE *streams[] = {tmpfile(), tmpfile(), tmpfile()};
  char *command = NULL;
  if (!streams[0] || !streams[1] || !streams[2] ||
      pwrite(fileno(streams[0]), source, strlen(source), 0) < 0 ||
      asprintf(&command, "%s --target=spirv64 -w %s -c -xcl - -o -", compiler, options) < 0)
    err(2, "compiling a case");
  bool is_compiled = run(command, streams);
  struct module output = contents_of(streams[is_compiled ? STDOUT_FILENO : STDERR_FILENO]);
  if (!is_compiled) {
    fprintf(report, "%s failed: %.*s", command, (int)strcspn(output.bytes, "\n"), output.bytes);
    free(output.bytes);
    output = (struct module){0};
  }
  free(command);
  for (int i = 0; i < 3; i++)
    fclose(streams[i]);
  return output;
}
