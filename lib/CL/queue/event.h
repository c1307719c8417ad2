/* Events: the handles by which an application knows commands. */
#ifndef WEIR_EVENT_H
#define WEIR_EVENT_H

#include "queue/command.h"

struct _cl_event {
  struct weir_object object;
  cl_context context;
  cl_command_queue queue; /* NULL for a user event */
  struct weir_command *command;
  atomic_bool is_set; /* a user event's status has been given */
};

extern struct weir_kind weir_event_kind;

/* NULL if there is no memory. */
cl_event weir_event_create(cl_context context, struct weir_command *command);

/* Checks a list that must not be empty. All events must be of one context: *context, unless that is
 * NULL, in which case it is set. */
cl_int weir_check_events(cl_uint count, const cl_event *events, cl_context *context);

/* Calls the callbacks whose status the command has reached. */
void weir_event_notify(struct weir_command *command);
bool weir_is_in_event_callback(void);

#endif
