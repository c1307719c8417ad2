/* Finds a math function in SLEEF:
 *
 *   __weir_math_sinh_u10_float, for <8 x float>  ->  Sleef_finz_sinhf8_u10avx2
 *
 * SLEEF's finz_ functions (cinz_ without FMA) give the same bits at every width, and no lane
 * depends on another.
 *
 * A few functions come from glibc's libmvec where there is AVX2, if Weir was built for a glibc
 * that has them. Its widths disagree with each
 * other, so one width serves every call. */
#include "llvmopencl/library/sleef.h"

#include "config.h"

#include <stdio.h>

enum {
  MAX_OPERANDS = 2,
  LIBMVEC_BITS = 256,
  NAME_BYTES = 64
};

/* These are two to four times as fast in libmvec, and OpenCL allows the 4 ulp that it promises. */
static const char *const from_libmvec[] = {"acosh", "asinh", "atanh", "cosh", "erf", "sinh"};

/* SLEEF's 256-bit functions with FMA, and so the 128-bit ones that match them, need AVX2. */
static bool is_fused(const struct weir_target *target) {
  return target->architecture == WEIR_AARCH64 || (target->has_fma && target->vector_bits >= 256);
}

static const char *instruction_set(const struct weir_target *target, unsigned bits) {
  if (target->architecture == WEIR_AARCH64)
    return "advsimd";
  if (!is_fused(target))
    return bits == 128 ? "sse2" : "avx";
  return bits == 512 ? "avx512f" : bits == 256 ? "avx2" : "avx2128";
}

static bool uses_libmvec(const struct weir_target *target, const char *name) {
  for (size_t i = 0; i < sizeof from_libmvec / sizeof *from_libmvec; i++)
    if (strcmp(name, from_libmvec[i]) == 0)
      return WEIR_HAS_LIBMVEC && target->architecture == WEIR_X86_64 && is_fused(target);
  return false;
}

LLVMValueRef weir_declare_sleef(struct weir_ir *ir, const struct weir_target *target,
                                LLVMValueRef function, LLVMTypeRef type) {
  char name[NAME_BYTES] = "", accuracy[NAME_BYTES] = "";
  sscanf(weir_name(function), "__weir_math_%63[^_]_%63[^_]", name, accuracy);
  LLVMTypeRef scalar = component_type(type);
  unsigned lanes = components_of(type), scalar_bits = 8 * size_of(ir, scalar);
  const char *symbol = NULL;
  if (uses_libmvec(target, name)) {
    lanes = LIBMVEC_BITS / scalar_bits;
    symbol = weir_format(ir->pool, "_ZGVdN%uv_%s%s", lanes, name, scalar_bits == 32 ? "f" : "");
  } else {
    symbol = weir_format(ir->pool, "Sleef_%s_%s%c%u_%s%s", is_fused(target) ? "finz" : "cinz", name,
                         scalar_bits == 32 ? 'f' : 'd', lanes, accuracy,
                         instruction_set(target, lanes * scalar_bits));
  }
  LLVMTypeRef vector = LLVMVectorType(scalar, lanes);
  LLVMTypeRef signature = LLVMFunctionType(vector, (LLVMTypeRef[MAX_OPERANDS]){vector, vector},
                                           LLVMCountParams(function), false);
  LLVMValueRef declared = LLVMGetOrInsertFunction(ir->module, symbol, strlen(symbol), signature);
  /* With the value 0, "memory" is memory(none). */
  static const char *const attributes[] = {"memory", "nounwind", "willreturn", "nonlazybind"};
  for (size_t i = 0; i < sizeof attributes / sizeof *attributes; i++)
    weir_add_function_attribute(ir, declared, attributes[i]);
  return declared;
}
