/* The reply to a request, from the cache or from a server. */
#ifndef WEIR_FETCH_H
#define WEIR_FETCH_H

#include "cache/cache.h"
#include "compiler/compiler.h"

/* A zeroed one is empty. Release its owner. */
struct weir_fetched {
  struct weir_reply reply;
  /* The cache's file, which starts with the reply's output, or the empty string. */
  struct weir_cache_path file;
  bool is_cached; /* it was there already */
  struct weir_owner owner;
};

/* False if memory ran out. The ticket is as for weir_server_ask. */
bool weir_fetch(const struct weir_request *request, struct weir_ticket *ticket,
                struct weir_fetched *fetched);

/* As weir_cache_store_source. */
struct weir_cache_path weir_store_source(const struct weir_container *program);

#endif
