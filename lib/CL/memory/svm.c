/* Shared virtual memory. On a CPU it is ordinary memory, and any pointer will do for a kernel. The
 * blocks are kept in one search tree, ordered by address. */
#include "bounds.h"
#include "locks.h"
#include "memory/transfer.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

enum {
  MAX_ALIGNMENT = 4096
};

struct block {
  struct weir_storage storage;
  size_t size;
  cl_context context;
};

static void *blocks;

/* Blocks that overlap compare equal, so a block of one byte finds the block that holds it. */
static int compare_blocks(const void *left, const void *right) {
  const struct block *one = left;
  const struct block *other = right;
  if ((uintptr_t)one->storage.data + one->size <= (uintptr_t)other->storage.data)
    return -1;
  return (uintptr_t)other->storage.data + other->size <= (uintptr_t)one->storage.data;
}

/* With the lock held. */
static struct block *find_block(cl_context context, const void *pointer) {
  struct block byte = {.storage.data = (char *)pointer, .size = 1};
  struct block **found = (struct block **)tfind(&byte, &blocks, compare_blocks);
  return found && (*found)->context == context ? *found : NULL;
}

size_t weir_svm_block(cl_context context, const void *pointer, const char **start) {
  weir_lock(WEIR_LOCK_STORAGE);
  const struct block *block = find_block(context, pointer);
  size_t size = block ? block->size : 0;
  *start = block ? block->storage.data : pointer;
  weir_unlock(WEIR_LOCK_STORAGE);
  return size;
}

size_t weir_svm_extent(cl_context context, const void *pointer) {
  const char *start = NULL;
  size_t size = weir_svm_block(context, pointer, &start);
  return size - (size_t)((const char *)pointer - start);
}

static cl_int allocate(cl_context context, cl_svm_mem_flags flags, size_t size, size_t alignment,
                       void **pointer) {
  WEIR_CHECK(context, weir_context_kind);
  const cl_svm_mem_flags fine = CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS;
  WEIR_REQUIRE(!(flags & ~(fine | WEIR_KERNEL_ACCESS_FLAGS)) &&
                   (flags & fine) != CL_MEM_SVM_ATOMICS,
               CL_INVALID_VALUE, "0x%lx is no valid set of SVM flags", flags);
  WEIR_TRY(weir_check_memory_flags(flags & ~fine));
  WEIR_REQUIRE(weir_can_allocate(size), CL_INVALID_BUFFER_SIZE,
               "the size, %zu, is 0 or above CL_DEVICE_MAX_MEM_ALLOC_SIZE", size);
  WEIR_REQUIRE(!alignment || MAX_ALIGNMENT % alignment == 0, CL_INVALID_VALUE,
               "the alignment, %zu, is no power of two up to %d", alignment, MAX_ALIGNMENT);
  struct block *block = malloc(sizeof *block);
  if (!block)
    return WEIR_NO_MEMORY();
  alignment = alignment > WEIR_BUFFER_ALIGNMENT ? alignment : WEIR_BUFFER_ALIGNMENT;
  *block = (struct block){weir_allocate_storage(size, alignment), size, context};
  weir_lock(WEIR_LOCK_STORAGE);
  bool is_listed = block->storage.data && tsearch(block, &blocks, compare_blocks);
  weir_unlock(WEIR_LOCK_STORAGE);
  if (!is_listed) {
    weir_free_storage(block->storage);
    free(block);
    return WEIR_NO_MEMORY();
  }
  *pointer = block->storage.data;
  return CL_SUCCESS;
}

void *clSVMAlloc(cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment) {
  WEIR_ENTER();
  void *pointer = NULL;
  allocate(context, flags, size, alignment, &pointer);
  return pointer;
}

/* A pointer that clSVMAlloc did not give is left alone. */
static void free_block(cl_context context, void *pointer) {
  weir_lock(WEIR_LOCK_STORAGE);
  struct block *block = find_block(context, pointer);
  if (block && block->storage.data == pointer)
    tdelete(block, &blocks, compare_blocks);
  else
    block = NULL;
  weir_unlock(WEIR_LOCK_STORAGE);
  if (block)
    weir_free_storage(block->storage);
  free(block);
}

void clSVMFree(cl_context context, void *svm_pointer) {
  WEIR_ENTER();
  if (svm_pointer)
    free_block(context, svm_pointer);
}

typedef void free_callback(cl_command_queue queue, cl_uint count, void *pointers[],
                           void *user_data);

struct freeing {
  free_callback *callback;
  void *user_data;
  cl_uint count;
  void *pointers[];
};

static void run_free(struct weir_command *command, uint64_t first, uint64_t end) {
  (void)first;
  (void)end;
  struct freeing *freeing = command->payload;
  if (freeing->callback) {
    freeing->callback(command->queue, freeing->count, freeing->pointers, freeing->user_data);
    return;
  }
  for (cl_uint index = 0; index < freeing->count; index++)
    free_block(command->queue->context, freeing->pointers[index]);
}

cl_int clEnqueueSVMFree(cl_command_queue command_queue, cl_uint num_svm_pointers,
                        void *svm_pointers[], free_callback *pfn_free_func, void *user_data,
                        cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                        cl_event *event) {
  static const struct weir_action action = {.run = run_free};
  WEIR_ENTER();
  const struct weir_submission *submission = WEIR_SUBMISSION(CL_COMMAND_SVM_FREE, false);
  WEIR_TRY(weir_check_submission(submission));
  WEIR_REQUIRE(!num_svm_pointers == !svm_pointers, CL_INVALID_VALUE,
               "the list of pointers and its length disagree");
  struct weir_command *command = weir_new_command(
      submission, &action, sizeof(struct freeing) + num_svm_pointers * sizeof(void *), 0);
  if (!command)
    return WEIR_NO_MEMORY();
  struct freeing *freeing = command->payload;
  *freeing = (struct freeing){pfn_free_func, user_data, num_svm_pointers};
  for (cl_uint index = 0; index < num_svm_pointers; index++)
    freeing->pointers[index] = svm_pointers[index];
  /* The application's function must not run inside the call that it may hold a lock around. */
  command->work.expected_ns = pfn_free_func ? WEIR_UNKNOWN_NS : 0;
  return weir_enqueue(submission, command);
}

/* Memory that clSVMAlloc did not give has no known end. */
static cl_int check_span(cl_command_queue queue, const void *pointer, size_t size) {
  WEIR_REQUIRE(pointer, CL_INVALID_VALUE, "a pointer is NULL");
  size_t extent = weir_svm_extent(queue->context, pointer);
  WEIR_REQUIRE(!extent || size <= extent, CL_INVALID_VALUE,
               "%zu bytes at %p go past the end of their block", size, pointer);
  return CL_SUCCESS;
}

cl_int clEnqueueSVMMemcpy(cl_command_queue command_queue, cl_bool blocking_copy, void *dst_ptr,
                          const void *src_ptr, size_t size, cl_uint num_events_in_wait_list,
                          const cl_event *event_wait_list, cl_event *event) {
  WEIR_ENTER();
  const struct weir_submission *submission = WEIR_SUBMISSION(CL_COMMAND_SVM_MEMCPY, blocking_copy);
  WEIR_TRY(weir_check_submission(submission));
  if (size) {
    WEIR_TRY(check_span(command_queue, dst_ptr, size));
    WEIR_TRY(check_span(command_queue, src_ptr, size));
  }
  struct weir_place to = {.start = dst_ptr};
  struct weir_place from = {.start = (char *)src_ptr};
  WEIR_REQUIRE(!weir_places_overlap(to, from, weir_line(size)), CL_MEM_COPY_OVERLAP,
               "the source and the destination overlap");
  return weir_enqueue_copy(submission, to, from, weir_line(size));
}

cl_int clEnqueueSVMMemFill(cl_command_queue command_queue, void *svm_ptr, const void *pattern,
                           size_t pattern_size, size_t size, cl_uint num_events_in_wait_list,
                           const cl_event *event_wait_list, cl_event *event) {
  WEIR_ENTER();
  const struct weir_submission *submission = WEIR_SUBMISSION(CL_COMMAND_SVM_MEMFILL, false);
  WEIR_TRY(weir_check_submission(submission));
  if (size)
    WEIR_TRY(check_span(command_queue, svm_ptr, size));
  WEIR_TRY(weir_check_pattern(pattern, pattern_size, (uintptr_t)svm_ptr, size));
  return weir_enqueue_fill(submission, (struct weir_place){.start = svm_ptr}, pattern, pattern_size,
                           weir_line(size));
}

cl_int clEnqueueSVMMap(cl_command_queue command_queue, cl_bool blocking_map, cl_map_flags flags,
                       void *svm_ptr, size_t size, cl_uint num_events_in_wait_list,
                       const cl_event *event_wait_list, cl_event *event) {
  WEIR_ENTER();
  const struct weir_submission *submission = WEIR_SUBMISSION(CL_COMMAND_SVM_MAP, blocking_map);
  WEIR_TRY(weir_check_submission(submission));
  WEIR_REQUIRE(size, CL_INVALID_VALUE, "the size is 0");
  WEIR_TRY(check_span(command_queue, svm_ptr, size));
  WEIR_TRY(weir_check_map_flags(flags, &(enum weir_host_access){WEIR_HOST_NONE}));
  return weir_enqueue_nothing(submission, 0, NULL);
}

cl_int clEnqueueSVMUnmap(cl_command_queue command_queue, void *svm_ptr,
                         cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                         cl_event *event) {
  WEIR_ENTER();
  const struct weir_submission *submission = WEIR_SUBMISSION(CL_COMMAND_SVM_UNMAP, false);
  WEIR_TRY(weir_check_submission(submission));
  WEIR_TRY(check_span(command_queue, svm_ptr, 0));
  return weir_enqueue_nothing(submission, 0, NULL);
}

cl_int clEnqueueSVMMigrateMem(cl_command_queue command_queue, cl_uint num_svm_pointers,
                              const void **svm_pointers, const size_t *sizes,
                              cl_mem_migration_flags flags, cl_uint num_events_in_wait_list,
                              const cl_event *event_wait_list, cl_event *event) {
  WEIR_ENTER();
  const struct weir_submission *submission = WEIR_SUBMISSION(CL_COMMAND_SVM_MIGRATE_MEM, false);
  WEIR_TRY(weir_check_submission(submission));
  WEIR_REQUIRE(num_svm_pointers && svm_pointers, CL_INVALID_VALUE, "the list of pointers is empty");
  for (cl_uint index = 0; index < num_svm_pointers; index++)
    WEIR_TRY(check_span(command_queue, svm_pointers[index], sizes ? sizes[index] : 0));
  WEIR_TRY(weir_check_migration_flags(flags));
  return weir_enqueue_nothing(submission, 0, NULL);
}
