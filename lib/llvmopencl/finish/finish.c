/* Inlines the regions into the group's loops, and cleans up. The list is short on purpose: the work
 * that a loop vectoriser or unroller would do is done, and builds must stay quick. */
#include "llvmopencl/library/library.h"
#include "llvmopencl/unit.h"

static const char OPTIMISED[] =
    "function(sroa,adce,simplifycfg),always-inline,globaldce,"
    "function(sroa,early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg,"
    "loop-mssa(licm<allowspeculation>),loop(indvars,loop-deletion),early-cse<memssa>,"
    "instcombine<no-verify-fixpoint>,adce,simplifycfg)";

static const char UNOPTIMISED[] = "function(sroa,adce),always-inline,globaldce";

void weir_finish(struct weir_unit *unit) {
  if (!(unit->job->variant.flags & WEIR_VARIANT_DEBUG))
    LLVMStripModuleDebugInfo(unit->ir->module);
  if (unit->keep_variables)
    weir_run_stock_passes(unit, "always-inline,globaldce");
  else
    weir_run_stock_passes(unit, unit->optimise ? OPTIMISED : UNOPTIMISED);
  weir_bind_math(unit->ir->module, unit->job->target);
}
