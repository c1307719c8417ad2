/* Kernel objects: a kernel function and the values of its arguments. */
#ifndef WEIR_KERNEL_H
#define WEIR_KERNEL_H

#include "program/program.h"

/* What the argument block does not say about an argument. */
struct weir_binding {
  bool is_set;
  bool is_svm; /* it was set by address: SVM, USM or any memory of the application */
  /* A kernel does not keep its memory objects alive, so a launch checks that this one still is. */
  cl_mem memory;
  uint64_t generation;
  size_t local_bytes;
};

/* What clSetKernelExecInfo says that a kernel reaches through pointers that are not arguments. */
enum weir_indirect_access {
  WEIR_INDIRECT_SVM_LIST = 1,
  WEIR_INDIRECT_SYSTEM = 2,
  WEIR_INDIRECT_USM_LIST = 4,
  WEIR_INDIRECT_HOST = 8,
  WEIR_INDIRECT_DEVICE = 16,
  WEIR_INDIRECT_SHARED = 32,
};

struct _cl_kernel {
  struct weir_object object;
  cl_program program;
  /* The program cannot be built anew while it has kernels, so these stay. */
  struct weir_routine **routines;      /* for each device of the context, NULL if it has none */
  const struct weir_kernel_info *info; /* of one of them: all have the same arguments */
  struct weir_binding *bindings;
  char *block;
  unsigned indirect_access; /* enum weir_indirect_access */
};

extern struct weir_kind weir_kernel_kind;

/* What clCloneKernel, clSetKernelArg, clSetKernelArgSVMPointer and clSetKernelExecInfo do. */
cl_int weir_clone_kernel(cl_kernel source, cl_kernel *clone);
cl_int weir_set_argument(cl_kernel kernel, cl_uint index, size_t size, const void *value);
cl_int weir_set_pointer(cl_kernel kernel, cl_uint index, const void *pointer);
cl_int weir_set_exec_info(cl_kernel kernel, cl_kernel_exec_info name, size_t size,
                          const void *value);

bool weir_has_all_arguments(cl_kernel kernel);
cl_int weir_check_arguments_set(cl_kernel kernel);

/* What the source declares and the local arguments ask for. Saturates. */
uint64_t weir_kernel_local_bytes(cl_kernel kernel, const struct weir_kernel_info *info);
size_t weir_kernel_max_group_size(const struct weir_kernel_info *info);

/* What holds of the memory behind a kernel's pointer arguments. */
struct weir_reach {
  bool is_compact;  /* each allocation is below WEIR_COMPACT_LIMIT */
  bool is_disjoint; /* no two arguments share one */
  bool meets_host;  /* there is SVM through which it may talk to a running host */
};

/* All the arguments must be set, and their objects alive. */
struct weir_reach weir_reach_of(cl_kernel kernel);

#endif
