/* Instruments a kernel for the checker: its accesses, barriers, fences and returns call the driver.
 *
 * Needs everything inlined, and no pass before it that could remove an access. */
#include "llvmopencl/analysis/primitives.h"
#include "llvmopencl/check/checker.h"
#include "llvmopencl/library/properties.h"

#include <weir/host.h>

enum {
  MAX_HOST_ARGUMENTS = 8
};

_Static_assert((int)WEIR_OBJECT_LOCAL == (int)WEIR_LOCAL_SPACE, "spaces are numbered as in the IR");

static LLVMValueRef ask(struct weir_ir *ir, enum weir_primitive query, unsigned dimension) {
  LLVMValueRef argument = integer(ir->i32, dimension);
  return resize(ir, weir_call_pure(ir, primitive_name(query), ir->i64, &argument, 1), ir->i32);
}

static LLVMValueRef linear_local_id(struct weir_ir *ir) {
  LLVMValueRef id = ask(ir, WEIR_ASK_LOCAL_ID, 2);
  for (unsigned dimension = 2; dimension-- > 0;) {
    id = binary(ir, LLVMMul, id, ask(ir, WEIR_ASK_LOCAL_SIZE, dimension));
    id = binary(ir, LLVMAdd, id, ask(ir, WEIR_ASK_LOCAL_ID, dimension));
  }
  return id;
}

static LLVMValueRef load_member(struct weir_ir *ir, LLVMValueRef from, size_t offset) {
  return weir_load(ir, ir->pointer, advance(ir, from, integer(ir->i64, (int64_t)offset)), 8);
}

LLVMValueRef weir_call_host(struct weir_checker *checker, size_t member, LLVMTypeRef result,
                            const LLVMValueRef *arguments, unsigned count) {
  struct weir_ir *ir = checker->ir;
  LLVMValueRef launch =
      weir_call_pure(ir, primitive_name(WEIR_ASK_LAUNCH),
                     LLVMPointerTypeInContext(ir->context, WEIR_GLOBAL_SPACE), NULL, 0);
  LLVMValueRef host = load_member(ir, launch, offsetof(struct weir_launch, host));
  LLVMValueRef values[MAX_HOST_ARGUMENTS] = {
      load_member(ir, host, offsetof(struct weir_host, check_context))};
  LLVMTypeRef types[MAX_HOST_ARGUMENTS] = {ir->pointer};
  for (unsigned i = 0; i < count; i++) {
    values[i + 1] = arguments[i];
    types[i + 1] = LLVMTypeOf(arguments[i]);
  }
  return LLVMBuildCall2(ir->builder, LLVMFunctionType(result, types, count + 1, false),
                        load_member(ir, host, member), values, count + 1, "");
}

void weir_tell(struct weir_checker *checker, enum weir_check_event event, LLVMValueRef number,
               LLVMValueRef value) {
  struct weir_ir *ir = checker->ir;
  if (value && kind_of(value) == LLVMPointerTypeKind)
    value = LLVMBuildPtrToInt(ir->builder, value, ir->i64, "");
  const LLVMValueRef arguments[] = {integer(ir->i32, event), number ? number : integer(ir->i32, 0),
                                    checker->item,
                                    value ? resize(ir, value, ir->i64) : integer(ir->i64, 0)};
  weir_call_host(checker, offsetof(struct weir_host, check_event), ir->none, arguments, 4);
}

static LLVMValueRef site_at(struct weir_checker *checker, LLVMValueRef instruction) {
  return integer(checker->ir->i32, weir_add_site(checker, instruction, (struct weir_site){0}));
}

/* Clang makes each `return` a jump to the one block that returns. */
static LLVMValueRef site_of_return(struct weir_checker *checker, LLVMValueRef ret) {
  struct weir_ir *ir = checker->ir;
  LLVMBasicBlockRef block = LLVMGetInstructionParent(ret);
  LLVMValueRef at_end = site_at(checker, ret);
  if (LLVMGetFirstInstruction(block) != ret || !LLVMGetFirstUse(LLVMBasicBlockAsValue(block)))
    return at_end;
  build_before(ir, ret);
  LLVMValueRef site = LLVMBuildPhi(ir->builder, ir->i32, "return");
  foreach_use (use, LLVMBasicBlockAsValue(block)) {
    LLVMValueRef jump = LLVMGetUser(use);
    weir_add_incoming(site, LLVMGetNumSuccessors(jump) == 1 ? site_at(checker, jump) : at_end,
                      LLVMGetInstructionParent(jump));
  }
  return site;
}

static void check_image_write(struct weir_checker *checker, LLVMValueRef marker) {
  struct weir_ir *ir = checker->ir;
  LLVMValueRef object = weir_origin_of(checker, operand(marker, 0)).object;
  build_before(ir, marker);
  for (unsigned i = 0; i < 4; i++)
    weir_store(ir, i < 3 ? operand(marker, i + 1) : object,
               weir_add_constant(ir, TRANSIT(checker, coordinates), i * sizeof(int32_t)), 4);
  uint32_t site = weir_add_site(checker, marker, (struct weir_site){.flags = WEIR_SITE_WRITES});
  weir_tell(checker, WEIR_EVENT_IMAGE_WRITE, integer(ir->i32, site), checker->transit);
}

static void check_async_copy(struct weir_checker *checker, LLVMValueRef marker) {
  struct weir_ir *ir = checker->ir;
  build_before(ir, marker);
  foreach_operand (i, marker)
    weir_store(ir, operand(marker, i),
               weir_add_constant(ir, TRANSIT(checker, copy), i * sizeof(uint64_t)), 8);
  weir_tell(checker, WEIR_EVENT_ASYNC_COPY, site_at(checker, marker), checker->transit);
  LLVMReplaceAllUsesWith(marker, weir_load(ir, ir->i64, TRANSIT(checker, copy.event), 8));
}

static void lower_marker(struct weir_checker *checker, LLVMValueRef marker) {
  if (weir_calls_function(marker, WEIR_IMAGE_MARKER))
    check_image_write(checker, marker);
  else if (weir_calls_function(marker, WEIR_COPY_MARKER))
    check_async_copy(checker, marker);
  LLVMInstructionEraseFromParent(marker);
}

static void check_control(struct weir_checker *checker, LLVMValueRef instruction) {
  struct weir_ir *ir = checker->ir;
  if (has_opcode(instruction, LLVMRet)) {
    LLVMValueRef site = site_of_return(checker, instruction);
    build_before(ir, instruction);
    weir_tell(checker, WEIR_EVENT_RETURN, site, NULL);
  } else if (has_opcode(instruction, LLVMFence)) {
    build_before(ir, instruction);
    weir_tell(checker, WEIR_EVENT_FENCE, NULL, NULL);
  } else if (calls(instruction, WEIR_BARRIER)) {
    build_before(ir, instruction);
    weir_tell(checker, WEIR_EVENT_BARRIER, site_at(checker, instruction), operand(instruction, 0));
  } else if (calls(instruction, WEIR_SUB_GROUP_BARRIER)) {
    build_before(ir, LLVMGetNextInstruction(instruction));
    weir_tell(checker, WEIR_EVENT_SUB_GROUP_BARRIER, site_at(checker, instruction),
              operand(instruction, 0));
  } else if (weir_calls_family(instruction, WEIR_MARKER_FAMILY)) {
    lower_marker(checker, instruction);
  }
}

/* The variables that a pointer of unknown origin may belong to. */
static weir_values escaping_variables(struct weir_checker *checker) {
  weir_values escaping = {0};
  foreach_item (root, checker->roots) {
    const struct weir_checked_object *object = &checker->objects.at[root_index];
    if (object->bytes && object->space != WEIR_OBJECT_GLOBAL &&
        weir_address_escapes(checker->ir, root))
      weir_push(checker->ir->pool, escaping, root);
  }
  return escaping;
}

static void announce(struct weir_checker *checker, LLVMValueRef start, weir_values escaping) {
  struct weir_ir *ir = checker->ir;
  foreach_item (object, checker->objects)
    checker->objects.at[object_index].is_written = object.is_written || checker->writes_unknown;
  build_before(ir, start);
  weir_tell(checker, WEIR_EVENT_START, NULL, weir_define_table(checker));
  for (unsigned i = 0; checker->has_unknown && i < escaping.count; i++) {
    LLVMValueRef root = escaping.at[i];
    weir_tell(checker, WEIR_EVENT_OBJECT,
              integer(ir->i32, weir_object_at(checker, root) - checker->objects.at), root);
  }
}

/* Puts the variables first, in a block of their own, and returns that block's jump. */
static LLVMValueRef separate_variables(struct weir_ir *ir, LLVMValueRef kernel) {
  LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(kernel);
  weir_split_block(LLVMGetFirstInstruction(entry), "checked");
  LLVMValueRef jump = LLVMGetBasicBlockTerminator(entry);
  build_before(ir, jump);
  foreach_value (variable, weir_instructions(ir, kernel)) {
    if (LLVMIsAAllocaInst(variable)) {
      const char *name = weir_format(ir->pool, "%s", weir_name(variable));
      LLVMInstructionRemoveFromParent(variable);
      LLVMInsertIntoBuilderWithName(ir->builder, variable, name);
    }
  }
  return jump;
}

void weir_insert_checks(struct weir_unit *unit) {
  struct weir_ir *ir = unit->ir;
  struct weir_checker checker = {.unit = unit, .ir = ir, .checks = unit->job->variant.checks};
  if (!checker.checks)
    return;
  weir_promote_variables(&checker);
  weir_add_text(&checker, "", 0);
  weir_list_objects(&checker);
  weir_values escaping = escaping_variables(&checker);
  weir_values instructions = weir_instructions(ir, unit->kernel);
  LLVMValueRef start = separate_variables(ir, unit->kernel);
  checker.transit =
      weir_new_variable(ir, LLVMArrayType2(ir->i8, sizeof(struct weir_transit)), "transit");
  LLVMSetAlignment(checker.transit, _Alignof(struct weir_transit));
  build_before(ir, start);
  checker.item = linear_local_id(ir);
  /* An index out of bounds must give its address, not poison. */
  foreach_item (instruction, instructions)
    if (has_opcode(instruction, LLVMGetElementPtr))
      weir_drop_poison_flags(instruction);
  weir_list_accesses(&checker, instructions);
  if (follows_values(&checker))
    weir_follow_values(&checker);
  weir_check_accesses(&checker);
  foreach_item (instruction, instructions)
    check_control(&checker, instruction);
  announce(&checker, start, escaping);
  if (follows_values(&checker))
    weir_declare_variables(&checker, start);
  if (checker.sites.count > 1U << WEIR_SITE_BITS)
    weir_fail(unit, "the checker takes at most %u accesses", 1U << WEIR_SITE_BITS);
}

/* The atomics of OpenCL C 1.x order nothing else, though the library's do, as a kindness. They
 * are marked, and for the checker they are relaxed. */
void weir_relax_old_atomics(struct weir_unit *unit) {
  foreach_function (function, unit->ir->module) {
    if (LLVMGetSubprogram(function) ||
        !(weir_builtin_properties(weir_name(function)) & WEIR_BUILTIN_LEGACY_ATOMIC))
      continue;
    foreach_value (instruction, weir_instructions(unit->ir, function)) {
      if (has_opcode(instruction, LLVMAtomicRMW))
        attach_empty_node(instruction, WEIR_LEGACY_MARK);
      if (!unit->job->variant.checks)
        continue;
      if (has_opcode(instruction, LLVMAtomicRMW))
        LLVMSetOrdering(instruction, LLVMAtomicOrderingMonotonic);
      else if (has_opcode(instruction, LLVMAtomicCmpXchg))
        LLVMSetCmpXchgSuccessOrdering(instruction, LLVMAtomicOrderingMonotonic);
    }
  }
}
