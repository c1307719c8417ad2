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

struct weir_checker {
  struct weir_unit *unit;
  struct weir_ir *ir;
  uint32_t checks;
  LLVMValueRef item;    /* the linear local id */
  LLVMValueRef written; /* a private copy of the value that is about to be stored */

  WEIR_LIST(struct weir_checked_object) objects;
  weir_values roots; /* by object */
  WEIR_LIST(struct weir_site) sites;
  WEIR_LIST(char) text;
  struct weir_map numbers; /* from a root to its object's number, plus one */
  struct weir_map origins; /* from a pointer */
  struct weir_map files;   /* from a file's metadata to its name, plus one */
  /* Some access goes through a pointer of unknown origin, and some such access writes. */
  bool has_unknown, writes_unknown;
};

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
void weir_check_accesses(struct weir_checker *checker, weir_values instructions);

/* checks.c. Calls the member of struct weir_host at that offset, with check_context first. */
LLVMValueRef weir_call_host(struct weir_checker *checker, size_t member, LLVMTypeRef result,
                            const LLVMValueRef *arguments, unsigned count);

#endif
