// Reads LLVM's tables of CPUs, and hooks its allocation failures.
#include "llvmopencl/bridge/machine.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/ErrorHandling.h>

#include <cstring>
#include <new>

using namespace llvm;

static std::unique_ptr<MCSubtargetInfo> describe(LLVMTargetRef target, const char *triple,
                                                 StringRef cpu, StringRef changes = "") {
  return std::unique_ptr<MCSubtargetInfo>(
      reinterpret_cast<const Target *>(target)->createMCSubtargetInfo(Triple(triple), cpu,
                                                                      changes));
}

static bool is64Bit(const MCSubtargetInfo &cpu) {
  return !cpu.getTargetTriple().isX86() || cpu.checkFeatures("+64bit,+sse2");
}

char *weir_llvm_cpu_features(LLVMTargetRef target, const char *triple, const char *cpu,
                             const char *changes) {
  if (!describe(target, triple, "")->isCPUStringValid(cpu))
    return nullptr;
  auto description = describe(target, triple, cpu, changes);
  if (!is64Bit(*description))
    return nullptr;
  std::vector<std::string> features;
  for (const SubtargetFeatureKV &feature : description->getEnabledProcessorFeatures())
    features.push_back(std::string("+") + feature.Key);
  if (*changes)
    features.emplace_back(changes);
  return strdup(join(features, ",").c_str());
}

void weir_llvm_print_cpus(LLVMTargetRef target, const char *triple, FILE *out) {
  auto generic = describe(target, triple, "");
  std::vector<std::string> names;
  for (const SubtargetSubTypeKV &cpu : generic->getAllProcessorDescriptions())
    if (is64Bit(*describe(target, triple, cpu.Key)))
      names.emplace_back(cpu.Key);
  fputs(join(names, ", ").c_str(), out);
}

void weir_llvm_on_out_of_memory(void (*handler)(void)) {
  std::set_new_handler(handler);
  install_bad_alloc_error_handler([](void *, const char *, bool) { std::get_new_handler()(); });
}
