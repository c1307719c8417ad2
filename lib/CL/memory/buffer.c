/* Creating buffers and sub-buffers. */
#include "bounds.h"
#include "memory/transfer.h"

static cl_int create_buffer(struct weir_memory_request request, size_t size, cl_mem *buffer) {
  WEIR_TRY(weir_check_memory_request(&request));
  WEIR_REQUIRE(weir_can_allocate(size), CL_INVALID_BUFFER_SIZE,
               "the size, %zu, is 0 or above CL_DEVICE_MAX_MEM_ALLOC_SIZE", size);
  bool uses_host = request.flags & CL_MEM_USE_HOST_PTR;
  WEIR_REQUIRE(!uses_host || weir_fits_block(request.context, request.host_pointer, size),
               CL_INVALID_BUFFER_SIZE,
               "the buffer is larger than the SVM or USM block that it lies in");
  if (!request.flags)
    request.flags = CL_MEM_READ_WRITE;
  WEIR_TRY(weir_create_memory(&request, CL_MEM_OBJECT_BUFFER, size, NULL, buffer));
  if (request.flags & CL_MEM_COPY_HOST_PTR)
    weir_copy_now((struct weir_place){.start = (*buffer)->data},
                  (struct weir_place){.start = request.host_pointer}, weir_line(size));
  return CL_SUCCESS;
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host_ptr,
                      cl_int *errcode_ret) {
  WEIR_ENTER();
  cl_mem buffer = NULL;
  struct weir_memory_request request = {context, NULL, flags, host_ptr};
  weir_set_error(errcode_ret, create_buffer(request, size, &buffer));
  return buffer;
}

cl_mem clCreateBufferWithProperties(cl_context context, const cl_mem_properties *properties,
                                    cl_mem_flags flags, size_t size, void *host_ptr,
                                    cl_int *errcode_ret) {
  WEIR_ENTER();
  cl_mem buffer = NULL;
  struct weir_memory_request request = {context, properties, flags, host_ptr};
  weir_set_error(errcode_ret, create_buffer(request, size, &buffer));
  return buffer;
}

static cl_int create_sub_buffer(cl_mem parent, cl_mem_flags flags, cl_buffer_create_type type,
                                const cl_buffer_region *region, cl_mem *buffer) {
  WEIR_CHECK(parent, weir_memory_kind);
  WEIR_REQUIRE(parent->type == CL_MEM_OBJECT_BUFFER && !parent->parent, CL_INVALID_MEM_OBJECT,
               "the parent is an image or a sub-buffer");
  WEIR_TRY(weir_check_memory_flags(flags));
  WEIR_TRY(weir_inherit_flags(parent, &flags));
  WEIR_REQUIRE(type == CL_BUFFER_CREATE_TYPE_REGION && region, CL_INVALID_VALUE,
               "a sub-buffer needs a cl_buffer_region");
  WEIR_REQUIRE(region->size, CL_INVALID_BUFFER_SIZE, "the size is 0");
  WEIR_TRY(weir_check_range(parent, region->origin, region->size));
  WEIR_REQUIRE(region->origin % WEIR_BUFFER_ALIGNMENT == 0, CL_MISALIGNED_SUB_BUFFER_OFFSET,
               "the origin, %zu, is no multiple of %d", region->origin, WEIR_BUFFER_ALIGNMENT);
  struct weir_memory_request request = {.context = parent->context, .flags = flags};
  WEIR_TRY(weir_create_memory(&request, CL_MEM_OBJECT_BUFFER, region->size, parent, buffer));
  (*buffer)->origin = region->origin;
  (*buffer)->data += region->origin;
  return CL_SUCCESS;
}

cl_mem clCreateSubBuffer(cl_mem buffer, cl_mem_flags flags,
                         cl_buffer_create_type buffer_create_type, const void *buffer_create_info,
                         cl_int *errcode_ret) {
  WEIR_ENTER();
  cl_mem part = NULL;
  weir_set_error(errcode_ret,
                 create_sub_buffer(buffer, flags, buffer_create_type, buffer_create_info, &part));
  return part;
}
