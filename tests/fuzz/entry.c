/* Cache entries, with their key and checksum made right: a reply stays inside its entry. */
#include "cache/entry.h"

#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  struct weir_digest key = {1, 2};
  struct weir_codec codec = {0};
  weir_codec_append(&codec, (struct weir_bytes){data, size});
  weir_codec_digest(&codec, &key);
  struct weir_digest checksum = weir_digest_of((struct weir_bytes){codec.output, codec.size});
  weir_codec_digest(&codec, &checksum);

  struct weir_owner owner = {0};
  struct weir_reply reply = {0};
  if (weir_entry_read((struct weir_bytes){codec.output, codec.size}, key, &owner, &reply)) {
    assert(reply.output.size + strlen(reply.log) < size);
    for (uint32_t i = 0; i < reply.dependency_count; i++)
      assert(strlen(reply.dependencies[i].path) < size);
  }
  weir_owner_release(&owner);
  free(codec.output);
  return 0;
}
