/* Which object a pointer points into, and how far into it. */
#ifndef WEIR_OBJECTS_H
#define WEIR_OBJECTS_H

#include "llvmopencl/base/ir.h"
#include "llvmopencl/base/marks.h"

/* Marks on the pointer parameters of a function. Each implies the ones before it. */
enum weir_object_kind {
  WEIR_UNKNOWN_OBJECT,
  /* What is reached from the pointer lies less than 2 GiB after it. So the low 32 bits of an
   * address decide it. */
  WEIR_SMALL_OBJECT,
  /* It belongs to the running thread and is padded, as local and private memory are. */
  WEIR_OWNED_OBJECT,
};

void weir_mark_object(LLVMValueRef parameter, enum weir_object_kind kind);
enum weir_object_kind weir_object_kind(LLVMValueRef object);
/* Whether this is a small object whose size LLVM does not know, as it does that of a variable or a
 * struct argument. Only such a one may be read past its end. */
bool weir_is_unsized(LLVMValueRef base);

/* On a slot's alloca, as metadata, and on a parameter that takes its address. */
#define WEIR_SAVED_MARK "weir-saved"
#define WEIR_UNIFORM_MARK "weir-uniform"
/* On the load of a saved value that was computed from what the work-item had loaded. */
#define WEIR_DATA_MARK "weir-data"

/* Whether an instruction of a region accesses the slot of a uniform value. */
static inline bool accesses_uniform_slot(LLVMValueRef instruction) {
  return weir_is_plain_access(instruction) &&
         weir_marked(weir_address(instruction), WEIR_UNIFORM_MARK);
}

/* The pointer that this one is an offset or a cast of, else NULL. */
LLVMValueRef weir_pointer_before(LLVMValueRef pointer);
/* The start of that chain. */
LLVMValueRef weir_base_of(LLVMValueRef pointer);
/* Whether this is a phi or a select of pointers. */
bool weir_merges_pointers(LLVMValueRef value);
/* All the bases that a pointer may be derived from, through those too. */
weir_values weir_roots_of(struct weir_ir *ir, LLVMValueRef pointer);
/* The one parameter, global or alloca among them, or NULL. */
LLVMValueRef weir_object_of(struct weir_ir *ir, LLVMValueRef pointer);

/* A getelementptr adds a constant and, for each index that is not constant, index * scale. */
struct weir_offset {
  int64_t constant;
  WEIR_LIST(struct weir_term {
    LLVMValueRef index;
    int64_t scale;
  })
  terms;
};

/* Adds what one step of a chain, from weir_pointer_before(pointer), adds. */
void weir_add_step(struct weir_ir *ir, LLVMValueRef pointer, struct weir_offset *offset);
/* All that lies between weir_base_of(pointer) and the pointer. */
struct weir_offset weir_offset_of(struct weir_ir *ir, LLVMValueRef pointer);
LLVMValueRef weir_build_offset(struct weir_ir *ir, struct weir_offset offset, LLVMTypeRef type);

/* Says that an access touches the memory of that name, and so none of another name. A name lies
 * within its `area`, unless that is NULL. */
void weir_tag_access(struct weir_ir *ir, LLVMValueRef access, const char *area, const char *name);
void weir_copy_tag(struct weir_ir *ir, LLVMValueRef to, LLVMValueRef from);
bool weir_tags_equal(struct weir_ir *ir, LLVMValueRef first, LLVMValueRef second);
/* Whether the tags of two accesses say that they touch different memory. */
bool weir_tags_differ(struct weir_ir *ir, LLVMValueRef first, LLVMValueRef second);
/* Adds a block's writes, but only one for each class of memory that `classes` does not have yet. A
 * barrier or a fence is no write. */
void weir_add_writes(struct weir_ir *ir, LLVMBasicBlockRef block, weir_values *writes,
                     struct weir_map *classes);
bool weir_may_overwrite(struct weir_ir *ir, LLVMValueRef write, LLVMValueRef load);
/* The name in an access's tag, or NULL. */
const char *weir_tag_name(struct weir_ir *ir, LLVMValueRef access);

#endif
