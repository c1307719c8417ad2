/* Each command has a baton: an empty command of the driver's own, which it starts when it ends, and
 * which the next one follows. A command that may wait for the application has none, since what it
 * waits for may be a later command. */
#include "queue/serial.h"

#include "queue/queue.h"

static struct weir_command *last_baton;

static void do_nothing(struct weir_command *baton, uint64_t first, uint64_t end) {
  (void)baton;
  (void)first;
  (void)end;
}

void weir_serialise(struct weir_command *command) {
  static const struct weir_action handing_over = {.run = do_nothing};
  if (command->type == CL_COMMAND_MARKER || command->type == CL_COMMAND_BARRIER)
    return;
  /* The command that holds a parent's baton does not run in a forked child. */
  if (last_baton && last_baton->fork_depth == command->fork_depth)
    weir_command_follow(command, last_baton, false);
  command->awaits_host |=
      command->type == CL_COMMAND_NATIVE_KERNEL || command->type == CL_COMMAND_SVM_FREE;
  struct weir_command *baton =
      command->awaits_host ? NULL : weir_command_create(&handing_over, (struct weir_room){0});
  if (!baton)
    return;
  baton->work.owner = baton;
  baton->work.units = command->work.units;
  command->baton = baton;
  weir_command_release(last_baton);
  last_baton = weir_command_retain(baton);
}

/* What follows the baton must not run on this thread, which is in the middle of something. */
void weir_let_overtake(struct weir_command *command) {
  struct weir_command *baton = command->baton;
  if (!baton)
    return;
  command->baton = NULL;
  baton->is_unbounded = true;
  weir_command_start(baton);
  weir_pool_flush(true);
}
