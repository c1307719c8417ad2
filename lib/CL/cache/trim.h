/* Keeps the cache within its size. */
#ifndef WEIR_TRIM_H
#define WEIR_TRIM_H

#include <stdint.h>

/* After a key, it names a folder of source. It is as long as the suffix of a temporary file. */
#define WEIR_SOURCE_SUFFIX ".source"

/* A file counts as a whole number of these. */
enum {
  WEIR_DISK_BLOCK_BYTES = 4096
};

/* Removes the entries of a folder that were used longest ago, until the rest leave an eighth of
 * `limit` bytes free. What a killed writer left behind goes the same way. */
void weir_trim_shard(const char *path, uint64_t limit);

#endif
