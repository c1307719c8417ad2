/* Collects outputs in memory, writes each beside its place, and only then renames them. */
#include "outputs.h"

#include "format/file.h"
#include "llvmopencl/base/checked.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The standard output, a device or a pipe, which cannot be replaced. */
static bool is_stream(const char *path) {
  struct stat status;
  return strcmp(path, "-") == 0 || strncmp(path, "/dev/std", strlen("/dev/std")) == 0 ||
         (stat(path, &status) == 0 && !S_ISREG(status.st_mode));
}

static bool is_same_file(const char *a, const char *b) {
  struct stat first;
  struct stat second;
  return strcmp(a, b) == 0 || (stat(a, &first) == 0 && stat(b, &second) == 0 &&
                               first.st_dev == second.st_dev && first.st_ino == second.st_ino);
}

void weircc_open_outputs(const struct weircc_call *call, struct weircc_output *outputs) {
  const char *paths[WEIRCC_OUTPUT_COUNT] = {call->output, call->header, call->rules};
  for (size_t i = 0; i < WEIRCC_OUTPUT_COUNT; i++) {
    struct weircc_output *output = &outputs[i];
    *output = (struct weircc_output){.path = paths[i]};
    if (!output->path)
      continue;
    output->stream = weir_checked(open_memstream(&output->text, &output->size));
    if (is_stream(output->path))
      continue;
    for (size_t j = 0; j < call->input_count; j++)
      if (is_same_file(output->path, call->inputs[j]))
        weircc_refuse("'%s' is both an input and an output", output->path);
    for (size_t j = 0; j < i; j++)
      if (paths[j] && is_same_file(output->path, paths[j]))
        weircc_refuse("two outputs are both '%s'", output->path);
  }
}

static int open_temporary(struct weircc_output *output) {
  char *name = NULL;
  if (asprintf(&name, "%s.XXXXXX", output->path) < 0)
    return -1;
  int descriptor = mkstemp(name);
  if (descriptor < 0) {
    free(name);
    return -1;
  }
  output->temporary = name;
  mode_t mask = umask(0);
  umask(mask);
  fchmod(descriptor, DEFFILEMODE & ~mask);
  return descriptor;
}

static bool write_output(struct weircc_output *output) {
  weir_checked(fclose(output->stream) == 0 ? output->text : NULL);
  int descriptor = strcmp(output->path, "-") == 0 ? dup(STDOUT_FILENO)
                   : is_stream(output->path)      ? open(output->path, O_WRONLY)
                                                  : open_temporary(output);
  return descriptor >= 0 &&
         weir_write_all(descriptor, (struct weir_bytes){output->text, output->size}) &&
         close(descriptor) == 0;
}

static bool complain(const struct weircc_output *output) {
  fprintf(stderr, "weircc: error: cannot write '%s': %s\n", output->path, strerror(errno));
  return false;
}

bool weircc_write_outputs(struct weircc_output *outputs) {
  struct weircc_output *end = outputs + WEIRCC_OUTPUT_COUNT;
  bool is_written = true;
  for (struct weircc_output *output = outputs; output < end && is_written; output++)
    if (output->path && !write_output(output))
      is_written = complain(output);
  for (struct weircc_output *output = outputs; output < end; output++) {
    if (is_written && output->temporary && rename(output->temporary, output->path) != 0)
      is_written = complain(output);
    if (!is_written && output->temporary)
      unlink(output->temporary);
  }
  return is_written;
}
