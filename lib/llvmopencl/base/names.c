#include "llvmopencl/base/names.h"

#include "llvmopencl/bridge/module.h"

#include <stdlib.h>
#include <string.h>

static const char *without(const char *prefix, const char *name) {
  return strncmp(name, prefix, strlen(prefix)) == 0 ? name + strlen(prefix) : name;
}

/* SYCL names a kernel by a type, with the symbol of that type's name. */
const char *weir_demangled(struct weir_pool *pool, const char *symbol) {
  symbol = without(WEIR_BODY_PREFIX, symbol);
  char *plain = weir_llvm_demangle(symbol);
  const char *name = plain ? weir_format(pool, "%s", without("typeinfo name for ", plain)) : symbol;
  free(plain);
  return name;
}
