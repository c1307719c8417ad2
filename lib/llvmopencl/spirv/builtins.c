/* Calls the built-ins of OpenCL C, under the names that Clang mangles for them (the Itanium C++
 * ABI, 5.1). A type is written as layers with a space after each, the outermost first:
 *
 *   fract(float4, global float4 *)     "Dv4_ f", "P U3AS1 Dv4_ f"     _Z5fractDv4_fPU3AS1S_ */
#include "llvmopencl/spirv/reader.h"

#include "llvmopencl/library/properties.h"

#include <ctype.h>

enum {
  MAX_ARGUMENTS = 6
};

const char *weir_spirv_mangled(struct spirv_reader *reader, LLVMTypeRef type, bool is_signed) {
  spirv_require(reader, weir_spirv_is(type, SPIRV_NUMBER), "an operand is not a number");
  if (is_vector(type))
    return weir_format(&reader->pool, "Dv%u_ %s", components_of(type),
                       weir_spirv_mangled(reader, component_type(type), is_signed));
  bool is_real = weir_spirv_is(type, SPIRV_REAL);
  switch (spirv_component_bits(reader, type)) {
  case 8:
    return is_signed ? "c" : "h";
  case 16:
    return is_real ? "Dh" : is_signed ? "s" : "t";
  case 32:
    return is_real ? "f" : is_signed ? "i" : "j";
  case 64:
    return is_real ? "d" : is_signed ? "l" : "m";
  default:
    weir_spirv_fail(reader, "an operand has a width that OpenCL C lacks");
  }
}

struct spirv_argument weir_spirv_number(struct spirv_reader *reader, LLVMValueRef value,
                                        bool is_signed) {
  return (struct spirv_argument){value, weir_spirv_mangled(reader, LLVMTypeOf(value), is_signed)};
}

struct spirv_argument weir_spirv_next_size(struct spirv_reader *reader) {
  LLVMValueRef size = weir_spirv_next_in(reader, SPIRV_INTEGER | SPIRV_SCALAR);
  return spirv_unsigned(reader, resize(&reader->ir, size, reader->ir.i64));
}

/* The private space is a layer too, though nothing is written for it. */
struct spirv_argument weir_spirv_pointer(struct spirv_reader *reader, LLVMValueRef pointer,
                                         const char *qualifiers, const char *pointee) {
  unsigned space = space_of(pointer);
  const char *written = space ? weir_format(&reader->pool, "U3AS%u", space) : "";
  return (struct spirv_argument){
      pointer, weir_format(&reader->pool, "P %s%s %s", written, qualifiers, pointee)};
}

struct mangler {
  struct weir_pool *pool;
  WEIR_LIST(const char *) compounds; /* S_, S0_ and so on repeat them */
};

static const char *mangle(struct mangler *mangler, const char *type) {
  foreach_item (known, mangler->compounds)
    if (strcmp(known, type) == 0)
      return known_index ? weir_format(mangler->pool, "S%X_", known_index - 1) : "S_";
  const char *space = strchr(type, ' ');
  const char *text = space ? weir_format(mangler->pool, "%.*s%s", (int)(space - type), type,
                                         mangle(mangler, space + 1))
                           : type;
  if (space || isdigit((unsigned char)*type))
    weir_push(mangler->pool, mangler->compounds, type);
  return text;
}

LLVMValueRef weir_spirv_call_symbol(struct spirv_reader *reader, const char *symbol,
                                    LLVMTypeRef type, LLVMValueRef *arguments, unsigned count) {
  struct weir_ir *ir = &reader->ir;
  LLVMValueRef callee = LLVMGetOrInsertFunction(ir->module, symbol, strlen(symbol), type);
  spirv_require(reader, LLVMIsAFunction(callee) && LLVMGlobalGetValueType(callee) == type,
                "the module declares '%s' with another type than the built-in", symbol);
  weir_spirv_set_convention(reader, callee);
  LLVMValueRef call = LLVMBuildCall2(ir->builder, type, callee, arguments, count, "");
  LLVMSetInstructionCallConv(call, LLVMSPIRFUNCCallConv);
  return call;
}

LLVMValueRef weir_spirv_call(struct spirv_reader *reader, const char *name, LLVMTypeRef result,
                             const struct spirv_argument *arguments, unsigned count) {
  spirv_require(reader, count <= MAX_ARGUMENTS, "there are too many operands");
  struct mangler mangler = {.pool = &reader->pool};
  const char *symbol = weir_format(mangler.pool, "_Z%zu%s%s", strlen(name), name, count ? "" : "v");
  LLVMValueRef values[MAX_ARGUMENTS];
  LLVMTypeRef types[MAX_ARGUMENTS];
  for (unsigned i = 0; i < count; i++) {
    symbol = weir_format(mangler.pool, "%s%s", symbol, mangle(&mangler, arguments[i].type));
    values[i] = arguments[i].value;
    types[i] = LLVMTypeOf(values[i]);
  }
  spirv_require(reader, weir_builtin_properties(symbol),
                "the device has no %s for these operands (%s)", name, symbol);
  return weir_spirv_call_symbol(reader, symbol, LLVMFunctionType(result, types, count, false),
                                values, count);
}
