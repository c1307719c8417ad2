/* Image formats as the host sees them. */
#ifndef WEIR_PIXEL_H
#define WEIR_PIXEL_H

#include "api.h"

enum {
  WEIR_MAX_PIXEL_BYTES = 16
};

/* The size of a pixel, or 0 if the specification has no such format. */
size_t weir_pixel_bytes(cl_image_format format);

/* Converts a fill colour as write_image would. The format must be a supported one. */
void weir_pack_pixel(cl_image_format format, const void *colour, void *pixel);

#endif
