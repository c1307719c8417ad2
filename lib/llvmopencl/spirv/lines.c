/* Line tables and the names of variables, from OpLine and from the sets of debug instructions.
 *
 * The headers of SYCL and of the C++ library count as built-ins: they have no lines, so that what
 * happens in one is reported at the program's own call of it. Debug instructions do not change what
 * a module computes, and writers differ over them, so one that makes no sense is passed over. */
#include "llvmopencl/spirv/reader.h"

#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>

#define DEBUG(name) NonSemanticShaderDebugInfo100Debug##name

enum {
  FIRST_OPERAND = 5,
  /* Of scopes, and of inlined calls. It ends a cycle too. */
  MAX_CHAIN = 200,
};

static const char *const LIBRARY_FOLDERS[] = {"/include/sycl/", "/include/c++/"};

struct place {
  LLVMMetadataRef file; /* NULL in a library, or if it is unknown */
  uint32_t line, column;
};

struct spirv_lines {
  LLVMDIBuilderRef builder;
  LLVMMetadataRef first_file;
  struct weir_map files, inlined_functions;
  /* Whether numbers are ids of constants, as in the non-semantic sets. */
  bool has_constants;
  struct place place;
  const uint32_t *scope; /* the last DebugScope */
};

static struct spirv_lines *lines_of(struct spirv_reader *reader) {
  if (!reader->lines)
    reader->lines = weir_new(&reader->pool, struct spirv_lines, 1);
  return reader->lines;
}

static const uint32_t *operand_of(struct spirv_reader *reader, const uint32_t *words,
                                  unsigned index) {
  return weir_spirv_id(reader, spirv_word(words, FIRST_OPERAND + index))->words;
}

static bool is_debug(const uint32_t *words, uint32_t instruction) {
  return words && spirv_opcode(words) == SpvOpExtInst && spirv_word(words, 4) == instruction;
}

static uint32_t number_of(struct spirv_reader *reader, const uint32_t *words, unsigned index) {
  return reader->lines->has_constants ? spirv_word(operand_of(reader, words, index), 3)
                                      : spirv_word(words, FIRST_OPERAND + index);
}

static const char *text_of(const uint32_t *string) {
  return string && spirv_opcode(string) == SpvOpString ? weir_spirv_text(string, 2) : NULL;
}

/* Under -g a later pass adds variables, for which LLVM has no room in a unit of lines alone. */
static void open_unit(struct spirv_reader *reader, LLVMMetadataRef file) {
  static const char VERSION[] = "Debug Info Version";
  struct spirv_lines *lines = reader->lines;
  lines->first_file = file;
  LLVMDIBuilderCreateCompileUnit(lines->builder, LLVMDWARFSourceLanguageOpenCL, file, "", 0, false,
                                 "", 0, 0, "", 0, LLVMDWARFEmissionFull, 0, false, false, "", 0, "",
                                 0);
  LLVMAddModuleFlag(reader->ir.module, LLVMModuleFlagBehaviorWarning, VERSION, strlen(VERSION),
                    LLVMValueAsMetadata(integer(reader->ir.i32, LLVMDebugMetadataVersion())));
}

/* What an OpSource and the instructions that continue it hold of a file, or NULL. */
static const char *embedded_text(struct spirv_reader *reader, const uint32_t *path) {
  const char *text = NULL;
  foreach_item (words, reader->sources) {
    if (spirv_word(words, 3) != path[1] || !(text = weir_spirv_text(words, 4)))
      continue;
    while ((words += spirv_length(words)) < reader->end &&
           spirv_opcode(words) == SpvOpSourceContinued && weir_spirv_text(words, 1))
      text = weir_format(&reader->pool, "%s%s", text, weir_spirv_text(words, 1));
    break;
  }
  return text;
}

/* `string` is the OpString with the path. */
static LLVMMetadataRef file_named(struct spirv_reader *reader, const uint32_t *string) {
  struct spirv_lines *lines = reader->lines;
  const char *path = text_of(string);
  if (!path || !*path)
    return NULL;
  for (size_t i = 0; i < sizeof LIBRARY_FOLDERS / sizeof *LIBRARY_FOLDERS; i++)
    if (strstr(path, LIBRARY_FOLDERS[i]))
      return NULL;
  LLVMMetadataRef file = weir_get(&lines->files, string);
  if (file)
    return file;
  if (!lines->builder)
    lines->builder = LLVMCreateDIBuilder(reader->ir.module);
  file = LLVMDIBuilderCreateFile(lines->builder, path, strlen(path), "", 0);
  weir_put(&reader->pool, &lines->files, string, file);
  if (!lines->first_file)
    open_unit(reader, file);
  reader->job->note_file(reader->job->context, path, embedded_text(reader, string));
  return file;
}

static LLVMMetadataRef file_of_source(struct spirv_reader *reader, const uint32_t *source) {
  return file_named(reader,
                    is_debug(source, DEBUG(Source)) ? operand_of(reader, source, 0) : source);
}

static LLVMMetadataRef file_of_scope(struct spirv_reader *reader, const uint32_t *scope) {
  return file_of_source(reader,
                        operand_of(reader, scope, is_debug(scope, DEBUG(Function)) ? 2 : 0));
}

static LLVMMetadataRef new_subprogram(struct spirv_reader *reader, const char *name,
                                      struct place place) {
  LLVMDIBuilderRef builder = reader->lines->builder;
  LLVMMetadataRef file = place.file ? place.file : reader->lines->first_file;
  return LLVMDIBuilderCreateFunction(
      builder, file, name, strlen(name), "", 0, file, place.line,
      LLVMDIBuilderCreateSubroutineType(builder, file, NULL, 0, LLVMDIFlagZero), false, true,
      place.line, LLVMDIFlagZero, false);
}

static LLVMMetadataRef own_subprogram(struct spirv_reader *reader, struct place place) {
  const struct spirv_id *function = weir_spirv_id(reader, reader->function[2]);
  if (!LLVMGetSubprogram(function->callee))
    LLVMSetSubprogram(function->callee,
                      new_subprogram(reader, weir_spirv_source_name(reader, function), place));
  return LLVMGetSubprogram(function->callee);
}

static LLVMMetadataRef inlined_subprogram(struct spirv_reader *reader, const uint32_t *scope,
                                          struct place place) {
  for (unsigned i = 0; i < MAX_CHAIN && scope && !is_debug(scope, DEBUG(Function)); i++)
    scope = operand_of(reader, scope, is_debug(scope, DEBUG(LexicalBlock)) ? 3 : 2);
  const void *key = scope ? (const void *)scope : place.file;
  struct weir_map *known = &reader->lines->inlined_functions;
  if (!weir_get(known, key)) {
    const char *name = text_of(operand_of(reader, scope, 0));
    weir_put(&reader->pool, known, key, new_subprogram(reader, name ? name : "function", place));
  }
  return weir_get(known, key);
}

static LLVMMetadataRef location_in(struct spirv_reader *reader, LLVMMetadataRef scope,
                                   struct place place, LLVMMetadataRef caller) {
  if (place.file && LLVMDIScopeGetFile(scope) != place.file)
    scope = LLVMDIBuilderCreateLexicalBlockFile(reader->lines->builder, scope, place.file, 0);
  return LLVMDIBuilderCreateDebugLocation(reader->ir.context, place.line, place.column, scope,
                                          caller);
}

/* `call` is the DebugInlinedAt through which the place is reached, or NULL. The result is NULL if
 * the place and all the calls lie in libraries. */
static LLVMMetadataRef locate(struct spirv_reader *reader, struct place place,
                              const uint32_t *scope, const uint32_t *call, unsigned depth) {
  if (!is_debug(call, DEBUG(InlinedAt)) || depth == MAX_CHAIN)
    return place.file ? location_in(reader, own_subprogram(reader, place), place, NULL) : NULL;
  /* Version 200 has a column after the line. */
  const uint32_t *second = operand_of(reader, call, 1);
  bool has_column = second && spirv_opcode(second) != SpvOpExtInst;
  const uint32_t *outer = operand_of(reader, call, 1 + has_column);
  struct place of_call = {file_of_scope(reader, outer), number_of(reader, call, 0),
                          has_column ? number_of(reader, call, 1) : 0};
  LLVMMetadataRef caller =
      locate(reader, of_call, outer, operand_of(reader, call, 2 + has_column), depth + 1);
  if (!place.file)
    return caller;
  return caller ? location_in(reader, inlined_subprogram(reader, scope, place), place, caller)
                : location_in(reader, own_subprogram(reader, place), place, NULL);
}

static void move(struct spirv_reader *reader) {
  struct spirv_lines *lines = reader->lines;
  LLVMSetCurrentDebugLocation2(reader->ir.builder,
                               locate(reader, lines->place, operand_of(reader, lines->scope, 0),
                                      operand_of(reader, lines->scope, 1), 0));
}

static LLVMValueRef read_line(struct spirv_reader *reader) {
  if (!reader->body)
    return NULL;
  const uint32_t *words = reader->at.words;
  struct spirv_lines *lines = lines_of(reader);
  lines->place =
      (struct place){file_named(reader, weir_spirv_id(reader, spirv_word(words, 1))->words),
                     spirv_word(words, 2), spirv_word(words, 3)};
  move(reader);
  return NULL;
}

const struct spirv_rule weir_spirv_line_rules[] = {
    {SpvOpLine, read_line, 0, NULL},
    {SpvOpNoLine, read_line, 0, NULL},
    {0},
};

static void offer_name(LLVMValueRef value, const char *name) {
  if (value && !LLVMIsConstant(value) && !*weir_name(value))
    weir_set_name(value, name);
}

/* Unoptimised code declares a copy of each parameter. What a SYCL kernel captures as `x` is the
 * parameter `_arg_x`. */
static void name_variable(struct spirv_reader *reader, const uint32_t *words) {
  static const char CAPTURED[] = "_arg_";
  const uint32_t *variable = operand_of(reader, words, 0);
  const char *name = text_of(operand_of(reader, variable, 0));
  LLVMValueRef value = weir_spirv_id(reader, spirv_word(words, FIRST_OPERAND + 1))->value;
  if (!name || !value || !file_of_source(reader, operand_of(reader, variable, 2)))
    return;
  name += spirv_starts_with(name, CAPTURED) ? strlen(CAPTURED) : 0;
  if (LLVMIsAAllocaInst(value))
    foreach_value (user, weir_users(&reader->ir, value))
      if (LLVMIsAStoreInst(user))
        offer_name(LLVMIsAArgument(operand(user, 0)), name);
  offer_name(value, name);
}

void weir_spirv_read_debug_info(struct spirv_reader *reader, uint32_t instruction,
                                bool has_constants) {
  const uint32_t *words = reader->at.words;
  struct spirv_lines *lines = lines_of(reader);
  lines->has_constants = has_constants;
  if (!reader->body)
    return;
  if (instruction == DEBUG(Declare) || instruction == DEBUG(Value))
    name_variable(reader, words);
  if (instruction == DEBUG(Scope) || instruction == DEBUG(NoScope))
    lines->scope = words;
  else if (instruction == DEBUG(Line) || instruction == DEBUG(NoLine))
    lines->place = (struct place){file_of_source(reader, operand_of(reader, words, 0)),
                                  number_of(reader, words, 1), number_of(reader, words, 3)};
  else
    return;
  move(reader);
}

void weir_spirv_forget_line(struct spirv_reader *reader) {
  LLVMSetCurrentDebugLocation2(reader->ir.builder, NULL);
  lines_of(reader)->place = (struct place){0};
  reader->lines->scope = NULL;
}

/* In a function that has lines, LLVM wants a location on each call. A kernel always has them, or
 * else the lines of its body would not be emitted. */
static void locate_calls(struct spirv_reader *reader, LLVMValueRef function) {
  if (LLVMGetFunctionCallConv(function) == LLVMSPIRKERNELCallConv)
    LLVMSetSubprogram(function, new_subprogram(reader, weir_name(function), (struct place){0}));
  LLVMMetadataRef scope = LLVMGetSubprogram(function);
  if (!scope)
    return;
  foreach_block (block, function)
    foreach_instruction (call, block)
      if (LLVMIsACallInst(call) && !LLVMInstructionGetDebugLoc(call))
        LLVMInstructionSetDebugLoc(call, location_in(reader, scope, (struct place){0}, NULL));
}

void weir_spirv_close_lines(struct spirv_reader *reader) {
  if (!reader->lines || !reader->lines->builder)
    return;
  foreach_function (function, reader->ir.module)
    locate_calls(reader, function);
  LLVMDIBuilderFinalize(reader->lines->builder);
  LLVMDisposeDIBuilder(reader->lines->builder);
  reader->lines = NULL;
}
