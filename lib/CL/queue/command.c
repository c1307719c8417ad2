/* The life of a command: blocked, running, ended. */
#include "queue/command.h"

#include "queue/deferred.h"
#include "queue/event.h"
#include "queue/queue.h"
#include "queue/serial.h"
#include "scheduler/thread.h"
#include "settings.h"
#include "waiting.h"

#include <stdlib.h>

enum {
  PAYLOAD_ALIGNMENT = _Alignof(max_align_t),
  MAX_DEPTH = 16,
  SEARCH_STEPS = 64,
};

/* The list of followers of a command that has ended. */
static struct weir_edge closed;
static unsigned fork_depth;

void weir_commands_note_fork(void) {
  fork_depth++;
}

static struct weir_command *command_of(struct weir_work *work) {
  return (struct weir_command *)work;
}

static void run_iterations(struct weir_work *work, uint64_t first, uint64_t end);
static void finish_work(struct weir_work *work);

struct weir_command *weir_command_create(const struct weir_action *action, struct weir_room room) {
  size_t header = sizeof(struct weir_command) + room.edges * sizeof(struct weir_edge) +
                  room.holds * sizeof(void *);
  header = (header + PAYLOAD_ALIGNMENT - 1) / PAYLOAD_ALIGNMENT * PAYLOAD_ALIGNMENT;
  size_t size = 0;
  if (__builtin_add_overflow(header, room.payload_bytes, &size))
    return NULL;
  struct weir_command *command = malloc(size);
  if (!command)
    return NULL;
  struct weir_edge *edges = (struct weir_edge *)(command + 1);
  *command = (struct weir_command){
      .work = {.iterations = 1, .grain = 1, .run = run_iterations, .finish = finish_work},
      .action = action,
      .status = CL_SUBMITTED,
      .references = 1,
      .blockers = 1,
      .fork_depth = fork_depth,
      .spare_edges = edges,
      .held = (void **)(edges + room.edges),
      .payload = (char *)command + header,
  };
  return command;
}

struct weir_command *weir_command_create_recorded(const struct weir_action *action,
                                                  struct weir_room room) {
  struct weir_command *command = weir_command_create(action, room);
  if (command && weir_settings()->checks && !(command->record = weir_record_create())) {
    free(command);
    return NULL;
  }
  return command;
}

struct weir_command *weir_command_retain(struct weir_command *command) {
  atomic_fetch_add_explicit(&command->references, 1, memory_order_relaxed);
  return command;
}

void weir_command_release(struct weir_command *command) {
  if (!command || atomic_fetch_sub(&command->references, 1) != 1)
    return;
  if (command->record)
    weir_record_release(command->record);
  free(command);
}

static void inherit_failure(struct weir_command *follower, const struct weir_command *ended) {
  if (atomic_load(&ended->status) < 0)
    atomic_store(&follower->error, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
}

void weir_command_follow(struct weir_command *command, struct weir_command *earlier,
                         bool passes_failure) {
  if (command->record && earlier->record)
    weir_record_wait_for(command->record, earlier->record);
  struct weir_edge *head = atomic_load(&earlier->followers);
  /* The thread that ended it before a fork, and was about to close the list, is not in the child.
   */
  bool is_orphan =
      earlier->fork_depth != fork_depth && atomic_load(&earlier->status) <= CL_COMPLETE;
  if (head != &closed && !is_orphan) {
    struct weir_edge *edge = command->spare_edges++;
    *edge = (struct weir_edge){.follower = command, .passes_failure = passes_failure};
    atomic_fetch_add(&command->blockers, 1);
    if (command->record)
      command->awaits_host |= earlier->awaits_host;
    while (head != &closed) {
      edge->next = head;
      if (atomic_compare_exchange_weak(&earlier->followers, &head, edge))
        return;
    }
    atomic_fetch_sub(&command->blockers, 1);
  }
  if (passes_failure)
    inherit_failure(command, earlier);
}

__attribute__((cold)) static void run_timed(struct weir_command *command, uint64_t first,
                                            uint64_t end) {
  struct weir_stint stint = weir_chunk_begin(command->timing);
  command->action->run(command, first, end);
  weir_chunk_end(command->timing, stint);
}

/* The thread that gets iteration 0 need not be the first to run, so any may find the command
 * waiting. */
static void run_iterations(struct weir_work *work, uint64_t first, uint64_t end) {
  struct weir_command *command = command_of(work);
  if (atomic_load(&command->status) == CL_SUBMITTED &&
      atomic_exchange(&command->status, CL_RUNNING) == CL_SUBMITTED) {
    if (command->is_profiled)
      command->started_ns = weir_now_ns();
    weir_event_notify(command);
  }
  if (command->timing)
    run_timed(command, first, end);
  else
    command->action->run(command, first, end);
}

static void let_go(struct weir_command *command) {
  if (command->action->end)
    command->action->end(command);
  for (size_t index = 0; index < command->held_count; index++)
    weir_drop(command->held[index]);
}

/* Commands that are ready to run, linked through work.next. */
struct ready_list {
  struct weir_work *first;
};

static void unblock(struct weir_command *command, struct ready_list *ready) {
  if (atomic_fetch_sub(&command->blockers, 1) == 1) {
    command->work.next = ready->first;
    ready->first = &command->work;
  }
}

static void release_followers(struct weir_command *command, struct ready_list *ready) {
  if (command->queue)
    weir_queue_retire(command);
  struct weir_edge *edge = atomic_exchange(&command->followers, &closed);
  while (edge) {
    struct weir_edge followed = *edge;
    if (followed.passes_failure)
      inherit_failure(followed.follower, command);
    if (command->record && followed.follower->record)
      weir_record_pass_on(command->record, followed.follower->record);
    unblock(followed.follower, ready);
    edge = followed.next;
  }
}

/* The command whose last callbacks this thread is in, while it still holds back its followers. */
static _Thread_local struct weir_command *calling_back;

/* Callbacks come before followers, so that they are over when a later command has ended. Returns
 * false if one of them waited, and so let the followers go. */
static bool call_back(struct weir_command *command) {
  if (!atomic_load(&command->callbacks))
    return true;
  struct weir_command *outer = calling_back;
  calling_back = command;
  weir_event_notify(command);
  bool holds_back = calling_back == command;
  calling_back = outer;
  return holds_back;
}

static void end_command(struct weir_command *command, struct ready_list *ready) {
  if (command->is_profiled) {
    command->ended_ns = weir_now_ns();
    command->started_ns = command->started_ns ? command->started_ns : command->ended_ns;
  }
  if (command->record)
    weir_record_end(command->record,
                    atomic_load(&command->error) != CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  if (command->timing)
    weir_timing_end(command->timing);
  let_go(command);
  if (command->queue)
    weir_queue_note_error(command);
  atomic_store(&command->status, atomic_load(&command->error));
  if (atomic_load(&command->has_sleepers))
    weir_wake_sleepers(&command->status);
  if (command->baton && atomic_load(&command->callbacks))
    weir_let_overtake(command);
  else if (command->baton)
    unblock(command->baton, ready);
  if (call_back(command))
    release_followers(command, ready);
  weir_command_release(command);
}

/* Returns whether the command is over. If not, the pool has it. */
static bool launch(struct weir_command *command) {
  struct weir_work *work = &command->work;
  if (!command->action->run || !work->iterations || atomic_load(&command->error))
    return true;
  if (work->expected_ns < WEIR_SMALL_WORK_NS && !command->is_unbounded &&
      (!command->needs_deep_stack || weir_stack_is_deep())) {
    run_iterations(work, 0, work->iterations);
    return true;
  }
  if (weir_pool_submit(work))
    return false;
  atomic_store(&command->error, WEIR_NO_MEMORY());
  return true;
}

/* A callback may start a command whose callback starts the next, and so on. From some depth on,
 * such a command is left for the loop that called back. */
static _Thread_local struct {
  unsigned depth;
  struct ready_list postponed;
} draining;

static struct weir_command *take_ready(struct ready_list *ready) {
  struct ready_list *list = ready->first ? ready : &draining.postponed;
  struct weir_work *work = list->first;
  if (work)
    list->first = work->next;
  return command_of(work);
}

static void drain(struct ready_list *ready) {
  draining.depth++;
  for (struct weir_command *command; (command = take_ready(ready));)
    if (launch(command))
      end_command(command, ready);
  draining.depth--;
}

static void finish_work(struct weir_work *work) {
  struct ready_list ready = {NULL};
  end_command(command_of(work), &ready);
  drain(&ready);
}

/* A block that is being freed may have come to follow it. */
void weir_command_abandon(struct weir_command *command) {
  atomic_store(&command->error, CL_OUT_OF_HOST_MEMORY);
  command->queue = NULL;
  struct ready_list ready = {NULL};
  end_command(command, &ready);
  if (ready.first)
    drain(&ready);
}

void weir_command_start(struct weir_command *command) {
  if (draining.depth >= MAX_DEPTH) {
    unblock(command, &draining.postponed);
    return;
  }
  struct ready_list ready = {NULL};
  unblock(command, &ready);
  drain(&ready);
}

/* Searches a part of what follows a command that has not ended, all of which is therefore alive. */
static bool leads_to(const struct weir_command *command, const struct weir_work *goal,
                     unsigned *steps_left) {
  if (&command->work == goal)
    return true;
  for (const struct weir_edge *edge = atomic_load(&command->followers); edge && *steps_left;
       edge = edge->next) {
    --*steps_left;
    if (leads_to(edge->follower, goal, steps_left))
      return true;
  }
  return false;
}

static bool precedes(const struct weir_work *running, const struct weir_work *later) {
  return leads_to((const struct weir_command *)running, later, &(unsigned){SEARCH_STEPS});
}

cl_int weir_command_wait(struct weir_command *command) {
  /* The specification forbids a callback to wait, but programs do it, often for their own queue. */
  struct ready_list ready = {NULL};
  if (calling_back)
    release_followers(calling_back, &ready);
  calling_back = NULL;
  drain(&ready);
  if (atomic_load(&command->status) > CL_COMPLETE)
    weir_settle(command->queue);
  if (atomic_load(&command->status) > CL_COMPLETE)
    weir_pool_help(&(struct weir_wait){&command->work, &command->status, precedes});
  for (;;) {
    cl_int status = atomic_load(&command->status);
    if (status <= CL_COMPLETE) {
      weir_command_observe(command);
      return status;
    }
    atomic_store(&command->has_sleepers, true);
    weir_sleep_on(&command->status, status, NULL);
  }
}
