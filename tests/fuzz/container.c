/* Program containers, with their checksum made right: one that opens can be stored again. */
#include "format/codec.h"
#include "fuzz.h"

enum {
  CHECKSUM_OFFSET = 16,
  HEADER_SIZE = 32
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  weir_container_free(weir_container_open(data, size));
  uint8_t *bytes = size >= HEADER_SIZE ? malloc(size) : NULL;
  if (!bytes)
    return 0;
  memcpy(bytes, data, size);
  struct weir_digest checksum =
      weir_digest_of((struct weir_bytes){bytes + HEADER_SIZE, size - HEADER_SIZE});
  memcpy(bytes + CHECKSUM_OFFSET, &checksum, sizeof checksum);
  struct weir_container *container = weir_container_open(bytes, size);
  if (container) {
    struct weir_container *again = weir_container_create(container);
    assert(again && again->kernel_count == container->kernel_count);
    weir_container_free(again);
  }
  weir_container_free(container);
  free(bytes);
  return 0;
}
