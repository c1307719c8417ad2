/* From SPIR-V to a module. The files that its lines name are kept for the checker's reports: the
 * text that the module holds or, failing that, what is on disk now. */
#include "llvmopencl/frontend/source.h"

#include "llvmopencl/base/checked.h"
#include "llvmopencl/spirv/spirv.h"

#include <string.h>
#include <weir/features.h>

struct files {
  struct weir_build *build;
  size_t bytes_left;
};

static void note_file(void *context, const char *path, const char *text) {
  struct files *files = context;
  struct weir_owner *owner = &files->build->owner;
  if (text)
    weir_keep_source(files->build,
                     (struct weir_source_file){weir_owned_text(owner, "%s", path),
                                               {weir_owned_text(owner, "%s", text), strlen(text)}});
  else
    weir_keep_file(files->build, path, &files->bytes_left);
}

static bool has_option(const struct weir_options *options, const char *option) {
  for (size_t i = 0; i < options->clang_argument_count; i++)
    if (strcmp(options->clang_arguments[i], option) == 0)
      return true;
  return false;
}

LLVMModuleRef weir_read_spirv_unit(struct weir_build *build, const struct weir_source_unit *unit) {
  struct weir_bytes module = unit->main.text;
  if (module.size > WEIR_MAX_SOURCE_BYTES) {
    weir_build_error(build, NULL, "the module is larger than the limit of %d MiB",
                     WEIR_MAX_SOURCE_BYTES >> 20);
    return NULL;
  }
  void *aligned = memcpy(weir_owned_array(&build->owner, module.size, 1), module.data, module.size);
  struct files files = {build, WEIR_MAX_SOURCE_BYTES};
  struct weir_spirv_job job = {
      .module = {aligned, module.size},
      .name = unit->main.name,
      .log = build->log,
      .has_uniform_groups = has_option(unit->options, "-cl-uniform-work-group-size"),
      .is_relaxed = has_option(unit->options, "-cl-fast-relaxed-math") ||
                    has_option(unit->options, "-cl-unsafe-math-optimizations"),
      .note_file = note_file,
      .context = &files};
  return weir_read_spirv(build->context, &job);
}
