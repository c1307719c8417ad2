/* Tags each access with the memory that it touches. Address spaces do not overlap, nor do distinct
 * local objects, but LLVM knows neither once they have become offsets into one block. A barrier has
 * no tag, so nothing moves across it. */
#include "llvmopencl/analysis/objects.h"
#include "llvmopencl/unit/unit.h"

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

static void tag(struct weir_ir *ir, LLVMValueRef access, struct weir_map *names) {
  LLVMValueRef object = weir_object_of(ir, weir_address(access));
  unsigned space = space_of(object ? object : weir_address(access));
  if (space >= WEIR_GENERIC_SPACE)
    return;
  if (space == WEIR_LOCAL_SPACE && is_distinct_local(object)) {
    if (!weir_get(names, object))
      weir_put(ir->pool, names, object,
               (void *)weir_format(ir->pool, "local %s #%u", weir_name(object), names->count));
    weir_tag_access(ir, access, areas[space], weir_get(names, object));
  } else {
    weir_tag_access(ir, access, NULL, areas[space]);
  }
  /* Only one thread ever sees a group's local memory. */
  if (space == WEIR_LOCAL_SPACE && LLVMIsAtomic(access))
    LLVMSetAtomicSingleThread(access, true);
}

void weir_tag_memory(struct weir_unit *unit) {
  struct weir_map names = {0};
  foreach_value (instruction, weir_instructions(unit->ir, unit->kernel))
    if (weir_address(instruction) && !weir_tag_name(unit->ir, instruction))
      tag(unit->ir, instruction, &names);
}
