/* Writing images. A write outside the image is dropped, as GPUs do. */
#include "image/image.h"
#include "image/srgb.h"

/* NaN gives 0. */
HELPER uint4 quantised(float4 colour, int low, int high) {
  float4 value = colour == colour ? colour * high : 0;
  value = value > low ? value : low;
  value = value < high ? value : high;
  return as_uint4(__builtin_convertvector(NEAREST(value), int4));
}

/* The code whose linear value is nearest, by binary search. NaN gives 0. */
HELPER uint srgb_of_linear(float value) {
  uint code = 0;
  for (uint step = 128; step; step /= 2)
    if (value >= (linear_of_srgb[code + step - 1] + linear_of_srgb[code + step]) / 2)
      code += step;
  return code;
}

SHARED uint4 encode(float4 colour, uint order, uint type) {
  int largest = channel_mask(type);
  if (order == CLK_sRGBA || order == CLK_sBGRA)
    return (uint4)(srgb_of_linear(colour.x), srgb_of_linear(colour.y), srgb_of_linear(colour.z),
                   quantised(colour, 0, largest).w);
  if (is_unorm(type))
    return quantised(colour, 0, largest);
  if (is_snorm(type))
    return quantised(colour, ~(largest / 2), largest / 2);
  if (type == CLK_HALF_FLOAT)
    return (uint4)(to_half(colour.x, TO_NEAREST), to_half(colour.y, TO_NEAREST),
                   to_half(colour.z, TO_NEAREST), to_half(colour.w, TO_NEAREST));
  return as_uint4(colour);
}

HELPER uint4 encode(half4 colour, uint order, uint type) {
  return encode(widened(colour), order, type);
}

HELPER uint4 encode(float depth, uint order, uint type) {
  return encode((float4)depth, order, type);
}

HELPER uint4 encode(int4 colour, uint order, uint type) {
  int largest = channel_mask(type) / 2;
  return as_uint4(CLAMPED(colour, (int4)~largest, (int4)largest));
}

HELPER uint4 encode(uint4 colour, uint order, uint type) {
  return LESSER(colour, (uint4)channel_mask(type));
}

HELPER uint4 in_memory_order(uint4 c, uint order) {
  if (order == CLK_BGRA || order == CLK_sBGRA)
    return c.zyxw;
  return order == CLK_A || order == CLK_ARGB ? c.wxyz : c;
}

HELPER uint4 join_channels(uint4 c, uint type) {
  c &= channel_mask(type);
  uint4 bytes = (uint4)(c.x | c.y << 8 | c.z << 16 | c.w << 24, 0, 0, 0);
  uint4 shorts = (uint4)(c.x | c.y << 16, c.z | c.w << 16, 0, 0);
  return channel_bits(type) == 8 ? bytes : channel_bits(type) == 16 ? shorts : c;
}

HELPER void store_words(global void *data, int index, uint bits, uint4 pixel) {
  global uint *words = data;
  long i = index;
  switch (bits) {
  case 8:
    ((global uchar *)data)[i] = pixel.x;
    break;
  case 16:
    ((global ushort *)data)[i] = pixel.x;
    break;
  case 32:
    words[i] = pixel.x;
    break;
  case 64:
    words[2 * i] = pixel.x;
    words[2 * i + 1] = pixel.y;
    break;
  default:
    UNROLLED for (int word = 0; word < 4; word++) words[4 * i + word] = pixel[word];
  }
}

SHARED void write_pixel(descriptor image, int x, int y, int z, uint4 channels) {
  uint order = channel_order(image), type = channel_type(image);
  uint4 pixel = join_channels(in_memory_order(channels, order), type);
  global void *data = fields(image)->data;
  int index = pixel_index(image, x, y, z);
  if (is_inside(image, x, y, z))
    store_words(data, index, channel_count(order) * channel_bits(type), pixel);
}

#define WRITE(name, colour_type, type, n, layered, access)                                         \
  BUILTIN void name(access type image, int##n coordinates, colour_type colour) {                   \
    int3 at = place(coordinates, layered);                                                         \
    descriptor target = __weir_cast(image);                                                        \
    uint4 channels = encode(colour, channel_order(target), channel_type(target));                  \
    write_pixel(target, at.x, at.y, at.z, channels);                                               \
  }

#define WRITES(type, n, dimensions, layered, access)                                               \
  WRITE(write_imagef, float4, type, n, layered, access)                                            \
  WRITE(write_imageh, half4, type, n, layered, access)                                             \
  WRITE(write_imagei, int4, type, n, layered, access)                                              \
  WRITE(write_imageui, uint4, type, n, layered, access)

#define DEPTH_WRITE(type, n, dimensions, layered, access)                                          \
  WRITE(write_imagef, float, type, n, layered, access)

FOR_IMAGES(WRITES, write_only)
FOR_IMAGES(WRITES, read_write)
FOR_DEPTH_IMAGES(DEPTH_WRITE, write_only)
FOR_DEPTH_IMAGES(DEPTH_WRITE, read_write)
