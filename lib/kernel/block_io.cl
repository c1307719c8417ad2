/* The block reads and writes of cl_intel_subgroups. Each work-item moves its own elements, which
 * lie a sub-group apart in a buffer, and one below the other in an image. */
#include "image/image.h"
#include "sub_group.h"

HELPER int pixel_bytes(descriptor image) {
  return channel_count(channel_order(image)) * channel_bits(channel_type(image)) / 8;
}

HELPER global uchar *row_of(descriptor image, int y) {
  return (global uchar *)fields(image)->data +
         (long)pixel_index(image, 0, y, 0) * pixel_bytes(image);
}

/* Beyond the left or right edge, the pixel there repeats. */
HELPER int clamped_byte(descriptor image, int x) {
  int bytes = pixel_bytes(image);
  return CLAMPED(x & -bytes, 0, (fields(image)->width - 1) * bytes) + (x & (bytes - 1));
}

#define IMAGE_ELEMENTS(type)                                                                       \
  typedef type __attribute__((aligned(1))) unaligned_##type;                                       \
  SHARED type read_##type(descriptor image, int2 at, int row) {                                    \
    int x = at.x + LANE * sizeof(type);                                                            \
    global uchar *bytes = row_of(image, CLAMPED(at.y + row, 0, fields(image)->height - 1));        \
    if (x >= 0 && x + sizeof(type) <= fields(image)->width * pixel_bytes(image))                   \
      return *(global unaligned_##type *)(bytes + x);                                              \
    type element = 0;                                                                              \
    for (int i = 0; i < sizeof(type); i++)                                                         \
      element |= (type)bytes[clamped_byte(image, x + i)] << 8 * i;                                 \
    return element;                                                                                \
  }                                                                                                \
  SHARED void write_##type(descriptor image, int2 at, int row, type element) {                     \
    int x = at.x + LANE * sizeof(type), row_bytes = fields(image)->width * pixel_bytes(image);     \
    if (!is_within(at.y + row, fields(image)->height))                                             \
      return;                                                                                      \
    global uchar *bytes = row_of(image, at.y + row);                                               \
    if (x >= 0 && x + sizeof(type) <= row_bytes)                                                   \
      *(global unaligned_##type *)(bytes + x) = element;                                           \
    else                                                                                           \
      for (int i = 0; i < sizeof(type); i++)                                                       \
        if (is_within(x + i, row_bytes))                                                           \
          bytes[x + i] = element >> 8 * i;                                                         \
  }

IMAGE_ELEMENTS(uchar)
IMAGE_ELEMENTS(ushort)
IMAGE_ELEMENTS(uint)
IMAGE_ELEMENTS(ulong)

/* An empty n stands for a scalar. */
#define FOR_ELEMENTS(i, n) UNROLLED for (int i = 0; i < (n + 0 ?: 1); i++)
#define ELEMENT(type, block, i) ((private type *)&(block))[i]

#define IN_MEMORY(n, type, suffix, space)                                                          \
  BUILTIN type##n intel_sub_group_block_read##suffix##n(const space type *p) {                     \
    type##n block;                                                                                 \
    FOR_ELEMENTS(i, n) ELEMENT(type, block, i) = p[LANE + i * __weir_max_sub_group_size()];        \
    return block;                                                                                  \
  }                                                                                                \
  BUILTIN void intel_sub_group_block_write##suffix##n(space type *p, type##n block) {              \
    FOR_ELEMENTS(i, n) p[LANE + i * __weir_max_sub_group_size()] = ELEMENT(type, block, i);        \
  }

#define FROM_IMAGE(n, type, suffix, access)                                                        \
  BUILTIN type##n intel_sub_group_block_read##suffix##n(access image2d_t image, int2 at) {         \
    type##n block;                                                                                 \
    FOR_ELEMENTS(i, n) ELEMENT(type, block, i) = read_##type(__weir_cast(image), at, i);           \
    return block;                                                                                  \
  }

#define TO_IMAGE(n, type, suffix, access)                                                          \
  BUILTIN void intel_sub_group_block_write##suffix##n(access image2d_t image, int2 at,             \
                                                      type##n block) {                             \
    FOR_ELEMENTS(i, n) write_##type(__weir_cast(image), at, i, ELEMENT(type, block, i));           \
  }

#define BLOCK(...)                                                                                 \
  IN_MEMORY(__VA_ARGS__, global)                                                                   \
  IN_MEMORY(__VA_ARGS__, local)                                                                    \
  FROM_IMAGE(__VA_ARGS__, read_only)                                                               \
  FROM_IMAGE(__VA_ARGS__, read_write)                                                              \
  TO_IMAGE(__VA_ARGS__, write_only) TO_IMAGE(__VA_ARGS__, read_write)

#define BLOCKS(type, suffix)                                                                       \
  BLOCK(, type, suffix) BLOCK(2, type, suffix) BLOCK(4, type, suffix) BLOCK(8, type, suffix)

BLOCKS(uint, )
BLOCKS(uint, _ui)
BLOCKS(ulong, _ul)
BLOCKS(ushort, _us)
BLOCKS(uchar, _uc)
BLOCK(16, ushort, _us)
BLOCK(16, uchar, _uc)
