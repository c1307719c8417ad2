/* Small helpers over LLVM's C API, so that a pass is about its idea. */
#ifndef WEIR_IR_H
#define WEIR_IR_H

#include "llvmopencl/base/pool.h"
#include "llvmopencl/bridge/debug_info.h"
#include "llvmopencl/bridge/ir.h"

#include <llvm-c/Core.h>
#include <llvm-c/DebugInfo.h>
#include <llvm-c/Target.h>
#include <string.h>

/* As the spir64 target numbers them. */
enum weir_address_space {
  WEIR_PRIVATE_SPACE,
  WEIR_GLOBAL_SPACE,
  WEIR_CONSTANT_SPACE,
  WEIR_LOCAL_SPACE,
  WEIR_GENERIC_SPACE,
};

/* A module, and the means to change it. */
struct weir_ir {
  struct weir_pool *pool;
  LLVMModuleRef module;
  LLVMContextRef context;
  LLVMBuilderRef builder;
  LLVMTargetDataRef layout;
  LLVMTypeRef none, i1, i8, i32, i64, pointer;
};

typedef WEIR_LIST(LLVMValueRef) weir_values;

void weir_open_ir(struct weir_ir *ir, struct weir_pool *pool, LLVMModuleRef module);
void weir_close_ir(struct weir_ir *ir);

/* Walking */

#define foreach_function(name, module)                                                             \
  for (LLVMValueRef(name) = LLVMGetFirstFunction(module); name; (name) = LLVMGetNextFunction(name))
#define foreach_block(name, function)                                                              \
  for (LLVMBasicBlockRef(name) = LLVMGetFirstBasicBlock(function); name;                           \
       (name) = LLVMGetNextBasicBlock(name))
#define foreach_instruction(name, block)                                                           \
  for (LLVMValueRef(name) = LLVMGetFirstInstruction(block); name;                                  \
       (name) = LLVMGetNextInstruction(name))
#define foreach_phi(name, block)                                                                   \
  for (LLVMValueRef(name) = LLVMGetFirstInstruction(block); LLVMIsAPHINode(name);                  \
       (name) = LLVMGetNextInstruction(name))
#define foreach_use(name, value)                                                                   \
  for (LLVMUseRef(name) = LLVMGetFirstUse(value); name; (name) = LLVMGetNextUse(name))
#define foreach_operand(index, instruction)                                                        \
  for (unsigned(index) = 0; (index) < weir_operand_count(instruction); (index)++)

/* Over a list that an expression returns, evaluated once. */
#define foreach_value(name, values)                                                                \
  for (weir_values name##_list = (values); name##_list.at; name##_list.at = NULL)                  \
    foreach_item (name, name##_list)

/* Snapshots, which stay valid while a pass changes the code. */
weir_values weir_instructions(struct weir_ir *ir, LLVMValueRef function);
weir_values weir_users(struct weir_ir *ir, LLVMValueRef value);
/* The functions that have a body: that one, or for NULL all. */
weir_values weir_bodies(struct weir_ir *ir, LLVMValueRef only);
/* The calls of the function of that name, if the module has one. */
weir_values weir_calls(struct weir_ir *ir, const char *name);

/* Asking */

/* Does not count the callee of a direct call. */
unsigned weir_operand_count(LLVMValueRef instruction);
/* The name up to its first dot, where the suffixes of LLVM's passes start. */
const char *weir_stem(struct weir_pool *pool, LLVMValueRef value);
/* The name of the function that `value` calls, or "". */
const char *weir_callee(LLVMValueRef value);
/* The function that `value` calls, if the module defines it; else NULL. */
LLVMValueRef weir_called_body(LLVMValueRef value);
bool weir_calls_function(LLVMValueRef value, const char *name);
/* Also matches any continuation of the name, such as an intrinsic's types. */
bool weir_calls_family(LLVMValueRef value, const char *prefix);
/* Whether a symbol is one of Weir's own, which no library defines. */
bool weir_is_internal_name(const char *name);
/* The parameter's attribute of that name, or NULL. */
LLVMAttributeRef weir_parameter_attribute(LLVMValueRef parameter, const char *name);
unsigned weir_called_intrinsic(LLVMValueRef value);
/* Whether the value is an integer constant; if so, it is stored with its sign extended. */
bool weir_is_integer(LLVMValueRef value, int64_t *integer);
LLVMValueRef weir_incoming(LLVMValueRef phi, LLVMBasicBlockRef block);
LLVMValueRef weir_first_non_phi(LLVMBasicBlockRef block);
/* The pointer of a load, store or atomic, else NULL. */
LLVMValueRef weir_address(LLVMValueRef instruction);
/* The type that a load or store moves. */
LLVMTypeRef weir_accessed_type(LLVMValueRef access);
/* Whether this is a scalar of a type that OpenCL C has, other than bool. */
bool weir_is_number(LLVMTypeRef type);
/* Whether this is a load or store that is neither atomic nor volatile. */
bool weir_is_simple_access(LLVMValueRef instruction);
/* The same, or volatile in local memory. That changes only by the group's own hand, so the word
 * means nothing there once work-items are in step. */
bool weir_is_plain_access(LLVMValueRef instruction);

/* On an atomic of OpenCL C 1.x. It keeps order only as a kindness to kernels that build locks. */
#define WEIR_LEGACY_MARK "weir-legacy"
/* Whether an atomic update that changes nothing may be a plain read. */
bool weir_orders_nothing(LLVMValueRef atomic);

static inline const char *weir_name(LLVMValueRef value) {
  size_t length = 0;
  return LLVMGetValueName2(value, &length);
}

static inline unsigned attribute_kind(const char *name) {
  return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

static inline bool has_attribute(LLVMValueRef function, const char *name) {
  return LLVMGetEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, attribute_kind(name));
}

static inline unsigned metadata_kind(LLVMContextRef context, const char *name) {
  return LLVMGetMDKindIDInContext(context, name, strlen(name));
}

static inline LLVMValueRef function_of(LLVMValueRef instruction) {
  return LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction));
}

static inline bool has_opcode(LLVMValueRef value, LLVMOpcode opcode) {
  return LLVMGetInstructionOpcode(value) == opcode;
}

static inline LLVMValueRef operand(LLVMValueRef instruction, unsigned index) {
  return LLVMGetOperand(instruction, index);
}

static inline LLVMTypeKind kind_of(LLVMValueRef value) {
  return LLVMGetTypeKind(LLVMTypeOf(value));
}

static inline unsigned space_of(LLVMValueRef pointer) {
  return LLVMGetPointerAddressSpace(LLVMTypeOf(pointer));
}

/* The width of an integer or pointer, else 0. */
static inline unsigned width_of(LLVMValueRef value) {
  if (kind_of(value) == LLVMIntegerTypeKind)
    return LLVMGetIntTypeWidth(LLVMTypeOf(value));
  return kind_of(value) == LLVMPointerTypeKind ? 64 : 0;
}

static inline bool is_vector(LLVMTypeRef type) {
  return LLVMGetTypeKind(type) == LLVMVectorTypeKind;
}

/* A scalar counts as a vector of one component. */
static inline unsigned components_of(LLVMTypeRef type) {
  return is_vector(type) ? LLVMGetVectorSize(type) : 1;
}

static inline LLVMTypeRef component_type(LLVMTypeRef type) {
  return is_vector(type) ? LLVMGetElementType(type) : type;
}

static inline bool is_signed_predicate(LLVMIntPredicate predicate) {
  return predicate >= LLVMIntSGT;
}

static inline uint64_t size_of(const struct weir_ir *ir, LLVMTypeRef type) {
  return LLVMABISizeOfType(ir->layout, type);
}

static inline uint64_t magnitude(int64_t value) {
  return value < 0 ? -(uint64_t)value : (uint64_t)value;
}

/* The low `width` bits of a value, as a signed number. */
static inline int64_t sign_extend(uint64_t value, unsigned width) {
  return width >= 64 ? (int64_t)value : (int64_t)(value << (64 - width)) >> (64 - width);
}

/* Building */

/* A constant of an integer type, or a splat of a vector type. Bits that do not fit are dropped. */
static inline LLVMValueRef integer(LLVMTypeRef type, int64_t value) {
  if (is_vector(type))
    return weir_splat_constant(integer(LLVMGetElementType(type), value), LLVMGetVectorSize(type));
  value = sign_extend((uint64_t)value, LLVMGetIntTypeWidth(type));
  return LLVMConstInt(type, (unsigned long long)value, true);
}

static inline void build_before(struct weir_ir *ir, LLVMValueRef instruction) {
  LLVMPositionBuilderBefore(ir->builder, instruction);
}

static inline void build_in(struct weir_ir *ir, LLVMBasicBlockRef block) {
  LLVMPositionBuilderAtEnd(ir->builder, block);
}

static inline LLVMValueRef binary(struct weir_ir *ir, LLVMOpcode opcode, LLVMValueRef left,
                                  LLVMValueRef right) {
  return LLVMBuildBinOp(ir->builder, opcode, left, right, "");
}

static inline LLVMValueRef product(struct weir_ir *ir, const LLVMValueRef sizes[3]) {
  return binary(ir, LLVMMul, binary(ir, LLVMMul, sizes[0], sizes[1]), sizes[2]);
}

static inline LLVMValueRef compare(struct weir_ir *ir, LLVMIntPredicate predicate,
                                   LLVMValueRef left, LLVMValueRef right) {
  return LLVMBuildICmp(ir->builder, predicate, left, right, "");
}

static inline LLVMValueRef in_order(struct weir_ir *ir, bool is_signed, LLVMValueRef low,
                                    LLVMValueRef high) {
  return compare(ir, is_signed ? LLVMIntSLE : LLVMIntULE, low, high);
}

static inline LLVMValueRef choose(struct weir_ir *ir, LLVMValueRef condition, LLVMValueRef if_true,
                                  LLVMValueRef if_false) {
  return LLVMBuildSelect(ir->builder, condition, if_true, if_false, "");
}

/* Truncates or zero-extends. */
static inline LLVMValueRef resize(struct weir_ir *ir, LLVMValueRef value, LLVMTypeRef type) {
  return LLVMBuildIntCast2(ir->builder, value, type, false, "");
}

/* Truncates or sign-extends. */
static inline LLVMValueRef resize_signed(struct weir_ir *ir, LLVMValueRef value, LLVMTypeRef type) {
  return LLVMBuildIntCast2(ir->builder, value, type, true, "");
}

static inline LLVMValueRef advance(struct weir_ir *ir, LLVMValueRef pointer, LLVMValueRef bytes) {
  return LLVMBuildGEP2(ir->builder, ir->i8, pointer, &bytes, 1, "");
}

/* These leave out an operation that changes nothing. */
LLVMValueRef weir_add_constant(struct weir_ir *ir, LLVMValueRef value, int64_t added);
LLVMValueRef weir_scale(struct weir_ir *ir, LLVMValueRef value, int64_t factor);

/* A vector that has the scalar in every element. */
LLVMValueRef weir_broadcast(struct weir_ir *ir, LLVMValueRef scalar, unsigned count);

LLVMValueRef weir_load(struct weir_ir *ir, LLVMTypeRef type, LLVMValueRef pointer, unsigned align);
LLVMValueRef weir_store(struct weir_ir *ir, LLVMValueRef value, LLVMValueRef pointer,
                        unsigned align);
LLVMValueRef weir_call(struct weir_ir *ir, LLVMValueRef function, LLVMValueRef *arguments);
LLVMValueRef weir_call_intrinsic(struct weir_ir *ir, const char *name, LLVMTypeRef result,
                                 LLVMValueRef *arguments, unsigned count);
/* The function of that name, declared for these arguments if the module lacks it. */
LLVMValueRef weir_declare(struct weir_ir *ir, const char *name, LLVMTypeRef result,
                          LLVMValueRef *arguments, unsigned count);
/* Calls a function that touches no memory and cannot fail, declaring it if need be. */
LLVMValueRef weir_call_pure(struct weir_ir *ir, const char *name, LLVMTypeRef result,
                            LLVMValueRef *arguments, unsigned count);
/* Inserts a copy of an instruction, with its name, flags and place in the source. */
LLVMValueRef weir_clone(struct weir_ir *ir, LLVMValueRef instruction);
/* The same, with other operands. */
LLVMValueRef weir_clone_with(struct weir_ir *ir, LLVMValueRef instruction, LLVMValueRef *operands);
/* A block after the one being built. */
LLVMBasicBlockRef weir_new_block(struct weir_ir *ir, const char *name);
/* To write blocks in the middle of one: open, write on from the end of the first part, and close
 * with what opening gave. */
LLVMBasicBlockRef weir_open_before(struct weir_ir *ir, LLVMValueRef instruction);
void weir_close_before(struct weir_ir *ir, LLVMBasicBlockRef rest);
/* An alloca at the start of the function being built. */
LLVMValueRef weir_new_variable(struct weir_ir *ir, LLVMTypeRef type, const char *name);
/* The address of the running thread's copy of a zeroed variable, which is defined if need be. */
LLVMValueRef weir_thread_variable(struct weir_ir *ir, const char *name, uint64_t bytes);
LLVMValueRef weir_read_variable(struct weir_ir *ir, LLVMValueRef variable);
void weir_add_incoming(LLVMValueRef phi, LLVMValueRef value, LLVMBasicBlockRef block);
/* A function that this module alone calls, and that is always inlined. It has no blocks yet. */
LLVMValueRef weir_new_function(struct weir_ir *ir, const char *name, LLVMTypeRef result,
                               weir_values parameters);

/* Two ways to one value: begin, write the likely way, switch, write the other, end. */
struct weir_fork {
  LLVMBasicBlockRef other, end, likely_end;
  LLVMValueRef likely_value;
};
struct weir_fork weir_begin_fork(struct weir_ir *ir, LLVMValueRef likely);
void weir_switch_fork(struct weir_ir *ir, struct weir_fork *fork, LLVMValueRef value);
LLVMValueRef weir_end_fork(struct weir_ir *ir, struct weir_fork *fork, LLVMValueRef value);

/* Changing */

static inline LLVMValueRef note_on(LLVMValueRef instruction, const char *kind) {
  return LLVMGetMetadata(instruction, metadata_kind(LLVMGetValueContext(instruction), kind));
}

static inline void attach_empty_node(LLVMValueRef instruction, const char *kind) {
  LLVMContextRef context = LLVMGetValueContext(instruction);
  LLVMSetMetadata(instruction, metadata_kind(context, kind),
                  LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, NULL, 0)));
}

/* Promises that what a load reads never changes. */
static inline void mark_invariant(LLVMValueRef load) {
  attach_empty_node(load, "invariant.load");
}

/* To read, into the second level of cache, as data. */
void weir_prefetch(struct weir_ir *ir, LLVMValueRef address);
/* Into the first level. */
void weir_prefetch_to_write(struct weir_ir *ir, LLVMValueRef address);

void weir_set_name(LLVMValueRef value, const char *name);
/* Replaces the uses of an instruction, and erases it. */
void weir_replace(LLVMValueRef instruction, LLVMValueRef value);
/* The same, and hands on its name. */
void weir_replace_with_name(struct weir_ir *ir, LLVMValueRef instruction, LLVMValueRef value);
/* Gives a loop, by the branch of its back edge, a hint for LLVM. The value may be NULL. */
void weir_hint_loop(struct weir_ir *ir, LLVMValueRef back_edge, const char *hint,
                    LLVMValueRef value);
bool weir_has_loop_hint(struct weir_ir *ir, LLVMValueRef back_edge, const char *hint);
LLVMAttributeRef weir_attribute(struct weir_ir *ir, const char *name, uint64_t value);
void weir_add_function_attribute(struct weir_ir *ir, LLVMValueRef function, const char *name);
void weir_remove_attribute(LLVMValueRef function, LLVMAttributeIndex index, const char *name);

/* The name of a function of Weir's own that is used and not defined, or NULL. No library would
 * define it, so the fault would show only when the code is loaded. */
const char *weir_undefined_internal(LLVMModuleRef module);

#endif
