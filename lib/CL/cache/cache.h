/* The cache of the compiler's replies, which processes share without locks. A fault in it is never
 * an error: it costs a build. */
#ifndef WEIR_CACHE_H
#define WEIR_CACHE_H

#include "format/wire.h"

#include <limits.h>

struct weir_cache {
  char folder[PATH_MAX - 64]; /* empty if there is none */
  uint64_t limit;             /* in bytes */
};

/* The file of an entry. */
struct weir_cache_path {
  char text[PATH_MAX];
};

/* Only notes the folder `parent`/`name`, as an absolute path. `parent` may be NULL. */
void weir_cache_choose(struct weir_cache *cache, const char *parent, const char *name,
                       uint64_t limit);

/* True if the entry is whole and the files that it depends on are as they were. */
bool weir_cache_find(const struct weir_cache *cache, struct weir_digest key,
                     struct weir_owner *owner, struct weir_reply *reply);

/* True if the entry is now on disk. */
bool weir_cache_store(const struct weir_cache *cache, struct weir_digest key,
                      const struct weir_reply *reply);

/* Copies a program's own files into a folder, for tools that show source. The path is empty if they
 * could not be written. */
struct weir_cache_path weir_cache_store_source(const struct weir_cache *cache,
                                               const struct weir_container *program);

struct weir_cache_path weir_cache_path(const struct weir_cache *cache, struct weir_digest key);

#endif
