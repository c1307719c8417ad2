/* Calls an extension's function by its name, which the loader does not export. */
#ifndef WEIR_TESTS_API_EXTENSION_H
#define WEIR_TESTS_API_EXTENSION_H

#include "CL/khronos.h"
#include "api/common.h"

#define EXTENSION(name)                                                                            \
  ((__typeof__(name) *)not_null(clGetExtensionFunctionAddressForPlatform(test_platform(), #name)))

#endif
