/* Recursion, which OpenCL C forbids (6.11) and real programs have.
 *
 * A function's tail calls of itself become a loop. Other recursion stays, and runs one work-item at
 * a time, so it must not reach a barrier, a collective or a local variable. The cycles are the
 * strongly connected components of the call graph (Tarjan, 1972). */
#include "llvmopencl/frontend/lower.h"

#include "llvmopencl/library/properties.h"

struct node {
  LLVMValueRef function;
  unsigned index, low_link;
  struct node *below; /* on the stack */
  bool is_on_stack;
  LLVMValueRef cycle_call; /* one of its calls that stays in its component, or NULL */
  LLVMValueRef collective; /* a built-in or a local variable that it reaches, or NULL */
};

struct search {
  struct weir_build *build;
  struct weir_ir *ir;
  struct weir_map nodes;
  struct node *top;
  bool failed;
};

static bool calls_itself(LLVMValueRef function) {
  foreach_use (use, function) {
    LLVMValueRef call = LLVMIsACallInst(LLVMGetUser(use));
    if (call && LLVMGetBasicBlockParent(LLVMGetInstructionParent(call)) == function)
      return true;
  }
  return false;
}

/* Clang marks every function of OpenCL C as `norecurse`. */
static void allow_recursion(LLVMValueRef function) {
  weir_remove_attribute(function, LLVMAttributeFunctionIndex, "norecurse");
}

static void close_component(struct search *search, struct node *root) {
  for (struct node *node = search->top; node != root->below; node = node->below) {
    node->is_on_stack = false;
    node->collective = root->collective;
    if (root->cycle_call)
      allow_recursion(node->function);
    else if (!LLVMIsDeclaration(node->function))
      weir_add_function_attribute(search->ir, node->function, "norecurse");
  }
  search->top = root->below;
  if (!root->cycle_call || !root->collective)
    return;
  weir_build_error(search->build, root->cycle_call,
                   "'%s' is recursive and reaches '%s', which belongs to the whole group",
                   weir_build_source_name(search->build, root->function),
                   weir_build_source_name(search->build, root->collective));
  search->failed = true;
}

static LLVMValueRef local_variable_in(LLVMValueRef user) {
  LLVMValueRef found = NULL;
  for (int i = 0; !found && i < LLVMGetNumOperands(user); i++) {
    LLVMValueRef value = operand(user, (unsigned)i);
    if (LLVMIsAGlobalVariable(value) && space_of(value) == WEIR_LOCAL_SPACE)
      found = value;
    else if (LLVMIsAConstantExpr(value))
      found = local_variable_in(value);
  }
  return found;
}

static struct node *visit(struct search *search, LLVMValueRef function);

static void follow(struct search *search, struct node *caller, LLVMValueRef call) {
  const struct node *callee = visit(search, LLVMGetCalledValue(call));
  if (!caller->collective)
    caller->collective = callee->collective;
  if (!callee->is_on_stack)
    return;
  caller->cycle_call = call;
  if (callee->low_link < caller->low_link)
    caller->low_link = callee->low_link;
}

static struct node *visit(struct search *search, LLVMValueRef function) {
  struct node *node = weir_get(&search->nodes, function);
  if (node)
    return node;
  node = weir_new(search->ir->pool, struct node, 1);
  unsigned index = search->nodes.count;
  *node = (struct node){function, index, index, search->top, .is_on_stack = true};
  weir_put(search->ir->pool, &search->nodes, function, node);
  search->top = node;
  if (LLVMIsDeclaration(function) &&
      weir_builtin_properties(weir_name(function)) & WEIR_BUILTIN_COLLECTIVE)
    node->collective = function;
  foreach_block (block, function)
    foreach_instruction (instruction, block) {
      if (!node->collective)
        node->collective = local_variable_in(instruction);
      if (LLVMIsACallInst(instruction))
        follow(search, node, instruction);
    }
  if (node->low_link == node->index)
    close_component(search, node);
  return node;
}

bool weir_lower_recursion(struct weir_build *build, struct weir_ir *ir) {
  foreach_function (function, ir->module) {
    if (!calls_itself(function))
      continue;
    allow_recursion(function);
    weir_run_passes(ir->module, function, "sroa,simplifycfg<no-speculate-blocks>,tailcallelim");
  }
  struct search search = {.build = build, .ir = ir};
  foreach_function (function, ir->module)
    visit(&search, function);
  return !search.failed;
}
