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

#define PLANE_QUERIES(type)                                                                        \
  QUERY(int, height, type, HEIGHT) QUERY(int2, dim, type, (int2)(WIDTH, HEIGHT))

#define SIZE_QUERIES(access)                                                                       \
  PLANE_QUERIES(access image2d_t)                                                                  \
  PLANE_QUERIES(access image2d_depth_t)                                                            \
  PLANE_QUERIES(access image2d_array_t)                                                            \
  PLANE_QUERIES(access image2d_array_depth_t)                                                      \
  QUERY(int, height, access image3d_t, HEIGHT)                                                     \
  QUERY(int, depth, access image3d_t, DEPTH)                                                       \
  QUERY(int4, dim, access image3d_t, (int4)(WIDTH, HEIGHT, DEPTH, 0))                              \
  QUERY(size_t, array_size, access image1d_array_t, DEPTH)                                         \
  QUERY(size_t, array_size, access image2d_array_t, DEPTH)                                         \
  QUERY(size_t, array_size, access image2d_array_depth_t, DEPTH)

SIZE_QUERIES(read_only)
SIZE_QUERIES(write_only)
SIZE_QUERIES(read_write)
