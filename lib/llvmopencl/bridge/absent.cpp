// lld's link-time optimiser, which never runs here, names every back end of LLVM's, and in Debian's
// build Polly too. These empty stand-ins keep them out of a statically linked weircc.
#include "config.h"

#ifndef WEIR_SHARED_LLVM

#include <llvm/Plugins/PassPlugin.h>

llvm::PassPluginLibraryInfo getPollyPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "Polly", "", [](llvm::PassBuilder &) {}};
}

// The two back ends that Weir uses keep their own functions.
#define X86 X86StandIn
#define AArch64 AArch64StandIn

#define STAND_IN(target, part)                                                                     \
  extern "C" void LLVMInitialize##target##part() {}
#define LLVM_TARGET(target)                                                                        \
  STAND_IN(target, Target)                                                                         \
  STAND_IN(target, TargetInfo)                                                                     \
  STAND_IN(target, TargetMC)                                                                       \
  STAND_IN(target, AsmPrinter)                                                                     \
  STAND_IN(target, AsmParser)
#include <llvm/Config/Targets.def>

#endif
