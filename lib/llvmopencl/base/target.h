/* The machine that code is made for. backend/targets.c has the table of them. */
#ifndef WEIR_TARGET_H
#define WEIR_TARGET_H

#include <llvm-c/TargetMachine.h>
#include <stdbool.h>
#include <string.h>

enum weir_architecture {
  WEIR_X86_64,
  WEIR_AARCH64,
};

/* In cycles of throughput. A vector's are for one full register. */
struct weir_costs {
  double scalar_operation, vector_operation, shuffle;
  double load, store, masked_store;
  /* For each lane, with addresses in a vector. Known distances cost a load or store and a shuffle.
   */
  double gather, scatter;
  double division;
};

struct weir_target {
  enum weir_architecture architecture;
  const char *triple;
  const char *cpu;
  const char *features; /* as LLVM's "target-features" attribute has them */
  bool has_fma;
  LLVMTargetMachineRef machine;

  unsigned vector_bits;
  unsigned vector_registers;
  /* Shuffles are cheapest within pieces of a register of this size. */
  unsigned shuffle_bits;
  bool has_mask_registers;
  /* The smallest element that can be loaded or stored under a mask, or 0 if none can. */
  unsigned least_masked_bytes;
  /* Otherwise a masked store is worth a branch round it. */
  bool has_quick_masked_store;
  /* Gathers and scatters of words that beat moving each lane. */
  bool has_gather;
  /* It has instructions that scale by a power of two, and that estimate 1 / sqrt(x) to 14 bits. */
  bool has_math_steps;
  /* The intrinsics that pick 32-bit words from one register and from two, or NULL. */
  const char *word_permutation, *pair_permutation;

  /* Of the first level of cache. Addresses that lie `way_bytes` apart compete for one set. */
  unsigned line_bytes, way_bytes, ways;
  struct weir_costs cost;
};

static inline bool has_half_conversions(const struct weir_target *target) {
  return target->architecture == WEIR_AARCH64 || strstr(target->features, "+f16c");
}

static inline bool has_half_arithmetic(const struct weir_target *target) {
  return strstr(target->features, "+avx512fp16") || strstr(target->features, "+fullfp16");
}

#endif
