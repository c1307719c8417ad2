/* cl_intel_unified_shared_memory. Host, device and shared allocations differ only in what a query
 * says of them. */
#include "bounds.h"
#include "info.h"
#include "memory/uses.h"
#include "queue/event.h"

enum {
  PLACEMENT_FLAGS =
      CL_MEM_ALLOC_INITIAL_PLACEMENT_DEVICE_INTEL | CL_MEM_ALLOC_INITIAL_PLACEMENT_HOST_INTEL
};

static cl_int read_flags(const cl_mem_properties_intel *properties, struct weir_block *block) {
  if (!properties || !properties[0])
    return CL_SUCCESS;
  WEIR_REQUIRE(properties[0] == CL_MEM_ALLOC_FLAGS_INTEL && !properties[2], CL_INVALID_PROPERTY,
               "the only property is CL_MEM_ALLOC_FLAGS_INTEL, which may come once");
  cl_bitfield allowed = CL_MEM_ALLOC_WRITE_COMBINED_INTEL;
  if (block->type == CL_MEM_TYPE_SHARED_INTEL)
    allowed |= PLACEMENT_FLAGS;
  block->flags = properties[1];
  WEIR_REQUIRE(!(block->flags & ~allowed) && (block->flags & PLACEMENT_FLAGS) != PLACEMENT_FLAGS,
               CL_INVALID_PROPERTY, "the flags 0x%lx do not suit this allocation", block->flags);
  return CL_SUCCESS;
}

static cl_int check_allocation(struct weir_block *block, const cl_mem_properties_intel *properties,
                               cl_uint alignment) {
  WEIR_CHECK(block->context, weir_context_kind);
  if (block->device || block->type == CL_MEM_TYPE_DEVICE_INTEL)
    WEIR_TRY(weir_check_listed(&block->context->devices, block->device));
  /* SYCL hands on the alignment of any C++ type, and of aligned_alloc. */
  WEIR_TOLERATE(alignment <= WEIR_BUFFER_ALIGNMENT, CL_INVALID_VALUE,
                "an alignment of %u is above the size of the largest type", alignment);
  return read_flags(properties, block);
}

static void *allocate(struct weir_block block, const cl_mem_properties_intel *properties,
                      cl_uint alignment, cl_int *errcode_ret) {
  void *pointer = NULL;
  cl_int error = check_allocation(&block, properties, alignment);
  if (error == CL_SUCCESS)
    error = weir_allocate_block(block, alignment, &pointer);
  weir_set_error(errcode_ret, error);
  return pointer;
}

void *clHostMemAllocINTEL(cl_context context, const cl_mem_properties_intel *properties,
                          size_t size, cl_uint alignment, cl_int *errcode_ret) {
  WEIR_ENTER();
  struct weir_block block = {.size = size, .context = context, .type = CL_MEM_TYPE_HOST_INTEL};
  return allocate(block, properties, alignment, errcode_ret);
}

void *clDeviceMemAllocINTEL(cl_context context, cl_device_id device,
                            const cl_mem_properties_intel *properties, size_t size,
                            cl_uint alignment, cl_int *errcode_ret) {
  WEIR_ENTER();
  struct weir_block block = {
      .size = size, .context = context, .type = CL_MEM_TYPE_DEVICE_INTEL, .device = device};
  return allocate(block, properties, alignment, errcode_ret);
}

void *clSharedMemAllocINTEL(cl_context context, cl_device_id device,
                            const cl_mem_properties_intel *properties, size_t size,
                            cl_uint alignment, cl_int *errcode_ret) {
  WEIR_ENTER();
  struct weir_block block = {
      .size = size, .context = context, .type = CL_MEM_TYPE_SHARED_INTEL, .device = device};
  return allocate(block, properties, alignment, errcode_ret);
}

static cl_int free_block(cl_context context, void *pointer, bool waits) {
  WEIR_CHECK(context, weir_context_kind);
  return pointer ? weir_free_usm_block(context, pointer, waits) : CL_SUCCESS;
}

cl_int clMemFreeINTEL(cl_context context, void *ptr) {
  WEIR_ENTER();
  return free_block(context, ptr, false);
}

/* DPC++ frees its staging blocks in event callbacks. A wait there would run the later commands,
 * with their callbacks, ever deeper in the stack. */
cl_int clMemBlockingFreeINTEL(cl_context context, void *ptr) {
  WEIR_ENTER();
  return free_block(context, ptr, !weir_is_in_event_callback());
}

cl_int clGetMemAllocInfoINTEL(cl_context context, const void *ptr, cl_mem_info_intel param_name,
                              size_t param_value_size, void *param_value,
                              size_t *param_value_size_ret) {
  WEIR_ENTER();
  WEIR_CHECK(context, weir_context_kind);
  struct weir_block block = weir_find_block(context, ptr);
  if (block.type == WEIR_SVM_BLOCK || (uintptr_t)ptr - (uintptr_t)block.storage.data >= block.size)
    block = (struct weir_block){.type = CL_MEM_TYPE_UNKNOWN_INTEL};
  const struct weir_answer answers[] = {
      WEIR_VALUE(CL_MEM_ALLOC_TYPE_INTEL, cl_unified_shared_memory_type_intel, block.type),
      WEIR_HANDLE(CL_MEM_ALLOC_BASE_PTR_INTEL, block.storage.data),
      WEIR_VALUE(CL_MEM_ALLOC_SIZE_INTEL, size_t, block.size),
      WEIR_HANDLE(CL_MEM_ALLOC_DEVICE_INTEL, block.device),
      WEIR_VALUE(CL_MEM_ALLOC_FLAGS_INTEL, cl_mem_alloc_flags_intel, block.flags),
  };
  return WEIR_ANSWER(WEIR_QUERY, answers);
}

cl_int clEnqueueMemcpyINTEL(cl_command_queue command_queue, cl_bool blocking, void *dst_ptr,
                            const void *src_ptr, size_t size, cl_uint num_events_in_wait_list,
                            const cl_event *event_wait_list, cl_event *event) {
  WEIR_ENTER();
  return weir_copy_addresses(WEIR_SUBMISSION(CL_COMMAND_MEMCPY_INTEL, blocking), dst_ptr, src_ptr,
                             size);
}

cl_int clEnqueueMemFillINTEL(cl_command_queue command_queue, void *dst_ptr, const void *pattern,
                             size_t pattern_size, size_t size, cl_uint num_events_in_wait_list,
                             const cl_event *event_wait_list, cl_event *event) {
  WEIR_ENTER();
  return weir_fill_address(WEIR_SUBMISSION(CL_COMMAND_MEMFILL_INTEL, false), dst_ptr, pattern,
                           pattern_size, size);
}

cl_int clEnqueueMemsetINTEL(cl_command_queue command_queue, void *dst_ptr, cl_int value,
                            size_t size, cl_uint num_events_in_wait_list,
                            const cl_event *event_wait_list, cl_event *event) {
  WEIR_ENTER();
  return weir_fill_address(WEIR_SUBMISSION(CL_COMMAND_MEMFILL_INTEL, false), dst_ptr,
                           &(cl_uchar){(cl_uchar)value}, 1, size);
}

/* The specification calls no pointer or size of a hint invalid. */
cl_int clEnqueueMigrateMemINTEL(cl_command_queue command_queue,
                                const void *ptr __attribute__((unused)),
                                size_t size __attribute__((unused)), cl_mem_migration_flags flags,
                                cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                                cl_event *event) {
  WEIR_ENTER();
  const struct weir_submission *submission = WEIR_SUBMISSION(CL_COMMAND_MIGRATEMEM_INTEL, false);
  WEIR_TRY(weir_check_submission(submission));
  WEIR_TRY(weir_check_migration_flags(flags));
  return weir_enqueue_nothing(submission, 0, NULL);
}

cl_int clEnqueueMemAdviseINTEL(cl_command_queue command_queue,
                               const void *ptr __attribute__((unused)),
                               size_t size __attribute__((unused)), cl_mem_advice_intel advice,
                               cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                               cl_event *event) {
  WEIR_ENTER();
  const struct weir_submission *submission = WEIR_SUBMISSION(CL_COMMAND_MEMADVISE_INTEL, false);
  WEIR_TRY(weir_check_submission(submission));
  WEIR_REQUIRE(!advice, CL_INVALID_VALUE, "there is no advice 0x%x", advice);
  return weir_enqueue_nothing(submission, 0, NULL);
}
