/* A ticket stands for code that a server has outlined and is still generating. It keeps that server
 * busy until it is redeemed, which is done by making the same request again. */
#ifndef WEIR_TICKET_H
#define WEIR_TICKET_H

#include <stddef.h>
#include <weir/launch.h>

enum {
  WEIR_MAX_TICKETS = 3
};

/* A zeroed one is blank. */
struct weir_ticket {
  uint64_t number;
  struct weir_code outline; /* has no function */
};

/* Waits until one of these tickets can be redeemed at once, and returns its index. Since another
 * thread may take them meanwhile, it gives up after a moment, and then returns `count`. */
size_t weir_await_any_ticket(const uint64_t *numbers, size_t count);

/* For one that will not be redeemed. */
void weir_discard_ticket(struct weir_ticket *ticket);

#endif
