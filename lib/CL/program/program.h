/* Programs. All devices run the same code, so a program has one build for all of its devices. */
#ifndef WEIR_PROGRAM_H
#define WEIR_PROGRAM_H

#include "context.h"
#include "program/executable.h"

struct _cl_program {
  struct weir_object object;
  cl_context context;
  struct weir_device_list devices;
  /* What it was created from: source, a binary, or by linking neither. */
  char *source;
  size_t source_length;
  struct weir_container *binary;

  /* The last build, under `lock`. */
  pthread_mutex_t lock;
  cl_build_status status;
  char *options;
  char *log;
  struct weir_executable *result;
  unsigned attached_kernels;
};

extern struct weir_kind weir_program_kind;

/* Checks a list of devices that may be empty against `allowed`. */
cl_int weir_check_device_subset(const struct weir_device_list *allowed, cl_uint count,
                                const cl_device_id *devices);
/* An empty program for these devices or, if there are none, for all of the context's. */
cl_int weir_create_program(cl_context context, cl_uint count, const cl_device_id *devices,
                           cl_program *created);

/* With the lock held: the program's binary, or NULL. */
const struct weir_container *weir_program_container(cl_program program);
/* With the lock held. */
cl_int weir_check_executable(cl_program program);

#endif
