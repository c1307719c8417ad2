/* Walks the call graph from a kernel, depth first, and visits each function and variable once. */
#include "llvmopencl/frontend/reach.h"

#include "llvmopencl/base/checked.h"
#include "llvmopencl/base/ir.h"
#include "llvmopencl/library/properties.h"

#include <stdlib.h>
#include <string.h>

/* A function or a variable of the module. */
struct symbol {
  LLVMValueRef value;
  LLVMValueRef seen_from; /* the last kernel to reach it */
  bool is_running;        /* it is on the walk's path */
  bool is_reported;
};

struct weir_reach {
  struct weir_build *build;
  LLVMTargetDataRef layout;
  struct symbol *symbols; /* by address */
  size_t symbol_count;
  /* The walk in progress. */
  LLVMValueRef kernel;
  struct weir_kernel_info *info;
  bool failed;
};

static int compare_symbols(const void *a, const void *b) {
  uintptr_t left = (uintptr_t)((const struct symbol *)a)->value;
  uintptr_t right = (uintptr_t)((const struct symbol *)b)->value;
  return (left > right) - (left < right);
}

struct weir_reach *weir_reach_create(struct weir_build *build) {
  struct symbol *symbols = NULL;
  size_t count = 0;
  foreach_function (f, build->module)
    WEIR_APPEND(symbols, count, (struct symbol){.value = f});
  for (LLVMValueRef v = LLVMGetFirstGlobal(build->module); v; v = LLVMGetNextGlobal(v))
    WEIR_APPEND(symbols, count, (struct symbol){.value = v});
  if (symbols) {
    qsort(symbols, count, sizeof *symbols, compare_symbols);
    weir_checked(weir_owner_adopt(&build->owner, symbols));
  }
  struct weir_reach *reach = weir_owned_array(&build->owner, 1, sizeof *reach);
  *reach = (struct weir_reach){.build = build,
                               .layout = LLVMGetModuleDataLayout(build->module),
                               .symbols = symbols,
                               .symbol_count = count};
  return reach;
}

/* The name as the source has it, without mangling or the prefix of a kernel's body. */
static const char *source_name(struct weir_reach *reach, LLVMValueRef value) {
  static const char BODY_PREFIX[] = "__clang_ocl_kern_imp_";
  const char *name = weir_name(value);
  if (strncmp(name, BODY_PREFIX, strlen(BODY_PREFIX)) == 0)
    return name + strlen(BODY_PREFIX);
  if (strncmp(name, "_Z", 2) != 0)
    return name;
  char *rest;
  long length = strtol(name + (name[2] == 'L' ? 3 : 2), &rest, 10);
  return weir_owned_text(&reach->build->owner, "%.*s", (int)length, rest);
}

static void report(struct weir_reach *reach, struct symbol *symbol, LLVMValueRef location,
                   const char *fault) {
  if (!symbol->is_reported)
    weir_build_error(reach->build, location, "'%s' %s", source_name(reach, symbol->value), fault);
  symbol->is_reported = true;
  reach->failed = true;
}

static uint32_t kernel_flags(uint32_t properties) {
  return (properties & WEIR_BUILTIN_PRINTS ? WEIR_KERNEL_PRINTS : 0) |
         (properties & WEIR_BUILTIN_COLLECTIVE ? WEIR_KERNEL_SYNCHRONISES : 0);
}

static void visit(struct weir_reach *reach, LLVMValueRef value, LLVMValueRef location);

static void visit_operands(struct weir_reach *reach, LLVMValueRef user, LLVMValueRef location) {
  int count = LLVMGetNumOperands(user);
  for (int i = 0; i < count; i++)
    visit(reach, LLVMGetOperand(user, (unsigned)i), location);
}

static void visit_body(struct weir_reach *reach, LLVMValueRef function) {
  foreach_block (block, function)
    foreach_instruction (i, block) {
      if (LLVMIsAAllocaInst(i))
        reach->info->private_bytes += LLVMABISizeOfType(reach->layout, LLVMGetAllocatedType(i));
      visit_operands(reach, i, i);
    }
}

static void visit_symbol(struct weir_reach *reach, struct symbol *symbol, LLVMValueRef location) {
  LLVMValueRef value = symbol->value;
  if (LLVMIsDeclaration(value)) {
    if (LLVMIsAFunction(value) && LLVMGetIntrinsicID(value) != 0)
      return;
    uint32_t properties = LLVMIsAFunction(value) ? weir_builtin_properties(weir_name(value)) : 0;
    reach->info->flags |= kernel_flags(properties);
    if (!properties)
      report(reach, symbol, location, "is used but never defined");
  } else if (LLVMIsAFunction(value)) {
    symbol->is_running = true;
    visit_body(reach, value);
    symbol->is_running = false;
  } else if (space_of(value) == WEIR_LOCAL_SPACE) {
    reach->info->local_bytes += LLVMABISizeOfType(reach->layout, LLVMGlobalGetValueType(value));
  } else {
    visit_operands(reach, value, location);
  }
}

static void visit(struct weir_reach *reach, LLVMValueRef value, LLVMValueRef location) {
  if (LLVMIsAInlineAsm(value)) {
    weir_build_error(reach->build, location, "inline assembly is not supported");
    reach->failed = true;
  }
  if (!LLVMIsAConstant(value))
    return;
  if (!LLVMIsAFunction(value) && !LLVMIsAGlobalVariable(value)) {
    visit_operands(reach, value, location);
    return;
  }
  struct symbol *symbol = bsearch(&(struct symbol){.value = value}, reach->symbols,
                                  reach->symbol_count, sizeof *symbol, compare_symbols);
  if (symbol->is_running)
    report(reach, symbol, location, "is called recursively: OpenCL C does not allow recursion");
  if (symbol->seen_from == reach->kernel)
    return;
  symbol->seen_from = reach->kernel;
  visit_symbol(reach, symbol, location);
}

bool weir_reach_kernel(struct weir_reach *reach, LLVMValueRef kernel,
                       struct weir_kernel_info *info) {
  reach->kernel = kernel;
  reach->info = info;
  reach->failed = false;
  visit(reach, kernel, kernel);
  return !reach->failed;
}
