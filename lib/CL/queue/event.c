/* Events, user events and their callbacks. */
#include "queue/event.h"

#include "cancellation.h"
#include "context.h"
#include "info.h"
#include "locks.h"
#include "queue/deferred.h"

#include <stdlib.h>

struct weir_event_callback {
  void (*function)(cl_event event, cl_int status, void *user_data);
  void *user_data;
  cl_event event; /* held */
  cl_int status;
  struct weir_event_callback *_Atomic next;
};

static void destroy_event(void *object) {
  cl_event event = object;
  weir_command_release(event->command);
  weir_drop(event->queue);
  weir_drop(event->context);
}

struct weir_kind weir_event_kind =
    WEIR_KIND("an event", struct _cl_event, CL_INVALID_EVENT, destroy_event);

cl_event weir_event_create(cl_context context, struct weir_command *command) {
  cl_event event = weir_new_object(&weir_event_kind);
  if (!event)
    return NULL;
  event->context = weir_hold(context);
  event->queue = weir_hold(command->queue);
  event->command = weir_command_retain(command);
  return event;
}

cl_int weir_check_events(cl_uint count, const cl_event *events, cl_context *context) {
  WEIR_REQUIRE(count && events, CL_INVALID_VALUE, "the list of events is empty");
  for (cl_uint index = 0; index < count; index++) {
    WEIR_CHECK(events[index], weir_event_kind);
    if (!*context)
      *context = events[index]->context;
    WEIR_REQUIRE(events[index]->context == *context, CL_INVALID_CONTEXT,
                 "event %u is of another context", index);
  }
  return CL_SUCCESS;
}

/* Of the callbacks that are due, takes one for the earliest status. */
static struct weir_event_callback *take_due(struct weir_command *command, cl_int status) {
  weir_lock(WEIR_LOCK_CALLBACKS);
  struct weir_event_callback *due = atomic_load(&command->callbacks);
  if (due && due->status >= status)
    atomic_store(&command->callbacks, due->next);
  else
    due = NULL;
  weir_unlock(WEIR_LOCK_CALLBACKS);
  return due;
}

/* A callback may enqueue a command that ends at once, and set the next callback on it. So that such
 * a chain does not fill the stack, one that a callback sets on an ended command waits here until
 * that callback returns. */
static _Thread_local struct {
  bool is_calling;
  struct weir_event_callback *oldest;
  struct weir_event_callback *newest;
} postponed;

bool weir_is_in_event_callback(void) {
  return postponed.is_calling;
}

static void postpone(struct weir_event_callback *callback) {
  if (postponed.oldest)
    postponed.newest->next = callback;
  else
    postponed.oldest = callback;
  postponed.newest = callback;
}

static void call_and_free(struct weir_event_callback *due) {
  cl_int status = atomic_load(&due->event->command->status);
  if (due->status == CL_COMPLETE)
    weir_command_observe(due->event->command);
  due->function(due->event, status < 0 ? status : due->status, due->user_data);
  weir_drop(due->event);
  free(due);
}

static void call_with_postponed(struct weir_event_callback *due) {
  WEIR_DEFER_CANCELLATION();
  bool is_nested = postponed.is_calling;
  postponed.is_calling = true;
  call_and_free(due);
  while (!is_nested && (due = postponed.oldest)) {
    postponed.oldest = due->next;
    call_and_free(due);
  }
  postponed.is_calling = is_nested;
}

void weir_event_notify(struct weir_command *command) {
  while (atomic_load(&command->callbacks)) {
    struct weir_event_callback *due = take_due(command, atomic_load(&command->status));
    if (!due)
      return;
    call_with_postponed(due);
  }
}

/* The list is in the order in which callbacks fall due. */
static void add_callback(struct weir_command *command, struct weir_event_callback *callback) {
  weir_lock(WEIR_LOCK_CALLBACKS);
  struct weir_event_callback *_Atomic *link = &command->callbacks;
  while (*link && (*link)->status >= callback->status)
    link = &(*link)->next;
  callback->next = *link;
  *link = callback;
  weir_unlock(WEIR_LOCK_CALLBACKS);
}

cl_int clSetEventCallback(cl_event event, cl_int command_exec_callback_type,
                          void (*pfn_notify)(cl_event, cl_int, void *), void *user_data) {
  WEIR_ENTER();
  WEIR_CHECK(event, weir_event_kind);
  WEIR_REQUIRE(pfn_notify, CL_INVALID_VALUE, "the callback is NULL");
  WEIR_REQUIRE(
      command_exec_callback_type >= CL_COMPLETE && command_exec_callback_type <= CL_SUBMITTED,
      CL_INVALID_VALUE, "there are no callbacks for status %d", command_exec_callback_type);
  struct weir_event_callback *callback = malloc(sizeof *callback);
  if (!callback)
    return WEIR_NO_MEMORY();
  *callback = (struct weir_event_callback){.function = pfn_notify,
                                           .user_data = user_data,
                                           .event = weir_hold(event),
                                           .status = command_exec_callback_type};
  if (postponed.is_calling && atomic_load(&event->command->status) <= CL_COMPLETE) {
    postpone(callback);
    return CL_SUCCESS;
  }
  weir_settle(event->queue);
  /* The callback may release the event. */
  struct weir_command *command = weir_command_retain(event->command);
  add_callback(command, callback);
  weir_event_notify(command);
  weir_command_release(command);
  weir_pool_flush(true);
  return CL_SUCCESS;
}

static cl_int create_user_event(cl_context context, cl_event *event) {
  static const struct weir_action nothing = {0};
  WEIR_CHECK(context, weir_context_kind);
  struct weir_command *command = weir_command_create_recorded(&nothing, (struct weir_room){0});
  if (!command)
    return WEIR_NO_MEMORY();
  command->type = CL_COMMAND_USER;
  command->awaits_host = true;
  command->work.owner = command;
  *event = weir_event_create(context, command);
  if (*event)
    return CL_SUCCESS;
  weir_command_abandon(command);
  return WEIR_NO_MEMORY();
}

cl_event clCreateUserEvent(cl_context context, cl_int *errcode_ret) {
  WEIR_ENTER();
  cl_event event = NULL;
  weir_set_error(errcode_ret, create_user_event(context, &event));
  return event;
}

/* The status shows at once, also where the rest is postponed. */
static void end_user_event(cl_event event, cl_int status) {
  atomic_store(&event->command->error, status);
  atomic_store(&event->command->status, status);
  weir_command_start(event->command);
  weir_pool_flush(false);
}

cl_int clSetUserEventStatus(cl_event event, cl_int execution_status) {
  WEIR_ENTER();
  WEIR_CHECK(event, weir_event_kind);
  WEIR_REQUIRE(!event->queue, CL_INVALID_EVENT, "it is not a user event");
  WEIR_REQUIRE(execution_status <= CL_COMPLETE, CL_INVALID_VALUE,
               "the status must be CL_COMPLETE or negative");
  WEIR_REQUIRE(!atomic_exchange(&event->is_set, true), CL_INVALID_OPERATION,
               "the status has been set before");
  end_user_event(event, execution_status);
  return CL_SUCCESS;
}

cl_int clWaitForEvents(cl_uint num_events, const cl_event *event_list) {
  WEIR_ENTER();
  cl_context context = NULL;
  WEIR_TRY(weir_check_events(num_events, event_list, &context));
  /* A callback may release an event while it is waited for. */
  for (cl_uint index = 0; index < num_events; index++)
    weir_hold(event_list[index]);
  bool failed = false;
  for (cl_uint index = 0; index < num_events; index++) {
    failed |= weir_command_wait(event_list[index]->command) < 0;
    weir_drop(event_list[index]);
  }
  WEIR_REQUIRE(!failed, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, "a command failed");
  return CL_SUCCESS;
}

cl_int clRetainEvent(cl_event event) {
  WEIR_ENTER();
  return weir_retain(event, &weir_event_kind);
}

cl_int clReleaseEvent(cl_event event) {
  WEIR_ENTER();
  WEIR_CHECK(event, weir_event_kind);
  if (event->queue)
    return weir_release(event, &weir_event_kind);
  cl_int error = weir_release(weir_hold(event), &weir_event_kind);
  /* Nothing can set the user event any more, so what waits for it fails, and does not hang. */
  if (weir_is_released(event) && !atomic_exchange(&event->is_set, true))
    end_user_event(event, CL_INVALID_EVENT);
  weir_drop(event);
  return error;
}

cl_int clGetEventInfo(cl_event event, cl_event_info param_name, size_t param_value_size,
                      void *param_value, size_t *param_value_size_ret) {
  WEIR_ENTER();
  WEIR_CHECK(event, weir_event_kind);
  cl_int status = atomic_load(&event->command->status);
  if (status > CL_COMPLETE && param_name == CL_EVENT_COMMAND_EXECUTION_STATUS) {
    weir_settle(event->queue);
    weir_pool_flush(true);
  } else if (param_name == CL_EVENT_COMMAND_EXECUTION_STATUS) {
    weir_command_observe(event->command);
  }
  const struct weir_answer answers[] = {
      WEIR_HANDLE(CL_EVENT_COMMAND_QUEUE, event->queue),
      WEIR_HANDLE(CL_EVENT_CONTEXT, event->context),
      WEIR_VALUE(CL_EVENT_COMMAND_TYPE, cl_command_type, event->command->type),
      WEIR_VALUE(CL_EVENT_COMMAND_EXECUTION_STATUS, cl_int, status),
      WEIR_VALUE(CL_EVENT_REFERENCE_COUNT, cl_uint, weir_reference_count(event)),
  };
  return WEIR_ANSWER(WEIR_QUERY, answers);
}

cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info param_name,
                               size_t param_value_size, void *param_value,
                               size_t *param_value_size_ret) {
  WEIR_ENTER();
  WEIR_CHECK(event, weir_event_kind);
  const struct weir_command *command = event->command;
  WEIR_REQUIRE(command->is_profiled, CL_PROFILING_INFO_NOT_AVAILABLE,
               "the event is not of a queue with CL_QUEUE_PROFILING_ENABLE");
  WEIR_REQUIRE(atomic_load(&command->status) == CL_COMPLETE, CL_PROFILING_INFO_NOT_AVAILABLE,
               "the command has not completed");
  weir_command_observe(command);
  const struct weir_answer answers[] = {
      WEIR_VALUE(CL_PROFILING_COMMAND_QUEUED, cl_ulong, command->queued_ns),
      WEIR_VALUE(CL_PROFILING_COMMAND_SUBMIT, cl_ulong, command->queued_ns),
      WEIR_VALUE(CL_PROFILING_COMMAND_START, cl_ulong, command->started_ns),
      WEIR_VALUE(CL_PROFILING_COMMAND_END, cl_ulong, command->ended_ns),
      WEIR_VALUE(CL_PROFILING_COMMAND_COMPLETE, cl_ulong, command->ended_ns),
  };
  return WEIR_ANSWER(WEIR_QUERY, answers);
}
