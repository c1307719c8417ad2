/* Images as boxes of bytes. The layers of an array, a 1-D one too, are its slices. */
#ifndef WEIR_MEMORY_IMAGE_H
#define WEIR_MEMORY_IMAGE_H

#include "memory/transfer.h"

static inline cl_image_format weir_format_of(cl_mem image) {
  return (cl_image_format){WEIR_IMAGE_ORDER(image->image.format),
                           WEIR_IMAGE_TYPE(image->image.format)};
}

static inline bool weir_has_slices(cl_mem_object_type type) {
  return type == CL_MEM_OBJECT_IMAGE3D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY ||
         type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
}

/* Where the whole image lies. */
static inline struct weir_place weir_image_place(cl_mem image) {
  return (struct weir_place){image->data, (size_t)image->image.row_pixels * image->pixel_bytes,
                             (size_t)image->image.slice_pixels * image->pixel_bytes, image};
}

#endif
