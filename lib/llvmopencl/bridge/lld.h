/* The ELF linker lld, run in this process. */
#ifndef WEIR_BRIDGE_LLD_H
#define WEIR_BRIDGE_LLD_H

#include <llvm-c/ExternC.h>
#include <stdbool.h>
#include <stdio.h>

LLVM_C_EXTERN_C_BEGIN

/* Runs `ld.lld ARGUMENTS`. */
bool weir_lld_link(const char *const *arguments, size_t count, FILE *log);

LLVM_C_EXTERN_C_END

#endif
