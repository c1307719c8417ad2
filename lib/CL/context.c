/* Contexts. */
#include "context.h"

#include "compiler/compiler.h"
#include "info.h"
#include "platform.h"

#include <stdlib.h>

cl_uint weir_device_index(const struct weir_device_list *list, cl_device_id device) {
  cl_uint index = 0;
  while (index < list->count && list->devices[index] != device)
    index++;
  return index;
}

static bool is_listed(const struct weir_device_list *list, cl_device_id device) {
  return weir_device_index(list, device) < list->count;
}

cl_int weir_device_list_init(struct weir_device_list *list, const cl_device_id *devices,
                             cl_uint count) {
  list->devices = (cl_device_id *)calloc(count, sizeof(cl_device_id));
  if (!list->devices)
    return WEIR_NO_MEMORY();
  for (cl_uint index = 0; index < count; index++)
    if (!is_listed(list, devices[index]))
      list->devices[list->count++] = weir_hold(devices[index]);
  return CL_SUCCESS;
}

void weir_device_list_clear(struct weir_device_list *list) {
  for (cl_uint index = 0; index < list->count; index++)
    weir_drop(list->devices[index]);
  free((void *)list->devices);
}

cl_int weir_check_listed(const struct weir_device_list *list, cl_device_id device) {
  WEIR_CHECK(device, weir_device_kind);
  WEIR_REQUIRE(is_listed(list, device), CL_INVALID_DEVICE,
               "the device does not belong to this context or program");
  return CL_SUCCESS;
}

void weir_context_notify(cl_context context, const char *message) {
  if (context->notify)
    context->notify(message, NULL, 0, context->notify_data);
}

static void destroy_context(void *object) {
  cl_context context = object;
  struct weir_destructor top;
  while (weir_pop_destructor(&context->destructors, &top))
    ((void (*)(cl_context, void *))top.function)(context, top.user_data);
  weir_device_list_clear(&context->devices);
}

struct weir_kind weir_context_kind =
    WEIR_KIND("a context", struct _cl_context, CL_INVALID_CONTEXT, destroy_context);

/* There are two properties, and each may come once. */
static cl_int check_properties(const cl_context_properties *properties, size_t *length) {
  size_t at = 0;
  for (; properties && properties[at]; at += 2) {
    cl_context_properties name = properties[at];
    cl_context_properties value = properties[at + 1];
    WEIR_REQUIRE(name == CL_CONTEXT_PLATFORM || name == CL_CONTEXT_INTEROP_USER_SYNC,
                 CL_INVALID_PROPERTY, "0x%lx is no context property", name);
    WEIR_REQUIRE(at == 0 || (at == 2 && name != properties[0]), CL_INVALID_PROPERTY,
                 "property 0x%lx comes twice", name);
    if (name == CL_CONTEXT_PLATFORM)
      WEIR_REQUIRE(value == (cl_context_properties)&weir_platform, CL_INVALID_PLATFORM,
                   "CL_CONTEXT_PLATFORM is not Weir");
    else
      WEIR_REQUIRE(value == CL_TRUE || value == CL_FALSE, CL_INVALID_PROPERTY,
                   "CL_CONTEXT_INTEROP_USER_SYNC takes a cl_bool");
  }
  *length = properties ? at + 1 : 0;
  return CL_SUCCESS;
}

static cl_int create_context(const cl_context_properties *properties, cl_device_type type,
                             struct weir_device_list given, weir_context_callback *notify,
                             void *user_data, cl_context *created) {
  size_t length = 0;
  WEIR_TRY(check_properties(properties, &length));
  WEIR_REQUIRE(notify || !user_data, CL_INVALID_VALUE, "there is user_data but no callback");
  WEIR_TRY(weir_match_device_type(type));
  WEIR_REQUIRE(given.devices && given.count, CL_INVALID_VALUE, "the list of devices is empty");
  for (cl_uint index = 0; index < given.count; index++)
    WEIR_CHECK(given.devices[index], weir_device_kind);
  /* All that needs the settings, the compiler too, comes after a context. */
  weir_compiler_start();
  cl_context context = weir_new_object(&weir_context_kind);
  if (!context)
    return WEIR_NO_MEMORY();
  cl_int error = weir_device_list_init(&context->devices, given.devices, given.count);
  if (error != CL_SUCCESS) {
    weir_discard(context);
    return error;
  }
  for (; context->property_length < length; context->property_length++)
    context->properties[context->property_length] = properties[context->property_length];
  context->notify = notify;
  context->notify_data = user_data;
  *created = context;
  return CL_SUCCESS;
}

cl_context clCreateContext(const cl_context_properties *properties, cl_uint num_devices,
                           const cl_device_id *devices, weir_context_callback *pfn_notify,
                           void *user_data, cl_int *errcode_ret) {
  WEIR_ENTER();
  cl_context context = NULL;
  struct weir_device_list given = {(cl_device_id *)devices, num_devices};
  weir_set_error(errcode_ret, create_context(properties, CL_DEVICE_TYPE_ALL, given, pfn_notify,
                                             user_data, &context));
  return context;
}

cl_context clCreateContextFromType(const cl_context_properties *properties,
                                   cl_device_type device_type, weir_context_callback *pfn_notify,
                                   void *user_data, cl_int *errcode_ret) {
  WEIR_ENTER();
  cl_context context = NULL;
  struct weir_device_list root = {&(cl_device_id){&weir_root_device}, 1};
  weir_set_error(errcode_ret,
                 create_context(properties, device_type, root, pfn_notify, user_data, &context));
  return context;
}

WEIR_RETAIN_AND_RELEASE(clRetainContext, clReleaseContext, cl_context, weir_context_kind)

cl_int clGetContextInfo(cl_context context, cl_context_info param_name, size_t param_value_size,
                        void *param_value, size_t *param_value_size_ret) {
  WEIR_ENTER();
  WEIR_CHECK(context, weir_context_kind);
  const struct weir_answer answers[] = {
      WEIR_VALUE(CL_CONTEXT_REFERENCE_COUNT, cl_uint, weir_reference_count(context)),
      WEIR_VALUE(CL_CONTEXT_NUM_DEVICES, cl_uint, context->devices.count),
      WEIR_ARRAY(CL_CONTEXT_DEVICES, cl_device_id, context->devices.devices,
                 context->devices.count),
      WEIR_ARRAY(CL_CONTEXT_PROPERTIES, cl_context_properties, context->properties,
                 context->property_length),
  };
  return WEIR_ANSWER(WEIR_QUERY, answers);
}

cl_int clSetContextDestructorCallback(cl_context context, void (*pfn_notify)(cl_context, void *),
                                      void *user_data) {
  WEIR_ENTER();
  WEIR_CHECK(context, weir_context_kind);
  return weir_push_destructor(&context->destructors, (void (*)(void))pfn_notify, user_data);
}
