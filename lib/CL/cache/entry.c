/* Writes and checks cache entries. */
#include "cache/entry.h"

#include <string.h>

struct footer {
  uint64_t output_size;
  struct weir_digest key;
  struct weir_digest checksum; /* of all that comes before it */
};

void weir_entry_write(struct weir_codec *codec, struct weir_digest key,
                      const struct weir_reply *reply) {
  struct weir_reply rest = *reply;
  rest.output = (struct weir_bytes){0};
  struct footer footer = {.output_size = reply->output.size, .key = key};
  weir_codec_append(codec, reply->output);
  weir_code_reply(codec, &rest);
  weir_codec_raw(codec, &footer, offsetof(struct footer, checksum));
  footer.checksum = weir_digest_of((struct weir_bytes){codec->output, codec->size});
  weir_codec_digest(codec, &footer.checksum);
}

bool weir_entry_read(struct weir_bytes entry, struct weir_digest key, struct weir_owner *owner,
                     struct weir_reply *reply) {
  struct footer footer;
  if (entry.size < sizeof footer)
    return false;
  const char *bytes = entry.data;
  size_t body_size = entry.size - sizeof footer;
  memcpy(&footer, bytes + body_size, sizeof footer);
  struct weir_bytes summed = {bytes, entry.size - sizeof footer.checksum};
  if (!weir_same_digest(footer.key, key) || footer.output_size > body_size ||
      !weir_same_digest(footer.checksum, weir_digest_of(summed)))
    return false;
  struct weir_bytes rest = {bytes + footer.output_size, body_size - footer.output_size};
  struct weir_codec codec = weir_codec_reader(rest, owner);
  weir_code_reply(&codec, reply);
  reply->output = (struct weir_bytes){bytes, footer.output_size};
  return weir_codec_read_all(&codec);
}
