/* Launches that were enqueued before their code was ready, so that several kernels compile at once.
 *
 * No thread of the driver waits for that code, since it would need descriptors and the dynamic
 * loader's lock at times when the application may count on having them. Instead every call through
 * which the application could come to wait for such a launch, or see its effect, settles it. */
#ifndef WEIR_DEFERRED_H
#define WEIR_DEFERRED_H

#include "compiler/ticket.h"
#include "queue/command.h"

struct weir_deferral {
  struct weir_command *command;
  const void *subject; /* what is being compiled */
  struct weir_ticket ticket;
  /* Gives the command its code or its error, and frees the deferral. */
  void (*redeem)(struct weir_deferral *deferral);
  /* The rest is filled in. */
  cl_command_queue queue;
  long thread; /* by its id in the system, which a forked child does not share */
  struct weir_deferral *next;
};

/* Holds the command back until it is settled. Call it before the command is enqueued. */
void weir_defer(struct weir_deferral *deferral);

bool weir_has_deferrals(void);

/* Each of these waits for the code of some deferred launches, and lets them start. Other threads'
 * launches on other queues are left alone, lest one thread's long build stall all. */

/* Those of this thread, and those of a queue. NULL stands for every queue. */
void weir_settle(cl_command_queue queue);
void weir_settle_subject(const void *subject);
/* Those whose code comes first, until no more than `kept` are left. */
void weir_settle_down_to(size_t kept);

#endif
