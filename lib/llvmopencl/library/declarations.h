/* The built-ins of extensions, as far as Clang's own table of them does not serve. */
#ifndef WEIR_DECLARATIONS_H
#define WEIR_DECLARATIONS_H

#include "llvmopencl/bridge/clang.h"

/* Gives the overloads of a built-in that Clang does not know, and their number. */
weir_clang_declare weir_declare_builtin;

/* Whether OpenCL C left this name to programs until an extension took it. */
bool weir_is_late_builtin(const char *name);

#endif
