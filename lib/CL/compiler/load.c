/* Maps a kernel's code and its program's variables into the process. */
#include "cancellation.h"
#include "compiler/fetch.h"
#include "format/file.h"
#include "format/old_glibc.h"
#include "profile/profile.h"
#include "settings.h"
#include "waiting.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* dlopen matches by name, and descriptors' numbers come again, so each load spells its path in
 * another way: with "/." or "//" for each bit of a count. The path leads through a folder's
 * descriptor, so that a debugger which tries it later does not open a pipe of the application's. It
 * has the thread's number, since a debugger would take "self" for itself. */
static void *open_descriptor(int file) {
  static _Atomic uint64_t loads;
  char thread[64] = "";
  if (readlink("/proc/thread-self", thread, sizeof thread - 1) < 0)
    return NULL;
  int folder = open("/proc/thread-self/fd", O_PATH | O_CLOEXEC);
  if (folder < 0)
    return NULL;
  char bits[2 * 64 + 1] = "";
  char *end = bits;
  for (uint64_t count = ++loads; count; count /= 2)
    end = stpcpy(end, count % 2 ? "/." : "//");
  char path[256];
  snprintf(path, sizeof path, "/proc/%s/fd/%d%s/%d", thread, folder, bits, file);
  void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  close(folder);
  return library;
}

static void *open_from_memory(const char *kernel, struct weir_bytes shared_object) {
  char name[128];
  snprintf(name, sizeof name, "weir:%s", kernel);
  int file = weir_memory_file(name, shared_object);
  if (file < 0)
    return NULL;
  void *library = open_descriptor(file);
  close(file);
  return library;
}

/* The code has no search path of its own, and a package may keep these libraries beside the driver.
 * Once loaded they are found by name, and they stay. */
static void load_companions(struct weir_bytes shared_object) {
  static const char *const NAMES[] = {"libsleef.so.3", "libgcc_s.so.1"};
  for (size_t i = 0; i < sizeof NAMES / sizeof *NAMES; i++)
    if (memmem(shared_object.data, shared_object.size, NAMES[i], strlen(NAMES[i])))
      dlopen(NAMES[i], RTLD_LAZY | RTLD_LOCAL);
}

/* Code that is mapped from the cache's file crashes if that is rewritten. So the file is only for
 * the sake of tools, and for a system that forbids code in memory files. */
static void *open_library(const struct weir_request *request, const struct weir_fetched *fetched) {
  const char *file = fetched->file.text;
  void *library = NULL;
  load_companions(fetched->reply.output);
  if (*file && request->source_folder)
    library = dlopen(file, RTLD_NOW | RTLD_LOCAL);
  if (!library)
    library = open_from_memory(request->kernel, fetched->reply.output);
  if (!library && *file)
    library = dlopen(file, RTLD_NOW | RTLD_LOCAL);
  return library;
}

static atomic_bool has_loaded;

static bool open_code(const struct weir_request *request, const struct weir_fetched *fetched,
                      struct weir_loaded_code *loaded, char **log) {
  *loaded = (struct weir_loaded_code){.library = open_library(request, fetched)};
  if (loaded->library)
    loaded->code = dlsym(loaded->library, WEIR_CODE_SYMBOL);
  if (loaded->code && loaded->code->abi == WEIR_LAUNCH_ABI) {
    atomic_store(&has_loaded, true);
    if (weir_settings()->compiler.explain)
      fputs(fetched->reply.log, stderr);
    return true;
  }
  const char *cause = loaded->code ? "it is of another release" : strerrordesc_np(errno);
  const char *loader_cause = dlerror();
  if (asprintf(log, "error: cannot load the code: %s\n", loader_cause ? loader_cause : cause) < 0)
    *log = NULL;
  weir_code_unload(loaded);
  return false;
}

cl_int weir_code_load(const struct weir_container *program, const char *kernel,
                      const struct weir_variant *variant, struct weir_ticket *ticket,
                      struct weir_loaded_code *loaded, char **log) {
  WEIR_DEFER_CANCELLATION();
  const struct weir_compiler_settings *settings = &weir_settings()->compiler;
  uint64_t started = weir_now_ns();
  struct weir_bytes stored = program->stored;
  struct weir_request request = {.kind = WEIR_REQUEST_CODE,
                                 .input_count = 1,
                                 .inputs = &stored,
                                 .kernel = kernel,
                                 .cpu = settings->cpu,
                                 .variant = *variant,
                                 .explain = settings->explain || settings->shows_symbols ||
                                            weir_settings()->profile};
  struct weir_cache_path source;
  if (settings->shows_symbols || program->variant_flags & WEIR_VARIANT_DEBUG) {
    source = weir_store_source(program);
    request.source_folder = source.text;
    request.variant.flags |= WEIR_VARIANT_LINES;
  }
  struct weir_fetched fetched = {0};
  cl_int status = CL_OUT_OF_RESOURCES;
  *log = NULL;
  /* Where no code can be loaded at all, the caller is to learn so at once. */
  if (!weir_fetch(&request, atomic_load(&has_loaded) ? ticket : NULL, &fetched))
    status = CL_OUT_OF_HOST_MEMORY;
  else if (fetched.reply.outcome == WEIR_OUTCOME_UNDER_WAY)
    status = CL_SUCCESS;
  else if (fetched.reply.outcome != WEIR_OUTCOME_DONE)
    *log = strdup(fetched.reply.log);
  else if (open_code(&request, &fetched, loaded, log))
    status = CL_SUCCESS;
  if (weir_settings()->profile)
    weir_profile_code(started, fetched.is_cached, program, kernel, status ? NULL : loaded->code,
                      status ? "" : fetched.reply.log);
  weir_owner_release(&fetched.owner);
  return status;
}

void weir_code_unload(struct weir_loaded_code *loaded) {
  if (loaded->library)
    dlclose(loaded->library);
  *loaded = (struct weir_loaded_code){0};
}

void *weir_program_data_create(const struct weir_container *program) {
  const struct weir_program_data *data = &program->data;
  void *block;
  if (posix_memalign(&block, data->alignment > sizeof block ? data->alignment : sizeof block,
                     data->size) != 0)
    return NULL;
  char *bytes = block;
  memcpy(bytes, data->initial.data, data->initial.size);
  memset(bytes + data->initial.size, 0, data->size - data->initial.size);
  for (uint32_t i = 0; i < data->relocation_count; i++) {
    uint64_t address = (uintptr_t)bytes + data->relocations[i].target;
    memcpy(bytes + data->relocations[i].offset, &address, sizeof address);
  }
  return block;
}
