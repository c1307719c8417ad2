/* Programs. Each device has a build of its own. Those that are built alike share an executable. */
#ifndef WEIR_PROGRAM_H
#define WEIR_PROGRAM_H

#include "context.h"
#include "program/executable.h"

/* What a program has for one device. */
struct weir_build {
  /* What the program was created from, if that is a binary. */
  struct weir_executable *binary;
  /* The last build. */
  cl_build_status status;
  char *options;
  char *log;
  struct weir_executable *result;
};

struct _cl_program {
  struct weir_object object;
  cl_context context;
  struct weir_device_list devices;
  /* What it was created from. Both are NULL after binaries, or linking. */
  char *source;
  size_t source_length;
  uint32_t *il;
  size_t il_bytes;

  pthread_mutex_t lock;      /* for the rest */
  struct weir_build *builds; /* in the order of `devices` */
  unsigned attached_kernels;
  uint32_t *specialised; /* `il` with the constants that have been set, if any has */
};

extern struct weir_kind weir_program_kind;

/* Checks a list of devices that may be empty against `allowed`. */
cl_int weir_check_device_subset(const struct weir_device_list *allowed, cl_uint count,
                                const cl_device_id *devices);
/* An empty program for these devices or, if there are none, for all of the context's. */
cl_int weir_create_program(cl_context context, cl_uint count, const cl_device_id *devices,
                           cl_program *created);

/* The SPIR-V that a build is to start from, to be freed. NULL if memory ran out. */
uint32_t *weir_specialised_module(cl_program program);

/* The rest need the lock held, or a kernel attached. */

/* That of a device of the program, or else of its nearest ancestor that has one. */
const struct weir_build *weir_build_for(cl_program program, cl_device_id device);
/* The build's binary of any type, or NULL. */
struct weir_executable *weir_binary_of(const struct weir_build *build);
/* The binary that any device has or inherits, or NULL. */
struct weir_executable *weir_binary_for(cl_program program, cl_device_id device);
/* The same, but only if it is ready to run. */
struct weir_executable *weir_executable_for(cl_program program, cl_device_id device);
/* The first of any device. */
cl_int weir_first_executable(cl_program program, struct weir_executable **executable);

#endif
