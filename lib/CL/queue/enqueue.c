/* Putting a command in its place in a queue; markers, barriers, flushing and finishing.
 *
 * Only a wait list passes on a failure. The order of a queue does not, so the queue stays usable.
 */
#include "queue/deferred.h"
#include "queue/event.h"
#include "queue/queue.h"
#include "queue/serial.h"

#include "locks.h"
#include "settings.h"
#include "waiting.h"

static const struct weir_action NOTHING = {0};

cl_int weir_check_submission(const struct weir_submission *submission) {
  WEIR_CHECK(submission->queue, weir_queue_kind);
  WEIR_REQUIRE(!submission->wait_count == !submission->wait_list, CL_INVALID_EVENT_WAIT_LIST,
               "the wait list and its length disagree");
  for (cl_uint index = 0; index < submission->wait_count; index++) {
    cl_event event = submission->wait_list[index];
    WEIR_REQUIRE(weir_is(event, &weir_event_kind), CL_INVALID_EVENT_WAIT_LIST,
                 "entry %u of the wait list is no event", index);
    WEIR_REQUIRE(event->context == submission->queue->context, CL_INVALID_CONTEXT,
                 "entry %u of the wait list is of another context", index);
  }
  return CL_SUCCESS;
}

static struct weir_command *create_for(const struct weir_submission *submission,
                                       const struct weir_action *action, struct weir_room room) {
  room.edges += (size_t)submission->wait_count + (weir_settings()->checks ? 2 : 1);
  room.edges += submission->batch ? submission->batch->after_count : 0;
  struct weir_command *command = weir_command_create_recorded(action, room);
  if (!command)
    return NULL;
  command->queue = submission->queue;
  command->type = submission->type;
  if (submission->queue->is_timed && action->run)
    command->timing = weir_timing_create(submission->queue->object.number);
  /* Who waits for a command of an in-order queue waits for all that runs there before it. */
  command->work.owner = weir_is_in_order(submission->queue) ? (void *)submission->queue : command;
  command->work.units = submission->queue->device->units;
  return command;
}

struct weir_command *weir_new_command(const struct weir_submission *submission,
                                      const struct weir_action *action, size_t payload_bytes,
                                      size_t holds) {
  return create_for(submission, action, (struct weir_room){payload_bytes, holds, 0});
}

static void unlist(cl_command_queue queue, struct weir_command *command) {
  if (command->older)
    command->older->newer = command->newer;
  if (command->newer)
    command->newer->older = command->older;
  else
    queue->newest = command->older;
}

/* Later commands follow the batch's tail, if there is a batch. */
static void place_in_order(cl_command_queue queue, struct weir_command *command,
                           const struct weir_batch *batch) {
  if (batch && batch->newest)
    return;
  struct weir_command *previous =
      atomic_exchange(&queue->gate, weir_command_retain(batch ? batch->tail : command));
  if (previous)
    weir_command_follow(command, previous, false);
  weir_command_release(previous);
}

/* With WEIR_LOCK_QUEUES held, so that records and commands have one order. */
static void place_record(cl_command_queue queue, struct weir_command *command) {
  weir_serialise(command);
  weir_record_place(command->record, (struct weir_placement){
                                         .clocks = &queue->clocks,
                                         .queue = queue->object.number,
                                         .follows_all = command->follows_all || !command->is_listed,
                                         .is_barrier = command->type == CL_COMMAND_BARRIER});
}

/* With WEIR_LOCK_QUEUES held. */
static void place_out_of_order(cl_command_queue queue, struct weir_command *command) {
  if (command->type == CL_COMMAND_BARRIER)
    place_in_order(queue, command, NULL);
  else if (atomic_load(&queue->gate))
    weir_command_follow(command, atomic_load(&queue->gate), false);
  command->is_listed = true;
  command->older = queue->newest;
  if (queue->newest)
    queue->newest->newer = command;
  queue->newest = command;
  if (command->record)
    place_record(queue, command);
}

void weir_queue_note_error(const struct weir_command *command) {
  cl_int error = atomic_load(&command->error);
  if (error != CL_COMPLETE && error != CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)
    atomic_store(&command->queue->fault, error);
}

void weir_queue_retire(struct weir_command *command) {
  cl_command_queue queue = command->queue;
  if (command->is_listed) {
    weir_lock(WEIR_LOCK_QUEUES);
    unlist(queue, command);
    weir_unlock(WEIR_LOCK_QUEUES);
  }
  atomic_fetch_sub(&queue->pending, 1);
  weir_drop(queue);
}

static cl_int report_fault(cl_command_queue queue) {
  cl_int fault = atomic_load(&queue->fault) ? atomic_exchange(&queue->fault, 0) : CL_SUCCESS;
  WEIR_REQUIRE(fault == CL_SUCCESS, CL_OUT_OF_RESOURCES, "a command failed with error %d", fault);
  return CL_SUCCESS;
}

cl_event weir_event_for(struct weir_command *command) {
  command->is_profiled = atomic_load(&command->queue->properties) & CL_QUEUE_PROFILING_ENABLE;
  command->queued_ns = command->is_profiled ? weir_now_ns() : 0;
  return weir_event_create(command->queue->context, command);
}

/* Everything up to the command's place in the queue. Afterwards it must be started. */
static cl_int admit(const struct weir_submission *submission, struct weir_command *command) {
  if (!command)
    return WEIR_NO_MEMORY();
  cl_command_queue queue = submission->queue;
  cl_event event = submission->event ? weir_event_for(command) : NULL;
  if (submission->event && !event) {
    weir_command_abandon(command);
    return WEIR_NO_MEMORY();
  }
  if (command->record && command->action->describe)
    command->action->describe(command, submission->blocks);
  weir_hold(queue);
  atomic_fetch_add(&queue->pending, 1);
  for (cl_uint index = 0; index < submission->wait_count; index++)
    weir_command_follow(command, submission->wait_list[index]->command, true);
  for (size_t index = 0; submission->batch && index < submission->batch->after_count; index++)
    weir_command_follow(command, submission->batch->after[index], true);
  /* Last, since the event may overwrite an entry of the wait list. */
  if (submission->event)
    *submission->event = event;
  return CL_SUCCESS;
}

/* A call that fails returns no event. */
static cl_int withdraw_event(const struct weir_submission *submission, cl_int error) {
  if (error != CL_SUCCESS && submission->event) {
    weir_discard(*submission->event);
    *submission->event = NULL;
  }
  return error;
}

static cl_int await(struct weir_command *command) {
  cl_command_queue queue = command->queue;
  weir_command_start(weir_command_retain(command));
  cl_int status = weir_command_wait(command);
  weir_command_release(command);
  WEIR_TRY(report_fault(queue));
  WEIR_REQUIRE(status == CL_COMPLETE, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST,
               "a command in the wait list failed");
  return CL_SUCCESS;
}

/* Whether the command may wait behind deferred launches until some later call. */
static bool can_linger(const struct weir_submission *submission,
                       const struct weir_command *command) {
  enum {
    MAX_LINGERING = 64
  };
  return command->is_unseen && !submission->batch && !command->is_profiled &&
         atomic_load(&submission->queue->pending) <= MAX_LINGERING;
}

static cl_int start(const struct weir_submission *submission, struct weir_command *command) {
  if (weir_has_deferrals() && !can_linger(submission, command))
    weir_settle(submission->queue);
  if (submission->blocks)
    return withdraw_event(submission, await(command));
  weir_command_start(command);
  return CL_SUCCESS;
}

/* The checker must meet the commands of an in-order queue in their order, so here other threads
 * wait for a batch to be whole. */
static void place_checked(cl_command_queue queue, struct weir_command *command,
                          const struct weir_batch *batch) {
  if (!batch || !batch->newest)
    pthread_mutex_lock(&queue->placing);
  weir_lock(WEIR_LOCK_QUEUES);
  place_in_order(queue, command, batch);
  place_record(queue, command);
  weir_unlock(WEIR_LOCK_QUEUES);
  if (!batch || command == batch->tail)
    pthread_mutex_unlock(&queue->placing);
}

/* Waiting for a command settles only its own queue. */
static void settle_other_queues(const struct weir_submission *submission) {
  for (cl_uint index = 0; weir_has_deferrals() && index < submission->wait_count; index++) {
    cl_command_queue other = submission->wait_list[index]->queue;
    if (other && other != submission->queue)
      weir_settle(other);
  }
}

cl_int weir_enqueue(const struct weir_submission *submission, struct weir_command *command) {
  settle_other_queues(submission);
  WEIR_TRY(admit(submission, command));
  cl_command_queue queue = submission->queue;
  if (!weir_is_in_order(queue)) {
    weir_lock(WEIR_LOCK_QUEUES);
    place_out_of_order(queue, command);
    weir_unlock(WEIR_LOCK_QUEUES);
  } else if (command->record) {
    place_checked(queue, command, submission->batch);
  } else {
    place_in_order(queue, command, submission->batch);
  }
  if (submission->batch)
    submission->batch->newest = command;
  return start(submission, command);
}

cl_int weir_enqueue_nothing(const struct weir_submission *submission, size_t count,
                            const cl_mem *objects) {
  struct weir_command *command = weir_new_command(submission, &NOTHING, 0, count);
  for (size_t index = 0; command && index < count; index++)
    weir_command_hold(command, objects[index]);
  return weir_enqueue(submission, command);
}

/* A marker or barrier with no wait list, in a queue that runs out of order. */
static cl_int enqueue_after_all(const struct weir_submission *submission) {
  cl_command_queue queue = submission->queue;
  weir_lock(WEIR_LOCK_QUEUES);
  struct weir_room room = {0};
  for (const struct weir_command *older = queue->newest; older; older = older->older) {
    room.edges++;
    if (older->follows_all)
      break;
  }
  struct weir_command *command = create_for(submission, &NOTHING, room);
  cl_int error = admit(submission, command);
  if (error == CL_SUCCESS) {
    for (struct weir_command *older = queue->newest; room.edges--; older = older->older)
      weir_command_follow(command, older, false);
    command->follows_all = true;
    place_out_of_order(queue, command);
  }
  weir_unlock(WEIR_LOCK_QUEUES);
  return error == CL_SUCCESS ? start(submission, command) : error;
}

static cl_int enqueue_fence(const struct weir_submission *submission) {
  WEIR_TRY(weir_check_submission(submission));
  if (submission->wait_count || weir_is_in_order(submission->queue))
    return weir_enqueue_nothing(submission, 0, NULL);
  return enqueue_after_all(submission);
}

cl_int clEnqueueMarkerWithWaitList(cl_command_queue command_queue, cl_uint num_events_in_wait_list,
                                   const cl_event *event_wait_list, cl_event *event) {
  WEIR_ENTER();
  return enqueue_fence(WEIR_SUBMISSION(CL_COMMAND_MARKER, false));
}

cl_int clEnqueueBarrierWithWaitList(cl_command_queue command_queue, cl_uint num_events_in_wait_list,
                                    const cl_event *event_wait_list, cl_event *event) {
  WEIR_ENTER();
  return enqueue_fence(WEIR_SUBMISSION(CL_COMMAND_BARRIER, false));
}

cl_int clEnqueueMarker(cl_command_queue command_queue, cl_event *event) {
  WEIR_ENTER();
  WEIR_CHECK(command_queue, weir_queue_kind);
  WEIR_REQUIRE(event, CL_INVALID_VALUE, "event is NULL");
  return enqueue_fence(
      &(struct weir_submission){.queue = command_queue, .type = CL_COMMAND_MARKER, .event = event});
}

cl_int clEnqueueBarrier(cl_command_queue command_queue) {
  WEIR_ENTER();
  return enqueue_fence(
      &(struct weir_submission){.queue = command_queue, .type = CL_COMMAND_BARRIER});
}

cl_int clEnqueueWaitForEvents(cl_command_queue command_queue, cl_uint num_events,
                              const cl_event *event_list) {
  WEIR_ENTER();
  WEIR_CHECK(command_queue, weir_queue_kind);
  WEIR_TRY(weir_check_events(num_events, event_list, &(cl_context){command_queue->context}));
  return enqueue_fence(&(struct weir_submission){.queue = command_queue,
                                                 .type = CL_COMMAND_BARRIER,
                                                 .wait_count = num_events,
                                                 .wait_list = event_list});
}

cl_int clFlush(cl_command_queue command_queue) {
  WEIR_ENTER();
  WEIR_CHECK(command_queue, weir_queue_kind);
  weir_settle(command_queue);
  weir_pool_flush(false);
  return CL_SUCCESS;
}

cl_int clFinish(cl_command_queue command_queue) {
  WEIR_ENTER();
  WEIR_CHECK(command_queue, weir_queue_kind);
  /* The checker learns from the marker what the host has waited for. */
  if (!atomic_load(&command_queue->pending) && !weir_settings()->checks)
    return report_fault(command_queue);
  struct weir_submission marker = {
      .queue = command_queue, .type = CL_COMMAND_MARKER, .blocks = true};
  return enqueue_fence(&marker);
}
