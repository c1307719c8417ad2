/* Makes the debug information describe a work-item, and not the loops that will run it.
 *
 * Clang writes a kernel as a stub that calls the body, and gives both the kernel's name. The stub
 * becomes the function that runs groups, so it has no arguments to show.
 *
 * Where variables are kept for a debugger, the stub gives up the name too, and a breakpoint on that
 * stops as each work-item enters the inlined body. Each frame gets the ids and its local variables:
 *
 *   size_t get_global_id[3] = {get_global_id(0), ...};
 *   local int (*tile)[64] = &tile;      described as what it points to
 */
#include "llvmopencl/prepare/prepare.h"

#include <string.h>

/* From DWARF 4, section 7. */
enum {
  DW_OP_DEREF = 6,
  DW_ATE_UNSIGNED = 7
};

/* No variable of the source can have one of these names. */
static const struct {
  const char *name;
  enum weir_primitive asked;
} IDS[] = {
    {"get_global_id", WEIR_ASK_GLOBAL_ID},   {"get_local_id", WEIR_ASK_LOCAL_ID},
    {"get_group_id", WEIR_ASK_GROUP_ID},     {"get_global_size", WEIR_ASK_GLOBAL_SIZE},
    {"get_local_size", WEIR_ASK_LOCAL_SIZE}, {"get_num_groups", WEIR_ASK_NUM_GROUPS},
};

struct describer {
  struct weir_ir *ir;
  LLVMDIBuilderRef builder;
  /* For the function and for each call inlined into it, a location in its outermost scope. */
  WEIR_LIST(LLVMMetadataRef) frames;
  /* The work-item's first instruction. */
  LLVMValueRef start;
};

static LLVMMetadataRef subprogram_at(LLVMMetadataRef location) {
  return weir_subprogram_of(LLVMDILocationGetScope(location));
}

static void find_frames(struct describer *d, LLVMValueRef function) {
  struct weir_map seen = {0};
  d->frames.count = 0;
  foreach_value (instruction, weir_instructions(d->ir, function)) {
    for (LLVMMetadataRef at = LLVMInstructionGetDebugLoc(instruction); at;
         at = LLVMDILocationGetInlinedAt(at)) {
      LLVMMetadataRef frame = LLVMDIBuilderCreateDebugLocation(
          d->ir->context, 0, 0, subprogram_at(at), LLVMDILocationGetInlinedAt(at));
      if (!weir_insert(d->ir->pool, &seen, frame))
        break;
      weir_push(d->ir->pool, d->frames, frame);
    }
  }
}

/* NULL if the kernel is no stub. */
static LLVMMetadataRef frame_of_body(struct describer *d, LLVMValueRef kernel) {
  find_frames(d, kernel);
  foreach_item (frame, d->frames) {
    LLVMMetadataRef call = LLVMDILocationGetInlinedAt(frame);
    if (call && !LLVMDILocationGetInlinedAt(call) &&
        strcmp(weir_subprogram_name(subprogram_at(frame)),
               weir_subprogram_name(LLVMGetSubprogram(kernel))) == 0)
      return frame;
  }
  return NULL;
}

/* A debugger takes the body to start at its first instruction, so what copies the arguments must be
 * the stub's. */
static void hide_stub(struct weir_unit *unit, LLVMMetadataRef body) {
  LLVMMetadataRef stub = LLVMGetSubprogram(unit->kernel);
  weir_rename_subprogram(stub,
                         weir_format(unit->ir->pool, "%s.groups", weir_subprogram_name(stub)));
  foreach_value (instruction, weir_instructions(unit->ir, unit->kernel)) {
    LLVMMetadataRef at = LLVMInstructionGetDebugLoc(instruction);
    if (at && LLVMDILocationGetInlinedAt(at) && LLVMDILocationGetLine(at))
      return;
    LLVMInstructionSetDebugLoc(instruction, LLVMDILocationGetInlinedAt(body));
  }
}

static void declare(struct describer *d, LLVMValueRef home, LLVMMetadataRef variable,
                    LLVMMetadataRef frame, bool indirect) {
  LLVMMetadataRef expression =
      LLVMDIBuilderCreateExpression(d->builder, &(uint64_t){DW_OP_DEREF}, indirect);
  LLVMDIBuilderInsertDeclareRecordBefore(d->builder, home, variable, expression, frame, d->start);
}

static void show_ids(struct describer *d, const char *name, enum weir_primitive asked) {
  struct weir_ir *ir = d->ir;
  LLVMValueRef home = weir_new_variable(ir, LLVMArrayType2(ir->i64, 3), name);
  for (int64_t i = 0; i < 3; i++) {
    LLVMValueRef dimension = integer(ir->i32, i);
    LLVMValueRef id = weir_call_pure(ir, primitive_name(asked), ir->i64, &dimension, 1);
    weir_store(ir, id, weir_add_constant(ir, home, 8 * i), 8);
  }
  LLVMMetadataRef size = LLVMDIBuilderCreateBasicType(d->builder, "size_t", strlen("size_t"), 64,
                                                      DW_ATE_UNSIGNED, LLVMDIFlagZero);
  LLVMMetadataRef range = LLVMDIBuilderGetOrCreateSubrange(d->builder, 0, 3);
  LLVMMetadataRef type = LLVMDIBuilderCreateArrayType(d->builder, 192, 0, size, &range, 1);
  foreach_item (frame, d->frames)
    declare(d, home,
            LLVMDIBuilderCreateAutoVariable(d->builder, subprogram_at(frame), name, strlen(name),
                                            NULL, 0, type, false, LLVMDIFlagArtificial, 0),
            frame, false);
}

static void show_local_variable(struct describer *d, LLVMValueRef global) {
  LLVMMetadataRef variable = weir_make_automatic(global);
  if (!variable)
    return;
  LLVMValueRef home = weir_new_variable(d->ir, LLVMTypeOf(global), "address");
  weir_store(d->ir, global, home, 8);
  foreach_item (frame, d->frames)
    if (subprogram_at(frame) == weir_subprogram_of(LLVMDIVariableGetScope(variable)))
      declare(d, home, variable, frame, true);
}

static void add_variables(struct describer *d, LLVMValueRef function, bool is_kernel) {
  find_frames(d, function);
  d->start = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function));
  build_before(d->ir, d->start);
  LLVMSetCurrentDebugLocation2(d->ir->builder, NULL);
  for (size_t i = 0; i < sizeof IDS / sizeof *IDS; i++)
    show_ids(d, IDS[i].name, IDS[i].asked);
  for (LLVMValueRef global = LLVMGetFirstGlobal(d->ir->module); is_kernel && global;
       global = LLVMGetNextGlobal(global))
    if (space_of(global) == WEIR_LOCAL_SPACE)
      show_local_variable(d, global);
}

void weir_describe_work_item(struct weir_unit *unit) {
  if (!keeps_debug_info(unit) || !LLVMGetSubprogram(unit->kernel))
    return;
  struct describer d = {.ir = unit->ir, .builder = LLVMCreateDIBuilder(unit->ir->module)};
  /* The target has one address space, and gdb cannot read an expression that names one. */
  weir_drop_address_classes(d.ir->module);
  LLVMMetadataRef body = frame_of_body(&d, unit->kernel);
  if (body) {
    weir_rename_subprogram(subprogram_at(body), weir_subprogram_name(subprogram_at(body)));
    weir_drop_own_variables(unit->kernel);
  }
  if (body && unit->keep_variables)
    hide_stub(unit, body);
  foreach_value (function, weir_bodies(d.ir, NULL))
    if (unit->keep_variables && LLVMGetSubprogram(function))
      add_variables(&d, function, function == unit->kernel);
  LLVMDisposeDIBuilder(d.builder);
}

void weir_show_by_address(struct weir_ir *ir, LLVMValueRef variable) {
  if (!weir_is_declared(variable))
    return;
  build_before(ir, LLVMGetNextInstruction(variable));
  LLVMSetCurrentDebugLocation2(ir->builder, NULL);
  LLVMValueRef home = weir_new_variable(ir, LLVMTypeOf(variable), "address");
  weir_store(ir, variable, home, 8);
  weir_move_declarations(variable, home, true);
}
