/* Binds the library's __weir_math_* functions to SLEEF:
 *
 *   __weir_math_sin_u35_float.v16  ->  two calls of Sleef_finz_sinf8_u35avx2
 *
 * SLEEF's finz_ functions (cinz_ without FMA) give the same bits at every width, and no lane
 * depends on another. Scalars and short vectors are repeated to fill the narrowest register.
 *
 * A few functions come from glibc's libmvec where there is AVX2. Its widths disagree with each
 * other, so one width serves every call. */
#include "llvmopencl/base/ir.h"
#include "llvmopencl/library/library.h"

#include <string.h>

enum {
  MAX_LANES = 64,
  MAX_OPERANDS = 2,
  NARROWEST_BITS = 128,
  LIBMVEC_BITS = 256,
  NAME_BYTES = 64
};

/* These are two to four times as fast in libmvec, and OpenCL allows the 4 ulp that it promises. */
static const char *const from_libmvec[] = {"acosh", "asinh", "atanh", "cosh",
                                           "erf",   "erfc",  "sinh"};

/* One function of a library. */
struct routine {
  LLVMValueRef function;
  LLVMTypeRef type;
  unsigned lanes;
};

/* SLEEF's 256-bit functions with FMA, and so the 128-bit ones that match them, need AVX2. */
static bool is_fused(const struct weir_target *target) {
  return target->architecture == WEIR_AARCH64 || (target->has_fma && target->vector_bits >= 256);
}

static const char *instruction_set(const struct weir_target *target, unsigned bits) {
  if (target->architecture == WEIR_AARCH64)
    return "advsimd";
  if (!is_fused(target))
    return bits == NARROWEST_BITS ? "sse2" : "avx";
  return bits == 512 ? "avx512f" : bits == 256 ? "avx2" : "avx2128";
}

static bool uses_libmvec(const struct weir_target *target, const char *name) {
  for (size_t i = 0; i < sizeof from_libmvec / sizeof *from_libmvec; i++)
    if (strcmp(name, from_libmvec[i]) == 0)
      return target->architecture == WEIR_X86_64 && is_fused(target);
  return false;
}

static void mark_pure(LLVMValueRef function) {
  /* With the value 0, "memory" is memory(none). */
  static const char *const names[] = {"memory", "nounwind", "willreturn", "nonlazybind"};
  for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
    unsigned kind = attribute_kind(names[i]);
    LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                            LLVMCreateEnumAttribute(LLVMGetValueContext(function), kind, 0));
  }
}

static struct routine declare_routine(LLVMValueRef function, const char *name, const char *accuracy,
                                      const struct weir_target *target) {
  LLVMTypeRef type = LLVMGetReturnType(LLVMGlobalGetValueType(function));
  LLVMTypeRef scalar = component_type(type);
  unsigned scalar_bits = LLVMGetTypeKind(scalar) == LLVMFloatTypeKind ? 32 : 64;
  unsigned bits = NARROWEST_BITS;
  while (bits < target->vector_bits && bits < components_of(type) * scalar_bits)
    bits *= 2;
  if (uses_libmvec(target, name))
    bits = LIBMVEC_BITS;

  struct routine routine = {.lanes = bits / scalar_bits};
  LLVMTypeRef vector = LLVMVectorType(scalar, routine.lanes);
  LLVMTypeRef parameters[MAX_OPERANDS] = {vector, vector};
  routine.type = LLVMFunctionType(vector, parameters, LLVMCountParams(function), false);
  char symbol[3 * NAME_BYTES];
  if (uses_libmvec(target, name))
    snprintf(symbol, sizeof symbol, "_ZGVdN%uv_%s%s", routine.lanes, name,
             scalar_bits == 32 ? "f" : "");
  else
    snprintf(symbol, sizeof symbol, "Sleef_%s_%s%c%u_%s%s", is_fused(target) ? "finz" : "cinz",
             name, scalar_bits == 32 ? 'f' : 'd', routine.lanes, accuracy,
             instruction_set(target, bits));
  routine.function =
      LLVMGetOrInsertFunction(LLVMGetGlobalParent(function), symbol, strlen(symbol), routine.type);
  mark_pure(routine.function);
  return routine;
}

/* `count` lanes from `first` on, out of `low` and then `high`, which repeat after `period`. */
static LLVMValueRef take_lanes(LLVMBuilderRef builder, LLVMValueRef low, LLVMValueRef high,
                               unsigned first, unsigned count, unsigned period) {
  LLVMTypeRef index = LLVMInt32TypeInContext(LLVMGetValueContext(low));
  LLVMValueRef mask[MAX_LANES];
  for (unsigned i = 0; i < count; i++)
    mask[i] = LLVMConstInt(index, (first + i) % period, false);
  return LLVMBuildShuffleVector(builder, low, high, LLVMConstVector(mask, count), "");
}

static LLVMValueRef slice(LLVMBuilderRef builder, LLVMValueRef value, unsigned first,
                          unsigned count) {
  LLVMTypeRef type = LLVMTypeOf(value);
  if (components_of(type) == count && is_vector(type))
    return value;
  if (!is_vector(type))
    value = LLVMBuildBitCast(builder, value, LLVMVectorType(type, 1), "");
  return take_lanes(builder, value, LLVMGetPoison(LLVMTypeOf(value)), first, count,
                    components_of(type));
}

/* The call's result for `count` lanes from `first` on. */
static LLVMValueRef evaluate(LLVMBuilderRef builder, const struct routine *routine,
                             LLVMValueRef call, unsigned first, unsigned count) {
  if (count > routine->lanes) {
    LLVMValueRef low = evaluate(builder, routine, call, first, count / 2);
    LLVMValueRef high = evaluate(builder, routine, call, first + count / 2, count / 2);
    return take_lanes(builder, low, high, 0, count, count);
  }
  LLVMValueRef operands[MAX_OPERANDS];
  unsigned operand_count = LLVMGetNumArgOperands(call);
  for (unsigned i = 0; i < operand_count; i++)
    operands[i] = slice(builder, LLVMGetOperand(call, i), first, routine->lanes);
  LLVMValueRef result =
      LLVMBuildCall2(builder, routine->type, routine->function, operands, operand_count, "");
  return slice(builder, result, 0, count);
}

static void replace_calls(LLVMBuilderRef builder, LLVMValueRef function,
                          const struct routine *routine) {
  while (LLVMGetFirstUse(function)) {
    LLVMValueRef call = LLVMGetUser(LLVMGetFirstUse(function));
    LLVMTypeRef type = LLVMTypeOf(call);
    LLVMPositionBuilderBefore(builder, call);
    LLVMSetCurrentDebugLocation2(builder, LLVMInstructionGetDebugLoc(call));
    LLVMValueRef result = evaluate(builder, routine, call, 0, components_of(type));
    LLVMReplaceAllUsesWith(call, LLVMBuildBitCast(builder, result, type, ""));
    LLVMInstructionEraseFromParent(call);
  }
}

void weir_bind_math(LLVMModuleRef module, const struct weir_target *target) {
  LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
  for (LLVMValueRef function = LLVMGetFirstFunction(module), next; function; function = next) {
    next = LLVMGetNextFunction(function);
    char name[NAME_BYTES], accuracy[NAME_BYTES];
    const char *symbol = weir_name(function);
    if (!LLVMIsDeclaration(function) ||
        sscanf(symbol, "__weir_math_%63[^_]_%63[^_]", name, accuracy) != 2)
      continue;
    if (LLVMGetFirstUse(function)) {
      struct routine routine = declare_routine(function, name, accuracy, target);
      replace_calls(builder, function, &routine);
    }
    LLVMDeleteFunction(function);
  }
  LLVMDisposeBuilder(builder);
}
