/* The machine that code is made for. */
#ifndef WEIR_TARGET_H
#define WEIR_TARGET_H

#include <llvm-c/TargetMachine.h>
#include <stdbool.h>

enum weir_architecture {
  WEIR_X86_64,
  WEIR_AARCH64,
};

struct weir_target {
  enum weir_architecture architecture;
  const char *triple;
  const char *cpu;
  const char *features; /* as LLVM's "target-features" attribute has them */
  unsigned vector_bits; /* 128 for SSE and NEON, 256 for AVX2, 512 for AVX-512 */
  unsigned vector_registers;
  bool has_fma;
  LLVMTargetMachineRef machine;
};

#endif
