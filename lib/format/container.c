/* The bytes of the program container. Users store them, so the order of the fields never changes:
 * a new field goes at the end, under a new version, and older versions stay readable. */
#include "format/codec.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <weir/launch.h>

struct header {
  char magic[8];
  uint64_t version;
  struct weir_digest checksum; /* of all that follows */
};

static const char MAGIC[8] = {'W', 'E', 'I', 'R', 'P', 'R', 'O', 'G'};

struct open_container {
  struct weir_container contents;
  struct weir_owner owner;
};

static void code_argument(struct weir_codec *codec, struct weir_argument_info *argument) {
  weir_codec_string(codec, &argument->name);
  weir_codec_string(codec, &argument->type_name);
  weir_codec_u32(codec, &argument->kind);
  weir_codec_u32(codec, &argument->address_qualifier);
  weir_codec_u32(codec, &argument->access_qualifier);
  weir_codec_u32(codec, &argument->type_qualifier);
  weir_codec_u32(codec, &argument->image_type);
  weir_codec_u32(codec, &argument->offset);
  weir_codec_u32(codec, &argument->size);
}

static void code_kernel(struct weir_codec *codec, struct weir_kernel_info *kernel) {
  weir_codec_string(codec, &kernel->name);
  weir_codec_string(codec, &kernel->attributes);
  weir_codec_u32(codec, &kernel->flags);
  weir_codec_raw(codec, kernel->required_size, sizeof kernel->required_size);
  weir_codec_u32(codec, &kernel->sub_group_size);
  weir_codec_u64(codec, &kernel->local_bytes);
  weir_codec_u64(codec, &kernel->private_bytes);
  weir_codec_u32(codec, &kernel->argument_bytes);
  kernel->arguments = weir_codec_array(codec, kernel->arguments, &kernel->argument_count,
                                       sizeof *kernel->arguments);
  for (uint32_t i = 0; i < kernel->argument_count; i++)
    code_argument(codec, &kernel->arguments[i]);
}

static void code_data(struct weir_codec *codec, struct weir_program_data *data) {
  weir_codec_u64(codec, &data->size);
  weir_codec_u64(codec, &data->alignment);
  weir_codec_bytes(codec, &data->initial);
  data->relocations = weir_codec_array(codec, data->relocations, &data->relocation_count,
                                       sizeof *data->relocations);
  for (uint32_t i = 0; i < data->relocation_count; i++) {
    weir_codec_u64(codec, &data->relocations[i].offset);
    weir_codec_u64(codec, &data->relocations[i].target);
  }
}

/* What version 2 added. */
static void code_names(struct weir_codec *codec, struct weir_container *contents) {
  for (uint32_t i = 0; i < contents->kernel_count; i++)
    weir_codec_string(codec, &contents->kernels[i].source_name);
  struct weir_program_data *data = &contents->data;
  data->variables =
      weir_codec_array(codec, data->variables, &data->variable_count, sizeof *data->variables);
  for (uint32_t i = 0; i < data->variable_count; i++) {
    weir_codec_string(codec, &data->variables[i].name);
    weir_codec_u64(codec, &data->variables[i].offset);
    weir_codec_u64(codec, &data->variables[i].size);
  }
}

static void code_contents(struct weir_codec *codec, struct weir_container *contents,
                          uint64_t version) {
  weir_codec_u32(codec, &contents->type);
  weir_codec_u32(codec, &contents->variant_flags);
  weir_codec_string(codec, &contents->options);
  weir_codec_bytes(codec, &contents->bitcode);
  weir_codec_files(codec, &contents->files, &contents->file_count);
  contents->kernels = weir_codec_array(codec, contents->kernels, &contents->kernel_count,
                                       sizeof *contents->kernels);
  for (uint32_t i = 0; i < contents->kernel_count; i++)
    code_kernel(codec, &contents->kernels[i]);
  code_data(codec, &contents->data);
  if (version >= 2)
    code_names(codec, contents);
  for (uint32_t i = 0; version < 2 && i < contents->kernel_count; i++)
    contents->kernels[i].source_name = contents->kernels[i].name;
  for (uint32_t i = 0; version >= 3 && i < contents->kernel_count; i++)
    weir_codec_u64(codec, &contents->kernels[i].factors);
}

/* The driver writes through the offsets in a container, so they are checked and not trusted. */
static bool is_sound_kernel(const struct weir_kernel_info *kernel) {
  for (uint32_t i = 0; i < 64; i++)
    if (kernel->factors >> i & 1 &&
        (i >= kernel->argument_count || kernel->arguments[i].size == 0 ||
         kernel->arguments[i].size > sizeof(uint64_t)))
      return false;
  for (uint32_t i = 0; i < kernel->argument_count; i++) {
    const struct weir_argument_info *argument = &kernel->arguments[i];
    if (argument->kind > WEIR_ARGUMENT_SAMPLER || argument->offset % WEIR_ARGUMENT_ALIGNMENT != 0 ||
        (uint64_t)argument->offset + argument->size > kernel->argument_bytes ||
        (argument->kind != WEIR_ARGUMENT_VALUE && argument->size != sizeof(uint64_t)))
      return false;
  }
  return true;
}

static bool is_sound_data(const struct weir_program_data *data) {
  for (uint32_t i = 0; i < data->relocation_count; i++)
    if (data->size < sizeof(uint64_t) ||
        data->relocations[i].offset > data->size - sizeof(uint64_t))
      return false;
  for (uint32_t i = 0; i < data->variable_count; i++)
    if (data->variables[i].size > data->size || data->variables[i].offset >= data->size ||
        data->variables[i].offset > data->size - data->variables[i].size)
      return false;
  return data->initial.size <= data->size && (data->alignment & (data->alignment - 1)) == 0;
}

static bool is_sound(const struct weir_container *contents) {
  for (uint32_t i = 0; i < contents->kernel_count; i++)
    if (!is_sound_kernel(&contents->kernels[i]))
      return false;
  return is_sound_data(&contents->data) &&
         (contents->type == WEIR_BINARY_OBJECT || contents->type == WEIR_BINARY_LIBRARY ||
          contents->type == WEIR_BINARY_EXECUTABLE);
}

static struct weir_bytes payload_of(const void *stored, size_t size) {
  return (struct weir_bytes){(const char *)stored + sizeof(struct header),
                             size - sizeof(struct header)};
}

/* Takes over `stored`, which comes from malloc and has a good header. */
static struct weir_container *adopt(void *stored, size_t size, struct header header) {
  struct weir_owner owner = {0};
  struct weir_container contents = {.stored = {stored, size}, .digest = header.checksum};
  int error = ENOMEM;
  if (weir_owner_adopt(&owner, stored)) {
    struct weir_codec codec = weir_codec_reader(payload_of(stored, size), &owner);
    code_contents(&codec, &contents, header.version);
    error = !weir_codec_read_all(&codec) ? errno : is_sound(&contents) ? 0 : EINVAL;
  }
  struct open_container *container = error ? NULL : malloc(sizeof *container);
  if (!container) {
    weir_owner_release(&owner);
    errno = error ? error : ENOMEM;
    return NULL;
  }
  *container = (struct open_container){contents, owner};
  return &container->contents;
}

struct weir_container *weir_container_open(const void *bytes, size_t size) {
  struct header header = {0};
  if (bytes && size >= sizeof header)
    memcpy(&header, bytes, sizeof header);
  if (!bytes || memcmp(header.magic, MAGIC, sizeof MAGIC) != 0 || header.version == 0 ||
      header.version > WEIR_CONTAINER_VERSION ||
      !weir_same_digest(header.checksum, weir_digest_of(payload_of(bytes, size)))) {
    errno = EINVAL;
    return NULL;
  }
  void *stored = malloc(size);
  return stored ? adopt(memcpy(stored, bytes, size), size, header) : NULL;
}

struct weir_container *weir_container_create(const struct weir_container *contents) {
  struct header header = {.version = WEIR_CONTAINER_VERSION};
  memcpy(header.magic, MAGIC, sizeof MAGIC);
  struct weir_container fields = *contents;
  struct weir_codec codec = {0};
  weir_codec_raw(&codec, &header, sizeof header);
  code_contents(&codec, &fields, header.version);
  if (codec.error) {
    free(codec.output);
    errno = codec.error;
    return NULL;
  }
  header.checksum = weir_digest_of(payload_of(codec.output, codec.size));
  memcpy(codec.output, &header, sizeof header);
  return adopt(codec.output, codec.size, header);
}

void weir_container_free(struct weir_container *container) {
  if (!container)
    return;
  weir_owner_release(&((struct open_container *)container)->owner);
  free(container);
}

const struct weir_kernel_info *weir_container_kernel(const struct weir_container *container,
                                                     const char *name) {
  for (uint32_t i = 0; i < container->kernel_count; i++)
    if (strcmp(container->kernels[i].name, name) == 0)
      return &container->kernels[i];
  return NULL;
}
