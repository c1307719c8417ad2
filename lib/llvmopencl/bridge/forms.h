/* LLVM's own view of a function's control flow, against which the verifier holds Weir's. */
#ifndef WEIR_BRIDGE_FORMS_H
#define WEIR_BRIDGE_FORMS_H

#include <llvm-c/ExternC.h>
#include <llvm-c/Types.h>
#include <stdbool.h>

LLVM_C_EXTERN_C_BEGIN

struct weir_flow_form {
  bool is_all_reachable;
  bool is_reducible;
  bool is_loop_simplified;
  bool is_lcssa;
};

struct weir_flow_form weir_flow_form_of(LLVMValueRef function);

LLVM_C_EXTERN_C_END

#endif
