/* How the lanes of a load or store lie in memory. */
#ifndef WEIR_ACCESSES_H
#define WEIR_ACCESSES_H

#include "llvmopencl/analysis/objects.h"
#include "llvmopencl/analysis/shapes.h"

enum weir_access_kind {
  WEIR_UNIFORM_ACCESS,
  WEIR_CONTIGUOUS,
  WEIR_REVERSED,
  WEIR_STRIDED,
  /* Gathered, unless a test at run time finds it contiguous. */
  WEIR_TESTED,
  WEIR_GATHERED,
  /* Volatile, atomic, or of a type whose vector is packed. */
  WEIR_SERIAL,
};

enum weir_access_kind weir_classify_access(struct weir_ir *ir, const struct weir_shapes *shapes,
                                           LLVMValueRef access);

enum {
  WEIR_MAX_INTERLEAVE = 16
};

/* Strided accesses of one block to the fields of the same records, as splitting a vector or a
 * struct leaves them. Nothing between them conflicts, so they can be one wide access. */
struct weir_interleaving {
  unsigned fields;                           /* the stride, in elements */
  LLVMValueRef members[WEIR_MAX_INTERLEAVE]; /* by field; the first is never NULL */
  unsigned count;
  unsigned extent;   /* one more than the last field that has a member */
  unsigned leader;   /* the field of the member that comes first in the block */
  LLVMValueRef last; /* the member that comes last */
};

/* Gathers the accesses that go with a strided one and follow it, leaving out those in `taken`.
 * Returns NULL if too few of the fields are used. */
struct weir_interleaving *weir_find_interleaving(struct weir_ir *ir,
                                                 const struct weir_shapes *shapes,
                                                 LLVMValueRef access, const struct weir_map *taken);

/* Whether the low 32 bits of this pointer's offset from its base decide it. */
static inline bool is_in_small_object(LLVMValueRef pointer) {
  return weir_object_kind(weir_base_of(pointer)) >= WEIR_SMALL_OBJECT;
}

#endif
