/* Names a request without starting the compiler. */
#include "compiler/key.h"

#include "cpu.h"

#include <stdlib.h>

bool weir_request_key(const struct weir_request *request, struct weir_digest version,
                      struct weir_digest *key) {
  struct weir_request fields = *request;
  /* Relative paths are checked from the folder of whoever finds the entry. */
  fields.folder = NULL;
  fields.input_count = 0;
  struct weir_codec codec = {0};
  weir_code_request(&codec, &fields);
  for (uint32_t i = 0; i < request->input_count; i++) {
    struct weir_digest input = weir_digest_of(request->inputs[i]);
    weir_codec_digest(&codec, &input);
  }
  weir_codec_digest(&codec, &version);
  if (request->kind == WEIR_REQUEST_CODE)
    weir_codec_append(&codec, (struct weir_bytes){weir_cpu(), sizeof(struct weir_cpu)});
  *key = weir_digest_of((struct weir_bytes){codec.output, codec.size});
  free(codec.output);
  return codec.error == 0;
}
