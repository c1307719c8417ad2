/* Contexts, and lists of devices. */
#ifndef WEIR_CONTEXT_H
#define WEIR_CONTEXT_H

#include "device.h"

/* Distinct devices, each with a hold. */
struct weir_device_list {
  cl_device_id *devices;
  cl_uint count;
};

typedef void weir_context_callback(const char *message, const void *details, size_t size,
                                   void *user_data);

struct _cl_context {
  struct weir_object object;
  struct weir_device_list devices;
  cl_context_properties properties[5];
  size_t property_length;
  weir_context_callback *notify;
  void *notify_data;
  struct weir_destructor *_Atomic destructors;
};

extern struct weir_kind weir_context_kind;

cl_int weir_device_list_init(struct weir_device_list *list, const cl_device_id *devices,
                             cl_uint count);
void weir_device_list_clear(struct weir_device_list *list);
/* Its place in the list, or the list's length if it is not there. */
cl_uint weir_device_index(const struct weir_device_list *list, cl_device_id device);
/* CL_INVALID_DEVICE unless the device is in the list. */
cl_int weir_check_listed(const struct weir_device_list *list, cl_device_id device);

/* Tells the application's callback, if it gave one, of an error. */
void weir_context_notify(cl_context context, const char *message);

#endif
