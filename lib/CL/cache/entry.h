/* The bytes of a cache entry: a reply's output, the rest of the reply, and a footer. The output
 * comes first so that an entry which holds a shared object is one. */
#ifndef WEIR_ENTRY_H
#define WEIR_ENTRY_H

#include "format/wire.h"

/* Appends the entry to a writing codec. */
void weir_entry_write(struct weir_codec *codec, struct weir_digest key,
                      const struct weir_reply *reply);

/* False unless `entry` is whole and was written for this key. The reply points into it. */
bool weir_entry_read(struct weir_bytes entry, struct weir_digest key, struct weir_owner *owner,
                     struct weir_reply *reply);

#endif
