/* What a device answers about SPIR-V. */
#include "spirv_info.h"

#include <spirv/unified1/spirv.h>
#include <weir/spirv.h>

/* cl_khr_spirv_queries, which Debian 12's headers lack. */
enum {
  DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS = 0x12B9,
  DEVICE_SPIRV_EXTENSIONS,
  DEVICE_SPIRV_CAPABILITIES,
};

#define VERSION(minor) {CL_MAKE_VERSION(1, minor, 0), "SPIR-V"},
#define VERSION_TEXT(minor) " SPIR-V_1." #minor
#define TEXT(text) text,
#define NAME(name) #name,
#define CAPABILITY(name) SpvCapability##name,

static const cl_name_version VERSIONS[] = {WEIR_SPIRV_VERSIONS(VERSION)};
static const char SPACED_VERSIONS[] = WEIR_SPIRV_VERSIONS(VERSION_TEXT);
static const char *const SETS[] = {WEIR_SPIRV_INSTRUCTION_SETS(TEXT)};
static const char *const EXTENSIONS[] = {WEIR_SPIRV_EXTENSIONS(NAME)};
static const cl_uint CAPABILITIES[] = {WEIR_SPIRV_CAPABILITIES(CAPABILITY)};

static const struct weir_answer ANSWERS[] = {
    {CL_DEVICE_IL_VERSION, SPACED_VERSIONS + 1, sizeof SPACED_VERSIONS - 1},
    {CL_DEVICE_ILS_WITH_VERSION, VERSIONS, sizeof VERSIONS},
    {DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS, SETS, sizeof SETS},
    {DEVICE_SPIRV_EXTENSIONS, EXTENSIONS, sizeof EXTENSIONS},
    {DEVICE_SPIRV_CAPABILITIES, CAPABILITIES, sizeof CAPABILITIES},
};

const struct weir_answer *weir_spirv_answer(cl_device_info name) {
  return weir_find_answer(ANSWERS, WEIR_COUNT(ANSWERS), name);
}
