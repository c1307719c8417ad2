/* The one platform. */
#ifndef WEIR_PLATFORM_H
#define WEIR_PLATFORM_H

#include "info.h"
#include "object.h"

/* For the three functions that the ICD loader looks up in the library. */
#define WEIR_EXPORTED __attribute__((visibility("default")))

struct _cl_platform_id {
  struct weir_object object;
};

/* For both the platform's and the device's answers: the extensions' names, or with versions. */
struct weir_answer weir_extensions_answer(cl_uint name, bool with_versions);

extern struct _cl_platform_id weir_platform;
extern struct weir_kind weir_platform_kind;

#endif
