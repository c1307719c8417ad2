/* A watched launch: one that is checked, or run in another order. Its groups run one after another
 * on one thread, so the checker needs no locks and gives the same reports every time. */
#ifndef WEIR_WATCH_H
#define WEIR_WATCH_H

#include <stdbool.h>
#include <weir/host.h>
#include <weir/launch.h>

struct weir_watch;

/* Whether the settings ask for it. */
bool weir_launches_are_watched(void);

/* Runs every group, and reports what it finds. False if memory ran out on the way. */
bool weir_watch_run(const struct weir_watch *watch, const struct weir_code *code,
                    const struct weir_launch *launch, void *local_memory, void *private_memory);

#endif
