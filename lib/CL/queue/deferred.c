#include "queue/deferred.h"

#include "locks.h"

#include <sys/syscall.h>
#include <unistd.h>

/* The oldest first. It changes under WEIR_LOCK_QUEUES. */
static struct weir_deferral *_Atomic deferrals;

/* A deferral is chosen if it agrees with any field that is set. */
struct choice {
  bool all;
  bool own;
  cl_command_queue queue;
  const void *subject;
  uint64_t ticket;
};

void weir_defer(struct weir_deferral *deferral) {
  weir_command_hold_back(weir_command_retain(deferral->command));
  deferral->queue = deferral->command->queue;
  deferral->thread = syscall(SYS_gettid);
  deferral->next = NULL;
  weir_lock(WEIR_LOCK_QUEUES);
  struct weir_deferral *last = deferrals;
  while (last && last->next)
    last = last->next;
  if (last)
    last->next = deferral;
  else
    deferrals = deferral;
  weir_unlock(WEIR_LOCK_QUEUES);
}

bool weir_has_deferrals(void) {
  return deferrals != NULL;
}

static bool is_chosen(const struct weir_deferral *deferral, struct choice choice) {
  return choice.all || (choice.own && deferral->thread == syscall(SYS_gettid)) ||
         deferral->queue == choice.queue || deferral->subject == choice.subject ||
         deferral->ticket.number == choice.ticket;
}

static struct weir_deferral *take(struct choice choice) {
  weir_lock(WEIR_LOCK_QUEUES);
  struct weir_deferral *before = NULL, *taken = deferrals;
  for (; taken && !is_chosen(taken, choice); taken = taken->next)
    before = taken;
  if (taken && before)
    before->next = taken->next;
  else if (taken)
    deferrals = taken->next;
  weir_unlock(WEIR_LOCK_QUEUES);
  return taken;
}

static void settle(struct choice choice) {
  for (struct weir_deferral *deferral; weir_has_deferrals() && (deferral = take(choice));) {
    struct weir_command *command = deferral->command;
    deferral->redeem(deferral);
    weir_command_start(command);
    weir_command_release(command);
  }
}

void weir_settle(cl_command_queue queue) {
  if (weir_has_deferrals())
    settle((struct choice){.all = !queue, .own = true, .queue = queue});
}

void weir_settle_subject(const void *subject) {
  if (weir_has_deferrals())
    settle((struct choice){.subject = subject});
}

static size_t list_tickets(uint64_t numbers[WEIR_MAX_TICKETS]) {
  size_t count = 0;
  weir_lock(WEIR_LOCK_QUEUES);
  for (const struct weir_deferral *at = deferrals; at && count < WEIR_MAX_TICKETS; at = at->next)
    numbers[count++] = at->ticket.number;
  weir_unlock(WEIR_LOCK_QUEUES);
  return count;
}

void weir_settle_down_to(size_t kept) {
  uint64_t numbers[WEIR_MAX_TICKETS];
  for (size_t count; (count = list_tickets(numbers)) > kept;) {
    size_t ready = weir_await_any_ticket(numbers, count);
    if (ready < count)
      settle((struct choice){.ticket = numbers[ready]});
  }
}
