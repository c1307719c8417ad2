/* Maps a kernel's code and its program's variables into the process. */
#include "compiler/fetch.h"
#include "format/file.h"
#include "settings.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* dlopen matches by name, so the descriptor stays open, and its number taken, until dlclose. The
 * name has the process's number and not "self", which a debugger would take for itself. */
static void open_from_memory(struct weir_bytes shared_object, struct weir_loaded_code *loaded) {
  char process[32] = "";
  loaded->descriptor = weir_memory_file("weir-kernel", shared_object);
  if (loaded->descriptor < 0 || readlink("/proc/self", process, sizeof process - 1) < 0)
    return;
  char path[64];
  snprintf(path, sizeof path, "/proc/%s/fd/%d", process, loaded->descriptor);
  loaded->library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
}

static bool open_code(const struct weir_fetched *fetched, struct weir_loaded_code *loaded,
                      char **log) {
  *loaded = (struct weir_loaded_code){.descriptor = -1};
  if (*fetched->file.text)
    loaded->library = dlopen(fetched->file.text, RTLD_NOW | RTLD_LOCAL);
  if (!loaded->library) {
    dlerror();
    open_from_memory(fetched->reply.output, loaded);
  }
  if (loaded->library)
    loaded->code = dlsym(loaded->library, WEIR_CODE_SYMBOL);
  if (loaded->code && loaded->code->abi == WEIR_LAUNCH_ABI) {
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
                      const struct weir_variant *variant, struct weir_loaded_code *loaded,
                      char **log) {
  struct weir_bytes stored = program->stored;
  struct weir_request request = {.kind = WEIR_REQUEST_CODE,
                                 .input_count = 1,
                                 .inputs = &stored,
                                 .kernel = kernel,
                                 .cpu = weir_settings()->compiler.cpu,
                                 .variant = *variant,
                                 .explain = weir_settings()->compiler.explain};
  struct weir_fetched fetched = {0};
  cl_int status = CL_OUT_OF_RESOURCES;
  *log = NULL;
  if (!weir_fetch(&request, &fetched))
    status = CL_OUT_OF_HOST_MEMORY;
  else if (fetched.reply.outcome != WEIR_OUTCOME_DONE)
    *log = strdup(fetched.reply.log);
  else if (open_code(&fetched, loaded, log))
    status = CL_SUCCESS;
  weir_owner_release(&fetched.owner);
  return status;
}

void weir_code_unload(struct weir_loaded_code *loaded) {
  if (loaded->library)
    dlclose(loaded->library);
  if (loaded->descriptor > STDERR_FILENO)
    close(loaded->descriptor);
  *loaded = (struct weir_loaded_code){.descriptor = -1};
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
