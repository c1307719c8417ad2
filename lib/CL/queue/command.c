/* The life of a command: blocked, running, ended. */
#include "queue/command.h"

#include "queue/event.h"
#include "queue/queue.h"
#include "scheduler/thread.h"
#include "waiting.h"

#include <stdlib.h>

enum {
  PAYLOAD_ALIGNMENT = _Alignof(max_align_t)
};

/* The list of followers of a command that has ended. */
static struct weir_edge closed;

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
      .spare_edges = edges,
      .held = (void **)(edges + room.edges),
      .payload = (char *)command + header,
  };
  return command;
}

struct weir_command *weir_command_retain(struct weir_command *command) {
  atomic_fetch_add_explicit(&command->references, 1, memory_order_relaxed);
  return command;
}

void weir_command_release(struct weir_command *command) {
  if (command && atomic_fetch_sub(&command->references, 1) == 1)
    free(command);
}

static void inherit_failure(struct weir_command *follower, const struct weir_command *ended) {
  if (atomic_load(&ended->status) < 0)
    atomic_store(&follower->error, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
}

void weir_command_follow(struct weir_command *command, struct weir_command *earlier,
                         bool passes_failure) {
  struct weir_edge *head = atomic_load(&earlier->followers);
  if (head != &closed) {
    struct weir_edge *edge = command->spare_edges++;
    *edge = (struct weir_edge){.follower = command, .passes_failure = passes_failure};
    atomic_fetch_add(&command->blockers, 1);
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
  command->action->run(command, first, end);
}

static void let_go(struct weir_command *command) {
  if (command->action->end)
    command->action->end(command);
  for (size_t index = 0; index < command->held_count; index++)
    weir_drop(command->held[index]);
}

void weir_command_abandon(struct weir_command *command) {
  let_go(command);
  free(command);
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
  let_go(command);
  if (command->queue)
    weir_queue_note_error(command);
  atomic_store(&command->status, atomic_load(&command->error));
  if (atomic_load(&command->has_sleepers))
    weir_wake_sleepers(&command->status);
  if (call_back(command))
    release_followers(command, ready);
  weir_command_release(command);
}

static void run_here(struct weir_command *command) {
  uint64_t started = command->action->is_kernel ? weir_now_ns() : 0;
  run_iterations(&command->work, 0, command->work.iterations);
  if (started)
    atomic_store_explicit(&command->work.busy_ns, weir_now_ns() - started, memory_order_relaxed);
}

/* Returns whether the command is over. If not, the pool has it. */
static bool launch(struct weir_command *command) {
  if (!command->action->run || !command->work.iterations || atomic_load(&command->error))
    return true;
  if (command->work.expected_ns < WEIR_SMALL_WORK_NS &&
      (!command->action->is_kernel || weir_stack_is_deep())) {
    run_here(command);
    return true;
  }
  if (weir_pool_submit(&command->work))
    return false;
  atomic_store(&command->error, WEIR_NO_MEMORY());
  return true;
}

static void drain(struct ready_list *ready) {
  while (ready->first) {
    struct weir_command *command = command_of(ready->first);
    ready->first = command->work.next;
    if (launch(command))
      end_command(command, ready);
  }
}

static void finish_work(struct weir_work *work) {
  struct ready_list ready = {NULL};
  end_command(command_of(work), &ready);
  drain(&ready);
}

void weir_command_start(struct weir_command *command) {
  struct ready_list ready = {NULL};
  unblock(command, &ready);
  drain(&ready);
}

cl_int weir_command_wait(struct weir_command *command) {
  /* The specification forbids a callback to wait, but programs do it, often for their own queue. */
  if (calling_back) {
    struct ready_list ready = {NULL};
    release_followers(calling_back, &ready);
    calling_back = NULL;
    drain(&ready);
  }
  if (atomic_load(&command->status) > CL_COMPLETE)
    weir_pool_help(command->work.owner, &command->status);
  for (;;) {
    cl_int status = atomic_load(&command->status);
    if (status <= CL_COMPLETE)
      return status;
    atomic_store(&command->has_sleepers, true);
    weir_sleep_on(&command->status, status, NULL);
  }
}
