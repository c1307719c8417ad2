/* What LLVM knows of CPUs, and of the process that it runs in. */
#ifndef WEIR_BRIDGE_MACHINE_H
#define WEIR_BRIDGE_MACHINE_H

#include <llvm-c/ExternC.h>
#include <llvm-c/TargetMachine.h>
#include <stdio.h>

LLVM_C_EXTERN_C_BEGIN

/* All that a CPU has after some changes, and then those, as "+a,+b,-c", to be freed. NULL if LLVM
 * knows no 64-bit CPU of that name. */
char *weir_llvm_cpu_features(LLVMTargetRef target, const char *triple, const char *cpu,
                             const char *changes);

/* Prints the names that weir_llvm_cpu_features knows, with commas between them. */
void weir_llvm_print_cpus(LLVMTargetRef target, const char *triple, FILE *out);

/* Calls `handler`, which must not return, when an allocation of LLVM's or of C++'s fails. */
void weir_llvm_on_out_of_memory(void (*handler)(void));

LLVM_C_EXTERN_C_END

#endif
