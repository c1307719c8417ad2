/* The queries of an image's size and format. */
#include "image/image.h"

#define QUERY(result, name, type, value)                                                           \
  BUILTIN result get_image_##name(type image) {                                                    \
    descriptor self = __weir_cast(image);                                                          \
    return value;                                                                                  \
  }

#define WIDTH fields(self)->width
#define HEIGHT fields(self)->height
#define DEPTH fields(self)->depth

#define COMMON_QUERIES(type, n, dimensions, layered, access)                                       \
  QUERY(int, width, access type, WIDTH)                                                            \
  QUERY(int, channel_order, access type, channel_order(self))                                      \
  QUERY(int, channel_data_type, access type, channel_type(self))

FOR_ALL_IMAGES(COMMON_QUERIES)

#define SIZE_QUERIES(access)                                                                       \
  QUERY(int, height, access image2d_t, HEIGHT)                                                     \
  QUERY(int, height, access image2d_array_t, HEIGHT)                                               \
  QUERY(int, height, access image3d_t, HEIGHT)                                                     \
  QUERY(int, depth, access image3d_t, DEPTH)                                                       \
  QUERY(size_t, array_size, access image1d_array_t, DEPTH)                                         \
  QUERY(size_t, array_size, access image2d_array_t, DEPTH)                                         \
  QUERY(int2, dim, access image2d_t, (int2)(WIDTH, HEIGHT))                                        \
  QUERY(int2, dim, access image2d_array_t, (int2)(WIDTH, HEIGHT))                                  \
  QUERY(int4, dim, access image3d_t, (int4)(WIDTH, HEIGHT, DEPTH, 0))

SIZE_QUERIES(read_only)
SIZE_QUERIES(write_only)
SIZE_QUERIES(read_write)
