/* Names a request without starting the compiler. */
#include "compiler/key.h"

#include <stdlib.h>

#ifdef __x86_64__
#include <sys/platform/x86.h>
#else
#include <sys/auxv.h>
#endif

/* From what the C library has found out already: in a virtual machine CPUID is slow. */
static void add_cpu(struct weir_codec *codec) {
#ifdef __x86_64__
  uint32_t model =
      __x86_get_cpuid_feature_leaf(CPUID_INDEX_1)->cpuid_array[cpuid_register_index_eax];
  weir_codec_u32(codec, &model);
  for (unsigned leaf = CPUID_INDEX_1; leaf <= CPUID_INDEX_7_ECX_1; leaf++) {
    const struct cpuid_feature *features = __x86_get_cpuid_feature_leaf(leaf);
    weir_codec_append(codec,
                      (struct weir_bytes){features->active_array, sizeof features->active_array});
  }
#else
  uint64_t features[] = {getauxval(AT_HWCAP), getauxval(AT_HWCAP2)};
  weir_codec_raw(codec, features, sizeof features);
#endif
}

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
    add_cpu(&codec);
  *key = weir_digest_of((struct weir_bytes){codec.output, codec.size});
  free(codec.output);
  return codec.error == 0;
}
