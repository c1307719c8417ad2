/* Types. Structures have no names, so that those of two modules are equal if their members are. */
#include "llvmopencl/spirv/reader.h"

enum {
  MAX_DEPTH = 255, /* SPIR-V 2.17 */
  MAX_COMPONENTS = 16,
};
static const uint64_t MAX_BYTES = UINT64_C(1) << 40;

static LLVMValueRef declare(struct spirv_reader *reader, LLVMTypeRef type) {
  spirv_require(reader, !LLVMTypeIsSized(type) || size_of(&reader->ir, type) <= MAX_BYTES,
                "the type is too large");
  reader->at.result->llvm = type;
  return NULL;
}

static LLVMTypeRef next_part(struct spirv_reader *reader) {
  const struct spirv_id *part = spirv_next_type(reader);
  struct spirv_id *whole = reader->at.result;
  spirv_require(reader, LLVMTypeIsSized(part->llvm), "%%%u has no size", part->number);
  spirv_require(reader, part->depth < MAX_DEPTH, "types nest too deeply");
  whole->depth = part->depth >= whole->depth ? part->depth + 1 : whole->depth;
  whole->holds_handle |= part->holds_handle;
  return part->llvm;
}

static LLVMValueRef read_void(struct spirv_reader *reader) {
  return declare(reader, reader->at.opcode == SpvOpTypeVoid ? reader->ir.none : reader->ir.i1);
}

static LLVMValueRef read_integer(struct spirv_reader *reader) {
  uint32_t bits = weir_spirv_next_word(reader);
  spirv_require(reader, bits > 1 && bits <= 64, "the device has no integers of %u bits", bits);
  return declare(reader, LLVMIntTypeInContext(reader->ir.context, bits));
}

static LLVMValueRef read_real(struct spirv_reader *reader) {
  uint32_t bits = weir_spirv_next_word(reader);
  spirv_require(reader, (bits == 16 || bits == 32 || bits == 64) && !spirv_has_more(reader),
                "the device has half, float and double only");
  return declare(reader, spirv_real_type(reader, bits));
}

static LLVMValueRef read_vector(struct spirv_reader *reader) {
  LLVMTypeRef component = next_part(reader);
  uint32_t count = weir_spirv_next_word(reader);
  spirv_require(reader,
                weir_spirv_is(component, SPIRV_BOOL | SPIRV_NUMBER | SPIRV_SCALAR) && count > 1 &&
                    count <= MAX_COMPONENTS,
                "a vector has 2 to %d numbers or Booleans", MAX_COMPONENTS);
  return declare(reader, LLVMVectorType(component, count));
}

static LLVMValueRef read_array(struct spirv_reader *reader) {
  LLVMTypeRef element = next_part(reader);
  uint64_t count = reader->at.opcode == SpvOpTypeArray ? weir_spirv_next_constant(reader) : 0;
  spirv_require(reader,
                count <= UINT32_MAX &&
                    (double)count * (double)size_of(&reader->ir, element) <= (double)MAX_BYTES,
                "the type is too large");
  return declare(reader, LLVMArrayType2(element, count));
}

static LLVMValueRef read_structure(struct spirv_reader *reader) {
  WEIR_LIST(LLVMTypeRef) members = {0};
  while (weir_spirv_continues(reader, SpvOpTypeStructContinuedINTEL))
    weir_push(&reader->pool, members, next_part(reader));
  return declare(
      reader, LLVMStructTypeInContext(reader->ir.context, members.at, members.count,
                                      spirv_is_decorated(reader->at.result, SpvDecorationCPacked)));
}

static LLVMValueRef read_opaque(struct spirv_reader *reader) {
  return declare(reader, LLVMStructCreateNamed(reader->ir.context, weir_spirv_next_text(reader)));
}

static unsigned space_for(struct spirv_reader *reader, uint32_t storage_class) {
  switch (storage_class) {
  case SpvStorageClassFunction:
  case SpvStorageClassInput:
    return WEIR_PRIVATE_SPACE;
  case SpvStorageClassCrossWorkgroup:
  case SpvStorageClassDeviceOnlyINTEL:
  case SpvStorageClassHostOnlyINTEL:
    return WEIR_GLOBAL_SPACE;
  case SpvStorageClassUniformConstant:
    return WEIR_CONSTANT_SPACE;
  case SpvStorageClassWorkgroup:
    return WEIR_LOCAL_SPACE;
  case SpvStorageClassGeneric:
    return WEIR_GENERIC_SPACE;
  default:
    weir_spirv_fail(reader, "the device lacks the storage class %u", storage_class);
  }
}

/* The pointee is not needed yet, so a structure may point to its own kind. */
static LLVMValueRef read_pointer(struct spirv_reader *reader) {
  unsigned space = space_for(reader, weir_spirv_next_word(reader));
  return declare(reader, LLVMPointerTypeInContext(reader->ir.context, space));
}

static LLVMValueRef read_function(struct spirv_reader *reader) {
  LLVMTypeRef result = spirv_next_type(reader)->llvm;
  spirv_require(reader, result == reader->ir.none || LLVMTypeIsSized(result),
                "the result has no size");
  WEIR_LIST(LLVMTypeRef) parameters = {0};
  while (spirv_has_more(reader))
    weir_push(&reader->pool, parameters, next_part(reader));
  return declare(reader, LLVMFunctionType(result, parameters.at, parameters.count, false));
}

static LLVMValueRef read_handle(struct spirv_reader *reader) {
  reader->at.result->holds_handle = true;
  return declare(reader, LLVMTargetExtTypeInContext(reader->ir.context, reader->at.rule->name, NULL,
                                                    0, NULL, 0));
}

/* Clang's type has the operands of the instruction. */
static LLVMValueRef read_image(struct spirv_reader *reader) {
  unsigned fields[SPIRV_IMAGE_FIELDS] = {0};
  weir_spirv_next_word(reader);
  for (unsigned i = 0; i < SPIRV_IMAGE_FIELDS; i++)
    fields[i] = i < SPIRV_IMAGE_ACCESS || spirv_has_more(reader) ? weir_spirv_next_word(reader) : 0;
  LLVMTypeRef type = LLVMTargetExtTypeInContext(reader->ir.context, "spirv.Image", &reader->ir.none,
                                                1, fields, SPIRV_IMAGE_FIELDS);
  spirv_require(reader, weir_spirv_image_name(type) && weir_spirv_image_access(type),
                "the device lacks this kind of image");
  reader->at.result->holds_handle = true;
  return declare(reader, type);
}

/* A value of this type is the image, and its id keeps the sampler. */
static LLVMValueRef read_sampled_image(struct spirv_reader *reader) {
  return declare(reader, next_part(reader));
}

const struct spirv_rule weir_spirv_type_rules[] = {
    {SpvOpTypeVoid, read_void, 0, NULL},
    {SpvOpTypeBool, read_void, 0, NULL},
    {SpvOpTypeInt, read_integer, 0, NULL},
    {SpvOpTypeFloat, read_real, 0, NULL},
    {SpvOpTypeVector, read_vector, 0, NULL},
    {SpvOpTypeArray, read_array, 0, NULL},
    {SpvOpTypeRuntimeArray, read_array, 0, NULL},
    {SpvOpTypeStruct, read_structure, 0, NULL},
    {SpvOpTypeOpaque, read_opaque, 0, NULL},
    {SpvOpTypePointer, read_pointer, 0, NULL},
    {SpvOpTypeFunction, read_function, 0, NULL},
    {SpvOpTypeSampler, read_handle, 0, "spirv.Sampler"},
    {SpvOpTypeEvent, read_handle, 0, "spirv.Event"},
    {SpvOpTypeImage, read_image, 0, NULL},
    {SpvOpTypeSampledImage, read_sampled_image, 0, NULL},
    {0},
};

struct spirv_id *weir_spirv_pointee(struct spirv_reader *reader, const struct spirv_id *pointer) {
  struct spirv_id *pointee = weir_spirv_type(reader, spirv_word(pointer->words, 3));
  spirv_require(reader, LLVMTypeIsSized(pointee->llvm), "what %%%u points to has no size",
                pointer->number);
  return pointee;
}

uint64_t weir_spirv_member_count(LLVMTypeRef type) {
  switch (LLVMGetTypeKind(type)) {
  case LLVMStructTypeKind:
    return LLVMCountStructElementTypes(type);
  case LLVMArrayTypeKind:
    return LLVMGetArrayLength2(type);
  default:
    return is_vector(type) ? LLVMGetVectorSize(type) : 0;
  }
}

LLVMTypeRef weir_spirv_member(struct spirv_reader *reader, LLVMTypeRef type, uint64_t index) {
  spirv_require(reader, index < weir_spirv_member_count(type), "the type has no member %ju",
                (uintmax_t)index);
  return LLVMGetTypeKind(type) == LLVMStructTypeKind
             ? LLVMStructGetTypeAtIndex(type, (unsigned)index)
             : LLVMGetElementType(type);
}

const char *weir_spirv_type_name(struct spirv_reader *reader, LLVMTypeRef type, bool is_signed) {
  if (is_vector(type))
    return weir_format(&reader->pool, "%s%u",
                       weir_spirv_type_name(reader, component_type(type), is_signed),
                       components_of(type));
  unsigned bits = spirv_component_bits(reader, type);
  if (weir_spirv_is(type, SPIRV_REAL))
    return bits == 16 ? "half" : bits == 32 ? "float" : "double";
  const char *name = bits > 32 ? "ulong" : bits > 16 ? "uint" : bits > 8 ? "ushort" : "uchar";
  return bits == 1 ? "bool" : name + is_signed;
}
