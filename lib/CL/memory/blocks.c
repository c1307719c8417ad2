/* The blocks are kept in one search tree, ordered by address. Each has a spare byte, so that a
 * pointer just past one block never points into another. */
#include "memory/blocks.h"

#include "bounds.h"
#include "findings/origins.h"
#include "locks.h"
#include "memory/defined.h"
#include "memory/transfer.h"

#include <search.h>
#include <stdlib.h>

static void *blocks;
static atomic_size_t usm_blocks;

/* Blocks that overlap compare equal, so an empty block finds the block that holds its address. */
static int compare_blocks(const void *left, const void *right) {
  const struct weir_block *one = left;
  const struct weir_block *other = right;
  if ((uintptr_t)one->storage.data + one->size < (uintptr_t)other->storage.data)
    return -1;
  return (uintptr_t)other->storage.data + other->size < (uintptr_t)one->storage.data;
}

/* With the lock held. */
static struct weir_block *look_up(cl_context context, const void *pointer) {
  struct weir_block key = {.storage.data = (char *)pointer};
  struct weir_block **found = (struct weir_block **)tfind(&key, &blocks, compare_blocks);
  return found && (*found)->context == context ? *found : NULL;
}

struct weir_block weir_find_block(cl_context context, const void *pointer) {
  weir_lock(WEIR_LOCK_STORAGE);
  const struct weir_block *listed = look_up(context, pointer);
  struct weir_block block = listed ? *listed : (struct weir_block){0};
  weir_unlock(WEIR_LOCK_STORAGE);
  return block;
}

bool weir_fits_block(cl_context context, const void *pointer, size_t size) {
  struct weir_block block = weir_find_block(context, pointer);
  return !block.size || size <= block.size - (size_t)((const char *)pointer - block.storage.data);
}

bool weir_has_usm_blocks(void) {
  return atomic_load_explicit(&usm_blocks, memory_order_relaxed) > 0;
}

cl_int weir_allocate_block(struct weir_block wanted, size_t alignment, void **pointer) {
  WEIR_REQUIRE(!alignment || WEIR_MAX_BLOCK_ALIGNMENT % alignment == 0, CL_INVALID_VALUE,
               "the alignment, %zu, is no power of two up to %d", alignment,
               WEIR_MAX_BLOCK_ALIGNMENT);
  WEIR_REQUIRE(weir_can_allocate(wanted.size), CL_INVALID_BUFFER_SIZE,
               "the size, %zu, is 0 or above CL_DEVICE_MAX_MEM_ALLOC_SIZE", wanted.size);
  struct weir_block *block = weir_duplicate(&wanted, sizeof wanted);
  if (!block)
    return WEIR_NO_MEMORY();
  alignment = alignment > WEIR_BUFFER_ALIGNMENT ? alignment : WEIR_BUFFER_ALIGNMENT;
  block->storage = weir_allocate_storage(block->size + 1, alignment);
  block->origin = weir_note_origin(weir_current_call, "an allocation", NULL);
  weir_lock(WEIR_LOCK_STORAGE);
  bool is_listed = block->storage.data && tsearch(block, &blocks, compare_blocks);
  weir_unlock(WEIR_LOCK_STORAGE);
  if (!is_listed) {
    weir_forget_origin(block->origin);
    weir_free_storage(block->storage);
    free(block);
    return WEIR_NO_MEMORY();
  }
  weir_hold(block->device);
  atomic_fetch_add(&usm_blocks, block->type != WEIR_SVM_BLOCK);
  weir_lend_to_host(block->storage.data, block->size + 1);
  *pointer = block->storage.data;
  return CL_SUCCESS;
}

struct weir_block weir_take_block(cl_context context, const void *pointer, bool is_svm) {
  struct weir_block taken = {0};
  weir_lock(WEIR_LOCK_STORAGE);
  struct weir_block *block = look_up(context, pointer);
  if (block && block->storage.data == pointer && is_svm == (block->type == WEIR_SVM_BLOCK)) {
    taken = *block;
    tdelete(block, &blocks, compare_blocks);
    free(block);
    atomic_fetch_sub(&usm_blocks, !is_svm);
  }
  weir_unlock(WEIR_LOCK_STORAGE);
  weir_forget_origin(taken.origin);
  taken.origin = NULL;
  weir_drop(taken.device);
  taken.device = NULL;
  return taken;
}

cl_int weir_check_span(cl_command_queue queue, const void *pointer, size_t size) {
  WEIR_REQUIRE(pointer, CL_INVALID_VALUE, "a pointer is NULL");
  WEIR_REQUIRE(weir_fits_block(queue->context, pointer, size), CL_INVALID_VALUE,
               "%zu bytes at %p go past the end of their block", size, pointer);
  return CL_SUCCESS;
}

cl_int weir_copy_addresses(const struct weir_submission *submission, void *to, const void *from,
                           size_t size) {
  WEIR_TRY(weir_check_submission(submission));
  if (size) {
    WEIR_TRY(weir_check_span(submission->queue, to, size));
    WEIR_TRY(weir_check_span(submission->queue, from, size));
  }
  struct weir_place target = {.start = to};
  struct weir_place source = {.start = (char *)from};
  WEIR_REQUIRE(!weir_places_overlap(target, source, weir_line(size)), CL_MEM_COPY_OVERLAP,
               "the source and the destination overlap");
  return weir_enqueue_copy(submission, target, source, weir_line(size));
}

cl_int weir_fill_address(const struct weir_submission *submission, void *to, const void *pattern,
                         size_t pattern_bytes, size_t size) {
  WEIR_TRY(weir_check_submission(submission));
  if (size)
    WEIR_TRY(weir_check_span(submission->queue, to, size));
  WEIR_TRY(weir_check_pattern(pattern, pattern_bytes, (uintptr_t)to, size));
  return weir_enqueue_fill(submission, (struct weir_place){.start = to}, pattern, pattern_bytes,
                           weir_line(size));
}
