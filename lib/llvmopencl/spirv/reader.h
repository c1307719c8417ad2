/* What the parts of the SPIR-V reader share.
 *
 * Each part has a table of rules, one for each instruction that it reads. A rule takes the operands
 * in order, checks their types, since LLVM's builder does not, and returns the result. The first
 * fault ends the reading by a jump, so all memory comes from a pool. */
#ifndef WEIR_SPIRV_READER_H
#define WEIR_SPIRV_READER_H

#include "format/spirv.h"
#include "llvmopencl/base/ir.h"
#include "llvmopencl/spirv/spirv.h"

#include <setjmp.h>

typedef WEIR_LIST(const uint32_t *) spirv_instructions;

/* What is known of an <id>. */
struct spirv_id {
  uint32_t number;
  const uint32_t *words;    /* the instruction that defines it, or NULL */
  const uint32_t *function; /* the OpFunction within which it is defined, or NULL */
  const char *name;         /* never NULL */
  spirv_instructions decorations;
  WEIR_LIST(struct spirv_id *) groups;
  bool is_started;

  /* Of a type. A handle is an image, a sampler or an event. */
  LLVMTypeRef llvm;
  unsigned depth;
  bool holds_handle;

  /* Of a value. A pointer stays in the address space that it is known to lie in, whatever its type
   * says, until something needs it in that of its type. */
  struct spirv_id *type;
  LLVMValueRef value;
  bool is_undefined;    /* in all its parts */
  LLVMValueRef sampler; /* of a sampled image */

  /* Of a function. */
  LLVMValueRef callee;
  /* Of a label: where its code starts and, once it has been read, where it ends. */
  LLVMBasicBlockRef block, last_block;
};

/* The instruction being read. */
struct spirv_cursor {
  const uint32_t *words, *next, *end;
  SpvOp opcode;
  const struct spirv_rule *rule;
  struct spirv_id *type, *result;
};

struct spirv_reader {
  const struct weir_spirv_job *job;
  jmp_buf failure;
  struct weir_pool pool;
  struct weir_ir ir;
  const uint32_t *first, *end;
  struct spirv_cursor at;
  unsigned nesting;
  struct weir_map ids, rules;
  spirv_instructions entry_points, execution_modes, sources;
  WEIR_LIST(struct spirv_id *) functions, variables, built_in_variables;
  /* Both are NULL outside a function. */
  const uint32_t *function;
  struct spirv_body *body;
  struct spirv_lines *lines;
};

struct spirv_rule {
  SpvOp opcode;
  /* Gives the result, or NULL if that is no value. */
  LLVMValueRef (*read)(struct spirv_reader *reader);
  /* What tells apart the instructions that share a function. */
  int detail;
  const char *name;
};

/* Each ends with a zeroed rule. */
extern const struct spirv_rule weir_spirv_type_rules[], weir_spirv_constant_rules[],
    weir_spirv_variable_rules[], weir_spirv_extended_rules[], weir_spirv_arithmetic_rules[],
    weir_spirv_conversion_rules[], weir_spirv_composite_rules[], weir_spirv_address_rules[],
    weir_spirv_memory_rules[], weir_spirv_flow_rules[], weir_spirv_call_rules[],
    weir_spirv_atomic_rules[], weir_spirv_group_rules[], weir_spirv_ballot_rules[],
    weir_spirv_image_rules[], weir_spirv_line_rules[];

/* reader.c */

_Noreturn void weir_spirv_fail(struct spirv_reader *reader, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
#define spirv_require(reader, condition, ...)                                                      \
  ((condition) ? (void)0 : weir_spirv_fail(reader, __VA_ARGS__))

/* Puts the cursor after an instruction's result. */
void weir_spirv_seek(struct spirv_reader *reader, const uint32_t *words);
void weir_spirv_read(struct spirv_reader *reader, const uint32_t *words);
/* Reads the rest of the operands as those of an instruction that a constant may be made of. */
LLVMValueRef weir_spirv_fold(struct spirv_reader *reader, SpvOp opcode);

/* names.c, which the build makes from SPIR-V's headers. Each table ends with a NULL name. */

struct spirv_name {
  uint32_t number;
  const char *name;
};
extern const struct spirv_name weir_spirv_opcode_names[], weir_spirv_opencl_names[];

/* ids.c */

void weir_spirv_index(struct spirv_reader *reader);
void weir_spirv_has_result(SpvOp opcode, bool *has_result, bool *has_type);
/* NULL if the table lacks it. */
const char *weir_spirv_name(const struct spirv_name *table, uint32_t number);
struct spirv_id *weir_spirv_id(struct spirv_reader *reader, uint32_t number);
/* The decoration of this kind that follows `after`, or the first for NULL; NULL at the end. */
const uint32_t *weir_spirv_decoration(const struct spirv_id *id, uint32_t kind,
                                      const uint32_t *after);
/* The string that starts at this word of an instruction, or NULL if there is none. */
const char *weir_spirv_text(const uint32_t *words, uint32_t index);
/* The name that it is imported or exported under, or NULL. */
const char *weir_spirv_link_name(struct spirv_reader *reader, const struct spirv_id *id,
                                 SpvLinkageType *linkage);

/* A word of any instruction, or 0 if it is too short. */
static inline uint32_t spirv_word(const uint32_t *words, uint32_t index) {
  return words && index < spirv_length(words) ? words[index] : 0;
}

static inline SpvOp spirv_defined_by(const struct spirv_id *id) {
  return id->words ? spirv_opcode(id->words) : SpvOpNop;
}

static inline bool spirv_is_decorated(const struct spirv_id *id, SpvDecoration kind) {
  return weir_spirv_decoration(id, kind, NULL);
}

/* The first operand of a decoration, or 0 without one. */
static inline uint32_t spirv_decoration_operand(const struct spirv_id *id, SpvDecoration kind) {
  return spirv_word(weir_spirv_decoration(id, kind, NULL), 3);
}

static inline bool spirv_starts_with(const char *text, const char *prefix) {
  return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* operands.c */

/* Sets of scalar types. Vectors of them belong to a set unless it has SPIRV_SCALAR. */
enum spirv_class {
  SPIRV_BOOL = 1,
  SPIRV_INTEGER = 2,
  SPIRV_REAL = 4,
  SPIRV_POINTER = 8,
  SPIRV_SCALAR = 16,
  SPIRV_NUMBER = SPIRV_INTEGER | SPIRV_REAL,
};

bool weir_spirv_is(LLVMTypeRef type, unsigned classes);
uint32_t weir_spirv_next_word(struct spirv_reader *reader);
/* Whether there are more operands, here or in the instructions that continue a long one. */
bool weir_spirv_continues(struct spirv_reader *reader, SpvOp continuation);
const char *weir_spirv_next_text(struct spirv_reader *reader);
struct spirv_id *weir_spirv_type(struct spirv_reader *reader, uint32_t number);
struct spirv_id *weir_spirv_operand(struct spirv_reader *reader, uint32_t number);
/* An operand as a value of its type. */
LLVMValueRef weir_spirv_value(struct spirv_reader *reader, const struct spirv_id *id);
LLVMValueRef weir_spirv_next_in(struct spirv_reader *reader, unsigned classes);
LLVMValueRef weir_spirv_next_of(struct spirv_reader *reader, LLVMTypeRef type);
struct spirv_id *weir_spirv_next_pointer(struct spirv_reader *reader);
uint64_t weir_spirv_next_constant(struct spirv_reader *reader);
/* A number that is written in the instruction. */
LLVMValueRef weir_spirv_next_literal(struct spirv_reader *reader, LLVMTypeRef type);
/* The result's type, which must be in one of the classes. */
LLVMTypeRef weir_spirv_result_in(struct spirv_reader *reader, unsigned classes);

static inline bool spirv_has_more(const struct spirv_reader *reader) {
  return reader->at.next < reader->at.end;
}

static inline struct spirv_id *spirv_next_operand(struct spirv_reader *reader) {
  return weir_spirv_operand(reader, weir_spirv_next_word(reader));
}

static inline LLVMValueRef spirv_next_value(struct spirv_reader *reader) {
  return weir_spirv_value(reader, spirv_next_operand(reader));
}

static inline struct spirv_id *spirv_next_type(struct spirv_reader *reader) {
  return weir_spirv_type(reader, weir_spirv_next_word(reader));
}

/* An integer of any width, as a uint. */
static inline LLVMValueRef spirv_next_uint(struct spirv_reader *reader) {
  return resize(&reader->ir, weir_spirv_next_in(reader, SPIRV_INTEGER | SPIRV_SCALAR),
                reader->ir.i32);
}

static inline LLVMValueRef spirv_in_space(struct spirv_reader *reader, LLVMValueRef pointer,
                                          unsigned space) {
  return LLVMBuildPointerCast(reader->ir.builder, pointer,
                              LLVMPointerTypeInContext(reader->ir.context, space), "");
}

/* types.c */

/* The integer parameters of an image's type. */
enum spirv_image_field {
  SPIRV_IMAGE_DIMENSIONS,
  SPIRV_IMAGE_DEPTH,
  SPIRV_IMAGE_ARRAYED,
  SPIRV_IMAGE_MULTISAMPLED,
  SPIRV_IMAGE_ACCESS = 6,
  SPIRV_IMAGE_FIELDS
};

static inline bool spirv_is_handle(LLVMTypeRef type, const char *name) {
  return LLVMGetTypeKind(type) == LLVMTargetExtTypeKind &&
         strcmp(LLVMGetTargetExtTypeName(type), name) == 0;
}

/* What a pointer type points to, which must have a size. */
struct spirv_id *weir_spirv_pointee(struct spirv_reader *reader, const struct spirv_id *pointer);
/* Of members or elements; 0 if the type is no composite. */
uint64_t weir_spirv_member_count(LLVMTypeRef type);
LLVMTypeRef weir_spirv_member(struct spirv_reader *reader, LLVMTypeRef type, uint64_t index);
/* As OpenCL C spells it. */
const char *weir_spirv_type_name(struct spirv_reader *reader, LLVMTypeRef type, bool is_signed);

/* As many of `scalar` as `like` has components. */
static inline LLVMTypeRef spirv_shaped_like(LLVMTypeRef scalar, LLVMTypeRef like) {
  return is_vector(like) ? LLVMVectorType(scalar, LLVMGetVectorSize(like)) : scalar;
}

static inline unsigned spirv_component_bits(const struct spirv_reader *reader, LLVMTypeRef type) {
  return (unsigned)LLVMSizeOfTypeInBits(reader->ir.layout, component_type(type));
}

static inline LLVMTypeRef spirv_real_type(const struct spirv_reader *reader, unsigned bits) {
  LLVMContextRef context = reader->ir.context;
  return bits == 16   ? LLVMHalfTypeInContext(context)
         : bits == 32 ? LLVMFloatTypeInContext(context)
                      : LLVMDoubleTypeInContext(context);
}

/* The integers with the size and the shape of a type. */
static inline LLVMTypeRef spirv_integers_like(const struct spirv_reader *reader, LLVMTypeRef type) {
  return spirv_shaped_like(
      LLVMIntTypeInContext(reader->ir.context, spirv_component_bits(reader, type)), type);
}

/* builtins.c */

/* An argument of a built-in, with the layers of its mangled type, such as "P U3AS1K Dv4_ f". */
struct spirv_argument {
  LLVMValueRef value;
  const char *type;
};

const char *weir_spirv_mangled(struct spirv_reader *reader, LLVMTypeRef type, bool is_signed);
struct spirv_argument weir_spirv_number(struct spirv_reader *reader, LLVMValueRef value,
                                        bool is_signed);
/* `qualifiers` is "", "K" for const, or "V" for volatile. */
struct spirv_argument weir_spirv_pointer(struct spirv_reader *reader, LLVMValueRef pointer,
                                         const char *qualifiers, const char *pointee);
/* An integer of any width, as a size_t. */
struct spirv_argument weir_spirv_next_size(struct spirv_reader *reader);
/* Calls a function of the library by its symbol, and by its name in OpenCL C. */
LLVMValueRef weir_spirv_call_symbol(struct spirv_reader *reader, const char *symbol,
                                    LLVMTypeRef type, LLVMValueRef *arguments, unsigned count);
LLVMValueRef weir_spirv_call(struct spirv_reader *reader, const char *name, LLVMTypeRef result,
                             const struct spirv_argument *arguments, unsigned count);
#define spirv_call(reader, name, result, ...)                                                      \
  weir_spirv_call(reader, name, result, (struct spirv_argument[]){__VA_ARGS__},                    \
                  sizeof((struct spirv_argument[]){__VA_ARGS__}) / sizeof(struct spirv_argument))

static inline struct spirv_argument spirv_signed(struct spirv_reader *reader, LLVMValueRef value) {
  return weir_spirv_number(reader, value, true);
}

static inline struct spirv_argument spirv_unsigned(struct spirv_reader *reader,
                                                   LLVMValueRef value) {
  return weir_spirv_number(reader, value, false);
}

/* arithmetic.c, conversions.c and constants.c */

/* Gives a new instruction the freedoms that the result's decorations and the build allow. */
LLVMValueRef weir_spirv_with_fast_math(struct spirv_reader *reader, LLVMValueRef value);
/* "_rte" and so on. */
const char *weir_spirv_rounding_suffix(struct spirv_reader *reader, uint32_t mode);
LLVMValueRef weir_spirv_sampler(struct spirv_reader *reader, const struct spirv_id *constant);

static inline LLVMValueRef spirv_is_true(struct spirv_reader *reader, LLVMValueRef number) {
  return LLVMBuildIsNotNull(reader->ir.builder, number, "");
}

/* For these two, a scalar is a vector of one component. */
static inline LLVMValueRef spirv_component(struct spirv_reader *reader, LLVMValueRef vector,
                                           unsigned index) {
  if (!is_vector(LLVMTypeOf(vector)))
    return vector;
  return LLVMBuildExtractElement(reader->ir.builder, vector, integer(reader->ir.i32, index), "");
}

static inline LLVMValueRef spirv_with_component(struct spirv_reader *reader, LLVMValueRef vector,
                                                unsigned index, LLVMValueRef component) {
  if (!is_vector(LLVMTypeOf(vector)))
    return component;
  return LLVMBuildInsertElement(reader->ir.builder, vector, component,
                                integer(reader->ir.i32, index), "");
}

/* groups.c and images.c */

/* A scope of execution, as "work_group" or "sub_group"; and one that must be the latter. */
const char *weir_spirv_next_group(struct spirv_reader *reader);
void weir_spirv_next_sub_group(struct spirv_reader *reader);
/* "image2d" and so on; and "ro", "wo" or "rw". NULL if the device has no such image. */
const char *weir_spirv_image_name(LLVMTypeRef image);
const char *weir_spirv_image_access(LLVMTypeRef image);
struct spirv_argument weir_spirv_next_image(struct spirv_reader *reader);

/* variables.c and work_items.c */

void weir_spirv_link(struct spirv_reader *reader, LLVMValueRef global, const char *name,
                     SpvLinkageType linkage);
void weir_spirv_initialise(struct spirv_reader *reader, const struct spirv_id *variable);
/* What is claimed or, for 0, what the type has. */
unsigned weir_spirv_alignment(struct spirv_reader *reader, uint32_t claimed, LLVMTypeRef type);
LLVMValueRef weir_spirv_declare_built_in(struct spirv_reader *reader, LLVMTypeRef type);
void weir_spirv_lower_built_ins(struct spirv_reader *reader);

/* functions.c, flow.c and kernels.c */

void weir_spirv_declare_function(struct spirv_reader *reader, struct spirv_id *function);
void weir_spirv_define_function(struct spirv_reader *reader, struct spirv_id *function);
void weir_spirv_name_function(struct spirv_reader *reader, const struct spirv_id *function);
const char *weir_spirv_source_name(struct spirv_reader *reader, const struct spirv_id *function);
spirv_instructions weir_spirv_parameters(struct spirv_reader *reader,
                                         const struct spirv_id *function);
bool weir_spirv_has_attribute(const struct spirv_id *id, SpvFunctionParameterAttribute attribute);
/* What Clang gives every function. */
void weir_spirv_set_convention(struct spirv_reader *reader, LLVMValueRef function);
/* Those of a function's result and parameters, to a function or a call of the same type. */
void weir_spirv_copy_attributes(struct spirv_reader *reader, LLVMValueRef to, LLVMValueRef from);
LLVMValueRef weir_spirv_next_callee(struct spirv_reader *reader);
LLVMValueRef weir_spirv_call_function(struct spirv_reader *reader, LLVMValueRef callee,
                                      LLVMValueRef *arguments);
/* The entry point of this name, or NULL. */
const uint32_t *weir_spirv_entry_point(const struct spirv_reader *reader, const char *name);
void weir_spirv_define_kernel(struct spirv_reader *reader, const uint32_t *entry_point);

/* lines.c */

void weir_spirv_read_debug_info(struct spirv_reader *reader, uint32_t instruction,
                                bool has_constants);
/* A line lasts until its block ends. */
void weir_spirv_forget_line(struct spirv_reader *reader);
void weir_spirv_close_lines(struct spirv_reader *reader);

#endif
