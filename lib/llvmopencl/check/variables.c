/* Turns private variables into values, and keeps what the check for unwritten ones needs.
 *
 *   %s = alloca i32                    %first = freeze i32 0
 *   ...                         =>     ...
 *   %v = load i32, ptr %s              %s = phi [ %first, %entry ], [ 1, %written ]
 *                                      %v = select true, %s, %s
 *
 * The `freeze` stands for no value yet. The `select` keeps the place of a read that may see it, and
 * a pointer's origin passes through it. Only accesses to whole variables go, and those cannot be
 * out of bounds. */
#include "llvmopencl/analysis/primitives.h"
#include "llvmopencl/check/checker.h"

static bool starts_life(LLVMValueRef instruction) {
  return weir_calls_family(instruction, "llvm.lifetime.start");
}

/* The type as which a load or a store moves the whole variable, or NULL. */
static LLVMTypeRef moved_as(LLVMValueRef variable, LLVMValueRef user) {
  bool is_plain = weir_is_plain_access(user) && weir_address(user) == variable &&
                  !(has_opcode(user, LLVMStore) && operand(user, 0) == variable);
  return is_plain ? weir_accessed_type(user) : NULL;
}

static LLVMValueRef with_components(struct weir_ir *ir, LLVMValueRef vector, unsigned count) {
  LLVMValueRef indices[4];
  for (unsigned i = 0; i < count; i++)
    indices[i] = integer(ir->i32, i);
  return LLVMBuildShuffleVector(ir->builder, vector, LLVMConstNull(LLVMTypeOf(vector)),
                                LLVMConstVector(indices, count), "");
}

/* Clang moves a vector of three as one of four. */
static void move_as_three(struct weir_ir *ir, LLVMValueRef variable) {
  LLVMTypeRef type = LLVMGetAllocatedType(variable);
  foreach_value (user, weir_users(ir, variable)) {
    if (moved_as(variable, user) != LLVMVectorType(component_type(type), 4))
      continue;
    build_before(ir, user);
    if (has_opcode(user, LLVMStore))
      LLVMSetOperand(user, 0, with_components(ir, operand(user, 0), 3));
    else
      weir_replace(user, with_components(ir, weir_read_variable(ir, variable), 4));
  }
}

static bool is_promotable(LLVMValueRef variable) {
  foreach_use (use, variable)
    if (moved_as(variable, LLVMGetUser(use)) != LLVMGetAllocatedType(variable) &&
        !weir_calls_family(LLVMGetUser(use), "llvm.lifetime."))
      return false;
  return true;
}

static bool changes_components(LLVMValueRef instruction) {
  return has_opcode(instruction, LLVMInsertElement) || has_opcode(instruction, LLVMShuffleVector);
}

/* The load in `v.x = 1`. */
static bool only_keeps_components(LLVMValueRef load) {
  for (LLVMValueRef value = load;;) {
    LLVMUseRef use = LLVMGetFirstUse(value);
    if (!use || LLVMGetNextUse(use))
      return false;
    value = LLVMGetUser(use);
    if (!changes_components(value))
      return has_opcode(value, LLVMStore) && operand(value, 1) == operand(load, 0);
  }
}

struct round {
  struct weir_checker *checker;
  weir_values firsts, reads;
  struct weir_map names; /* of the reads */
};

static void store_first_value(struct round *round, LLVMValueRef variable, LLVMValueRef after) {
  struct weir_ir *ir = round->checker->ir;
  build_before(ir, LLVMGetNextInstruction(after));
  LLVMValueRef first =
      LLVMBuildFreeze(ir->builder, LLVMConstNull(LLVMGetAllocatedType(variable)), "");
  LLVMBuildStore(ir->builder, first, variable);
  weir_push(ir->pool, round->firsts, first);
}

static void mark_variable(struct round *round, LLVMValueRef variable) {
  struct weir_ir *ir = round->checker->ir;
  const char *name = weir_stem(ir->pool, variable);
  foreach_value (user, weir_users(ir, variable)) {
    if (starts_life(user))
      store_first_value(round, variable, user);
    if (!has_opcode(user, LLVMLoad) || only_keeps_components(user))
      continue;
    build_before(ir, user);
    LLVMValueRef value = weir_clone(ir, user);
    LLVMValueRef read = choose(ir, integer(ir->i1, 1), value, value);
    weir_replace(user, read);
    weir_push(ir->pool, round->reads, read);
    weir_put(ir->pool, &round->names, read, (void *)name);
  }
  store_first_value(round, variable, variable);
}

static void keep_doubtful_reads(struct round *round) {
  struct weir_checker *checker = round->checker;
  struct weir_ir *ir = checker->ir;
  weir_values reached = {0};
  struct weir_map seen = {0};
  foreach_item (first, round->firsts) {
    if (!LLVMGetFirstUse(first)) {
      LLVMInstructionEraseFromParent(first);
      continue;
    }
    weir_insert(ir->pool, &checker->unwritten, first);
    weir_push(ir->pool, reached, first);
  }
  foreach_item (value, reached) {
    foreach_use (use, value) {
      LLVMValueRef user = LLVMGetUser(use);
      if (weir_get(&round->names, user))
        weir_put(ir->pool, &checker->reads, user, weir_get(&round->names, user));
      else if (weir_insert(ir->pool, &seen, user))
        weir_push(ir->pool, reached, user);
    }
  }
  foreach_item (read, round->reads)
    if (!weir_get(&checker->reads, read))
      weir_replace(read, operand(read, 1));
}

/* Promoting a pointer may free the variable that it points to. That one is pinned until it has been
 * marked in the next round. */
static bool promote_some(struct weir_checker *checker) {
  struct weir_ir *ir = checker->ir;
  LLVMValueRef kernel = checker->unit->kernel;
  struct round round = {.checker = checker};
  weir_values variables = {0};
  weir_values pins = {0};
  foreach_instruction (variable, LLVMGetEntryBasicBlock(kernel))
    if (LLVMIsAAllocaInst(variable))
      weir_push(ir->pool, variables, variable);
  foreach_item (variable, variables) {
    if (components_of(LLVMGetAllocatedType(variable)) == 3)
      move_as_three(ir, variable);
    if (is_promotable(variable)) {
      mark_variable(&round, variable);
    } else {
      build_before(ir, LLVMGetNextInstruction(variable));
      weir_push(ir->pool, pins, LLVMBuildFreeze(ir->builder, variable, ""));
    }
  }
  weir_run_stock_passes(checker->unit, kernel, "mem2reg");
  foreach_item (pin, pins)
    LLVMInstructionEraseFromParent(pin);
  keep_doubtful_reads(&round);
  return pins.count < variables.count;
}

void weir_promote_variables(struct weir_checker *checker) {
  struct weir_unit *unit = checker->unit;
  weir_run_stock_passes(unit, unit->kernel, "unreachableblockelim");
  if (!follows_values(checker))
    weir_run_stock_passes(unit, unit->kernel, "mem2reg");
  else
    while (promote_some(checker) && !unit->failed)
      ;
}

void weir_declare_variables(struct weir_checker *checker, LLVMValueRef start) {
  struct weir_ir *ir = checker->ir;
  /* Asking keeps every variable there, and none on the stack for a debugger. */
  build_before(ir, start);
  weir_tell(checker, WEIR_EVENT_PRIVATE_MEMORY, NULL,
            weir_call_pure(ir, primitive_name(WEIR_ASK_PRIVATE_MEMORY), ir->pointer, NULL, 0));
  foreach_item (variable, checker->roots) {
    if (!LLVMIsAAllocaInst(variable))
      continue;
    weir_values places = {0};
    foreach_value (user, weir_users(ir, variable))
      if (starts_life(user))
        weir_push(ir->pool, places, LLVMGetNextInstruction(user));
    if (!places.count)
      weir_push(ir->pool, places, start);
    foreach_item (place, places) {
      build_before(ir, place);
      weir_tell(checker, WEIR_EVENT_VARIABLE, integer(ir->i32, variable_index), variable);
    }
  }
}
