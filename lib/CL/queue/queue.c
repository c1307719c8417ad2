/* Creating and asking about command queues. */
#include "queue/queue.h"

#include "info.h"
#include "queue/deferred.h"
#include "settings.h"

static const cl_command_queue_properties HOST_PROPERTIES =
    CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE;

static void destroy_queue(void *object) {
  cl_command_queue queue = object;
  weir_command_release(atomic_load(&queue->gate));
  weir_clear_clock(&queue->clocks.all);
  weir_clear_clock(&queue->clocks.barriers);
  pthread_mutex_destroy(&queue->placing);
  weir_drop(queue->device);
  weir_drop(queue->context);
}

struct weir_kind weir_queue_kind =
    WEIR_KIND("a command queue", struct _cl_command_queue, CL_INVALID_COMMAND_QUEUE, destroy_queue);

static cl_int check_bits(cl_command_queue_properties bits) {
  WEIR_REQUIRE(!(bits & ~(HOST_PROPERTIES | CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT)),
               CL_INVALID_VALUE, "0x%lx has bits that are no queue properties", bits);
  WEIR_REQUIRE(!(bits & CL_QUEUE_ON_DEVICE_DEFAULT) || (bits & CL_QUEUE_ON_DEVICE),
               CL_INVALID_VALUE, "a default device queue needs CL_QUEUE_ON_DEVICE");
  WEIR_REQUIRE(!(bits & CL_QUEUE_ON_DEVICE), CL_INVALID_QUEUE_PROPERTIES,
               "the device has no queues of its own");
  return CL_SUCCESS;
}

static cl_int read_properties(const cl_queue_properties *list, cl_command_queue_properties *bits) {
  bool has_bits = false;
  bool has_size = false;
  for (; list && list[0]; list += 2) {
    WEIR_REQUIRE(list[0] == CL_QUEUE_PROPERTIES || list[0] == CL_QUEUE_SIZE, CL_INVALID_VALUE,
                 "0x%lx is no queue property", list[0]);
    bool *seen = list[0] == CL_QUEUE_PROPERTIES ? &has_bits : &has_size;
    WEIR_REQUIRE(!*seen, CL_INVALID_VALUE, "property 0x%lx comes twice", list[0]);
    *seen = true;
    if (list[0] == CL_QUEUE_PROPERTIES)
      *bits = list[1];
  }
  WEIR_TRY(check_bits(*bits));
  WEIR_REQUIRE(!has_size, CL_INVALID_VALUE, "only a device queue has a size");
  return CL_SUCCESS;
}

static cl_int create_queue(cl_context context, cl_device_id device,
                           cl_command_queue_properties bits, const cl_queue_properties *list,
                           cl_command_queue *created) {
  WEIR_CHECK(context, weir_context_kind);
  WEIR_TRY(weir_check_listed(&context->devices, device));
  WEIR_TRY(read_properties(list, &bits));
  cl_command_queue queue = weir_new_object(&weir_queue_kind);
  if (!queue)
    return WEIR_NO_MEMORY();
  pthread_mutex_init(&queue->placing, NULL);
  queue->context = weir_hold(context);
  queue->device = weir_hold(device);
  queue->properties = bits;
  queue->is_timed = weir_settings()->profile;
  if (list) {
    queue->property_length = list[0] ? 3 : 1;
    memcpy(queue->property_list, list, queue->property_length * sizeof *list);
  }
  *created = queue;
  return CL_SUCCESS;
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                      cl_command_queue_properties properties, cl_int *errcode_ret) {
  WEIR_ENTER();
  cl_command_queue queue = NULL;
  weir_set_error(errcode_ret, create_queue(context, device, properties, NULL, &queue));
  return queue;
}

cl_command_queue clCreateCommandQueueWithProperties(cl_context context, cl_device_id device,
                                                    const cl_queue_properties *properties,
                                                    cl_int *errcode_ret) {
  WEIR_ENTER();
  cl_command_queue queue = NULL;
  weir_set_error(errcode_ret, create_queue(context, device, 0, properties, &queue));
  return queue;
}

cl_int clSetCommandQueueProperty(cl_command_queue command_queue,
                                 cl_command_queue_properties properties, cl_bool enable,
                                 cl_command_queue_properties *old_properties) {
  WEIR_ENTER();
  WEIR_CHECK(command_queue, weir_queue_kind);
  WEIR_TRY(check_bits(properties));
  cl_command_queue_properties before = atomic_load(&command_queue->properties);
  cl_command_queue_properties after = enable ? before | properties : before & ~properties;
  if ((before ^ after) & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
    WEIR_TRY(clFinish(command_queue));
  atomic_store(&command_queue->properties, after);
  if (old_properties)
    *old_properties = before;
  return CL_SUCCESS;
}

cl_int clRetainCommandQueue(cl_command_queue command_queue) {
  WEIR_ENTER();
  return weir_retain(command_queue, &weir_queue_kind);
}

cl_int clReleaseCommandQueue(cl_command_queue command_queue) {
  WEIR_ENTER();
  WEIR_CHECK(command_queue, weir_queue_kind);
  cl_int error = weir_release(weir_hold(command_queue), &weir_queue_kind);
  /* C++ wrappers release a copy of the handle after every call. */
  if (weir_is_released(command_queue))
    weir_settle(command_queue);
  weir_pool_flush(false);
  weir_drop(command_queue);
  return error;
}

cl_int clGetCommandQueueInfo(cl_command_queue command_queue, cl_command_queue_info param_name,
                             size_t param_value_size, void *param_value,
                             size_t *param_value_size_ret) {
  WEIR_ENTER();
  WEIR_CHECK(command_queue, weir_queue_kind);
  WEIR_REQUIRE(param_name != CL_QUEUE_SIZE, CL_INVALID_COMMAND_QUEUE,
               "only a device queue has a size");
  const struct weir_answer answers[] = {
      WEIR_HANDLE(CL_QUEUE_CONTEXT, command_queue->context),
      WEIR_HANDLE(CL_QUEUE_DEVICE, command_queue->device),
      WEIR_VALUE(CL_QUEUE_REFERENCE_COUNT, cl_uint, weir_reference_count(command_queue)),
      WEIR_VALUE(CL_QUEUE_PROPERTIES, cl_command_queue_properties, command_queue->properties),
      WEIR_ARRAY(CL_QUEUE_PROPERTIES_ARRAY, cl_queue_properties, command_queue->property_list,
                 command_queue->property_length),
      WEIR_HANDLE(CL_QUEUE_DEVICE_DEFAULT, NULL),
  };
  return WEIR_ANSWER(WEIR_QUERY, answers);
}
