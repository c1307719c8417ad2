/* The platform. */
#include "platform.h"

#include "compiler/compiler.h"
#include "config.h"
#include "info.h"

#include <pthread.h>
#include <weir/features.h>

#define SPACED(name) " " #name
#define VERSIONED(name) {CL_MAKE_VERSION(1, 0, 0), #name},
#define REVISED(name, major, minor, patch) {CL_MAKE_VERSION(major, minor, patch), #name},

struct weir_kind weir_platform_kind =
    WEIR_KIND("a platform", struct _cl_platform_id, CL_INVALID_PLATFORM, NULL);

struct _cl_platform_id weir_platform = {{.dispatch = &weir_dispatch, .kind = &weir_platform_kind}};

static cl_name_version extensions[] = {WEIR_DEVICE_EXTENSIONS(VERSIONED)};

static void revise_versions(void) {
  static const cl_name_version REVISIONS[] = {WEIR_EXTENSION_VERSIONS(REVISED)};
  for (size_t revision = 0; revision < WEIR_COUNT(REVISIONS); revision++)
    for (size_t index = 0; index < WEIR_COUNT(extensions); index++)
      if (strcmp(extensions[index].name, REVISIONS[revision].name) == 0)
        extensions[index].version = REVISIONS[revision].version;
}

struct weir_answer weir_extensions_answer(cl_uint name, bool with_versions) {
  static const char NAMES[] = WEIR_DEVICE_EXTENSIONS(SPACED);
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, revise_versions);
  return with_versions ? (struct weir_answer){name, extensions, sizeof extensions}
                       : (struct weir_answer){name, NAMES + 1, sizeof NAMES - 1};
}

cl_int clGetPlatformIDs(cl_uint num_entries, cl_platform_id *platforms, cl_uint *num_platforms) {
  WEIR_ENTER();
  WEIR_REQUIRE(platforms ? num_entries > 0 : num_platforms != NULL, CL_INVALID_VALUE,
               "there is no room for an answer");
  if (platforms)
    platforms[0] = &weir_platform;
  if (num_platforms)
    *num_platforms = 1;
  return CL_SUCCESS;
}

WEIR_EXPORTED cl_int clIcdGetPlatformIDsKHR(cl_uint num_entries, cl_platform_id *platforms,
                                            cl_uint *num_platforms) {
  return clGetPlatformIDs(num_entries, platforms, num_platforms);
}

WEIR_EXPORTED cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info param_name,
                                       size_t param_value_size, void *param_value,
                                       size_t *param_value_size_ret) {
  WEIR_ENTER();
  if (platform)
    WEIR_CHECK(platform, weir_platform_kind);
  const struct weir_answer answers[] = {
      WEIR_LITERAL(CL_PLATFORM_PROFILE, "FULL_PROFILE"),
      WEIR_LITERAL(CL_PLATFORM_VERSION, "OpenCL 3.1 Weir " PACKAGE_VERSION),
      WEIR_VALUE(CL_PLATFORM_NUMERIC_VERSION, cl_version, CL_MAKE_VERSION(3, 1, 0)),
      WEIR_LITERAL(CL_PLATFORM_NAME, "Weir"),
      WEIR_LITERAL(CL_PLATFORM_VENDOR, "The Weir project"),
      weir_extensions_answer(CL_PLATFORM_EXTENSIONS, false),
      weir_extensions_answer(CL_PLATFORM_EXTENSIONS_WITH_VERSION, true),
      WEIR_VALUE(CL_PLATFORM_HOST_TIMER_RESOLUTION, cl_ulong, 1),
      WEIR_LITERAL(CL_PLATFORM_ICD_SUFFIX_KHR, "WEIR"),
  };
  return WEIR_ANSWER(WEIR_QUERY, answers);
}

cl_int clUnloadCompiler(void) {
  weir_compiler_unload();
  return CL_SUCCESS;
}

cl_int clUnloadPlatformCompiler(cl_platform_id platform) {
  WEIR_ENTER();
  WEIR_CHECK(platform, weir_platform_kind);
  return clUnloadCompiler();
}
