/* A name is looked up here only when a program uses it without declaring it, so the table costs
 * other programs nothing, and cannot clash with their names. */
#include "llvmopencl/library/declarations.h"

#include "llvmopencl/base/ir.h"

#include <fnmatch.h>
#include <stdlib.h>

#define SCALARS "chstijlmHfd"
#define FOLD "@(reduce|scan_inclusive|scan_exclusive)_"
#define READS "TG TL TRI TBI"
#define WRITES "vgT vlT vWIT vBIT"
#define BLOCKS(suffix, type, widths)                                                               \
  {"intel_sub_group_block_read" suffix "?(" widths ")", type, READS, false}, {                     \
    "intel_sub_group_block_write" suffix "?(" widths ")", type, WRITES, false                      \
  }

/* A signature has a letter for the result and for each parameter. T is each of the row's types in
 * turn, with the width that ends the name. G and L are global and local pointers to its components,
 * or g and l if they are written. I is int2, and the rest are as in struct weir_clang_type. */
static const struct row {
  const char *names; /* a pattern */
  const char *types;
  const char *signatures;
  bool has_vectors;
} ROWS[] = {
    {"work_group_" FOLD "mul", "ijlmHfd", "TT", false},
    {"work_group_" FOLD "@(and|or|xor)", "ijlm", "TT", false},
    {"work_group_" FOLD "logical_@(and|or|xor)", "i", "TT", false},
    {"intel_sub_group_shuffle?(_xor)", SCALARS, "TTj", true},
    {"intel_sub_group_shuffle_@(up|down)", SCALARS, "TTTj", true},
    {"intel_sub_group_broadcast", "chst", "TTj", false},
    {"intel_sub_group_" FOLD "@(add|min|max)", "chst", "TT", false},
    BLOCKS("?(_ui)", "j", "2|4|8"),
    BLOCKS("_ul", "m", "2|4|8"),
    BLOCKS("_us", "t", "2|4|8|16"),
    BLOCKS("_uc", "h", "2|4|8|16"),
};

static struct weir_clang_type type_for(char letter, struct weir_clang_type generic) {
  if (strchr("GLgl", letter))
    return (struct weir_clang_type){.code = generic.code,
                                    .space =
                                        strchr("Gg", letter) ? WEIR_GLOBAL_SPACE : WEIR_LOCAL_SPACE,
                                    .is_const = strchr("GL", letter)};
  if (letter == 'I')
    return (struct weir_clang_type){.code = 'i', .width = 2};
  return letter == 'T' ? generic : (struct weir_clang_type){.code = letter};
}

static size_t add_signatures(const struct row *row, struct weir_clang_type generic,
                             struct weir_clang_signature *overloads, size_t count) {
  for (const char *letter = row->signatures; *letter; letter += *letter == ' ') {
    struct weir_clang_signature *signature = &overloads[count++];
    for (signature->count = 0; *letter && *letter != ' '; letter++)
      signature->types[signature->count++] = type_for(*letter, generic);
  }
  return count;
}

size_t weir_declare_builtin(const char *name, struct weir_clang_signature *overloads) {
  static const unsigned VECTOR_WIDTHS[] = {2, 3, 4, 8, 16};
  const struct row *row = ROWS, *end = ROWS + sizeof ROWS / sizeof *ROWS;
  while (row < end && fnmatch(row->names, name, FNM_EXTMATCH) != 0)
    row++;
  size_t count = 0;
  for (const char *code = row < end ? row->types : ""; *code; code++) {
    struct weir_clang_type generic = {
        .code = *code, .width = (unsigned)strtoul(name + strcspn(name, "123456789"), NULL, 10)};
    count = add_signatures(row, generic, overloads, count);
    for (size_t i = 0; row->has_vectors && i < sizeof VECTOR_WIDTHS / sizeof *VECTOR_WIDTHS; i++) {
      generic.width = VECTOR_WIDTHS[i];
      count = add_signatures(row, generic, overloads, count);
    }
  }
  return count;
}

bool weir_is_late_builtin(const char *name) {
  return fnmatch("@(bit_reverse|bitfield_*|dot_*|"
                 "sub_group_@(elect|non_uniform_!(broadcast)|clustered_reduce_*))",
                 name, FNM_EXTMATCH) == 0;
}
