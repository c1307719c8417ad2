/* The one platform. */
#ifndef WEIR_PLATFORM_H
#define WEIR_PLATFORM_H

#include "object.h"

struct _cl_platform_id {
  struct weir_object object;
};

extern struct _cl_platform_id weir_platform;
extern struct weir_kind weir_platform_kind;

#endif
