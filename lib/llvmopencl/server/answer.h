/* The work of the compile server, apart from its socket. */
#ifndef WEIR_ANSWER_H
#define WEIR_ANSWER_H

#include "format/wire.h"

/* Receives a reply, which is valid only during the call. */
typedef void weir_reply_sink(struct weir_reply *reply);

/* Does what the request asks and passes the reply on, before it clears up. Code is for the
 * driver's architecture, which is the same in every call. NULL means this program's own. */
void weir_answer(const struct weir_request *request, const char *architecture,
                 weir_reply_sink *sink);

#endif
