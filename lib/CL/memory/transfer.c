/* A transfer's iterations are pieces of its rows, so that the pool can share a large one. */
#include "memory/transfer.h"

#include "memory/areas.h"
#include "memory/defined.h"
#include "memory/uses.h"

#include <string.h>

enum {
  PIECE_BYTES = 64 << 10,
  /* Roughly what one thread moves, and what a row costs besides. */
  BYTES_PER_NS = 16,
  ROW_NS = 8,
};

struct transfer {
  struct weir_place to;
  struct weir_place from;
  struct weir_box box;
  size_t row_pieces;
  /* A fill's pattern, repeated. */
  char pattern[WEIR_MAX_PATTERN_BYTES];
};

static char *row_at(struct weir_place place, struct weir_box box, size_t row) {
  return place.start + row / box.rows * place.slice_pitch + row % box.rows * place.row_pitch;
}

bool weir_places_overlap(struct weir_place one, struct weir_place other, struct weir_box box) {
  /* Rows lie in rising order at both places, so one pass over the two lists finds any meeting. */
  size_t rows = box.row_bytes ? box.rows * box.slices : 0;
  for (size_t mine = 0, theirs = 0; mine < rows && theirs < rows;) {
    uintptr_t a = (uintptr_t)row_at(one, box, mine);
    uintptr_t b = (uintptr_t)row_at(other, box, theirs);
    if ((a < b ? b - a : a - b) < box.row_bytes)
      return true;
    mine += a < b;
    theirs += a > b;
  }
  return false;
}

static bool is_dense(struct weir_place place, struct weir_box box) {
  return (box.rows == 1 || place.row_pitch == box.row_bytes) &&
         (box.slices == 1 || place.slice_pitch == box.row_bytes * box.rows);
}

static struct transfer plan(struct weir_place to, struct weir_place from, struct weir_box box) {
  if (is_dense(to, box) && is_dense(from, box))
    box = weir_line(box.row_bytes * box.rows * box.slices);
  return (struct transfer){.to = to,
                           .from = from,
                           .box = box,
                           .row_pieces = (box.row_bytes + PIECE_BYTES - 1) / PIECE_BYTES};
}

static size_t count_iterations(const struct transfer *transfer) {
  return transfer->row_pieces * transfer->box.rows * transfer->box.slices;
}

typedef void span_mover(const struct transfer *transfer, size_t row, size_t offset, size_t bytes);

/* A read or write of a CL_MEM_USE_HOST_PTR object may name the object's own memory. */
static void copy_span(const struct transfer *transfer, size_t row, size_t offset, size_t bytes) {
  char *to = row_at(transfer->to, transfer->box, row) + offset;
  const char *from = row_at(transfer->from, transfer->box, row) + offset;
  if (to == from)
    return;
  weir_mark_copied(to, from, bytes);
  memmove(to, from, bytes);
}

static void fill_span(const struct transfer *transfer, size_t row, size_t offset, size_t bytes) {
  char *to = row_at(transfer->to, transfer->box, row) + offset;
  char pattern[WEIR_MAX_PATTERN_BYTES];
  memcpy(pattern, transfer->pattern, sizeof pattern);
  weir_mark_written(to, bytes);
  if (memcmp(pattern, pattern + 1, sizeof pattern - 1) == 0) {
    memset(to, pattern[0], bytes);
    return;
  }
  for (; bytes >= sizeof pattern; bytes -= sizeof pattern, to += sizeof pattern)
    memcpy(to, pattern, sizeof pattern);
  memcpy(to, pattern, bytes);
}

static void move_iterations(const struct transfer *transfer, span_mover *move, size_t first,
                            size_t end) {
  while (first < end) {
    size_t piece = first % transfer->row_pieces;
    size_t offset = piece * PIECE_BYTES;
    bool to_row_end = end - first >= transfer->row_pieces - piece;
    size_t pieces = to_row_end ? transfer->row_pieces - piece : end - first;
    move(transfer, first / transfer->row_pieces, offset,
         to_row_end ? transfer->box.row_bytes - offset : pieces * PIECE_BYTES);
    first += pieces;
  }
}

static void run_copy(struct weir_command *command, uint64_t first, uint64_t end) {
  move_iterations(command->payload, copy_span, first, end);
}

static void run_fill(struct weir_command *command, uint64_t first, uint64_t end) {
  move_iterations(command->payload, fill_span, first, end);
}

static void describe_fill(struct weir_command *command, bool blocks) {
  (void)blocks;
  const struct transfer *transfer = command->payload;
  weir_record_target(command, transfer->to, transfer->box);
}

static void describe_copy(struct weir_command *command, bool blocks) {
  const struct transfer *transfer = command->payload;
  weir_record_source(command, transfer->from, transfer->box, blocks);
  weir_record_target(command, transfer->to, transfer->box);
}

static bool is_unseen(struct weir_place place) {
  return place.memory && !weir_is_in_sight(place.memory);
}

static cl_int enqueue(const struct weir_submission *submission, const struct weir_action *action,
                      const struct transfer *transfer) {
  struct weir_command *command = weir_new_command(submission, action, sizeof *transfer, 2);
  if (!command)
    return WEIR_NO_MEMORY();
  memcpy(command->payload, transfer, sizeof *transfer);
  weir_command_hold(command, transfer->to.memory);
  weir_command_hold(command, transfer->from.memory);
  weir_note_use(command, transfer->to.start);
  if (transfer->from.start != transfer->to.start)
    weir_note_use(command, transfer->from.start);
  command->is_unseen = is_unseen(transfer->to) && is_unseen(transfer->from);
  struct weir_box box = transfer->box;
  command->work.iterations = count_iterations(transfer);
  command->work.expected_ns = box.rows * box.slices * (box.row_bytes / BYTES_PER_NS + ROW_NS);
  return weir_enqueue(submission, command);
}

void weir_copy_now(struct weir_place to, struct weir_place from, struct weir_box box) {
  struct transfer transfer = plan(to, from, box);
  move_iterations(&transfer, copy_span, 0, count_iterations(&transfer));
}

cl_int weir_enqueue_copy(const struct weir_submission *submission, struct weir_place to,
                         struct weir_place from, struct weir_box box) {
  static const struct weir_action action = {.run = run_copy, .describe = describe_copy};
  if (submission->saved) {
    *submission->saved = (struct weir_saved_transfer){.to = to, .from = from, .box = box};
    return CL_SUCCESS;
  }
  struct transfer transfer = plan(to, from, box);
  return enqueue(submission, &action, &transfer);
}

cl_int weir_check_pattern(const void *pattern, size_t pattern_bytes, uintptr_t start, size_t size) {
  WEIR_REQUIRE(pattern, CL_INVALID_VALUE, "the pattern is NULL");
  WEIR_REQUIRE(pattern_bytes && WEIR_MAX_PATTERN_BYTES % pattern_bytes == 0, CL_INVALID_VALUE,
               "the pattern's size, %zu, is no power of two up to 128", pattern_bytes);
  WEIR_REQUIRE(start % pattern_bytes == 0 && size % pattern_bytes == 0, CL_INVALID_VALUE,
               "the start and the size must be multiples of the pattern's size");
  return CL_SUCCESS;
}

cl_int weir_enqueue_fill(const struct weir_submission *submission, struct weir_place to,
                         const void *pattern, size_t pattern_bytes, struct weir_box box) {
  static const struct weir_action action = {.run = run_fill, .describe = describe_fill};
  if (submission->saved) {
    *submission->saved =
        (struct weir_saved_transfer){.to = to, .box = box, .pattern_bytes = pattern_bytes};
    memcpy(submission->saved->pattern, pattern, pattern_bytes);
    return CL_SUCCESS;
  }
  struct transfer transfer = plan(to, to, box);
  for (size_t offset = 0; offset < sizeof transfer.pattern; offset += pattern_bytes)
    memcpy(transfer.pattern + offset, pattern, pattern_bytes);
  return enqueue(submission, &action, &transfer);
}

cl_int weir_enqueue_saved(const struct weir_submission *submission,
                          const struct weir_saved_transfer *saved) {
  if (saved->pattern_bytes)
    return weir_enqueue_fill(submission, saved->to, saved->pattern, saved->pattern_bytes,
                             saved->box);
  return weir_enqueue_copy(submission, saved->to, saved->from, saved->box);
}
