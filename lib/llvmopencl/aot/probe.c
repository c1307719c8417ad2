/* Finds the features of the CPU that it runs on. It is compiled to bitcode for each architecture,
 * with no C library's headers, and an object that has code for several CPUs holds a copy. */
#include "llvmopencl/aot/cpu_features.h"

#include <stdint.h>

#ifdef __x86_64__
#include <cpuid.h>

#define FEATURES WEIR_X86_64_FEATURES

enum {
  ECX_1,
  EBX_7,
  ECX_7,
  EDX_7,
  EAX_7_1,
  EDX_7_1,
  ECX_EXTENDED,
  AVX10_VERSIONS,
  WORD_COUNT
};

/* In XCR0. */
enum {
  AVX_STATE = 0x6,
  AVX512_STATE = 0xe0,
  APX_STATE = 0x80000,
};

struct leaf {
  unsigned eax, ebx, ecx, edx;
};

static struct leaf read_leaf(unsigned number, unsigned sub_leaf) {
  struct leaf leaf = {0};
  __get_cpuid_count(number, sub_leaf, &leaf.eax, &leaf.ebx, &leaf.ecx, &leaf.edx);
  return leaf;
}

/* Registers are usable only if the operating system saves them. */
static void drop_unsaved(uint64_t *words) {
  unsigned saved = 0;
  if (words[ECX_1] & bit_OSXSAVE)
    __asm__ volatile("xgetbv" : "=a"(saved) : "c"(0) : "edx");
  if (~saved & AVX_STATE)
    words[ECX_1] &= ~(uint64_t)bit_AVX;
  if (~saved & AVX512_STATE)
    words[EBX_7] &= ~(uint64_t)bit_AVX512F;
  if (~saved & APX_STATE)
    words[EDX_7_1] &= ~(uint64_t)bit_APXF;
}

static void read_words(uint64_t *words) {
  struct leaf first = read_leaf(7, 0);
  struct leaf second = first.eax >= 1 ? read_leaf(7, 1) : (struct leaf){0};
  words[ECX_1] = read_leaf(1, 0).ecx;
  words[EBX_7] = first.ebx;
  words[ECX_7] = first.ecx;
  words[EDX_7] = first.edx;
  words[EAX_7_1] = second.eax;
  words[EDX_7_1] = second.edx;
  words[ECX_EXTENDED] = read_leaf(0x80000001, 0).ecx;
  /* A version includes those before it. */
  unsigned avx10 = second.edx & bit_AVX10 ? read_leaf(0x24, 0).ebx & 0x3f : 0;
  words[AVX10_VERSIONS] = (UINT64_C(2) << avx10) - 1;
  drop_unsaved(words);
}
#else
#define FEATURES WEIR_AARCH64_FEATURES

enum {
  HWCAP,
  HWCAP2,
  WORD_COUNT
};

unsigned long getauxval(unsigned long type);

static void read_words(uint64_t *words) {
  enum {
    AT_HWCAP = 16,
    AT_HWCAP2 = 26
  };
  words[HWCAP] = getauxval(AT_HWCAP);
  words[HWCAP2] = getauxval(AT_HWCAP2);
}
#endif

#define ROW(name, word, bit) {word, bit},
static const struct {
  uint8_t word, bit;
} ROWS[] = {FEATURES(ROW)};

static const uint64_t PROBED = UINT64_C(1) << 63;
_Static_assert(sizeof ROWS / sizeof *ROWS < 64, "a set leaves a bit for PROBED");

/* In a virtual machine CPUID takes microseconds. Threads that race here store the same value. */
uint64_t weir_probe_cpu(void) {
  static uint64_t remembered;
  uint64_t features = __atomic_load_n(&remembered, __ATOMIC_RELAXED);
  if (features)
    return features;
  uint64_t words[WORD_COUNT];
  read_words(words);
  features = PROBED;
  for (unsigned i = 0; i < sizeof ROWS / sizeof *ROWS; i++)
    features |= (words[ROWS[i].word] >> ROWS[i].bit & 1) << i;
  __atomic_store_n(&remembered, features, __ATOMIC_RELAXED);
  return features;
}
