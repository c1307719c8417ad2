/* Reading images, with the addressing and filtering of the specification's chapter on them.
 *
 * No read leaves the image. CLK_ADDRESS_NONE clamps to the edge, as GPUs do. */
#include "image/decode.h"

HELPER uint addressing(uint sampler) {
  return sampler & WEIR_SAMPLER_ADDRESS_MASK;
}

/* From a coordinate to pixels, no further out than the border. */
HELPER float position(float s, int size, uint sampler) {
  if (addressing(sampler) == WEIR_SAMPLER_REPEAT)
    s -= FLOOR(s);
  else if (addressing(sampler) == WEIR_SAMPLER_MIRRORED_REPEAT)
    s = MAGNITUDE(s - 2 * NEAREST(s / 2));
  float u = sampler & WEIR_SAMPLER_NORMALIZED ? s * size : s;
  u = u > -1 ? u : -1;
  return u < size + 1 ? u : size + 1;
}

HELPER int address(int i, int size, uint sampler) {
  if (addressing(sampler) == WEIR_SAMPLER_REPEAT)
    i += i < 0 ? size : i >= size ? -size : 0;
  return addressing(sampler) == WEIR_SAMPLER_CLAMP ? i : CLAMPED(i, 0, size - 1);
}

/* The layer of an array is in range already. */
HELPER uint4 sample_pixel(descriptor image, uint sampler, int3 at, int dimensions) {
  int x = address(at.x, fields(image)->width, sampler);
  int y = dimensions > 1 ? address(at.y, fields(image)->height, sampler) : 0;
  int z = dimensions > 2 ? address(at.z, fields(image)->depth, sampler) : at.z;
  bool inside = (addressing(sampler) != WEIR_SAMPLER_CLAMP) | is_inside(image, x, y, z);
  return read_pixel(image, pixel_index(image, x, y, z), inside);
}

HELPER uint4 sample(descriptor image, uint sampler, int3 at, int dimensions, bool layered) {
  if (layered)
    at.z = CLAMPED(at.z, 0, fields(image)->depth - 1);
  return sample_pixel(image, sampler, at, dimensions);
}

/* An axis that is not filtered has a whole position. */
HELPER float3 positions(descriptor image, uint sampler, float3 s, int dimensions, bool layered) {
  float3 u = (float3)(position(s.x, fields(image)->width, sampler), 0, 0);
  if (dimensions > 1)
    u.y = position(s.y, fields(image)->height, sampler);
  if (dimensions > 2)
    u.z = position(s.z, fields(image)->depth, sampler);
  if (layered)
    u.z = CLAMPED(NEAREST(s.z), 0.0f, (float)(fields(image)->depth - 1));
  return u;
}

HELPER int3 pixel_at(float3 u) {
  return (int3)((int)FLOOR(u.x), (int)FLOOR(u.y), (int)FLOOR(u.z));
}

HELPER uint4 sample(descriptor image, uint sampler, float3 s, int dimensions, bool layered) {
  float3 u = positions(image, sampler, s, dimensions, layered);
  return sample_pixel(image, sampler, pixel_at(u), dimensions);
}

HELPER float4 filter(descriptor image, uint sampler, int3 at, int dimensions, bool layered) {
  return as_float4(sample(image, sampler, at, dimensions, layered));
}

HELPER float4 filter(descriptor image, uint sampler, float3 s, int dimensions, bool layered) {
  if (!(sampler & WEIR_SAMPLER_LINEAR))
    return as_float4(sample(image, sampler, s, dimensions, layered));
  float3 u = positions(image, sampler, s, dimensions, layered);
  u -= (float3)(0.5f, dimensions > 1 ? 0.5f : 0, dimensions > 2 ? 0.5f : 0);
  float3 share = u - FLOOR(u);
  float4 sum = 0;
  UNROLLED for (int corner = 0; corner < 8; corner++) {
    if (corner >= 1 << dimensions)
      break;
    int3 step = (int3)(corner & 1, corner >> 1 & 1, corner >> 2);
    float weight = step.x ? share.x : 1 - share.x;
    if (dimensions > 1)
      weight *= step.y ? share.y : 1 - share.y;
    if (dimensions > 2)
      weight *= step.z ? share.z : 1 - share.z;
    float4 term = weight * as_float4(sample_pixel(image, sampler, pixel_at(u) + step, dimensions));
    sum = corner ? sum + term : term;
  }
  return sum;
}

#define SAMPLED_BY(coordinates, type, dimensions, layered)                                         \
  BUILTIN float4 read_imagef(read_only type image, sampler_t sampler, coordinates at) {            \
    return filter(__weir_cast(image), __weir_cast(sampler), place(at, layered), dimensions,        \
                  layered);                                                                        \
  }                                                                                                \
  BUILTIN uint4 read_imageui(read_only type image, sampler_t sampler, coordinates at) {            \
    return sample(__weir_cast(image), __weir_cast(sampler), place(at, layered), dimensions,        \
                  layered);                                                                        \
  }                                                                                                \
  BUILTIN int4 read_imagei(read_only type image, sampler_t sampler, coordinates at) {              \
    return as_int4(read_imageui(image, sampler, at));                                              \
  }                                                                                                \
  BUILTIN half4 read_imageh(read_only type image, sampler_t sampler, coordinates at) {             \
    return narrowed(read_imagef(image, sampler, at));                                              \
  }

#define SAMPLED(type, n, dimensions, layered, access)                                              \
  SAMPLED_BY(int##n, type, dimensions, layered) SAMPLED_BY(float##n, type, dimensions, layered)

#define DEPTH_SAMPLED_BY(coordinates, type, layered)                                               \
  BUILTIN float read_imagef(read_only type image, sampler_t sampler, coordinates at) {             \
    return filter(__weir_cast(image), __weir_cast(sampler), place(at, layered), 2, layered).x;     \
  }

#define DEPTH_SAMPLED(type, n, dimensions, layered, access)                                        \
  DEPTH_SAMPLED_BY(int##n, type, layered) DEPTH_SAMPLED_BY(float##n, type, layered)

FOR_SAMPLED_IMAGES(SAMPLED, read_only)
FOR_DEPTH_IMAGES(DEPTH_SAMPLED, read_only)

HELPER uint4 read_directly(descriptor image, int3 at) {
  return read_pixel(image, pixel_index(image, at.x, at.y, at.z),
                    is_inside(image, at.x, at.y, at.z));
}

#define DIRECT(type, n, dimensions, layered, access)                                               \
  BUILTIN uint4 read_imageui(access type image, int##n at) {                                       \
    return read_directly(__weir_cast(image), place(at, layered));                                  \
  }                                                                                                \
  BUILTIN int4 read_imagei(access type image, int##n at) {                                         \
    return as_int4(read_imageui(image, at));                                                       \
  }                                                                                                \
  BUILTIN float4 read_imagef(access type image, int##n at) {                                       \
    return as_float4(read_imageui(image, at));                                                     \
  }                                                                                                \
  BUILTIN half4 read_imageh(access type image, int##n at) {                                        \
    return narrowed(read_imagef(image, at));                                                       \
  }

#define DEPTH_DIRECT(type, n, dimensions, layered, access)                                         \
  BUILTIN float read_imagef(access type image, int##n at) {                                        \
    return as_float(read_directly(__weir_cast(image), place(at, layered)).x);                      \
  }

FOR_IMAGES(DIRECT, read_only)
FOR_IMAGES(DIRECT, read_write)
FOR_DEPTH_IMAGES(DEPTH_DIRECT, read_only)
FOR_DEPTH_IMAGES(DEPTH_DIRECT, read_write)
