/* Creating and asking about images. */
#include "memory/image.h"

#include "bounds.h"
#include "info.h"
#include "memory/pixel.h"

/* An image to be: its size in pixels, and the pitches of the memory that was given for it. */
struct layout {
  size_t pixel_bytes;
  size_t width;
  size_t height;
  size_t depth;
  size_t row_pitch;
  size_t slice_pitch;
};

static bool is_supported(cl_image_format format, cl_mem_object_type type, bool written) {
  bool is_flat = type == CL_MEM_OBJECT_IMAGE2D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
  return (is_flat || format.image_channel_order != CL_DEPTH) &&
         weir_image_format_supported(format.image_channel_order, format.image_channel_data_type,
                                     written);
}

static bool is_image_type(cl_mem_object_type type) {
  return type >= CL_MEM_OBJECT_IMAGE2D && type <= CL_MEM_OBJECT_IMAGE1D_BUFFER;
}

static cl_int read_size(const cl_image_desc *description, struct layout *layout) {
  cl_mem_object_type type = description->image_type;
  bool is_3d = type == CL_MEM_OBJECT_IMAGE3D;
  bool has_rows = is_3d || type == CL_MEM_OBJECT_IMAGE2D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
  layout->width = description->image_width;
  layout->height = has_rows ? description->image_height : 1;
  layout->depth = 1;
  if (weir_has_slices(type))
    layout->depth = is_3d ? description->image_depth : description->image_array_size;
  WEIR_REQUIRE(layout->width && layout->height && layout->depth, CL_INVALID_IMAGE_DESCRIPTOR,
               "a size of the image is 0");
  size_t longest = is_3d ? WEIR_MAX_IMAGE_3D_SIZE : WEIR_MAX_IMAGE_2D_SIZE;
  if (type == CL_MEM_OBJECT_IMAGE1D_BUFFER)
    longest = WEIR_MAX_IMAGE_BUFFER_SIZE;
  size_t deepest = is_3d ? WEIR_MAX_IMAGE_3D_SIZE : WEIR_MAX_IMAGE_ARRAY_SIZE;
  WEIR_REQUIRE(layout->width <= longest && layout->height <= longest && layout->depth <= deepest,
               CL_INVALID_IMAGE_SIZE, "%zu x %zu x %zu is above the device's limits", layout->width,
               layout->height, layout->depth);
  return CL_SUCCESS;
}

static cl_int read_pitches(const cl_image_desc *description, bool has_memory,
                           struct layout *layout) {
  size_t row = description->image_row_pitch;
  size_t slice = weir_has_slices(description->image_type) ? description->image_slice_pitch : 0;
  WEIR_REQUIRE(has_memory || (!row && !slice), CL_INVALID_IMAGE_DESCRIPTOR,
               "there are pitches, but no host pointer or buffer");
  size_t dense_row = layout->width * layout->pixel_bytes;
  size_t most_bytes = WEIR_IMAGE_MAX_PIXELS * layout->pixel_bytes;
  layout->row_pitch = row ? row : dense_row;
  WEIR_REQUIRE(layout->row_pitch >= dense_row && row % layout->pixel_bytes == 0,
               CL_INVALID_IMAGE_DESCRIPTOR, "a row pitch of %zu does not suit the image", row);
  WEIR_REQUIRE(layout->row_pitch <= most_bytes / layout->height, CL_INVALID_IMAGE_SIZE,
               "the image spans too many pixels");
  layout->slice_pitch = slice ? slice : layout->row_pitch * layout->height;
  WEIR_REQUIRE(layout->slice_pitch >= layout->row_pitch * layout->height &&
                   slice % layout->pixel_bytes == 0,
               CL_INVALID_IMAGE_DESCRIPTOR, "a slice pitch of %zu does not suit the image", slice);
  WEIR_TOLERATE(slice % layout->row_pitch == 0, CL_INVALID_IMAGE_DESCRIPTOR,
                "a slice pitch of %zu is no multiple of the row pitch", slice);
  WEIR_REQUIRE(layout->slice_pitch <= most_bytes / layout->depth, CL_INVALID_IMAGE_SIZE,
               "the image spans too many pixels");
  return CL_SUCCESS;
}

/* A 2-D image may view another's pixels as sRGB, or as linear. */
static bool can_view(cl_image_format view, cl_image_format original) {
  cl_channel_order one = view.image_channel_order;
  cl_channel_order other = original.image_channel_order;
  cl_channel_order linear = one < other ? one : other;
  cl_channel_order curved = one < other ? other : one;
  return view.image_channel_data_type == original.image_channel_data_type &&
         (one == other || (linear == CL_RGBA && curved == CL_sRGBA) ||
          (linear == CL_BGRA && curved == CL_sBGRA));
}

static cl_int check_parent(const cl_image_desc *description, cl_image_format format,
                           cl_context context, struct layout *layout) {
  cl_mem parent = description->buffer;
  bool is_2d = description->image_type == CL_MEM_OBJECT_IMAGE2D;
  WEIR_REQUIRE((is_2d || description->image_type == CL_MEM_OBJECT_IMAGE1D_BUFFER) &&
                   weir_is(parent, &weir_memory_kind) && parent->context == context &&
                   (parent->type == CL_MEM_OBJECT_BUFFER ||
                    (is_2d && parent->type == CL_MEM_OBJECT_IMAGE2D)),
               CL_INVALID_IMAGE_DESCRIPTOR, "this type of image cannot be made from that object");
  if (parent->type == CL_MEM_OBJECT_BUFFER) {
    WEIR_REQUIRE(layout->slice_pitch <= parent->size, CL_INVALID_IMAGE_DESCRIPTOR,
                 "the image takes %zu bytes, and its buffer has %zu", layout->slice_pitch,
                 parent->size);
    return CL_SUCCESS;
  }
  struct weir_place place = weir_image_place(parent);
  WEIR_REQUIRE(layout->width == (size_t)parent->image.width &&
                   layout->height == (size_t)parent->image.height &&
                   (!description->image_row_pitch || layout->row_pitch == place.row_pitch),
               CL_INVALID_IMAGE_DESCRIPTOR, "the image's size differs from its parent's");
  WEIR_REQUIRE(can_view(format, weir_format_of(parent)), CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
               "the image's format does not go with its parent's");
  layout->row_pitch = place.row_pitch;
  layout->slice_pitch = place.slice_pitch;
  return CL_SUCCESS;
}

static cl_int check_image(struct weir_memory_request *request, const cl_image_format *format,
                          const cl_image_desc *description, struct layout *layout) {
  WEIR_TRY(weir_check_memory_request(request));
  layout->pixel_bytes = format ? weir_pixel_bytes(*format) : 0;
  WEIR_REQUIRE(layout->pixel_bytes, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, "there is no such format");
  WEIR_REQUIRE(description && is_image_type(description->image_type) &&
                   !description->num_mip_levels && !description->num_samples,
               CL_INVALID_IMAGE_DESCRIPTOR, "the type is unknown, or has mip levels or samples");
  WEIR_TRY(read_size(description, layout));
  WEIR_TRY(read_pitches(description, request->host_pointer || description->buffer, layout));
  if (description->buffer || description->image_type == CL_MEM_OBJECT_IMAGE1D_BUFFER) {
    WEIR_TRY(check_parent(description, *format, request->context, layout));
    WEIR_TRY(weir_inherit_flags(description->buffer, &request->flags));
  }
  if (!request->flags)
    request->flags = CL_MEM_READ_WRITE;
  /* An image that kernels may also read is of use even if they cannot write its format. */
  WEIR_REQUIRE(is_supported(*format, description->image_type, request->flags & CL_MEM_WRITE_ONLY),
               CL_IMAGE_FORMAT_NOT_SUPPORTED, "the device lacks channel order 0x%x with type 0x%x",
               format->image_channel_order, format->image_channel_data_type);
  return CL_SUCCESS;
}

static cl_int create_image(struct weir_memory_request request, const cl_image_format *format,
                           const cl_image_desc *description, cl_mem *created) {
  struct layout layout;
  WEIR_TRY(check_image(&request, format, description, &layout));
  struct weir_place given = {request.host_pointer, layout.row_pitch, layout.slice_pitch, NULL};
  struct weir_box box = {layout.width * layout.pixel_bytes, layout.height, layout.depth};
  if (!description->buffer && !(request.flags & CL_MEM_USE_HOST_PTR)) {
    layout.row_pitch = box.row_bytes;
    layout.slice_pitch = box.row_bytes * box.rows;
  }
  size_t size = layout.slice_pitch * layout.depth;
  WEIR_REQUIRE(weir_can_allocate(size), CL_INVALID_IMAGE_SIZE,
               "%zu bytes are above CL_DEVICE_MAX_MEM_ALLOC_SIZE", size);
  WEIR_TRY(
      weir_create_memory(&request, description->image_type, size, description->buffer, created));
  cl_mem image = *created;
  image->pixel_bytes = layout.pixel_bytes;
  image->image = (struct weir_image){
      .format = WEIR_IMAGE_FORMAT(format->image_channel_order, format->image_channel_data_type),
      .width = (int)layout.width,
      .height = (int)layout.height,
      .depth = (int)layout.depth,
      .row_pixels = (int)(layout.row_pitch / layout.pixel_bytes),
      .slice_pixels = (int)(layout.slice_pitch / layout.pixel_bytes),
      .data = image->data};
  if (given.start && (request.flags & CL_MEM_COPY_HOST_PTR))
    weir_copy_now(weir_image_place(image), given, box);
  return CL_SUCCESS;
}

cl_mem clCreateImageWithProperties(cl_context context, const cl_mem_properties *properties,
                                   cl_mem_flags flags, const cl_image_format *image_format,
                                   const cl_image_desc *image_desc, void *host_ptr,
                                   cl_int *errcode_ret) {
  WEIR_ENTER();
  cl_mem image = NULL;
  struct weir_memory_request request = {context, properties, flags, host_ptr};
  weir_set_error(errcode_ret, create_image(request, image_format, image_desc, &image));
  return image;
}

cl_mem clCreateImage(cl_context context, cl_mem_flags flags, const cl_image_format *image_format,
                     const cl_image_desc *image_desc, void *host_ptr, cl_int *errcode_ret) {
  WEIR_ENTER();
  cl_mem image = NULL;
  struct weir_memory_request request = {context, NULL, flags, host_ptr};
  weir_set_error(errcode_ret, create_image(request, image_format, image_desc, &image));
  return image;
}

/* OpenCL 1.0 has no descriptors, and calls any bad size or pitch an invalid size. */
static cl_mem create_old_image(struct weir_memory_request request, const cl_image_format *format,
                               cl_image_desc description, cl_int *errcode_ret) {
  cl_mem image = NULL;
  if (description.image_depth == 1)
    description.image_depth = 0;
  cl_int error = create_image(request, format, &description, &image);
  weir_set_error(errcode_ret, error == CL_INVALID_IMAGE_DESCRIPTOR ? CL_INVALID_IMAGE_SIZE : error);
  return image;
}

cl_mem clCreateImage2D(cl_context context, cl_mem_flags flags, const cl_image_format *image_format,
                       size_t image_width, size_t image_height, size_t image_row_pitch,
                       void *host_ptr, cl_int *errcode_ret) {
  WEIR_ENTER();
  cl_image_desc description = {.image_type = CL_MEM_OBJECT_IMAGE2D,
                               .image_width = image_width,
                               .image_height = image_height,
                               .image_row_pitch = image_row_pitch};
  return create_old_image((struct weir_memory_request){context, NULL, flags, host_ptr},
                          image_format, description, errcode_ret);
}

cl_mem clCreateImage3D(cl_context context, cl_mem_flags flags, const cl_image_format *image_format,
                       size_t image_width, size_t image_height, size_t image_depth,
                       size_t image_row_pitch, size_t image_slice_pitch, void *host_ptr,
                       cl_int *errcode_ret) {
  WEIR_ENTER();
  cl_image_desc description = {.image_type = CL_MEM_OBJECT_IMAGE3D,
                               .image_width = image_width,
                               .image_height = image_height,
                               .image_depth = image_depth,
                               .image_row_pitch = image_row_pitch,
                               .image_slice_pitch = image_slice_pitch};
  return create_old_image((struct weir_memory_request){context, NULL, flags, host_ptr},
                          image_format, description, errcode_ret);
}

cl_int clGetSupportedImageFormats(cl_context context, cl_mem_flags flags,
                                  cl_mem_object_type image_type, cl_uint num_entries,
                                  cl_image_format *image_formats, cl_uint *num_image_formats) {
  WEIR_ENTER();
  WEIR_CHECK(context, weir_context_kind);
  WEIR_TRY(weir_check_memory_flags(flags & ~(cl_mem_flags)CL_MEM_KERNEL_READ_AND_WRITE));
  WEIR_REQUIRE(is_image_type(image_type), CL_INVALID_VALUE, "0x%x is no image type", image_type);
  WEIR_REQUIRE(num_entries || !image_formats, CL_INVALID_VALUE, "there is no room for an answer");
  bool written = !(flags & CL_MEM_READ_ONLY) || (flags & CL_MEM_KERNEL_READ_AND_WRITE);
  cl_uint count = 0;
  for (cl_uint order = WEIR_FIRST_CHANNEL_ORDER; order <= WEIR_LAST_CHANNEL_ORDER; order++)
    for (cl_uint type = WEIR_FIRST_CHANNEL_TYPE; type <= WEIR_LAST_CHANNEL_TYPE; type++) {
      if (!is_supported((cl_image_format){order, type}, image_type, written))
        continue;
      if (image_formats && count < num_entries)
        image_formats[count] = (cl_image_format){order, type};
      count++;
    }
  if (num_image_formats)
    *num_image_formats = count;
  return CL_SUCCESS;
}

cl_int clGetImageInfo(cl_mem image, cl_image_info param_name, size_t param_value_size,
                      void *param_value, size_t *param_value_size_ret) {
  WEIR_ENTER();
  WEIR_CHECK(image, weir_memory_kind);
  WEIR_REQUIRE(is_image_type(image->type), CL_INVALID_MEM_OBJECT, "it is a buffer");
  cl_image_format format = weir_format_of(image);
  struct weir_place place = weir_image_place(image);
  bool is_3d = image->type == CL_MEM_OBJECT_IMAGE3D;
  bool has_slices = weir_has_slices(image->type);
  bool is_1d = image->type >= CL_MEM_OBJECT_IMAGE1D;
  bool views_buffer = image->parent && image->parent->type == CL_MEM_OBJECT_BUFFER;
  size_t depth = (size_t)image->image.depth;
  const struct weir_answer answers[] = {
      {CL_IMAGE_FORMAT, &format, sizeof format},
      WEIR_VALUE(CL_IMAGE_ELEMENT_SIZE, size_t, image->pixel_bytes),
      WEIR_VALUE(CL_IMAGE_ROW_PITCH, size_t, place.row_pitch),
      WEIR_VALUE(CL_IMAGE_SLICE_PITCH, size_t, has_slices ? place.slice_pitch : 0),
      WEIR_VALUE(CL_IMAGE_WIDTH, size_t, (size_t)image->image.width),
      WEIR_VALUE(CL_IMAGE_HEIGHT, size_t, is_1d ? 0 : (size_t)image->image.height),
      WEIR_VALUE(CL_IMAGE_DEPTH, size_t, is_3d ? depth : 0),
      WEIR_VALUE(CL_IMAGE_ARRAY_SIZE, size_t, has_slices && !is_3d ? depth : 0),
      WEIR_HANDLE(CL_IMAGE_BUFFER, views_buffer ? image->parent : NULL),
      WEIR_VALUE(CL_IMAGE_NUM_MIP_LEVELS, cl_uint, 0),
      WEIR_VALUE(CL_IMAGE_NUM_SAMPLES, cl_uint, 0),
  };
  return WEIR_ANSWER(WEIR_QUERY, answers);
}
