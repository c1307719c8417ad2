/* The compile server's messages: what can be read can be written again, and is no longer. */
#include "format/wire.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  struct weir_owner owner = {0};
  struct weir_codec writer = {0};

  struct weir_request request = {0};
  struct weir_codec reader = weir_codec_reader((struct weir_bytes){data, size}, &owner);
  weir_code_request(&reader, &request);
  if (weir_codec_read_all(&reader))
    weir_code_request(&writer, &request);
  assert(writer.size <= size);

  writer.size = 0;
  struct weir_reply reply = {0};
  reader = weir_codec_reader((struct weir_bytes){data, size}, &owner);
  weir_code_reply(&reader, &reply);
  if (weir_codec_read_all(&reader))
    weir_code_reply(&writer, &reply);
  assert(writer.size <= size);

  free(writer.output);
  weir_owner_release(&owner);
  return 0;
}
