/* The compile servers of this process. They start when needed and are kept for later builds. */
#ifndef WEIR_SERVER_H
#define WEIR_SERVER_H

#include "compiler/ticket.h"
#include "format/wire.h"

/* Sends a request to a server that was started as `version`, and waits for the reply, whose memory
 * goes to `owner`. If the server cannot start, dies or takes more than `seconds`, the reply's log
 * says so. False if memory ran out.
 *
 * Given a blank ticket, it may fill that in and return with WEIR_OUTCOME_UNDER_WAY. Given any
 * other, it redeems it. The ticket may be NULL. */
bool weir_server_ask(const struct weir_request *request, struct weir_digest version,
                     uint64_t seconds, struct weir_ticket *ticket, struct weir_owner *owner,
                     struct weir_reply *reply);

void weir_server_stop_idle(void);

#endif
