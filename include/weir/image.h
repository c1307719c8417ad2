/* What an image argument points to, and the formats that kernels can read and write.
 *
 * The built-in library includes this file too, so the descriptor is valid C and OpenCL C. */
#ifndef WEIR_IMAGE_H
#define WEIR_IMAGE_H

#ifdef __OPENCL_C_VERSION__
#define WEIR_IMAGE_SPACE global
#else
#include <CL/cl.h>
#include <stdbool.h>
#define WEIR_IMAGE_SPACE
#endif

/* The format word of a cl_channel_order and a cl_channel_type. */
#define WEIR_IMAGE_FORMAT(order, type) ((unsigned)(order) | (unsigned)(type) << 16)
#define WEIR_IMAGE_ORDER(format) ((format) & 0xffff)
#define WEIR_IMAGE_TYPE(format) ((format) >> 16)

/* Kernels index pixels with an int, so an image, with the padding of its rows and slices, spans at
 * most this many pixels. */
#define WEIR_IMAGE_MAX_PIXELS 0x7ffffff0

/* Pixel (x, y, z) is number x + y * row_pixels + z * slice_pixels from `data`. The layers of an
 * array, a 1-D one too, lie along z. The descriptor does not change while a kernel runs. */
struct weir_image {
  unsigned format;
  int width;
  int height; /* 1 for 1-D images and their arrays */
  int depth;  /* of a 3-D image, or the layers of an array; otherwise 1 */
  int row_pixels;
  int slice_pixels;
  WEIR_IMAGE_SPACE void *data;
};

/* A sampler is one value of each of these three groups: OpenCL C's CLK_ constants. */
enum weir_sampler_bits {
  WEIR_SAMPLER_NORMALIZED = 1,

  WEIR_SAMPLER_ADDRESS_NONE = 0,
  WEIR_SAMPLER_CLAMP_TO_EDGE = 2,
  WEIR_SAMPLER_CLAMP = 4,
  WEIR_SAMPLER_REPEAT = 6,
  WEIR_SAMPLER_MIRRORED_REPEAT = 8,
  WEIR_SAMPLER_ADDRESS_MASK = 14,

  WEIR_SAMPLER_NEAREST = 0x10,
  WEIR_SAMPLER_LINEAR = 0x20,
};

#ifndef __OPENCL_C_VERSION__

/* To list the supported formats, try every pair from these ranges. */
enum {
  WEIR_FIRST_CHANNEL_ORDER = CL_R,
  WEIR_LAST_CHANNEL_ORDER = CL_ABGR,
  WEIR_FIRST_CHANNEL_TYPE = CL_SNORM_INT8,
  WEIR_LAST_CHANNEL_TYPE = CL_FLOAT,
};

/* Whether kernels can read images of this format and, if `written`, also write them. */
static inline bool weir_image_format_supported(cl_channel_order order, cl_channel_type type,
                                               bool written) {
  bool normalized = type >= CL_SNORM_INT8 && type <= CL_UNORM_INT16;
  bool integer = type >= CL_SIGNED_INT8 && type <= CL_UNSIGNED_INT32;
  bool floating = type == CL_HALF_FLOAT || type == CL_FLOAT;
  switch (order) {
  case CL_R:
  case CL_A:
  case CL_RG:
  case CL_RGBA:
    return normalized || integer || floating;
  case CL_BGRA:
  case CL_ARGB:
    return type == CL_SNORM_INT8 || type == CL_UNORM_INT8 || type == CL_SIGNED_INT8 ||
           type == CL_UNSIGNED_INT8;
  case CL_INTENSITY:
  case CL_LUMINANCE:
    return normalized || floating;
  case CL_DEPTH:
    return type == CL_UNORM_INT16 || type == CL_FLOAT;
  case CL_sRGBA:
  case CL_sBGRA:
    return type == CL_UNORM_INT8 && !written;
  default:
    return false;
  }
}

#endif

#endif
