/* Functions: their signatures, linkage and names, and calls of them. */
#include "llvmopencl/spirv/reader.h"

#include "llvmopencl/base/names.h"
#include "llvmopencl/bridge/ir.h"

void weir_spirv_set_convention(struct spirv_reader *reader, LLVMValueRef function) {
  LLVMSetFunctionCallConv(function, LLVMSPIRFUNCCallConv);
  weir_add_function_attribute(&reader->ir, function, "convergent");
  weir_add_function_attribute(&reader->ir, function, "nounwind");
}

spirv_instructions weir_spirv_parameters(struct spirv_reader *reader,
                                         const struct spirv_id *function) {
  spirv_instructions parameters = {0};
  for (const uint32_t *words = function->words;
       spirv_opcode(words) != SpvOpLabel && spirv_opcode(words) != SpvOpFunctionEnd;
       words += spirv_length(words))
    if (spirv_opcode(words) == SpvOpFunctionParameter)
      weir_push(&reader->pool, parameters, words);
  return parameters;
}

bool weir_spirv_has_attribute(const struct spirv_id *id, SpvFunctionParameterAttribute attribute) {
  for (const uint32_t *words = NULL;
       (words = weir_spirv_decoration(id, SpvDecorationFuncParamAttr, words));)
    if (spirv_length(words) > 3 && words[3] == attribute)
      return true;
  return false;
}

/* Only those that change how a value is passed, and `restrict`. */
static void add_attributes(struct spirv_reader *reader, LLVMValueRef function, unsigned index) {
  struct weir_ir *ir = &reader->ir;
  const struct spirv_id *id = reader->at.result, *type = reader->at.type;
  bool is_copied = weir_spirv_has_attribute(id, SpvFunctionParameterAttributeByVal);
  bool is_signed = weir_spirv_has_attribute(id, SpvFunctionParameterAttributeSext);
  if (weir_spirv_is(type->llvm, SPIRV_BOOL | SPIRV_INTEGER | SPIRV_SCALAR) &&
      (is_signed || weir_spirv_has_attribute(id, SpvFunctionParameterAttributeZext)))
    LLVMAddAttributeAtIndex(function, index,
                            weir_attribute(ir, is_signed ? "signext" : "zeroext", 0));
  if (index == LLVMAttributeReturnIndex || !weir_spirv_is(type->llvm, SPIRV_POINTER))
    return;
  if (weir_spirv_has_attribute(id, SpvFunctionParameterAttributeNoAlias) ||
      spirv_is_decorated(id, SpvDecorationRestrict))
    LLVMAddAttributeAtIndex(function, index, weir_attribute(ir, "noalias", 0));
  if (!is_copied && !weir_spirv_has_attribute(id, SpvFunctionParameterAttributeSret))
    return;
  LLVMTypeRef pointee = weir_spirv_pointee(reader, type)->llvm;
  LLVMAddAttributeAtIndex(
      function, index,
      LLVMCreateTypeAttribute(ir->context, attribute_kind(is_copied ? "byval" : "sret"), pointee));
  uint32_t claimed = spirv_decoration_operand(id, SpvDecorationAlignment);
  LLVMAddAttributeAtIndex(
      function, index, weir_attribute(ir, "align", weir_spirv_alignment(reader, claimed, pointee)));
}

static void declare_parameters(struct spirv_reader *reader, const struct spirv_id *function) {
  spirv_instructions parameters = weir_spirv_parameters(reader, function);
  spirv_require(reader, parameters.count == LLVMCountParams(function->callee),
                "it has %u parameters, and its type has %u", parameters.count,
                LLVMCountParams(function->callee));
  foreach_item (words, parameters) {
    weir_spirv_seek(reader, words);
    struct spirv_id *id = reader->at.result;
    id->type = weir_spirv_type(reader, reader->at.type->number);
    id->value = LLVMGetParam(function->callee, words_index);
    spirv_require(reader, id->type->llvm == LLVMTypeOf(id->value),
                  "the function's type has another type for it");
    weir_set_name(id->value, id->name);
    add_attributes(reader, function->callee, words_index + 1);
  }
}

/* NULL unless it is arithmetic. LLVM gives an intrinsic its attributes only if the type suits it.
 */
static LLVMValueRef intrinsic_named(struct spirv_reader *reader, const char *name,
                                    LLVMTypeRef type) {
  LLVMValueRef callee = LLVMGetOrInsertFunction(reader->ir.module, name, strlen(name), type);
  if (!weir_intrinsic_is_elementwise(LLVMGetIntrinsicID(callee)) ||
      LLVMGetAttributeCountAtIndex(callee, LLVMAttributeFunctionIndex) == 0) {
    LLVMDeleteFunction(callee);
    return NULL;
  }
  return LLVMGlobalGetValueType(callee) == type ? callee : NULL;
}

/* Where Khronos's translator has no instruction for an intrinsic of LLVM, it imports it, or else
 * exports a stand-in such as spirv.llvm_bswap_i32 from every module. The body of that for
 * umul.with.overflow is wrong, so the name counts. */
static const char STAND_IN[] = "spirv.llvm_";

static LLVMValueRef intrinsic_behind(struct spirv_reader *reader, const char *stand_in,
                                     LLVMTypeRef type) {
  char *name = (char *)weir_format(&reader->pool, "llvm.%s", stand_in + strlen(STAND_IN));
  for (char *at = name; (at = strchr(at, '_'));)
    *at = '.';
  return intrinsic_named(reader, name, type);
}

void weir_spirv_declare_function(struct spirv_reader *reader, struct spirv_id *function) {
  weir_spirv_seek(reader, function->words);
  uint32_t control = weir_spirv_next_word(reader);
  LLVMTypeRef type = spirv_next_type(reader)->llvm;
  spirv_require(reader,
                LLVMGetTypeKind(type) == LLVMFunctionTypeKind &&
                    LLVMGetReturnType(type) == reader->at.type->llvm,
                "its type is not that of a function with this result");
  SpvLinkageType linkage = SpvLinkageTypeExport;
  const char *name = weir_spirv_link_name(reader, function, &linkage);
  if (linkage == SpvLinkageTypeImport && spirv_starts_with(name, "llvm.")) {
    function->callee = intrinsic_named(reader, name, type);
    spirv_require(reader, function->callee, "the device has no '%s' of this type", name);
  } else if (name && spirv_starts_with(name, STAND_IN)) {
    function->callee = intrinsic_behind(reader, name, type);
    name = NULL;
  }
  if (function->callee)
    return;
  LLVMValueRef callee = function->callee = LLVMAddFunction(reader->ir.module, "", type);
  weir_spirv_set_convention(reader, callee);
  weir_add_function_attribute(&reader->ir, callee, "norecurse");
  if (control & SpvFunctionControlDontInlineMask)
    weir_add_function_attribute(&reader->ir, callee, "noinline");
  if (name && weir_spirv_entry_point(reader, name))
    name = weir_format(&reader->pool, WEIR_BODY_PREFIX "%s", name);
  if (name)
    weir_spirv_link(reader, callee, name, linkage);
  else
    LLVMSetLinkage(callee, LLVMInternalLinkage);
  add_attributes(reader, callee, LLVMAttributeReturnIndex);
  declare_parameters(reader, function);
}

const char *weir_spirv_source_name(struct spirv_reader *reader, const struct spirv_id *function) {
  const char *name = *function->name ? function->name : weir_name(function->callee);
  return *name ? weir_demangled(&reader->pool, name) : "function";
}

/* This comes last, so that it gives way to the names of kernels and built-ins. */
void weir_spirv_name_function(struct spirv_reader *reader, const struct spirv_id *function) {
  if (*weir_name(function->callee))
    return;
  const char *name = weir_spirv_source_name(reader, function);
  bool is_reserved = spirv_starts_with(name, "llvm.") || weir_is_internal_name(name);
  weir_set_name(function->callee, is_reserved ? "function" : name);
}

void weir_spirv_copy_attributes(struct spirv_reader *reader, LLVMValueRef to, LLVMValueRef from) {
  for (unsigned index = LLVMAttributeReturnIndex; index <= LLVMCountParams(from); index++) {
    unsigned count = LLVMGetAttributeCountAtIndex(from, index);
    LLVMAttributeRef *attributes = weir_new(&reader->pool, LLVMAttributeRef, count);
    LLVMGetAttributesAtIndex(from, index, attributes);
    for (unsigned i = 0; i < count; i++)
      (LLVMIsAFunction(to) ? LLVMAddAttributeAtIndex : LLVMAddCallSiteAttribute)(to, index,
                                                                                 attributes[i]);
  }
}

LLVMValueRef weir_spirv_call_function(struct spirv_reader *reader, LLVMValueRef callee,
                                      LLVMValueRef *arguments) {
  LLVMValueRef call = weir_call(&reader->ir, callee, arguments);
  LLVMSetInstructionCallConv(call, LLVMGetFunctionCallConv(callee));
  weir_spirv_copy_attributes(reader, call, callee);
  return call;
}

LLVMValueRef weir_spirv_next_callee(struct spirv_reader *reader) {
  const struct spirv_id *id = weir_spirv_id(reader, weir_spirv_next_word(reader));
  spirv_require(reader, id->callee, "%%%u is not a function", id->number);
  return id->callee;
}

static LLVMValueRef read_call(struct spirv_reader *reader) {
  LLVMValueRef callee = weir_spirv_next_callee(reader);
  LLVMValueRef *arguments = weir_new(&reader->pool, LLVMValueRef, LLVMCountParams(callee));
  for (unsigned i = 0; i < LLVMCountParams(callee); i++)
    arguments[i] = weir_spirv_next_of(reader, LLVMTypeOf(LLVMGetParam(callee, i)));
  spirv_require(reader, !spirv_has_more(reader), "there are too many arguments");
  return weir_spirv_call_function(reader, callee, arguments);
}

const struct spirv_rule weir_spirv_call_rules[] = {
    {SpvOpFunctionCall, read_call, 0, NULL},
    {0},
};
