#include "llvmopencl/base/pool.h"

#include "llvmopencl/base/checked.h"

#include <stdalign.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
  CHUNK_BYTES = 1 << 16
};

struct weir_chunk {
  struct weir_chunk *next;
  max_align_t memory[];
};

struct weir_map_entry {
  const void *key;
  void *value;
};

void *weir_allocate(struct weir_pool *pool, size_t count, size_t size) {
  size_t bytes = round_up(count * size + 1, alignof(max_align_t));
  if (bytes > pool->left) {
    size_t room = bytes > CHUNK_BYTES ? bytes : CHUNK_BYTES;
    struct weir_chunk *chunk = weir_checked(calloc(1, sizeof *chunk + room));
    chunk->next = pool->chunks;
    *pool = (struct weir_pool){chunk, (char *)chunk->memory, room};
  }
  void *memory = pool->free;
  pool->free += bytes;
  pool->left -= bytes;
  return memory;
}

void weir_free_pool(struct weir_pool *pool) {
  while (pool->chunks) {
    struct weir_chunk *next = pool->chunks->next;
    free(pool->chunks);
    pool->chunks = next;
  }
  pool->left = 0;
}

const char *weir_format(struct weir_pool *pool, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
  va_end(arguments);
  char *text = weir_new(pool, char, size);
  va_start(arguments, format);
  vsnprintf(text, size, format, arguments);
  va_end(arguments);
  return text;
}

void *weir_make_room(struct weir_pool *pool, void *at, unsigned count, unsigned *capacity,
                     size_t size) {
  if (count < *capacity)
    return at;
  *capacity = count ? 2 * count : 4;
  void *larger = weir_allocate(pool, *capacity, size);
  return count ? memcpy(larger, at, count * size) : larger;
}

static struct weir_map_entry *find_entry(const struct weir_map *map, const void *key) {
  unsigned at = (unsigned)((uintptr_t)key * UINT64_C(0x9e3779b97f4a7c15) >> 32);
  for (;; at++) {
    struct weir_map_entry *entry = &map->entries[at & (map->capacity - 1)];
    if (!entry->key || entry->key == key)
      return entry;
  }
}

void *weir_get(const struct weir_map *map, const void *key) {
  return map->count ? find_entry(map, key)->value : NULL;
}

void weir_put(struct weir_pool *pool, struct weir_map *map, const void *key, void *value) {
  if (2 * map->count >= map->capacity) {
    struct weir_map old = *map;
    map->capacity = old.capacity ? 4 * old.capacity : 16;
    map->entries = weir_new(pool, struct weir_map_entry, map->capacity);
    for (unsigned i = 0; i < old.capacity; i++)
      if (old.entries[i].key)
        *find_entry(map, old.entries[i].key) = old.entries[i];
  }
  struct weir_map_entry *entry = find_entry(map, key);
  map->count += !entry->key;
  *entry = (struct weir_map_entry){key, value};
}

bool weir_insert(struct weir_pool *pool, struct weir_map *set, void *key) {
  if (weir_get(set, key))
    return false;
  weir_put(pool, set, key, key);
  return true;
}

struct weir_bits weir_new_bits(struct weir_pool *pool, unsigned bound) {
  unsigned length = bound / 64 + 1;
  return (struct weir_bits){weir_new(pool, uint64_t, length), length};
}

/* The word of that index, without the members below `from`. */
static uint64_t word_from(struct weir_bits bits, unsigned index, unsigned from) {
  return index == from / 64 ? bits.words[index] & UINT64_MAX << (from % 64) : bits.words[index];
}

unsigned weir_next_bit(struct weir_bits bits, unsigned from) {
  for (unsigned i = from / 64; i < bits.length; i++) {
    uint64_t word = word_from(bits, i, from);
    if (word)
      return 64 * i + (unsigned)__builtin_ctzll(word);
  }
  return WEIR_NO_BIT;
}

bool weir_add_bits(struct weir_bits bits, struct weir_bits added, unsigned from) {
  uint64_t fresh = 0;
  for (unsigned i = from / 64; i < bits.length; i++) {
    uint64_t word = word_from(added, i, from);
    fresh |= word & ~bits.words[i];
    bits.words[i] |= word;
  }
  return fresh;
}

bool weir_bits_overlap(struct weir_bits first, struct weir_bits second) {
  for (unsigned i = 0; i < first.length; i++)
    if (first.words[i] & second.words[i])
      return true;
  return false;
}
