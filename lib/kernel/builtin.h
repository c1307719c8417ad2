/* What every file of the built-in library starts from.
 *
 * A built-in that works component by component is written for scalars alone. The compiler derives
 * its vector overloads: from NAME_component where that exists, and otherwise from NAME.
 *
 * A file that serves several types includes itself once for each, with T as the type, through one
 * of the headers in each/. */
#ifndef WEIR_BUILTIN_H
#define WEIR_BUILTIN_H

#include <opencl-c-base.h>

#include "primitives.h"

#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL FP_CONTRACT OFF

#define BUILTIN __attribute__((overloadable))
#define COLLECTIVE __attribute__((overloadable, convergent))
#define HELPER static inline __attribute__((overloadable, always_inline))
/* A large helper. The library keeps one copy, and it is inlined only into kernels. */
#define SHARED static __attribute__((overloadable, noinline))

#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)
#define JOIN3(a, b, c) JOIN(JOIN(a, b), c)

#define FOR_WIDTHS(X, ...)                                                                         \
  X(2, __VA_ARGS__) X(3, __VA_ARGS__) X(4, __VA_ARGS__) X(8, __VA_ARGS__) X(16, __VA_ARGS__)
#define FOR_WRITABLE_SPACES(X) X(private) X(global) X(local) X(generic)
#define FOR_SPACES(X) FOR_WRITABLE_SPACES(X) X(constant)
#define UNROLLED _Pragma("unroll")

/* The integer types of the same size as a scalar type. */
#define SIGNED(type) JOIN(SIGNED_, type)
#define UNSIGNED(type) JOIN(u, SIGNED(type))
#define SIGNED_char char
#define SIGNED_uchar char
#define SIGNED_short short
#define SIGNED_ushort short
#define SIGNED_int int
#define SIGNED_uint int
#define SIGNED_long long
#define SIGNED_ulong long
#define SIGNED_half short
#define SIGNED_float int
#define SIGNED_double long

/* The rest of the arguments, or nothing. A real type's mark adds an argument to THIRD's. */
#define IF_INTEGER(type, ...) THIRD(JOIN(REAL_MARK_, type), DROP, KEEP, )(__VA_ARGS__)
#define REAL_MARK_half ,
#define REAL_MARK_float ,
#define REAL_MARK_double ,
#define THIRD(...) THIRD_OF(__VA_ARGS__)
#define THIRD_OF(first, second, third, ...) third
#define KEEP(...) __VA_ARGS__
#define DROP(...)

#define BITS(type) (8 * (int)sizeof(type))
#define IS_REAL(type) _Generic((type)0, half: 1, float: 1, double: 1, default: 0)
#define IS_SIGNED(type) ((type)(-1) < (type)0)
/* For integer types. */
#define LARGEST(type) ((type)(ULONG_MAX >> (64 - BITS(type) + IS_SIGNED(type))))
#define SMALLEST(type) ((type)(~LARGEST(type)))

#define BIT_CAST(type, value) __builtin_astype(value, type)
#define FROM_BITS(type, bits) BIT_CAST(type, (SIGNED(type))(bits))

/* For operands of one type. On floats they ignore a NaN. */
#define LESSER(a, b) __builtin_elementwise_min(a, b)
#define GREATER(a, b) __builtin_elementwise_max(a, b)
#define CLAMPED(x, low, high) LESSER(GREATER(x, low), high)

HELPER uint group_items(void) {
  return (uint)__weir_local_size(0) * (uint)__weir_local_size(1) * (uint)__weir_local_size(2);
}

/* A group runs on one thread, so only a wider scope needs the processor's help. */
HELPER bool reaches_other_threads(cl_mem_fence_flags flags, memory_scope scope) {
  return (flags & CLK_GLOBAL_MEM_FENCE) &&
         (scope == memory_scope_device || scope == memory_scope_all_devices);
}

HELPER void fence_for_scope(cl_mem_fence_flags flags, memory_scope scope, int order) {
  if (reaches_other_threads(flags, scope))
    __atomic_thread_fence(order);
}

#endif
