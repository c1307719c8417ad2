/* What the files of the instrumenting pass share. */
#ifndef WEIR_CHECKER_H
#define WEIR_CHECKER_H

#include "llvmopencl/analysis/objects.h"
#include "llvmopencl/check/check.h"

#include <weir/check.h>

/* The object that a pointer was derived from, as values of the running kernel. `base` is the
 * object's address, or for WEIR_UNKNOWN_OBJECT the pointer that the derivation began with. */
struct weir_origin {
  LLVMValueRef object, base;
};

/* One range of memory that an instruction hands to the driver. */
struct weir_checked_access {
  LLVMValueRef instruction;
  unsigned index; /* of the pointer among the operands */
  LLVMValueRef bytes;
  struct weir_site site;
};

/* What markers.c leaves for the time after inlining: metadata on instructions, and calls. */
#define WEIR_ALIGNMENT_NOTE "weir.alignment"
/* A branch of a built-in, or its read of a table or an image's descriptor. */
#define WEIR_BUILTIN_NOTE "weir.builtin"
#define WEIR_ASYNC_NOTE "weir.async"
#define WEIR_MARKER_FAMILY "__weir_marker."
/* (i64), which must be defined. */
#define WEIR_USE_MARKER WEIR_MARKER_FAMILY "use"
/* (image, x, y, z) */
#define WEIR_IMAGE_MARKER WEIR_MARKER_FAMILY "image"
/* (the members of struct weir_async_arguments), which gives the event. */
#define WEIR_COPY_MARKER WEIR_MARKER_FAMILY "copy"
/* (events, their size) */
#define WEIR_WAIT_MARKER WEIR_MARKER_FAMILY "wait"

static inline bool is_aggregate(LLVMTypeRef type) {
  return LLVMGetTypeKind(type) == LLVMStructTypeKind || LLVMGetTypeKind(type) == LLVMArrayTypeKind;
}

struct weir_checker {
  struct weir_unit *unit;
  struct weir_ir *ir;
  uint32_t checks;
  LLVMValueRef item;    /* the linear local id */
  LLVMValueRef transit; /* the struct weir_transit */

  WEIR_LIST(struct weir_checked_object) objects;
  weir_values roots; /* by object */
  WEIR_LIST(struct weir_site) sites;
  WEIR_LIST(char) text;
  struct weir_map numbers; /* from a root to its object's number, plus one */
  struct weir_map origins; /* from a pointer */
  struct weir_map files;   /* from a file's metadata to its name, plus one */
  struct weir_map fields;  /* from a struct type to its text */

  WEIR_LIST(struct weir_checked_access *) accesses;
  /* From an instruction to the last of its accesses, which for a copy is the write. */
  struct weir_map access_of;
  /* The first values of promoted variables, and from each read that may see one to its name. */
  struct weir_map unwritten, reads;

  /* Some access goes through a pointer of unknown origin, and some such access writes. */
  bool has_unknown, writes_unknown;
};

/* Whether values carry masks and origins. */
static inline bool follows_values(const struct weir_checker *checker) {
  return checker->checks & (WEIR_CHECK_UNINIT | WEIR_CHECK_ARITHMETIC);
}

#define TRANSIT(checker, member)                                                                   \
  weir_add_constant((checker)->ir, (checker)->transit, offsetof(struct weir_transit, member))

/* pixels.c. For a function of the library, once it has its notes. */
void weir_join_pixels(struct weir_ir *ir, LLVMValueRef function);

/* variables.c */
void weir_promote_variables(struct weir_checker *checker);
/* Tells the driver where the life of each variable that is still in memory starts. */
void weir_declare_variables(struct weir_checker *checker, LLVMValueRef start);

/* origins.c */
void weir_list_objects(struct weir_checker *checker);
/* NULL for a root that is no known object. */
struct weir_checked_object *weir_object_at(struct weir_checker *checker, LLVMValueRef root);
/* Whether the root is memory of Weir's own, such as the launch. */
bool weir_is_internal(LLVMValueRef root);
struct weir_origin weir_origin_of(struct weir_checker *checker, LLVMValueRef pointer);
bool weir_address_escapes(struct weir_ir *ir, LLVMValueRef root);

/* table.c */
uint32_t weir_add_text(struct weir_checker *checker, const char *text, size_t length);
uint32_t weir_add_site(struct weir_checker *checker, LLVMValueRef at, struct weir_site site);
LLVMValueRef weir_define_table(struct weir_checker *checker);

/* accesses.c */
void weir_list_accesses(struct weir_checker *checker, weir_values instructions);
void weir_check_accesses(struct weir_checker *checker);

/* types.c */
/* Whether the pointer indexes an inner array. If so, puts the index into the transit. */
bool weir_check_indices(struct weir_checker *checker, LLVMValueRef pointer);
/* For weir_site's `fields`. */
uint32_t weir_copied_fields(struct weir_checker *checker, LLVMValueRef copy);

/* definedness.c */
void weir_follow_values(struct weir_checker *checker);

/* checks.c. Calls the member of struct weir_host at that offset, with check_context first. */
LLVMValueRef weir_call_host(struct weir_checker *checker, size_t member, LLVMTypeRef result,
                            const LLVMValueRef *arguments, unsigned count);
/* `number` and `value` may be NULL. A pointer is passed as its address. */
void weir_tell(struct weir_checker *checker, enum weir_check_event event, LLVMValueRef number,
               LLVMValueRef value);

#endif
