/* Operations on whole modules and on constants that LLVM's C API lacks. */
#ifndef WEIR_BRIDGE_MODULE_H
#define WEIR_BRIDGE_MODULE_H

#include <llvm-c/ExternC.h>
#include <llvm-c/Types.h>
#include <weir/container.h>

LLVM_C_EXTERN_C_BEGIN

/* Reads bitcode, or returns NULL. Unless `root` is NULL, only the function of that name and those
 * that it reaches are read, and other functions are dropped. */
LLVMModuleRef weir_llvm_read_bitcode(LLVMContextRef context, struct weir_bytes bitcode,
                                     const char *root);

/* Splits a constant address, or an integer made from one, into its base and a byte offset. */
LLVMValueRef weir_llvm_address_base(LLVMModuleRef module, LLVMValueRef address, int64_t *offset);

/* The alignment that a pointer can be proved to have. */
unsigned weir_llvm_known_alignment(LLVMModuleRef module, LLVMValueRef pointer);

/* A mangled name without its parameters, to be freed, or NULL if `symbol` is none. */
char *weir_llvm_demangle(const char *symbol);

/* Stores the bytes of a constant number. False if `constant` is none. */
bool weir_llvm_store_number(LLVMValueRef constant, void *bytes);

LLVM_C_EXTERN_C_END

#endif
