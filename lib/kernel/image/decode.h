/* From a pixel in memory to its colour: the bits of four floats, or of four integers. */
#ifndef WEIR_DECODE_H
#define WEIR_DECODE_H

#include "image/image.h"
#include "image/srgb.h"

HELPER uint4 load_words(global const void *data, int index, uint bits) {
  global const uint *words = data;
  long i = index;
  switch (bits) {
  case 8:
    return (uint4)(((global const uchar *)data)[i], 0, 0, 0);
  case 16:
    return (uint4)(((global const ushort *)data)[i], 0, 0, 0);
  case 32:
    return (uint4)(words[i], 0, 0, 0);
  case 64:
    return (uint4)(words[2 * i], words[2 * i + 1], 0, 0);
  default:
    return (uint4)(words[4 * i], words[4 * i + 1], words[4 * i + 2], words[4 * i + 3]);
  }
}

HELPER uint4 split_channels(uint4 words, uint type) {
  uint4 bytes = words.xxxx >> (uint4)(0, 8, 16, 24);
  uint4 shorts = words.xxyy >> (uint4)(0, 16, 0, 16);
  uint bits = channel_bits(type);
  return (bits == 8 ? bytes : bits == 16 ? shorts : words) & channel_mask(type);
}

HELPER uint4 decode_channels(uint4 channels, uint type) {
  uint spare = 32 - channel_bits(type);
  int4 extended = as_int4(channels << spare) >> spare;
  if (is_unorm(type))
    return as_uint4(__builtin_convertvector(as_int4(channels), float4) *
                    (1.0f / channel_mask(type)));
  if (is_snorm(type)) {
    float4 value = __builtin_convertvector(extended, float4) * (1.0f / (channel_mask(type) / 2));
    return as_uint4(GREATER(value, (float4)-1));
  }
  if (type == CLK_HALF_FLOAT)
    return as_uint4((float4)(from_half(channels.x), from_half(channels.y), from_half(channels.z),
                             from_half(channels.w)));
  return is_signed_integer(type) ? as_uint4(extended) : channels;
}

HELPER uint4 arrange(uint4 c, uint order, uint one) {
  switch (order) {
  case CLK_R:
  case CLK_DEPTH:
    return (uint4)(c.x, 0, 0, one);
  case CLK_A:
    return (uint4)(0, 0, 0, c.x);
  case CLK_RG:
    return (uint4)(c.xy, 0, one);
  case CLK_INTENSITY:
    return c.xxxx;
  case CLK_LUMINANCE:
    return (uint4)(c.xxx, one);
  case CLK_BGRA:
  case CLK_sBGRA:
    return c.zyxw;
  case CLK_ARGB:
    return c.yzwx;
  default:
    return c;
  }
}

/* A pixel that is not inside is not read. Its bits count as 0, which gives the border colour. */
SHARED uint4 read_pixel(descriptor image, int index, bool inside) {
  uint order = channel_order(image), type = channel_type(image);
  global const void *data = fields(image)->data;
  uint4 words = 0;
  if (inside)
    words = load_words(data, index, channel_count(order) * channel_bits(type));
  uint4 channels = split_channels(words, type);
  uint4 colour = decode_channels(channels, type);
  if (order == CLK_sRGBA || order == CLK_sBGRA)
    colour.xyz = as_uint3((float3)(linear_of_srgb[channels.x], linear_of_srgb[channels.y],
                                   linear_of_srgb[channels.z]));
  return arrange(colour, order, is_integer(type) ? 1 : as_uint(1.0f));
}

#endif
