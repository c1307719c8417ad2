/* Shared virtual memory. On a CPU it is ordinary memory, and any pointer will do for a kernel. */
#include "memory/blocks.h"

static cl_int allocate(cl_context context, cl_svm_mem_flags flags, size_t size, size_t alignment,
                       void **pointer) {
  WEIR_CHECK(context, weir_context_kind);
  const cl_svm_mem_flags fine = CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS;
  WEIR_REQUIRE(!(flags & ~(fine | WEIR_KERNEL_ACCESS_FLAGS)) &&
                   (flags & fine) != CL_MEM_SVM_ATOMICS,
               CL_INVALID_VALUE, "0x%lx is no valid set of SVM flags", flags);
  WEIR_TRY(weir_check_memory_flags(flags & ~fine));
  struct weir_block block = {
      .size = size, .context = context, .type = WEIR_SVM_BLOCK, .flags = flags};
  return weir_allocate_block(block, alignment, pointer);
}

void *clSVMAlloc(cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment) {
  WEIR_ENTER();
  void *pointer = NULL;
  allocate(context, flags, size, alignment, &pointer);
  return pointer;
}

/* A pointer that clSVMAlloc did not give is left alone. */
static void free_block(cl_context context, void *pointer) {
  weir_free_storage(weir_take_block(context, pointer, true).storage);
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

cl_int clEnqueueSVMMemcpy(cl_command_queue command_queue, cl_bool blocking_copy, void *dst_ptr,
                          const void *src_ptr, size_t size, cl_uint num_events_in_wait_list,
                          const cl_event *event_wait_list, cl_event *event) {
  WEIR_ENTER();
  return weir_copy_addresses(WEIR_SUBMISSION(CL_COMMAND_SVM_MEMCPY, blocking_copy), dst_ptr,
                             src_ptr, size);
}

cl_int clEnqueueSVMMemFill(cl_command_queue command_queue, void *svm_ptr, const void *pattern,
                           size_t pattern_size, size_t size, cl_uint num_events_in_wait_list,
                           const cl_event *event_wait_list, cl_event *event) {
  WEIR_ENTER();
  return weir_fill_address(WEIR_SUBMISSION(CL_COMMAND_SVM_MEMFILL, false), svm_ptr, pattern,
                           pattern_size, size);
}

cl_int clEnqueueSVMMap(cl_command_queue command_queue, cl_bool blocking_map, cl_map_flags flags,
                       void *svm_ptr, size_t size, cl_uint num_events_in_wait_list,
                       const cl_event *event_wait_list, cl_event *event) {
  WEIR_ENTER();
  const struct weir_submission *submission = WEIR_SUBMISSION(CL_COMMAND_SVM_MAP, blocking_map);
  WEIR_TRY(weir_check_submission(submission));
  WEIR_REQUIRE(size, CL_INVALID_VALUE, "the size is 0");
  WEIR_TRY(weir_check_span(command_queue, svm_ptr, size));
  struct weir_map_region region = {.pointer = svm_ptr, .size = {size, 1, 1}};
  WEIR_TRY(weir_check_map_flags(flags, &region.access));
  return weir_enqueue_address_map(submission, &region);
}

cl_int clEnqueueSVMUnmap(cl_command_queue command_queue, void *svm_ptr,
                         cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                         cl_event *event) {
  WEIR_ENTER();
  const struct weir_submission *submission = WEIR_SUBMISSION(CL_COMMAND_SVM_UNMAP, false);
  WEIR_TRY(weir_check_submission(submission));
  WEIR_TRY(weir_check_span(command_queue, svm_ptr, 0));
  return weir_enqueue_address_unmap(submission, svm_ptr);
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
    WEIR_TRY(weir_check_span(command_queue, svm_pointers[index], sizes ? sizes[index] : 0));
  WEIR_TRY(weir_check_migration_flags(flags));
  return weir_enqueue_nothing(submission, 0, NULL);
}
