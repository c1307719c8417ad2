/* Inlines the regions into the group's loops, and cleans up. The list is short on purpose: the work
 * that an unroller would do is done, and builds must stay quick. */
#include "llvmopencl/library/library.h"
#include "llvmopencl/regions/regions.h"

#define INLINE "function(sroa,adce,simplifycfg),always-inline,globaldce"
#define CLEAN "early-cse<memssa>,instcombine<no-verify-fixpoint>"

/* What is hoisted out of this many regions stays live through all of them, and the register
 * allocator's time grows with the square. */
enum {
  MAX_HOISTED_REGIONS = 128
};

static const char *passes_for(const struct weir_unit *unit) {
  if (unit->keep_variables)
    return "always-inline,globaldce";
  if (!unit->optimise)
    return INLINE;
  if (unit->regions && unit->regions->all.count > MAX_HOISTED_REGIONS)
    return INLINE ",function(sroa," CLEAN ",adce,simplifycfg)";
  return INLINE ",function(sroa," CLEAN ",simplifycfg,loop-mssa(licm<allowspeculation>),"
                "loop(indvars,loop-deletion)," CLEAN ",adce,simplifycfg)";
}

void weir_finish(struct weir_unit *unit) {
  if (!(unit->job->variant.flags & WEIR_VARIANT_DEBUG))
    LLVMStripModuleDebugInfo(unit->ir->module);
  weir_run_stock_passes(unit, passes_for(unit));
  if (unit->optimise && unit->has_scalar_loops)
    weir_run_stock_passes(unit,
                          "function(loop-vectorize,instcombine<no-verify-fixpoint>,simplifycfg)");
  if (weir_bind_math(unit->ir, unit->job->target, unit->optimise))
    weir_run_stock_passes(unit, "function(early-cse)");
  weir_widen_masks(unit);
}
