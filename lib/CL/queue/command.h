/* Commands, and the graph of what waits for what.
 *
 * A command starts when the last command that it follows has ended. One that is known to be small
 * then runs at once on the thread that noticed, which may be the one that enqueues it; any other
 * goes to the pool. None of this takes a lock; tests/models/commands.pml checks its ordering. */
#ifndef WEIR_COMMAND_H
#define WEIR_COMMAND_H

#include "audit/audit.h"
#include "object.h"
#include "profile/profile.h"
#include "scheduler/pool.h"

struct weir_command;

/* What a kind of command does. Any function may be NULL. */
struct weir_action {
  /* Runs some of the command's iterations, on any thread. */
  void (*run)(struct weir_command *command, uint64_t first, uint64_t end);
  /* Called once when the command is over, also if it never ran. */
  void (*end)(struct weir_command *command);
  /* Tells the command's record what it will do. The call that enqueues it may wait for its end. */
  void (*describe)(struct weir_command *command, bool blocks);
};

/* Says that `follower` waits for the command in whose list this is. */
struct weir_edge {
  struct weir_command *follower;
  struct weir_edge *next;
  bool passes_failure;
};

struct weir_event_callback;

struct weir_command {
  /* A new command has one iteration, which takes no time. */
  struct weir_work work;
  const struct weir_action *action;
  cl_command_queue queue; /* NULL for a user event */
  cl_command_type type;
  struct weir_record *record; /* NULL with no checks, or if it is the driver's own */
  struct weir_command *baton; /* see serial.h */
  struct weir_timing *timing; /* NULL with no profile */
  atomic_int status;
  /* The status to end with, if not CL_COMPLETE. */
  atomic_int error;
  atomic_uint references;
  /* The commands that it still waits for, and one more until it is started. */
  atomic_uint blockers;
  atomic_bool has_sleepers;
  bool is_profiled;
  /* It may take any time, or wait for the application, whatever is expected of it. */
  bool is_unbounded;
  bool needs_deep_stack;
  /* The application needs another call to learn anything of it: see deferred.h. */
  bool is_unseen;
  /* It is a user event or calls the application, or follows such a one that had not ended. */
  bool awaits_host;
  unsigned fork_depth; /* of the process that created it */
  struct weir_edge *_Atomic followers;
  struct weir_event_callback *_Atomic callbacks;
  cl_ulong queued_ns;
  cl_ulong started_ns;
  cl_ulong ended_ns;
  /* In the queue's list of commands that have not ended, if it runs out of order. */
  struct weir_command *older;
  struct weir_command *newer;
  bool is_listed;
  bool follows_all; /* it waits for all that are older */
  /* These point into the command's own allocation. */
  struct weir_edge *spare_edges;
  void **held;
  size_t held_count;
  void *payload;
};

/* How much a command must have room for. */
struct weir_room {
  size_t payload_bytes;
  size_t holds;
  size_t edges;
};

/* A command with one reference, which goes when the command ends. NULL if there is no memory. */
struct weir_command *weir_command_create(const struct weir_action *action, struct weir_room room);
/* The same, for one that the application asks for, which the checker follows. */
struct weir_command *weir_command_create_recorded(const struct weir_action *action,
                                                  struct weir_room room);
struct weir_command *weir_command_retain(struct weir_command *command);
void weir_command_release(struct weir_command *command);

/* Keeps an object, which may be NULL, alive until the command ends. */
static inline void weir_command_hold(struct weir_command *command, void *object) {
  command->held[command->held_count++] = weir_hold(object);
}

/* Only before the command is started. */
void weir_command_follow(struct weir_command *command, struct weir_command *earlier,
                         bool passes_failure);
/* Makes it need one more weir_command_start. */
static inline void weir_command_hold_back(struct weir_command *command) {
  atomic_fetch_add(&command->blockers, 1);
}
/* Lets it run once nothing blocks it. It may be gone by the time this returns. */
void weir_command_start(struct weir_command *command);
/* Ends a command that was never started, and frees it. */
void weir_command_abandon(struct weir_command *command);

/* Works, or sleeps, until the command has ended. Returns its final status. */
cl_int weir_command_wait(struct weir_command *command);

/* For wherever else the application learns that a command has ended. */
static inline void weir_command_observe(const struct weir_command *command) {
  if (command->record)
    weir_record_observe(command->record);
}

/* For a forked child. */
void weir_commands_note_fork(void);

#endif
