/* Reading, writing, copying, filling and mapping images. */
#include "memory/commands.h"
#include "memory/image.h"
#include "memory/pixel.h"

/* A part of an image. */
struct part {
  struct weir_place place;
  struct weir_box box;
};

/* The calls give a 1-D array's layer as y, and it lies along z. */
static cl_int locate(cl_command_queue queue, cl_mem image, enum weir_host_access access,
                     const size_t *origin, const size_t *region, struct part *part) {
  WEIR_TRY(weir_check_image(queue, image, access));
  WEIR_REQUIRE(origin && region, CL_INVALID_VALUE, "the origin or the region is NULL");
  size_t y = image->type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? 2 : 1;
  size_t z = 3 - y;
  size_t extent[3] = {(size_t)image->image.width};
  extent[y] = (size_t)image->image.height;
  extent[z] = (size_t)image->image.depth;
  for (int axis = 0; axis < 3; axis++)
    WEIR_REQUIRE(region[axis] && origin[axis] < extent[axis] &&
                     region[axis] <= extent[axis] - origin[axis],
                 CL_INVALID_VALUE, "%zu pixels from %zu do not fit dimension %d, which has %zu",
                 region[axis], origin[axis], axis, extent[axis]);
  part->place = weir_image_place(image);
  part->place.start += origin[0] * image->pixel_bytes + origin[y] * part->place.row_pitch +
                       origin[z] * part->place.slice_pitch;
  part->box = (struct weir_box){region[0] * image->pixel_bytes, region[y], region[z]};
  return CL_SUCCESS;
}

static struct weir_place dense_place(char *start, struct weir_box box, cl_mem memory) {
  return (struct weir_place){start, box.row_bytes, box.row_bytes * box.rows, memory};
}

/* Fills in the pitches that are 0. */
static cl_int check_host_place(cl_mem image, struct weir_box box, struct weir_place *host) {
  WEIR_REQUIRE(host->start, CL_INVALID_VALUE, "the host pointer is NULL");
  WEIR_REQUIRE(weir_has_slices(image->type) || !host->slice_pitch, CL_INVALID_VALUE,
               "this type of image has no slice pitch");
  if (!host->row_pitch)
    host->row_pitch = box.row_bytes;
  if (!host->slice_pitch)
    host->slice_pitch = host->row_pitch * box.rows;
  WEIR_REQUIRE(host->row_pitch >= box.row_bytes && host->slice_pitch / box.rows >= host->row_pitch,
               CL_INVALID_VALUE, "a pitch is too small for the region");
  return CL_SUCCESS;
}

static cl_int move_with_host(const struct weir_submission *submission, cl_mem image,
                             const size_t *origin, const size_t *region, struct weir_place host) {
  WEIR_TRY(weir_check_submission(submission));
  bool reads = submission->type == CL_COMMAND_READ_IMAGE;
  struct part part;
  WEIR_TRY(locate(submission->queue, image, reads ? WEIR_HOST_READS : WEIR_HOST_WRITES, origin,
                  region, &part));
  WEIR_TRY(check_host_place(image, part.box, &host));
  return weir_enqueue_copy(submission, reads ? host : part.place, reads ? part.place : host,
                           part.box);
}

cl_int clEnqueueReadImage(cl_command_queue command_queue, cl_mem image, cl_bool blocking_read,
                          const size_t *origin, const size_t *region, size_t row_pitch,
                          size_t slice_pitch, void *ptr, cl_uint num_events_in_wait_list,
                          const cl_event *event_wait_list, cl_event *event) {
  WEIR_ENTER();
  return move_with_host(WEIR_SUBMISSION(CL_COMMAND_READ_IMAGE, blocking_read), image, origin,
                        region, (struct weir_place){ptr, row_pitch, slice_pitch, NULL});
}

cl_int clEnqueueWriteImage(cl_command_queue command_queue, cl_mem image, cl_bool blocking_write,
                           const size_t *origin, const size_t *region, size_t input_row_pitch,
                           size_t input_slice_pitch, const void *ptr,
                           cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                           cl_event *event) {
  WEIR_ENTER();
  return move_with_host(WEIR_SUBMISSION(CL_COMMAND_WRITE_IMAGE, blocking_write), image, origin,
                        region,
                        (struct weir_place){(char *)ptr, input_row_pitch, input_slice_pitch, NULL});
}

/* Makes the layers of a part of a 1-D array its rows, as they are in the other image of a copy. */
static void turn_layers_into_rows(struct part *part) {
  if (part->place.memory->type != CL_MEM_OBJECT_IMAGE1D_ARRAY)
    return;
  part->box = (struct weir_box){part->box.row_bytes, part->box.slices, 1};
  part->place.row_pitch = part->place.slice_pitch;
}

cl_int weir_copy_image(const struct weir_submission *submission, cl_mem src_image, cl_mem dst_image,
                       const size_t *src_origin, const size_t *dst_origin, const size_t *region) {
  WEIR_TRY(weir_check_submission(submission));
  struct part from;
  struct part to;
  WEIR_TRY(locate(submission->queue, src_image, WEIR_HOST_NONE, src_origin, region, &from));
  WEIR_TRY(locate(submission->queue, dst_image, WEIR_HOST_NONE, dst_origin, region, &to));
  WEIR_REQUIRE(src_image->image.format == dst_image->image.format, CL_IMAGE_FORMAT_MISMATCH,
               "the images have different formats");
  turn_layers_into_rows(&from);
  turn_layers_into_rows(&to);
  WEIR_REQUIRE(!weir_places_overlap(to.place, from.place, from.box), CL_MEM_COPY_OVERLAP,
               "the source and the destination overlap");
  return weir_enqueue_copy(submission, to.place, from.place, from.box);
}

cl_int clEnqueueCopyImage(cl_command_queue command_queue, cl_mem src_image, cl_mem dst_image,
                          const size_t *src_origin, const size_t *dst_origin, const size_t *region,
                          cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                          cl_event *event) {
  WEIR_ENTER();
  return weir_copy_image(WEIR_SUBMISSION(CL_COMMAND_COPY_IMAGE, false), src_image, dst_image,
                         src_origin, dst_origin, region);
}

cl_int weir_copy_with_buffer(const struct weir_submission *submission, cl_mem image,
                             const size_t *origin, const size_t *region, cl_mem buffer,
                             size_t offset) {
  WEIR_TRY(weir_check_submission(submission));
  WEIR_TRY(weir_check_buffer(submission->queue, buffer, WEIR_HOST_NONE));
  struct part part;
  WEIR_TRY(locate(submission->queue, image, WEIR_HOST_NONE, origin, region, &part));
  WEIR_REQUIRE(image->parent != buffer || image->type != CL_MEM_OBJECT_IMAGE1D_BUFFER,
               CL_INVALID_MEM_OBJECT, "the image was made from this buffer");
  WEIR_TRY(weir_check_range(buffer, offset, part.box.row_bytes * part.box.rows * part.box.slices));
  struct weir_place place = dense_place(buffer->data + offset, part.box, buffer);
  if (submission->type == CL_COMMAND_COPY_IMAGE_TO_BUFFER)
    return weir_enqueue_copy(submission, place, part.place, part.box);
  return weir_enqueue_copy(submission, part.place, place, part.box);
}

cl_int clEnqueueCopyImageToBuffer(cl_command_queue command_queue, cl_mem src_image,
                                  cl_mem dst_buffer, const size_t *src_origin, const size_t *region,
                                  size_t dst_offset, cl_uint num_events_in_wait_list,
                                  const cl_event *event_wait_list, cl_event *event) {
  WEIR_ENTER();
  return weir_copy_with_buffer(WEIR_SUBMISSION(CL_COMMAND_COPY_IMAGE_TO_BUFFER, false), src_image,
                               src_origin, region, dst_buffer, dst_offset);
}

cl_int clEnqueueCopyBufferToImage(cl_command_queue command_queue, cl_mem src_buffer,
                                  cl_mem dst_image, size_t src_offset, const size_t *dst_origin,
                                  const size_t *region, cl_uint num_events_in_wait_list,
                                  const cl_event *event_wait_list, cl_event *event) {
  WEIR_ENTER();
  return weir_copy_with_buffer(WEIR_SUBMISSION(CL_COMMAND_COPY_BUFFER_TO_IMAGE, false), dst_image,
                               dst_origin, region, src_buffer, src_offset);
}

cl_int weir_fill_image(const struct weir_submission *submission, cl_mem image,
                       const void *fill_color, const size_t *origin, const size_t *region) {
  WEIR_TRY(weir_check_submission(submission));
  struct part part;
  WEIR_TRY(locate(submission->queue, image, WEIR_HOST_NONE, origin, region, &part));
  WEIR_REQUIRE(fill_color, CL_INVALID_VALUE, "the colour is NULL");
  char pixel[WEIR_MAX_PIXEL_BYTES];
  weir_pack_pixel(weir_format_of(image), fill_color, pixel);
  return weir_enqueue_fill(submission, part.place, pixel, image->pixel_bytes, part.box);
}

cl_int clEnqueueFillImage(cl_command_queue command_queue, cl_mem image, const void *fill_color,
                          const size_t *origin, const size_t *region,
                          cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                          cl_event *event) {
  WEIR_ENTER();
  return weir_fill_image(WEIR_SUBMISSION(CL_COMMAND_FILL_IMAGE, false), image, fill_color, origin,
                         region);
}

static cl_int map_image(const struct weir_submission *submission, cl_mem image, cl_map_flags flags,
                        const size_t *origin, const size_t *region, size_t *row_pitch,
                        size_t *slice_pitch, void **pointer) {
  WEIR_TRY(weir_check_submission(submission));
  enum weir_host_access access = WEIR_HOST_NONE;
  WEIR_TRY(weir_check_map_flags(flags, &access));
  struct part part;
  WEIR_TRY(locate(submission->queue, image, access, origin, region, &part));
  bool has_slices = weir_has_slices(image->type);
  WEIR_REQUIRE(row_pitch && (slice_pitch || !has_slices), CL_INVALID_VALUE,
               "there is no room for a pitch");
  struct weir_map_region mapped = {part.place.start,
                                   {origin[0], origin[1], origin[2]},
                                   {region[0], region[1], region[2]},
                                   access};
  WEIR_TRY(weir_enqueue_map(submission, image, &mapped));
  *row_pitch = part.place.row_pitch;
  if (slice_pitch)
    *slice_pitch = has_slices ? part.place.slice_pitch : 0;
  *pointer = part.place.start;
  return CL_SUCCESS;
}

void *clEnqueueMapImage(cl_command_queue command_queue, cl_mem image, cl_bool blocking_map,
                        cl_map_flags map_flags, const size_t *origin, const size_t *region,
                        size_t *image_row_pitch, size_t *image_slice_pitch,
                        cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                        cl_event *event, cl_int *errcode_ret) {
  WEIR_ENTER();
  void *pointer = NULL;
  weir_set_error(errcode_ret,
                 map_image(WEIR_SUBMISSION(CL_COMMAND_MAP_IMAGE, blocking_map), image, map_flags,
                           origin, region, image_row_pitch, image_slice_pitch, &pointer));
  return pointer;
}
