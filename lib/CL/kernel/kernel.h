/* Kernel objects: a kernel function and the values of its arguments. */
#ifndef WEIR_KERNEL_H
#define WEIR_KERNEL_H

#include "program/program.h"

/* What the argument block does not say about an argument. */
struct weir_binding {
  bool is_set;
  bool is_svm;
  /* A kernel does not keep its memory objects alive, so a launch checks that this one still is. */
  cl_mem memory;
  uint64_t generation;
  size_t local_bytes;
};

struct _cl_kernel {
  struct weir_object object;
  cl_program program;
  /* The program cannot be built anew while it has kernels, so these stay. */
  struct weir_routine **routines;      /* for each device of the context, NULL if it has none */
  const struct weir_kernel_info *info; /* of one of them: all have the same arguments */
  struct weir_binding *bindings;
  char *block;
  bool follows_svm_pointers;
};

extern struct weir_kind weir_kernel_kind;

/* What the source declares and the local arguments ask for. Saturates. */
uint64_t weir_kernel_local_bytes(cl_kernel kernel, const struct weir_kernel_info *info);
size_t weir_kernel_max_group_size(const struct weir_kernel_info *info);
/* All the arguments must be set, and their objects alive. */
bool weir_arguments_are_disjoint(cl_kernel kernel);

#endif
