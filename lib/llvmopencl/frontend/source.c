/* Clang's arguments, and the files that it may read.
 *
 * Clang sees, in this order: the unit's main file, Clang's own header of OpenCL C types, which is
 * part of weircc, the unit's embedded headers, and the disk. Every path tried on disk is noted,
 * because the driver decides from those notes whether a cached build still holds. */
#include "llvmopencl/frontend/source.h"

#include "format/file.h"
#include "llvmopencl/base/checked.h"
#include "llvmopencl/bridge/clang.h"
#include "llvmopencl/library/declarations.h"

#include <errno.h>
#include <llvm-c/Core.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <weir/features.h>

#define BASE_FOLDER "/<weir>"
#define HEADER_FOLDER "<embedded>"

extern const char weir_base_header[];

static const char NEWEST_C[] = "-cl-std=CL3.0";
static const char CXX[] = "-cl-std=CLC++2021";

#define ENABLE(name) ",+" #name
#define DEFINE(name) "-D" #name "=1",
#define UNDEFINE(name) "-U" #name,

static const char *const FIXED_ARGUMENTS[] = {
    /* The language. */
    "-triple", "spir64-unknown-unknown", "-xcl", "-cl-std=CL1.2", "-fbracket-depth", "2048",
    "-ferror-limit", "20", "-cl-fp32-correctly-rounded-divide-sqrt",
    /* C++ and complex numbers that need no library. */
    "-fno-rtti", "-fno-threadsafe-statics", "-fc++-static-destructors=none",
    "-complex-range=improved",
    /* The built-ins, and no header of this machine's. */
    "-fdeclare-opencl-builtins", "-finclude-default-header", "-nobuiltininc", "-nostdsysteminc",
    "-internal-isystem", BASE_FOLDER,
    /* Plain code that can still be optimised, and that names no folder. */
    "-O0", "-disable-O0-optnone", "-cl-kernel-arg-info", "-fdebug-compilation-dir=.",
    /* DWARF 4 has no OpenCL, so this says C. In gdb 13's OpenCL mode, `1 && 1` is 0. */
    "-dwarf-version=4", "-gstrict-dwarf",
    /* The device is not SPIR's, which has every extension. */
    "-D__OPENCL_VERSION__=310", "-U__SPIR", "-U__SPIR__", "-U__SPIR64", "-U__SPIR64__",
    ("-cl-ext=-all,+__cl_clang_bitfields,+__cl_clang_variadic_functions" WEIR_LANGUAGE_EXTENSIONS(
        ENABLE) WEIR_OPENCL_C_FEATURES(ENABLE)),
    /* Programs for other runtimes use sub-groups without asking for OpenCL C 3.0. */
    "-D__opencl_subgroup_builtins=1",
    /* Clang defines some of these only for OpenCL C 2.0 and later, and others not at all. */
    WEIR_DOT_PRODUCT_FEATURES(DEFINE) WEIR_DEVICE_EXTENSIONS(DEFINE)
        WEIR_UNLISTED_EXTENSIONS(DEFINE)};

/* OpenCL C 3.1 adds to 3.0 only what the device has as extensions. */
static const char *const C_3_1_ARGUMENTS[] = {NEWEST_C, "-U__OPENCL_C_VERSION__",
                                              "-D__OPENCL_C_VERSION__=310"};

/* These bring in names that programs have long defined for themselves, such as bit_reverse and
 * half4. A source that redefines a name is tried without the first few, and then without all. */
static const char *const HIDING_ARGUMENTS[] = {
    WEIR_DOT_PRODUCT_FEATURES(UNDEFINE) "-Ucl_khr_integer_dot_product",
    "-Ucl_khr_extended_bit_ops",
    "-Ucl_khr_subgroup_clustered_reduce",
    "-Ucl_khr_subgroup_non_uniform_arithmetic",
    "-Ucl_khr_subgroup_non_uniform_vote",
    "-Ucl_ext_float_atomics",
    "-Ucl_khr_fp16"};

enum {
  HIDING_COUNT = sizeof HIDING_ARGUMENTS / sizeof *HIDING_ARGUMENTS
};

/* How a unit is compiled, where that differs from what its options say. */
struct attempt {
  const char *language;
  size_t hidden; /* the first so many of HIDING_ARGUMENTS are given */
};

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
  const char **header_names; /* normalised */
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

/* Opening anything else might never return. */
void weir_keep_file(struct weir_build *build, const char *path, size_t *bytes_left) {
  struct stat status;
  if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
    return;
  struct unit_files files = {.build = build, .bytes_left = *bytes_left};
  look_on_disk(&files, path);
  *bytes_left = files.bytes_left;
}

static const char *normalised(struct weir_build *build, const char *path) {
  char *plain = weir_owned_text(&build->owner, "%s", path);
  weir_normalise_path(plain);
  return plain;
}

/* What follows `folder` in the path, or NULL if it lies elsewhere. */
static const char *within(const char *folder, const char *path) {
  size_t length = strlen(folder);
  if (strncmp(path, folder, length) != 0 || (length > 0 && path[length] && path[length] != '/'))
    return NULL;
  return path + length + (path[length] == '/');
}

static struct weir_clang_file look_in_base(const char *name) {
  if (strcmp(name, "opencl-c-base.h") == 0)
    return in_memory(BASE_FOLDER "/base", weir_base_header, strlen(weir_base_header));
  /* What it declares is there already. */
  if (strcmp(name, "opencl-c.h") == 0)
    return in_memory(BASE_FOLDER "/all", "", 0);
  return *name ? (struct weir_clang_file){.error = ENOENT} : in_memory(BASE_FOLDER, NULL, 0);
}

/* `path` is what Clang asked for, and `name` what the header would be called. */
static struct weir_clang_file look_in_headers(struct unit_files *files, const char *path,
                                              const char *name) {
  const struct weir_source_unit *unit = files->unit;
  const char *plain = normalised(files->build, name);
  bool is_folder = false;
  for (size_t i = 0; i < unit->header_count; i++) {
    struct weir_bytes text = unit->headers[i].text;
    if (strcmp(files->header_names[i], plain) == 0) {
      weir_keep_source(files->build, (struct weir_source_file){
                                         weir_owned_text(&files->build->owner, "%s", path), text});
      return in_memory(plain, text.data, text.size);
    }
    is_folder |= within(plain, files->header_names[i]) != NULL;
  }
  /* Clang keeps the first name under which it met a folder, so each spelling is another one. */
  return is_folder ? in_memory(path, NULL, 0) : (struct weir_clang_file){.error = ENOENT};
}

static struct weir_clang_file look_up(void *context, const char *path) {
  struct unit_files *files = context;
  const struct weir_source_file *main = &files->unit->main;
  if (strcmp(path, main->name) == 0)
    return in_memory(path, main->text.data, main->text.size);
  if (within(BASE_FOLDER, path))
    return look_in_base(within(BASE_FOLDER, path));
  if (within(HEADER_FOLDER, path))
    return look_in_headers(files, path, within(HEADER_FOLDER, path));
  struct weir_clang_file header = look_in_headers(files, path, path);
  return header.error ? look_on_disk(files, path) : header;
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
                                  const struct weir_source_unit *unit, struct attempt attempt) {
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
    add(&command, "-I" HEADER_FOLDER);
  if (unit->is_cxx || options->is_cxx)
    add(&command, CXX);
  add_all(&command, options->clang_arguments, options->clang_argument_count);
  add_all(&command, HIDING_ARGUMENTS, attempt.hidden);
  if (attempt.language)
    add(&command, attempt.language);
  else if (options->is_c_3_1)
    add_all(&command, C_3_1_ARGUMENTS, sizeof C_3_1_ARGUMENTS / sizeof *C_3_1_ARGUMENTS);
  add(&command, "-I.");
  add(&command, "-main-file-name");
  add(&command, basename(unit->main.name));
  add(&command, unit->main.name);
  return command;
}

/* The log belongs to the build. */
static LLVMModuleRef run_clang(struct weir_build *build, const struct weir_source_unit *unit,
                               struct attempt attempt, char **log) {
  struct unit_files files = {build, unit,
                             weir_owned_array(&build->owner, unit->header_count, sizeof(char *)),
                             WEIR_MAX_SOURCE_BYTES - unit->main.text.size};
  for (size_t i = 0; i < unit->header_count; i++)
    files.header_names[i] = normalised(build, unit->headers[i].name);
  struct command command = command_for(build, unit, attempt);
  size_t log_size;
  struct weir_clang_job job = {.arguments = command.arguments,
                               .argument_count = command.count,
                               .lookup = look_up,
                               .files = &files,
                               .log = weir_checked(open_memstream(log, &log_size)),
                               .declare = weir_declare_builtin,
                               .hides_builtin = weir_is_late_builtin};
  LLVMModuleRef module = weir_clang_compile(build->context, &job);
  fclose(job.log);
  weir_checked(weir_owner_adopt(&build->owner, *log));
  free(command.arguments);
  return module;
}

/* The start of the first error's line, as far as the word "error", or NULL. */
static const char *first_error(struct weir_build *build, const char *log) {
  const char *end = strstr(log, "error: ");
  const char *start = end;
  while (start && start > log && start[-1] != '\n')
    start--;
  return end ? weir_owned_text(&build->owner, "%.*serror: ", (int)(end - start), start) : NULL;
}

/* C++ words its errors differently, so it is named only if it has none. */
static void suggest_language(struct weir_build *build, const struct weir_source_unit *unit,
                             const char *log) {
  const char *error = first_error(build, log);
  if (!error || unit->is_cxx || unit->options->is_cxx)
    return;
  const char *const languages[] = {NEWEST_C, "-cl-std=CL2.0", CXX};
  for (size_t i = 0; i < sizeof languages / sizeof *languages; i++) {
    char *other_log;
    LLVMModuleRef module =
        run_clang(build, unit, (struct attempt){.language = languages[i]}, &other_log);
    LLVMDisposeModule(module);
    if (module || (languages[i] == NEWEST_C && !strstr(other_log, error))) {
      fprintf(build->log,
              "note: the option %s has what this source uses; WEIR_BUILD_OPTIONS adds an option to "
              "a program that you cannot change\n",
              languages[i]);
      return;
    }
  }
}

static bool redefines_a_name(const char *log) {
  return strstr(log, "redefinition") || strstr(log, "conflicting types for") ||
         strstr(log, "differ only in their return type") ||
         strstr(log, "follows non-static declaration");
}

/* Replaces the log only if it succeeds. */
static LLVMModuleRef compile_without_extensions(struct weir_build *build,
                                                const struct weir_source_unit *unit, char **log) {
  for (size_t hidden = HIDING_COUNT - 1; hidden <= HIDING_COUNT; hidden++) {
    char *other_log;
    LLVMModuleRef module = run_clang(build, unit, (struct attempt){.hidden = hidden}, &other_log);
    if (module) {
      *log = other_log;
      return module;
    }
  }
  return NULL;
}

LLVMModuleRef weir_compile_unit(struct weir_build *build, const struct weir_source_unit *unit) {
  if (unit->main.text.size > WEIR_MAX_SOURCE_BYTES) {
    weir_build_error(build, NULL, "the source is larger than the limit of %d MiB",
                     WEIR_MAX_SOURCE_BYTES >> 20);
    return NULL;
  }
  weir_keep_source(build, unit->main);
  char *log;
  LLVMModuleRef module = run_clang(build, unit, (struct attempt){0}, &log);
  if (!module && redefines_a_name(log))
    module = compile_without_extensions(build, unit, &log);
  fputs(log, build->log);
  if (!module)
    suggest_language(build, unit, log);
  return module;
}
