/* Command queues, and what all clEnqueue* calls have in common. Such a call goes:
 *
 *   WEIR_TRY(weir_check_submission(&submission));
 *   ... its own checks ...
 *   command = weir_new_command(&submission, &action, payload_bytes, holds);
 *   ... fill in the payload, the iterations and the holds ...
 *   return weir_enqueue(&submission, command); */
#ifndef WEIR_QUEUE_H
#define WEIR_QUEUE_H

#include "context.h"
#include "queue/command.h"

#include <pthread.h>

struct _cl_command_queue {
  struct weir_object object;
  cl_context context;
  cl_device_id device;
  _Atomic cl_command_queue_properties properties;
  cl_queue_properties property_list[3];
  size_t property_length;
  bool is_timed; /* for a profile */
  /* The commands that have not ended. */
  atomic_size_t pending;
  /* Why a command could not run, until a call that waits reports it. */
  atomic_int fault;
  /* What the next command follows: in order the newest command, otherwise the newest barrier. */
  struct weir_command *_Atomic gate;
  /* Out of order: the commands that have not ended, under WEIR_LOCK_QUEUES. */
  struct weir_command *newest;
  struct weir_queue_clocks clocks;
  pthread_mutex_t placing; /* in order, and only with checks */
};

extern struct weir_kind weir_queue_kind;

static inline bool weir_is_in_order(cl_command_queue queue) {
  return !(atomic_load(&queue->properties) & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
}

/* Commands that are enqueued one by one, and take a single place in an in-order queue. The first
 * must be held back until the last is enqueued, and each other must wait for an earlier one. */
struct weir_batch {
  struct weir_command *tail; /* the last, which the queue's later commands follow */
  struct weir_command *newest;
  /* What the next waits for, as if they were in its wait list. */
  struct weir_command **after;
  size_t after_count;
};

struct weir_saved_transfer;

struct weir_submission {
  cl_command_queue queue;
  cl_command_type type;
  cl_uint wait_count;
  const cl_event *wait_list;
  cl_event *event;
  bool blocks;
  struct weir_batch *batch;
  /* If not NULL, a copy or fill is only checked, and described there. */
  struct weir_saved_transfer *saved;
};

/* From the parameters of a clEnqueue* call, by their names in Khronos' header. */
#define WEIR_SUBMISSION(type, blocks)                                                              \
  (&(const struct weir_submission){command_queue, (type), num_events_in_wait_list,                 \
                                   event_wait_list, event, (blocks), NULL, NULL})

cl_int weir_check_submission(const struct weir_submission *submission);
/* NULL if there is no memory. */
struct weir_command *weir_new_command(const struct weir_submission *submission,
                                      const struct weir_action *action, size_t payload_bytes,
                                      size_t holds);
/* An event for a new command, which is profiled if its queue is. NULL if there is no memory. */
cl_event weir_event_for(struct weir_command *command);
/* Takes over the command, which may be NULL. */
cl_int weir_enqueue(const struct weir_submission *submission, struct weir_command *command);
/* Enqueues a command that does nothing but keep some memory objects alive. */
cl_int weir_enqueue_nothing(const struct weir_submission *submission, size_t count,
                            const cl_mem *objects);

/* For a command that ends: just before it gets its final status, and after. */
void weir_queue_note_error(const struct weir_command *command);
void weir_queue_retire(struct weir_command *command);

#endif
