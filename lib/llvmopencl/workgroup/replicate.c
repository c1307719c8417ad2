/* Replicates every region for the work-items of a group. */
#include "llvmopencl/report/report.h"
#include "llvmopencl/vectorise/vectorise.h"
#include "llvmopencl/workgroup/workgroup.h"

static void write_version(struct weir_unit *unit, const struct weir_plan *plan,
                          struct weir_version *version) {
  version->function = version->shapes ? weir_widen(unit, version->shapes, version->partial)
                                      : plan->region->function;
}

void weir_replicate(struct weir_unit *unit) {
  struct weir_regions *regions = unit->regions;
  struct weir_plan **plans = weir_new(unit->ir->pool, struct weir_plan *, regions->all.count);
  foreach_item (region, regions->all) {
    struct weir_plan *plan = plans[region->index] = weir_plan_region(unit, region);
    write_version(unit, plan, &plan->fast);
    write_version(unit, plan, &plan->general);
  }
  weir_define_code(unit, plans);
  weir_report(unit, plans);
  LLVMDeleteFunction(unit->kernel);
  unit->kernel = NULL;
  foreach_item (region, regions->all) {
    LLVMSetLinkage(region->function, LLVMInternalLinkage);
    if (!LLVMGetFirstUse(region->function))
      LLVMDeleteFunction(region->function);
  }
}
