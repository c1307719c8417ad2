/* Memory objects: buffers, sub-buffers and images. All are host memory, which is never copied to be
 * mapped or used by a kernel. */
#ifndef WEIR_MEMORY_H
#define WEIR_MEMORY_H

#include "memory/storage.h"
#include "queue/queue.h"

#include <pthread.h>
#include <weir/image.h>

enum {
  WEIR_KERNEL_ACCESS_FLAGS = CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY,
  WEIR_HOST_POINTER_FLAGS = CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR,
  WEIR_HOST_ACCESS_FLAGS = CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS,
};

struct weir_mapping;

struct _cl_mem {
  struct weir_object object;
  cl_context context;
  cl_mem_object_type type;
  cl_mem_flags flags;
  char *data;
  size_t size;
  /* Its own memory, unless the data is the application's or the parent's. */
  struct weir_storage storage;
  cl_mem parent;
  size_t origin;       /* of a sub-buffer in its parent */
  bool has_properties; /* it was given an empty list of them */
  struct weir_destructor *_Atomic destructors;
  /* The regions that are mapped, under `lock`. */
  pthread_mutex_t lock;
  struct weir_mapping *mappings;
  atomic_uint map_count;
  /* Only for images. */
  struct weir_image image;
  size_t pixel_bytes;
};

extern struct weir_kind weir_memory_kind;

/* What all the calls that create a memory object are given. */
struct weir_memory_request {
  cl_context context;
  const cl_mem_properties *properties;
  cl_mem_flags flags;
  void *host_pointer;
};

cl_int weir_check_memory_flags(cl_mem_flags flags);
cl_int weir_check_memory_request(const struct weir_memory_request *request);
/* Checks the flags of a view of `parent`, and adds those that it inherits. */
cl_int weir_inherit_flags(cl_mem parent, cl_mem_flags *flags);
/* Whether the application could watch it change, or wait for its release, with no further call. It
 * may be NULL. */
bool weir_is_in_sight(cl_mem memory);
/* Whether one allocation may have this size. */
bool weir_can_allocate(size_t size);

/* An object of `size` bytes that lie in `parent` if that is not NULL, at the host pointer with
 * CL_MEM_USE_HOST_PTR, or else in new memory. Copies nothing. */
cl_int weir_create_memory(const struct weir_memory_request *request, cl_mem_object_type type,
                          size_t size, cl_mem parent, cl_mem *created);

enum weir_host_access {
  WEIR_HOST_NONE = 0,
  WEIR_HOST_READS = 1,
  WEIR_HOST_WRITES = 2,
};

/* Each checks that the object is of that kind, in the queue's context, and open to that access. */
cl_int weir_check_memory(cl_command_queue queue, cl_mem memory, enum weir_host_access access);
cl_int weir_check_buffer(cl_command_queue queue, cl_mem buffer, enum weir_host_access access);
cl_int weir_check_image(cl_command_queue queue, cl_mem image, enum weir_host_access access);

cl_int weir_check_range(cl_mem buffer, size_t offset, size_t size);

cl_int weir_check_map_flags(cl_map_flags flags, enum weir_host_access *access);
/* What a call maps, in bytes of a buffer or pixels of an image. */
struct weir_map_region {
  const void *pointer;
  size_t origin[3];
  size_t size[3];
  enum weir_host_access access;
};

/* Notes that the region is mapped, and enqueues the command. */
cl_int weir_enqueue_map(const struct weir_submission *submission, cl_mem memory,
                        const struct weir_map_region *region);
void weir_forget_mappings(cl_mem memory);
/* For SVM, of which no books are kept. */
cl_int weir_enqueue_address_map(const struct weir_submission *submission,
                                const struct weir_map_region *region);
cl_int weir_enqueue_address_unmap(const struct weir_submission *submission, const void *pointer);

cl_int weir_check_migration_flags(cl_mem_migration_flags flags);

/* False if the bytes start in an SVM or USM block, and go past its end. */
bool weir_fits_block(cl_context context, const void *pointer, size_t size);

#endif
