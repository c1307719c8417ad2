/* Puts the cache in front of the compile servers. */
#include "compiler/fetch.h"

#include "cancellation.h"
#include "compiler/key.h"
#include "compiler/server.h"
#include "compiler/spawn.h"
#include "settings.h"

#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

enum {
  DEFAULT_CACHE_MEGABYTES = 1024,
  DEFAULT_BUILD_SECONDS = 600
};

static struct weir_cache cache;

static bool is_set(const char *setting) {
  return setting && *setting;
}

static uint64_t or_default(uint64_t setting, uint64_t fallback) {
  return setting == 0 ? fallback : setting < INT32_MAX ? setting : INT32_MAX;
}

static void choose_cache(void) {
  const struct weir_compiler_settings *settings = &weir_settings()->compiler;
  uint64_t limit = or_default(settings->cache_megabytes, DEFAULT_CACHE_MEGABYTES) << 20;
  if (is_set(settings->cache_dir))
    weir_cache_choose(&cache, settings->cache_dir, "", limit);
  else if (is_set(settings->cache_home) && *settings->cache_home == '/')
    weir_cache_choose(&cache, settings->cache_home, "/weir", limit);
  else if (is_set(settings->home))
    weir_cache_choose(&cache, settings->home, "/.cache/weir", limit);
}

void weir_compiler_start(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  WEIR_DEFER_CANCELLATION();
  pthread_once(&once, choose_cache);
  weir_pin_weircc();
}

static bool find(struct weir_digest key, struct weir_fetched *fetched) {
  if (!weir_cache_find(&cache, key, &fetched->owner, &fetched->reply))
    return false;
  fetched->file = weir_cache_path(&cache, key);
  fetched->is_cached = true;
  return true;
}

bool weir_fetch(const struct weir_request *request, struct weir_ticket *ticket,
                struct weir_fetched *fetched) {
  WEIR_DEFER_CANCELLATION();
  struct weir_digest version = weir_compiler_version();
  struct weir_digest key;
  if (!weir_request_key(request, version, &key))
    return false;
  if (!(ticket && ticket->number) && find(key, fetched))
    return true;
  char folder[PATH_MAX];
  struct weir_request from_here = *request;
  from_here.folder = getcwd(folder, sizeof folder);
  uint64_t seconds = or_default(weir_settings()->compiler.build_seconds, DEFAULT_BUILD_SECONDS);
  if (!weir_server_ask(&from_here, version, seconds, ticket, &fetched->owner, &fetched->reply))
    return false;
  /* If the compiler has changed meanwhile, either of the two may have answered. */
  if (fetched->reply.outcome != WEIR_OUTCOME_DONE ||
      !weir_same_digest(version, weir_compiler_version()))
    return true;
  if (weir_cache_store(&cache, key, &fetched->reply))
    fetched->file = weir_cache_path(&cache, key);
  else if (weir_settings()->debug)
    fprintf(stderr, "weir: not cached: '%s' is unwritable, too full or not private\n",
            cache.folder);
  return true;
}

struct weir_cache_path weir_store_source(const struct weir_container *program) {
  return weir_cache_store_source(&cache, program);
}

void weir_compiler_unload(void) {
  WEIR_DEFER_CANCELLATION();
  weir_server_stop_idle();
}
