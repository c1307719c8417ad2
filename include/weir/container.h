/* The program container: what CL_PROGRAM_BINARIES returns and `weircc --emit=binary` writes.
 *
 * It holds portable, unoptimised bitcode, the text that it was made from, and all that the driver
 * must know without asking the compiler. docs/formats.md describes the bytes. */
#ifndef WEIR_CONTAINER_H
#define WEIR_CONTAINER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
  WEIR_CONTAINER_VERSION = 3
};

struct weir_bytes {
  const void *data;
  size_t size;
};

/* A 128-bit hash. */
struct weir_digest {
  uint64_t low;
  uint64_t high;
};

/* The values are those of cl_program_binary_type. */
enum weir_binary_type {
  WEIR_BINARY_OBJECT = 1,
  WEIR_BINARY_LIBRARY = 2,
  WEIR_BINARY_EXECUTABLE = 4,
};

enum weir_argument_kind {
  WEIR_ARGUMENT_VALUE,
  WEIR_ARGUMENT_GLOBAL,
  WEIR_ARGUMENT_CONSTANT,
  WEIR_ARGUMENT_LOCAL,
  WEIR_ARGUMENT_IMAGE,
  WEIR_ARGUMENT_SAMPLER,
};

struct weir_argument_info {
  const char *name;
  const char *type_name; /* as CL_KERNEL_ARG_TYPE_NAME has it */
  uint32_t kind;         /* enum weir_argument_kind */
  /* The answers of clGetKernelArgInfo. */
  uint32_t address_qualifier;
  uint32_t access_qualifier;
  uint32_t type_qualifier;
  /* The cl_mem_object_type of an image, otherwise 0. */
  uint32_t image_type;
  /* Where it lies in the launch's argument block. All but values have a size of 8. */
  uint32_t offset;
  uint32_t size;
};

enum weir_kernel_flags {
  /* The local size must divide the global size. */
  WEIR_KERNEL_UNIFORM_GROUPS = 1,
  WEIR_KERNEL_PRINTS = 2,
  /* It calls a barrier, or a built-in that works across a work-group or a sub-group. */
  WEIR_KERNEL_SYNCHRONISES = 4,
  /* Neither it nor a function that it calls has a loop. */
  WEIR_KERNEL_LOOP_FREE = 8,
  /* It takes no pointer from a buffer, a struct or an integer, so it reaches only what its
   * arguments point to. */
  WEIR_KERNEL_CONFINED = 16,
};

struct weir_kernel_info {
  const char *name;
  const char *source_name;   /* demangled, for reports */
  const char *attributes;    /* as CL_KERNEL_ATTRIBUTES has them */
  uint32_t flags;            /* enum weir_kernel_flags */
  uint32_t required_size[3]; /* all 0 without reqd_work_group_size */
  uint32_t sub_group_size;   /* 0 without intel_reqd_sub_group_size */
  /* The variables that the source declares. Code may need more: see struct weir_code. */
  uint64_t local_bytes;
  uint64_t private_bytes;
  /* The size of the argument block, a multiple of WEIR_ARGUMENT_ALIGNMENT. */
  uint32_t argument_bytes;
  uint32_t argument_count;
  struct weir_argument_info *arguments;
  /* A bit for each of the first 64 arguments that is an integer by which it multiplies or divides.
   */
  uint64_t factors;
};

/* A file of source, under the name that the line tables give it. A NUL follows its text. */
struct weir_source_file {
  const char *name;
  struct weir_bytes text;
};

/* The 8 bytes at `offset` in the program's data hold the address of its byte `target`. */
struct weir_relocation {
  uint64_t offset;
  uint64_t target;
};

/* A variable that the host may read and write, and its place in the program's data. */
struct weir_variable_info {
  const char *name;
  uint64_t offset;
  uint64_t size;
};

/* The program-scope variables of an executable, as one block. */
struct weir_program_data {
  uint64_t size; /* the answer to CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE */
  uint64_t alignment;
  struct weir_bytes initial; /* the start of the block; the rest is zero */
  uint32_t relocation_count;
  struct weir_relocation *relocations;
  uint32_t variable_count;
  struct weir_variable_info *variables;
};

struct weir_container {
  /* The whole container as it is stored, and its checksum, which also names it in the cache. */
  struct weir_bytes stored;
  struct weir_digest digest;

  uint32_t type; /* enum weir_binary_type */
  /* The enum weir_variant_flags that the options ask for. The compiler adds them to any variant. */
  uint32_t variant_flags;
  const char *options;
  struct weir_bytes bitcode;
  uint32_t file_count;
  struct weir_source_file *files;
  /* In the order of the source. */
  uint32_t kernel_count;
  struct weir_kernel_info *kernels;
  struct weir_program_data data;
};

/* Checks and copies a stored container. NULL with errno set to EINVAL if it is damaged or foreign,
 * or to ENOMEM. The result never changes, so threads may share it. */
struct weir_container *weir_container_open(const void *bytes, size_t size);

/* Stores `contents`, whose `stored` and `digest` are ignored, and opens the result. */
struct weir_container *weir_container_create(const struct weir_container *contents);

/* Accepts NULL. */
void weir_container_free(struct weir_container *container);

/* NULL if there is none of that name. */
const struct weir_kernel_info *weir_container_kernel(const struct weir_container *container,
                                                     const char *name);

#endif
