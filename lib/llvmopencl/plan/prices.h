/* What single instructions cost, for cost.c. */
#ifndef WEIR_PRICES_H
#define WEIR_PRICES_H

#include "llvmopencl/analysis/accesses.h"
#include "llvmopencl/unit/unit.h"

struct weir_price {
  double cycles;  /* of throughput */
  double latency; /* until its result can be used */
};

bool weir_is_real(LLVMValueRef value);
/* Whether an instruction needs the divider. */
bool weir_divides(LLVMValueRef instruction);

/* How many registers the wide form of a value, or of what a store writes, fills. */
unsigned weir_registers_for(const struct weir_unit *unit, LLVMValueRef value, unsigned lanes);

struct weir_price weir_scalar_price(const struct weir_unit *unit, LLVMValueRef instruction);
/* Of any instruction but a plain access. */
struct weir_price weir_vector_price(const struct weir_unit *unit, const struct weir_shapes *shapes,
                                    LLVMValueRef instruction);
/* Of a plain access that finds its data in the first level of cache. */
struct weir_price weir_access_price(const struct weir_unit *unit, LLVMValueRef instruction,
                                    const struct weir_access *access, unsigned lanes,
                                    bool is_masked);

#endif
