/* Starting weircc from inside any application. */
#ifndef WEIR_SPAWN_H
#define WEIR_SPAWN_H

#include <sys/types.h>

/* The path of the weircc that belongs to this driver. */
const char *weir_weircc_path(void);

/* Starts a server on `socket`. The child only forks the server and ends. Returns an errno or 0. */
int weir_spawn_server(int socket, pid_t *child);

#endif
