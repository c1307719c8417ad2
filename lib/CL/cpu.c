/* The CPU's maker and instructions. */
#include "cpu.h"

#include <pthread.h>

static struct weir_cpu cpu;

#ifdef __x86_64__
#include "settings.h"

#include <cpuid.h>
#include <fnmatch.h>

/* In XCR0. */
enum {
  AVX_STATE = 0x6,
  AVX512_STATE = 0xe6
};

static void examine_cpu(void) {
  unsigned unused;
  unsigned last_sub_leaf = 0;
  __get_cpuid_max(0, &cpu.maker);
  __get_cpuid(1, &cpu.model, &unused, &cpu.ecx_1, &unused);
  __get_cpuid_count(7, 0, &last_sub_leaf, &cpu.ebx_7, &cpu.ecx_7, &cpu.edx_7);
  if (last_sub_leaf >= 1)
    __get_cpuid_count(7, 1, &cpu.eax_7_1, &unused, &unused, &cpu.edx_7_1);
  __get_cpuid(0x80000001, &unused, &unused, &cpu.ecx_extended, &unused);
  if (cpu.ecx_1 & bit_OSXSAVE)
    __asm__ volatile("xgetbv" : "=a"(cpu.saved_state) : "c"(0) : "edx");
}

static bool saves(uint32_t state) {
  return (weir_cpu()->saved_state & state) == state;
}

uint32_t weir_cpu_vendor_id(void) {
  enum {
    HYGON_SIGNATURE = 0x6f677948
  };
  switch (weir_cpu()->maker) {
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
  if (saves(AVX512_STATE) && cpu.ebx_7 & bit_AVX512BW)
    return 64;
  return saves(AVX_STATE) && cpu.ebx_7 & bit_AVX2 ? 32 : 16;
}

bool weir_cpu_has_fma(void) {
  /* LLVM's names of the 64-bit CPUs that lack it. */
  static const char OLD_CPUS[] =
      "@(x86-64|x86-64-v2|nocona|core2|core_2_duo*|penryn|nehalem|corei7*|core_i7*|westmere|"
      "core_aes*|*bridge|core-avx-i|core_[23]*|atom*|bonnell|slm|silvermont|goldmont*|tremont|"
      "k8*|opteron*|athlon*|amdfam10|barcelona|btver?|bdver1)";
  const char *named = weir_settings()->compiler.cpu;
  return saves(AVX_STATE) && cpu.ecx_1 & bit_FMA &&
         !(named && fnmatch(OLD_CPUS, named, FNM_EXTMATCH) == 0);
}
#else
#include <sys/auxv.h>

static void examine_cpu(void) {
  cpu = (struct weir_cpu){getauxval(AT_HWCAP), getauxval(AT_HWCAP2)};
}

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

/* In a virtual machine each CPUID traps. */
const struct weir_cpu *weir_cpu(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, examine_cpu);
  return &cpu;
}
