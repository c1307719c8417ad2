/* An image's descriptor and format. The format word is usually a constant once a kernel is
 * specialised, so every test of it folds away. */
#ifndef WEIR_KERNEL_IMAGE_H
#define WEIR_KERNEL_IMAGE_H

#include "half.h"

#include <weir/image.h>

typedef global const void *descriptor;

/* The compiler replaces a call of any __weir_cast function with its argument. */
#define CAST __attribute__((overloadable, const))
CAST ulong __weir_cast(sampler_t sampler);
CAST constant struct weir_image *__weir_cast_constant(descriptor image);

/* X(type, coordinates, dimensions, layered, access) */
#define FOR_SAMPLED_IMAGES(X, access)                                                              \
  X(image1d_t, , 1, false, access)                                                                 \
  X(image1d_array_t, 2, 1, true, access)                                                           \
  X(image2d_t, 2, 2, false, access)                                                                \
  X(image2d_array_t, 4, 2, true, access)                                                           \
  X(image3d_t, 4, 3, false, access)
#define FOR_IMAGES(X, access) FOR_SAMPLED_IMAGES(X, access) X(image1d_buffer_t, , 1, false, access)
#define FOR_DEPTH_IMAGES(X, access)                                                                \
  X(image2d_depth_t, 2, 2, false, access) X(image2d_array_depth_t, 4, 2, true, access)
#define FOR_ACCESSES(FOR, X) FOR(X, read_only) FOR(X, write_only) FOR(X, read_write)
#define FOR_ALL_IMAGES(X) FOR_ACCESSES(FOR_IMAGES, X) FOR_ACCESSES(FOR_DEPTH_IMAGES, X)

#define DECLARE_CAST(type, n, dimensions, layered, access)                                         \
  CAST descriptor __weir_cast(access type image);
FOR_ALL_IMAGES(DECLARE_CAST)

/* As constant memory, so that no store to pixels makes a kernel read the fields again. */
HELPER constant struct weir_image *fields(descriptor image) {
  return __weir_cast_constant(image);
}

/* A built-in's coordinates as x, y and z, with an array's layer in z. */
#define PLACE(type)                                                                                \
  HELPER type##3 place(type c, bool layered) {                                                     \
    return (type##3)(c, 0, 0);                                                                     \
  }                                                                                                \
  HELPER type##3 place(type##2 c, bool layered) {                                                  \
    return layered ? (type##3)(c.x, 0, c.y) : (type##3)(c, 0);                                     \
  }                                                                                                \
  HELPER type##3 place(type##4 c, bool layered) {                                                  \
    return c.xyz;                                                                                  \
  }
PLACE(int)
PLACE(float)

HELPER bool is_within(int i, int size) {
  return (uint)i < (uint)size;
}

HELPER bool is_inside(descriptor image, int x, int y, int z) {
  return is_within(x, fields(image)->width) & is_within(y, fields(image)->height) &
         is_within(z, fields(image)->depth);
}

HELPER int pixel_index(descriptor image, int x, int y, int z) {
  return z * fields(image)->slice_pixels + y * fields(image)->row_pixels + x;
}

HELPER uint channel_order(descriptor image) {
  return WEIR_IMAGE_ORDER(__weir_image_format(image));
}

HELPER uint channel_type(descriptor image) {
  return WEIR_IMAGE_TYPE(__weir_image_format(image));
}

HELPER uint channel_count(uint order) {
  bool single = (order == CLK_R) | (order == CLK_A) | (order == CLK_INTENSITY) |
                (order == CLK_LUMINANCE) | (order == CLK_DEPTH);
  return single ? 1 : order == CLK_RG ? 2 : 4;
}

HELPER uint channel_bits(uint type) {
  bool byte = (type == CLK_SNORM_INT8) | (type == CLK_UNORM_INT8) | (type == CLK_SIGNED_INT8) |
              (type == CLK_UNSIGNED_INT8);
  bool word = (type == CLK_SIGNED_INT32) | (type == CLK_UNSIGNED_INT32) | (type == CLK_FLOAT);
  return byte ? 8 : word ? 32 : 16;
}

HELPER uint channel_mask(uint type) {
  return UINT_MAX >> (32 - channel_bits(type));
}

HELPER bool is_unorm(uint type) {
  return type == CLK_UNORM_INT8 || type == CLK_UNORM_INT16;
}

HELPER bool is_snorm(uint type) {
  return type == CLK_SNORM_INT8 || type == CLK_SNORM_INT16;
}

HELPER bool is_signed_integer(uint type) {
  return type >= CLK_SIGNED_INT8 && type <= CLK_SIGNED_INT32;
}

HELPER bool is_integer(uint type) {
  return type >= CLK_SIGNED_INT8 && type <= CLK_UNSIGNED_INT32;
}

#endif
