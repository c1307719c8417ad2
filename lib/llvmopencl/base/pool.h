/* Memory that lasts as long as one compilation, and the containers that live in it. */
#ifndef WEIR_POOL_H
#define WEIR_POOL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct weir_pool {
  struct weir_chunk *chunks;
  char *free;
  size_t left;
};

/* Zeroed memory for `count` elements. The process exits if there is none. */
void *weir_allocate(struct weir_pool *pool, size_t count, size_t size);
void weir_free_pool(struct weir_pool *pool);
__attribute__((format(printf, 2, 3))) const char *weir_format(struct weir_pool *pool,
                                                              const char *format, ...);

#define weir_new(pool, type, count) ((type *)weir_allocate(pool, count, sizeof(type)))

/* A growing array. It starts zeroed. */
#define WEIR_LIST(type)                                                                            \
  struct {                                                                                         \
    __typeof__(type) *at;                                                                          \
    unsigned count;                                                                                \
    unsigned capacity;                                                                             \
  }

void *weir_make_room(struct weir_pool *pool, void *at, unsigned count, unsigned *capacity,
                     size_t size);

#define weir_push(pool, list, value)                                                               \
  do {                                                                                             \
    __typeof__(*(list).at) pushed = (value);                                                       \
    (list).at = (__typeof__((list).at))weir_make_room(                                             \
        pool, (void *)(list).at, (list).count, &(list).capacity, sizeof(__typeof__(pushed)));      \
    (list).at[(list).count++] = pushed;                                                            \
  } while (0)

/* Visits items pushed meanwhile too, so `list` is evaluated again for each. The index is
 * NAME_index. `break` and `continue` work as in one loop. */
#define foreach_item(name, list)                                                                   \
  for (unsigned name##_index = 0, name##_go = 1; name##_go && name##_index < (list).count;         \
       name##_index++, name##_go ^= 1)                                                             \
    for (__typeof__ (*(list).at)(name) = (list).at[name##_index]; name##_go; name##_go = 0)

/* A hash table from pointers to pointers. It starts zeroed, and an absent key gives NULL. */
struct weir_map {
  struct weir_map_entry *entries;
  unsigned count;
  unsigned capacity;
};

void *weir_get(const struct weir_map *map, const void *key);
void weir_put(struct weir_pool *pool, struct weir_map *map, const void *key, void *value);
/* Uses the map as a set, and returns whether the key is new. */
bool weir_insert(struct weir_pool *pool, struct weir_map *set, void *key);

/* A set of the integers below a bound. */
struct weir_bits {
  uint64_t *words;
  unsigned length;
};

#define WEIR_NO_BIT UINT32_MAX

struct weir_bits weir_new_bits(struct weir_pool *pool, unsigned bound);
/* The least member that is at least `from`, or WEIR_NO_BIT. */
unsigned weir_next_bit(struct weir_bits bits, unsigned from);
/* Adds the members of `added` that are at least `from`, and returns whether any was new. */
bool weir_add_bits(struct weir_bits bits, struct weir_bits added, unsigned from);
bool weir_bits_overlap(struct weir_bits first, struct weir_bits second);

static inline bool weir_has_bit(struct weir_bits bits, unsigned bit) {
  return bits.words[bit / 64] >> (bit % 64) & 1;
}

/* Returns whether the member is new. */
static inline bool weir_add_bit(struct weir_bits bits, unsigned bit) {
  bool added = !weir_has_bit(bits, bit);
  bits.words[bit / 64] |= UINT64_C(1) << (bit % 64);
  return added;
}

#define foreach_bit(name, bits)                                                                    \
  for (unsigned(name) = weir_next_bit(bits, 0); (name) != WEIR_NO_BIT;                             \
       (name) = weir_next_bit(bits, (name) + 1))

static inline uint64_t round_up(uint64_t value, uint64_t multiple) {
  return (value + multiple - 1) / multiple * multiple;
}

static inline bool is_power_of_two(uint64_t value) {
  return value && !(value & (value - 1));
}

#endif
