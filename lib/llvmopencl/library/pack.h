/* The built-in library as weircc holds it: a sorted index of symbols, and one small bitcode module
 * for each name in OpenCL C, with all its overloads. A build parses only the modules it calls. */
#ifndef WEIR_PACK_H
#define WEIR_PACK_H

#include <stdint.h>

/* Offsets count from the start of the pack. */
struct weir_pack_entry {
  uint32_t symbol_offset;
  uint32_t module_offset;
  uint32_t module_bytes;
  uint32_t properties; /* enum weir_builtin_property */
};

struct weir_pack {
  uint32_t count;
  struct weir_pack_entry entries[];
};

extern const struct weir_pack weir_builtin_pack;

#endif
