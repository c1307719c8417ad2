/* Links the built-ins that a program calls, and no others.
 *
 * They are gathered in a module of their own first. Each use of LLVM's linker walks its whole
 * destination, and a program's function must not stand in for a built-in that another one calls. */
#include "llvmopencl/base/ir.h"
#include "llvmopencl/library/alignment.h"
#include "llvmopencl/library/c_library.h"
#include "llvmopencl/library/components.h"
#include "llvmopencl/library/library.h"
#include "llvmopencl/library/opaque_types.h"
#include "llvmopencl/library/pack.h"
#include "llvmopencl/library/printf.h"
#include "llvmopencl/library/properties.h"
#include "llvmopencl/library/relaxed.h"
#include "llvmopencl/library/swizzles.h"

#include <llvm-c/BitReader.h>
#include <llvm-c/Linker.h>
#include <stdlib.h>
#include <string.h>

static const char *in_pack(uint32_t offset) {
  return (const char *)&weir_builtin_pack + offset;
}

static int compare_with_entry(const void *symbol, const void *entry) {
  return strcmp(symbol, in_pack(((const struct weir_pack_entry *)entry)->symbol_offset));
}

static const struct weir_pack_entry *find_entry(const char *symbol) {
  return bsearch(symbol, weir_builtin_pack.entries, weir_builtin_pack.count,
                 sizeof(struct weir_pack_entry), compare_with_entry);
}

static bool find_component_form(const char *symbol, struct weir_component_form *form) {
  return (weir_component_form(symbol, "_component", form) && find_entry(form->symbol)) ||
         (weir_component_form(symbol, "", form) && find_entry(form->symbol));
}

uint32_t weir_builtin_properties(const char *symbol) {
  if (strcmp(symbol, "printf") == 0)
    return WEIR_BUILTIN_EXISTS | WEIR_BUILTIN_PRINTS;
  if (strcmp(symbol, WEIR_SAMPLER_INITIALISER) == 0)
    return WEIR_BUILTIN_EXISTS;
  const struct weir_pack_entry *entry = find_entry(symbol);
  struct weir_component_form form;
  if (!entry && find_component_form(symbol, &form))
    entry = find_entry(form.symbol);
  return entry ? entry->properties : 0;
}

static bool is_missing_builtin(LLVMValueRef function) {
  return LLVMIsDeclaration(function) && weir_builtin_properties(weir_name(function)) != 0;
}

static bool report_mismatch(LLVMValueRef function, FILE *log) {
  size_t length;
  const char *name = weir_source_name(weir_name(function), &length);
  fprintf(log, "error: '%.*s' is declared with another type than the built-in function\n",
          (int)length, name);
  return false;
}

/* The library is the same for every target. */
static void copy_target(LLVMModuleRef to, LLVMModuleRef from) {
  LLVMSetTarget(to, LLVMGetTarget(from));
  LLVMSetDataLayout(to, LLVMGetDataLayoutStr(from));
}

LLVMModuleRef weir_read_builtin(LLVMContextRef context, const char *symbol) {
  const struct weir_pack_entry *entry = find_entry(symbol);
  if (!entry)
    return NULL;
  LLVMMemoryBufferRef bitcode = LLVMCreateMemoryBufferWithMemoryRange(
      in_pack(entry->module_offset), entry->module_bytes, "", false);
  LLVMModuleRef overloads = NULL;
  LLVMParseBitcodeInContext2(context, bitcode, &overloads);
  LLVMDisposeMemoryBuffer(bitcode);
  return overloads;
}

static bool link_entry(LLVMModuleRef builtins, const struct weir_pack_entry *entry) {
  LLVMMemoryBufferRef bitcode = LLVMCreateMemoryBufferWithMemoryRange(
      in_pack(entry->module_offset), entry->module_bytes, "", false);
  LLVMModuleRef overloads;
  if (LLVMGetBitcodeModuleInContext2(LLVMGetModuleContext(builtins), bitcode, &overloads))
    return false;
  copy_target(overloads, builtins);
  return !LLVMLinkModules2(builtins, overloads);
}

/* Built-ins call others, and linking moves functions, so each search starts afresh. */
static LLVMValueRef next_missing(LLVMModuleRef builtins) {
  LLVMValueRef function = LLVMGetFirstFunction(builtins);
  while (function && !is_missing_builtin(function))
    function = LLVMGetNextFunction(function);
  return function;
}

static bool define_all(LLVMModuleRef builtins, FILE *log) {
  for (LLVMValueRef function; (function = next_missing(builtins));) {
    const struct weir_pack_entry *entry = find_entry(weir_name(function));
    struct weir_component_form form;
    if (entry && !link_entry(builtins, entry)) {
      fputs("error: the built-in library is damaged\n", log);
      return false;
    }
    if (!entry && !(find_component_form(weir_name(function), &form) &&
                    weir_define_by_components(function, &form)))
      return report_mismatch(function, log);
  }
  return true;
}

static void declare_wanted(LLVMModuleRef builtins, LLVMModuleRef program) {
  for (LLVMValueRef function = LLVMGetFirstFunction(program), next; function; function = next) {
    next = LLVMGetNextFunction(function);
    if (!is_missing_builtin(function))
      continue;
    if (LLVMGetFirstUse(function))
      LLVMAddFunction(builtins, weir_name(function), LLVMGlobalGetValueType(function));
    else
      LLVMDeleteFunction(function);
  }
}

static void hide_redefined(LLVMModuleRef builtins, LLVMModuleRef program) {
  foreach_function (function, builtins) {
    LLVMValueRef namesake = LLVMGetNamedFunction(program, weir_name(function));
    if (!LLVMIsDeclaration(function) && namesake && !LLVMIsDeclaration(namesake))
      LLVMSetLinkage(function, LLVMInternalLinkage);
  }
}

/* The library has the C calling convention, and a call with another would be undefined. */
static bool connect_calls(LLVMValueRef builtin, FILE *log) {
  LLVMSetLinkage(builtin, LLVMInternalLinkage);
  for (LLVMUseRef use = LLVMGetFirstUse(builtin); use; use = LLVMGetNextUse(use)) {
    LLVMValueRef call = LLVMIsACallInst(LLVMGetUser(use));
    if (!call || LLVMGetCalledFunctionType(call) != LLVMGlobalGetValueType(builtin))
      return report_mismatch(builtin, log);
    LLVMSetInstructionCallConv(call, LLVMCCallConv);
  }
  return true;
}

/* These run for each kernel, and not when the program is built, so they reach stored binaries. */
static void lower_program(LLVMModuleRef module) {
  weir_lower_opaque_types(module);
  weir_lower_printf(module);
  weir_relax_math(module);
  struct weir_pool pool = {0};
  struct weir_ir ir;
  weir_open_ir(&ir, &pool, module);
  foreach_function (function, module) {
    weir_narrow_swizzles(&ir, function);
    weir_lower_c_library(&ir, function);
  }
  weir_close_ir(&ir);
  weir_free_pool(&pool);
}

bool weir_link_library(LLVMModuleRef module, const struct weir_target *target, FILE *log) {
  (void)target;
  lower_program(module);

  LLVMModuleRef builtins = LLVMModuleCreateWithNameInContext("", LLVMGetModuleContext(module));
  copy_target(builtins, module);
  declare_wanted(builtins, module);
  if (!define_all(builtins, log)) {
    LLVMDisposeModule(builtins);
    return false;
  }
  hide_redefined(builtins, module);
  bool linked = !LLVMLinkModules2(module, builtins);
  for (LLVMValueRef function = LLVMGetFirstFunction(module); function && linked;
       function = LLVMGetNextFunction(function))
    if (LLVMGetLinkage(function) == LLVMLinkOnceODRLinkage)
      linked = connect_calls(function, log);
  weir_relax_alignment(module);
  return linked;
}
