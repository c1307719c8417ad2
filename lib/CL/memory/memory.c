/* What buffers and images have in common: flags, life and queries. */
#include "memory/memory.h"

#include "bounds.h"
#include "info.h"
#include "memory/blocks.h"
#include "queue/deferred.h"

/* No device may allocate less, so smaller sizes need no look at the machine. */
static const size_t ALWAYS_ALLOWED_BYTES = (size_t)32 << 20;

static void destroy_memory(void *object) {
  cl_mem memory = object;
  if (memory->flags & CL_MEM_USE_HOST_PTR && !memory->parent)
    weir_audit_forget(memory->data, memory->size);
  struct weir_destructor top;
  while (weir_pop_destructor(&memory->destructors, &top))
    ((void (*)(cl_mem, void *))top.function)(memory, top.user_data);
  weir_forget_mappings(memory);
  pthread_mutex_destroy(&memory->lock);
  weir_free_storage(memory->storage);
  weir_drop(memory->parent);
  weir_drop(memory->context);
}

struct weir_kind weir_memory_kind =
    WEIR_KIND("a memory object", struct _cl_mem, CL_INVALID_MEM_OBJECT, destroy_memory);

static bool at_most_one(cl_mem_flags flags) {
  return (flags & (flags - 1)) == 0;
}

cl_int weir_check_memory_flags(cl_mem_flags flags) {
  const cl_mem_flags known =
      WEIR_KERNEL_ACCESS_FLAGS | WEIR_HOST_POINTER_FLAGS | WEIR_HOST_ACCESS_FLAGS;
  WEIR_REQUIRE(!(flags & ~known), CL_INVALID_VALUE, "0x%lx has bits that are no flags", flags);
  WEIR_REQUIRE(at_most_one(flags & WEIR_KERNEL_ACCESS_FLAGS) &&
                   at_most_one(flags & WEIR_HOST_ACCESS_FLAGS) &&
                   (!(flags & CL_MEM_USE_HOST_PTR) || at_most_one(flags & WEIR_HOST_POINTER_FLAGS)),
               CL_INVALID_VALUE, "the flags 0x%lx exclude each other", flags);
  return CL_SUCCESS;
}

cl_int weir_check_memory_request(const struct weir_memory_request *request) {
  WEIR_CHECK(request->context, weir_context_kind);
  WEIR_REQUIRE(!request->properties || !request->properties[0], CL_INVALID_PROPERTY,
               "memory objects have no properties");
  WEIR_TRY(weir_check_memory_flags(request->flags));
  bool needs_pointer = request->flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR);
  WEIR_REQUIRE(needs_pointer == (request->host_pointer != NULL), CL_INVALID_HOST_PTR,
               "a host pointer goes with CL_MEM_USE_HOST_PTR or CL_MEM_COPY_HOST_PTR");
  return CL_SUCCESS;
}

cl_int weir_inherit_flags(cl_mem parent, cl_mem_flags *flags) {
  WEIR_REQUIRE(!(*flags & WEIR_HOST_POINTER_FLAGS), CL_INVALID_VALUE,
               "the host pointer flags come from the parent");
  cl_mem_flags kernels = *flags & WEIR_KERNEL_ACCESS_FLAGS;
  cl_mem_flags parents_kernels = parent->flags & WEIR_KERNEL_ACCESS_FLAGS;
  WEIR_REQUIRE(!kernels || kernels == parents_kernels || parents_kernels <= CL_MEM_READ_WRITE,
               CL_INVALID_VALUE, "the flags give kernels more access than the parent's do");
  cl_mem_flags host = *flags & WEIR_HOST_ACCESS_FLAGS;
  cl_mem_flags parents_host = parent->flags & WEIR_HOST_ACCESS_FLAGS;
  WEIR_REQUIRE(!host || host == parents_host || !parents_host || host == CL_MEM_HOST_NO_ACCESS,
               CL_INVALID_VALUE, "the flags give the host more access than the parent's do");
  *flags = (kernels ? kernels : parents_kernels) | (host ? host : parents_host) |
           (parent->flags & WEIR_HOST_POINTER_FLAGS);
  return CL_SUCCESS;
}

bool weir_can_allocate(size_t size) {
  return size > 0 && (size <= ALWAYS_ALLOWED_BYTES || size <= weir_max_allocation_bytes());
}

cl_int weir_create_memory(const struct weir_memory_request *request, cl_mem_object_type type,
                          size_t size, cl_mem parent, cl_mem *created) {
  cl_mem memory = weir_new_object(&weir_memory_kind);
  if (!memory)
    return WEIR_NO_MEMORY();
  pthread_mutex_init(&memory->lock, NULL);
  memory->context = weir_hold(request->context);
  memory->type = type;
  memory->flags = request->flags;
  memory->size = size;
  memory->parent = weir_hold(parent);
  memory->has_properties = request->properties != NULL;
  if (parent) {
    memory->data = parent->data;
  } else if (request->flags & CL_MEM_USE_HOST_PTR) {
    memory->data = request->host_pointer;
  } else {
    memory->storage = weir_allocate_storage(size, WEIR_BUFFER_ALIGNMENT);
    memory->data = memory->storage.data;
  }
  if (!memory->data) {
    weir_discard(memory);
    return WEIR_FAIL(CL_MEM_OBJECT_ALLOCATION_FAILURE, "there is no room for %zu bytes", size);
  }
  *created = memory;
  return CL_SUCCESS;
}

cl_int weir_check_memory(cl_command_queue queue, cl_mem memory, enum weir_host_access access) {
  WEIR_CHECK(memory, weir_memory_kind);
  WEIR_REQUIRE(memory->context == queue->context, CL_INVALID_CONTEXT,
               "the memory object is of another context than the queue");
  WEIR_REQUIRE(!(access & WEIR_HOST_READS) ||
                   !(memory->flags & (CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS)),
               CL_INVALID_OPERATION, "the object's flags forbid the host to read it");
  WEIR_REQUIRE(!(access & WEIR_HOST_WRITES) ||
                   !(memory->flags & (CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS)),
               CL_INVALID_OPERATION, "the object's flags forbid the host to write it");
  return CL_SUCCESS;
}

cl_int weir_check_buffer(cl_command_queue queue, cl_mem buffer, enum weir_host_access access) {
  WEIR_CHECK(buffer, weir_memory_kind);
  WEIR_REQUIRE(buffer->type == CL_MEM_OBJECT_BUFFER, CL_INVALID_MEM_OBJECT,
               "expected a buffer, but got an image");
  return weir_check_memory(queue, buffer, access);
}

cl_int weir_check_image(cl_command_queue queue, cl_mem image, enum weir_host_access access) {
  WEIR_CHECK(image, weir_memory_kind);
  WEIR_REQUIRE(image->type != CL_MEM_OBJECT_BUFFER, CL_INVALID_MEM_OBJECT,
               "expected an image, but got a buffer");
  return weir_check_memory(queue, image, access);
}

cl_int weir_check_range(cl_mem buffer, size_t offset, size_t size) {
  WEIR_REQUIRE(offset <= buffer->size && size <= buffer->size - offset, CL_INVALID_VALUE,
               "%zu bytes at offset %zu do not fit into a buffer of %zu", size, offset,
               buffer->size);
  return CL_SUCCESS;
}

bool weir_is_in_sight(cl_mem memory) {
  for (; memory; memory = memory->parent)
    if (memory->flags & CL_MEM_USE_HOST_PTR || atomic_load(&memory->map_count) ||
        atomic_load(&memory->destructors))
      return true;
  return false;
}

WEIR_RETAIN_AND_RELEASE(clRetainMemObject, clReleaseMemObject, cl_mem, weir_memory_kind)

cl_int clSetMemObjectDestructorCallback(cl_mem memobj, void (*pfn_notify)(cl_mem, void *),
                                        void *user_data) {
  WEIR_ENTER();
  WEIR_CHECK(memobj, weir_memory_kind);
  weir_settle(NULL);
  return weir_push_destructor(&memobj->destructors, (void (*)(void))pfn_notify, user_data);
}

cl_int clGetMemObjectInfo(cl_mem memobj, cl_mem_info param_name, size_t param_value_size,
                          void *param_value, size_t *param_value_size_ret) {
  WEIR_ENTER();
  WEIR_CHECK(memobj, weir_memory_kind);
  /* Every host pointer is an SVM pointer on a device with system SVM, but the query means one from
   * clSVMAlloc. */
  bool uses_host = memobj->flags & CL_MEM_USE_HOST_PTR;
  bool uses_svm = uses_host && param_name == CL_MEM_USES_SVM_POINTER &&
                  weir_find_block(memobj->context, memobj->data).type == WEIR_SVM_BLOCK;
  const struct weir_answer answers[] = {
      WEIR_VALUE(CL_MEM_TYPE, cl_mem_object_type, memobj->type),
      WEIR_VALUE(CL_MEM_FLAGS, cl_mem_flags, memobj->flags),
      WEIR_VALUE(CL_MEM_SIZE, size_t, memobj->size),
      WEIR_HANDLE(CL_MEM_HOST_PTR, uses_host ? memobj->data : NULL),
      WEIR_VALUE(CL_MEM_MAP_COUNT, cl_uint, memobj->map_count),
      WEIR_VALUE(CL_MEM_REFERENCE_COUNT, cl_uint, weir_reference_count(memobj)),
      WEIR_HANDLE(CL_MEM_CONTEXT, memobj->context),
      WEIR_HANDLE(CL_MEM_ASSOCIATED_MEMOBJECT, memobj->parent),
      WEIR_VALUE(CL_MEM_OFFSET, size_t, memobj->origin),
      WEIR_VALUE(CL_MEM_USES_SVM_POINTER, cl_bool, uses_svm),
      WEIR_ARRAY(CL_MEM_PROPERTIES, cl_mem_properties, &(cl_mem_properties){0},
                 memobj->has_properties),
  };
  return WEIR_ANSWER(WEIR_QUERY, answers);
}

cl_int weir_check_migration_flags(cl_mem_migration_flags flags) {
  const cl_mem_migration_flags known =
      CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED;
  WEIR_REQUIRE(!(flags & ~known), CL_INVALID_VALUE, "0x%lx has bits that are no flags", flags);
  return CL_SUCCESS;
}

cl_int clEnqueueMigrateMemObjects(cl_command_queue command_queue, cl_uint num_mem_objects,
                                  const cl_mem *mem_objects, cl_mem_migration_flags flags,
                                  cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                                  cl_event *event) {
  WEIR_ENTER();
  const struct weir_submission *submission = WEIR_SUBMISSION(CL_COMMAND_MIGRATE_MEM_OBJECTS, false);
  WEIR_TRY(weir_check_submission(submission));
  WEIR_REQUIRE(num_mem_objects && mem_objects, CL_INVALID_VALUE, "the list of objects is empty");
  for (cl_uint index = 0; index < num_mem_objects; index++)
    WEIR_TRY(weir_check_memory(command_queue, mem_objects[index], WEIR_HOST_NONE));
  WEIR_TRY(weir_check_migration_flags(flags));
  return weir_enqueue_nothing(submission, num_mem_objects, mem_objects);
}
