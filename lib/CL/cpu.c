/* The CPU's maker and instructions. */
#include "cpu.h"

#ifdef __x86_64__
#include "settings.h"

#include <cpuid.h>
#include <fnmatch.h>
#include <sys/platform/x86.h>

uint32_t weir_cpu_vendor_id(void) {
  enum {
    HYGON_SIGNATURE = 0x6f677948
  };
  unsigned signature = 0;
  __get_cpuid_max(0, &signature);
  switch (signature) {
  case signature_INTEL_ebx:
    return 0x8086;
  case signature_AMD_ebx:
    return 0x1022;
  case HYGON_SIGNATURE:
    return 0x1d94;
  default:
    return 0x1d17; /* Zhaoxin, the one other maker */
  }
}

unsigned weir_cpu_vector_bytes(void) {
  if (CPU_FEATURE_ACTIVE(AVX512BW))
    return 64;
  return CPU_FEATURE_ACTIVE(AVX2) ? 32 : 16;
}

bool weir_cpu_has_fma(void) {
  /* LLVM's names of the 64-bit CPUs that lack it. */
  static const char OLD_CPUS[] =
      "@(x86-64|x86-64-v2|nocona|core2|core_2_duo*|penryn|nehalem|corei7*|core_i7*|westmere|"
      "core_aes*|*bridge|core-avx-i|core_[23]*|atom*|bonnell|slm|silvermont|goldmont*|tremont|"
      "k8*|opteron*|athlon*|amdfam10|barcelona|btver?|bdver1)";
  const char *named = weir_settings()->compiler.cpu;
  return CPU_FEATURE_ACTIVE(FMA) && !(named && fnmatch(OLD_CPUS, named, FNM_EXTMATCH) == 0);
}
#else
uint32_t weir_cpu_vendor_id(void) {
  return 0x13b5; /* Arm */
}

unsigned weir_cpu_vector_bytes(void) {
  return 16;
}

bool weir_cpu_has_fma(void) {
  return true;
}
#endif
