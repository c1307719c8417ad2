/* The built-ins that consult the launch: printf, and the address space of a generic pointer. */
#include "builtin.h"

#pragma OPENCL EXTENSION __cl_clang_function_pointers : enable
#include <weir/host.h>
#include <weir/launch.h>

HELPER global const struct weir_launch *launch(void) {
  return __weir_launch();
}

static const struct weir_host NO_HOST = {0};

/* What a call of printf becomes, with one branch, since a kernel may have hundreds. The host has one
 * address space. */
int __call_printf(const char *format, const struct weir_print_type *types, const ulong *values) {
  const struct weir_host *host = launch()->host ? launch()->host : &NO_HOST;
  if (!host->print)
    return -1;
  return host->print(host->print_context, format, types, values);
}

/* The address one past an object counts as its own. Padding keeps other objects from there. */
HELPER bool lies_in(const void *pointer, const void *block, ulong bytes) {
  return (ulong)pointer - (ulong)block <= bytes;
}

HELPER bool is_local(const void *pointer) {
  return lies_in(pointer, __weir_local_memory(), launch()->local_bytes);
}

HELPER bool is_private(const void *pointer) {
  return lies_in(pointer, __weir_private_memory(), launch()->private_bytes);
}

global void *__to_global(void *pointer) {
  return is_local(pointer) || is_private(pointer) ? NULL : (global void *)pointer;
}

local void *__to_local(void *pointer) {
  return is_local(pointer) ? (local void *)pointer : NULL;
}

private
void *__to_private(void *pointer) {
  return is_private(pointer) ? (private void *)pointer : NULL;
}

BUILTIN cl_mem_fence_flags get_fence(const void *pointer) {
  return is_local(pointer) ? CLK_LOCAL_MEM_FENCE : CLK_GLOBAL_MEM_FENCE;
}

BUILTIN cl_mem_fence_flags get_fence(void *pointer) {
  return get_fence((const void *)pointer);
}
