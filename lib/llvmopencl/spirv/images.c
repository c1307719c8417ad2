/* Reading, writing and querying images. */
#include "llvmopencl/spirv/reader.h"

#include <CL/cl.h>

struct image_kind {
  SpvDim dimensions;
  bool is_arrayed, is_depth;
  const char *name;
  /* The built-ins that give its size, after "get_image_". */
  const char *sizes[3];
};

static const struct image_kind KINDS[] = {
    {SpvDim1D, false, false, "image1d", {"width"}},
    {SpvDim1D, true, false, "image1d_array", {"width", "array_size"}},
    {SpvDimBuffer, false, false, "image1d_buffer", {"width"}},
    {SpvDim2D, false, false, "image2d", {"width", "height"}},
    {SpvDim2D, false, true, "image2d_depth", {"width", "height"}},
    {SpvDim2D, true, false, "image2d_array", {"width", "height", "array_size"}},
    {SpvDim2D, true, true, "image2d_array_depth", {"width", "height", "array_size"}},
    {SpvDim3D, false, false, "image3d", {"width", "height", "depth"}},
};

static const struct image_kind *kind_of_image(LLVMTypeRef image) {
  for (size_t i = 0; i < sizeof KINDS / sizeof *KINDS; i++)
    if (LLVMGetTargetExtTypeIntParam(image, SPIRV_IMAGE_DIMENSIONS) == KINDS[i].dimensions &&
        LLVMGetTargetExtTypeIntParam(image, SPIRV_IMAGE_ARRAYED) == KINDS[i].is_arrayed &&
        (LLVMGetTargetExtTypeIntParam(image, SPIRV_IMAGE_DEPTH) == 1) == KINDS[i].is_depth &&
        LLVMGetTargetExtTypeIntParam(image, SPIRV_IMAGE_MULTISAMPLED) == 0)
      return &KINDS[i];
  return NULL;
}

const char *weir_spirv_image_name(LLVMTypeRef image) {
  const struct image_kind *kind = kind_of_image(image);
  return kind ? kind->name : NULL;
}

const char *weir_spirv_image_access(LLVMTypeRef image) {
  static const char *const ACCESSES[] = {"ro", "wo", "rw"};
  unsigned access = LLVMGetTargetExtTypeIntParam(image, SPIRV_IMAGE_ACCESS);
  return access <= SpvAccessQualifierReadWrite ? ACCESSES[access] : NULL;
}

static struct spirv_argument image_of(struct spirv_reader *reader, const struct spirv_id *id) {
  LLVMTypeRef type = id->type->llvm;
  spirv_require(reader, spirv_is_handle(type, "spirv.Image"), "%%%u is not an image", id->number);
  const char *name = weir_format(&reader->pool, "ocl_%s_%s", weir_spirv_image_name(type),
                                 weir_spirv_image_access(type));
  return (struct spirv_argument){id->value,
                                 weir_format(&reader->pool, "%zu%s", strlen(name), name)};
}

struct spirv_argument weir_spirv_next_image(struct spirv_reader *reader) {
  return image_of(reader, spirv_next_operand(reader));
}

/* OpenCL C has four coordinates where three are needed. */
static struct spirv_argument next_coordinates(struct spirv_reader *reader) {
  LLVMValueRef given = weir_spirv_next_in(reader, SPIRV_NUMBER);
  LLVMTypeRef type = LLVMTypeOf(given);
  if (components_of(type) != 3)
    return spirv_signed(reader, given);
  LLVMValueRef four = LLVMConstNull(LLVMVectorType(component_type(type), 4));
  for (unsigned i = 0; i < 3; i++)
    four = spirv_with_component(reader, four, i, spirv_component(reader, given, i));
  return spirv_signed(reader, four);
}

/* No image has a second level of detail, so that operand is of no interest. */
static uint32_t next_options(struct spirv_reader *reader) {
  uint32_t options = spirv_has_more(reader) ? weir_spirv_next_word(reader) : 0;
  spirv_require(reader,
                !(options & ~(SpvImageOperandsLodMask | SpvImageOperandsSignExtendMask |
                              SpvImageOperandsZeroExtendMask | SpvImageOperandsNontemporalMask)),
                "the device lacks the image operands 0x%x", options);
  return options;
}

static const char *letter_of(const struct spirv_reader *reader, LLVMTypeRef texel) {
  if (weir_spirv_is(texel, SPIRV_INTEGER))
    return "i";
  return spirv_component_bits(reader, texel) == 16 ? "h" : "f";
}

static LLVMValueRef read_sampled_image(struct spirv_reader *reader) {
  LLVMValueRef image = weir_spirv_next_image(reader).value, sampler = spirv_next_value(reader);
  spirv_require(reader, spirv_is_handle(LLVMTypeOf(sampler), "spirv.Sampler"),
                "the second operand is not a sampler");
  reader->at.result->sampler = sampler;
  return image;
}

static LLVMValueRef read_image_of(struct spirv_reader *reader) {
  return weir_spirv_next_image(reader).value;
}

/* The library extends an integer as the image's format says, whichever sign is asked for. */
static LLVMValueRef read_texel(struct spirv_reader *reader) {
  struct weir_ir *ir = &reader->ir;
  LLVMTypeRef type = weir_spirv_result_in(reader, SPIRV_NUMBER);
  const struct spirv_id *image = spirv_next_operand(reader);
  struct spirv_argument arguments[3] = {image_of(reader, image)};
  unsigned count = 1;
  if (reader->at.opcode == SpvOpImageSampleExplicitLod) {
    spirv_require(reader, image->sampler, "%%%u is not from OpSampledImage", image->number);
    arguments[count++] = (struct spirv_argument){image->sampler, "11ocl_sampler"};
  }
  arguments[count++] = next_coordinates(reader);
  next_options(reader);
  const char *letter = letter_of(reader, type);
  LLVMTypeRef channel =
      *letter == 'i' ? ir->i32 : spirv_real_type(reader, *letter == 'h' ? 16 : 32);
  bool is_depth = kind_of_image(image->type->llvm)->is_depth;
  LLVMValueRef texel =
      weir_spirv_call(reader, weir_format(ir->pool, "read_image%s", letter),
                      is_depth ? channel : LLVMVectorType(channel, 4), arguments, count);
  /* A sampled depth comes as the first of four. */
  return is_depth && is_vector(type)
             ? spirv_with_component(reader, LLVMConstNull(LLVMVectorType(channel, 4)), 0, texel)
             : texel;
}

static LLVMValueRef ask(struct spirv_reader *reader, struct spirv_argument image,
                        const char *what) {
  LLVMTypeRef type = strcmp(what, "array_size") == 0 ? reader->ir.i64 : reader->ir.i32;
  return spirv_call(reader, weir_format(&reader->pool, "get_image_%s", what), type, image);
}

/* An integer is saturated by its sign, which only the image's format may tell. */
static LLVMValueRef read_write(struct spirv_reader *reader) {
  struct weir_ir *ir = &reader->ir;
  struct spirv_argument image = weir_spirv_next_image(reader), place = next_coordinates(reader);
  LLVMValueRef texel = weir_spirv_next_in(reader, SPIRV_NUMBER);
  uint32_t options = next_options(reader);
  const char *name = weir_format(ir->pool, "write_image%s", letter_of(reader, LLVMTypeOf(texel)));
  if (weir_spirv_is(LLVMTypeOf(texel), SPIRV_REAL) || options & SpvImageOperandsSignExtendMask)
    return spirv_call(reader, name, ir->none, image, place, spirv_signed(reader, texel));
  LLVMValueRef is_unsigned = compare(ir, LLVMIntUGE, ask(reader, image, "channel_data_type"),
                                     integer(ir->i32, CL_UNSIGNED_INT8));
  struct weir_fork fork = weir_begin_fork(ir, is_unsigned);
  spirv_call(reader, "write_imageui", ir->none, image, place, spirv_unsigned(reader, texel));
  weir_switch_fork(ir, &fork, is_unsigned);
  spirv_call(reader, name, ir->none, image, place, spirv_signed(reader, texel));
  return weir_end_fork(ir, &fork, is_unsigned);
}

/* SPIR-V counts from 0 where OpenCL counts from the rule's detail. */
static LLVMValueRef read_format(struct spirv_reader *reader) {
  LLVMValueRef answer = ask(reader, weir_spirv_next_image(reader), reader->at.rule->name);
  return resize(&reader->ir, weir_add_constant(&reader->ir, answer, -reader->at.rule->detail),
                weir_spirv_result_in(reader, SPIRV_INTEGER | SPIRV_SCALAR));
}

static LLVMValueRef read_size(struct spirv_reader *reader) {
  LLVMTypeRef type = weir_spirv_result_in(reader, SPIRV_INTEGER);
  struct spirv_argument image = weir_spirv_next_image(reader);
  const char *const *sizes = kind_of_image(LLVMTypeOf(image.value))->sizes;
  LLVMValueRef result = LLVMConstNull(type);
  for (unsigned i = 0; i < components_of(type) && i < 3 && sizes[i]; i++)
    result = spirv_with_component(
        reader, result, i, resize(&reader->ir, ask(reader, image, sizes[i]), component_type(type)));
  return result;
}

const struct spirv_rule weir_spirv_image_rules[] = {
    {SpvOpSampledImage, read_sampled_image, 0, NULL},
    {SpvOpImage, read_image_of, 0, NULL},
    {SpvOpImageSampleExplicitLod, read_texel, 0, NULL},
    {SpvOpImageRead, read_texel, 0, NULL},
    {SpvOpImageWrite, read_write, 0, NULL},
    {SpvOpImageQueryFormat, read_format, CL_SNORM_INT8, "channel_data_type"},
    {SpvOpImageQueryOrder, read_format, CL_R, "channel_order"},
    {SpvOpImageQuerySize, read_size, 0, NULL},
    {SpvOpImageQuerySizeLod, read_size, 0, NULL},
    {0},
};
