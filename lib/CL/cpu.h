/* What the device's queries say of the CPU, found without the compiler. */
#ifndef WEIR_CPU_H
#define WEIR_CPU_H

#include <stdbool.h>
#include <stdint.h>

/* The PCI id of its maker. */
uint32_t weir_cpu_vendor_id(void);
unsigned weir_cpu_vector_bytes(void);
/* Whether kernels get fused multiply-add in hardware, on the CPU that they are compiled for. */
bool weir_cpu_has_fma(void);

#endif
