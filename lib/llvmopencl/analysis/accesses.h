/* How the lanes of a load or store lie in memory. */
#ifndef WEIR_ACCESSES_H
#define WEIR_ACCESSES_H

#include "llvmopencl/analysis/induction.h"
#include "llvmopencl/analysis/objects.h"
#include "llvmopencl/analysis/shapes.h"
#include "llvmopencl/base/target.h"

enum weir_access_kind {
  WEIR_UNIFORM_ACCESS,
  WEIR_CONTIGUOUS,
  /* Close together, in an order that is known: reversed, with a short stride, a butterfly. */
  WEIR_PERMUTED,
  /* Far apart, at distances that are known. */
  WEIR_STRIDED,
  /* Contiguous, or the same, within each of the rows that a vector holds. */
  WEIR_SEGMENTED,
  /* Gathered, unless a test at run time finds the lanes side by side. */
  WEIR_TESTED,
  WEIR_GATHERED,
  /* Volatile, atomic, or of a type whose vector is packed. */
  WEIR_SERIAL,
};

/* Where a load that would be gathered first looks for all its lanes, in a few whole vectors. */
enum weir_window {
  WEIR_NO_WINDOW,
  WEIR_FROM_FIRST_LANE,
  /* The first or the last, for a coordinate that may as well fall along the lanes as rise. */
  WEIR_FROM_LESSER_END,
  /* Finding that lane is slow, but is done outside the loop. */
  WEIR_FROM_LEAST_LANE,
  /* From the part of the address that the lanes share, as for a small table. */
  WEIR_FROM_START,
  /* The same, where the size of the table or the type of its index says how far the lanes may lie.
   */
  WEIR_WHOLE_TABLE,
};

enum {
  /* The longest window that rests on a guess. */
  WEIR_GUESSED_BYTES = 128
};

struct weir_access {
  enum weir_access_kind kind;
  /* Each lane moves this many components, of this type and size. */
  unsigned components;
  LLVMTypeRef type;
  unsigned size;
  /* Unless segmented or worse: how many bytes after lane 0 each lane lies. */
  int64_t offsets[WEIR_MAX_LANES];
  /* If permuted: the lanes touch a window of `span` components that starts `before` components
   * before lane 0, and each lane starts at its `position` in the window. */
  unsigned span;
  unsigned before;
  unsigned position[WEIR_MAX_LANES];
  /* If segmented: the lanes of a row, and whether they share one element. */
  unsigned segment;
  bool is_broadcast;
  enum weir_window window;
  unsigned table_bytes; /* if the window is the whole table */
};

struct weir_access *weir_classify_access(struct weir_ir *ir, const struct weir_shapes *shapes,
                                         LLVMValueRef instruction);

/* A pointer's offset from its base, with the sums and constant factors in its indices multiplied
 * out, so that `a[i + 1]` and `a[i]` have the same terms. It holds in the bits that decide the
 * address. */
struct weir_offset weir_expand_offset(struct weir_ir *ir, LLVMValueRef pointer);

/* The same, as if no index wrapped round. Only choices may rest on it. */
struct weir_offset weir_expand_index(struct weir_ir *ir, LLVMValueRef pointer);

/* Whether `other` lies a constant number of bytes from `access`, and if so how many. */
bool weir_bytes_apart(struct weir_ir *ir, LLVMValueRef access, LLVMValueRef other, int64_t *bytes);

/* Whether each trip of a loop moves a pointer by a constant, and if so by how many bytes. */
bool weir_trip_stride(struct weir_ir *ir, const struct weir_flow *flow,
                      const struct weir_loop *loop, LLVMValueRef pointer, int64_t *bytes);

enum weir_pattern {
  WEIR_NO_PATTERN,
  WEIR_REPEATED_PATTERN,
  /* It differs among the vectors, and in most of them the lanes span `reach` bytes or more. */
  WEIR_SPREAD_PATTERN,
};

/* Finds how many bytes after lane 0's address each lane's lies, if that is the same in every vector
 * of a row. Needs a pointer into a small object. */
enum weir_pattern weir_find_pattern(struct weir_ir *ir, const struct weir_shapes *shapes,
                                    LLVMValueRef pointer, int64_t reach, int64_t *offsets);

/* windows.c */

/* Whether a phi is an induction to which each trip adds the same in all lanes. */
bool weir_steps_alike(struct weir_ir *ir, const struct weir_shapes *shapes, LLVMValueRef phi,
                      struct weir_induction *induction);
/* Whether an access lies in a loop that leaves the distances between its lanes as they are. */
bool weir_keeps_distances(struct weir_ir *ir, const struct weir_shapes *shapes,
                          LLVMValueRef access);
void weir_choose_window(struct weir_ir *ir, const struct weir_shapes *shapes, LLVMValueRef load,
                        struct weir_access *access);
/* The size of an access's window, or 0 if it has none on this target. */
unsigned weir_window_bytes(const struct weir_target *target, const struct weir_access *access,
                           unsigned lanes);

/* Whether the low 32 bits of this pointer's offset from its base decide it. */
static inline bool is_in_small_object(LLVMValueRef pointer) {
  return weir_object_kind(weir_base_of(pointer)) >= WEIR_SMALL_OBJECT;
}

#endif
