/* Reading, writing, copying and filling buffers. */
#include "memory/commands.h"
#include "memory/transfer.h"

/* One side of a transfer, as a rect call describes it. */
struct side {
  cl_mem buffer;    /* NULL for the host's side */
  const void *host; /* NULL for a buffer's side */
  const size_t *origin;
  size_t row_pitch;
  size_t slice_pitch;
};

/* The offset of a byte, a row and a slice. Fails if it does not fit a size_t. */
static bool offset_of(struct weir_place place, size_t x, size_t y, size_t z, size_t *offset) {
  size_t rows = 0;
  size_t slices = 0;
  return !__builtin_mul_overflow(y, place.row_pitch, &rows) &&
         !__builtin_mul_overflow(z, place.slice_pitch, &slices) &&
         !__builtin_add_overflow(rows, slices, offset) &&
         !__builtin_add_overflow(*offset, x, offset);
}

static cl_int place_side(struct side side, struct weir_box box, struct weir_place *place) {
  WEIR_REQUIRE(side.origin, CL_INVALID_VALUE, "an origin is NULL");
  WEIR_REQUIRE(side.buffer || side.host, CL_INVALID_VALUE, "the host pointer is NULL");
  place->memory = side.buffer;
  place->row_pitch = side.row_pitch ? side.row_pitch : box.row_bytes;
  size_t least_slice = 0;
  WEIR_REQUIRE(place->row_pitch >= box.row_bytes &&
                   !__builtin_mul_overflow(place->row_pitch, box.rows, &least_slice),
               CL_INVALID_VALUE, "a row pitch of %zu does not suit the region", side.row_pitch);
  place->slice_pitch = side.slice_pitch ? side.slice_pitch : least_slice;
  WEIR_REQUIRE(place->slice_pitch >= least_slice, CL_INVALID_VALUE,
               "a slice pitch of %zu is too small for the region", side.slice_pitch);
  WEIR_TOLERATE(!side.slice_pitch || side.slice_pitch % place->row_pitch == 0, CL_INVALID_VALUE,
                "a slice pitch of %zu is no multiple of the row pitch", side.slice_pitch);
  size_t start = 0;
  size_t span = 0;
  WEIR_REQUIRE(offset_of(*place, side.origin[0], side.origin[1], side.origin[2], &start) &&
                   offset_of(*place, box.row_bytes, box.rows - 1, box.slices - 1, &span),
               CL_INVALID_VALUE, "the region lies beyond all addresses");
  if (side.buffer)
    WEIR_TRY(weir_check_range(side.buffer, start, span));
  place->start = (side.buffer ? side.buffer->data : (char *)side.host) + start;
  return CL_SUCCESS;
}

static cl_int check_buffers(const struct weir_submission *submission, struct side to,
                            struct side from) {
  WEIR_TRY(weir_check_submission(submission));
  switch (submission->type) {
  case CL_COMMAND_READ_BUFFER:
  case CL_COMMAND_READ_BUFFER_RECT:
    return weir_check_buffer(submission->queue, from.buffer, WEIR_HOST_READS);
  case CL_COMMAND_WRITE_BUFFER:
  case CL_COMMAND_WRITE_BUFFER_RECT:
    return weir_check_buffer(submission->queue, to.buffer, WEIR_HOST_WRITES);
  default:
    WEIR_TRY(weir_check_buffer(submission->queue, from.buffer, WEIR_HOST_NONE));
    return weir_check_buffer(submission->queue, to.buffer, WEIR_HOST_NONE);
  }
}

static cl_int move_box(const struct weir_submission *submission, struct side to, struct side from,
                       struct weir_box box) {
  struct weir_place target;
  struct weir_place source;
  WEIR_TRY(place_side(to, box, &target));
  WEIR_TRY(place_side(from, box, &source));
  WEIR_REQUIRE(to.buffer != from.buffer || target.row_pitch == source.row_pitch ||
                   target.slice_pitch == source.slice_pitch,
               CL_INVALID_VALUE, "a copy within one buffer has two sets of pitches");
  WEIR_REQUIRE(!to.buffer || !from.buffer || !weir_places_overlap(target, source, box),
               CL_MEM_COPY_OVERLAP, "the source and the destination overlap");
  return weir_enqueue_copy(submission, target, source, box);
}

static cl_int move_line(const struct weir_submission *submission, struct side to, struct side from,
                        size_t size) {
  WEIR_TRY(check_buffers(submission, to, from));
  return move_box(submission, to, from, weir_line(size));
}

static cl_int move_rect(const struct weir_submission *submission, struct side to, struct side from,
                        const size_t *region) {
  WEIR_TRY(check_buffers(submission, to, from));
  WEIR_REQUIRE(region && region[0] && region[1] && region[2], CL_INVALID_VALUE,
               "the region is NULL or empty");
  return move_box(submission, to, from, (struct weir_box){region[0], region[1], region[2]});
}

#define BUFFER_AT(memory, offset) ((struct side){.buffer = (memory), .origin = (size_t[3]){offset}})
#define HOST_AT(pointer) ((struct side){.host = (pointer), .origin = (size_t[3]){0}})

cl_int clEnqueueReadBuffer(cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_read,
                           size_t offset, size_t size, void *ptr, cl_uint num_events_in_wait_list,
                           const cl_event *event_wait_list, cl_event *event) {
  WEIR_ENTER();
  return move_line(WEIR_SUBMISSION(CL_COMMAND_READ_BUFFER, blocking_read), HOST_AT(ptr),
                   BUFFER_AT(buffer, offset), size);
}

cl_int clEnqueueWriteBuffer(cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_write,
                            size_t offset, size_t size, const void *ptr,
                            cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                            cl_event *event) {
  WEIR_ENTER();
  return move_line(WEIR_SUBMISSION(CL_COMMAND_WRITE_BUFFER, blocking_write),
                   BUFFER_AT(buffer, offset), HOST_AT(ptr), size);
}

cl_int weir_copy_buffer(const struct weir_submission *submission, cl_mem src_buffer,
                        cl_mem dst_buffer, size_t src_offset, size_t dst_offset, size_t size) {
  return move_line(submission, BUFFER_AT(dst_buffer, dst_offset), BUFFER_AT(src_buffer, src_offset),
                   size);
}

cl_int clEnqueueCopyBuffer(cl_command_queue command_queue, cl_mem src_buffer, cl_mem dst_buffer,
                           size_t src_offset, size_t dst_offset, size_t size,
                           cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                           cl_event *event) {
  WEIR_ENTER();
  return weir_copy_buffer(WEIR_SUBMISSION(CL_COMMAND_COPY_BUFFER, false), src_buffer, dst_buffer,
                          src_offset, dst_offset, size);
}

cl_int clEnqueueReadBufferRect(cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_read,
                               const size_t *buffer_origin, const size_t *host_origin,
                               const size_t *region, size_t buffer_row_pitch,
                               size_t buffer_slice_pitch, size_t host_row_pitch,
                               size_t host_slice_pitch, void *ptr, cl_uint num_events_in_wait_list,
                               const cl_event *event_wait_list, cl_event *event) {
  WEIR_ENTER();
  struct side to = {NULL, ptr, host_origin, host_row_pitch, host_slice_pitch};
  struct side from = {buffer, NULL, buffer_origin, buffer_row_pitch, buffer_slice_pitch};
  return move_rect(WEIR_SUBMISSION(CL_COMMAND_READ_BUFFER_RECT, blocking_read), to, from, region);
}

cl_int clEnqueueWriteBufferRect(cl_command_queue command_queue, cl_mem buffer,
                                cl_bool blocking_write, const size_t *buffer_origin,
                                const size_t *host_origin, const size_t *region,
                                size_t buffer_row_pitch, size_t buffer_slice_pitch,
                                size_t host_row_pitch, size_t host_slice_pitch, const void *ptr,
                                cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                                cl_event *event) {
  WEIR_ENTER();
  struct side to = {buffer, NULL, buffer_origin, buffer_row_pitch, buffer_slice_pitch};
  struct side from = {NULL, ptr, host_origin, host_row_pitch, host_slice_pitch};
  return move_rect(WEIR_SUBMISSION(CL_COMMAND_WRITE_BUFFER_RECT, blocking_write), to, from, region);
}

cl_int weir_copy_buffer_rect(const struct weir_submission *submission, cl_mem src_buffer,
                             cl_mem dst_buffer, const size_t *src_origin, const size_t *dst_origin,
                             const size_t *region, size_t src_row_pitch, size_t src_slice_pitch,
                             size_t dst_row_pitch, size_t dst_slice_pitch) {
  struct side to = {dst_buffer, NULL, dst_origin, dst_row_pitch, dst_slice_pitch};
  struct side from = {src_buffer, NULL, src_origin, src_row_pitch, src_slice_pitch};
  return move_rect(submission, to, from, region);
}

cl_int clEnqueueCopyBufferRect(cl_command_queue command_queue, cl_mem src_buffer, cl_mem dst_buffer,
                               const size_t *src_origin, const size_t *dst_origin,
                               const size_t *region, size_t src_row_pitch, size_t src_slice_pitch,
                               size_t dst_row_pitch, size_t dst_slice_pitch,
                               cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                               cl_event *event) {
  WEIR_ENTER();
  return weir_copy_buffer_rect(WEIR_SUBMISSION(CL_COMMAND_COPY_BUFFER_RECT, false), src_buffer,
                               dst_buffer, src_origin, dst_origin, region, src_row_pitch,
                               src_slice_pitch, dst_row_pitch, dst_slice_pitch);
}

cl_int weir_fill_buffer(const struct weir_submission *submission, cl_mem buffer,
                        const void *pattern, size_t pattern_size, size_t offset, size_t size) {
  WEIR_TRY(weir_check_submission(submission));
  WEIR_TRY(weir_check_buffer(submission->queue, buffer, WEIR_HOST_NONE));
  WEIR_TRY(weir_check_range(buffer, offset, size));
  WEIR_TRY(weir_check_pattern(pattern, pattern_size, offset, size));
  struct weir_place place = {.start = buffer->data + offset, .memory = buffer};
  return weir_enqueue_fill(submission, place, pattern, pattern_size, weir_line(size));
}

cl_int clEnqueueFillBuffer(cl_command_queue command_queue, cl_mem buffer, const void *pattern,
                           size_t pattern_size, size_t offset, size_t size,
                           cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                           cl_event *event) {
  WEIR_ENTER();
  return weir_fill_buffer(WEIR_SUBMISSION(CL_COMMAND_FILL_BUFFER, false), buffer, pattern,
                          pattern_size, offset, size);
}
