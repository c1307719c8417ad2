/* Which commands may still use a USM block, so that freeing it can wait for just those. */
#ifndef WEIR_USES_H
#define WEIR_USES_H

#include "memory/blocks.h"

/* Notes that a command, which is not yet enqueued, uses the block that holds `address`, or any
 * block of its context if that is NULL. If there is no memory for the note, the command fails. */
void weir_note_use(struct weir_command *command, const void *address);

/* Ends the life of the USM block that starts at `pointer`. Its storage is freed once the commands
 * that may use it have ended, which the call waits for if asked to. */
cl_int weir_free_usm_block(cl_context context, const void *pointer, bool waits);

#endif
