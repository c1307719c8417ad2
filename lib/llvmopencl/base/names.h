/* Symbols as the source has them. */
#ifndef WEIR_NAMES_H
#define WEIR_NAMES_H

#include "llvmopencl/base/pool.h"

/* Clang calls a kernel's body so, and other modules call the kernel by that name. */
#define WEIR_BODY_PREFIX "__clang_ocl_kern_imp_"

/* Without parameters. A name that is not mangled comes back as it is. */
const char *weir_demangled(struct weir_pool *pool, const char *symbol);

#endif
