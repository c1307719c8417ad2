/* The keys of the cache. */
#ifndef WEIR_KEY_H
#define WEIR_KEY_H

#include "format/wire.h"

/* A digest of all that decides the reply, apart from the files on disk that it depends on: the
 * request, the compiler's version and, for code, the CPU. False if memory ran out. */
bool weir_request_key(const struct weir_request *request, struct weir_digest version,
                      struct weir_digest *key);

#endif
