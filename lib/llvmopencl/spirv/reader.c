/* The order in which a module is read, the choice of each instruction's rule, and errors. */
#include "llvmopencl/spirv/reader.h"

#include <llvm-c/Analysis.h>
#include <stdarg.h>

static const char TRIPLE[] = "spir64-unknown-unknown";
static const char LAYOUT[] =
    "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1";

enum place {
  ANYWHERE,
  IN_BODY,
  IN_BODY_OR_CONSTANT
};

static const struct {
  const struct spirv_rule *rules;
  enum place place;
} TABLES[] = {
    {weir_spirv_type_rules, ANYWHERE},
    {weir_spirv_constant_rules, ANYWHERE},
    {weir_spirv_variable_rules, ANYWHERE},
    {weir_spirv_extended_rules, ANYWHERE},
    {weir_spirv_line_rules, ANYWHERE},
    {weir_spirv_arithmetic_rules, IN_BODY_OR_CONSTANT},
    {weir_spirv_conversion_rules, IN_BODY_OR_CONSTANT},
    {weir_spirv_composite_rules, IN_BODY_OR_CONSTANT},
    {weir_spirv_address_rules, IN_BODY_OR_CONSTANT},
    {weir_spirv_memory_rules, IN_BODY},
    {weir_spirv_flow_rules, IN_BODY},
    {weir_spirv_call_rules, IN_BODY},
    {weir_spirv_atomic_rules, IN_BODY},
    {weir_spirv_group_rules, IN_BODY},
    {weir_spirv_ballot_rules, IN_BODY},
    {weir_spirv_image_rules, IN_BODY},
};

/* What the index has taken, and hints that Weir does without. A module may declare any capability
 * or extension: what counts is whether it uses an instruction that has no rule. */
static const SpvOp SKIPPED[] = {
    SpvOpNop,
    SpvOpCapability,
    SpvOpExtension,
    SpvOpExtInstImport,
    SpvOpMemoryModel,
    SpvOpEntryPoint,
    SpvOpExecutionMode,
    SpvOpExecutionModeId,
    SpvOpString,
    SpvOpSource,
    SpvOpSourceContinued,
    SpvOpSourceExtension,
    SpvOpModuleProcessed,
    SpvOpName,
    SpvOpMemberName,
    SpvOpDecorate,
    SpvOpDecorateId,
    SpvOpDecorateString,
    SpvOpMemberDecorate,
    SpvOpMemberDecorateString,
    SpvOpDecorationGroup,
    SpvOpGroupDecorate,
    SpvOpGroupMemberDecorate,
    SpvOpTypeForwardPointer,
    SpvOpTypeStructContinuedINTEL,
    SpvOpConstantCompositeContinuedINTEL,
    SpvOpSpecConstantCompositeContinuedINTEL,
    SpvOpLoopMerge,
    SpvOpSelectionMerge,
    SpvOpLoopControlINTEL,
    SpvOpLifetimeStart,
    SpvOpLifetimeStop,
    SpvOpAssumeTrueKHR,
    SpvOpAliasDomainDeclINTEL,
    SpvOpAliasScopeDeclINTEL,
    SpvOpAliasScopeListDeclINTEL,
};

struct placed_rule {
  const struct spirv_rule *rule; /* NULL if the instruction is skipped */
  enum place place;
};

static const void *key_of(SpvOp opcode) {
  return (const void *)((uintptr_t)opcode + 1);
}

static void add_rule(struct spirv_reader *reader, SpvOp opcode, struct placed_rule rule) {
  struct placed_rule *kept = weir_new(&reader->pool, struct placed_rule, 1);
  *kept = rule;
  weir_put(&reader->pool, &reader->rules, key_of(opcode), kept);
}

static void list_rules(struct spirv_reader *reader) {
  for (size_t i = 0; i < sizeof TABLES / sizeof *TABLES; i++)
    for (const struct spirv_rule *rule = TABLES[i].rules; rule->read; rule++)
      add_rule(reader, rule->opcode, (struct placed_rule){rule, TABLES[i].place});
  for (size_t i = 0; i < sizeof SKIPPED / sizeof *SKIPPED; i++)
    add_rule(reader, SKIPPED[i], (struct placed_rule){NULL, ANYWHERE});
}

/* As `spirv-dis --raw-id --offsets` shows it. */
static void print_instruction(const struct spirv_reader *reader, FILE *log) {
  const struct spirv_cursor *at = &reader->at;
  const char *name = weir_spirv_name(weir_spirv_opcode_names, spirv_opcode(at->words));
  if (at->result)
    fprintf(log, "%%%u = ", at->result->number);
  if (name)
    fprintf(log, "Op%s", name);
  else
    fprintf(log, "opcode %u", spirv_opcode(at->words));
  fprintf(log,
          " at byte 0x%tx: ", (const char *)at->words - (const char *)reader->job->module.data);
}

void weir_spirv_fail(struct spirv_reader *reader, const char *format, ...) {
  FILE *log = reader->job->log;
  fprintf(log, "%s: error: ", reader->job->name);
  if (reader->at.words)
    print_instruction(reader, log);
  va_list arguments;
  va_start(arguments, format);
  vfprintf(log, format, arguments);
  va_end(arguments);
  fputc('\n', log);
  longjmp(reader->failure, 1);
}

void weir_spirv_seek(struct spirv_reader *reader, const uint32_t *words) {
  reader->at = (struct spirv_cursor){.words = words,
                                     .next = words + 1,
                                     .end = words + spirv_length(words),
                                     .opcode = spirv_opcode(words)};
  bool has_result, has_type;
  weir_spirv_has_result(reader->at.opcode, &has_result, &has_type);
  if (has_type)
    reader->at.type = weir_spirv_id(reader, weir_spirv_next_word(reader));
  if (has_result)
    reader->at.result = weir_spirv_id(reader, weir_spirv_next_word(reader));
}

static void define(struct spirv_reader *reader, LLVMValueRef value) {
  const struct spirv_cursor *at = &reader->at;
  LLVMTypeRef type = at->type->llvm;
  spirv_require(reader,
                LLVMTypeOf(value) == type || (weir_spirv_is(type, SPIRV_POINTER) &&
                                              weir_spirv_is(LLVMTypeOf(value), SPIRV_POINTER)),
                "the type of the result does not suit the operands");
  if (type == reader->ir.none)
    return;
  if (LLVMIsAInstruction(value) && !*weir_name(value))
    weir_set_name(value, at->result->name);
  at->result->type = at->type;
  at->result->value = value;
}

void weir_spirv_read(struct spirv_reader *reader, const uint32_t *words) {
  weir_spirv_seek(reader, words);
  const struct placed_rule *placed = weir_get(&reader->rules, key_of(reader->at.opcode));
  spirv_require(reader, placed, "the device does not support this instruction here");
  spirv_require(reader, placed->place == ANYWHERE || reader->body, "it is outside any block");
  struct spirv_id *result = reader->at.result;
  if (!placed->rule || (result && result->is_started))
    return;
  if (result)
    result->is_started = true;
  if (reader->at.type)
    weir_spirv_type(reader, reader->at.type->number);
  reader->at.rule = placed->rule;
  LLVMValueRef value = placed->rule->read(reader);
  if (value && reader->at.type)
    define(reader, value);
}

LLVMValueRef weir_spirv_fold(struct spirv_reader *reader, SpvOp opcode) {
  const struct placed_rule *placed = weir_get(&reader->rules, key_of(opcode));
  spirv_require(reader, placed && placed->place == IN_BODY_OR_CONSTANT,
                "no constant can be made with the opcode %u", opcode);
  reader->at.opcode = opcode;
  reader->at.rule = placed->rule;
  LLVMValueRef value = placed->rule->read(reader);
  spirv_require(reader, LLVMIsConstant(value), "the result is not known when the program is built");
  return value;
}

/* LLVM's builder needs a block, even where it only folds constants. */
static void read_declarations(struct spirv_reader *reader) {
  struct weir_ir *ir = &reader->ir;
  LLVMValueRef scratch =
      LLVMAddFunction(ir->module, "", LLVMFunctionType(ir->none, NULL, 0, false));
  build_in(ir, LLVMAppendBasicBlockInContext(ir->context, scratch, ""));
  bool is_in_function = false;
  for (const uint32_t *words = reader->first; words < reader->end; words += spirv_length(words)) {
    is_in_function |= spirv_opcode(words) == SpvOpFunction;
    if (!is_in_function)
      weir_spirv_read(reader, words);
    is_in_function &= spirv_opcode(words) != SpvOpFunctionEnd;
  }
  foreach_item (variable, reader->variables)
    weir_spirv_initialise(reader, variable);
  LLVMClearInsertionPosition(ir->builder);
  LLVMDeleteFunction(scratch);
}

/* The rules check one instruction at a time. This finds what is wrong among several. */
static void verify(struct spirv_reader *reader) {
  char *message = NULL;
  bool is_broken = LLVMVerifyModule(reader->ir.module, LLVMReturnStatusAction, &message);
  const char *reason = weir_format(&reader->pool, "%.*s", (int)strcspn(message, "\n"), message);
  LLVMDisposeMessage(message);
  if (!is_broken)
    return;
  reader->at = (struct spirv_cursor){0};
  foreach_item (function, reader->functions)
    if (!LLVMIsDeclaration(function->callee) &&
        LLVMVerifyFunction(function->callee, LLVMReturnStatusAction))
      weir_spirv_seek(reader, function->words);
  weir_spirv_fail(reader, "the code is not valid: %s", reason);
}

static bool read_module(struct spirv_reader *reader) {
  if (setjmp(reader->failure))
    return false;
  struct weir_bytes module = reader->job->module;
  const char *fault = weir_spirv_frame_fault(module);
  spirv_require(reader, !fault, "the module %s", fault);
  reader->first = (const uint32_t *)module.data + WEIR_SPIRV_HEADER_WORDS;
  reader->end = (const uint32_t *)module.data + module.size / sizeof(uint32_t);
  list_rules(reader);
  weir_spirv_index(reader);
  read_declarations(reader);
  foreach_item (function, reader->functions)
    weir_spirv_declare_function(reader, function);
  foreach_item (function, reader->functions)
    weir_spirv_define_function(reader, function);
  foreach_item (entry_point, reader->entry_points)
    weir_spirv_define_kernel(reader, entry_point);
  weir_spirv_lower_built_ins(reader);
  foreach_item (function, reader->functions)
    weir_spirv_name_function(reader, function);
  weir_spirv_close_lines(reader);
  verify(reader);
  return true;
}

LLVMModuleRef weir_read_spirv(LLVMContextRef context, const struct weir_spirv_job *job) {
  LLVMModuleRef module = LLVMModuleCreateWithNameInContext(job->name, context);
  LLVMSetTarget(module, TRIPLE);
  LLVMSetDataLayout(module, LAYOUT);
  struct spirv_reader reader = {.job = job};
  weir_open_ir(&reader.ir, &reader.pool, module);
  bool is_read = read_module(&reader);
  weir_spirv_close_lines(&reader);
  weir_close_ir(&reader.ir);
  weir_free_pool(&reader.pool);
  if (!is_read)
    LLVMDisposeModule(module);
  return is_read ? module : NULL;
}
