/* The extended instruction sets. Each instruction of OpenCL.std is a built-in of OpenCL C, most of
 * them under the same name. */
#include "llvmopencl/spirv/reader.h"

#include <ctype.h>
#include <spirv/unified1/OpenCL.std.h>

/* How the type of a built-in's result follows from its arguments. */
enum result {
  LIKE_FIRST,
  LIKE_LAST,
  COMPONENT_OF_FIRST,
  INTS,
  REALS,
  TWICE_AS_WIDE,
  SHUFFLED
};

struct function {
  uint32_t number;
  const char *name;
  /* For each argument, 'u' if it has no sign. The last letter serves for the rest. */
  const char *signs;
  enum result result;
};

#define BOTH_SIGNS(stem, name)                                                                     \
  {OpenCLstd_S##stem, name, "s", LIKE_FIRST}, {                                                    \
    OpenCLstd_U##stem, name, "u", LIKE_FIRST                                                       \
  }

/* Any other has its own name in lower case, signed arguments and a result like the first. */
static const struct function FUNCTIONS[] = {
    BOTH_SIGNS(Abs, "abs"),
    BOTH_SIGNS(Abs_diff, "abs_diff"),
    BOTH_SIGNS(Add_sat, "add_sat"),
    BOTH_SIGNS(Clamp, "clamp"),
    BOTH_SIGNS(Hadd, "hadd"),
    BOTH_SIGNS(Mad24, "mad24"),
    BOTH_SIGNS(Mad_hi, "mad_hi"),
    BOTH_SIGNS(Mad_sat, "mad_sat"),
    BOTH_SIGNS(Max, "max"),
    BOTH_SIGNS(Min, "min"),
    BOTH_SIGNS(Mul24, "mul24"),
    BOTH_SIGNS(Mul_hi, "mul_hi"),
    BOTH_SIGNS(Rhadd, "rhadd"),
    BOTH_SIGNS(Sub_sat, "sub_sat"),
    {OpenCLstd_S_Upsample, "upsample", "su", TWICE_AS_WIDE},
    {OpenCLstd_U_Upsample, "upsample", "u", TWICE_AS_WIDE},
    {OpenCLstd_FClamp, "clamp", "s", LIKE_FIRST},
    {OpenCLstd_FMax_common, "max", "s", LIKE_FIRST},
    {OpenCLstd_FMin_common, "min", "s", LIKE_FIRST},
    {OpenCLstd_Step, "step", "s", LIKE_LAST},
    {OpenCLstd_Smoothstep, "smoothstep", "s", LIKE_LAST},
    {OpenCLstd_Ilogb, "ilogb", "s", INTS},
    {OpenCLstd_Nan, "nan", "u", REALS},
    {OpenCLstd_Length, "length", "s", COMPONENT_OF_FIRST},
    {OpenCLstd_Distance, "distance", "s", COMPONENT_OF_FIRST},
    {OpenCLstd_Fast_length, "fast_length", "s", COMPONENT_OF_FIRST},
    {OpenCLstd_Fast_distance, "fast_distance", "s", COMPONENT_OF_FIRST},
    {OpenCLstd_Shuffle, "shuffle", "su", SHUFFLED},
    {OpenCLstd_Shuffle2, "shuffle2", "ssu", SHUFFLED},
};

static struct function function_for(struct spirv_reader *reader, uint32_t number) {
  for (size_t i = 0; i < sizeof FUNCTIONS / sizeof *FUNCTIONS; i++)
    if (FUNCTIONS[i].number == number)
      return FUNCTIONS[i];
  const char *written = weir_spirv_name(weir_spirv_opencl_names, number);
  spirv_require(reader, written, "OpenCL.std has no instruction %u", number);
  const char *name = weir_format(&reader->pool, "%c%s", tolower(*written), written + 1);
  return (struct function){number, name, "s", LIKE_FIRST};
}

static LLVMTypeRef result_type(struct spirv_reader *reader, enum result result, LLVMTypeRef first,
                               LLVMTypeRef last) {
  spirv_require(reader, weir_spirv_is(first, SPIRV_NUMBER), "an operand is not a number");
  unsigned bits = spirv_component_bits(reader, first);
  switch (result) {
  case LIKE_LAST:
    return last;
  case COMPONENT_OF_FIRST:
    return component_type(first);
  case INTS:
    return spirv_shaped_like(reader->ir.i32, first);
  case REALS:
    return spirv_shaped_like(spirv_real_type(reader, bits), first);
  case TWICE_AS_WIDE:
    return spirv_shaped_like(LLVMIntTypeInContext(reader->ir.context, 2 * bits), first);
  case SHUFFLED:
    return spirv_shaped_like(component_type(first), last);
  default:
    return first;
  }
}

/* A second result goes through a pointer: to ints, or else to the type of the first. */
static struct spirv_argument argument_of(struct spirv_reader *reader,
                                         const struct function *function, const struct spirv_id *id,
                                         bool is_signed) {
  if (!weir_spirv_is(id->type->llvm, SPIRV_POINTER))
    return weir_spirv_number(reader, id->value, is_signed);
  LLVMTypeRef type = reader->at.type->llvm;
  if (function->number == OpenCLstd_Frexp || function->number == OpenCLstd_Lgamma_r ||
      function->number == OpenCLstd_Remquo)
    type = spirv_shaped_like(reader->ir.i32, type);
  return weir_spirv_pointer(reader, id->value, "", weir_spirv_mangled(reader, type, true));
}

static LLVMValueRef read_function(struct spirv_reader *reader, uint32_t number) {
  struct function function = function_for(reader, number);
  WEIR_LIST(struct spirv_argument) arguments = {0};
  const char *sign = function.signs;
  do {
    weir_push(&reader->pool, arguments,
              argument_of(reader, &function, spirv_next_operand(reader), *sign == 's'));
    sign += sign[1] != '\0';
  } while (spirv_has_more(reader));
  LLVMTypeRef type = result_type(reader, function.result, LLVMTypeOf(arguments.at[0].value),
                                 LLVMTypeOf(arguments.at[arguments.count - 1].value));
  return weir_spirv_with_fast_math(
      reader, weir_spirv_call(reader, function.name, type, arguments.at, arguments.count));
}

/* vloadN, vstoreN, and their forms for halves. */
static LLVMValueRef read_vector_data(struct spirv_reader *reader, uint32_t number) {
  struct weir_ir *ir = &reader->ir;
  const char *written = function_for(reader, number).name;
  bool loads = written[1] == 'l', has_halves = strstr(written, "half");
  struct spirv_argument arguments[3];
  unsigned count = 0;
  if (!loads)
    arguments[count++] = spirv_signed(reader, weir_spirv_next_in(reader, SPIRV_NUMBER));
  LLVMTypeRef type =
      loads ? weir_spirv_result_in(reader, SPIRV_NUMBER) : LLVMTypeOf(arguments[0].value);
  arguments[count++] = weir_spirv_next_size(reader);
  arguments[count++] = weir_spirv_pointer(
      reader, weir_spirv_next_pointer(reader)->value, loads ? "K" : "",
      has_halves ? "Dh" : weir_spirv_mangled(reader, component_type(type), true));
  const char *name = weir_format(
      ir->pool, "%s%s%s%.0u%s", loads ? "vload" : "vstore",
      strstr(written, "a_half") && is_vector(type) ? "a" : "", has_halves ? "_half" : "",
      is_vector(type) ? components_of(type) : 0,
      strstr(written, "_r") ? weir_spirv_rounding_suffix(reader, weir_spirv_next_word(reader))
                            : "");
  if (has_halves)
    type = spirv_shaped_like(spirv_real_type(reader, 32), type);
  return weir_spirv_call(reader, name, loads ? type : ir->none, arguments, count);
}

/* SYCL's formats are global, and the built-in takes a pointer to any space. */
static LLVMValueRef read_printf(struct spirv_reader *reader) {
  struct weir_ir *ir = &reader->ir;
  weir_values arguments = {0};
  weir_push(ir->pool, arguments,
            spirv_in_space(reader, weir_spirv_next_pointer(reader)->value, WEIR_CONSTANT_SPACE));
  while (spirv_has_more(reader)) {
    LLVMValueRef value = weir_spirv_next_in(reader, SPIRV_BOOL | SPIRV_NUMBER | SPIRV_POINTER);
    if (weir_spirv_is(LLVMTypeOf(value), SPIRV_BOOL))
      value = resize(ir, value, spirv_shaped_like(ir->i32, LLVMTypeOf(value)));
    weir_push(ir->pool, arguments, value);
  }
  LLVMTypeRef format = LLVMTypeOf(arguments.at[0]);
  return weir_spirv_call_symbol(reader, "printf", LLVMFunctionType(ir->i32, &format, 1, true),
                                arguments.at, arguments.count);
}

static LLVMValueRef read_opencl(struct spirv_reader *reader, uint32_t number) {
  spirv_require(reader, reader->body, "it is outside any block");
  if (number >= OpenCLstd_Vloadn && number <= OpenCLstd_Vstorea_halfn_r)
    return read_vector_data(reader, number);
  if (number == OpenCLstd_Printf)
    return read_printf(reader);
  return number == OpenCLstd_Prefetch ? NULL : read_function(reader, number);
}

static LLVMValueRef read_extended(struct spirv_reader *reader) {
  const struct spirv_id *import = weir_spirv_id(reader, weir_spirv_next_word(reader));
  const char *set = weir_spirv_text(import->words, 2);
  spirv_require(reader, spirv_defined_by(import) == SpvOpExtInstImport && set,
                "%%%u is not an instruction set", import->number);
  uint32_t number = weir_spirv_next_word(reader);
  if (strcmp(set, "OpenCL.std") == 0)
    return read_opencl(reader, number);
  if (strcmp(set, "OpenCL.DebugInfo.100") == 0 || strcmp(set, "SPIRV.debug") == 0)
    weir_spirv_read_debug_info(reader, number, false);
  else if (spirv_starts_with(set, "NonSemantic.Shader.DebugInfo."))
    weir_spirv_read_debug_info(reader, number, true);
  else
    spirv_require(reader, spirv_starts_with(set, "NonSemantic."),
                  "the device lacks the instruction set '%s'", set);
  return NULL;
}

const struct spirv_rule weir_spirv_extended_rules[] = {
    {SpvOpExtInst, read_extended, 0, NULL},
    {0},
};
