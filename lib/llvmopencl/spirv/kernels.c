/* Entry points. As with Clang, a kernel is a function that only calls its body, and that has the
 * metadata from which the front end describes it. */
#include "llvmopencl/spirv/reader.h"

#include <ctype.h>

/* They ask for nothing that the device does not do anyway. */
static const SpvExecutionMode IGNORED_MODES[] = {
    SpvExecutionModeContractionOff,           SpvExecutionModeDenormPreserve,
    SpvExecutionModeSignedZeroInfNanPreserve, SpvExecutionModeRoundingModeRTE,
    SpvExecutionModeSubgroupsPerWorkgroup,    SpvExecutionModeSubgroupsPerWorkgroupId,
    SpvExecutionModeMaxWorkgroupSizeINTEL,    SpvExecutionModeMaxWorkDimINTEL,
    SpvExecutionModeNoGlobalOffsetINTEL,      SpvExecutionModeNumSIMDWorkitemsINTEL,
};

const uint32_t *weir_spirv_entry_point(const struct spirv_reader *reader, const char *name) {
  foreach_item (words, reader->entry_points)
    if (weir_spirv_text(words, 3) && strcmp(weir_spirv_text(words, 3), name) == 0)
      return words;
  return NULL;
}

static void attach(LLVMValueRef kernel, const char *kind, LLVMMetadataRef *parts, size_t count) {
  LLVMContextRef context = LLVMGetValueContext(kernel);
  LLVMGlobalSetMetadata(kernel, metadata_kind(context, kind),
                        LLVMMDNodeInContext2(context, parts, count));
}

static LLVMMetadataRef number_node(struct spirv_reader *reader, uint64_t number) {
  return LLVMValueAsMetadata(integer(reader->ir.i32, (int64_t)number));
}

static void attach_sizes(struct spirv_reader *reader, LLVMValueRef kernel, const char *kind,
                         unsigned count) {
  LLVMMetadataRef sizes[3];
  for (unsigned i = 0; i < count; i++) {
    uint64_t size = reader->at.opcode == SpvOpExecutionModeId ? weir_spirv_next_constant(reader)
                                                              : weir_spirv_next_word(reader);
    spirv_require(reader, size > 0 && size <= UINT32_MAX, "a size is 0, or too large");
    sizes[i] = number_node(reader, size);
  }
  attach(kernel, kind, sizes, count);
}

static void attach_type_hint(struct spirv_reader *reader, LLVMValueRef kernel) {
  struct weir_ir *ir = &reader->ir;
  LLVMTypeRef types[] = {ir->i8,
                         LLVMInt16TypeInContext(ir->context),
                         ir->i32,
                         ir->i64,
                         LLVMHalfTypeInContext(ir->context),
                         LLVMFloatTypeInContext(ir->context),
                         LLVMDoubleTypeInContext(ir->context)};
  uint32_t hint = weir_spirv_next_word(reader), components = hint >> 16;
  spirv_require(reader, (hint & 0xffff) < sizeof types / sizeof *types, "the type is unknown");
  LLVMTypeRef type = types[hint & 0xffff];
  LLVMMetadataRef parts[] = {
      LLVMValueAsMetadata(LLVMGetPoison(components > 1 ? LLVMVectorType(type, components) : type)),
      number_node(reader, true)};
  attach(kernel, "vec_type_hint", parts, 2);
}

static void apply_mode(struct spirv_reader *reader, LLVMValueRef kernel, uint32_t mode) {
  for (size_t i = 0; i < sizeof IGNORED_MODES / sizeof *IGNORED_MODES; i++)
    if (IGNORED_MODES[i] == mode)
      return;
  if (mode == SpvExecutionModeLocalSize || mode == SpvExecutionModeLocalSizeId)
    attach_sizes(reader, kernel, "reqd_work_group_size", 3);
  else if (mode == SpvExecutionModeLocalSizeHint || mode == SpvExecutionModeLocalSizeHintId)
    attach_sizes(reader, kernel, "work_group_size_hint", 3);
  else if (mode == SpvExecutionModeSubgroupSize)
    attach_sizes(reader, kernel, "intel_reqd_sub_group_size", 1);
  else if (mode == SpvExecutionModeVecTypeHint)
    attach_type_hint(reader, kernel);
  else
    weir_spirv_fail(reader, "the device lacks the execution mode %u", mode);
}

/* Clang calls a structure "struct.NAME". SPIR-V's integers have no sign. */
static const char *spell(struct spirv_reader *reader, const struct spirv_id *type) {
  if (weir_spirv_is(type->llvm, SPIRV_BOOL | SPIRV_NUMBER))
    return weir_spirv_type_name(reader, type->llvm, true);
  if (spirv_is_handle(type->llvm, "spirv.Image"))
    return weir_format(&reader->pool, "%s_t", weir_spirv_image_name(type->llvm));
  if (spirv_is_handle(type->llvm, "spirv.Sampler"))
    return "sampler_t";
  if (spirv_defined_by(type) != SpvOpTypeStruct)
    return "void";
  const char *name = strchr(type->name, '.') ? strchr(type->name, '.') + 1 : type->name;
  return weir_format(&reader->pool, "struct %s", *name ? name : "unnamed");
}

enum column {
  ACCESS,
  TYPE,
  BASE_TYPE,
  QUALIFIERS,
  NAME,
  SPACE,
  COLUMN_COUNT
};

static const char *const COLUMN_NAMES[] = {
    [ACCESS] = "kernel_arg_access_qual",  [TYPE] = "kernel_arg_type",
    [BASE_TYPE] = "kernel_arg_base_type", [QUALIFIERS] = "kernel_arg_type_qual",
    [NAME] = "kernel_arg_name",           [SPACE] = "kernel_arg_addr_space",
};

/* Gives the address space. */
static unsigned describe_pointer(struct spirv_reader *reader, const char *texts[]) {
  const struct spirv_id *id = reader->at.result;
  const struct spirv_id *pointee = weir_spirv_type(reader, spirv_word(id->type->words, 3));
  bool is_copied = weir_spirv_has_attribute(id, SpvFunctionParameterAttributeByVal);
  unsigned space = space_of(id->value);
  spirv_require(reader, space != WEIR_GENERIC_SPACE && is_copied == (space == WEIR_PRIVATE_SPACE),
                "a kernel cannot take a pointer of this storage class");
  texts[TYPE] = weir_format(&reader->pool, "%s%s", spell(reader, pointee), is_copied ? "" : "*");
  if (is_copied) {
    spirv_require(reader, !pointee->holds_handle,
                  "a kernel cannot take an image, a sampler or an event within a structure");
    return space;
  }
  bool is_const = space == WEIR_CONSTANT_SPACE ||
                  weir_spirv_has_attribute(id, SpvFunctionParameterAttributeNoWrite);
  texts[QUALIFIERS] = weir_format(&reader->pool, "%s%s%s", is_const ? "const " : "",
                                  weir_parameter_attribute(id->value, "noalias") ? "restrict " : "",
                                  spirv_is_decorated(id, SpvDecorationVolatile) ? "volatile" : "");
  return space;
}

static unsigned describe_argument(struct spirv_reader *reader, const char *texts[]) {
  const struct spirv_id *type = reader->at.result->type;
  if (weir_spirv_is(type->llvm, SPIRV_POINTER))
    return describe_pointer(reader, texts);
  texts[TYPE] = spell(reader, type);
  if (!spirv_is_handle(type->llvm, "spirv.Image")) {
    spirv_require(reader, !type->holds_handle || spirv_is_handle(type->llvm, "spirv.Sampler"),
                  "a kernel cannot take an argument of this type");
    return WEIR_PRIVATE_SPACE;
  }
  static const char *const ACCESSES[] = {"read_only", "write_only", "read_write"};
  texts[ACCESS] = ACCESSES[LLVMGetTargetExtTypeIntParam(type->llvm, SPIRV_IMAGE_ACCESS)];
  return WEIR_GLOBAL_SPACE;
}

/* An entry point may only pass its parameters on, to the function that has their names. */
static const char *name_of_parameter(LLVMValueRef parameter, unsigned index) {
  LLVMUseRef use = LLVMGetFirstUse(parameter);
  LLVMValueRef call = use ? LLVMIsACallInst(LLVMGetUser(use)) : NULL;
  bool is_passed = call && !LLVMGetNextUse(use) &&
                   index < LLVMCountParams(LLVMGetCalledValue(call)) &&
                   operand(call, index) == parameter;
  return weir_name(is_passed && !*weir_name(parameter)
                       ? LLVMGetParam(LLVMGetCalledValue(call), index)
                       : parameter);
}

/* One that a header for C can use. */
static const char *argument_name(struct spirv_reader *reader, unsigned index) {
  const char *name = name_of_parameter(reader->at.result->value, index);
  bool is_identifier = *name && !isdigit((unsigned char)*name);
  for (const char *at = name; *at; at++)
    is_identifier &= isalnum((unsigned char)*at) || *at == '_';
  return is_identifier ? name : weir_format(&reader->pool, "argument%u", index);
}

static void describe_arguments(struct spirv_reader *reader, LLVMValueRef kernel,
                               spirv_instructions parameters) {
  LLVMMetadataRef *nodes =
      weir_new(&reader->pool, LLVMMetadataRef, COLUMN_COUNT * parameters.count);
  foreach_item (words, parameters) {
    weir_spirv_seek(reader, words);
    LLVMValueRef parameter = LLVMGetParam(kernel, words_index);
    weir_set_name(parameter, argument_name(reader, words_index));
    const char *texts[SPACE] = {
        [ACCESS] = "none", [QUALIFIERS] = "", [NAME] = weir_name(parameter)};
    nodes[SPACE * parameters.count + words_index] =
        number_node(reader, describe_argument(reader, texts));
    texts[BASE_TYPE] = texts[TYPE];
    for (unsigned i = 0; i < SPACE; i++)
      nodes[i * parameters.count + words_index] =
          LLVMMDStringInContext2(reader->ir.context, texts[i], strlen(texts[i]));
  }
  for (unsigned i = 0; i < COLUMN_COUNT; i++)
    attach(kernel, COLUMN_NAMES[i], &nodes[i * parameters.count], parameters.count);
}

static LLVMValueRef wrap(struct spirv_reader *reader, LLVMValueRef body, const char *name) {
  struct weir_ir *ir = &reader->ir;
  LLVMValueRef kernel = LLVMAddFunction(ir->module, "", LLVMGlobalGetValueType(body));
  weir_spirv_link(reader, kernel, name, SpvLinkageTypeExport);
  weir_spirv_set_convention(reader, kernel);
  LLVMSetFunctionCallConv(kernel, LLVMSPIRKERNELCallConv);
  weir_add_function_attribute(ir, kernel, "norecurse");
  LLVMAddTargetDependentFunctionAttr(kernel, "uniform-work-group-size",
                                     reader->job->has_uniform_groups ? "true" : "false");
  weir_spirv_copy_attributes(reader, kernel, body);
  build_in(ir, LLVMAppendBasicBlockInContext(ir->context, kernel, "entry"));
  weir_spirv_forget_line(reader);
  LLVMValueRef *arguments = weir_new(&reader->pool, LLVMValueRef, LLVMCountParams(kernel));
  LLVMGetParams(kernel, arguments);
  weir_spirv_call_function(reader, body, arguments);
  LLVMBuildRetVoid(ir->builder);
  return kernel;
}

void weir_spirv_define_kernel(struct spirv_reader *reader, const uint32_t *entry_point) {
  weir_spirv_seek(reader, entry_point);
  spirv_require(reader, weir_spirv_next_word(reader) == SpvExecutionModelKernel,
                "the entry point is a shader's, and not a kernel");
  LLVMValueRef body = weir_spirv_next_callee(reader);
  const char *name = weir_spirv_next_text(reader);
  spirv_require(reader, *name && LLVMGetReturnType(LLVMGlobalGetValueType(body)) == reader->ir.none,
                "a kernel has a name, and returns nothing");
  LLVMValueRef kernel = wrap(reader, body, name);
  const struct spirv_id *function = weir_spirv_id(reader, entry_point[2]);
  describe_arguments(reader, kernel, weir_spirv_parameters(reader, function));
  foreach_item (mode, reader->execution_modes) {
    weir_spirv_seek(reader, mode);
    if (weir_spirv_next_word(reader) == function->number)
      apply_mode(reader, kernel, weir_spirv_next_word(reader));
  }
}
