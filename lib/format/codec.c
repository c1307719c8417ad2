/* Reads and writes the fields of containers, messages and cache entries. */
#include "format/codec.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "numbers are copied as they lie");

/* No element of an array is stored in less, which bounds what a damaged count can allocate. */
enum {
  SMALLEST_ELEMENT = 8
};

static bool is_reading(const struct weir_codec *codec) {
  return codec->owner != NULL;
}

static const char *take(struct weir_codec *codec, uint64_t size) {
  if (!codec->error && size > codec->input.size)
    codec->error = EINVAL;
  if (codec->error)
    return NULL;
  const char *start = codec->input.data;
  codec->input = (struct weir_bytes){start + size, codec->input.size - size};
  return start;
}

struct weir_codec weir_codec_reader(struct weir_bytes input, struct weir_owner *owner) {
  return (struct weir_codec){.input = input, .owner = owner};
}

bool weir_codec_read_all(const struct weir_codec *codec) {
  if (!codec->error && codec->input.size == 0)
    return true;
  errno = codec->error ? codec->error : EINVAL;
  return false;
}

void weir_codec_append(struct weir_codec *codec, struct weir_bytes bytes) {
  if (codec->error || bytes.size == 0)
    return;
  if (bytes.size > codec->capacity - codec->size) {
    size_t capacity = 2 * codec->size + bytes.size + 256;
    unsigned char *output = realloc(codec->output, capacity);
    if (!output) {
      codec->error = ENOMEM;
      return;
    }
    codec->output = output;
    codec->capacity = capacity;
  }
  memcpy(codec->output + codec->size, bytes.data, bytes.size);
  codec->size += bytes.size;
}

void weir_codec_raw(struct weir_codec *codec, void *data, size_t size) {
  if (!is_reading(codec)) {
    weir_codec_append(codec, (struct weir_bytes){data, size});
    return;
  }
  const char *stored = take(codec, size);
  if (stored)
    memcpy(data, stored, size);
}

void weir_codec_u32(struct weir_codec *codec, uint32_t *value) {
  weir_codec_raw(codec, value, sizeof *value);
}

void weir_codec_u64(struct weir_codec *codec, uint64_t *value) {
  weir_codec_raw(codec, value, sizeof *value);
}

void weir_codec_digest(struct weir_codec *codec, struct weir_digest *digest) {
  weir_codec_u64(codec, &digest->low);
  weir_codec_u64(codec, &digest->high);
}

void weir_codec_bytes(struct weir_codec *codec, struct weir_bytes *bytes) {
  uint64_t size = bytes->size;
  weir_codec_u64(codec, &size);
  if (is_reading(codec))
    *bytes = (struct weir_bytes){take(codec, size), size};
  else
    weir_codec_append(codec, *bytes);
  char terminator = '\0';
  weir_codec_raw(codec, &terminator, 1);
  if (terminator != '\0')
    codec->error = EINVAL;
}

void weir_codec_string(struct weir_codec *codec, const char **string) {
  struct weir_bytes bytes = {*string, *string ? strlen(*string) : 0};
  weir_codec_bytes(codec, &bytes);
  if (is_reading(codec))
    *string = bytes.data;
}

void *weir_codec_array(struct weir_codec *codec, void *array, uint32_t *count,
                       size_t element_size) {
  weir_codec_u32(codec, count);
  if (!is_reading(codec))
    return array;
  if (!codec->error && *count > codec->input.size / SMALLEST_ELEMENT)
    codec->error = EINVAL;
  if (codec->error || *count == 0) {
    *count = 0;
    return NULL;
  }
  array = weir_owner_adopt(codec->owner, calloc(*count, element_size));
  if (!array) {
    codec->error = ENOMEM;
    *count = 0;
  }
  return array;
}

void weir_codec_files(struct weir_codec *codec, struct weir_source_file **files, uint32_t *count) {
  *files = weir_codec_array(codec, *files, count, sizeof **files);
  for (uint32_t i = 0; i < *count; i++) {
    weir_codec_string(codec, &(*files)[i].name);
    weir_codec_bytes(codec, &(*files)[i].text);
  }
}

struct weir_digest weir_digest_of(struct weir_bytes bytes) {
  XXH128_hash_t hash = XXH3_128bits(bytes.data, bytes.size);
  return (struct weir_digest){hash.low64, hash.high64};
}
