/* Notes what linking and inlining would hide from the checker: the alignment that an access
 * promises, which code is the library's, and the calls of some built-ins.
 *
 *   call write_imagef(%image, %at, %colour)   =>   call marker.image(%image, %x, %y, 0)
 *                                                  call write_imagef(%image, %at, %colour)
 *
 * The pass "checks" removes the markers. */
#include "llvmopencl/check/checker.h"
#include "llvmopencl/library/mangling.h"
#include "llvmopencl/library/properties.h"

void weir_note_alignments(struct weir_unit *unit) {
  struct weir_ir *ir = unit->ir;
  if (!(unit->job->variant.checks & WEIR_CHECK_ACCESS))
    return;
  foreach_value (function, weir_bodies(ir, NULL)) {
    foreach_value (access, weir_instructions(ir, function)) {
      if (!weir_address(access) || LLVMIsAAllocaInst(weir_address(access)))
        continue;
      /* An optimiser may know of more than the type asks for. */
      uint64_t size = size_of(ir, weir_accessed_type(access));
      uint64_t promised =
          LLVMGetAlignment(access) < (size & -size) ? LLVMGetAlignment(access) : size & -size;
      LLVMMetadataRef number = LLVMValueAsMetadata(integer(ir->i32, (int64_t)promised));
      LLVMSetMetadata(
          access, metadata_kind(ir->context, WEIR_ALIGNMENT_NOTE),
          LLVMMetadataAsValue(ir->context, LLVMMDNodeInContext2(ir->context, &number, 1)));
    }
  }
}

static bool is_named(LLVMValueRef function, const char *name) {
  size_t length = 0;
  const char *own = weir_source_name(weir_name(function), &length);
  return length == strlen(name) && strncmp(own, name, length) == 0;
}

static bool is_async_copy(LLVMValueRef function) {
  return is_named(function, "async_work_group_copy") ||
         is_named(function, "async_work_group_strided_copy");
}

static bool is_image_write(LLVMValueRef function) {
  return is_named(function, "write_imagef") || is_named(function, "write_imageh") ||
         is_named(function, "write_imagei") || is_named(function, "write_imageui");
}

static bool reads_own_constant(LLVMValueRef instruction) {
  if (!has_opcode(instruction, LLVMLoad))
    return false;
  LLVMValueRef pointer = operand(instruction, 0);
  LLVMValueRef base = weir_base_of(pointer);
  return LLVMIsAGlobalVariable(base) ||
         (space_of(pointer) == WEIR_CONSTANT_SPACE && space_of(base) != WEIR_CONSTANT_SPACE);
}

static void note_library(struct weir_ir *ir, struct weir_map *library, LLVMValueRef function) {
  if (!weir_insert(ir->pool, library, function))
    return;
  bool is_async = is_async_copy(function);
  foreach_value (instruction, weir_instructions(ir, function)) {
    if (LLVMIsATerminatorInst(instruction) || reads_own_constant(instruction))
      attach_empty_node(instruction, WEIR_BUILTIN_NOTE);
    else if (is_async && weir_address(instruction))
      attach_empty_node(instruction, WEIR_ASYNC_NOTE);
    else if (weir_called_body(instruction))
      note_library(ir, library, weir_called_body(instruction));
  }
  weir_join_pixels(ir, function);
}

static LLVMValueRef call_marker(struct weir_ir *ir, const char *name, LLVMTypeRef result,
                                LLVMValueRef *arguments, unsigned count) {
  return weir_call(ir, weir_declare(ir, name, result, arguments, count), arguments);
}

static LLVMValueRef as_word(struct weir_ir *ir, LLVMValueRef value) {
  return kind_of(value) == LLVMPointerTypeKind ? LLVMBuildPtrToInt(ir->builder, value, ir->i64, "")
                                               : resize(ir, value, ir->i64);
}

static void mark_use(struct weir_ir *ir, LLVMValueRef value) {
  value = as_word(ir, value);
  call_marker(ir, WEIR_USE_MARKER, ir->none, &value, 1);
}

/* The fourth of an int4 means nothing. */
static void mark_image_write(struct weir_ir *ir, LLVMValueRef call) {
  LLVMValueRef at = operand(call, 1);
  LLVMValueRef arguments[4] = {operand(call, 0)};
  for (unsigned i = 0; i < 3; i++) {
    if (i >= components_of(LLVMTypeOf(at)))
      arguments[i + 1] = integer(ir->i32, 0);
    else
      arguments[i + 1] = is_vector(LLVMTypeOf(at))
                             ? LLVMBuildExtractElement(ir->builder, at, integer(ir->i32, i), "")
                             : at;
  }
  call_marker(ir, WEIR_IMAGE_MARKER, ir->none, arguments, 4);
}

static uint64_t stored_bytes(struct weir_ir *ir, LLVMValueRef function) {
  uint64_t bytes = 0;
  foreach_value (instruction, weir_instructions(ir, function)) {
    if (has_opcode(instruction, LLVMStore))
      bytes = size_of(ir, weir_accessed_type(instruction));
    else if (!bytes && weir_called_body(instruction))
      bytes = stored_bytes(ir, weir_called_body(instruction));
  }
  return bytes;
}

/* The library gives back the event that it is given, so it is given the driver's. */
static void mark_async_copy(struct weir_ir *ir, LLVMValueRef call) {
  unsigned last = weir_operand_count(call) - 1;
  LLVMValueRef bytes = integer(ir->i64, (int64_t)stored_bytes(ir, weir_called_body(call)));
  LLVMValueRef step = last == 4 ? binary(ir, LLVMMul, operand(call, 3), bytes) : bytes;
  bool gathers = space_of(operand(call, 0)) == WEIR_LOCAL_SPACE;
  LLVMValueRef arguments[] = {as_word(ir, operand(call, 0)),
                              as_word(ir, operand(call, 1)),
                              gathers ? bytes : step,
                              gathers ? step : bytes,
                              operand(call, 2),
                              bytes,
                              as_word(ir, operand(call, last))};
  _Static_assert(sizeof arguments == sizeof(struct weir_async_arguments), "one for each member");
  mark_use(ir, operand(call, 2));
  LLVMValueRef event =
      call_marker(ir, WEIR_COPY_MARKER, ir->i64, arguments, sizeof arguments / sizeof *arguments);
  LLVMSetOperand(call, last,
                 LLVMBuildIntToPtr(ir->builder, event, LLVMTypeOf(operand(call, last)), ""));
}

/* After the call, when all have come to its barrier. */
static void mark_wait(struct weir_ir *ir, LLVMValueRef call) {
  build_before(ir, LLVMGetNextInstruction(call));
  LLVMSetCurrentDebugLocation2(ir->builder, LLVMInstructionGetDebugLoc(call));
  LLVMValueRef arguments[] = {
      LLVMBuildPointerCast(ir->builder, operand(call, 1),
                           LLVMPointerTypeInContext(ir->context, WEIR_GENERIC_SPACE), ""),
      weir_scale(ir, resize(ir, operand(call, 0), ir->i64), sizeof(uint64_t))};
  call_marker(ir, WEIR_WAIT_MARKER, ir->none, arguments, 2);
}

static void mark_call(struct weir_ir *ir, LLVMValueRef call, uint32_t checks) {
  LLVMValueRef callee = weir_called_body(call);
  bool follows_copies = checks & (WEIR_CHECK_RACE | WEIR_CHECK_BARRIER);
  if (checks & WEIR_CHECK_BOUNDS && is_image_write(callee))
    mark_image_write(ir, call);
  else if (follows_copies && is_async_copy(callee))
    mark_async_copy(ir, call);
  else if (follows_copies && is_named(callee, "wait_group_events"))
    mark_wait(ir, call);
}

void weir_mark_builtins(struct weir_unit *unit) {
  struct weir_ir *ir = unit->ir;
  struct weir_map library = {0};
  if (!unit->job->variant.checks)
    return;
  weir_values functions = weir_bodies(ir, NULL);
  foreach_item (function, functions)
    if (!LLVMGetSubprogram(function) && function != unit->kernel &&
        weir_builtin_properties(weir_name(function)))
      note_library(ir, &library, function);
  foreach_item (function, functions) {
    if (weir_get(&library, function))
      continue;
    foreach_value (call, weir_instructions(ir, function)) {
      if (!weir_called_body(call))
        continue;
      build_before(ir, call);
      if (weir_get(&library, weir_called_body(call)))
        mark_call(ir, call, unit->job->variant.checks);
      else if (weir_calls_family(call, "printf."))
        foreach_operand (i, call)
          mark_use(ir, operand(call, i));
    }
  }
}
