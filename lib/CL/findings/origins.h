/* Where the objects that are alive were made, for the report of leaks at exit. */
#ifndef WEIR_ORIGINS_H
#define WEIR_ORIGINS_H

#include <stdint.h>

struct weir_origin;

/* Notes that the entry point `call` makes `noun`, such as "a kernel". The application holds it for
 * as long as *counts, unless that is NULL, has a reference in its high half. Gives NULL unless
 * leaks are looked for. */
struct weir_origin *weir_note_origin(const char *call, const char *noun,
                                     const _Atomic uint64_t *counts);
/* Takes NULL. */
void weir_forget_origin(struct weir_origin *origin);

#endif
