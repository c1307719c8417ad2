/* Variables, of functions and of the program, and the linkage that they share with functions. */
#include "llvmopencl/spirv/reader.h"

#include "llvmopencl/base/names.h"

/* Of SPV_INTEL_global_variable_decorations, and of its successor. Debian's header has neither. */
enum {
  DECORATION_HOST_ACCESS = 6147,
  DECORATION_LATER_HOST_ACCESS = 6188,
};

static void name_symbol(struct spirv_reader *reader, LLVMValueRef global, const char *name) {
  spirv_require(reader, !spirv_starts_with(name, "llvm."), "'%s' is one of LLVM's names", name);
  weir_set_name(global, name);
  spirv_require(reader, strcmp(weir_name(global), name) == 0, "two symbols are called '%s'", name);
}

/* LLVM's linker would drop a linkonce symbol that only a later input uses. */
void weir_spirv_link(struct spirv_reader *reader, LLVMValueRef global, const char *name,
                     SpvLinkageType linkage) {
  spirv_require(reader, linkage <= SpvLinkageTypeLinkOnceODR, "its linkage is unknown");
  name_symbol(reader, global, name);
  LLVMSetLinkage(global,
                 linkage == SpvLinkageTypeLinkOnceODR ? LLVMWeakODRLinkage : LLVMExternalLinkage);
}

unsigned weir_spirv_alignment(struct spirv_reader *reader, uint32_t claimed, LLVMTypeRef type) {
  spirv_require(reader, (claimed & (claimed - 1)) == 0, "the alignment %u is no power of two",
                claimed);
  return claimed ? claimed : LLVMABIAlignmentOfType(reader->ir.layout, type);
}

static unsigned alignment_of(struct spirv_reader *reader, LLVMTypeRef type) {
  return weir_spirv_alignment(
      reader, spirv_decoration_operand(reader->at.result, SpvDecorationAlignment), type);
}

static LLVMValueRef read_private(struct spirv_reader *reader, LLVMTypeRef type) {
  spirv_require(reader, reader->body, "a variable of a function is outside any block");
  LLVMValueRef variable = weir_new_variable(&reader->ir, type, "");
  LLVMSetAlignment(variable, alignment_of(reader, type));
  if (spirv_has_more(reader))
    weir_store(&reader->ir, weir_spirv_next_of(reader, type), variable, LLVMGetAlignment(variable));
  return variable;
}

/* As Clang names a variable of a function, SCOPE.NAME, for the checker and for --explain. */
static const char *internal_name(struct spirv_reader *reader, const char *name) {
  name = weir_demangled(&reader->pool, name);
  const char *scope_end = strrchr(name, ':') ? strrchr(name, ':') : strchr(name, '.');
  return weir_format(&reader->pool, "static.%s", scope_end ? scope_end + 1 : name);
}

static const char *host_name_of(const struct spirv_id *variable) {
  const uint32_t *words = weir_spirv_decoration(variable, DECORATION_HOST_ACCESS, NULL);
  return weir_spirv_text(
      words ? words : weir_spirv_decoration(variable, DECORATION_LATER_HOST_ACCESS, NULL), 4);
}

/* A variable that the host can reach must stay, even if no kernel uses it. */
static void open_to_host(struct spirv_reader *reader, LLVMValueRef variable, const char *name) {
  LLVMContextRef context = reader->ir.context;
  LLVMMetadataRef text = LLVMMDStringInContext2(context, name, strlen(name));
  LLVMGlobalSetMetadata(variable, metadata_kind(context, WEIR_HOST_NAME_METADATA),
                        LLVMMDNodeInContext2(context, &text, 1));
  LLVMSetGlobalConstant(variable, false);
  if (LLVMGetLinkage(variable) == LLVMInternalLinkage)
    weir_spirv_link(reader, variable, name, SpvLinkageTypeLinkOnceODR);
}

static LLVMValueRef initial_value(struct spirv_reader *reader, LLVMTypeRef type, unsigned space) {
  if (space == WEIR_LOCAL_SPACE) {
    spirv_require(reader, !spirv_has_more(reader) || spirv_next_operand(reader)->is_undefined,
                  "a variable of a work-group can have no initial value");
    return LLVMGetUndef(type);
  }
  return spirv_has_more(reader) ? weir_spirv_next_of(reader, type) : LLVMConstNull(type);
}

static LLVMValueRef read_static(struct spirv_reader *reader, LLVMTypeRef type, unsigned space) {
  struct spirv_id *id = reader->at.result;
  LLVMValueRef variable = LLVMAddGlobalInAddressSpace(reader->ir.module, type, "", space);
  LLVMSetAlignment(variable, alignment_of(reader, type));
  LLVMSetGlobalConstant(
      variable, space == WEIR_CONSTANT_SPACE ||
                    (space == WEIR_GLOBAL_SPACE && spirv_is_decorated(id, SpvDecorationConstant)));
  SpvLinkageType linkage = SpvLinkageTypeExport;
  const char *link_name = weir_spirv_link_name(reader, id, &linkage);
  if (link_name) {
    weir_spirv_link(reader, variable, link_name, linkage);
  } else {
    LLVMSetLinkage(variable, LLVMInternalLinkage);
    weir_set_name(variable, internal_name(reader, id->name));
  }
  if (linkage == SpvLinkageTypeImport)
    return variable;
  if (space == WEIR_GLOBAL_SPACE && host_name_of(id))
    open_to_host(reader, variable, host_name_of(id));
  weir_push(&reader->pool, reader->variables, id);
  return variable;
}

/* This comes after all declarations, since addresses may lead from a variable back to itself. */
void weir_spirv_initialise(struct spirv_reader *reader, const struct spirv_id *variable) {
  weir_spirv_seek(reader, variable->words);
  weir_spirv_next_word(reader);
  LLVMValueRef global = variable->value;
  LLVMSetInitializer(global,
                     initial_value(reader, LLVMGlobalGetValueType(global), space_of(global)));
}

static LLVMValueRef read_variable(struct spirv_reader *reader) {
  unsigned space = LLVMGetPointerAddressSpace(weir_spirv_result_in(reader, SPIRV_POINTER));
  const struct spirv_id *type = weir_spirv_pointee(reader, reader->at.type);
  weir_spirv_next_word(reader);
  if (spirv_is_decorated(reader->at.result, SpvDecorationBuiltIn))
    return weir_spirv_declare_built_in(reader, type->llvm);
  if (space == WEIR_PRIVATE_SPACE)
    return read_private(reader, type->llvm);
  spirv_require(reader, space != WEIR_GENERIC_SPACE && !reader->body,
                "the storage class does not suit the variable's place");
  spirv_require(reader, !type->holds_handle,
                "only a function's variable can hold an image, a sampler or an event");
  return read_static(reader, type->llvm, space);
}

const struct spirv_rule weir_spirv_variable_rules[] = {
    {SpvOpVariable, read_variable, 0, NULL},
    {0},
};
