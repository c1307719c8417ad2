/* Under -g -cl-opt-disable a variable stays one plain object on the stack, where a debugger finds
 * it. It holds the running work-item's value: a region copies that in as it starts, and out as it
 * leaves. A pointer to the variable stays right, since every work-item sees the same address. */
#include "llvmopencl/regions/regions.h"

void weir_adopt_variables(struct weir_unit *unit) {
  foreach_value (variable, weir_instructions(unit->ir, unit->kernel)) {
    if (!LLVMIsAAllocaInst(variable))
      continue;
    struct weir_slot *slot = weir_new_slot(unit, weir_stem(unit->ir->pool, variable),
                                           LLVMGetAllocatedType(variable), false);
    LLVMSetAlignment(slot->address, LLVMGetAlignment(variable));
    weir_move_declarations(variable, slot->address, false);
    weir_replace(variable, slot->address);
    weir_push(unit->ir->pool, unit->regions->variables, slot);
  }
}

static void copy_before(struct weir_unit *unit, LLVMValueRef position, const struct weir_slot *to,
                        const struct weir_slot *from, LLVMMetadataRef location) {
  struct weir_ir *ir = unit->ir;
  build_before(ir, position);
  LLVMSetCurrentDebugLocation2(ir->builder, location);
  LLVMValueRef target = weir_element_of(unit, to);
  LLVMBuildMemCpy(ir->builder, target, 1, weir_element_of(unit, from), 1,
                  integer(ir->i64, (int64_t)size_of(ir, to->type)));
}

/* A debugger that steps out of the first region must stop here. It would take the next work-item
 * for a new call of the kernel's body, and step over it. */
static LLVMMetadataRef outside_the_body(const struct weir_unit *unit) {
  LLVMMetadataRef scope = LLVMGetSubprogram(unit->kernel);
  return scope ? LLVMDIBuilderCreateDebugLocation(unit->ir->context, LLVMDISubprogramGetLine(scope),
                                                  0, scope, NULL)
               : NULL;
}

void weir_swap_variables(struct weir_unit *unit) {
  struct weir_regions *regions = unit->regions;
  if (regions->all.count == 1)
    return;
  foreach_item (variable, regions->variables) {
    const struct weir_slot *saved = weir_new_slot(unit, variable->name, variable->type, true);
    foreach_item (region, regions->all) {
      /* With no line, a breakpoint cannot come before the variables are in place. */
      if (region->index)
        copy_before(unit, LLVMGetFirstInstruction(region->head->block), variable, saved, NULL);
      foreach_item (exit, region->exits)
        if (exit->target)
          copy_before(unit, LLVMGetBasicBlockTerminator(exit->block), saved, variable,
                      region->index ? NULL : outside_the_body(unit));
    }
  }
}
