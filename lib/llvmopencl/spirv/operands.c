/* Takes the operands of the instruction being read, and checks what they are. */
#include "llvmopencl/spirv/reader.h"

/* How long a chain of declarations may be that each come after their use. */
enum {
  MAX_NESTING = 1000
};

bool weir_spirv_is(LLVMTypeRef type, unsigned classes) {
  if (is_vector(type) && classes & SPIRV_SCALAR)
    return false;
  LLVMTypeRef scalar = component_type(type);
  switch (LLVMGetTypeKind(scalar)) {
  case LLVMIntegerTypeKind:
    return classes & (LLVMGetIntTypeWidth(scalar) == 1 ? SPIRV_BOOL : SPIRV_INTEGER);
  case LLVMHalfTypeKind:
  case LLVMFloatTypeKind:
  case LLVMDoubleTypeKind:
    return classes & SPIRV_REAL;
  case LLVMPointerTypeKind:
    return classes & SPIRV_POINTER;
  default:
    return false;
  }
}

uint32_t weir_spirv_next_word(struct spirv_reader *reader) {
  spirv_require(reader, spirv_has_more(reader), "an operand is missing");
  return *reader->at.next++;
}

bool weir_spirv_continues(struct spirv_reader *reader, SpvOp continuation) {
  struct spirv_cursor *at = &reader->at;
  while (!spirv_has_more(reader) && at->end < reader->end &&
         spirv_opcode(at->end) == continuation) {
    at->next = at->end + 1;
    at->end += spirv_length(at->end);
  }
  return spirv_has_more(reader);
}

const char *weir_spirv_next_text(struct spirv_reader *reader) {
  const char *text = weir_spirv_text(reader->at.words, reader->at.next - reader->at.words);
  spirv_require(reader, text, "a string has no end");
  reader->at.next += strlen(text) / sizeof(uint32_t) + 1;
  return text;
}

/* Outside functions a declaration is read when it is first needed, which may be early. */
static struct spirv_id *resolve(struct spirv_reader *reader, uint32_t number) {
  struct spirv_id *id = weir_spirv_id(reader, number);
  spirv_require(reader, id->words, "%%%u is not defined", number);
  if (id->is_started || id->function || reader->body || spirv_defined_by(id) == SpvOpFunction)
    return id;
  spirv_require(reader, ++reader->nesting <= MAX_NESTING, "declarations nest too deeply");
  struct spirv_cursor user = reader->at;
  weir_spirv_read(reader, id->words);
  reader->at = user;
  reader->nesting--;
  return id;
}

struct spirv_id *weir_spirv_type(struct spirv_reader *reader, uint32_t number) {
  struct spirv_id *id = resolve(reader, number);
  spirv_require(reader, id->llvm, "%%%u is not a type", number);
  return id;
}

struct spirv_id *weir_spirv_operand(struct spirv_reader *reader, uint32_t number) {
  struct spirv_id *id = resolve(reader, number);
  spirv_require(reader, id->value, "%%%u is not a value that is known here", number);
  spirv_require(reader, !id->function || id->function == reader->function,
                "%%%u belongs to another function", number);
  return id;
}

LLVMValueRef weir_spirv_value(struct spirv_reader *reader, const struct spirv_id *id) {
  if (spirv_defined_by(id) == SpvOpConstantSampler)
    return weir_spirv_sampler(reader, id);
  if (LLVMTypeOf(id->value) == id->type->llvm)
    return id->value;
  return LLVMBuildPointerCast(reader->ir.builder, id->value, id->type->llvm, "");
}

static const char *describe(struct spirv_reader *reader, unsigned classes) {
  static const char *const NAMES[] = {"Boolean", "integer", "floating-point", "pointer"};
  const char *text = "";
  for (unsigned i = 0; i < sizeof NAMES / sizeof *NAMES; i++)
    if (classes & 1U << i)
      text = weir_format(&reader->pool, "%s%s%s", text, *text ? " or " : "", NAMES[i]);
  return weir_format(&reader->pool, "%s%s type", classes & SPIRV_SCALAR ? "scalar " : "", text);
}

LLVMValueRef weir_spirv_next_in(struct spirv_reader *reader, unsigned classes) {
  const struct spirv_id *id = spirv_next_operand(reader);
  spirv_require(reader, weir_spirv_is(id->type->llvm, classes), "%%%u is not of %s", id->number,
                describe(reader, classes));
  return weir_spirv_value(reader, id);
}

LLVMValueRef weir_spirv_next_of(struct spirv_reader *reader, LLVMTypeRef type) {
  const struct spirv_id *id = spirv_next_operand(reader);
  spirv_require(reader, id->type->llvm == type, "%%%u has the wrong type", id->number);
  return weir_spirv_value(reader, id);
}

struct spirv_id *weir_spirv_next_pointer(struct spirv_reader *reader) {
  struct spirv_id *id = spirv_next_operand(reader);
  spirv_require(reader, weir_spirv_is(id->type->llvm, SPIRV_POINTER), "%%%u is not a pointer",
                id->number);
  return id;
}

uint64_t weir_spirv_next_constant(struct spirv_reader *reader) {
  const struct spirv_id *id = spirv_next_operand(reader);
  spirv_require(reader, LLVMIsAConstantInt(id->value) && width_of(id->value) > 1,
                "%%%u is not a constant integer", id->number);
  return LLVMConstIntGetZExtValue(id->value);
}

LLVMValueRef weir_spirv_next_literal(struct spirv_reader *reader, LLVMTypeRef type) {
  uint64_t bits = weir_spirv_next_word(reader);
  if (spirv_component_bits(reader, type) > 32)
    bits |= (uint64_t)weir_spirv_next_word(reader) << 32;
  return LLVMConstBitCast(integer(spirv_integers_like(reader, type), (int64_t)bits), type);
}

LLVMTypeRef weir_spirv_result_in(struct spirv_reader *reader, unsigned classes) {
  LLVMTypeRef type = reader->at.type->llvm;
  spirv_require(reader, weir_spirv_is(type, classes), "the result is not of %s",
                describe(reader, classes));
  return type;
}
