/* The maps of written bytes, in one search tree that is ordered by address.
 *
 * The host's own stores cannot be seen. So memory that it may write is filled with a pattern, and
 * counts as written wherever the pattern has gone. */
#include "memory/defined.h"

#include "locks.h"
#include "settings.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <weir/variant.h>

/* Finite in every floating-point type, so that multiplying it by zero is harmless. */
static const uint8_t PATTERN[] = {0xb5, 0xa9, 0xb3, 0xa7};

enum {
  WORD = sizeof PATTERN,
  CHUNK = 256,
};

static void *maps;

static bool is_on(void) {
  return weir_settings()->checks & WEIR_CHECK_UNINIT;
}

/* Maps that overlap compare equal. */
static int compare_maps(const void *left, const void *right) {
  const struct weir_written_map *one = left;
  const struct weir_written_map *other = right;
  if ((uintptr_t)one->data + one->bytes <= (uintptr_t)other->data)
    return -1;
  return (uintptr_t)other->data + other->bytes <= (uintptr_t)one->data;
}

static void free_map(struct weir_written_map *map) {
  free(map->states);
  free(map);
}

/* What a kernel makes of unwritten memory must be the same in every run. Pages that are new stay
 * untouched, and so take no memory. */
static void clear(char *data, size_t bytes) {
  static const char zeros[4096];
  for (size_t done = 0; done < bytes; done += sizeof zeros) {
    size_t part = bytes - done < sizeof zeros ? bytes - done : sizeof zeros;
    if (memcmp(data + done, zeros, part) != 0)
      memset(data + done, 0, part);
  }
}

bool weir_start_written_map(char *data, size_t bytes) {
  if (!is_on())
    return true;
  struct weir_written_map *map = malloc(sizeof *map);
  if (!map)
    return false;
  *map = (struct weir_written_map){data, bytes, calloc(bytes, 1), false};
  clear(data, bytes);
  weir_lock(WEIR_LOCK_STORAGE);
  bool is_listed = tsearch(map, &maps, compare_maps);
  weir_unlock(WEIR_LOCK_STORAGE);
  if (!is_listed)
    free_map(map);
  return is_listed;
}

struct weir_written_map *weir_find_written_map(const void *address) {
  if (!is_on())
    return NULL;
  struct weir_written_map byte = {.data = (char *)address, .bytes = 1};
  weir_lock(WEIR_LOCK_STORAGE);
  struct weir_written_map **found = (struct weir_written_map **)tfind(&byte, &maps, compare_maps);
  struct weir_written_map *map = found ? *found : NULL;
  weir_unlock(WEIR_LOCK_STORAGE);
  return map;
}

void weir_end_written_map(char *data) {
  struct weir_written_map *map = weir_find_written_map(data);
  if (!map)
    return;
  weir_lock(WEIR_LOCK_STORAGE);
  tdelete(map, &maps, compare_maps);
  weir_unlock(WEIR_LOCK_STORAGE);
  free_map(map);
}

/* The part of a range that lies in the map of its first byte. */
struct part {
  struct weir_written_map *map;
  size_t offset, bytes;
};

static struct part part_at(const void *start, size_t bytes) {
  struct weir_written_map *map = weir_find_written_map(start);
  if (!map || !map->states)
    return (struct part){0};
  size_t offset = (size_t)((const char *)start - map->data);
  return (struct part){map, offset, bytes < map->bytes - offset ? bytes : map->bytes - offset};
}

void weir_mark_written(const void *start, size_t bytes) {
  struct part part = part_at(start, bytes);
  if (part.map)
    memset(part.map->states + part.offset, WEIR_BYTE_WRITTEN, part.bytes);
}

void weir_mark_copied(const void *to, const void *from, size_t bytes) {
  struct part target = part_at(to, bytes);
  if (!target.map)
    return;
  struct part source = part_at(from, target.bytes);
  if (!source.map || source.bytes < target.bytes) {
    memset(target.map->states + target.offset, WEIR_BYTE_WRITTEN, target.bytes);
    return;
  }
  for (size_t done = 0; done < target.bytes; done += CHUNK) {
    uint8_t mask[CHUNK];
    size_t count = target.bytes - done < CHUNK ? target.bytes - done : CHUNK;
    if (weir_get_unwritten(source.map, source.offset + done, count, true, mask))
      weir_set_unwritten(target.map, target.offset + done, count, mask);
    else
      memset(target.map->states + target.offset + done, WEIR_BYTE_WRITTEN, count);
  }
}

void weir_lend_to_host(const void *start, size_t bytes) {
  struct part part = part_at(start, bytes);
  if (!part.map)
    return;
  part.map->is_lent = true;
  char *data = part.map->data;
  uint8_t *states = part.map->states;
  for (size_t i = part.offset; i < part.offset + part.bytes; i++) {
    if (states[i] == WEIR_BYTE_UNWRITTEN) {
      data[i] = (char)PATTERN[i % WORD];
      states[i] = WEIR_BYTE_LENT;
    }
  }
}

/* Also true of a word outside the map. */
static bool has_pattern(const struct weir_written_map *map, size_t word) {
  if (word >= map->bytes)
    return true;
  return map->bytes - word >= WORD ? memcmp(map->data + word, PATTERN, WORD) == 0
                                   : memcmp(map->data + word, PATTERN, map->bytes - word) == 0;
}

/* The host may have written the pattern's own bytes, so a neighbouring word must have it too. For
 * narrow data that is the word before: an array may end after one byte of its last word. */
static bool is_untouched(const struct weir_written_map *map, size_t offset, bool is_narrow) {
  size_t word = offset / WORD * WORD;
  return has_pattern(map, word) &&
         (has_pattern(map, word - WORD) || (!is_narrow && has_pattern(map, word + WORD)));
}

bool weir_get_unwritten(const struct weir_written_map *map, size_t offset, size_t bytes,
                        bool is_narrow, uint8_t *mask) {
  bool has_unwritten = false;
  for (size_t i = 0; i < bytes; i++) {
    uint8_t state = map->states[offset + i];
    bool is_unwritten = state == WEIR_BYTE_UNWRITTEN ||
                        (state == WEIR_BYTE_LENT && is_untouched(map, offset + i, is_narrow));
    mask[i] = is_unwritten ? UINT8_MAX : 0;
    has_unwritten |= is_unwritten;
  }
  return has_unwritten;
}

/* Where the host may write unseen, a hole has no pattern to tell by, and counts as written. So does
 * a byte with any defined bit. */
void weir_set_unwritten(struct weir_written_map *map, size_t offset, size_t bytes,
                        const uint8_t *mask) {
  bool keeps_holes = !map->is_lent;
  for (size_t i = 0; i < bytes; i++)
    map->states[offset + i] =
        keeps_holes && mask[i] == UINT8_MAX ? WEIR_BYTE_UNWRITTEN : WEIR_BYTE_WRITTEN;
}
