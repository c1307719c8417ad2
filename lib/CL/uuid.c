/* UUIDs are hashes of names. A device's must never change, so neither may the way it is named. */
#include "uuid.h"

#include "config.h"
#include "format/codec.h"

#include <endian.h>
#include <stdio.h>

static cl_int answer_for_name(const char *name, struct weir_query query) {
  struct weir_digest digest = weir_digest_of((struct weir_bytes){name, strlen(name)});
  /* RFC 9562: version 8, which leaves the other bits to us, and variant 2. */
  const uint64_t uuid[] = {htobe64((digest.high & ~UINT64_C(0xf000)) | 0x8000),
                           htobe64(digest.low >> 2 | UINT64_C(1) << 63)};
  return weir_give_answer(query, &(struct weir_answer){query.name, uuid, sizeof uuid});
}

cl_int weir_answer_uuid(cl_device_id device, struct weir_query query) {
  if (query.name == CL_DRIVER_UUID_KHR)
    return answer_for_name("Weir driver " PACKAGE_VERSION, query);
  const struct weir_topology *topology = weir_topology();
  if (!topology)
    return WEIR_NO_MEMORY();
  char name[sizeof topology->cpu_model + 64];
  snprintf(name, sizeof name, "Weir device %s, %u units from %u", topology->cpu_model,
           device->units.count, device->units.first);
  return answer_for_name(name, query);
}
