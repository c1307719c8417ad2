/* A codec turns fields into bytes or bytes into fields. A format is one function that names its
 * fields in order, so the reader and the writer cannot disagree.
 *
 * Numbers are little-endian. Bytes and strings are a 64-bit size, the data and a NUL. An array is
 * a 32-bit count and the elements. After an error every call does nothing, so a format needs no
 * checks: its caller looks at `error` once. */
#ifndef WEIR_CODEC_H
#define WEIR_CODEC_H

#include "format/owner.h"

#include <weir/container.h>

struct weir_codec {
  /* Reading: what is left of the input, and the owner of the arrays. Strings and bytes that are
   * read point into the input. */
  struct weir_bytes input;
  struct weir_owner *owner;
  /* Writing, which a zeroed codec does: the output, from malloc. */
  unsigned char *output;
  size_t size;
  size_t capacity;
  int error; /* 0, EINVAL or ENOMEM */
};

struct weir_codec weir_codec_reader(struct weir_bytes input, struct weir_owner *owner);

/* Ends a read, which must have used all of the input. Sets errno on failure. */
bool weir_codec_read_all(const struct weir_codec *codec);

void weir_codec_raw(struct weir_codec *codec, void *data, size_t size);
void weir_codec_u32(struct weir_codec *codec, uint32_t *value);
void weir_codec_u64(struct weir_codec *codec, uint64_t *value);
void weir_codec_digest(struct weir_codec *codec, struct weir_digest *digest);
void weir_codec_bytes(struct weir_codec *codec, struct weir_bytes *bytes);
/* NULL is written as the empty string. */
void weir_codec_string(struct weir_codec *codec, const char **string);
/* Returns the array, which a reader allocates. The caller goes on to name its elements. */
void *weir_codec_array(struct weir_codec *codec, void *array, uint32_t *count, size_t element_size);
void weir_codec_files(struct weir_codec *codec, struct weir_source_file **files, uint32_t *count);

/* Writing only: appends bytes with no size before them. */
void weir_codec_append(struct weir_codec *codec, struct weir_bytes bytes);

struct weir_digest weir_digest_of(struct weir_bytes bytes);

static inline bool weir_same_digest(struct weir_digest a, struct weir_digest b) {
  return a.low == b.low && a.high == b.high;
}

#endif
