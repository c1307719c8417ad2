#include "llvmopencl/analysis/accesses.h"

#include <weir/launch.h>

/* A window may be this many times as long as what the lanes move. */
enum {
  MAX_SPREAD = 4
};

/* An id times a run-time value, as in a walk down a column, is hardly ever contiguous. */
static bool has_unknown_stride(const struct weir_shapes *shapes, LLVMValueRef value,
                               unsigned depth) {
  if (!depth || weir_shape_of(shapes, value).kind != WEIR_IRREGULAR)
    return false;
  if (has_opcode(value, LLVMMul))
    return weir_shape_of(shapes, operand(value, 0)).kind <= WEIR_LINEAR &&
           weir_shape_of(shapes, operand(value, 1)).kind <= WEIR_LINEAR;
  foreach_operand (i, value)
    if (has_unknown_stride(shapes, operand(value, i), depth - 1))
      return true;
  return false;
}

/* Describes lanes that lie at these offsets from lane 0, if they are close together. */
static bool fit_window(struct weir_access *access, const int64_t *offsets, unsigned lanes) {
  int64_t size = access->size;
  int64_t reach = (int64_t)MAX_SPREAD * lanes * access->components * size;
  int64_t least = 0;
  int64_t most = 0;
  bool in_order = true;
  for (unsigned lane = 0; lane < lanes; lane++) {
    if (offsets[lane] % size || offsets[lane] < -reach || offsets[lane] > reach)
      return false;
    least = offsets[lane] < least ? offsets[lane] : least;
    most = offsets[lane] > most ? offsets[lane] : most;
    in_order &= offsets[lane] == size * lane * access->components;
  }
  if (most - least >= reach || (!in_order && most - least >= WEIR_MEMORY_PADDING / 4))
    return false;
  access->kind = in_order ? WEIR_CONTIGUOUS : WEIR_PERMUTED;
  access->span = (unsigned)((most - least) / size) + access->components;
  access->before = (unsigned)(-least / size);
  for (unsigned lane = 0; lane < lanes; lane++)
    access->position[lane] = (unsigned)((offsets[lane] - least) / size);
  return true;
}

static void classify_address(struct weir_ir *ir, const struct weir_shapes *shapes,
                             LLVMValueRef address, struct weir_access *access) {
  struct weir_shape shape = weir_shape_of(shapes, address);
  unsigned lanes = shapes->bundle.lanes;
  int64_t offsets[WEIR_MAX_LANES];
  access->kind = WEIR_GATHERED;
  if (shape.kind == WEIR_LINEAR && (shape.bits == 64 || is_in_small_object(address))) {
    for (unsigned lane = 0; lane < lanes; lane++)
      offsets[lane] = (int64_t)((uint64_t)shape.stride * lane);
    if (!fit_window(access, offsets, lanes))
      access->kind = WEIR_STRIDED;
  } else if (shape.kind == WEIR_LINEAR) {
    if (shape.stride == (int64_t)access->size * access->components)
      access->kind = WEIR_TESTED;
  } else if (shape.kind == WEIR_IRREGULAR) {
    if (is_in_small_object(address) && weir_find_pattern(ir, shapes, address, offsets))
      fit_window(access, offsets, lanes);
    else if (!has_unknown_stride(shapes, address, 8))
      access->kind = WEIR_TESTED;
  }
}

struct weir_access weir_classify_access(struct weir_ir *ir, const struct weir_shapes *shapes,
                                        LLVMValueRef instruction) {
  struct weir_access access = {.kind = WEIR_SERIAL, .components = 1};
  if (!weir_is_plain_access(instruction))
    return access;
  access.components = components_of(weir_accessed_type(instruction));
  access.type = component_type(weir_accessed_type(instruction));
  access.size = (unsigned)size_of(ir, access.type);
  if (weir_shape_of(shapes, weir_address(instruction)).kind == WEIR_UNIFORM)
    access.kind = WEIR_UNIFORM_ACCESS;
  else if (access.size && access.size <= 8 &&
           LLVMSizeOfTypeInBits(ir->layout, access.type) == 8ULL * access.size)
    classify_address(ir, shapes, weir_address(instruction), &access);
  return access;
}
