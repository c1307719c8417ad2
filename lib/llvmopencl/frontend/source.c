/* Clang's arguments, and the files that it may read.
 *
 * Clang sees, in this order: the unit's main file, Clang's own header of OpenCL C types, which is
 * part of weircc, the unit's embedded headers, and the disk. Every path tried on disk is noted,
 * because the driver decides from those notes whether a cached build still holds. */
#include "llvmopencl/frontend/source.h"

#include "format/file.h"
#include "llvmopencl/base/checked.h"
#include "llvmopencl/bridge/clang.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <weir/features.h>

#define BASE_FOLDER "/<weir>"

extern const char weir_base_header[];

#define ENABLE(name) ",+" #name
#define DEFINE(name) "-D" #name "=1",

static const char *const FIXED_ARGUMENTS[] = {
    /* The language. */
    "-triple", "spir64-unknown-unknown", "-xcl", "-cl-std=CL1.2", "-fbracket-depth", "2048",
    "-ferror-limit", "20", "-cl-fp32-correctly-rounded-divide-sqrt",
    /* The built-ins, and no header of this machine's. */
    "-fdeclare-opencl-builtins", "-finclude-default-header", "-nobuiltininc", "-nostdsysteminc",
    "-internal-isystem", BASE_FOLDER,
    /* Plain code that can still be optimised, and that names no folder. */
    "-O0", "-disable-O0-optnone", "-cl-kernel-arg-info", "-fdebug-compilation-dir=.",
    "-dwarf-version=4",
    /* The device is not SPIR's, which has every extension. */
    "-D__OPENCL_VERSION__=300", "-U__SPIR", "-U__SPIR__", "-U__SPIR64", "-U__SPIR64__",
    ("-cl-ext=-all" WEIR_LANGUAGE_EXTENSIONS(ENABLE) WEIR_OPENCL_C_FEATURES(ENABLE)),
    /* Programs for other runtimes use sub-groups without asking for OpenCL C 3.0. */
    "-D__opencl_subgroup_builtins=1",
    /* Clang defines some of these only for OpenCL C 2.0 and later, and others not at all. */
    WEIR_DEVICE_EXTENSIONS(DEFINE)};

/* Older compilers only warned of these, and real kernels have them. */
static const char *const LENIENT_ARGUMENTS[] = {
    "-Wno-error=incompatible-pointer-types",
    "-Wno-error=int-conversion",
    "-Wno-error=implicit-int",
    "-Wno-error=return-mismatch",
    "-Wno-error=parentheses",
};

struct unit_files {
  struct weir_build *build;
  const struct weir_source_unit *unit;
  size_t bytes_left;
};

void weir_keep_source(struct weir_build *build, struct weir_source_file file) {
  for (uint32_t i = 0; i < build->file_count; i++)
    if (strcmp(build->files[i].name, file.name) == 0)
      return;
  WEIR_APPEND(build->files, build->file_count, file);
}

static struct weir_clang_file in_memory(const char *path, const char *text, size_t size) {
  return (struct weir_clang_file){.is_folder = !text,
                                  .identity =
                                      weir_digest_of((struct weir_bytes){path, strlen(path)}),
                                  .text = {text, size}};
}

static const char *without_dot(const char *path) {
  while (strncmp(path, "./", 2) == 0)
    path += 2;
  return path;
}

static bool holds_embedded_header(const struct weir_source_unit *unit, const char *folder) {
  size_t length = strlen(folder);
  for (size_t i = 0; i < unit->header_count; i++) {
    const char *name = without_dot(unit->headers[i].name);
    if (strncmp(name, folder, length) == 0 && name[length] == '/')
      return true;
  }
  return false;
}

static void note_dependency(struct weir_build *build, const char *path,
                            const struct weir_bytes *text) {
  struct weir_dependency dependency = {.path = weir_owned_text(&build->owner, "%s", path)};
  if (text) {
    dependency.exists = true;
    dependency.digest = weir_digest_of(*text);
    weir_keep_source(build, (struct weir_source_file){dependency.path, *text});
  }
  WEIR_APPEND(build->dependencies, build->dependency_count, dependency);
}

static struct weir_clang_file look_on_disk(struct unit_files *files, const char *path) {
  struct stat status;
  if (stat(path, &status) != 0) {
    struct weir_clang_file absent = {.error = errno};
    note_dependency(files->build, path, NULL);
    return absent;
  }
  struct weir_clang_file file = {.is_folder = S_ISDIR(status.st_mode),
                                 .identity = {status.st_ino, status.st_dev}};
  if (file.is_folder)
    return file;
  if (!weir_read_file(path, files->bytes_left, &files->build->owner, &file.text))
    return (struct weir_clang_file){.error = errno};
  files->bytes_left -= file.text.size;
  note_dependency(files->build, path, &file.text);
  return file;
}

static struct weir_clang_file look_up(void *context, const char *path, const char *plain) {
  struct unit_files *files = context;
  const struct weir_source_unit *unit = files->unit;
  if (strcmp(path, unit->main.name) == 0)
    return in_memory(path, unit->main.text.data, unit->main.text.size);
  if (strcmp(path, BASE_FOLDER) == 0)
    return in_memory(path, NULL, 0);
  if (strcmp(plain, BASE_FOLDER "/opencl-c-base.h") == 0)
    return in_memory(plain, weir_base_header, strlen(weir_base_header));
  if (strncmp(path, BASE_FOLDER "/", strlen(BASE_FOLDER "/")) == 0)
    return (struct weir_clang_file){.error = ENOENT};
  for (size_t i = 0; i < unit->header_count; i++) {
    struct weir_source_file header = unit->headers[i];
    if (strcmp(without_dot(header.name), plain) != 0)
      continue;
    header.name = weir_owned_text(&files->build->owner, "%s", path);
    weir_keep_source(files->build, header);
    return in_memory(plain, header.text.data, header.text.size);
  }
  return holds_embedded_header(unit, plain) ? in_memory(plain, NULL, 0) : look_on_disk(files, path);
}

struct command {
  const char **arguments;
  size_t count;
};

static void add_all(struct command *command, const char *const *arguments, size_t count) {
  for (size_t i = 0; i < count; i++)
    WEIR_APPEND(command->arguments, command->count, arguments[i]);
}

static void add(struct command *command, const char *argument) {
  add_all(command, &argument, 1);
}

static struct command command_for(const struct weir_build *build,
                                  const struct weir_source_unit *unit) {
  const struct weir_options *options = unit->options;
  struct command command = {0};
  add_all(&command, FIXED_ARGUMENTS, sizeof FIXED_ARGUMENTS / sizeof *FIXED_ARGUMENTS);
  if (!options->warnings_are_errors)
    add_all(&command, LENIENT_ARGUMENTS, sizeof LENIENT_ARGUMENTS / sizeof *LENIENT_ARGUMENTS);
  add(&command, options->variant_flags & WEIR_VARIANT_DEBUG ? "-debug-info-kind=standalone"
                                                            : "-debug-info-kind=line-tables-only");
  if (build->coloured)
    add(&command, "-fcolor-diagnostics");
  if (unit->header_count > 0)
    add(&command, "-I.");
  add_all(&command, options->clang_arguments, options->clang_argument_count);
  add(&command, "-main-file-name");
  add(&command, basename(unit->main.name));
  add(&command, unit->main.name);
  return command;
}

LLVMModuleRef weir_compile_unit(struct weir_build *build, const struct weir_source_unit *unit) {
  if (unit->main.text.size > WEIR_MAX_SOURCE_BYTES) {
    weir_build_error(build, NULL, "the source is larger than the limit of %d MiB",
                     WEIR_MAX_SOURCE_BYTES >> 20);
    return NULL;
  }
  weir_keep_source(build, unit->main);
  struct unit_files files = {build, unit, WEIR_MAX_SOURCE_BYTES - unit->main.text.size};
  struct command command = command_for(build, unit);
  struct weir_clang_job job = {command.arguments, command.count, look_up, &files, build->log};
  LLVMModuleRef module = weir_clang_compile(build->context, &job);
  free(command.arguments);
  return module;
}
