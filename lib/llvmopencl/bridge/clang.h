/* Clang's front end, run in this process on files that the caller supplies. */
#ifndef WEIR_BRIDGE_CLANG_H
#define WEIR_BRIDGE_CLANG_H

#include <llvm-c/ExternC.h>
#include <llvm-c/Types.h>
#include <stdio.h>
#include <weir/container.h>

LLVM_C_EXTERN_C_BEGIN

struct weir_clang_file {
  int error; /* an errno, or 0 if the rest is valid */
  bool is_folder;
  /* Two paths with the same identity are one file. */
  struct weir_digest identity;
  /* Followed by a NUL, and valid until the compile ends. */
  struct weir_bytes text;
};

typedef struct weir_clang_file weir_clang_lookup(void *files, const char *path);

/* Drops the "." and ".." parts of a path, and its doubled slashes, in place. */
void weir_normalise_path(char *path);

struct weir_clang_type {
  /* A number's letter in the Itanium mangling, but H for half; v for void; R, W or B for an
   * image2d_t that is read, written or both. */
  char code;
  unsigned width; /* of a vector, else 0 */
  unsigned space; /* of a pointer to the type, as SPIR numbers it, else 0 */
  bool is_const;
};

enum {
  WEIR_MAX_SIGNATURE = 4,
  WEIR_MAX_OVERLOADS = 66
};

/* The result comes first. */
struct weir_clang_signature {
  struct weir_clang_type types[WEIR_MAX_SIGNATURE];
  unsigned count;
};

typedef size_t weir_clang_declare(const char *name, struct weir_clang_signature *overloads);

struct weir_clang_job {
  /* As `clang -cc1` takes them. */
  const char *const *arguments;
  size_t argument_count;
  weir_clang_lookup *lookup;
  void *files;
  FILE *log;
  /* Asked for the overloads of each name that is used and that nothing declares. */
  weir_clang_declare *declare;
  /* Whether a program's function of this name hides the built-in. Otherwise it is an overload. */
  bool (*hides_builtin)(const char *name);
};

/* The module as Clang's code generator leaves it, with no pass run, or NULL after an error. An
 * `inline` function that has no external definition gets a weak one. */
LLVMModuleRef weir_clang_compile(LLVMContextRef context, const struct weir_clang_job *job);

LLVM_C_EXTERN_C_END

#endif
