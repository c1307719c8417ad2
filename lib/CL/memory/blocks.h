/* The allocations that an application knows by address: SVM's and USM's. On a CPU they are ordinary
 * memory. */
#ifndef WEIR_BLOCKS_H
#define WEIR_BLOCKS_H

#include "memory/memory.h"

enum {
  WEIR_MAX_BLOCK_ALIGNMENT = 4096,
  /* The type of a block from clSVMAlloc. */
  WEIR_SVM_BLOCK = 1,
};

struct weir_block {
  struct weir_storage storage;
  size_t size;
  cl_context context;
  cl_uint type;        /* WEIR_SVM_BLOCK, or a CL_MEM_TYPE_*_INTEL */
  cl_bitfield flags;   /* cl_svm_mem_flags or cl_mem_alloc_flags_intel */
  cl_device_id device; /* held, or NULL */
  struct weir_origin *origin;
};

/* Allocates a block like `wanted`, whose storage is ignored. An alignment of 0 is the default. */
cl_int weir_allocate_block(struct weir_block wanted, size_t alignment, void **pointer);

/* The block that `pointer` points into or just past. All 0 if there is none. */
struct weir_block weir_find_block(cl_context context, const void *pointer);

/* Ends the life of the SVM block, or else the USM block, that starts at `pointer`, and leaves its
 * storage for the caller to free. All 0 if there is none. */
struct weir_block weir_take_block(cl_context context, const void *pointer, bool is_svm);

/* Whether the process has a USM block. */
bool weir_has_usm_blocks(void);

/* For a command's pointer. Memory that lies in no block has no known end. */
cl_int weir_check_span(cl_command_queue queue, const void *pointer, size_t size);

/* A copy and a fill by address, as both SVM and USM have them. */
cl_int weir_copy_addresses(const struct weir_submission *submission, void *to, const void *from,
                           size_t size);
cl_int weir_fill_address(const struct weir_submission *submission, void *to, const void *pattern,
                         size_t pattern_bytes, size_t size);

#endif
