#include "kernel/early.h"

#include "format/wire.h"
#include "memory/memory.h"
#include "queue/deferred.h"
#include "settings.h"

#include <stdlib.h>

struct early_launch {
  struct weir_deferral deferral;
  struct weir_routine *routine; /* its executable is held */
  cl_context context;           /* held */
  struct weir_variant variant;
};

static bool is_observed(const struct weir_submission *submission) {
  const struct weir_settings *settings = weir_settings();
  return weir_launches_are_watched() || settings->profile || settings->compiler.explain ||
         (submission->event &&
          atomic_load(&submission->queue->properties) & CL_QUEUE_PROFILING_ENABLE);
}

bool weir_runs_unseen(cl_kernel kernel, const struct weir_routine *routine) {
  uint32_t flags = routine->info->flags;
  if (flags & WEIR_KERNEL_PRINTS || !(flags & WEIR_KERNEL_CONFINED) || kernel->indirect_access)
    return false;
  for (uint32_t index = 0; index < kernel->info->argument_count; index++)
    if (kernel->bindings[index].is_svm || weir_is_in_sight(kernel->bindings[index].memory))
      return false;
  return true;
}

bool weir_may_enqueue_early(const struct weir_submission *submission, cl_kernel kernel,
                            const struct weir_routine *routine) {
  /* A user who sets a limit of time expects the call to say when it is passed. */
  return weir_runs_unseen(kernel, routine) && !submission->batch && !is_observed(submission) &&
         !weir_settings()->compiler.build_seconds &&
         weir_compute_units(submission->queue->device) > 1;
}

void weir_report_no_code(cl_context context, const struct weir_routine *routine, char *log) {
  if (!log)
    return;
  weir_explain_failure("CL_OUT_OF_RESOURCES", "no code could be made for %s: %s",
                       routine->info->name, log);
  weir_context_notify(context, log);
  free(log);
}

static void redeem(struct weir_deferral *deferral) {
  struct early_launch *early = (struct early_launch *)deferral;
  struct weir_execution *execution = deferral->command->payload;
  char *log = NULL;
  cl_int error = weir_redeem_code(early->routine, &early->variant, &deferral->ticket,
                                  &execution->choice, &execution->code, &log);
  if (deferral->ticket.number)
    weir_discard_ticket(&deferral->ticket);
  weir_report_no_code(early->context, early->routine, log);
  if (error == CL_SUCCESS &&
      memcmp(execution->code, &deferral->ticket.outline, WEIR_OUTLINE_BYTES) != 0)
    error = WEIR_FAIL(CL_OUT_OF_RESOURCES, "the compiler was replaced during the launch");
  if (error != CL_SUCCESS)
    atomic_store(&deferral->command->error, error);
  weir_drop(early->routine->executable);
  weir_drop(early->context);
  free(early);
}

cl_int weir_enqueue_early(const struct weir_submission *submission, struct weir_command *command,
                          const struct weir_variant *variant, struct weir_ticket *ticket) {
  struct early_launch *early = malloc(sizeof *early);
  if (!early) {
    weir_command_abandon(command);
    return WEIR_NO_MEMORY();
  }
  struct weir_routine *routine = ((struct weir_execution *)command->payload)->routine;
  *early = (struct early_launch){
      .deferral = {.command = command, .subject = routine, .ticket = *ticket, .redeem = redeem},
      .routine = routine,
      .context = weir_hold(submission->queue->context),
      .variant = *variant};
  ticket->number = 0;
  weir_hold(routine->executable);
  /* The next kernel's outline takes a core too. */
  unsigned units = weir_compute_units(submission->queue->device);
  size_t kept = (units < WEIR_MAX_TICKETS ? units : WEIR_MAX_TICKETS) - 1;
  command->is_unseen = true;
  weir_defer(&early->deferral);
  cl_int error = weir_enqueue(submission, command);
  weir_settle_down_to(kept);
  return error;
}
