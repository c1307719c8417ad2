/* Tags each access with the memory that it touches. Address spaces do not overlap, nor do distinct
 * local objects, nor the buffers of a launch that promises so. LLVM knows none of that. `noalias`
 * would let it carry a loaded value across a barrier, but a barrier has no tag, so nothing does. */
#include "llvmopencl/analysis/objects.h"
#include "llvmopencl/prepare/prepare.h"

static const char *const areas[] = {
    [WEIR_PRIVATE_SPACE] = "private",
    [WEIR_GLOBAL_SPACE] = "global",
    [WEIR_CONSTANT_SPACE] = "constant",
    [WEIR_LOCAL_SPACE] = "local",
};

/* After "ids", the one local object left is the whole of local memory. */
static bool is_distinct_local(LLVMValueRef object) {
  return object && weir_object_kind(object) != WEIR_OWNED_OBJECT;
}

/* Before "ids", an argument that no other overlaps. */
static bool is_distinct_buffer(const struct weir_unit *unit, LLVMValueRef object) {
  uint32_t flags = unit->job->variant.flags;
  return LLVMIsAArgument(object) && !unit->sub_group_size &&
         (flags & WEIR_VARIANT_DISJOINT ||
          (flags & WEIR_VARIANT_RESTRICT && weir_marked(object, WEIR_RESTRICT_MARK)));
}

static void tag(struct weir_unit *unit, LLVMValueRef access, struct weir_map *names) {
  struct weir_ir *ir = unit->ir;
  LLVMValueRef object = weir_object_of(ir, weir_address(access));
  unsigned space = space_of(object ? object : weir_address(access));
  /* A callee's parameters may point anywhere. */
  object = function_of(access) == unit->kernel ? object : NULL;
  if (space >= WEIR_GENERIC_SPACE)
    return;
  if ((space == WEIR_LOCAL_SPACE && is_distinct_local(object)) ||
      (space == WEIR_GLOBAL_SPACE && is_distinct_buffer(unit, object))) {
    if (!weir_get(names, object))
      weir_put(ir->pool, names, object,
               (void *)weir_format(ir->pool, "%s %s #%u", areas[space], weir_name(object),
                                   names->count));
    weir_tag_access(ir, access, areas[space], weir_get(names, object));
  } else if (space == WEIR_GLOBAL_SPACE && LLVMIsAArgument(object) && !unit->sub_group_size) {
    weir_tag_access(ir, access, areas[space], "other buffers");
  } else {
    weir_tag_access(ir, access, NULL, areas[space]);
  }
  /* Only one thread ever sees a group's local memory. */
  if (space == WEIR_LOCAL_SPACE && LLVMIsAtomic(access))
    LLVMSetAtomicSingleThread(access, true);
}

void weir_tag_memory(struct weir_unit *unit) {
  struct weir_map names = {0};
  foreach_value (function, weir_bodies(unit->ir, NULL))
    foreach_value (instruction, weir_instructions(unit->ir, function))
      if (weir_address(instruction) && !weir_tag_name(unit->ir, instruction))
        tag(unit, instruction, &names);
}
