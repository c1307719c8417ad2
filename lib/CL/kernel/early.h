/* A kernel's first launch, enqueued when only the outline of its code is known. */
#ifndef WEIR_EARLY_H
#define WEIR_EARLY_H

#include "kernel/execution.h"
#include "queue/queue.h"

/* Whether the application needs another call to learn anything of a launch. The kernel's arguments
 * must be valid. */
bool weir_runs_unseen(cl_kernel kernel, const struct weir_routine *routine);

bool weir_may_enqueue_early(const struct weir_submission *submission, cl_kernel kernel,
                            const struct weir_routine *routine);

/* As weir_enqueue, for a launch that was laid out by the ticket's outline. Leaves the ticket blank
 * if it has taken it over. */
cl_int weir_enqueue_early(const struct weir_submission *submission, struct weir_command *command,
                          const struct weir_variant *variant, struct weir_ticket *ticket);

/* Tells the application why there is no code, and frees the log, which may be NULL. */
void weir_report_no_code(cl_context context, const struct weir_routine *routine, char *log);

#endif
