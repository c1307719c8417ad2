/* What the device's queries and the cache's keys say of the CPU, found without the compiler. */
#ifndef WEIR_CPU_H
#define WEIR_CPU_H

#include <stdbool.h>
#include <stdint.h>

/* All that decides which code runs on it. Neither form has padding. */
#if defined(__x86_64__)
#define WEIR_ARCHITECTURE "x86_64"
struct weir_cpu {
  uint32_t maker, model;
  /* CPUID's words of features, by register, leaf and sub-leaf. */
  uint32_t ecx_1, ebx_7, ecx_7, edx_7, eax_7_1, edx_7_1, ecx_extended;
  /* XCR0: the registers that the operating system saves. */
  uint32_t saved_state;
};
#elif defined(__aarch64__)
#define WEIR_ARCHITECTURE "aarch64"
/* The model is left out: it differs among the cores of some machines, and beyond what these say, it
 * only tunes the code. */
struct weir_cpu {
  uint64_t hwcap, hwcap2;
};
#else
#error "Weir runs on x86-64 and AArch64"
#endif

const struct weir_cpu *weir_cpu(void);

/* The PCI id of its maker. */
uint32_t weir_cpu_vendor_id(void);
unsigned weir_cpu_vector_bytes(void);
/* Whether kernels get fused multiply-add in hardware, on the CPU that they are compiled for. */
bool weir_cpu_has_fma(void);

#endif
