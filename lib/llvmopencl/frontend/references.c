/* Accepts undefined symbols and foreign assembly in code that is dead.
 *
 * Runtimes that optimise before they link never see them, and programs count on that:
 *
 *   int is_nvidia = 0;  ...  if (is_nvidia) asm("...");
 *
 * So a program that has any is copied, and the copy is optimised. What survives is an error.
 * Otherwise the references go from the program itself, which stays as Clang wrote it. */
#include "llvmopencl/frontend/lower.h"

#include "llvmopencl/library/c_library.h"
#include "llvmopencl/library/properties.h"

/* The cheaper one is enough for most. */
static const char *const PIPELINES[] = {
    "function(sroa,instsimplify,simplifycfg),ipsccp,function(simplifycfg,adce),globaldce",
    "default<O2>",
};

struct references {
  weir_values symbols;
  weir_values assembly;
};

static bool is_undefined(LLVMValueRef symbol) {
  if (!LLVMIsDeclaration(symbol) || !LLVMGetFirstUse(symbol))
    return false;
  return !LLVMIsAFunction(symbol) ||
         !(LLVMGetIntrinsicID(symbol) || weir_builtin_properties(weir_name(symbol)) ||
           weir_c_library_defines(symbol));
}

static weir_values find_symbols(struct weir_ir *ir) {
  weir_values symbols = {0};
  foreach_function (function, ir->module)
    if (is_undefined(function))
      weir_push(ir->pool, symbols, function);
  for (LLVMValueRef v = LLVMGetFirstGlobal(ir->module); v; v = LLVMGetNextGlobal(v))
    if (is_undefined(v))
      weir_push(ir->pool, symbols, v);
  return symbols;
}

static weir_values find_assembly(struct weir_ir *ir, LLVMModuleRef module) {
  weir_values calls = {0};
  foreach_function (function, module)
    foreach_block (block, function)
      foreach_instruction (instruction, block)
        if (weir_is_assembly(instruction))
          weir_push(ir->pool, calls, instruction);
  return calls;
}

static struct references find_survivors(struct weir_ir *ir, LLVMModuleRef copy,
                                        weir_values symbols) {
  struct references live = {.assembly = find_assembly(ir, copy)};
  foreach_item (symbol, symbols) {
    LLVMValueRef namesake = LLVMIsAFunction(symbol) ? LLVMGetNamedFunction(copy, weir_name(symbol))
                                                    : LLVMGetNamedGlobal(copy, weir_name(symbol));
    if (namesake && LLVMGetFirstUse(namesake))
      weir_push(ir->pool, live.symbols, namesake);
  }
  return live;
}

/* Another kernel, or an earlier launch, may write a variable, so only constants are folded. */
static LLVMModuleRef copy_to_optimise(LLVMModuleRef module) {
  LLVMModuleRef copy = LLVMCloneModule(module);
  foreach_function (function, copy) {
    weir_remove_attribute(function, LLVMAttributeFunctionIndex, "optnone");
    weir_remove_attribute(function, LLVMAttributeFunctionIndex, "noinline");
    weir_remove_attribute(function, LLVMAttributeFunctionIndex, "norecurse");
  }
  for (LLVMValueRef v = LLVMGetFirstGlobal(copy); v; v = LLVMGetNextGlobal(v))
    if (!LLVMIsDeclaration(v))
      LLVMSetLinkage(v, LLVMIsGlobalConstant(v) ? LLVMInternalLinkage : LLVMExternalLinkage);
  return copy;
}

/* The first line that uses a symbol, directly or in a constant expression, or NULL. */
static LLVMValueRef first_use(LLVMValueRef constant) {
  LLVMValueRef first = NULL;
  foreach_use (use, constant) {
    LLVMValueRef user = LLVMGetUser(use);
    user = LLVMIsAConstantExpr(user) ? first_use(user) : LLVMIsAInstruction(user);
    if (user && LLVMGetDebugLocLine(user) &&
        (!first || LLVMGetDebugLocLine(user) <= LLVMGetDebugLocLine(first)))
      first = user;
  }
  return first;
}

static void report(struct weir_build *build, struct weir_ir *ir, struct references live) {
  foreach_item (symbol, live.symbols)
    weir_build_error(build, first_use(symbol), "'%s' is used but never defined",
                     weir_build_source_name(build, symbol));
  /* Inlining makes several calls of one statement. */
  struct weir_map reported = {0};
  foreach_item (call, live.assembly)
    if (weir_insert(ir->pool, &reported, LLVMGetCalledValue(call)))
      weir_build_error(build, call, "inline assembly is not supported, unless it is empty or dead");
}

static void drop(struct weir_ir *ir, struct references dead) {
  foreach_item (call, dead.assembly)
    weir_replace_call(ir, call, NULL);
  foreach_item (symbol, dead.symbols) {
    foreach_value (user, weir_users(ir, symbol))
      if (LLVMIsAFunction(symbol) && LLVMIsACallInst(user))
        weir_replace_call(ir, user, NULL);
    LLVMReplaceAllUsesWith(symbol, LLVMConstNull(LLVMTypeOf(symbol)));
  }
  weir_run_passes(ir->module, NULL, "globaldce");
}

static bool is_empty(struct references references) {
  return references.symbols.count == 0 && references.assembly.count == 0;
}

bool weir_drop_dead_references(struct weir_build *build, struct weir_ir *ir) {
  struct references all = {find_symbols(ir), find_assembly(ir, ir->module)};
  if (is_empty(all))
    return true;
  LLVMModuleRef copy = copy_to_optimise(ir->module);
  struct references live = all;
  for (size_t i = 0; i < sizeof PIPELINES / sizeof *PIPELINES && !is_empty(live); i++) {
    weir_run_passes(copy, NULL, PIPELINES[i]);
    live = find_survivors(ir, copy, all.symbols);
  }
  report(build, ir, live);
  LLVMDisposeModule(copy);
  if (is_empty(live))
    drop(ir, all);
  return is_empty(live);
}
