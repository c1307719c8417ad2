/* Compiles a case to SPIR-V with another program, which takes Clang's options. */
#ifndef BARRIERS_SPIRV_H
#define BARRIERS_SPIRV_H

#include <stdio.h>

struct module {
  char *bytes; /* to be freed */
  size_t size;
};

/* `compiler` and `options` are split at blanks. If the compiler fails, the result is empty and
 * `report` has the first line of its complaint. */
struct module compile_to_spirv(const char *compiler, const char *options, const char *source,
                               FILE *report);

#endif
