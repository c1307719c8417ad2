/* Sizes of pixels, and the conversion of colours: see "Conversion Rules" in the OpenCL C
 * specification. */
#include "memory/pixel.h"

#include "scheduler/thread.h"

#include <CL/cl_half.h>
#include <math.h>
#include <string.h>

/* The colour's components in the order of memory. x is padding. */
static const struct order {
  cl_channel_order name;
  const char *channels;
  enum {
    ANY_TYPE,
    BYTES,
    UNORM_BYTES,
    NOT_INTEGERS,
    DEPTHS,
    PACKED
  } types;
} ORDERS[] = {
    {CL_R, "r", ANY_TYPE},
    {CL_A, "a", ANY_TYPE},
    {CL_RG, "rg", ANY_TYPE},
    {CL_RA, "ra", ANY_TYPE},
    {CL_Rx, "rx", ANY_TYPE},
    {CL_RGx, "rgx", ANY_TYPE},
    {CL_RGBA, "rgba", ANY_TYPE},
    {CL_BGRA, "bgra", BYTES},
    {CL_ARGB, "argb", BYTES},
    {CL_ABGR, "abgr", BYTES},
    {CL_INTENSITY, "r", NOT_INTEGERS},
    {CL_LUMINANCE, "r", NOT_INTEGERS},
    {CL_DEPTH, "r", DEPTHS},
    {CL_RGB, "rgb", PACKED},
    {CL_RGBx, "rgbx", PACKED},
    {CL_sRGB, "rgb", UNORM_BYTES},
    {CL_sRGBx, "rgbx", UNORM_BYTES},
    {CL_sRGBA, "rgba", UNORM_BYTES},
    {CL_sBGRA, "bgra", UNORM_BYTES},
};

static const struct type {
  cl_channel_type name;
  unsigned bytes;
  enum {
    UNORM,
    SNORM,
    UNSIGNED,
    SIGNED,
    FLOATING,
    WHOLE_PIXEL
  } kind;
} TYPES[] = {
    {CL_UNORM_INT8, 1, UNORM},
    {CL_UNORM_INT16, 2, UNORM},
    {CL_SNORM_INT8, 1, SNORM},
    {CL_SNORM_INT16, 2, SNORM},
    {CL_UNSIGNED_INT8, 1, UNSIGNED},
    {CL_UNSIGNED_INT16, 2, UNSIGNED},
    {CL_UNSIGNED_INT32, 4, UNSIGNED},
    {CL_SIGNED_INT8, 1, SIGNED},
    {CL_SIGNED_INT16, 2, SIGNED},
    {CL_SIGNED_INT32, 4, SIGNED},
    {CL_HALF_FLOAT, 2, FLOATING},
    {CL_FLOAT, 4, FLOATING},
    {CL_UNORM_SHORT_565, 2, WHOLE_PIXEL},
    {CL_UNORM_SHORT_555, 2, WHOLE_PIXEL},
    {CL_UNORM_INT_101010, 4, WHOLE_PIXEL},
    {CL_UNORM_INT_101010_2, 4, WHOLE_PIXEL},
};

static const struct order *find_order(cl_channel_order name) {
  for (size_t index = 0; index < WEIR_COUNT(ORDERS); index++)
    if (ORDERS[index].name == name)
      return &ORDERS[index];
  return NULL;
}

static const struct type *find_type(cl_channel_type name) {
  for (size_t index = 0; index < WEIR_COUNT(TYPES); index++)
    if (TYPES[index].name == name)
      return &TYPES[index];
  return NULL;
}

static bool go_together(const struct order *order, const struct type *type) {
  if (type->name == CL_UNORM_INT_101010_2)
    return order->name == CL_RGBA;
  if (type->kind == WHOLE_PIXEL || order->types == PACKED)
    return type->kind == WHOLE_PIXEL && order->types == PACKED;
  switch (order->types) {
  case BYTES:
    return type->bytes == 1;
  case UNORM_BYTES:
    return type->name == CL_UNORM_INT8;
  case NOT_INTEGERS:
    return type->kind != UNSIGNED && type->kind != SIGNED;
  case DEPTHS:
    return type->name == CL_UNORM_INT16 || type->name == CL_FLOAT;
  default:
    return true;
  }
}

size_t weir_pixel_bytes(cl_image_format format) {
  const struct order *order = find_order(format.image_channel_order);
  const struct type *type = find_type(format.image_channel_data_type);
  if (!order || !type || !go_together(order, type))
    return 0;
  return type->kind == WHOLE_PIXEL ? type->bytes : type->bytes * strlen(order->channels);
}

union component {
  float real;
  int32_t integer;
  uint32_t natural;
};

static int64_t clamp(int64_t value, int64_t least, int64_t most) {
  if (value < least)
    return least;
  return value > most ? most : value;
}

static int64_t scale(float value, float least, int64_t most) {
  return isnan(value) ? 0 : lrintf(fminf(fmaxf(value, least), 1.0F) * (float)most);
}

static float to_srgb(float linear) {
  return linear < 0.0031308F ? 12.92F * linear : 1.055F * powf(linear, 1.0F / 2.4F) - 0.055F;
}

static int64_t convert(const struct type *type, union component value) {
  int64_t unsigned_most = (INT64_C(1) << 8 * type->bytes) - 1;
  int64_t signed_most = unsigned_most / 2;
  switch (type->kind) {
  case UNORM:
    return scale(value.real, 0.0F, unsigned_most);
  case SNORM:
    /* The specification saturates after scaling, so values below -1 reach the least integer. */
    return clamp(scale(value.real, -2.0F, signed_most), -signed_most - 1, signed_most);
  case UNSIGNED:
    return clamp(value.natural, 0, unsigned_most);
  case SIGNED:
    return clamp(value.integer, -signed_most - 1, signed_most);
  default:
    return type->bytes == 2 ? cl_half_from_float(value.real, CL_HALF_RTE) : value.natural;
  }
}

void weir_pack_pixel(cl_image_format format, const void *colour, void *pixel) {
  static const char COMPONENTS[] = "rgba";
  const struct order *order = find_order(format.image_channel_order);
  const struct type *type = find_type(format.image_channel_data_type);
  if (!order || !type)
    return;
  union component components[4] = {0};
  memcpy(components, colour, order->types == DEPTHS ? sizeof *components : sizeof components);
  struct weir_float_state callers;
  weir_enter_default_float_mode(&callers);
  for (size_t index = 0; order->channels[index]; index++) {
    char channel = order->channels[index];
    union component value = components[strcspn(COMPONENTS, (char[]){channel, '\0'}) % 4];
    if (order->types == UNORM_BYTES && channel != 'a')
      value.real = to_srgb(value.real);
    /* The device is little-endian. */
    int64_t bits = convert(type, value);
    memcpy((char *)pixel + index * type->bytes, &bits, type->bytes);
  }
  weir_restore_float_state(&callers);
}
