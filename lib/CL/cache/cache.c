/* Finds and stores entries, in FOLDER/X/KEY where X is the key's first digit.
 *
 * An entry is written under a temporary name first, so a reader sees all of it or none. The
 * cache holds code, so it is used only where nobody else can change it. */
#include "cache/cache.h"

#include "cache/entry.h"
#include "cache/trim.h"
#include "format/file.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
#include <weir/features.h>

enum {
  SHARD_COUNT = 16,
  /* An entry's time says when it was last used, to this precision. */
  STALE_SECONDS = 3600,
};

void weir_cache_choose(struct weir_cache *cache, const char *parent, const char *name,
                       uint64_t limit) {
  char current[PATH_MAX] = "";
  bool is_found = parent && (*parent == '/' || getcwd(current, sizeof current));
  int length = is_found ? snprintf(cache->folder, sizeof cache->folder, "%s%s%s%s", current,
                                   *current ? "/" : "", parent, name)
                        : -1;
  if (length < 0 || (size_t)length >= sizeof cache->folder)
    *cache->folder = '\0';
  cache->limit = limit;
}

static struct weir_cache_path shard_path(const struct weir_cache *cache, struct weir_digest key) {
  struct weir_cache_path path;
  snprintf(path.text, sizeof path.text, "%s/%x", cache->folder, (unsigned)(key.high >> 60));
  return path;
}

struct weir_cache_path weir_cache_path(const struct weir_cache *cache, struct weir_digest key) {
  struct weir_cache_path path;
  snprintf(path.text, sizeof path.text, "%s/%x/%016" PRIx64 "%016" PRIx64, cache->folder,
           (unsigned)(key.high >> 60), key.high, key.low);
  return path;
}

static bool is_private(const char *path, struct stat *status) {
  return stat(path, status) == 0 && status->st_uid == geteuid() &&
         !(status->st_mode & (S_IWGRP | S_IWOTH));
}

static bool is_trusted(const struct weir_cache *cache, struct weir_digest key) {
  struct stat status;
  return *cache->folder && is_private(cache->folder, &status) &&
         is_private(shard_path(cache, key).text, &status);
}

static bool is_unchanged(const struct weir_dependency *dependency) {
  if (!dependency->exists)
    return access(dependency->path, F_OK) != 0;
  struct weir_owner owner = {0};
  struct weir_bytes text;
  bool is_same = weir_read_file(dependency->path, WEIR_MAX_SOURCE_BYTES, &owner, &text) &&
                 weir_same_digest(weir_digest_of(text), dependency->digest);
  weir_owner_release(&owner);
  return is_same;
}

bool weir_cache_find(const struct weir_cache *cache, struct weir_digest key,
                     struct weir_owner *owner, struct weir_reply *reply) {
  struct weir_cache_path path = weir_cache_path(cache, key);
  struct stat status;
  struct weir_bytes entry;
  if (!is_trusted(cache, key) || !is_private(path.text, &status) ||
      !weir_read_file(path.text, cache->limit, owner, &entry) ||
      !weir_entry_read(entry, key, owner, reply))
    return false;
  for (uint32_t i = 0; i < reply->dependency_count; i++)
    if (!is_unchanged(&reply->dependencies[i]))
      return false;
  if (time(NULL) - status.st_mtime > STALE_SECONDS)
    utimensat(AT_FDCWD, path.text, NULL, 0);
  return true;
}

/* A folder is made only inside one that is the user's, or anyone's as /tmp is: under sudo, HOME
 * may be another user's. */
static void make_folders(char *path) {
  struct stat status;
  char *slash = strrchr(path, '/');
  if (!slash || stat(path, &status) == 0)
    return;
  *slash = '\0';
  make_folders(path);
  bool may_create = stat(slash == path ? "/" : path, &status) == 0 &&
                    (status.st_uid == geteuid() || geteuid() != 0 || (status.st_mode & S_ISVTX));
  *slash = '/';
  if (may_create)
    mkdir(path, S_IRWXU);
}

static bool holds_good_entry(const struct weir_cache *cache, struct weir_digest key) {
  struct weir_owner owner = {0};
  bool is_good = weir_cache_find(cache, key, &owner, &(struct weir_reply){0});
  weir_owner_release(&owner);
  return is_good;
}

/* Of processes that build the same at once, the first keeps its file. It may have mapped it, and
 * over NFS a mapped file that another machine replaces gives SIGBUS. */
static bool write_atomically(const struct weir_cache *cache, struct weir_digest key,
                             struct weir_bytes bytes) {
  struct weir_cache_path path = weir_cache_path(cache, key);
  char temporary[PATH_MAX + 8];
  snprintf(temporary, sizeof temporary, "%s.XXXXXX", path.text);
  int descriptor = weir_raise_descriptor(mkostemp(temporary, O_CLOEXEC));
  if (descriptor < 0)
    return false;
  bool is_written = weir_write_all(descriptor, bytes);
  bool is_stored = close(descriptor) == 0 && is_written &&
                   (link(temporary, path.text) == 0 || holds_good_entry(cache, key) ||
                    rename(temporary, path.text) == 0);
  unlink(temporary);
  return is_stored;
}

static bool make_shard(const struct weir_cache *cache, struct weir_digest key) {
  if (!*cache->folder)
    return false;
  struct weir_cache_path shard = shard_path(cache, key);
  struct stat status;
  if (stat(cache->folder, &status) != 0 || is_private(cache->folder, &status))
    make_folders(shard.text);
  return is_trusted(cache, key);
}

bool weir_cache_store(const struct weir_cache *cache, struct weir_digest key,
                      const struct weir_reply *reply) {
  if (!make_shard(cache, key))
    return false;
  struct weir_codec codec = {0};
  weir_entry_write(&codec, key, reply);
  uint64_t share = cache->limit / SHARD_COUNT;
  bool is_stored = !codec.error && codec.size <= share &&
                   write_atomically(cache, key, (struct weir_bytes){codec.output, codec.size});
  free(codec.output);
  /* Listing a shard takes a while, so it is done about once for each sixteenth of it written. */
  if (is_stored && key.low % (share / 16 + 1) < codec.size + WEIR_DISK_BLOCK_BYTES)
    weir_trim_shard(shard_path(cache, key).text, share);
  return is_stored;
}

/* The folder's name settles the text, so processes that write at once write the same bytes. */
static bool write_source(int folder, const struct weir_source_file *file) {
  int descriptor = weir_raise_descriptor(
      openat(folder, file->name, O_WRONLY | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR));
  if (descriptor < 0)
    return false;
  struct stat status;
  bool is_whole = (fstat(descriptor, &status) == 0 && (size_t)status.st_size == file->text.size) ||
                  weir_write_all(descriptor, file->text);
  return close(descriptor) == 0 && is_whole;
}

struct weir_cache_path weir_cache_store_source(const struct weir_cache *cache,
                                               const struct weir_container *program) {
  struct weir_cache_path path = weir_cache_path(cache, program->digest);
  memcpy(strchr(path.text, '\0'), WEIR_SOURCE_SUFFIX, sizeof WEIR_SOURCE_SUFFIX);
  if (!make_shard(cache, program->digest) || (mkdir(path.text, S_IRWXU) != 0 && errno != EEXIST))
    return (struct weir_cache_path){""};
  int folder = open(path.text, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (folder < 0)
    return (struct weir_cache_path){""};
  futimens(folder, NULL);
  for (uint32_t i = 0; i < program->file_count; i++)
    if (weir_is_copied_source(&program->files[i]) && !write_source(folder, &program->files[i]))
      *path.text = '\0';
  close(folder);
  return path;
}
