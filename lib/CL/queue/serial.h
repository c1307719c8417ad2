/* With checks on, commands run one at a time, in the order of the calls that enqueued them. So a
 * program with a missing wait does what its author meant, its report is the race and none of the
 * symptoms, and every run goes the same way. The audit does not hear of this order. */
#ifndef WEIR_SERIAL_H
#define WEIR_SERIAL_H

#include "queue/command.h"

/* With WEIR_LOCK_QUEUES held, once the command has all its other edges. It takes one more. */
void weir_serialise(struct weir_command *command);
/* For a command that seems to wait for something: later ones need no longer wait for it. */
void weir_let_overtake(struct weir_command *command);

#endif
