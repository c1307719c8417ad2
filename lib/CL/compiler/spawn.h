/* Starting weircc from inside any application. */
#ifndef WEIR_SPAWN_H
#define WEIR_SPAWN_H

#include <sys/types.h>
#include <weir/container.h>

/* The path of the weircc that belongs to this driver. */
const char *weir_weircc_path(void);

/* Holds on to the file that is there now, so that this process keeps the compiler that matches its
 * driver through an upgrade. */
void weir_pin_weircc(void);

/* Tells apart the builds of weircc and of LLVM. It is of those that a server would start with now.
 */
struct weir_digest weir_compiler_version(void);

/* Starts a server on `socket`. The child only forks the server and ends. Returns an errno or 0. */
int weir_spawn_server(int socket, pid_t *child);

#endif
