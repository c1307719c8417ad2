/* Which bytes of the driver's allocations have been written. The record exists only under the check
 * for uninitialised values; without it, those of these functions that take addresses do nothing.
 * Any other memory is the application's, and counts as written. */
#ifndef WEIR_DEFINED_H
#define WEIR_DEFINED_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum weir_byte_state {
  WEIR_BYTE_UNWRITTEN,
  /* It was unwritten when the host got a pointer to it. Only its contents can tell. */
  WEIR_BYTE_LENT,
  WEIR_BYTE_WRITTEN = 0xff,
};

struct weir_written_map {
  char *data;
  size_t bytes;
  uint8_t *states; /* one for each byte; NULL if there was no room */
  atomic_bool is_lent;
};

/* For a new allocation, which this clears. False if there is no memory. */
bool weir_start_written_map(char *data, size_t bytes);
void weir_end_written_map(char *data);
/* NULL for the application's memory. */
struct weir_written_map *weir_find_written_map(const void *address);

void weir_mark_written(const void *start, size_t bytes);
/* Before the bytes themselves are copied. */
void weir_mark_copied(const void *to, const void *from, size_t bytes);
/* From now on the host may write there unseen. */
void weir_lend_to_host(const void *start, size_t bytes);

/* A mask has 0xff for each byte that is not written. Returns whether there is one. */
bool weir_get_unwritten(const struct weir_written_map *map, size_t offset, size_t bytes,
                        bool is_narrow, uint8_t *mask);
void weir_set_unwritten(struct weir_written_map *map, size_t offset, size_t bytes,
                        const uint8_t *mask);

#endif
